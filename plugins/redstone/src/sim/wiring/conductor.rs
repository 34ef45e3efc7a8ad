//! What goes into a conductor, and what could come out of it.

use super::{DustShape, Layout};
use crate::block::{BlockPos, Facing};

/// How a conductor can be powered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Charge {
    /// By dust. That reaches components, but no other dust.
    Weak,
    Strong,
}

impl Charge {
    /// The most that its neighbours can give the conductor at `pos`.
    pub fn of(layout: &impl Layout, pos: BlockPos) -> Option<Self> {
        let from = |side: Facing| {
            let (next, towards) = (pos.step(side), side.opposite());
            let block = layout.block(next);
            if !block.is_dust() {
                return (block.strongly_powered_side() == Some(towards)).then_some(Self::Strong);
            }
            let points = |way| DustShape::at(layout, next).points(way);
            let is_powered = side == Facing::Up || towards.heading().is_some_and(points);
            is_powered.then_some(Self::Weak)
        };
        Facing::ALL.into_iter().filter_map(from).max()
    }
}

/// Whether a component would take the power of the conductor at `pos`.
pub(crate) fn feeds_component(layout: &impl Layout, pos: BlockPos) -> bool {
    let conductor = layout.block(pos);
    Facing::ALL.into_iter().any(|side| {
        let block = layout.block(pos.step(side));
        block.port(conductor, side, layout.wiring_rules()).is_some()
    })
}
