//! Powered and activator rails, which pass on the power that reaches one of them.

use super::Layout;
use crate::block::{Block, BlockPos, Facing, Heading, RailShape};

/// How many rails are lit beyond the one that is powered.
const RANGE: usize = 8;

/// Visits the rails that share their power with the one at `pos`.
pub(super) fn for_each_in_range(
    layout: &impl Layout,
    pos: BlockPos,
    mut visit: impl FnMut(BlockPos),
) {
    let Block::Rail { shape, .. } = layout.block(pos) else {
        return;
    };
    for way in shape.ends() {
        // Where rails float, a slope and a level rail can join the same end.
        let mut rails = vec![pos];
        for _ in 0..RANGE {
            rails = rails
                .iter()
                .flat_map(|&it| joined(layout, it, way))
                .collect();
            rails.sort_unstable();
            rails.dedup();
            rails.iter().copied().for_each(&mut visit);
        }
    }
}

/// Whether a rail in the cell `other` could join the one at `pos`, or is that very one.
pub(super) fn could_join(pos: BlockPos, shape: RailShape, other: BlockPos) -> bool {
    pos == other
        || shape
            .ends()
            .iter()
            .any(|&way| ahead(pos, way).contains(&other))
}

/// The rails of the same kind whose end meets that end of the one at `pos`.
fn joined(layout: &impl Layout, pos: BlockPos, way: Heading) -> impl Iterator<Item = BlockPos> {
    let end = move |pos: BlockPos, way| match layout.block(pos) {
        Block::Rail { kind, shape } if shape.ends().contains(&way) => {
            let rise = i32::from(shape.ascent() == Some(way));
            Some((kind, pos.y.wrapping_add(rise)))
        }
        _ => None,
    };
    let own = end(pos, way);
    let ahead = ahead(pos, way).into_iter();
    ahead.filter(move |&next| end(next, way.opposite()) == own)
}

fn ahead(pos: BlockPos, way: Heading) -> [BlockPos; 3] {
    let next = pos.step(way);
    [next.step(Facing::Down), next, next.step(Facing::Up)]
}
