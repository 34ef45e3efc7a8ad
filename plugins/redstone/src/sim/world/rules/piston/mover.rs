//! The blocks that moving cells carry, and how they land.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    MovingBlock,
    block::{Block, BlockCell, BlockPos, Facing},
    sim::world::{Engine, Phase, cell::Cell, site::Site, updates::Write},
};

/// A block advances by half a cell in each game tick, and lands in the one after that.
const STEPS: u8 = 2;

/// What is on its way into a moving cell.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::sim::world) struct Mover {
    pub cell: Cell,
    /// That of the piston, for a pull too.
    facing: Facing,
    extending: bool,
    /// It is the piston's own head, or its base while it retracts.
    is_piston: bool,
    /// How many steps it has taken.
    pub steps: u8,
}

impl Mover {
    pub fn block(cell: Cell, facing: Facing, extending: bool) -> Self {
        Self {
            // Where it lands it needs support, whether it had any or not.
            cell: Cell::from(cell.inner),
            facing,
            extending,
            is_piston: false,
            steps: 0,
        }
    }

    pub fn head(cell: Cell, facing: Facing) -> Self {
        Self {
            is_piston: true,
            ..Self::block(cell, facing, true)
        }
    }

    pub fn base(cell: Cell, facing: Facing) -> Self {
        Self {
            is_piston: true,
            ..Self::block(cell, facing, false)
        }
    }

    /// The moving cell that holds it.
    pub fn placeholder(&self) -> BlockCell {
        let is_sticky = matches!(
            self.cell.block,
            Block::Piston { sticky: true, .. } | Block::PistonHead { sticky: true, .. }
        );
        BlockCell::moving(self.facing, self.is_piston && is_sticky)
    }

    pub(super) fn is_pushed(&self, facing: Facing) -> bool {
        self.extending && self.facing == facing
    }

    fn direction(&self) -> Facing {
        if self.extending {
            self.facing
        } else {
            self.facing.opposite()
        }
    }

    /// What a view draws: the block, or a base that stands still and the head that returns to it.
    pub fn parts(&self, to: BlockPos) -> impl Iterator<Item = MovingBlock> + use<> {
        let moving = MovingBlock {
            from: to.step(self.direction().opposite()),
            to,
            cell: self.cell.inner,
            progress: f32::from(self.steps.saturating_sub(1)) / f32::from(STEPS),
        };
        let parts = match self.cell.block.other_part() {
            Some((_, head)) if self.is_piston && !self.extending => {
                let cell = self.cell.with_active(true).inner;
                let base = MovingBlock {
                    from: to,
                    cell,
                    ..moving
                };
                let cell = head.into();
                [Some(base), Some(MovingBlock { cell, ..moving })]
            }
            _ => [Some(moving), None],
        };
        parts.into_iter().flatten()
    }
}

/// Oldest first, which is the order in which they advance and land.
#[derive(Debug, Default, Clone)]
pub(in crate::sim::world) struct Movers {
    /// One that was finished early leaves a gap.
    queue: VecDeque<Option<(Site, Mover)>>,
    /// The number of the first.
    first: u32,
}

impl Movers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Site, Mover)> {
        self.queue.iter().flatten()
    }

    #[inline]
    fn slot(&mut self, number: u32, site: Site) -> Option<&mut Option<(Site, Mover)>> {
        let slot = self
            .queue
            .get_mut(number.wrapping_sub(self.first) as usize)?;
        matches!(slot, Some((found, _)) if *found == site).then_some(slot)
    }

    fn close_gaps(&mut self) {
        while self.queue.pop_front_if(|slot| slot.is_none()).is_some() {
            self.first = self.first.wrapping_add(1);
        }
    }
}

impl Engine<'_> {
    /// Gives the moving cell at `site` its load.
    pub(in crate::sim::world) fn add_mover(&mut self, site: Site, mover: Mover) {
        self.forget_mover(site);
        if self.block(site) == Block::Moving {
            let Movers { queue, first } = &mut self.world.movers;
            self.world.bricks.waits_mut(site).mover = first.wrapping_add(queue.len() as u32);
            queue.push_back(Some((site, mover)));
        }
    }

    #[inline]
    pub(in crate::sim::world) fn mover(&mut self, site: Site) -> Option<Mover> {
        let number = self.world.bricks.waits(site).mover;
        let slot = self.world.movers.slot(number, site)?;
        slot.map(|(_, mover)| mover)
    }

    #[inline]
    pub(in crate::sim::world) fn forget_mover(&mut self, site: Site) -> Option<Mover> {
        let number = self.world.bricks.waits(site).mover;
        let (_, mover) = self.world.movers.slot(number, site)?.take()?;
        Some(mover)
    }

    /// Whether it has come all the way, and lands later in this phase.
    pub(super) fn is_about_to_land(&self, mover: Mover) -> bool {
        // Those that take their last step in this tick come after all that land in it.
        mover.steps == STEPS && self.phase == Phase::Landing
    }

    /// The block at `site`, or whatever of a moving one has reached that face of the cell.
    #[inline]
    pub(in crate::sim::world) fn solid_part(&mut self, site: Site, face: Facing) -> BlockCell {
        let cell = self.world.bricks.cell(site).inner;
        if cell.block != Block::Moving {
            return cell;
        }
        match self.mover(site) {
            Some(mover) if mover.steps == STEPS => mover.cell.inner,
            Some(mover) if mover.is_piston && !mover.extending => {
                mover.cell.with_active(true).inner
            }
            Some(mover) if mover.steps > 0 && face == mover.direction().opposite() => {
                if mover.cell.is_cube() {
                    Block::GLASS.into()
                } else {
                    cell
                }
            }
            _ => cell,
        }
    }

    /// Lands a moving block at once. A piston's own head or base is lost.
    pub(super) fn finish_early(&mut self, site: Site) {
        let Some(mover) = self.forget_mover(site) else {
            return;
        };
        let cell = if mover.is_piston {
            None
        } else {
            self.shaped_by_neighbors(site, mover.cell)
        };
        self.write(site, cell.unwrap_or_default(), Write::Loud);
        self.update(site);
    }

    /// Lands the blocks that have come all the way, and moves the others on.
    pub(in crate::sim::world) fn advance_movers(&mut self) {
        loop {
            self.world.movers.close_gaps();
            match self.world.movers.queue.front() {
                Some(&Some((site, mover))) if mover.steps == STEPS => {
                    self.world.movers.queue[0] = None;
                    self.land(site, mover.cell);
                    self.settle_sinks();
                }
                _ => break,
            }
        }
        for (_, mover) in self.world.movers.queue.iter_mut().flatten() {
            mover.steps = STEPS.min(mover.steps + 1);
        }
    }

    fn land(&mut self, site: Site, cell: Cell) {
        let Some(mut shaped) = self.shaped_by_neighbors(site, cell) else {
            self.write(site, cell, Write::Vacate);
            return self.destroy(site);
        };
        shaped.inner = shaped.with_waterlogged(false).unwrap_or(shaped.inner);
        self.write(site, shaped, Write::Landing);
        self.update(site);
    }
}
