//! Which cells change when a block is placed, turned or broken.

use super::history::Changes;
use crate::{Block, BlockCell, BlockHit, BlockPos, Circuit};

/// The changes, or why there can be none.
pub(super) type Plan = Result<Changes, &'static str>;

/// Puts `held` against the side that was hit.
pub(super) fn place(circuit: &Circuit, mut held: BlockCell, hit: BlockHit) -> Plan {
    let pos = hit.pos.step(hit.side);
    let mut changes = Vec::new();
    held.block = held.block.placed_against(hit.side)?;
    if held.block.is_multiblock()
        && let Some((side, part)) = held.block.other_part()
    {
        changes.push((
            pos.step(side),
            BlockCell {
                block: part,
                ..held
            },
        ));
    }
    changes.push((pos, held));
    if changes.iter().any(|it| circuit.block(it.0) != Block::Air) {
        return Err("There is no room for it there.");
    }
    Ok(changes)
}

pub(super) fn remove(circuit: &Circuit, pos: BlockPos) -> Plan {
    Ok(whole(circuit, pos)?
        .map(|pos| (pos, BlockCell::default()))
        .collect())
}

pub(super) fn turn(circuit: &Circuit, pos: BlockPos) -> Plan {
    let cell = circuit.get(pos);
    if !cell.block.is_multiblock() && other_part(circuit, pos).is_some() {
        return Err("An extended piston cannot be turned.");
    }
    if cell.block.turned() == cell.block {
        return Ok(Vec::new());
    }
    let turn = |pos| {
        let mut cell = circuit.get(pos);
        cell.block = cell.block.turned();
        (pos, cell)
    };
    Ok(whole(circuit, pos)?.map(turn).collect())
}

/// The cells of the block at `pos`: none, one, or both halves of a door or a piston.
fn whole(circuit: &Circuit, pos: BlockPos) -> Result<impl Iterator<Item = BlockPos>, &'static str> {
    let own = match circuit.block(pos) {
        Block::Moving => return Err("A piston is moving that block."),
        Block::Air => None,
        _ => Some(pos),
    };
    Ok(own.into_iter().chain(other_part(circuit, pos)))
}

fn other_part(circuit: &Circuit, pos: BlockPos) -> Option<BlockPos> {
    let (side, part) = circuit.block(pos).other_part()?;
    Some(pos.step(side)).filter(|&other| circuit.block(other) == part)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BlockCatalog, Facing};

    const GROUND: BlockPos = BlockPos::new(0, 0, 0);

    fn against(side: Facing, circuit: &Circuit, block: &str) -> Plan {
        let held = BlockCatalog::default().parse(block).unwrap();
        place(circuit, held, BlockHit { pos: GROUND, side })
    }

    #[test]
    fn a_torch_takes_the_clicked_side_as_its_support() {
        let circuit = Circuit::default();
        let changes = against(Facing::East, &circuit, "redstone_torch").unwrap();
        let support = Facing::West;
        let torch = Block::Torch { support }.into();
        assert_eq!(changes, [(BlockPos::new(1, 0, 0), torch)]);
        assert!(against(Facing::Down, &circuit, "redstone_torch").is_err());
    }

    #[test]
    fn a_door_is_one_thing() {
        let mut circuit = Circuit::default();
        circuit.paste(against(Facing::Up, &circuit, "oak_door").unwrap());
        assert!(against(Facing::Up, &circuit, "stone").is_err());
        for pos in [BlockPos::new(0, 1, 0), BlockPos::new(0, 2, 0)] {
            assert_eq!(turn(&circuit, pos).unwrap().len(), 2);
            assert_eq!(remove(&circuit, pos).unwrap().len(), 2);
        }
    }

    #[test]
    fn turning_visits_every_direction_once() {
        for (name, ways) in [
            ("repeater", 4),
            ("redstone_torch", 5),
            ("piston", 6),
            ("barrel", 16),
        ] {
            let first = BlockCatalog::default().parse(name).unwrap().block;
            let mut turns =
                std::iter::successors(Some(first.turned()), |&it| Some(it.turned())).take(20);
            assert_eq!(turns.position(|it| it == first), Some(ways - 1), "{name}");
        }
    }
}
