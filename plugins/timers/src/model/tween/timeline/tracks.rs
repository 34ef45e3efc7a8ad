//! Finding the tracks of a timeline.

use std::iter;

use bevy::math::curve::EaseFunction;

use super::{Kind, Timeline, part_at};
use crate::model::tween::{
    motion::{self, Progress},
    position::{self, Direction, Position},
};

impl<T, E> Timeline<T, E> {
    /// Calls `visit` for each track that is under way at `at`, in the parts that have shakes.
    pub(crate) fn visit_shakes(&self, at: Position, visit: &mut impl FnMut(&T, Progress)) {
        if !self.contents.has_shakes || at == 0 || at >= self.length {
            return;
        }
        match &self.kind {
            Kind::Wait | Kind::Event(_) => {}
            Kind::Track(track, ease) => visit(track, Progress::new(at, self.length, *ease)),
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at)];
                part.visit_shakes(at - start, visit);
            }
            Kind::Parallel(parts) => {
                for part in parts {
                    part.visit_shakes(at, visit);
                }
            }
            Kind::Yoyo(part) => part.visit_shakes(at.min(self.length - at), visit),
            Kind::Repeat(part) => part.visit_shakes(part.round_at(at).1, visit),
        }
    }

    /// The track that reaches up to `at` or beyond it, if it plays alone there.
    pub(crate) fn sole_track_at(&self, at: Position) -> Option<(&T, TrackInterval)> {
        match &self.kind {
            Kind::Wait | Kind::Event(_) | Kind::Parallel(_) => None,
            Kind::Track(track, ease) => Some((track, TrackInterval::new(self.length, *ease))),
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at)];
                let (track, interval) = part.sole_track_at(at - start)?;
                Some((track, interval.delayed(*start)))
            }
            Kind::Yoyo(part) if at <= part.length => part.sole_track_at(at),
            Kind::Yoyo(part) => {
                let (track, interval) = part.sole_track_at(self.length.checked_sub(at)?)?;
                Some((track, interval.mirrored(self.length)))
            }
            Kind::Repeat(part) => {
                let (_, within) = part.round_at(at);
                let (track, interval) = part.sole_track_at(within)?;
                Some((track, interval.delayed(at - within)))
            }
        }
    }

    /// The first track that goes to a value, passes `filter`, and begins in `from..to` in its first
    /// round.
    pub(crate) fn first_absolute_track(
        &self,
        from: Position,
        to: Position,
        filter: &dyn Fn(Position, &T) -> bool,
    ) -> Option<(Position, &T)> {
        if !self.contents.has_absolute_motion || from >= to.min(self.length) {
            return None;
        }
        match &self.kind {
            Kind::Wait | Kind::Event(_) => None,
            Kind::Track(track, _) => (from == 0 && filter(0, track)).then_some((0, &**track)),
            Kind::Sequence(parts) => parts[part_at(parts, from)..]
                .iter()
                .take_while(|(start, _)| *start < to)
                .find_map(|(start, part)| {
                    let (within, track) = part.first_absolute_track(
                        from.saturating_sub(*start),
                        to - start,
                        &|within, track| filter(start + within, track),
                    )?;
                    Some((start + within, track))
                }),
            Kind::Parallel(parts) => parts
                .iter()
                .filter_map(|part| part.first_absolute_track(from, to, filter))
                .min_by_key(|(start, _)| *start),
            Kind::Yoyo(part) | Kind::Repeat(part) => part.first_absolute_track(from, to, filter),
        }
    }

    /// Its direct children.
    pub(crate) fn parts(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        match &self.kind {
            Kind::Wait | Kind::Event(_) | Kind::Track(..) => Box::new(iter::empty()),
            Kind::Sequence(parts) => Box::new(parts.iter().map(|(_, part)| part)),
            Kind::Parallel(parts) => Box::new(parts.iter()),
            Kind::Yoyo(part) | Kind::Repeat(part) => Box::new(iter::once(&**part)),
        }
    }
}

/// Where one playing of a track lies on the whole timeline.
#[derive(Clone, Copy)]
pub(crate) struct TrackInterval {
    start: Position,
    nanos: i64,
    ease: Option<EaseFunction>,
    direction: Direction,
}

impl TrackInterval {
    /// Its two ends are left out, as there a track writes exact values and others may write too.
    #[inline]
    pub(crate) fn contains(&self, at: Position) -> bool {
        self.start < at && at < self.end()
    }

    /// The eased fraction at a position that it contains, exactly as playing would give it.
    #[inline]
    pub(crate) fn fraction_at(&self, at: Position) -> f32 {
        let within = match self.direction {
            Direction::Forward => at - self.start,
            Direction::Backward => self.end() - at,
        };
        motion::eased(position::nanos(within), self.nanos, self.ease)
    }

    fn new(length: Position, ease: Option<EaseFunction>) -> Self {
        Self {
            start: 0,
            nanos: position::nanos(length),
            ease,
            direction: Direction::Forward,
        }
    }

    fn delayed(self, delay: Position) -> Self {
        Self {
            start: self.start + delay,
            ..self
        }
    }

    /// As it is on the way back of a yoyo that ends at `end`.
    fn mirrored(self, end: Position) -> Self {
        Self {
            start: end - self.end(),
            direction: self.direction.reversed(),
            ..self
        }
    }

    #[inline]
    fn end(&self) -> Position {
        self.start.saturating_add(position::before(self.nanos))
    }
}
