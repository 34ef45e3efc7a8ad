//! Writes, and the neighbor and shape updates that follow from them.
//!
//! Both kinds of update share a stack. One that is asked for outside any update runs at once. Those
//! that are asked for inside one wait until it returns, and then run in order, before anything
//! older. No block that takes updates comes into being meanwhile, so the updates of those that take
//! none are dropped as they are asked for.

use super::{
    Engine,
    cell::{Cell, Roles},
    site::Site,
};
use crate::{
    block::{Block, BlockCell, Facing, Fluid, Heading},
    sim::edition::java::updates::NEIGHBOR_ORDER,
};

pub(super) const SHAPE_ORDER: [Facing; 6] = {
    use Facing::{Down, East, North, South, Up, West};
    [West, East, North, South, Down, Up]
};

/// The game drops what a chain of updates asks for beyond this, which ends those that never would.
const MAX_CHAINED_UPDATES: u32 = 1_000_000;

/// How much a write tells the blocks around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    /// The removal hook, neighbor updates and shape updates.
    Loud,
    /// As `Loud`, where a piston lands a block.
    Landing,
    /// Shape updates.
    Soft,
    /// As `Soft`, and the removal hook of what a piston moves a block over.
    Push,
    /// Nothing.
    Shapeless,
    /// Only the removal hook of a block that a piston takes away.
    Vacate,
}

impl Write {
    fn is_loud(self) -> bool {
        matches!(self, Self::Loud | Self::Landing)
    }

    fn is_by_piston(self) -> bool {
        matches!(self, Self::Landing | Self::Push | Self::Vacate)
    }

    fn sends_shapes(self) -> bool {
        !matches!(self, Self::Shapeless | Self::Vacate)
    }
}

/// What a block's removal hook needs to know of why it went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Broken,
    Moved,
}

#[derive(Debug, Clone, Copy)]
struct Update {
    site: Site,
    kind: UpdateKind,
}

#[derive(Debug, Clone, Copy)]
enum UpdateKind {
    Neighbor(Sender),
    /// With the side that has changed.
    Shape(Facing),
}

/// The sort of block that a neighbor update is about. Only a junction of rails cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sender {
    /// One that can give power.
    Source,
    Other,
}

impl From<Block> for Sender {
    #[inline]
    fn from(block: Block) -> Self {
        if block.is_source() || block.is_dust() {
            Self::Source
        } else {
            Self::Other
        }
    }
}

#[derive(Debug, Default, Clone)]
pub(super) struct Updates {
    stack: Vec<Update>,
    /// How many requests this chain has made. It is 0 outside any.
    chained: u32,
}

impl Engine<'_> {
    /// Changes a cell as the game does.
    pub(super) fn write(&mut self, site: Site, new: Cell, write: Write) {
        let old = self.cell(site);
        if old != new {
            self.store(site, &old, new);
            self.announce(site, &old, &new, write);
        }
    }

    /// The first part of a write, which no block notices.
    #[inline]
    pub(super) fn store(&mut self, site: Site, old: &Cell, new: Cell) {
        self.world.bricks.store(site, new);
        if let Some(baseline) = &mut self.baseline
            && old.block != new.block
        {
            baseline
                .entry(self.world.bricks.pos(site))
                .or_insert(old.inner);
        }
        if old.block == Block::Moving && new.block != Block::Moving {
            self.forget_mover(site);
        }
        if old.storage().is_some() || new.storage().is_some() {
            self.container_changed(site, old, &new);
        }
    }

    /// The rest of a write: the hooks of both blocks, and updates.
    pub(super) fn announce(&mut self, site: Site, old: &Cell, new: &Cell, write: Write) {
        let is_new_kind = !old.is_same_kind(new);
        if (is_new_kind || matches!(new.block, Block::Rail { .. }))
            && (write.is_loud() || write.is_by_piston())
        {
            let removal = if write.is_by_piston() {
                Removal::Moved
            } else {
                Removal::Broken
            };
            self.on_removed(site, old, removal);
            if !self.cell(site).is_same_kind(new) {
                return;
            }
        }
        self.on_placed(site, new, is_new_kind);
        if !self.is_still(site, new) {
            return;
        }
        if write.is_loud() {
            self.update_around_for(site, old.block.into());
            if self.reading(site).is_some() {
                self.update_comparators(site);
            }
        }
        if write.sends_shapes() {
            self.reshape_diagonal_dust(site, old);
            self.reshape_around(site);
            self.reshape_diagonal_dust(site, new);
        }
    }

    /// Whether a cell is in the state that was written, as far as the game keeps it in the block.
    #[inline]
    fn is_still(&self, site: Site, written: &Cell) -> bool {
        let cell = self.world.bricks.cell(site);
        let keeps_strength = cell.block.is_dust();
        (cell.block, cell.sides, cell.state.active, cell.state.locked)
            == (
                written.block,
                written.sides,
                written.state.active,
                written.state.locked,
            )
            && (!keeps_strength || cell.state.power == written.state.power)
    }

    /// Breaks a block, which leaves the water that it stood in.
    pub(super) fn destroy(&mut self, site: Site) {
        let cell = self.cell(site);
        self.report_broken(site, cell.inner);
        self.write(site, left_by(&cell), Write::Loud);
    }

    /// Has a block check its power.
    pub(super) fn update(&mut self, site: Site) {
        self.request(|engine| engine.push_neighbor_update(site, Sender::Other));
    }

    /// Sends the updates of a source of power.
    #[inline]
    pub(super) fn update_around(&mut self, site: Site) {
        self.update_around_for(site, Sender::Source);
    }

    pub(super) fn update_around_for(&mut self, site: Site, sender: Sender) {
        self.request(|engine| {
            for side in NEIGHBOR_ORDER {
                let next = engine.step(site, side);
                engine.push_neighbor_update(next, sender);
            }
        });
    }

    pub(super) fn update_around_except(&mut self, site: Site, skipped: Facing) {
        self.request(|engine| {
            for side in NEIGHBOR_ORDER.into_iter().filter(|&side| side != skipped) {
                let next = engine.step(site, side);
                engine.push_neighbor_update(next, Sender::Source);
            }
        });
    }

    pub(super) fn update_around_neighbors(&mut self, site: Site) {
        for side in Facing::ALL {
            let next = self.step(site, side);
            self.update_around(next);
        }
    }

    /// Updates the block that a diode or an observer powers, and then those that it can power.
    pub(super) fn update_ahead(&mut self, site: Site, output: Facing) {
        let ahead = self.step(site, output);
        self.request(|engine| engine.push_neighbor_update(ahead, Sender::Source));
        self.update_around_except(ahead, output.opposite());
    }

    /// Updates the comparators that may read the block at `site`.
    pub(super) fn update_comparators(&mut self, site: Site) {
        for way in Heading::ALL {
            let mut next = self.step(site, way);
            if self.conducts(next) {
                next = self.step(next, way);
            }
            if matches!(self.block(next), Block::Comparator { .. }) {
                self.update(next);
            }
        }
    }

    /// Tells the block at `site` that its neighbor on that side has changed.
    #[inline]
    pub(super) fn reshape(&mut self, site: Site, changed_side: Facing) {
        if self.roles(site).contains(Roles::TAKES_SHAPE_UPDATES) {
            let update = Update {
                site,
                kind: UpdateKind::Shape(changed_side),
            };
            self.request(|engine| engine.world.updates.stack.push(update));
        }
    }

    pub(super) fn reshape_around(&mut self, site: Site) {
        for side in SHAPE_ORDER {
            let next = self.step(site, side);
            self.reshape(next, side.opposite());
        }
    }

    /// The state that a block takes from shape updates on all sides, or `None` if it would break.
    pub(super) fn shaped_by_neighbors(&mut self, site: Site, cell: Cell) -> Option<Cell> {
        if !cell.roles().contains(Roles::TAKES_SHAPE_UPDATES) {
            return Some(cell);
        }
        let mut sides = SHAPE_ORDER.into_iter();
        sides.try_fold(cell, |cell, side| self.on_shape_update(site, cell, side))
    }

    #[inline(always)]
    fn push_neighbor_update(&mut self, site: Site, sender: Sender) {
        if self.roles(site).contains(Roles::TAKES_NEIGHBOR_UPDATES) {
            self.world.updates.stack.push(Update {
                site,
                kind: UpdateKind::Neighbor(sender),
            });
        }
    }

    #[inline(always)]
    fn request(&mut self, push: impl FnOnce(&mut Self)) {
        let chained = self.world.updates.chained;
        if chained < MAX_CHAINED_UPDATES {
            push(self);
        }
        if chained > 0 {
            self.world.updates.chained += 1;
        } else if !self.world.updates.stack.is_empty() {
            self.run_updates();
        }
    }

    fn run_updates(&mut self) {
        self.world.updates.chained = 1;
        self.world.updates.stack.reverse();
        while let Some(Update { site, kind }) = self.world.updates.stack.pop() {
            let older = self.world.updates.stack.len();
            match kind {
                UpdateKind::Neighbor(sender) => self.on_neighbor_update(site, sender),
                UpdateKind::Shape(side) => self.run_shape_update(site, side),
            }
            self.world.updates.stack[older..].reverse();
        }
        self.world.updates.chained = 0;
    }

    fn run_shape_update(&mut self, site: Site, side: Facing) {
        let cell = self.cell(site);
        match self.on_shape_update(site, cell, side) {
            Some(shaped) if shaped == cell => {}
            Some(shaped) => self.adopt_shape(site, &cell, shaped),
            None => self.destroy(site),
        }
    }

    /// Writes the result of a shape update. Having found something to hold on to is no change.
    pub(super) fn adopt_shape(&mut self, site: Site, old: &Cell, shaped: Cell) {
        if (old.inner, old.sides) == (shaped.inner, shaped.sides) {
            self.world.bricks.store(site, shaped);
        } else {
            self.write(site, shaped, Write::Soft);
        }
    }
}

/// What is in a cell once its block has gone.
pub(super) fn left_by(cell: &Cell) -> Cell {
    if cell.is_waterlogged() {
        BlockCell::from_fluid(Fluid::Water).into()
    } else {
        Cell::default()
    }
}
