//! The plain engine's part of a snapshot.

use bevy::platform::collections::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    Engine, World,
    bricks::Tenure,
    cell::Cell,
    rules::{BlockEvent, Mover, Movers},
    schedule::{MAX_DELAY, Schedule, Tick, TickKind, Waits},
    site::Site,
};
use crate::{
    MovingBlock,
    block::{Block, BlockPos, Facing, MAX_POWER},
    sim::{
        falling::Falls, grid::brick_corner, island::tick_queue::Priority, kept::Keep,
        memory::Memories,
    },
};

#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(default)]
pub(crate) struct SavedWorld {
    palette: Vec<Cell>,
    /// The corner of each brick, and the index into the palette of each of its cells.
    bricks: Vec<(BlockPos, Vec<u32>)>,
    agenda: Agenda,
}

/// All that is under way, by position.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq, Hash)]
#[serde(default)]
pub(super) struct Agenda {
    /// Oldest first among those that are due together.
    ticks: Vec<SavedTick>,
    block_events: Vec<(BlockPos, BlockEvent)>,
    movers: Vec<(BlockPos, Mover)>,
    falls: Falls,
    crafting: Vec<(BlockPos, u64)>,
    memories: Memories,
    keeps_all: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct SavedTick {
    pos: BlockPos,
    kind: TickKind,
    priority: Priority,
    delay: u8,
    ticks_left: u8,
}

impl SavedWorld {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Finds what [`Engine::restore`] could only guess at.
    pub fn check(&self) -> Result<(), &'static str> {
        let mut indices = self.bricks.iter().flat_map(|(_, cells)| cells);
        if indices.any(|&index| index as usize >= self.palette.len()) {
            return Err("a brick names a block that is not in the palette");
        }
        Ok(())
    }
}

impl Agenda {
    pub fn heap_size(&self) -> usize {
        size_of_val(&*self.ticks)
            + size_of_val(&*self.block_events)
            + size_of_val(&*self.movers)
            + size_of_val(&*self.crafting)
            + self.falls.size_of_clone(None)
            + self.memories.heap_size()
    }
}

impl World {
    pub fn save(&self, now: u64) -> SavedWorld {
        let mut owned: Vec<_> = self.bricks.held_as(Tenure::Owned).collect();
        owned.sort_unstable_by_key(|&id| self.bricks[id].corner);
        let (mut palette, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |site| {
            let cell = *self.bricks.cell(site);
            *indices.entry(cell).or_insert_with(|| {
                palette.push(cell);
                palette.len() as u32 - 1
            })
        };
        let bricks = owned.into_iter().map(|id| {
            let cells = Site::all_in(id).map(&mut index_of);
            (self.bricks[id].corner, cells.collect())
        });
        SavedWorld {
            bricks: bricks.collect(),
            palette,
            agenda: self.agenda(now),
        }
    }

    pub(super) fn agenda(&self, now: u64) -> Agenda {
        let pos = |site| self.bricks.pos(site);
        let ticks = self.schedule.iter().map(|(ticks_left, tick)| SavedTick {
            pos: pos(tick.site),
            kind: tick.kind,
            priority: tick.priority,
            delay: tick.delay,
            ticks_left,
        });
        let mut memories = self.memories.clone();
        memories.fade(now);
        Agenda {
            ticks: ticks.collect(),
            block_events: self
                .block_events
                .iter()
                .map(|&(site, it)| (pos(site), it))
                .collect(),
            movers: self
                .movers
                .iter()
                .map(|&(site, it)| (pos(site), it))
                .collect(),
            falls: self.falls.clone(),
            crafting: self.crafting.iter().map(|(&pos, &it)| (pos, it)).collect(),
            memories,
            keeps_all: self.keeps_all,
        }
    }

    /// Empties the queues.
    pub(super) fn drop_agenda(&mut self) {
        let ticks = self.schedule.iter().map(|(_, tick)| tick.site);
        for site in ticks.chain(self.block_events.iter().map(|it| it.0)) {
            *self.bricks.waits_mut(site) = Waits::default();
        }
        self.schedule = Schedule::default();
        self.block_events.clear();
        self.movers = Movers::default();
    }
}

impl Engine<'_> {
    /// Fills an empty world. What is out of range, or names a cell that it lacks, is clamped or
    /// passed over.
    pub fn restore(&mut self, saved: &SavedWorld) {
        let corners = saved.bricks.iter().map(|it| brick_corner(it.0));
        // The graph has nothing there or near there, unless the file was edited.
        let owned = self.take_over_at(corners.collect());
        for (corner, indices) in &saved.bricks {
            let id = self.brick_at(brick_corner(*corner));
            for (site, &index) in Site::all_in(id).zip(indices) {
                let cell = saved.palette.get(index as usize).copied();
                self.world
                    .bricks
                    .store(site, possible(cell.unwrap_or_default()));
            }
        }
        self.resume(&saved.agenda);

        for site in owned.into_iter().flat_map(Site::all_in) {
            if self.block(site) == Block::Moving && self.mover(site).is_none() {
                self.destroy(site);
            }
        }
        self.finish_edit([]);
    }

    /// Fills the queues, which must be empty.
    pub(super) fn resume(&mut self, agenda: &Agenda) {
        for saved in &agenda.ticks {
            if let Some(site) = self.world.bricks.owned_site(saved.pos)
                && !self.is_scheduled(site, saved.kind)
            {
                let SavedTick {
                    kind,
                    priority,
                    delay,
                    ..
                } = *saved;
                self.world.bricks.waits_mut(site).scheduled.set(kind, true);
                let tick = Tick {
                    site,
                    kind,
                    priority,
                    delay,
                };
                self.world
                    .schedule
                    .push_in(saved.ticks_left.clamp(1, MAX_DELAY), tick);
            }
        }
        for &(pos, event) in &agenda.block_events {
            if let Some(site) = self.world.bricks.owned_site(pos) {
                self.queue_event(site, event);
            }
        }
        for &(pos, mut mover) in &agenda.movers {
            mover.cell = possible(mover.cell);
            if let Some(site) = self.world.bricks.owned_site(pos)
                && mover.cell.block != Block::Moving
            {
                self.add_mover(site, mover);
            }
        }
        self.world.falls = agenda.falls.within_range();
        self.world.crafting = agenda.crafting.iter().copied().collect();
        self.world.memories = agenda.memories.clone();
        self.world.keeps_all = agenda.keeps_all;
    }

    /// Takes in a block that the graph's pistons were moving.
    pub(super) fn resume_move(&mut self, moving: MovingBlock) {
        let MovingBlock {
            from,
            to,
            cell,
            progress,
        } = moving;
        let Some(direction) = Facing::ALL.into_iter().find(|&side| from.step(side) == to) else {
            return;
        };
        let site = self.site(to);
        let mut mover = match (cell.block, self.cell(site)) {
            (Block::PistonHead { facing, .. }, base) if facing != direction => {
                if !matches!(base.block, Block::Piston { .. }) {
                    return;
                }
                Mover::base(base.with_active(false), facing)
            }
            (_, held) if held.block != Block::Moving => return,
            (Block::PistonHead { facing, .. }, _) => {
                let base = self.step(site, facing.opposite());
                if let Block::Piston { .. } = self.block(base) {
                    let extended = self.cell(base).with_active(true);
                    self.world.bricks.store(base, extended);
                }
                Mover::head(cell.into(), facing)
            }
            _ => Mover::block(cell.into(), direction, true),
        };
        mover.steps = if progress == 0.0 { 1 } else { 2 };
        self.world.bricks.store(site, mover.placeholder().into());
        self.add_mover(site, mover);
    }
}

/// The nearest cell that can exist.
fn possible(mut cell: Cell) -> Cell {
    let state = cell.state;
    cell.inner = cell.within_range();
    // These keep more in the game than a program can give them.
    match cell.block {
        Block::Piston { .. } | Block::Comparator { .. } | Block::Repeater { .. } => {
            cell.state = state;
            cell.state.power = state.power.min(MAX_POWER);
        }
        _ => {}
    }
    cell
}
