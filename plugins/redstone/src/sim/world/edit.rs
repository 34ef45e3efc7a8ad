//! Placing, breaking and using blocks.

use super::{
    Engine,
    cell::Cell,
    schedule::{TickKind, TickKinds},
    site::Site,
    updates::Write,
};
use crate::{
    block::{Behavior, Block, BlockCell, BlockPos, dust::DustSides},
    sim::action::Action,
};

/// A block that has been stored, and that its neighbors have yet to hear of.
struct Placed {
    site: Site,
    old: Cell,
}

impl Engine<'_> {
    /// Places blocks as a player would, all at one moment: each takes the state that suits its
    /// neighbors, and then they are told in order. A block that has no support floats.
    pub fn place(&mut self, cells: &[(BlockPos, BlockCell)]) {
        let mut placed = Vec::with_capacity(cells.len());
        for &(pos, cell) in cells {
            let site = self.site(pos);
            let old = self.cell(site);
            if old.inner != cell {
                self.store(site, &old, cell.into());
                placed.push(Placed { site, old });
            }
        }
        // A head may come after its piston.
        for &Placed { site, .. } in &placed {
            self.extend_to_head(site);
        }
        placed.retain(|&Placed { site, old }| {
            self.fit_in(site);
            self.cell(site) != old
        });
        for &Placed { site, .. } in &placed {
            self.start_afresh(site);
        }

        let sites = || placed.iter().map(|it| it.site);
        let suspended = self.suspend_observers(sites());
        for &Placed { site, old } in &placed {
            let new = self.cell(site);
            self.announce(site, &old, &new, Write::Loud);
            self.update(site);
            let is_switch = matches!(
                new.block.behavior(),
                Behavior::Lever | Behavior::Button | Behavior::Plate
            );
            if is_switch && (new.state.active || old.state.active) {
                self.update_around_switch(site, &new);
                self.update_around_switch(site, &old);
            }
        }
        self.resume_observers(suspended);
        for site in sites() {
            let cell = self.cell(site);
            self.start_timer(site, &cell);
        }
        self.finish_edit(cells.iter().map(|&(pos, _)| pos));
    }

    /// The game's own write of one block, as by `/setblock`.
    pub fn set_block(&mut self, pos: BlockPos, cell: BlockCell) {
        let site = self.site(pos);
        let mut cell = Cell::from(cell);
        if cell.block.is_dust() {
            cell = self.laid(site, cell);
        }
        self.write(site, cell, Write::Loud);
        self.finish_edit([pos]);
    }

    /// Does something to the block at `pos`, which must be of a kind that it can be done to.
    pub fn use_block(&mut self, pos: BlockPos, action: Action) {
        let site = self.site(pos);
        self.act(site, action);
        self.finish_edit([]);
    }

    /// Turns a cross of dust into a dot, or back. Returns whether it could.
    pub fn use_dust(&mut self, pos: BlockPos) -> bool {
        let site = self.site(pos);
        let has_changed = self.toggle_dot(site);
        self.finish_edit([pos]);
        has_changed
    }

    /// For when a program has changed what the container at `pos` holds.
    pub fn fill(&mut self, pos: BlockPos) {
        let site = self.site(pos);
        self.contents_changed(site);
        // A hopper that is no longer empty has to be looked at, though its cell is the same.
        self.world.bricks.mark(site);
        self.finish_edit([pos]);
    }

    /// Whether a piston is extended is told by its head.
    pub(super) fn extend_to_head(&mut self, site: Site) {
        let cell = self.cell(site);
        if let Block::Piston { .. } = cell.block
            && let Some((side, head)) = cell.block.other_part()
        {
            let front = self.step(site, side);
            let arriving = self.mover(front).map(|mover| mover.cell.block);
            let extended = cell.with_active(arriving.unwrap_or(self.block(front)) == head);
            self.world.bricks.store(site, extended);
        }
    }

    /// Gives a block the shape that suits its neighbors, and notes what it does without.
    pub(super) fn fit_in(&mut self, site: Site) {
        let mut cell = self.cell(site);
        cell.floats = (cell.floats || !cell.falls()) && !self.is_held(site, &cell);
        cell.is_lone = !self.is_whole(site, &cell);
        match cell.block {
            Block::Dust | Block::DustDot => cell = self.laid(site, cell),
            Block::Repeater { output, .. } => cell.state.locked = self.is_locked(site, output),
            _ if cell.leaf_distance().is_some() => cell = self.with_fresh_distance(site, cell),
            _ if cell.can_reshape() => cell = self.shaped_by_neighbors(site, cell).unwrap_or(cell),
            _ => {}
        }
        self.world.bricks.store(site, cell);
    }

    /// The dust with the sides that its neighbors call for.
    fn laid(&mut self, site: Site, cell: Cell) -> Cell {
        let alone = match cell.block {
            Block::DustDot => DustSides::DOT,
            _ => DustSides::CROSS,
        };
        Cell {
            sides: self.fresh_sides(site, alone),
            ..cell
        }
    }

    /// Drops what the block that was there before was waiting for, or remembered.
    pub(super) fn start_afresh(&mut self, site: Site) {
        let pos = self.pos(site);
        let waits = self.world.bricks.waits_mut(site);
        if !waits.scheduled.is_empty() {
            waits.scheduled = TickKinds::default();
            self.world.schedule.extract(|tick| tick.site == site);
        }
        self.world.memories.forget(pos);
        if !self.world.bricks.is_owned(site.brick()) {
            self.world.loans.replaced.insert(pos);
        }
    }

    /// Keeps the idle observers among `sites` from seeing the blocks that they arrive with.
    pub(super) fn suspend_observers(&mut self, sites: impl Iterator<Item = Site>) -> Vec<Site> {
        let is_idle = |&site: &Site| {
            matches!(self.block(site), Block::Observer { .. })
                && !self.is_scheduled(site, TickKind::Observer)
        };
        let observers: Vec<_> = sites.filter(is_idle).collect();
        self.set_suspended(&observers, true);
        observers
    }

    pub(super) fn resume_observers(&mut self, observers: Vec<Site>) {
        self.set_suspended(&observers, false);
    }

    fn set_suspended(&mut self, observers: &[Site], is_suspended: bool) {
        for &site in observers {
            let scheduled = &mut self.world.bricks.waits_mut(site).scheduled;
            scheduled.set(TickKind::Observer, is_suspended);
        }
    }
}
