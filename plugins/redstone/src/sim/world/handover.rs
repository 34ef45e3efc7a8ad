//! Which bricks the plain engine owns, and how they pass between it and the graph.
//!
//! No live block of the graph is in a brick that touches an owned one. So taking one brick takes
//! all the live ones that hang together with it, and they go back together.

use bevy::{math::IVec3, platform::collections::HashSet};

use super::{
    Engine,
    bricks::Tenure,
    cell::{Roles, is_live},
    schedule::{Tick, TickKind},
    site::Site,
};
use crate::{
    block::{Block, BlockPos, Facing},
    sim::{
        graph::{Handover, WaitingTick},
        grid::brick_corner,
        ids::BrickId,
        island::tick_queue::{MAX_RING_DELAY, Priority},
        wiring::Search,
    },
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

/// # Taking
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
            let owned = self.world.bricks.held_as(Tenure::Owned).collect();
            self.review(owned);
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
                    for side in Facing::ALL {
                        let next = self.step(site, side);
                        suspects.push(next);
                        suspects.extend(Facing::ALL.map(|side| self.step(next, side)));
                    }
                }
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects.retain(|&site| !self.suits_graph(site) || self.has_lost_tick(site));
        suspects.into_iter().map(Site::brick).collect()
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

/// # Giving back
impl Engine<'_> {
    /// Gives back, of these owned bricks and all that hang together with them, what the graph can run.
    pub(super) fn review(&mut self, mut seeds: Vec<BrickId>) {
        if self.world.keeps_all {
            return;
        }
        let bricks = &self.world.bricks;
        seeds.retain(|&id| !bricks.roles_in(id).contains(Roles::MACHINE_PART));
        seeds.sort_unstable_by_key(|&id| bricks[id].corner);
        seeds.dedup();

        // An edit may have taken the last live block from a brick that held two parts together.
        let is_live = |id: &BrickId| bricks.roles_in(*id).contains(Roles::LIVE);
        let (mut seeds, inert): (Vec<_>, Vec<_>) = seeds.into_iter().partition(is_live);
        let mut idle = Vec::new();
        for id in inert {
            let known = seeds.len();
            seeds.extend(self.owned_around(id).filter(is_live));
            if seeds.len() == known && Site::all_in(id).all(|site| bricks.waits(site).is_idle()) {
                idle.push(id);
            }
        }
        self.give_back_whole(&idle);

        let mut staying = HashSet::new();
        for seed in seeds {
            if self.world.bricks.is_owned(seed)
                && let Some(part) = self.part_for_graph(seed, &mut staying)
            {
                self.give_back_whole(&part);
            }
        }
    }

    /// The live bricks that hang together with `seed`, and the owned ones around them, if the graph
    /// can run them all. If not, the live ones that were looked at are added to `staying`.
    fn part_for_graph(
        &mut self,
        seed: BrickId,
        staying: &mut HashSet<BrickId>,
    ) -> Option<Vec<BrickId>> {
        let bricks = &self.world.bricks;
        let is_live = |id: &BrickId| bricks.roles_in(*id).contains(Roles::LIVE);
        let (mut part, mut margin, mut seen) = (vec![seed], Vec::new(), HashSet::from([seed]));
        let mut next = 0;
        while let Some(&id) = part.get(next)
            && !staying.contains(&id)
            && !bricks.roles_in(id).contains(Roles::MACHINE_PART)
        {
            for id in self.owned_around(id).filter(|&id| seen.insert(id)) {
                if is_live(&id) { &mut part } else { &mut margin }.push(id);
            }
            next += 1;
        }
        let mut sites = part.iter().chain(&margin).flat_map(|&id| Site::all_in(id));
        let mut search = None;
        let suits = |site| self.suits_graph(site) && !self.feeds_itself(site, &mut search);
        if next == part.len() && sites.all(suits) {
            return Some([part, margin].concat());
        }
        staying.extend(part);
        None
    }

    fn owned_around(&self, id: BrickId) -> impl Iterator<Item = BrickId> {
        let bricks = &self.world.bricks;
        let around = corners_around(bricks[id].corner);
        around
            .filter_map(|it| bricks.owned_site(it))
            .map(Site::brick)
    }

    /// Whether it is a torch that would stay dark after a burnout, until any update comes by.
    fn feeds_itself(&self, site: Site, search: &mut Option<Search>) -> bool {
        if !self.graph.burnout() || !matches!(self.block(site), Block::Torch { .. }) {
            return false;
        }
        let (search, pos) = (search.get_or_insert_default(), self.pos(site));
        search.run(self, pos);
        search.components.iter().any(|link| link.pos == pos)
    }

    fn give_back_whole(&mut self, bricks: &[BrickId]) {
        let sites = bricks
            .iter()
            .flat_map(|&it| self.world.bricks.blocks_in(it));
        self.give_back(bricks, sites.collect());
    }

    /// Gives the graph these `sites`, and the ticks in their `bricks`, which are then forgotten.
    fn give_back(&mut self, bricks: &[BrickId], sites: Vec<Site>) {
        if bricks.is_empty() {
            return;
        }
        let cells = sites.into_iter().map(|site| {
            let cell = self.cell(site).inner;
            let reading = self.reading(site).filter(|_| cell.block.moves_items());
            (self.pos(site), cell, reading)
        });
        let cells = cells.collect();
        let leaving: HashSet<_> = bricks.iter().copied().collect();
        let schedule = &mut self.world.schedule;
        let ticks = schedule.extract(|tick| leaving.contains(&tick.site.brick()));
        let ticks = ticks.into_iter().map(|(ticks_left, tick)| WaitingTick {
            pos: self.pos(tick.site),
            cell: self.world.bricks.cell(tick.site).inner,
            ticks_left,
            delay: tick.delay,
            priority: if tick.delay > MAX_RING_DELAY || tick.kind == TickKind::Target {
                Priority::Timer
            } else {
                tick.priority
            },
        });
        let ticks = ticks.collect();
        let held = &self.world.bricks;
        let is_leaving = |pos| {
            held.at_corner(brick_corner(pos))
                .is_some_and(|it| leaving.contains(&it))
        };
        let memories = self.world.memories.extract(is_leaving);

        for &id in bricks {
            self.world.forget_brick(id, &mut self.graph.changed_chunks);
        }
        let handover = Handover {
            cells,
            ticks,
            memories,
        };
        self.graph.adopt(handover, &self.world.loans.replaced);
    }
}
