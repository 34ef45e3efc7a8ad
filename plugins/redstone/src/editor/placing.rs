//! Which cells change when a block is placed, turned or broken.

use std::iter::successors;

use super::{Plan, stacks};
use crate::{
    Block, BlockCell, BlockChange, BlockHit, BlockPos, Circuit, Facing, Heading, Inventory,
    RailShape, Rules, block::Storage,
};

/// Puts `held`, with `stacks` in it, against the side that was hit.
pub(super) fn place(
    circuit: &Circuit,
    mut held: BlockCell,
    stacks: Option<&Inventory>,
    hit: BlockHit,
) -> Plan {
    let pos = hit.pos.step(hit.side);
    held.block = lay_rail(circuit, pos, held.block.placed_against(hit.side)?);
    // Bedrock keeps no shapes, but its chests pair up too.
    if circuit.rules() == Rules::Java || held.storage().is_some() {
        held = held.placed_among(|side| circuit.get(pos.step(side)));
    }
    let mut changes = vec![BlockChange {
        stacks: stacks.cloned(),
        ..BlockChange::cell(pos, held)
    }];
    if held.block.is_multiblock()
        && let Some((side, block)) = held.block.other_part()
    {
        changes.push(BlockChange::cell(
            pos.step(side),
            BlockCell { block, ..held },
        ));
    }
    if changes.iter().any(|it| circuit.block(it.pos) != Block::Air) {
        return Err("There is no room for it there.");
    }
    changes.extend(rest_of_chest(circuit, pos, held, held));
    Ok(changes)
}

pub(super) fn remove(circuit: &Circuit, pos: BlockPos) -> Plan {
    let air = BlockCell::default();
    let changes = whole(circuit, pos)?.map(|pos| BlockChange::cell(pos, air));
    Ok(changes
        .chain(rest_of_chest(circuit, pos, circuit.get(pos), air))
        .collect())
}

pub(super) fn turn(circuit: &Circuit, pos: BlockPos) -> Plan {
    let cell = circuit.get(pos);
    if !cell.block.is_multiblock() && other_part(circuit, pos).is_some() {
        return Err("An extended piston cannot be turned.");
    }
    let turned = cell.turned();
    if let Some(filler) = stacks::for_level(stacks::as_filled(circuit, pos).turned()) {
        if !circuit.inventory(pos).is_none_or(stacks::are_filler) {
            return Err("Its items decide its level. Click it to change them.");
        }
        return Ok(vec![BlockChange::stacks(pos, filler)]);
    }
    if turned == cell {
        return Ok(Vec::new());
    }
    let changes = whole(circuit, pos)?.map(|pos| BlockChange::cell(pos, circuit.get(pos).turned()));
    Ok(changes
        .chain(rest_of_chest(circuit, pos, cell, turned))
        .collect())
}

/// If `chest` is half of a double chest, what its other half becomes with `new` at `pos`.
fn rest_of_chest(
    circuit: &Circuit,
    pos: BlockPos,
    chest: BlockCell,
    new: BlockCell,
) -> Option<BlockChange> {
    let Storage::Chest { other_half, .. } = chest.storage()? else {
        return None;
    };
    let side = Facing::from(other_half?);
    let other = circuit.get(pos.step(side));
    other.storage()?;
    let apart = other.reshaped(side.opposite(), |_| BlockCell::default());
    Some(BlockChange::cell(
        pos.step(side),
        apart.reshaped(side.opposite(), |_| new),
    ))
}

/// A rail bends or climbs to meet those that point at it. Failing any, it lies as it is held.
fn lay_rail(circuit: &Circuit, pos: BlockPos, held: Block) -> Block {
    let shape_of = |block| match block {
        Block::Rail { shape, .. } => Some(shape),
        _ => None,
    };
    let meets = |shape: RailShape, end: Heading| {
        let (beside, back) = (pos.step(end), end.opposite());
        let level = if shape.ascent() == Some(end) {
            beside.step(Facing::Up)
        } else {
            beside
        };
        let rail_at = |pos| shape_of(circuit.block(pos)).filter(|it| it.ends().contains(&back));
        rail_at(level).is_some_and(|it| it.ascent() != Some(back))
            || rail_at(level.step(Facing::Down)).is_some_and(|it| it.ascent() == Some(back))
    };
    let next = |block: &Block| Some(block.turned()).filter(|&it| it != held);
    let rank = |&block: &Block| {
        let shape = shape_of(block)?;
        let [one, other] = shape.ends();
        let is_plain = one == other.opposite() && shape.ascent().is_none();
        let loose_ends = shape.ends().into_iter().filter(|&end| !meets(shape, end));
        Some((loose_ends.count(), block != held, !is_plain))
    };
    match held {
        Block::Rail { .. } => successors(Some(held), next)
            .min_by_key(rank)
            .unwrap_or(held),
        _ => held,
    }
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
    use crate::{BlockCatalog, EditHistory};

    const GROUND: BlockPos = BlockPos::new(0, 0, 0);

    fn against(side: Facing, circuit: &Circuit, block: &str) -> Plan {
        let held = BlockCatalog::default().parse(block).unwrap();
        place(circuit, held, None, BlockHit::new(GROUND, side))
    }

    /// Places a block on the floor of that cell.
    fn build(circuit: &mut Circuit, [x, y, z]: [i32; 3], block: &str) {
        let held = BlockCatalog::default().parse(block).unwrap();
        let (pos, side) = (BlockPos::new(x, y - 1, z), Facing::Up);
        let changes = place(circuit, held, None, BlockHit::new(pos, side)).unwrap();
        EditHistory::default().apply(circuit, changes);
    }

    #[test]
    fn a_hopper_points_into_what_it_is_placed_against() {
        for (side, output) in [
            (Facing::East, Facing::West),
            (Facing::Up, Facing::Down),
            (Facing::Down, Facing::Down),
        ] {
            let changes = against(side, &Circuit::default(), "hopper").unwrap();
            assert_eq!(changes[0].cell.unwrap().block, Block::Hopper { output });
        }
    }

    #[test]
    fn a_rail_meets_those_that_point_at_it() {
        let (west, north, above) = ([-1, 0, 0], [0, 0, -1], [1, 1, 0]);
        let (along_x, along_z) = ("rail[shape=east_west]", "rail");
        for (neighbors, wanted) in [
            (&[(west, along_z)][..], RailShape::NorthSouth),
            (&[(west, along_x)], RailShape::EastWest),
            (&[(west, along_x), (north, along_z)], RailShape::NorthWest),
            (
                &[(west, along_x), (above, along_x)],
                RailShape::AscendingEast,
            ),
        ] {
            let mut circuit = Circuit::default();
            for &(pos, rail) in neighbors {
                build(&mut circuit, pos, rail);
            }
            build(&mut circuit, [0; 3], "rail");
            assert!(
                matches!(circuit.block(GROUND), Block::Rail { shape, .. } if shape == wanted),
                "{wanted:?}"
            );
        }
    }

    #[test]
    fn chests_pair_up_and_part_again() {
        for rules in [Rules::Java, Rules::Bedrock] {
            let mut circuit = Circuit::new(rules);
            let partners = |circuit: &mut Circuit| {
                circuit.run(2);
                [0, 1, 2].map(|x| match circuit.get(BlockPos::new(x, 0, 0)).storage() {
                    Some(Storage::Chest { other_half, .. }) => other_half,
                    _ => None,
                })
            };
            for x in 0..3 {
                build(&mut circuit, [x, 0, 0], "chest[facing=south]");
            }
            let paired = [Some(Heading::East), Some(Heading::West), None];
            assert_eq!(partners(&mut circuit), paired, "{rules:?}");
            for edit in [turn, remove] {
                let (mut history, changes) = (EditHistory::default(), edit(&circuit, GROUND));
                history.apply(&mut circuit, changes.unwrap());
                assert_eq!(partners(&mut circuit), [None; 3], "{rules:?}");
                history.undo(&mut circuit);
                assert_eq!(partners(&mut circuit), paired, "{rules:?}");
            }
        }
    }

    #[test]
    fn a_torch_takes_the_clicked_side_as_its_support() {
        let circuit = Circuit::default();
        let changes = against(Facing::East, &circuit, "redstone_torch").unwrap();
        let support = Facing::West;
        let torch = Block::Torch { support };
        assert_eq!(changes, [BlockChange::cell(BlockPos::new(1, 0, 0), torch)]);
        assert!(against(Facing::Down, &circuit, "redstone_torch").is_err());
    }

    #[test]
    fn a_door_is_one_thing() {
        let mut circuit = Circuit::default();
        build(&mut circuit, [0, 1, 0], "oak_door");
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
            ("hopper", 5),
            ("crafter", 6),
            ("rail", 10),
            ("powered_rail", 6),
            ("chest", 4),
            ("shulker_box", 6),
        ] {
            let first = BlockCatalog::default().parse(name).unwrap();
            let mut turns = successors(Some(first.turned()), |&it| Some(it.turned())).take(20);
            assert_eq!(turns.position(|it| it == first), Some(ways - 1), "{name}");
        }
    }
}
