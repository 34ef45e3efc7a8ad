//! Whether the graph would give the same result as the plain engine.
//!
//! The graph passes on nothing but changes of power, and works out dust from its sources. So it can
//! hold a block only if no other update would make a difference to it: the block must agree with
//! its neighbors, or be waiting for the tick in which it will.

use std::iter;

use super::{
    Engine,
    cell::is_machine_part,
    schedule::{TickKind, TickKinds},
    signal::Dust,
    site::Site,
};
use crate::{
    block::{
        Behavior, Block, BlockCell, BlockPos, BlockState, Facing, Heading, RailKind, Rules, Storage,
    },
    sim::items::Items,
};

/// Whether [`needs_plain_engine`] may hold for this block, or for a neighbor because of it.
#[inline]
pub(super) fn may_need_plain_engine(cell: &BlockCell) -> bool {
    match cell.block {
        Block::Inert(_) => cell.can_reshape(),
        Block::Container { .. } | Block::Hopper { .. } | Block::Rail { .. } => true,
        block => block.behavior() == Behavior::Openable || is_machine_part(block),
    }
}

/// Whether the block at `pos` is beyond the graph, whatever its state.
pub(super) fn needs_plain_engine(
    pos: BlockPos,
    cells: impl Fn(BlockPos) -> BlockCell,
    items: &Items,
) -> bool {
    let cell = cells(pos);
    let beside = |side: Facing| cells(pos.step(side));
    match cell.block {
        // Builders use idle hoppers by the dozen, to carry dust and to give comparators a level.
        Block::Hopper { output } => {
            beside(Facing::Up).storage().is_some()
                || beside(output).storage().is_some()
                    && items.reading(pos, cell, Rules::Java) != Some(0)
        }
        Block::Container { level, .. } => level > 0 && is_shut_in(pos, &cells),
        Block::Rail {
            kind: RailKind::Plain,
            ..
        } => {
            let has_rail = |way: &Heading| {
                let next = pos.step(*way);
                [next, next.step(Facing::Up), next.step(Facing::Down)]
                    .iter()
                    .any(|&it| matches!(cells(it).block, Block::Rail { .. }))
            };
            // Power switches a junction.
            Heading::ALL.into_iter().filter(has_rail).count() == 3
        }
        // It hides the power of a conductor from the comparator beyond that.
        Block::Rail {
            kind: RailKind::Detector,
            ..
        } => Heading::ALL.into_iter().any(|way| {
            matches!(
                cells(pos.step(way).step(way)).block,
                Block::Comparator { .. }
            )
        }),
        // Opening changes which of its faces are firm.
        Block::Door { .. } | Block::Trapdoor { .. } => Facing::ALL.into_iter().any(|side| {
            let next = beside(side);
            next.can_reshape()
                || next.needs_support(Rules::Java) == Some(side.opposite())
                    && !matches!(next.block, Block::Door { .. })
        }),
        block => is_machine_part(block),
    }
}

/// Whether it is a chest with a conductor on either half. A comparator then reads it as empty.
#[inline]
pub(super) fn is_shut_in(pos: BlockPos, cells: impl Fn(BlockPos) -> BlockCell) -> bool {
    let Some(Storage::Chest { other_half, .. }) = cells(pos).storage() else {
        return false;
    };
    let mut halves = iter::once(pos).chain(other_half.map(|side| pos.step(side)));
    halves.any(|half| cells(half.step(Facing::Up)).block.is_conductor())
}

impl Engine<'_> {
    pub(super) fn suits_graph(&mut self, site: Site) -> bool {
        let waits = *self.world.bricks.waits(site);
        let (block, scheduled) = (self.block(site), waits.scheduled);
        if block == Block::Air || waits.events != 0 {
            return waits.is_idle();
        }
        let cell = self.cell(site);
        let mut own = TickKinds::default();
        if let Some(kind) = TickKind::of(&cell).filter(|_| block.behavior() != Behavior::None) {
            own.set(kind, true);
        }
        let has_tick = !scheduled.is_empty();
        if has_tick && scheduled != own || !cell.floats && !self.is_held(site, &cell) {
            return false;
        }
        let cells = |pos| self.world.peek(self.graph, pos);
        if may_need_plain_engine(&cell) && needs_plain_engine(self.pos(site), cells, self.items) {
            return false;
        }

        match block {
            Block::Dust | Block::DustDot => {
                cell.state.power == self.wanted_dust_power(site)
                    && cell.sides == self.fresh_sides(site, cell.sides)
            }
            Block::Torch { support } => {
                has_tick || cell.state.active != self.is_put_out(site, support)
            }
            Block::Repeater { output, .. } => {
                cell.state.locked == self.is_locked(site, output)
                    && (has_tick || self.is_right(site, &cell))
            }
            Block::Comparator { .. } => {
                cell.state == BlockState::powered(cell.state.power)
                    && (has_tick || self.is_right(site, &cell))
            }
            Block::Button { .. } | Block::Target => has_tick == cell.state.active,
            Block::Sink => cell.state.power == self.best_signal(site, Dust::Counts),
            _ if block.is_consumer() => {
                let is_powered = cell.state.power > 0;
                cell.state.power == self.device_signal(site, &cell)
                    && match block.behavior() {
                        Behavior::Openable => cell.is_lone || self.is_whole(site, &cell),
                        Behavior::Lamp if has_tick => cell.state.active,
                        _ => cell.state.active == is_powered,
                    }
            }
            _ => true,
        }
    }
}
