//! Dust: its strength, its sides, and the order in which it updates what is around it.

use crate::{
    block::{
        Block, BlockState, Facing, Firmness, Heading, MAX_POWER, Rules,
        dust::{Connection, DustSides},
    },
    sim::{
        edition::{Edition, java::updates::centers_of_dust},
        world::{
            Engine,
            cell::{Cell, Roles},
            signal::Dust,
            site::Site,
            updates::Write,
        },
    },
};

impl Engine<'_> {
    #[inline]
    pub(super) fn update_dust(&mut self, site: Site) {
        let cell = self.cell(site);
        if self.keeps_support(site, &cell) {
            self.settle_dust(site, cell.state.power);
        } else {
            self.destroy(site);
        }
    }

    pub(super) fn dust_placed(&mut self, site: Site, cell: &Cell) {
        self.settle_dust(site, cell.state.power);
        for side in [Facing::Up, Facing::Down] {
            let next = self.step(site, side);
            self.update_around(next);
        }
        self.update_around_joined_dust(site);
    }

    pub(super) fn dust_removed(&mut self, site: Site, old: &Cell) {
        self.update_around_neighbors(site);
        self.settle_dust(site, old.state.power);
        self.update_around_joined_dust(site);
    }

    /// The strength that dust at `site` would take.
    #[inline]
    pub(in crate::sim::world) fn wanted_dust_power(&mut self, site: Site) -> u8 {
        let signal = self.best_signal(site, Dust::Ignored);
        if signal == MAX_POWER {
            return signal;
        }
        let above = self.step(site, Facing::Up);
        let is_covered = self.conducts(above);
        let mut best = 0;
        for way in Heading::ALL {
            let next = self.step(site, way);
            best = best.max(self.dust_power(next));
            let diagonal = match (self.conducts(next), is_covered) {
                (true, true) => continue,
                (true, false) => self.step(next, Facing::Up),
                (false, _) => self.step(next, Facing::Down),
            };
            best = best.max(self.dust_power(diagonal));
        }
        signal.max(best.saturating_sub(1))
    }

    /// Gives dust that had this `power` its new one. It sends updates even if it has just gone.
    #[inline]
    fn settle_dust(&mut self, site: Site, power: u8) {
        let wanted = self.wanted_dust_power(site);
        if wanted == power {
            return;
        }
        let cell = self.cell(site);
        if cell.block.is_dust() && cell.state.power == power {
            // A soft write, less all that a change of strength does not need.
            self.world.bricks.cell_mut(site).state = BlockState::powered(wanted);
            self.reshape_diagonal_dust(site, &cell);
            self.reshape_around(site);
            self.reshape_diagonal_dust(site, &cell);
        }

        for side in centers_of_dust(self.pos(site)) {
            let center = side.map_or(site, |side| self.step(site, side));
            self.update_around(center);
        }
    }

    fn update_around_joined_dust(&mut self, site: Site) {
        for way in Heading::ALL {
            let next = self.step(site, way);
            self.update_around_dust(next);
        }
        for way in Heading::ALL {
            let next = self.step(site, way);
            let level = if self.conducts(next) {
                Facing::Up
            } else {
                Facing::Down
            };
            let diagonal = self.step(next, level);
            self.update_around_dust(diagonal);
        }
    }

    fn update_around_dust(&mut self, site: Site) {
        if self.is_dust(site) {
            self.update_around(site);
            self.update_around_neighbors(site);
        }
    }

    /// If `cell` is dust, sends shape updates to the dust that its sides may lead up or down to.
    #[inline]
    pub(in crate::sim::world) fn reshape_diagonal_dust(&mut self, site: Site, cell: &Cell) {
        if !cell.block.is_dust() {
            return;
        }
        for way in Heading::ALL {
            if !cell.sides.connects(way) {
                continue;
            }
            let next = self.step(site, way);
            if self.is_dust(next) {
                continue;
            }
            for level in [Facing::Down, Facing::Up] {
                let diagonal = self.step(next, level);
                if self.is_dust(diagonal) {
                    self.reshape(diagonal, way.opposite().into());
                }
            }
        }
    }

    pub(super) fn reshape_dust(&mut self, site: Site, cell: Cell, side: Facing) -> Cell {
        let Some(way) = side.heading() else {
            if side == Facing::Down {
                return cell;
            }
            let sides = self.fresh_sides(site, cell.sides);
            return with_new_sides(cell, sides);
        };
        let connection = self.connection(site, way);
        let keeps_shape = (connection != Connection::None) == cell.sides.connects(way);
        let sides = if keeps_shape && !cell.sides.is_cross() {
            cell.sides.with(way, connection)
        } else {
            self.fresh_sides(site, DustSides::CROSS)
        };
        with_new_sides(cell, sides)
    }

    /// The sides that the neighbors call for. A dot stays one until something connects to it.
    pub(in crate::sim::world) fn fresh_sides(
        &mut self,
        site: Site,
        stored: DustSides,
    ) -> DustSides {
        let mut sides = DustSides::DOT;
        for way in Heading::ALL {
            sides = sides.with(way, self.connection(site, way));
        }
        if stored == DustSides::DOT && sides == DustSides::DOT {
            return sides;
        }
        let found = sides;
        for way in Heading::ALL {
            let across = way.clockwise();
            if ![way, across, across.opposite()]
                .iter()
                .any(|&it| found.connects(it))
            {
                sides = sides.with(way, Connection::Side);
            }
        }
        sides
    }

    /// Whether the [fresh sides](Self::fresh_sides) of the dust at `site` would lead that way.
    pub(in crate::sim::world) fn dust_points(&mut self, site: Site, way: Heading) -> bool {
        let is_dot = self.cell(site).sides == DustSides::DOT;
        let mut connects = |way| self.connection(site, way) != Connection::None;
        let across = way.clockwise();
        connects(way)
            || !connects(across)
                && !connects(across.opposite())
                && (!is_dot || connects(way.opposite()))
    }

    fn connection(&mut self, site: Site, way: Heading) -> Connection {
        let next = self.step(site, way);
        let higher = self.step(next, Facing::Up);
        if self.is_dust(higher) {
            let above = self.step(site, Facing::Up);
            let dust = self.cell(higher);
            if !self.conducts(above)
                && (dust.floats
                    || matches!(self.block(next), Block::Trapdoor { .. })
                    || self.is_held(higher, &dust))
            {
                return if self.holds(next, way.opposite().into(), Firmness::Full) {
                    Connection::Up
                } else {
                    Connection::Side
                };
            }
        }
        let rules = &Edition::of(Rules::Java).wiring;
        let lower = self.step(next, Facing::Down);
        if self.block(next).attracts_dust(way, rules) || !self.conducts(next) && self.is_dust(lower)
        {
            Connection::Side
        } else {
            Connection::None
        }
    }

    /// Turns a cross into a dot, or back. Returns whether it could.
    pub(in crate::sim::world) fn toggle_dot(&mut self, site: Site) -> bool {
        let cell = self.cell(site);
        let wanted = match cell.sides {
            DustSides::DOT => DustSides::CROSS,
            sides if sides.is_cross() => DustSides::DOT,
            _ => return false,
        };
        let sides = self.fresh_sides(site, wanted);
        if sides == cell.sides {
            return false;
        }
        self.write(site, cell.with_sides(sides), Write::Loud);
        for way in Heading::ALL {
            let next = self.step(site, way);
            if sides.connects(way) != cell.sides.connects(way) && self.conducts(next) {
                self.update_around_except(next, way.opposite().into());
            }
        }
        true
    }

    #[inline(always)]
    fn is_dust(&self, site: Site) -> bool {
        self.roles(site).contains(Roles::DUST)
    }
}

fn with_new_sides(cell: Cell, sides: DustSides) -> Cell {
    if sides == cell.sides {
        cell
    } else {
        cell.with_sides(sides)
    }
}
