//! Which cells change when a block is placed, turned or broken.

use std::iter::successors;

use super::{Plan, stacks};
use crate::{
    Aim, Block, BlockCatalog, BlockCell, BlockChange, BlockPos, Circuit, Facing, Half, Heading,
    LooseBlock, RailShape, Rules,
    block::{Storage, model::Skin},
};

/// A block on its way into a cell.
pub(super) struct Placement {
    pub pos: BlockPos,
    block: LooseBlock,
    aim: Aim,
    /// Whether it makes a double slab of the one that is there.
    doubles: bool,
}

impl Placement {
    /// Of `held`, against the block at `clicked`.
    pub(super) fn new(
        circuit: &Circuit,
        catalog: &BlockCatalog,
        held: &LooseBlock,
        clicked: BlockPos,
        aim: Aim,
    ) -> Self {
        let double = double_slab(catalog, circuit.get(clicked), held, aim);
        Self {
            pos: double.as_ref().map_or(clicked.step(aim.side), |_| clicked),
            doubles: double.is_some(),
            block: double.unwrap_or_else(|| held.clone()),
            aim,
        }
    }

    /// The changes, of which the first is the block's own. `catalog` gives it its tag.
    pub(super) fn plan(&self, circuit: &Circuit, catalog: &mut BlockCatalog) -> Plan {
        let Self { pos, aim, .. } = *self;
        let mut cell = self.block.to_cell(catalog, aim).ok_or(match aim.side {
            Facing::Down => "It cannot hang from a ceiling.",
            _ => "It has to hang from a ceiling or a wall.",
        })?;
        match &mut cell.block {
            Block::Door { half, .. } => *half = Half::Lower,
            rail @ Block::Rail { .. } if aim.turns == 0 => *rail = lay_rail(circuit, pos, *rail),
            _ => {}
        }
        // Bedrock keeps no shapes, but its chests pair up too.
        if circuit.rules() == Rules::Java || cell.storage().is_some() {
            cell = cell.placed_among(|side| circuit.get(pos.step(side)));
        }
        let mut changes = vec![BlockChange {
            stacks: Some(self.block.stacks().clone()).filter(|it| *it != Default::default()),
            ..BlockChange::cell(pos, cell)
        }];
        if cell.block.is_multiblock()
            && let Some((side, block)) = cell.block.other_part()
        {
            let part = BlockCell { block, ..cell };
            changes.push(BlockChange::cell(pos.step(side), part));
        }
        if !self.doubles && changes.iter().any(|it| circuit.block(it.pos) != Block::Air) {
            return Err("There is no room for it there.");
        }
        // Over nothing it may float, as on the ground of an empty scene.
        if let Some(side) = cell.needs_support(circuit.rules())
            && let support = circuit.get(pos.step(side))
            && support.block != Block::Air
            && !cell.is_held_by(support, circuit.rules())
        {
            return Err("That block cannot hold it.");
        }
        changes.extend(rest_of_chest(circuit, pos, cell, cell));
        Ok(changes)
    }

    /// The cells that it would fill, and how they would look. There are none if it would be refused.
    pub(super) fn preview(&self, circuit: &Circuit) -> Vec<(BlockPos, BlockCell, Skin)> {
        let mut catalog = BlockCatalog::default();
        let changes = self.plan(circuit, &mut catalog).unwrap_or_default();
        // The other half of a chest is there already.
        let is_new = |it: &&BlockChange| it.pos == self.pos || circuit.block(it.pos) == Block::Air;
        let look = |&BlockChange { pos, cell, .. }: &BlockChange| {
            Some((
                pos,
                cell?,
                Skin::new(cell?.block, &catalog.java_state(cell?)),
            ))
        };
        changes.iter().filter(is_new).filter_map(look).collect()
    }
}

/// What a slab becomes when another of its kind is placed against its open half.
fn double_slab(
    catalog: &BlockCatalog,
    clicked: BlockCell,
    held: &LooseBlock,
    aim: Aim,
) -> Option<LooseBlock> {
    let is_plain_slab = held.to_string().ends_with("_slab") && aim.turns.is_multiple_of(2);
    let slab = is_plain_slab.then(|| catalog.java_state(clicked))?;
    let open_side = match slab.word("type") {
        None | Some("bottom") => Facing::Up,
        Some("top") => Facing::Down,
        _ => return None,
    };
    let fits = slab.name() == held.name() && aim.side == open_side;
    fits.then(|| LooseBlock::new(slab.with("type", "double").without("waterlogged")))
}

pub(super) fn remove(circuit: &Circuit, pos: BlockPos) -> Plan {
    let air = BlockCell::default();
    let changes = whole(circuit, pos)?.map(|pos| BlockChange::cell(pos, air));
    Ok(changes
        .chain(rest_of_chest(circuit, pos, circuit.get(pos), air))
        .collect())
}

pub(super) fn turn(circuit: &Circuit, catalog: &mut BlockCatalog, pos: BlockPos) -> Plan {
    if let Some(filler) = stacks::for_level(stacks::as_filled(circuit, pos).turned()) {
        if !circuit.inventory(pos).is_none_or(stacks::are_filler) {
            return Err("Its items decide its level. Click it to change them.");
        }
        return Ok(vec![BlockChange::stacks(pos, filler)]);
    }
    alter(circuit, pos, |cell| Ok(catalog.turned(cell)))
}

/// Puts what `change` makes of each cell of the block at `pos` in its place.
pub(super) fn alter<E: From<&'static str>>(
    circuit: &Circuit,
    pos: BlockPos,
    mut change: impl FnMut(BlockCell) -> Result<BlockCell, E>,
) -> Result<Vec<BlockChange>, E> {
    let old = circuit.get(pos);
    if !old.block.is_multiblock() && other_part(circuit, pos).is_some() {
        return Err("An extended piston cannot be turned.".into());
    }
    let mut changes = Vec::new();
    for pos in whole(circuit, pos)? {
        let (old, neighbor) = (circuit.get(pos), |side| circuit.get(pos.step(side)));
        let mut new = change(old)?;
        if new != old {
            if circuit.rules() == Rules::Java && new.storage().is_none() {
                new = new.placed_among(neighbor);
            }
            changes.push(BlockChange::cell(pos, new));
            changes.extend(rest_of_chest(circuit, pos, old, new));
        }
    }
    Ok(changes)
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
    use crate::EditHistory;

    const GROUND: BlockPos = BlockPos::new(0, 0, 0);

    /// Of a block on the floor of that cell.
    fn plan(circuit: &Circuit, [x, y, z]: [i32; 3], block: &str) -> Plan {
        let (held, catalog) = (block.parse().unwrap(), &mut BlockCatalog::default());
        let aim = Aim::new(Facing::Up, Heading::North);
        Placement::new(circuit, catalog, &held, BlockPos::new(x, y - 1, z), aim)
            .plan(circuit, catalog)
    }

    fn build(circuit: &mut Circuit, pos: [i32; 3], block: &str) {
        let changes = plan(circuit, pos, block).unwrap();
        EditHistory::default().apply(circuit, changes);
    }

    fn turn(circuit: &Circuit, pos: BlockPos) -> Plan {
        super::turn(circuit, &mut BlockCatalog::default(), pos)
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
    fn a_door_is_one_thing() {
        let mut circuit = Circuit::default();
        build(&mut circuit, [0, 1, 0], "oak_door");
        assert!(plan(&circuit, [0, 2, 0], "stone").is_err());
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
