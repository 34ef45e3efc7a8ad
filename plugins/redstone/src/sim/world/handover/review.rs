//! Giving the graph what it can run.

use bevy::platform::collections::HashSet;

use super::corners_around;
use crate::{
    block::Block,
    sim::{
        graph::{Handover, WaitingTick},
        grid::brick_corner,
        ids::BrickId,
        island::tick_queue::{MAX_RING_DELAY, Priority},
        wiring::Search,
        world::{Engine, cell::Roles, schedule::TickKind, site::Site},
    },
};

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
        let is_live = |id: &BrickId| self.is_live(*id);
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
        let (mut part, mut seen) = (vec![seed], HashSet::from([seed]));
        let mut search = None;
        for next in 0.. {
            let Some(&id) = part.get(next) else {
                break;
            };
            let roles = self.world.bricks.roles_in(id);
            let suits = |site| self.suits_graph(site) && !self.feeds_itself(site, &mut search);
            if staying.contains(&id)
                || roles.contains(Roles::MACHINE_PART)
                || !Site::all_in(id).all(suits)
            {
                staying.extend(part.into_iter().filter(|&id| self.is_live(id)));
                return None;
            }
            if roles.contains(Roles::LIVE) {
                part.extend(self.owned_around(id).filter(|&id| seen.insert(id)));
            }
        }
        Some(part)
    }

    /// The bricks in which something is under way, and the trails of inert ones that lead from them.
    pub(super) fn busy_bricks(&self) -> Vec<BrickId> {
        let ticks = self.world.schedule.iter().map(|(_, tick)| tick.site);
        let sites = ticks.chain(self.world.movers.iter().map(|&(site, _)| site));
        let mut seen = HashSet::new();
        let mut bricks: Vec<_> = sites
            .map(Site::brick)
            .filter(|&id| seen.insert(id))
            .collect();
        let mut next = 0;
        while let Some(&id) = bricks.get(next) {
            bricks.extend(
                self.owned_around(id)
                    .filter(|&id| !self.is_live(id) && seen.insert(id)),
            );
            next += 1;
        }
        bricks
    }

    fn is_live(&self, id: BrickId) -> bool {
        self.world.bricks.roles_in(id).contains(Roles::LIVE)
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
    pub(super) fn give_back(&mut self, bricks: &[BrickId], sites: Vec<Site>) {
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
