//! Which bricks the plain engine owns, and how they pass between it and the graph.
//!
//! No live block of the graph is in a brick that touches an owned one. So taking one brick takes
//! all the live ones that hang together with it, and they go back together.

mod review;

use bevy::{math::IVec3, platform::collections::HashSet};

use super::{
    Engine,
    cell::{Roles, is_live},
    schedule::{Tick, TickKind},
    site::Site,
};
use crate::{
    block::{BlockPos, Facing},
    sim::{graph::WaitingTick, ids::BrickId, island::tick_queue::Priority},
};

/// In the game ticks that are multiples of this, a world that is busy gives back what it can.
const REVIEW_PERIOD: u64 = 256;

/// The corners of the 26 bricks that touch one.
pub(in crate::sim) fn corners_around(corner: BlockPos) -> impl Iterator<Item = BlockPos> {
    let offsets = (0..27).map(|index| IVec3::new(index / 9, index / 3 % 3, index % 3) - 1);
    offsets
        .filter(|&offset| offset != IVec3::ZERO)
        .map(move |offset| corner + offset * 4)
}

impl Engine<'_> {
    /// Keeps what a tick has changed.
    #[inline]
    pub(super) fn finish_tick(&mut self, was_busy: bool) {
        if self.world.bricks.has_edited() {
            let edited = self.world.bricks.take_edited();
            self.take_over(edited);
        }
        if !self.world.loans.recent.is_empty() {
            self.world.return_recent_loans(Some(Roles::LIVE));
        }
        if was_busy && self.now.is_multiple_of(REVIEW_PERIOD) {
            self.world.memories.fade(self.now);
            let busy = self.busy_bricks();
            self.review(busy);
            self.world.return_all_loans();
        }
    }

    /// Gives what was edited at these positions, and all that followed, to the engine that it suits.
    pub(super) fn finish_edit(&mut self, positions: impl IntoIterator<Item = BlockPos>) {
        self.settle_sinks();
        let mut edited = self.world.bricks.take_edited();
        let near_machines = edited.iter().copied().filter(|&id| {
            let (bricks, corner) = (&self.world.bricks, self.world.bricks[id].corner);
            self.world.keeps_all
                || bricks.roles_in(id).contains(Roles::MACHINE_PART)
                || self.touches_owned(corner) && self.must_follow(corner)
        });
        let near_machines: Vec<_> = near_machines.collect();
        let mut owned = Vec::new();
        for pos in positions
            .into_iter()
            .filter(|_| self.world.bricks.owns_any())
        {
            let near = Facing::ALL.map(|side| pos.step(side));
            let near = near
                .iter()
                .filter_map(|&it| self.world.bricks.owned_site(it));
            owned.extend(near.map(Site::brick));
            owned.dedup();
        }
        self.take_over(near_machines);
        edited.retain(|&id| !self.world.bricks.is_owned(id));
        let unfit = self.unfit_near(&edited);
        self.take_over(unfit);
        edited.retain(|&id| !self.world.bricks.is_owned(id));

        let sites = edited
            .iter()
            .flat_map(|&it| self.world.bricks.edited_in(it));
        self.give_back(&edited, sites.collect());
        self.world.return_recent_loans(None);
        self.review(owned);
        self.take_unfit();
    }

    /// Takes what the graph has found, on wiring it, that it cannot run.
    pub fn take_unfit(&mut self) {
        let unfit = self.graph.take_unfit();
        self.take_over_at(unfit);
        self.world.return_recent_loans(None);
    }

    /// Takes over the bricks of these cells, and returns all that were taken.
    pub(super) fn take_over_at(&mut self, cells: Vec<BlockPos>) -> Vec<BrickId> {
        let bricks = cells.into_iter().map(|pos| self.site(pos).brick());
        let bricks = bricks.collect();
        self.take_over(bricks)
    }

    pub(super) fn touches_owned(&self, corner: BlockPos) -> bool {
        let bricks = &self.world.bricks;
        bricks.owns_any() && corners_around(corner).any(|it| bricks.owned_site(it).is_some())
    }

    fn take_over(&mut self, mut taken: Vec<BrickId>) -> Vec<BrickId> {
        let mut seen = HashSet::new();
        let bricks = &self.world.bricks;
        taken.retain(|&id| !bricks.is_owned(id) && seen.insert(bricks[id].corner));
        if taken.is_empty() {
            return taken;
        }
        let mut next = 0;
        while let Some(&id) = taken.get(next) {
            for corner in corners_around(self.world.bricks[id].corner) {
                if seen.insert(corner) && self.must_follow(corner) {
                    taken.push(self.brick_at(corner));
                }
            }
            next += 1;
        }

        self.complete_all(&taken);
        let mut corners = Vec::with_capacity(taken.len());
        for &id in &taken {
            self.world.bricks.own(id);
            corners.push(self.world.bricks[id].corner);
        }
        let (mut ticks, mut memories) = self.graph.withdraw(&corners);
        let replaced = &self.world.loans.replaced;
        ticks.retain(|tick| !replaced.contains(&tick.pos));
        let mut memories = memories.extract(|pos| !replaced.contains(&pos));
        self.world.memories.append(&mut memories);
        for tick in ticks {
            self.take_tick(tick);
        }
        taken
    }

    /// Whether a brick that touches an owned one has to be owned too: it is live, or was until now.
    fn must_follow(&self, corner: BlockPos) -> bool {
        let bricks = &self.world.bricks;
        let was_live = || self.graph.cells_of_brick(corner).any(|it| is_live(&it.1));
        match bricks.at_corner(corner) {
            Some(id) if bricks.is_owned(id) => false,
            Some(id) if bricks.roles_in(id).contains(Roles::LIVE) => true,
            _ => was_live(),
        }
    }

    fn take_tick(&mut self, tick: WaitingTick) {
        let site = self.site(tick.pos);
        let Some(kind) = TickKind::of(&tick.cell.into()) else {
            return;
        };
        let priority = match tick.priority {
            Priority::Timer => Priority::Normal,
            priority => priority,
        };
        let resumed = Tick {
            site,
            kind,
            priority,
            delay: tick.delay,
        };
        self.world.schedule.insert(tick.ticks_left, resumed);
    }

    /// The borrowed bricks in which these edited ones have left something that the graph cannot run.
    fn unfit_near(&mut self, edited: &[BrickId]) -> Vec<BrickId> {
        let mut suspects = Vec::new();
        for &id in edited {
            for site in self.world.bricks.edited_in(id) {
                suspects.push(site);
                // The game's updates carry a change of power all the way, but not one of wiring.
                if self.is_rewired(site) {
                    self.add_sites_near(site, &mut suspects);
                }
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects.retain(|&site| !self.suits_graph(site) || self.has_lost_tick(site));
        suspects.into_iter().map(Site::brick).collect()
    }

    /// Adds the cells that are up to two steps away, some of them twice.
    pub(super) fn add_sites_near(&mut self, site: Site, sites: &mut Vec<Site>) {
        for side in Facing::ALL {
            let next = self.step(site, side);
            sites.push(next);
            sites.extend(Facing::ALL.map(|side| self.step(next, side)));
        }
    }

    fn is_rewired(&mut self, site: Site) -> bool {
        let (pos, cell) = (self.pos(site), self.cell(site));
        let old = self.graph.cell(pos);
        if cell.block.is_dust() && old.block == cell.block {
            return cell.sides != self.sides_in_graph(pos);
        }
        let is_switched = cell.block.is_source() && cell.state.power != old.state.power;
        is_switched || cell.with_state(old.state).inner != old
    }

    /// Whether the graph would drop a tick of its own when it is given this cell.
    fn has_lost_tick(&mut self, site: Site) -> bool {
        let pos = self.pos(site);
        self.graph.has_tick(pos)
            && !self.world.loans.replaced.contains(&pos)
            && self.is_rewired(site)
    }
}
