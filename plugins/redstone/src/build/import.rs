//! Turns the named blocks of a file into cells.

use bevy::platform::collections::HashMap;

use super::{Concern, Contents, Tally, WarningKind, find, rank};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, BuildError, Facing, Half, Heading,
    format::Structure,
    mapping::{Inventory, Meaning, Origin},
};

const MAX_KINDS: usize = 1 << 18;

/// One block state with one block entity, and where it occurs.
struct Kind {
    cell: BlockCell,
    meaning: Meaning,
    count: usize,
    first: BlockPos,
}

pub(super) fn interpret(mut structure: Structure) -> Result<Contents, BuildError> {
    // Reversed, so that the stable sort puts the later of two cells at one position first.
    structure.cells.reverse();
    structure.cells.sort_by_key(|cell| rank(cell.pos.into()));
    structure.cells.dedup_by_key(|cell| cell.pos);

    let mut catalog = BlockCatalog::default();
    let mut kinds = Vec::new();
    let mut kind_of = HashMap::new();
    let mut chest_halves = HashMap::new();
    let mut cells = Vec::with_capacity(structure.cells.len());
    for cell in &structure.cells {
        let pos = BlockPos::from(cell.pos);
        let data = structure.data.get(&cell.pos).map(Origin::encode_data);
        let key = (cell.entry, data.transpose()?);
        let index = match kind_of.get(&key) {
            Some(&index) => index,
            None if kinds.len() == MAX_KINDS => {
                let cause = format!("over {MAX_KINDS} of its blocks differ in state or data");
                return Err(BuildError::TooLarge(cause));
            }
            None => {
                let saved = structure.palette[cell.entry as usize].clone();
                let data = key.1.clone();
                let origin = Origin::new(structure.edition, saved.state, saved.version, data);
                let meaning = (origin.meaning())
                    .map_err(|cause| BuildError::damaged(format!("at {pos}, {cause}")))?;
                kinds.push(Kind {
                    cell: catalog.admit(origin, &meaning),
                    meaning,
                    count: 0,
                    first: pos,
                });
                kind_of.insert(key, kinds.len() - 1);
                kinds.len() - 1
            }
        };
        let kind = &mut kinds[index];
        kind.count += 1;
        chest_halves.extend(kind.meaning.chest_half.map(|half| (pos, half)));
        cells.push((pos, kind.cell));
    }
    join_neighbours(&mut cells, &chest_halves);

    Ok(Contents {
        rules: structure.edition,
        size: structure.size,
        cells,
        catalog,
        tally: tally(kinds, &structure),
    })
}

/// Completes the blocks whose state is partly kept in the next cell.
fn join_neighbours(
    cells: &mut [(BlockPos, BlockCell)],
    chest_halves: &HashMap<BlockPos, (Inventory, Heading)>,
) {
    for index in 0..cells.len() {
        let (pos, mut cell) = cells[index];
        let beside = |side: Facing| find(cells, pos.step(side)).map(|index| cells[index].1);
        match cell.block {
            Block::Piston { facing, sticky } => {
                let head = Block::PistonHead { facing, sticky };
                cell.state.active = beside(facing).is_some_and(|it| it.block == head);
            }
            // Bedrock keeps a door's direction and state in its lower half only.
            Block::Door { half, .. } if half == Half::Upper => {
                if let Some(lower) = beside(Facing::Down)
                    && let Block::Door {
                        facing,
                        half: Half::Lower,
                    } = lower.block
                {
                    cell.block = Block::Door { facing, half };
                    cell.state = lower.state;
                }
            }
            Block::Container { body, .. } => {
                if let Some(&(own, side)) = chest_halves.get(&pos)
                    && let Some(&(other, back)) = chest_halves.get(&pos.step(side))
                    && back == side.opposite()
                {
                    let level = own.joined(other).level();
                    cell.block = Block::Container { level, body };
                }
            }
            _ => continue,
        }
        cells[index].1 = cell;
    }
}

fn tally(kinds: Vec<Kind>, structure: &Structure) -> Tally {
    let mut tally = Tally::default();
    for kind in kinds {
        for concern in kind.meaning.concerns {
            tally.add(concern, kind.count, kind.first);
        }
    }
    for (name, pos) in &structure.entities {
        let effect = "entities are neither simulated nor kept";
        let concern = Concern::new(WarningKind::Entity, name, effect);
        tally.add(concern, 1, (*pos).into());
    }
    for &pos in &structure.pending_ticks {
        let effect = "the build was saved while it ran, so a pulse may be lost or late";
        let concern = Concern::new(WarningKind::PendingTick, "scheduled tick", effect);
        tally.add(concern, 1, pos.into());
    }
    tally
}
