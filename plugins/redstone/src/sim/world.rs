//! Java Edition's plain engine: block updates in the game's own order.
//!
//! It runs every part of a build that is more than logic, and leaves the rest to the graph. Each
//! cube of 4×4×4 cells, a brick, belongs to one of the two. Nothing reaches further than four cells,
//! so they cannot affect each other while no live block of the graph is in a brick that touches one
//! of this engine's. [`handover`] keeps it so.
//!
//! The engine reads the graph's bricks through copies, which [`loan`] makes as they are needed. So
//! it can also carry out an edit in the graph's part, and give the result back.
//!
//! | Module | Holds |
//! |---|---|
//! | [`bricks`], [`site`], [`cell`], [`schedule`] | The blocks, and the ticks that wait. |
//! | [`updates`], [`signal`] | Writes, the stack of updates, and power. |
//! | [`rules`] | What each block does. |
//! | [`edit`], [`paste`] | How blocks come into the world. |
//! | [`loan`], [`fitness`], [`handover`] | Sharing the world with the graph. |
//! | [`saved`], [`image`] | Snapshots and checkpoints. |

mod bricks;
mod cell;
mod edit;
mod fitness;
mod handover;
mod image;
mod loan;
mod paste;
mod read;
mod rules;
mod saved;
mod schedule;
mod signal;
mod site;
mod updates;

use std::{
    collections::{BTreeMap, VecDeque},
    mem,
};

pub use self::paste::PasteMode;
use self::{
    bricks::Bricks,
    cell::{Cell, Roles},
    image::Mirror,
    loan::Loans,
    paste::Pasted,
    rules::{BlockEvent, Movers},
    schedule::{Schedule, Tick, TickKind},
    site::Site,
    updates::Updates,
};
pub(super) use self::{cell::is_live, handover::corners_around};
pub(crate) use self::{image::WorldImage, paste::StructureBlock, saved::SavedWorld};
use super::{
    event::{CircuitEvent, CircuitEventKind},
    falling::Falls,
    graph::Graph,
    island::tick_queue::Priority,
    items::{Effect, Items},
    memory::Memories,
};
use crate::block::{Block, BlockCell, BlockPos, Facing};

/// The game would hang on pistons that never come to rest within a tick. Here they go on in the next.
const MAX_BLOCK_EVENTS: usize = 1 << 22;

/// The blocks that the plain engine holds, and all that is under way among them.
#[derive(Debug, Default, Clone)]
pub(crate) struct World {
    bricks: Bricks,
    schedule: Schedule,
    block_events: VecDeque<(Site, BlockEvent)>,
    movers: Movers,
    falls: Falls,
    /// The crafters that show that they have crafted, with the last tick in which they do.
    crafting: BTreeMap<BlockPos, u64>,
    memories: Memories,
    /// It leaves nothing to the graph.
    keeps_all: bool,

    pasted: Pasted,
    loans: Loans,
    mirror: Option<Box<Mirror>>,

    // Empty between operations.
    updates: Updates,
    updated_sinks: Vec<Site>,
    batch: Vec<Tick>,
    effects: Vec<Effect>,
}

impl World {
    pub fn falls_mut(&mut self) -> &mut Falls {
        &mut self.falls
    }

    /// Whether ticks would change nothing, as far as its own queues tell.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.schedule.is_empty()
            && self.block_events.is_empty()
            && self.movers.is_empty()
            && self.falls.is_empty()
            && self.crafting.is_empty()
    }
}

/// The part of a game tick that is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Between ticks, or their scheduled ticks and block events.
    Blocks,
    /// Falling blocks, hoppers and moving blocks.
    Landing,
}

/// A [`World`] at work, with all else that it needs.
pub(crate) struct Engine<'a> {
    world: &'a mut World,
    graph: &'a mut Graph,
    items: &'a mut Items,
    now: u64,
    phase: Phase,
    /// For an editor: the block that each cell had before it was first overwritten.
    baseline: Option<&'a mut BTreeMap<BlockPos, BlockCell>>,
}

impl<'a> Engine<'a> {
    #[inline]
    pub fn new(
        world: &'a mut World,
        graph: &'a mut Graph,
        items: &'a mut Items,
        baseline: Option<&'a mut BTreeMap<BlockPos, BlockCell>>,
    ) -> Self {
        Self {
            now: graph.now(),
            world,
            graph,
            items,
            phase: Phase::Blocks,
            baseline,
        }
    }

    /// Runs the game tick that the graph has just run.
    pub fn tick(&mut self) {
        let was_busy = !self.world.is_settled();
        self.run_scheduled_ticks();
        for _ in 0..MAX_BLOCK_EVENTS {
            let Some((site, event)) = self.world.block_events.pop_front() else {
                break;
            };
            self.run_block_event(site, event);
            self.settle_sinks();
        }
        self.phase = Phase::Landing;
        self.advance_falling_blocks();
        self.run_containers();
        self.advance_movers();
        self.finish_tick(was_busy);
    }

    fn run_scheduled_ticks(&mut self) {
        let mut batch = mem::take(&mut self.world.batch);
        self.world.schedule.advance(&mut batch);
        for tick in &batch {
            let waits = self.world.bricks.waits_mut(tick.site);
            waits.scheduled.set(tick.kind, false);
            waits.due.set(tick.kind, true);
        }
        for Tick { site, kind, .. } in batch.drain(..) {
            self.world.bricks.waits_mut(site).due.set(kind, false);
            self.on_tick(site, kind);
            self.settle_sinks();
        }
        self.world.batch = batch;
    }

    /// Does nothing if a tick of that kind is scheduled there already.
    #[inline]
    fn schedule(&mut self, site: Site, kind: TickKind, delay: u8, priority: Priority) {
        if !self.is_scheduled(site, kind) {
            let bricks = &mut self.world.bricks;
            bricks.waits_mut(site).scheduled.set(kind, true);
            bricks.mark(site);
            self.world.schedule.push(Tick {
                site,
                kind,
                priority,
                delay,
            });
        }
    }

    /// Schedules a tick that has already waited for some of its delay.
    fn resume_tick(&mut self, ticks_left: u8, tick: Tick) {
        let bricks = &mut self.world.bricks;
        bricks.waits_mut(tick.site).scheduled.set(tick.kind, true);
        bricks.mark(tick.site);
        self.world.schedule.insert(ticks_left, tick);
    }

    #[inline(always)]
    fn is_scheduled(&self, site: Site, kind: TickKind) -> bool {
        self.world.bricks.waits(site).scheduled.contains(kind)
    }

    /// Whether it has yet to have its turn in this game tick.
    #[inline(always)]
    fn is_due(&self, site: Site, kind: TickKind) -> bool {
        self.world.bricks.waits(site).due.contains(kind)
    }

    #[inline(always)]
    fn step(&mut self, site: Site, side: impl Into<Facing>) -> Site {
        let side = side.into();
        let linked = self.world.bricks.step(site, side);
        linked.unwrap_or_else(|| self.link_towards(site, side))
    }

    #[inline(always)]
    fn cell(&mut self, site: Site) -> Cell {
        if self.roles(site).contains(Roles::INCOMPLETE) {
            self.complete(site);
        }
        *self.world.bricks.cell(site)
    }

    #[inline(always)]
    fn block(&self, site: Site) -> Block {
        self.world.bricks.cell(site).block
    }

    #[inline(always)]
    fn roles(&self, site: Site) -> Roles {
        self.world.bricks.roles(site)
    }

    #[inline(always)]
    fn conducts(&self, site: Site) -> bool {
        self.roles(site).contains(Roles::CONDUCTS)
    }

    #[inline(always)]
    fn pos(&self, site: Site) -> BlockPos {
        self.world.bricks.pos(site)
    }

    fn report(&mut self, site: Site, kind: CircuitEventKind) {
        self.report_at(self.pos(site), kind);
    }

    fn report_broken(&mut self, site: Site, cell: BlockCell) {
        self.report(site, CircuitEventKind::BlockBroken { cell });
    }

    fn report_at(&mut self, pos: BlockPos, kind: CircuitEventKind) {
        let tick = self.now;
        let events = &mut self.graph.reports.events;
        events.push(CircuitEvent { tick, pos, kind });
    }
}
