//! A build: the blocks of one structure file.

mod changes;
mod export;
mod import;
mod levels;
pub(super) mod needs;
mod signals;
mod structure;
mod versions;

use std::{io, path::Path, sync::Arc};

use bevy::{
    log::warn,
    math::{IVec3, UVec3},
    reflect::Reflect,
};
use bevy_tickwork_core::{read_bytes, write_atomically};
pub use export::BuildExport;
use import::Imported;
use structure::AsSaved;

use crate::{
    BlockCatalog, BlockCell, BlockPos, BuildError, BuildFormat, Circuit, Inventory, Rules,
    files::{
        format::{self, Bounds, MAX_FILE_BYTES, Omission, limits},
        names::Names,
        sources::{Source, Sources},
        warning::{BuildWarning, Tally},
    },
    item,
    sim::cost::{Cost, TooCostly},
};

/// The blocks of a structure file with their saved states, measured from its lowest corner.
///
/// It also keeps the rest of the file, such as entities and metadata, and writes that back when it
/// is saved. It is an asset too, and cheap to clone.
///
/// ```no_run
/// # use bevy_tickwork_redstone::{BlockPos, Build};
/// let build = Build::open("adder.schem")?;
/// for warning in build.warnings() {
///     eprintln!("{warning}");
/// }
/// let mut circuit = build.to_circuit();
/// circuit.use_block(BlockPos::new(0, 3, 0));
/// circuit.run(20);
/// # Ok::<(), bevy_tickwork_redstone::BuildError>(())
/// ```
#[derive(Reflect, Debug, Clone)]
#[reflect(opaque, Clone)]
pub struct Build(Arc<Contents>);

#[derive(Debug, Clone)]
struct Contents {
    rules: Rules,
    size: IVec3,
    /// In the order of [`rank`], with no air and no position twice.
    cells: Vec<(BlockPos, BlockCell)>,
    /// For each of the cells, if it was read from a file.
    as_saved: Vec<AsSaved>,
    /// What its containers hold, in the order of [`rank`]. One that is not here has what its
    /// entry in the catalog has.
    stored: Vec<(BlockPos, Arc<item::Contents>)>,
    catalog: BlockCatalog,
    tally: Tally,
    /// Of wiring it, if it was read from a file.
    cost: Cost,
    /// Whether it was captured from a circuit in which time had passed.
    has_run: bool,
    /// Where its lowest corner was in the circuit that it was captured from.
    corner: BlockPos,
    /// With none, it is written with those of the files that were pasted.
    names: Option<Names>,
}

impl Contents {
    fn contents_at(&self, pos: BlockPos) -> Option<&item::Contents> {
        find(&self.stored, pos).map(|index| &*self.stored[index].1)
    }
}

/// Layer by layer from the bottom, as three of the four formats are stored.
fn rank(pos: BlockPos) -> (i32, i32, i32) {
    format::rank(pos.into())
}

fn find<T>(cells: &[(BlockPos, T)], pos: BlockPos) -> Option<usize> {
    cells
        .binary_search_by_key(&rank(pos), |cell| rank(cell.0))
        .ok()
}

impl From<TooCostly> for BuildError {
    fn from(cause: TooCostly) -> Self {
        Self::TooLarge(cause.to_string())
    }
}

impl Build {
    /// Reads the file at `path`. Its contents must be in the format that its extension names, if
    /// it names one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BuildError> {
        let bytes = read_bytes(&path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => limits::oversized_file(),
            _ => error.into(),
        })?;
        Self::read(&bytes, BuildFormat::of_path(path))
    }

    /// Reads the contents of a file in any of the formats.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BuildError> {
        Self::read(bytes, None)
    }

    pub(crate) fn read(bytes: &[u8], named: Option<BuildFormat>) -> Result<Self, BuildError> {
        let structure = match named {
            Some(format) => format::read(bytes, format)?,
            None => format::read_unnamed(bytes)?,
        };
        let mut catalog = BlockCatalog::default();
        let rules = structure.format.rules();
        let mut imported = import::interpret(&structure, &mut catalog)?;
        let cost = Cost::of(rules, imported.cells.iter().copied())?;
        needs::count(&mut imported, &catalog, rules);
        let Imported {
            cells,
            as_saved,
            stored,
            tally,
        } = imported;
        *catalog.sources_mut() = Sources::of(&structure, bytes.to_vec());
        Ok(Self(Arc::new(Contents {
            rules,
            size: structure.size,
            cells,
            as_saved,
            stored,
            catalog,
            tally,
            cost,
            has_run: false,
            corner: BlockPos::default(),
            names: Some(Names::read(structure.names.as_ref())),
        })))
    }

    /// Copies the box between two `corners` of a circuit, both included, as it is now.
    ///
    /// The rest of the files that were [pasted](Self::paste) there comes along. If the box leaves
    /// out blocks, it also leaves out the entities outside it.
    ///
    /// Blocks that a piston is moving are taken to have arrived. What no file can hold, such as a
    /// pulse inside a repeater, is left out: a [snapshot](Circuit::snapshot) keeps that too.
    pub fn capture(
        circuit: &Circuit,
        catalog: &BlockCatalog,
        corners: (BlockPos, BlockPos),
    ) -> Self {
        let frame = Bounds::between(corners.0.into(), corners.1.into());
        let (mut cells, mut is_whole) = (Vec::new(), true);
        for (pos, cell) in circuit.cells_at_rest() {
            if frame.contains(pos.into()) {
                cells.push((BlockPos::from(pos - frame.low().into()), cell));
            } else {
                is_whole = false;
            }
        }
        cells.sort_unstable_by_key(|&(pos, _)| rank(pos));

        let stored = circuit.all_contents().filter_map(|(pos, contents)| {
            let pos = frame
                .contains(pos.into())
                .then(|| pos - frame.low().into())?;
            Some((BlockPos::from(pos), Arc::new(contents)))
        });
        let mut stored: Vec<_> = stored.collect();
        stored.sort_unstable_by_key(|&(pos, _)| rank(pos));
        levels::follow_contents(&mut cells, &stored, circuit.rules());

        let mut catalog = catalog.clone();
        let sources = catalog.sources_mut();
        if !is_whole {
            sources.crop(frame);
        }
        *sources = sources.relative_to(frame.low());
        Self(Arc::new(Contents {
            rules: circuit.rules(),
            size: frame.size(),
            cells,
            as_saved: Vec::new(),
            stored,
            catalog,
            tally: Tally::default(),
            cost: Cost::default(),
            has_run: circuit.now() > 0,
            corner: frame.low().into(),
            names: None,
        }))
    }

    /// [Captures](Self::capture) the smallest box that holds every block of the circuit, and the
    /// whole box of every build that was pasted into it.
    pub fn capture_all(circuit: &Circuit, catalog: &BlockCatalog) -> Self {
        let blocks = circuit.bounds();
        let blocks = blocks.map(|(low, high)| Bounds::between(low.into(), high.into()));
        let pasted = catalog.sources().boxes().filter(|it| !it.is_empty());
        let falling = circuit.falling_cells();
        let falling = falling.map(|(pos, _)| Bounds::between(pos.into(), pos.into()));
        let all = pasted.chain(blocks).chain(falling).reduce(Bounds::union);
        let corners = all.map(|all| (all.low().into(), all.high().into()));
        Self::capture(circuit, catalog, corners.unwrap_or_default())
    }

    /// The format of the file that it came from, or of the first that was pasted.
    pub fn format(&self) -> Option<BuildFormat> {
        self.catalog().sources().iter().next().map(Source::format)
    }

    /// The contents of that file.
    #[cfg(feature = "view")]
    pub(crate) fn file_bytes(&self) -> Option<&[u8]> {
        self.catalog().sources().iter().next().map(Source::bytes)
    }

    /// The rules of the edition that it comes from.
    pub fn rules(&self) -> Rules {
        self.0.rules
    }

    /// The size of its box, in cells.
    pub fn size(&self) -> UVec3 {
        self.0.size.as_uvec3()
    }

    /// Every block but air, layer by layer from the bottom. Tags refer to its own
    /// [`catalog`](Self::catalog).
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (BlockPos, BlockCell)> + '_ {
        self.0.cells.iter().copied()
    }

    /// The cell at `pos`, which is air outside the box.
    pub fn get(&self, pos: BlockPos) -> BlockCell {
        find(&self.0.cells, pos).map_or_else(BlockCell::default, |index| self.0.cells[index].1)
    }

    /// What the container at `pos` holds, or `None` if there is none. One that was
    /// [captured](Self::capture) has only what the circuit knew it to hold.
    pub fn inventory(&self, pos: BlockPos) -> Option<&Inventory> {
        let known = self.contents_at(pos).map(|it| &it.inventory);
        let storage = self.get(pos).storage().filter(|it| it.usable_slots() > 0);
        storage.map(|_| known.unwrap_or(Inventory::empty()))
    }

    pub(crate) fn contents_at(&self, pos: BlockPos) -> Option<&item::Contents> {
        self.0.contents_at(pos)
    }

    /// Fills the containers of a copy of it whose cells are in the circuit, with its corner `at`.
    pub(crate) fn paste_contents(&self, circuit: &mut Circuit, at: BlockPos) {
        let stored = self.0.stored.iter();
        circuit.paste_contents(stored.map(|(pos, it)| (at + (*pos).into(), (**it).clone())));
    }

    /// The names and block data behind its tags.
    pub fn catalog(&self) -> &BlockCatalog {
        &self.0.catalog
    }

    /// Whatever was found in the file that can affect redstone but is not simulated.
    pub fn warnings(&self) -> Vec<BuildWarning> {
        self.0.tally.warnings()
    }

    pub(crate) fn cost(&self) -> Cost {
        self.0.cost
    }

    pub(crate) fn tally(&self) -> &Tally {
        &self.0.tally
    }

    /// A new circuit that holds the build, under its rules and with its tags.
    pub fn to_circuit(&self) -> Circuit {
        let mut circuit = Circuit::new(self.rules());
        circuit.paste(self.cells());
        self.paste_contents(&mut circuit, BlockPos::default());
        circuit
    }

    /// Adds the build to a circuit and its catalog, with the lowest corner `at`. Its air erases
    /// nothing.
    pub fn paste(&self, circuit: &mut Circuit, catalog: &mut BlockCatalog, at: BlockPos) {
        circuit.paste(self.cells_for(catalog, at));
        self.paste_contents(circuit, at);
    }

    /// Enters it in `catalog`, and gives its cells with the tags that they have there.
    fn cells_for(
        &self,
        catalog: &mut BlockCatalog,
        at: BlockPos,
    ) -> impl Iterator<Item = (BlockPos, BlockCell)> + use<'_> {
        let tags = catalog.absorb(self.catalog());
        catalog
            .sources_mut()
            .paste(self.catalog().sources(), at.into());
        self.cells().map(move |(pos, cell)| {
            let tag = tags.get(cell.tag as usize).copied().unwrap_or(0);
            (at + pos.into(), cell.with_tag(tag))
        })
    }

    /// Writes a file in the format that the extension names, in place of any file there. What that
    /// format cannot hold is logged.
    ///
    /// After a crash the file is either the old one or the new one, whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BuildError> {
        for omission in self.save_with_report(&path)? {
            warn!("left out of `{}`: {omission}", path.as_ref().display());
        }
        Ok(())
    }

    /// Like [`save`](Self::save), but returns what the format cannot hold.
    pub fn save_with_report(&self, path: impl AsRef<Path>) -> Result<Vec<Omission>, BuildError> {
        let format = BuildFormat::of_path(&path).ok_or(BuildError::NotWritable)?;
        let export = self.export(format)?;
        write_atomically(path, export.bytes)?;
        Ok(export.omissions)
    }

    /// The contents of a file, with what its format cannot hold.
    ///
    /// The format decides the edition, and a circuit that works in one may not work in the other.
    /// A build whose file could not be opened again is refused.
    pub fn export(&self, format: BuildFormat) -> Result<BuildExport, BuildError> {
        export::export(&self.0, format)
    }

    /// The bytes of [`export`](Self::export).
    pub fn to_bytes(&self, format: BuildFormat) -> Result<Vec<u8>, BuildError> {
        Ok(self.export(format)?.bytes)
    }
}
