//! Blocks in bulk: a program's paste, which works out what follows from them, and the game's own
//! ways of bringing a structure into the world.

mod structure;

use std::{collections::BTreeMap, mem};

pub use self::structure::PasteMode;
pub(crate) use self::structure::StructureBlock;
use super::{
    Engine, World,
    cell::{Cell, Roles},
    fitness::{may_need_plain_engine, needs_plain_engine},
    signal::Dust,
    site::Site,
};
use crate::{
    MovingBlock,
    block::{Block, BlockCell, BlockPos, BlockState, Facing},
    sim::grid::brick_corner,
};

/// What a paste has left to be looked at.
#[derive(Debug, Default, Clone)]
pub(super) struct Pasted {
    /// Cells that the graph was given, and may not be able to run.
    suspects: Vec<BlockPos>,
    /// The cells that were pasted while the plain engine had any, by the corner of their brick.
    cells: BTreeMap<BlockPos, Vec<BlockPos>>,
}

impl World {
    #[inline]
    pub fn has_unwired_paste(&self) -> bool {
        !self.pasted.suspects.is_empty() || !self.pasted.cells.is_empty()
    }

    /// Notes a cell that the graph has been given by a snapshot.
    #[inline]
    pub fn note_restored(&mut self, pos: BlockPos, cell: &BlockCell) {
        if may_need_plain_engine(cell) {
            self.pasted.suspects.push(pos);
        }
    }

    #[inline]
    fn note_pasted(&mut self, pos: BlockPos, cell: &BlockCell) {
        self.note_restored(pos, cell);
        if self.keeps_all || self.bricks.owns_any() {
            self.pasted
                .cells
                .entry(brick_corner(pos))
                .or_default()
                .push(pos);
        }
    }

    pub fn keeps_all(&self) -> bool {
        self.keeps_all
    }
}

impl Engine<'_> {
    /// Stores a cell in whichever engine has its brick. No block hears of it until
    /// [`wire_pasted`](Self::wire_pasted).
    #[inline]
    pub fn paste(&mut self, pos: BlockPos, cell: BlockCell) {
        self.world.note_pasted(pos, &cell);
        // Nothing is broken by a paste, and nothing is dropped.
        let (now, effects) = (self.now, &mut Vec::new());
        self.items.take(pos, now, effects);
        if cell.storage().is_some() {
            self.items.block_changed(pos, cell, cell, now, effects);
        }
        if let Some(site) = self.world.bricks.owned_site(pos) {
            self.forget_mover(site);
            let floats = cell.falls();
            self.world.bricks.store(
                site,
                Cell {
                    floats,
                    ..cell.into()
                },
            );
            self.start_afresh(site);
        } else {
            self.graph.paste(pos, cell);
        }
    }

    /// Gives what was pasted to the engine that it suits, and has it react to its power.
    pub fn wire_pasted(&mut self) {
        self.world.return_all_loans();
        let Pasted {
            suspects,
            mut cells,
        } = mem::take(&mut self.world.pasted);
        cells.retain(|&corner, _| {
            self.world.keeps_all || self.world.get(corner).is_some() || self.touches_owned(corner)
        });
        let mut seeds = self.machine_parts_among(&suspects);
        seeds.extend(cells.keys());
        let taken = self.take_over_at(seeds);

        // Of what was there before, only what the new blocks can power is disturbed.
        let mut sites: Vec<_> = taken.into_iter().flat_map(Site::all_in).collect();
        for &pos in cells.values().flatten() {
            let site = self.site(pos);
            self.add_sites_near(site, &mut sites);
        }
        sites.retain(|&site| self.roles(site).contains(Roles::LIVE));
        sites.sort_unstable_by_key(|&site| self.pos(site));
        sites.dedup();
        self.wake(&sites);

        self.graph.wire_pasted();
        self.finish_edit(cells.into_keys());
    }

    /// Tells each of these blocks that its neighbor on that side has changed.
    pub fn show_changes(&mut self, watchers: &[(BlockPos, Facing)]) {
        for &(pos, side) in watchers {
            let site = self.site(pos);
            self.reshape(site, side);
        }
        self.finish_edit([]);
    }

    /// Takes from the graph, which has just been restored, what it cannot run, with the blocks that
    /// are `moving` there.
    pub fn take_machines(&mut self, moving: &[MovingBlock]) {
        let Pasted { suspects, .. } = mem::take(&mut self.world.pasted);
        let seeds = self.machine_parts_among(&suspects);
        let taken = self.take_over_at(seeds);
        for &block in moving {
            self.resume_move(block);
        }
        for site in taken.into_iter().flat_map(Site::all_in) {
            match self.block(site) {
                Block::Piston { .. } => self.wake_one(site),
                Block::Moving if self.mover(site).is_none() => self.destroy(site),
                _ => {}
            }
        }
        self.finish_edit([]);
    }

    /// For when torches have come to burn out, or no longer do.
    pub fn update_torches(&mut self) {
        let torches = self
            .world
            .cells()
            .filter(|it| matches!(it.1.block, Block::Torch { .. }));
        let mut torches: Vec<_> = torches.map(|(pos, _)| pos).collect();
        torches.sort_unstable();
        for &pos in &torches {
            let site = self.site(pos);
            self.update(site);
        }
        self.finish_edit(torches);
    }

    /// Has the plain engine run everything, or only what the graph cannot.
    pub fn set_keeps_all(&mut self, keeps_all: bool) {
        self.world.keeps_all = keeps_all;
        let cells = self.graph.grid().brick_corners().filter(|_| keeps_all);
        self.take_over_at(cells.collect());
        self.finish_edit(self.world.cells().map(|it| it.0).collect::<Vec<_>>());
    }

    /// Those of these cells, and of their neighbors, that the graph holds and cannot run.
    fn machine_parts_among(&self, suspects: &[BlockPos]) -> Vec<BlockPos> {
        let cells = |pos| self.world.peek(self.graph, pos);
        let near = suspects.iter().flat_map(|&pos| {
            let neighbors = Facing::ALL.map(|side| pos.step(side));
            neighbors.into_iter().chain([pos])
        });
        near.filter(|&pos| needs_plain_engine(pos, cells, self.items))
            .collect()
    }

    /// Has pasted blocks, in order of position, catch up with their power.
    fn wake(&mut self, sites: &[Site]) {
        for &site in sites {
            self.extend_to_head(site);
        }
        for &site in sites {
            // What holds a fence or a note block in its shape may lie outside what was pasted.
            if !self.cell(site).can_reshape() {
                self.fit_in(site);
            }
        }
        let suspended = self.suspend_observers(sites.iter().copied());
        for &site in sites {
            self.wake_one(site);
        }
        self.resume_observers(suspended);
        for &site in sites {
            let cell = self.cell(site);
            self.start_timer(site, &cell);
        }
    }

    fn wake_one(&mut self, site: Site) {
        let cell = self.cell(site);
        match cell.block {
            // It stays quiet.
            Block::NoteBlock { .. } => {
                let state = BlockState::powered(self.best_signal(site, Dust::Counts));
                self.world.bricks.store(site, cell.with_state(state));
            }
            // One that has power only from above may have been saved waiting for an update.
            Block::Piston { facing, .. }
                if !cell.state.active && self.direct_piston_signal(site, facing) == 0 => {}
            Block::PistonHead { .. } => {}
            _ => self.update(site),
        }
    }
}
