//! Rails: the power that runs along them, and how they bend to meet their neighbors.

use smallvec::SmallVec;

use crate::{
    block::{Block, BlockState, Facing, Firmness, Heading, RailKind, RailShape},
    sim::world::{
        Engine,
        signal::Dust,
        site::Site,
        updates::{Sender, Write},
    },
};

/// How many rails beyond itself one that has power lights.
const REACH: u8 = 8;

/// A rail, with the neighbors that it leads to.
struct Track {
    site: Site,
    kind: RailKind,
    shape: RailShape,
    ends: SmallVec<[Heading; 3]>,
}

impl Engine<'_> {
    pub(super) fn rail_placed(&mut self, site: Site) {
        self.lay_track(site);
        if matches!(self.block(site), Block::Rail { kind, .. } if kind != RailKind::Plain) {
            self.update(site);
        }
    }

    pub(super) fn rail_removed(&mut self, site: Site, kind: RailKind, shape: RailShape) {
        if shape.ascent().is_some() {
            let above = self.step(site, Facing::Up);
            self.update_around_for(above, Sender::Other);
        }
        if kind != RailKind::Plain {
            self.update_around_for(site, Sender::Other);
            let below = self.step(site, Facing::Down);
            self.update_around_for(below, Sender::Other);
        }
    }

    pub(super) fn update_rail(&mut self, site: Site, sender: Sender) {
        let cell = self.cell(site);
        let Block::Rail { kind, shape } = cell.block else {
            return;
        };
        let is_propped = shape.ascent().is_none_or(|way| {
            let next = self.step(site, way);
            self.holds(next, Facing::Up, Firmness::Rim)
        });
        let stays = cell.floats || is_propped && self.is_held(site, &cell);
        if !stays {
            return self.destroy(site);
        }
        match kind {
            RailKind::Powered | RailKind::Activator => {
                let is_lit = self.best_signal(site, Dust::Counts) > 0
                    || shape
                        .ends()
                        .into_iter()
                        .any(|way| self.is_fed(site, kind, shape, way));
                if is_lit == cell.state.active {
                    return;
                }
                self.write(
                    site,
                    cell.with_state(BlockState::on_if(is_lit)),
                    Write::Loud,
                );
                let below = self.step(site, Facing::Down);
                self.update_around_for(below, Sender::Other);
                if shape.ascent().is_some() {
                    let above = self.step(site, Facing::Up);
                    self.update_around_for(above, Sender::Other);
                }
            }
            RailKind::Plain if sender == Sender::Source => {
                let beside = Heading::ALL.map(|way| self.track_beside(site, way));
                if beside.iter().flatten().count() == 3 {
                    self.lay_track(site);
                }
            }
            RailKind::Detector | RailKind::Plain => {}
        }
    }

    /// Whether an unbroken line of lit rails leads that way to one that has power.
    fn is_fed(
        &mut self,
        mut site: Site,
        kind: RailKind,
        mut shape: RailShape,
        way: Heading,
    ) -> bool {
        for _ in 0..REACH {
            let level = self.step(site, way);
            let candidates = if shape.ascent() == Some(way) {
                [Some(self.step(level, Facing::Up)), None]
            } else {
                [Some(level), Some(self.step(level, Facing::Down))]
            };
            let lit = candidates.into_iter().flatten().find_map(|next| {
                let cell = self.cell(next);
                let Block::Rail { kind: found, shape } = cell.block else {
                    return None;
                };
                let is_in_line = found == kind && shape.ends().contains(&way);
                (is_in_line && cell.state.active).then_some((next, shape))
            });
            let Some(next) = lit else {
                return false;
            };
            (site, shape) = next;
            if self.best_signal(site, Dust::Counts) > 0 {
                return true;
            }
        }
        false
    }

    /// Turns a rail towards the neighbors that can take it, and them towards it.
    fn lay_track(&mut self, site: Site) {
        let Some(track) = self.track(site) else {
            return;
        };
        let is_open = Heading::ALL.map(|way| self.open_track(site, way).is_some());
        let is_powered = self.best_signal(site, Dust::Counts) > 0;
        let shape = chosen_shape(&track, is_open, is_powered).unwrap_or(track.shape);
        let shape = self.sloped(site, shape, is_open == [false; 4]);
        self.reshape_track(&track, shape);
        for way in shape.ends() {
            if let Some(mut other) = self.open_track(site, way) {
                other.ends.push(way.opposite());
                let shape = joined_shape(&other);
                let shape = self.sloped(other.site, shape, false);
                self.reshape_track(&other, shape);
            }
        }
    }

    fn reshape_track(&mut self, track: &Track, shape: RailShape) {
        let mut cell = self.cell(track.site);
        if matches!(cell.block, Block::Rail { .. }) {
            cell.block = Block::Rail {
                kind: track.kind,
                shape,
            };
            self.write(track.site, cell, Write::Loud);
        }
    }

    /// A straight rail climbs to one that is a level higher.
    fn sloped(&mut self, site: Site, shape: RailShape, is_alone: bool) -> RailShape {
        use Heading::{East, North, South, West};

        let ways = match shape {
            _ if is_alone => return shape,
            RailShape::NorthSouth => [
                (South, RailShape::AscendingSouth),
                (North, RailShape::AscendingNorth),
            ],
            RailShape::EastWest => [
                (West, RailShape::AscendingWest),
                (East, RailShape::AscendingEast),
            ],
            _ => return shape,
        };
        let climbs = ways.into_iter().find(|&(way, _)| {
            let next = self.step(site, way);
            let higher = self.step(next, Facing::Up);
            matches!(self.block(higher), Block::Rail { .. })
        });
        climbs.map_or(shape, |(_, slope)| slope)
    }

    /// The rail that way, if it leads back or has an end to spare. It has only the ends that are met.
    fn open_track(&mut self, site: Site, way: Heading) -> Option<Track> {
        let mut track = self.track_beside(site, way)?;
        let from = track.site;
        track.ends.retain(|&mut end| {
            let met = self.track_beside(from, end);
            met.is_some_and(|it| it.ends.contains(&end.opposite()))
        });
        (track.ends.len() != 2 || track.ends.contains(&way.opposite())).then_some(track)
    }

    fn track_beside(&mut self, site: Site, way: Heading) -> Option<Track> {
        let next = self.step(site, way);
        let levels = [
            next,
            self.step(next, Facing::Up),
            self.step(next, Facing::Down),
        ];
        levels.into_iter().find_map(|site| self.track(site))
    }

    fn track(&self, site: Site) -> Option<Track> {
        let Block::Rail { kind, shape } = self.block(site) else {
            return None;
        };
        let ends = shape.ends().into_iter().collect();
        Some(Track {
            site,
            kind,
            shape,
            ends,
        })
    }
}

/// The level shape that suits the neighbors that are open, in the order of [`Heading::ALL`].
fn chosen_shape(track: &Track, is_open: [bool; 4], is_powered: bool) -> Option<RailShape> {
    let [north, east, south, west] = is_open;
    let mut curves = [
        (south && east, RailShape::SouthEast),
        (south && west, RailShape::SouthWest),
        (north && east, RailShape::NorthEast),
        (north && west, RailShape::NorthWest),
    ];
    if is_powered {
        curves.reverse();
    }
    match (north || south, east || west) {
        (true, false) => Some(RailShape::NorthSouth),
        (false, true) => Some(RailShape::EastWest),
        _ if track.kind != RailKind::Plain => None,
        _ => curves
            .into_iter()
            .find_map(|(is_open, curve)| is_open.then_some(curve)),
    }
}

/// The level shape of a rail that has been given another end.
fn joined_shape(track: &Track) -> RailShape {
    let [north, east, south, west] = Heading::ALL.map(|way| track.ends.contains(&way));
    match (track.kind, north, east, south, west) {
        (RailKind::Plain, false, true, true, false) => RailShape::SouthEast,
        (RailKind::Plain, false, false, true, true) => RailShape::SouthWest,
        (RailKind::Plain, true, false, false, true) => RailShape::NorthWest,
        (RailKind::Plain, true, true, false, false) => RailShape::NorthEast,
        _ if east || west => RailShape::EastWest,
        _ => RailShape::NorthSouth,
    }
}
