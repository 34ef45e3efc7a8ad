//! How much power reaches a cell.

use super::{Engine, cell::Roles, site::Site};
use crate::block::{Facing, MAX_POWER};

/// Whether dust counts as a source. It does not for other dust, which loses strength on the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dust {
    Counts,
    Ignored,
}

impl Engine<'_> {
    /// The strongest signal from any side.
    #[inline]
    pub(super) fn best_signal(&mut self, site: Site, dust: Dust) -> u8 {
        let mut best = 0;
        for side in Facing::ALL {
            best = best.max(self.signal(site, side, dust));
            if best == MAX_POWER {
                break;
            }
        }
        best
    }

    /// The signal that the neighbor on that side gives to `site`, or passes on to it.
    #[inline(always)]
    pub(super) fn signal(&mut self, site: Site, side: Facing, dust: Dust) -> u8 {
        let from = self.step(site, side);
        let roles = self.roles(from);
        let own = if roles.contains(Roles::EMITS) {
            let cell = self.world.bricks.cell(from);
            u8::from(cell.block.feeds(side.opposite())) * cell.state.power
        } else if dust == Dust::Counts && roles.contains(Roles::DUST) {
            return self.dust_signal(from, side.opposite());
        } else {
            0
        };
        if roles.contains(Roles::CONDUCTS) {
            own.max(self.conducted_signal(from, dust))
        } else {
            own
        }
    }

    /// The strongest signal that goes into a conductor.
    fn conducted_signal(&mut self, site: Site, dust: Dust) -> u8 {
        let mut best = 0;
        for side in Facing::ALL {
            let from = self.step(site, side);
            let roles = self.roles(from);
            if roles.contains(Roles::EMITS) {
                let cell = self.world.bricks.cell(from);
                if cell.block.strongly_powered_side() == Some(side.opposite()) {
                    best = best.max(cell.state.power);
                }
            } else if dust == Dust::Counts && roles.contains(Roles::DUST) {
                best = best.max(self.dust_signal(from, side.opposite()));
            }
        }
        best
    }

    /// What dust gives to the block on that side. That follows its neighbors, not its stored sides.
    fn dust_signal(&mut self, site: Site, towards: Facing) -> u8 {
        if towards == Facing::Up {
            return 0;
        }
        let power = self.dust_power(site);
        match towards.heading() {
            Some(way) if power > 0 && !self.dust_points(site, way) => 0,
            _ => power,
        }
    }

    /// The strength of the dust at `site`, or 0 if there is none.
    #[inline(always)]
    pub(super) fn dust_power(&mut self, site: Site) -> u8 {
        if self.roles(site).contains(Roles::DUST) {
            self.cell(site).state.power
        } else {
            0
        }
    }
}
