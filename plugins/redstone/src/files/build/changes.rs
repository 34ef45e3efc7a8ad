//! Finds where a build differs from the files that it came from, and writes that into them.

use std::{
    cell::OnceCell,
    iter,
    mem::{self, discriminant},
};

use bevy::platform::collections::HashMap;

use super::{
    Contents, find,
    import::{self, Imported},
    rank,
};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, BuildError, Circuit, DustShape, Facing, OmissionKind,
    Rules,
    block::{
        dust::{self, DustSides},
        named_state::NamedState,
    },
    files::format::{Edits, FIRST_WITH_DOTS, Omissions, Replacement, SavedState, Structure},
    files::mapping::{self, DatedItems, Dialect, EncodedBlock},
    item,
    sim::{
        edition::Edition,
        wiring::{Layout, WiringRules},
    },
};

/// Cells in the order of [`rank`].
type Cells = [(BlockPos, BlockCell)];

/// Rewrites the cells of `structure` that are no longer what `build` has there, or are not in the
/// form of the `version` of Java Edition that it is to name.
pub(super) fn write_into(
    structure: &mut Structure,
    build: &Contents,
    version: Option<i32>,
    omissions: &mut Omissions,
) -> Result<(), BuildError> {
    // Read into the build's own catalog, a block that has not changed gets the same tag again.
    let mut catalog = build.catalog.clone();
    let Imported {
        cells: saved,
        stored,
        ..
    } = import::interpret(structure, &mut catalog)?;
    if version == structure.data_version && saved == build.cells && stored == build.stored {
        return Ok(());
    }

    let edition = structure.format.rules();
    let dialect = Dialect { edition, version };
    structure.set_version(version);
    let dated = DatedItems::among(build.catalog.origins(), dialect);
    // By tag, of which 0 has no entry.
    let misfits = build.catalog.origins().map(|it| it.needs_fitting(dialect));
    let misfits: Vec<_> = iter::once(false).chain(misfits).collect();
    let mut comparison = Comparison {
        build,
        saved: &saved,
        catalog: &catalog,
        edition,
        wired: OnceCell::new(),
        alike: HashMap::new(),
    };
    let is_rebuilt = !iter::zip(&saved, &build.cells)
        .all(|(was, now)| (was.0, was.1.block) == (now.0, now.1.block))
        || saved.len() != build.cells.len();

    let mut edits = Edits::default();
    let mut known = HashMap::new();
    let mut dots = 0;
    for (pos, was, now) in pair_up(&saved, &build.cells) {
        let shape = (edition == Rules::Java && now.block.is_dust() && is_rebuilt)
            .then(|| dust_shape(&build.cells, pos))
            .filter(|&shape| !was.block.is_dust() || shape != dust_shape(&saved, pos));
        let contents = build.contents_at(pos);
        let is_refilled = contents
            .is_some_and(|now| find(&stored, pos).is_none_or(|index| *stored[index].1 != *now));
        let is_misfit = misfits.get(now.tag as usize) == Some(&true);
        if shape.is_none() && !is_refilled && !is_misfit && comparison.is_unchanged(pos, was, now) {
            continue;
        }
        dots += usize::from(shape == Some(DustSides::DOT));
        let previous = structure.state_at(pos.into());
        let change = Change {
            cell: now,
            shape,
            contents,
            previous: previous.filter(|_| is_same_component(was, now)),
        };
        let (index, untranslated) = known.entry(change).or_insert_with(|| {
            let mut encoded =
                mapping::encode_filled(now, catalog.origin(now.tag), contents, dialect);
            let mut untranslated = mem::take(&mut encoded.untranslated);
            if let Some(contents) = contents {
                dated.report(&contents.inventory, &mut untranslated);
            }
            (
                edits.add(change.replacement(encoded, edition)),
                untranslated,
            )
        });
        edits.cells.push((pos.into(), *index));
        for loss in untranslated {
            let (kind, subject) = loss.omission(now, catalog.origin(now.tag));
            omissions.add(kind, subject, 1);
        }
    }
    drop(known);

    if version.is_some_and(|it| it < FIRST_WITH_DOTS) {
        omissions.add(OmissionKind::GameVersion, "dot of dust", dots);
    }
    structure.apply(&edits)?;
    if edition == Rules::Java {
        fit_signs(structure, build, omissions);
    }
    Ok(())
}

/// Gives every sign the form of the file's version.
fn fit_signs(structure: &mut Structure, build: &Contents, omissions: &mut Omissions) {
    let mut lost_backs = 0;
    for region in &mut structure.regions {
        for (&pos, data) in &mut region.block_entities {
            let index = find(&build.cells, (pos + region.low).into());
            let origin = index.and_then(|index| build.catalog.origin(build.cells[index].1.tag));
            if let Some(sign) = origin.filter(|it| it.is_sign()) {
                lost_backs += usize::from(!sign.fit_sign(data, structure.data_version));
            }
        }
    }
    omissions.add(OmissionKind::GameVersion, "back of a sign", lost_backs);
}

/// Each position at which either list has a block, with the cell of each.
fn pair_up<'a>(
    mut saved: &'a Cells,
    mut current: &'a Cells,
) -> impl Iterator<Item = (BlockPos, BlockCell, BlockCell)> {
    iter::from_fn(move || {
        let firsts = saved.first().into_iter().chain(current.first());
        let pos = firsts.map(|&(pos, _)| pos).min_by_key(|&pos| rank(pos))?;
        let [was, now] = [&mut saved, &mut current].map(|cells| match **cells {
            [(at, cell), ref rest @ ..] if at == pos => {
                *cells = rest;
                cell
            }
            _ => BlockCell::default(),
        });
        Some((pos, was, now))
    })
}

/// Tells what was done to a cell from what merely being in a circuit does to it.
struct Comparison<'a> {
    build: &'a Contents,
    saved: &'a Cells,
    catalog: &'a BlockCatalog,
    edition: Rules,
    /// The saved cells as a circuit shows them before its first tick.
    wired: OnceCell<Vec<(BlockPos, BlockCell)>>,
    alike: HashMap<(BlockCell, BlockCell), bool>,
}

impl Comparison<'_> {
    fn is_unchanged(&mut self, pos: BlockPos, was: BlockCell, now: BlockCell) -> bool {
        if was.block != now.block {
            return was.block.is_dust() && now.block.is_dust() && was.state == now.state;
        }
        if self.are_written_alike(was, now) {
            return true;
        }
        // A circuit works out the power of dust afresh, without the sources that it leaves out.
        if self.build.has_run {
            return false;
        }
        let wired = self
            .wired
            .get_or_init(|| wire(self.saved, self.build.rules));
        let wired = find(wired, pos).map(|index| wired[index].1);
        wired.is_some_and(|wired| self.are_written_alike(wired, now))
    }

    /// A cell knows more than a file does, such as the power that reaches a lamp.
    fn are_written_alike(&mut self, a: BlockCell, b: BlockCell) -> bool {
        a == b
            || *self.alike.entry((a, b)).or_insert_with(|| {
                let encode =
                    |it: BlockCell| mapping::encode(it, self.catalog.origin(it.tag), self.edition);
                let (a, b) = (encode(a), encode(b));
                a.state == b.state && a.data == b.data
            })
    }
}

fn wire(cells: &Cells, rules: Rules) -> Vec<(BlockPos, BlockCell)> {
    let mut circuit = Circuit::new(rules);
    circuit.paste(cells.iter().copied());
    circuit.apply_edits();
    let mut cells: Vec<_> = circuit.cells().collect();
    cells.sort_unstable_by_key(|&(pos, _)| rank(pos));
    cells
}

/// Whether a component has only been powered, turned or adjusted.
fn is_same_component(was: BlockCell, now: BlockCell) -> bool {
    !matches!(
        now.block,
        Block::Air | Block::Inert(_) | Block::Container { .. }
    ) && (discriminant(&was.block) == discriminant(&now.block)
        || was.block.is_dust() && now.block.is_dust())
        && was.tag == now.tag
}

/// All that decides how a changed cell is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Change<'a> {
    cell: BlockCell,
    /// Set for Java's dust, if it lies differently now.
    shape: Option<DustSides>,
    /// Set for a container, if the circuit knew them.
    contents: Option<&'a item::Contents>,
    /// What the file has for the same component.
    previous: Option<&'a NamedState>,
}

impl Change<'_> {
    fn replacement(self, encoded: EncodedBlock, edition: Rules) -> Replacement {
        let mut state = encoded.state;
        if let Some(shape) = self.shape {
            state = dust::with_connections(state, shape);
        }
        let (state, version) = match edition {
            Rules::Bedrock => (state, encoded.version),
            Rules::Java => (state.or(self.previous), None),
        };
        Replacement {
            saved: Some(SavedState { state, version }),
            data: encoded.data,
            // An update keeps the fields that it lacks, such as a table of loot.
            is_update: self.previous.is_some() && self.contents.is_none(),
        }
    }
}

struct JavaLayout<'a>(&'a Cells);

impl Layout for JavaLayout<'_> {
    fn wiring_rules(&self) -> &WiringRules {
        &Edition::of(Rules::Java).wiring
    }

    fn block(&self, pos: BlockPos) -> Block {
        find(self.0, pos).map_or(Block::Air, |index| self.0[index].1.block)
    }
}

fn dust_shape(cells: &Cells, pos: BlockPos) -> DustSides {
    let beside = |side: Facing| find(cells, pos.step(side)).map(|index| cells[index].1);
    let shape = DustShape::at(&JavaLayout(cells), pos);
    shape.sides(|side| beside(side).unwrap_or_default())
}
