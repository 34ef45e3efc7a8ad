//! Which cells change when a block is placed, turned or broken.

use super::history::Changes;
use crate::{Block, BlockCell, BlockHit, BlockPos, Circuit, Facing, Half, MAX_POWER};

/// The changes, or why there can be none.
pub(super) type Plan = Result<Changes, &'static str>;

/// Puts `held` against the side that was hit.
pub(super) fn place(circuit: &Circuit, mut held: BlockCell, hit: BlockHit) -> Plan {
    let pos = hit.pos.step(hit.side);
    let mut changes = Vec::new();
    match &mut held.block {
        Block::Torch { .. } if hit.side == Facing::Down => {
            return Err("A torch cannot hang from a ceiling.");
        }
        Block::Torch { support } | Block::Lever { support } | Block::Button { support, .. } => {
            *support = hit.side.opposite();
        }
        Block::Door { facing, half } => {
            *half = Half::Lower;
            let (facing, half) = (*facing, Half::Upper);
            let upper = BlockCell::from(Block::Door { facing, half }).with_tag(held.tag);
            changes.push((pos.step(Facing::Up), upper));
        }
        _ => {}
    }
    changes.push((pos, held));
    if changes.iter().any(|it| circuit.block(it.0) != Block::Air) {
        return Err("There is no room for it there.");
    }
    Ok(changes)
}

pub(super) fn remove(circuit: &Circuit, pos: BlockPos) -> Plan {
    Ok(Vec::from_iter(
        whole(circuit, pos)?.map(|pos| (pos, BlockCell::default())),
    ))
}

pub(super) fn turn(circuit: &Circuit, pos: BlockPos) -> Plan {
    let cell = circuit.get(pos);
    let is_arm = matches!(cell.block, Block::Piston { .. } | Block::PistonHead { .. });
    if is_arm && other_part(circuit, pos).is_some() {
        return Err("An extended piston cannot be turned.");
    }
    if turned(cell.block) == cell.block {
        return Ok(Vec::new());
    }
    let turn = |pos| {
        let mut cell = circuit.get(pos);
        cell.block = turned(cell.block);
        (pos, cell)
    };
    Ok(whole(circuit, pos)?.map(turn).collect())
}

/// The block's next direction. A container, which has none, takes its next level.
pub(super) fn turned(mut block: Block) -> Block {
    // Round the compass, then up and down.
    let next = |facing: Facing| match (facing, facing.heading()) {
        (Facing::West, _) => Facing::Up,
        (_, Some(heading)) => heading.clockwise().into(),
        (Facing::Up, _) => Facing::Down,
        _ => Facing::North,
    };
    match &mut block {
        Block::Repeater { output: way, .. }
        | Block::Comparator { output: way, .. }
        | Block::Door { facing: way, .. }
        | Block::Trapdoor { facing: way, .. }
        | Block::Gate { facing: way } => *way = way.clockwise(),
        Block::Torch { support } if *support == Facing::West => *support = Facing::Down,
        Block::Torch { support: way }
        | Block::Lever { support: way }
        | Block::Button { support: way, .. }
        | Block::Observer { watches: way }
        | Block::Piston { facing: way, .. } => *way = next(*way),
        Block::Container { level, .. } => *level = level.wrapping_add(1) % (MAX_POWER + 1),
        _ => {}
    }
    block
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
    let (side, part) = match circuit.block(pos) {
        Block::Piston { facing, sticky } => (facing, Block::PistonHead { facing, sticky }),
        Block::PistonHead { facing, sticky } => {
            (facing.opposite(), Block::Piston { facing, sticky })
        }
        Block::Door { facing, half } => {
            let (side, half) = match half {
                Half::Lower => (Facing::Up, Half::Upper),
                Half::Upper => (Facing::Down, Half::Lower),
            };
            (side, Block::Door { facing, half })
        }
        _ => return None,
    };
    Some(pos.step(side)).filter(|&other| circuit.block(other) == part)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BlockCatalog;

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
                std::iter::successors(Some(turned(first)), |&it| Some(turned(it))).take(20);
            assert_eq!(turns.position(|it| it == first), Some(ways - 1), "{name}");
        }
    }
}
