//! Blocks that hold one another: supports, the halves of doors, sand, leaves and fences.

use std::mem;

use crate::{
    block::{Block, Facing, Firmness, Rules},
    sim::{
        event::CircuitEventKind,
        falling::FALL_DELAY,
        island::tick_queue::Priority,
        world::{
            Engine,
            cell::Cell,
            schedule::TickKind,
            site::Site,
            updates::{Write, left_by},
        },
    },
};

const LEAF_DELAY: u8 = 1;

impl Engine<'_> {
    /// Whether that face of the block at `site` is firm enough.
    pub(super) fn holds(&mut self, site: Site, face: Facing, need: Firmness) -> bool {
        self.solid_part(site, face).holds(face, need)
    }

    /// Whether `cell` would have what it needs to hold it at `site`.
    #[inline]
    pub(in crate::sim::world) fn is_held(&mut self, site: Site, cell: &Cell) -> bool {
        let Some(side) = cell.needs_support(Rules::Java) else {
            return !cell.falls() || !self.is_over_gap(site);
        };
        let support = self.step(site, side);
        cell.is_held_by(self.solid_part(support, side.opposite()), Rules::Java)
    }

    /// Whether the block at `site` stays.
    #[inline]
    pub(super) fn keeps_support(&mut self, site: Site, cell: &Cell) -> bool {
        cell.floats || self.is_held(site, cell)
    }

    #[inline]
    pub(super) fn check_support(
        &mut self,
        site: Site,
        mut cell: Cell,
        side: Facing,
    ) -> Option<Cell> {
        if cell.needs_support(Rules::Java) != Some(side) {
            return Some(cell);
        }
        if self.is_held(site, &cell) {
            cell.floats = false;
            return Some(cell);
        }
        // A rail waits for a neighbor update.
        (cell.floats || matches!(cell.block, Block::Rail { .. })).then_some(cell)
    }

    /// Whether the other half of a door, or the piston of a head, is there.
    pub(in crate::sim::world) fn is_whole(&mut self, site: Site, cell: &Cell) -> bool {
        match cell.block {
            Block::Door { .. } => self.other_half(site, cell).is_some(),
            Block::PistonHead { .. } => self.has_base(site, cell),
            _ => true,
        }
    }

    pub(super) fn other_half(&mut self, site: Site, cell: &Cell) -> Option<Site> {
        let Block::Door { half, .. } = cell.block else {
            return None;
        };
        let other = self.step(site, cell.block.other_part()?.0);
        matches!(self.block(other), Block::Door { half: found, .. } if found != half)
            .then_some(other)
    }

    /// The shape update of a door or a head, which goes with its other part.
    pub(super) fn follow_other_part(
        &mut self,
        site: Site,
        mut cell: Cell,
        side: Facing,
    ) -> Option<Cell> {
        if cell
            .block
            .other_part()
            .is_none_or(|(towards, _)| towards != side)
        {
            return Some(cell);
        }
        if !self.is_whole(site, &cell) {
            return cell.is_lone.then_some(cell);
        }
        cell.is_lone = false;
        if let Some(other) = self.other_half(site, &cell) {
            cell.state = self.cell(other).state;
        }
        Some(cell)
    }

    pub(super) fn reshape_building_block(
        &mut self,
        site: Site,
        mut cell: Cell,
        side: Facing,
    ) -> Cell {
        if cell.falls() {
            cell.floats &= self.is_over_gap(site);
            if !cell.floats {
                self.schedule_fall(site);
            }
        } else if let Some(distance) = cell.leaf_distance() {
            let next = self.step(site, side);
            if distance != 1 || !self.cell(next).is_log() {
                self.schedule(site, TickKind::Leaves, LEAF_DELAY, Priority::Normal);
            }
        } else if cell.can_reshape() {
            cell.inner = cell.reshaped(side, |side| {
                let next = self.step(site, side);
                self.solid_part(next, side.opposite())
            });
        }
        cell
    }

    pub(super) fn tick_leaves(&mut self, site: Site, cell: Cell) {
        let leaves = self.with_fresh_distance(site, cell);
        self.write(site, leaves, Write::Loud);
    }

    /// The leaves, one further from a log than the nearest of their neighbors.
    pub(in crate::sim::world) fn with_fresh_distance(
        &mut self,
        site: Site,
        mut cell: Cell,
    ) -> Cell {
        let mut nearest = u8::MAX;
        for side in Facing::ALL {
            let next = self.step(site, side);
            let next = self.cell(next);
            let distance = next.leaf_distance().or(next.is_log().then_some(0));
            nearest = distance.map_or(nearest, |it| nearest.min(it + 1));
        }
        cell.inner = cell.with_leaf_distance(nearest);
        cell
    }

    pub(super) fn schedule_fall(&mut self, site: Site) {
        self.schedule(site, TickKind::Falling, FALL_DELAY as u8, Priority::Normal);
    }

    pub(super) fn tick_falling(&mut self, site: Site, cell: Cell) {
        if !cell.floats && self.is_over_gap(site) {
            self.world.falls.start(self.pos(site), cell.inner);
            self.report(site, CircuitEventKind::BlockFell { cell: cell.inner });
            self.write(site, left_by(&cell), Write::Loud);
        }
    }

    #[inline]
    pub(in crate::sim::world) fn advance_falling_blocks(&mut self) {
        if self.world.falls.is_empty() {
            return;
        }
        let mut falls = mem::take(&mut self.world.falls);
        let landings = falls.advance(|pos| self.world.peek(self.graph, pos));
        self.world.falls = falls;
        for landing in landings {
            for kind in landing.events() {
                self.report_at(landing.pos, kind);
            }
            if !landing.breaks {
                let site = self.site(landing.pos);
                self.write(site, landing.cell.into(), Write::Loud);
                self.settle_sinks();
            }
        }
    }

    fn is_over_gap(&mut self, site: Site) -> bool {
        let below = self.step(site, Facing::Down);
        self.world.bricks.cell(below).is_replaceable()
    }
}
