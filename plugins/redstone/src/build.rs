//! A build: the blocks of one structure file.

mod import;
mod warning;

use std::{fs::File, io::Read, path::Path, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_tickwork_core::write_atomically;
pub use warning::{BuildWarning, WarningKind};
pub(crate) use warning::{Concern, Tally};

use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, BuildError, BuildFormat, Circuit, Rules,
    format::{self, Structure},
    mapping,
};

/// The blocks of a structure file with their saved states, measured from its lowest corner.
///
/// It is an asset too, and cheap to clone.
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
#[derive(Asset, TypePath, Debug, Clone)]
pub struct Build(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    rules: Rules,
    size: IVec3,
    /// In the order of [`rank`], with no air and no position twice.
    cells: Vec<(BlockPos, BlockCell)>,
    catalog: BlockCatalog,
    tally: Tally,
}

/// Layer by layer from the bottom, as three of the four formats are stored.
fn rank(pos: BlockPos) -> (i32, i32, i32) {
    (pos.y, pos.z, pos.x)
}

fn find(cells: &[(BlockPos, BlockCell)], pos: BlockPos) -> Option<usize> {
    (cells.binary_search_by_key(&rank(pos), |cell| rank(cell.0))).ok()
}

impl Build {
    /// Reads the file at `path`. Its contents must be in the format that its extension names, if
    /// it names one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BuildError> {
        let file = File::open(&path)?;
        format::check_size(file.metadata()?.len())?;
        let mut bytes = Vec::new();
        (file.take(format::MAX_FILE_BYTES + 1)).read_to_end(&mut bytes)?;
        Self::read(&bytes, BuildFormat::of_path(path))
    }

    /// Reads the contents of a file in any of the formats.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BuildError> {
        Self::read(bytes, None)
    }

    pub(crate) fn read(bytes: &[u8], named: Option<BuildFormat>) -> Result<Self, BuildError> {
        let structure = format::read(bytes, named)?;
        Ok(Self(Arc::new(import::interpret(structure)?)))
    }

    /// Copies the box between two `corners` of a circuit, both included, as it is now.
    ///
    /// Blocks that a piston is moving are taken to have arrived. What no file can hold, such as a
    /// pulse inside a repeater, is left out: a [snapshot](Circuit::snapshot) keeps that too.
    pub fn capture(
        circuit: &Circuit,
        catalog: &BlockCatalog,
        corners: (BlockPos, BlockPos),
    ) -> Self {
        let (a, b) = (IVec3::from(corners.0), IVec3::from(corners.1));
        let (low, high) = (a.min(b), a.max(b));
        let at_rest = (circuit.cells()).filter(|(_, cell)| cell.block != Block::Moving);
        let arriving = (circuit.moving_blocks())
            .filter(|moving| circuit.block(moving.to) == Block::Moving)
            .map(|moving| (moving.to, moving.cell));
        let mut cells: Vec<_> = (at_rest.chain(arriving))
            .filter(|&(pos, _)| IVec3::from(pos).clamp(low, high) == pos.into())
            .map(|(pos, cell)| (BlockPos::from(pos - low.into()), cell))
            .collect();
        cells.sort_unstable_by_key(|&(pos, _)| rank(pos));
        Self(Arc::new(Contents {
            rules: circuit.rules(),
            size: high.saturating_sub(low).saturating_add(IVec3::ONE),
            cells,
            catalog: catalog.clone(),
            tally: Tally::default(),
        }))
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
        find(&self.0.cells, pos).map_or_else(default, |index| self.0.cells[index].1)
    }

    /// The names and block data behind its tags.
    pub fn catalog(&self) -> &BlockCatalog {
        &self.0.catalog
    }

    /// Whatever was found in the file that can affect redstone but is not simulated.
    pub fn warnings(&self) -> Vec<BuildWarning> {
        self.0.tally.warnings(self.rules())
    }

    pub(crate) fn tally(&self) -> &Tally {
        &self.0.tally
    }

    /// A new circuit that holds the build, under its rules and with its tags.
    pub fn to_circuit(&self) -> Circuit {
        let mut circuit = Circuit::new(self.rules());
        circuit.paste(self.cells());
        circuit
    }

    /// Adds the build to a circuit and its catalog, with the lowest corner `at`. Its air erases
    /// nothing.
    pub fn paste(&self, circuit: &mut Circuit, catalog: &mut BlockCatalog, at: BlockPos) {
        let tags = catalog.absorb(self.catalog());
        circuit.paste(self.cells().map(|(pos, cell)| {
            let tag = tags.get(cell.tag as usize).copied().unwrap_or(0);
            (at + pos.into(), cell.with_tag(tag))
        }));
    }

    /// Writes a `.mcstructure` or a `.schem`, as the extension says, in place of any file there.
    ///
    /// After a crash the file is either the old one or the new one, whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BuildError> {
        let format = BuildFormat::of_path(&path).ok_or(BuildError::NotWritable)?;
        Ok(write_atomically(path, self.to_bytes(format)?)?)
    }

    /// The contents of a `.mcstructure` or a `.schem`.
    ///
    /// The format decides the edition, and a circuit that works in one may not work in the other.
    pub fn to_bytes(&self, format: BuildFormat) -> Result<Vec<u8>, BuildError> {
        let edition = match format {
            BuildFormat::Mcstructure => Rules::Bedrock,
            BuildFormat::Schem => Rules::Java,
            _ => return Err(BuildError::NotWritable),
        };
        let mut structure = Structure::new(edition, self.0.size)?;
        let dust_shapes = (edition == Rules::Java).then(|| {
            let mut circuit = Circuit::new(edition);
            circuit.paste(self.cells());
            circuit
        });

        let mut spellings = HashMap::new();
        for (pos, cell) in self.cells() {
            let circuit = dust_shapes.as_ref().filter(|_| cell.block.is_dust());
            let key = (cell, circuit.map(|circuit| circuit.dust_shape(pos)));
            if !spellings.contains_key(&key) {
                let mut spelling = mapping::spell(cell, self.catalog().origin(cell.tag), edition);
                if let Some(shape) = key.1 {
                    spelling.state = mapping::with_dust_shape(spelling.state, shape);
                }
                let entry = structure.intern(spelling.state, spelling.version)?;
                spellings.insert(key, (entry, spelling.data));
            }
            if let (Some(entry), data) = &spellings[&key] {
                structure.push(pos.into(), *entry)?;
                (structure.data).extend(data.clone().map(|data| (IVec3::from(pos), data)));
            }
        }
        format::write(&structure)
    }
}
