//! Which blocks a change updates, and in which order.

use crate::block::{
    Behavior, Block, BlockPos,
    Facing::{self, Down, East, North, South, Up, West},
};

/// The order in which the blocks around a cell are updated.
pub(crate) const NEIGHBOR_ORDER: [Facing; 6] = [West, East, Down, Up, North, South];

/// The bucket of a position in a Java hash table of sixteen. The game goes through such tables, so
/// its order of updates depends on where a build stands.
#[inline]
pub(crate) fn hash_bucket(BlockPos { x, y, z }: BlockPos) -> u8 {
    let hash = z.wrapping_mul(31).wrapping_add(y);
    let hash = hash.wrapping_mul(31).wrapping_add(x).cast_unsigned();
    (hash ^ hash >> 16) as u8 % 16
}

/// Dust that changes updates around itself, which is `None` here, and around the cell on each side.
#[inline]
pub(crate) fn centers_of_dust(pos: BlockPos) -> impl Iterator<Item = Option<Facing>> {
    let mut order = [hash_bucket(pos) << 3; 7];
    for (key, side) in order[1..].iter_mut().zip(Facing::ALL) {
        *key = hash_bucket(pos.step(side)) << 3 | (side as u8 + 1);
    }
    order.sort_unstable();
    let side = |key: u8| Some(Facing::ALL[usize::from((key & 7).checked_sub(1)?)]);
    order.into_iter().map(side)
}

pub(super) fn updated_by_dust(pos: BlockPos, updated: &mut Vec<BlockPos>) {
    for side in centers_of_dust(pos) {
        updated.extend(around(side.map_or(pos, |side| pos.step(side))));
    }
}

pub(super) fn updated_by_source(pos: BlockPos, block: Block, updated: &mut Vec<BlockPos>) {
    if let Block::Repeater { output, .. } | Block::Comparator { output, .. } = block {
        let ahead = pos.step(output);
        updated.push(ahead);
        return updated.extend(around(ahead).filter(|&next| next != pos));
    }
    if let Block::Torch { .. } = block {
        updated.extend(Facing::ALL.iter().flat_map(|&side| around(pos.step(side))));
    }
    updated.extend(around(pos));
    if let Behavior::Lever | Behavior::Button | Behavior::Plate = block.behavior() {
        updated.extend(around(pos.step(block.support().unwrap_or(Down))));
    }
}

fn around(pos: BlockPos) -> impl Iterator<Item = BlockPos> {
    NEIGHBOR_ORDER.iter().map(move |&side| pos.step(side))
}
