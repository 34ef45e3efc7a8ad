//! The tree of a tween's parts, and how it is built.
//!
//! [`playback`] moves through it. [`events`] and [`tracks`] find what lies at a position, and
//! [`steps`] stores it.

mod events;
mod playback;
pub(crate) mod steps;
pub(crate) mod tracks;

use std::ops::BitOr;

use bevy::math::curve::EaseFunction;

use super::position::{self, ENDLESS, Position};
use crate::Seconds;

/// Tracks `T` and events `E`, arranged in time.
#[derive(Clone)]
pub(crate) struct Timeline<T, E> {
    length: Position,
    contents: Contents,
    pub(crate) kind: Kind<T, E>,
}

impl<T, E> Default for Timeline<T, E> {
    fn default() -> Self {
        Self {
            length: 0,
            contents: Contents::default(),
            kind: Kind::Wait,
        }
    }
}

/// What there is anywhere in a timeline, so that a search can pass over the rest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub(crate) has_events: bool,
    pub(crate) has_shakes: bool,
    pub(crate) has_parallels: bool,
    /// It has a track that goes to a value.
    pub(crate) has_absolute_motion: bool,
    /// It writes to more than its target's transform.
    pub(crate) needs_world: bool,
    /// It needs what is kept of a field beyond its value: an accumulator, an angle's turns, or
    /// what it was before any tween.
    pub(crate) needs_blend_state: bool,
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            has_events: self.has_events || other.has_events,
            has_shakes: self.has_shakes || other.has_shakes,
            has_parallels: self.has_parallels || other.has_parallels,
            has_absolute_motion: self.has_absolute_motion || other.has_absolute_motion,
            needs_world: self.needs_world || other.needs_world,
            needs_blend_state: self.needs_blend_state || other.needs_blend_state,
        }
    }
}

#[derive(Clone)]
pub(crate) enum Kind<T, E> {
    Wait,
    Track(Box<T>, Option<EaseFunction>),
    Event(E),
    /// Each part with its start.
    Sequence(Vec<(Position, Timeline<T, E>)>),
    Parallel(Vec<Timeline<T, E>>),
    Yoyo(Box<Timeline<T, E>>),
    /// The part is neither empty nor endless.
    Repeat(Box<Timeline<T, E>>),
}

/// # Building
impl<T, E> Timeline<T, E> {
    pub(crate) fn wait(duration: Seconds) -> Self {
        Self {
            length: position::before(duration.0),
            ..Self::default()
        }
    }

    pub(crate) fn track(track: T, contents: Contents, duration: Seconds) -> Self {
        Self {
            length: position::before(duration.0).max(1),
            contents,
            kind: Kind::Track(Box::new(track), None),
        }
    }

    pub(crate) fn event(event: E) -> Self {
        Self {
            length: 1,
            contents: Contents {
                has_events: true,
                ..Contents::default()
            },
            kind: Kind::Event(event),
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        let start = self.length;
        let length = start.saturating_add(next.length);
        self.join(next, length, |first, next| match first.kind {
            Kind::Sequence(mut parts) => {
                parts.push((start, next));
                Kind::Sequence(parts)
            }
            _ => Kind::Sequence(vec![(0, first), (start, next)]),
        })
    }

    pub(crate) fn with(mut self, other: Self) -> Self {
        self.contents.has_parallels = true;
        let length = self.length.max(other.length);
        self.join(other, length, |first, other| match first.kind {
            Kind::Parallel(mut parts) => {
                parts.push(other);
                Kind::Parallel(parts)
            }
            _ => Kind::Parallel(vec![first, other]),
        })
    }

    pub(crate) fn yoyo(self) -> Self {
        let length = self.length.saturating_mul(2);
        self.wrap(length, Kind::Yoyo)
    }

    /// Repeats forever if `times` is `None`.
    pub(crate) fn repeat(self, times: Option<u64>) -> Self {
        let length = match times {
            Some(0) => return Self::default(),
            Some(times) => self.length.saturating_mul(times.into()),
            None if position::nanos(self.length) == 0 => return self,
            None => ENDLESS,
        };
        self.wrap(length, Kind::Repeat)
    }

    /// Gives `curve` to every track that has none.
    pub(crate) fn ease(&mut self, curve: EaseFunction) {
        self.visit_mut(&mut |part| {
            if let Kind::Track(_, ease) = part {
                *ease = ease.or(Some(curve));
            }
        });
    }

    /// Calls `visit` with every track, event and wait.
    pub(crate) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Kind<T, E>)) {
        match &mut self.kind {
            Kind::Sequence(parts) => {
                for (_, part) in parts {
                    part.visit_mut(visit);
                }
            }
            Kind::Parallel(parts) => {
                for part in parts {
                    part.visit_mut(visit);
                }
            }
            Kind::Yoyo(part) | Kind::Repeat(part) => part.visit_mut(visit),
            leaf => visit(leaf),
        }
    }

    /// Makes whatever repeats forever end with the round that it is in at `at`.
    pub(crate) fn end_loops(&mut self, at: Position) {
        if self.length != ENDLESS {
            return;
        }
        let mut length: Position = 0;
        match &mut self.kind {
            Kind::Repeat(part) => {
                length = at.div_ceil(part.length).max(1).saturating_mul(part.length);
            }
            Kind::Sequence(parts) => {
                for (start, part) in parts {
                    part.end_loops(at.saturating_sub(*start));
                    *start = length;
                    length = length.saturating_add(part.length);
                }
            }
            Kind::Parallel(parts) => {
                for part in parts {
                    part.end_loops(at);
                    length = length.max(part.length);
                }
            }
            Kind::Wait | Kind::Track(..) | Kind::Event(_) | Kind::Yoyo(_) => return,
        }
        self.length = length;
    }

    fn join(
        self,
        other: Self,
        length: Position,
        kind: impl FnOnce(Self, Self) -> Kind<T, E>,
    ) -> Self {
        Self {
            length,
            contents: self.contents | other.contents,
            kind: kind(self, other),
        }
    }

    fn wrap(self, length: Position, kind: fn(Box<Self>) -> Kind<T, E>) -> Self {
        if self.length == 0 || self.length == ENDLESS {
            return self;
        }
        Self {
            length,
            contents: self.contents,
            kind: kind(Box::new(self)),
        }
    }
}

/// # Reading
impl<T, E> Timeline<T, E> {
    #[inline]
    pub(crate) fn length(&self) -> Position {
        self.length
    }

    #[inline]
    pub(crate) fn contents(&self) -> Contents {
        self.contents
    }

    /// Calls `visit` with this and every part in it, each with where it first begins if this does at
    /// `start`. The tracks and events come in the order of [`visit_mut`](Self::visit_mut).
    pub(crate) fn visit<'a>(&'a self, start: Position, visit: &mut impl FnMut(&'a Self, Position)) {
        visit(self, start);
        match &self.kind {
            Kind::Wait | Kind::Track(..) | Kind::Event(_) => {}
            Kind::Sequence(parts) => {
                for (offset, part) in parts {
                    part.visit(start.saturating_add(*offset), visit);
                }
            }
            Kind::Parallel(parts) => {
                for part in parts {
                    part.visit(start, visit);
                }
            }
            Kind::Yoyo(part) | Kind::Repeat(part) => part.visit(start, visit),
        }
    }

    /// For a part that repeats: the round that `at` lies in, and where in it. A boundary belongs
    /// to the round that it ends.
    fn round_at(&self, at: Position) -> (Position, Position) {
        let round = at.saturating_sub(1) / self.length;
        (round, at - round * self.length)
    }
}

/// The last part that starts at or before `at`.
pub(crate) fn part_at<T, E>(parts: &[(Position, Timeline<T, E>)], at: Position) -> usize {
    parts.partition_point(|(start, _)| *start <= at) - 1
}
