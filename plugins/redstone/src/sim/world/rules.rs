//! What each block does when it is placed, removed, updated, ticked or clicked.

mod device;
mod diode;
mod dust;
mod input;
mod observer;
mod piston;
mod rail;
mod storage;
mod support;
mod torch;

pub(super) use self::piston::{BlockEvent, Mover, Movers};
use super::{
    Engine,
    cell::Cell,
    schedule::TickKind,
    site::Site,
    updates::{Removal, Sender},
};
use crate::block::{Behavior, Block, Facing, Storage};

impl Engine<'_> {
    /// Runs after every write, even of one property.
    #[inline]
    pub(super) fn on_placed(&mut self, site: Site, cell: &Cell, is_new_kind: bool) {
        match cell.block {
            Block::Torch { .. } => self.update_around_neighbors(site),
            Block::Repeater { output, .. } | Block::Comparator { output, .. } => {
                self.update_ahead(site, output.into());
            }
            Block::Inert(_) if cell.falls() => self.schedule_fall(site),
            _ if !is_new_kind => {}
            Block::Dust | Block::DustDot => self.dust_placed(site, cell),
            Block::Observer { watches } => self.observer_placed(site, cell, watches),
            Block::Piston { .. } | Block::CopperBulb | Block::Hopper { .. } => {
                self.on_neighbor_update(site, Sender::Other);
            }
            Block::Rail { .. } => self.rail_placed(site),
            Block::Target => self.target_placed(site, cell),
            _ => {}
        }
    }

    /// Runs when another block has taken the place of `old`.
    pub(super) fn on_removed(&mut self, site: Site, old: &Cell, removal: Removal) {
        match old.block {
            Block::Observer { watches } => self.observer_removed(site, old, watches),
            Block::PistonHead { .. } => self.head_removed(site, old),
            _ if old.storage().is_some_and(|it| it != Storage::Composter) => {
                self.update_comparators(site);
            }
            _ if removal == Removal::Moved => {}
            Block::Dust | Block::DustDot => self.dust_removed(site, old),
            Block::Torch { .. } => self.update_around_neighbors(site),
            Block::Repeater { output, .. } | Block::Comparator { output, .. } => {
                self.update_ahead(site, output.into());
            }
            Block::Lever { .. } | Block::Button { .. } | Block::Plate(_) if old.state.active => {
                self.update_around_switch(site, old);
            }
            Block::Rail { kind, shape } => self.rail_removed(site, kind, shape),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn on_neighbor_update(&mut self, site: Site, sender: Sender) {
        match self.block(site) {
            Block::Dust | Block::DustDot => self.update_dust(site),
            Block::Torch { support } => self.update_torch(site, support),
            Block::Repeater { .. } | Block::Comparator { .. } => self.update_diode(site),
            Block::Piston { facing, sticky } => self.update_piston(site, facing, sticky),
            Block::PistonHead { facing, .. } => self.update_head(site, facing),
            Block::Rail { .. } => self.update_rail(site, sender),
            Block::Sink => self.world.updated_sinks.push(site),
            block if block.is_consumer() => self.update_device(site),
            _ => {}
        }
    }

    /// What `cell` becomes at `site` when its neighbor on that side has changed, or `None` if it
    /// breaks. It need not be there yet.
    #[inline]
    pub(super) fn on_shape_update(&mut self, site: Site, cell: Cell, side: Facing) -> Option<Cell> {
        if let Block::Observer { watches } = cell.block {
            if side == watches && !cell.state.active {
                self.start_pulse(site);
            }
            return Some(cell);
        }
        let cell = self.check_support(site, cell, side)?;
        let shaped = match cell.block {
            Block::Dust | Block::DustDot => self.reshape_dust(site, cell, side),
            Block::Repeater { output, .. } => self.reshape_repeater(site, cell, output, side),
            Block::Door { .. } | Block::PistonHead { .. } => {
                return self.follow_other_part(site, cell, side);
            }
            _ => self.reshape_building_block(site, cell, side),
        };
        Some(shaped)
    }

    pub(super) fn on_tick(&mut self, site: Site, kind: TickKind) {
        let cell = self.cell(site);
        if TickKind::of(&cell) != Some(kind) {
            return;
        }
        match cell.block {
            Block::Torch { support } => self.tick_torch(site, cell, support),
            Block::Repeater { output, delay } => self.tick_repeater(site, cell, output, delay),
            Block::Comparator { .. } => self.refresh_comparator(site),
            Block::Observer { watches } => self.tick_observer(site, cell, watches),
            Block::Dropper { .. } | Block::Dispenser { .. } | Block::Crafter { .. } => {
                self.dispense(site);
            }
            _ if kind == TickKind::Leaves => self.tick_leaves(site, cell),
            _ if kind == TickKind::Falling => self.tick_falling(site, cell),
            block if block.behavior() == Behavior::Lamp => self.tick_lamp(site, cell),
            _ => self.tick_switch(site, cell),
        }
    }
}
