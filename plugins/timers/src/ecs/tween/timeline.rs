//! The tree of a tween's parts, and what lies where in time.

mod sharing;

use std::{cmp::Ordering, ops::BitOr};

use bevy::prelude::*;

use super::{
    memory::Ledgers,
    place::TransformField,
    shake::Displacement,
    stride::Stride,
    target::Target,
    track::{Motion, Progress, Track},
};
use crate::{Seconds, action::Action};

/// A place on a timeline: nanoseconds in the high bits, and *steps* in the low 32.
///
/// A part that takes no time, such as an event, is one step long. That gives parts at the same
/// instant an order, and adds nothing to the duration.
pub(crate) type Position = u128;

const STEP_BITS: u32 = 32;
const ALL_STEPS: Position = (1 << STEP_BITS) - 1;

/// The length of a timeline that repeats forever.
pub(crate) const ENDLESS: Position = Position::MAX;

/// The position at `nanos`, before anything that happens at that instant.
pub(crate) fn before(nanos: i64) -> Position {
    Position::from(nanos.max(0).unsigned_abs()) << STEP_BITS
}

/// The position `nanos` on from `position`, after everything that happens at that instant.
pub(crate) fn after(position: Position, nanos: i64) -> Position {
    position.saturating_add(before(nanos)) | ALL_STEPS
}

pub(crate) fn nanos(position: Position) -> i64 {
    (position >> STEP_BITS).try_into().unwrap_or(i64::MAX)
}

pub(crate) fn nanos_rounded_up(distance: Position) -> i64 {
    nanos(distance.saturating_add(ALL_STEPS))
}

#[derive(Clone, Default)]
pub(crate) struct Timeline {
    length: Position,
    contents: Contents,
    kind: Kind,
}

/// What there is anywhere in a timeline, so that a search can pass over the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    has_cues: bool,
    pub(super) has_shakes: bool,
    pub(super) has_parallels: bool,
    goes_to_value: bool,
    /// It writes to more than its target's transform.
    pub(super) needs_world: bool,
    /// It needs its target's [`TweenMemory`](super::memory::TweenMemory).
    pub(super) needs_memory: bool,
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            has_cues: self.has_cues || other.has_cues,
            has_shakes: self.has_shakes || other.has_shakes,
            has_parallels: self.has_parallels || other.has_parallels,
            goes_to_value: self.goes_to_value || other.goes_to_value,
            needs_world: self.needs_world || other.needs_world,
            needs_memory: self.needs_memory || other.needs_memory,
        }
    }
}

#[derive(Clone, Default)]
enum Kind {
    #[default]
    Wait,
    Track(Box<Track>),
    Cue(Action),
    /// Each part with its start.
    Sequence(Vec<(Position, Timeline)>),
    Parallel(Vec<Timeline>),
    Yoyo(Box<Timeline>),
    /// The part is neither empty nor endless.
    Repeat(Box<Timeline>),
}

/// # Building
impl Timeline {
    pub(crate) fn wait(duration: Seconds) -> Self {
        Self {
            length: before(duration.0),
            ..default()
        }
    }

    pub(super) fn track(track: Track, duration: Seconds) -> Self {
        let field = track.place.transform_field();
        Self {
            length: before(duration.0).max(1),
            contents: Contents {
                has_shakes: matches!(track.motion, Motion::Shake(_)),
                goes_to_value: matches!(track.motion, Motion::To(_)),
                needs_world: field.is_none(),
                needs_memory: matches!(track.motion, Motion::By(_))
                    || field == Some(TransformField::Angle),
                ..default()
            },
            kind: Kind::Track(Box::new(track)),
        }
    }

    pub(crate) fn cue(action: Action) -> Self {
        Self {
            length: 1,
            contents: Contents {
                has_cues: true,
                ..default()
            },
            kind: Kind::Cue(action),
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        let (start, length) = (self.length, self.length.saturating_add(next.length));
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
    pub(crate) fn repeat(self, times: Option<u32>) -> Self {
        let length = match times {
            Some(0) => return default(),
            Some(times) => self.length.saturating_mul(times.into()),
            None if nanos(self.length) == 0 => return self,
            None => ENDLESS,
        };
        self.wrap(length, Kind::Repeat)
    }

    /// Gives `curve` to every track that has none.
    pub(crate) fn ease(&mut self, curve: EaseFunction) {
        match &mut self.kind {
            Kind::Wait | Kind::Cue(_) => {}
            Kind::Track(track) => track.ease = track.ease.or(Some(curve)),
            Kind::Sequence(parts) => parts.iter_mut().for_each(|(_, part)| part.ease(curve)),
            Kind::Parallel(parts) => parts.iter_mut().for_each(|part| part.ease(curve)),
            Kind::Yoyo(part) | Kind::Repeat(part) => part.ease(curve),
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
            Kind::Wait | Kind::Track(_) | Kind::Cue(_) | Kind::Yoyo(_) => return,
        }
        self.length = length;
    }

    fn join(self, other: Self, length: Position, kind: impl FnOnce(Self, Self) -> Kind) -> Self {
        Self {
            length,
            contents: self.contents | other.contents,
            kind: kind(self, other),
        }
    }

    fn wrap(self, length: Position, kind: fn(Box<Self>) -> Kind) -> Self {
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

/// # Playing
impl Timeline {
    pub(crate) fn length(&self) -> Position {
        self.length
    }

    pub(super) fn contents(&self) -> Contents {
        self.contents
    }

    /// Writes values as if time ran from `from` to `to`, in either direction. Every track on the
    /// way is left at its end, however short it is. Cues are passed over.
    fn play(&mut self, from: Position, to: Position, target: &mut Target) {
        let (from, to) = (from.min(self.length), to.min(self.length));
        if from == to {
            return;
        }
        match &mut self.kind {
            Kind::Wait | Kind::Cue(_) => {}
            Kind::Track(track) => track.show(progress(to, self.length, track.ease), target),
            Kind::Sequence(parts) => {
                let touched = part_at(parts, from.min(to))..=part_at(parts, from.max(to));
                let mut play = |(start, part): &mut (Position, Self)| {
                    part.play(
                        from.saturating_sub(*start),
                        to.saturating_sub(*start),
                        target,
                    );
                };
                if from < to {
                    parts[touched].iter_mut().for_each(&mut play);
                } else {
                    parts[touched].iter_mut().rev().for_each(&mut play);
                }
            }
            Kind::Parallel(parts) if from < to => {
                parts
                    .iter_mut()
                    .for_each(|part| part.play(from, to, target));
            }
            Kind::Parallel(parts) => {
                // Parts that have not begun to move at `to` are undone first, so that they do not
                // write over those that have.
                let is_still = |part: &Self| {
                    to == 0 || to > part.length || part.rest(to, Facing::Backward) > 0
                };
                for part in parts.iter_mut().rev().filter(|part| is_still(part)) {
                    part.play(from, to, target);
                }
                for part in parts.iter_mut().filter(|part| !is_still(part)) {
                    part.play(from, to, target);
                }
            }
            Kind::Yoyo(part) => {
                let fold = |at: Position| at.min(self.length - at);
                let turn = part.length;
                if (from > turn) == (to > turn) {
                    part.play(fold(from), fold(to), target);
                } else {
                    part.play(fold(from), turn, target);
                    part.play(turn, fold(to), target);
                }
            }
            Kind::Repeat(part) => {
                let ((from_round, from), (to_round, to)) = (part.round_at(from), part.round_at(to));
                let (leaves, enters) = match from_round.cmp(&to_round) {
                    Ordering::Equal => return part.play(from, to, target),
                    Ordering::Less => (part.length, 0),
                    Ordering::Greater => (0, part.length),
                };
                part.play(from, leaves, target);
                part.play(leaves, enters, target);
                part.play(enters, to, target);
            }
        }
    }

    /// Collects the displacement of each shake that is under way at `at`.
    pub(super) fn shakes_at(&self, at: Position, shakes: &mut Vec<Displacement>) {
        if !self.contents.has_shakes || at == 0 || at >= self.length {
            return;
        }
        match &self.kind {
            Kind::Wait | Kind::Cue(_) => {}
            Kind::Track(track) => {
                if let Motion::Shake(shake) = &track.motion {
                    let t = progress(at, self.length, track.ease).fraction();
                    shakes.push(shake.at(&track.place, t));
                }
            }
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at)];
                part.shakes_at(at - start, shakes);
            }
            Kind::Parallel(parts) => parts.iter().for_each(|part| part.shakes_at(at, shakes)),
            Kind::Yoyo(part) => part.shakes_at(at.min(self.length - at), shakes),
            Kind::Repeat(part) => part.shakes_at(part.round_at(at).1, shakes),
        }
    }

    /// The stride that reaches up to `at` or beyond it, if a single line is played there.
    pub(super) fn stride_at(&self, at: Position, ledgers: &Ledgers) -> Option<Stride> {
        match &self.kind {
            Kind::Wait | Kind::Cue(_) | Kind::Parallel(_) => None,
            Kind::Track(track) => Some(Stride::new(self.length, track.line(ledgers)?, track.ease)),
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at)];
                Some(part.stride_at(at - start, ledgers)?.delayed(*start))
            }
            Kind::Yoyo(part) if at <= part.length => part.stride_at(at, ledgers),
            Kind::Yoyo(part) => Some(
                part.stride_at(self.length.checked_sub(at)?, ledgers)?
                    .mirrored(self.length),
            ),
            Kind::Repeat(part) => {
                let (_, within) = part.round_at(at);
                Some(part.stride_at(within, ledgers)?.delayed(at - within))
            }
        }
    }

    /// For a part that repeats: the round that `at` lies in, and where in it. A boundary belongs
    /// to the round that it ends.
    fn round_at(&self, at: Position) -> (Position, Position) {
        let round = at.saturating_sub(1) / self.length;
        (round, at - round * self.length)
    }

    /// The end of the first cue that ends later than `at`.
    pub(crate) fn next_cue(&self, at: Position) -> Option<Position> {
        if !self.contents.has_cues || at >= self.length {
            return None;
        }
        match &self.kind {
            Kind::Wait | Kind::Track(_) => None,
            Kind::Cue(_) => Some(self.length),
            Kind::Sequence(parts) => {
                parts[part_at(parts, at)..]
                    .iter()
                    .find_map(|(start, part)| {
                        start.checked_add(part.next_cue(at.saturating_sub(*start))?)
                    })
            }
            Kind::Parallel(parts) => parts.iter().filter_map(|part| part.next_cue(at)).min(),
            Kind::Yoyo(part) => part.next_cue(at),
            Kind::Repeat(part) => {
                let within = at % part.length;
                let ahead = (part.next_cue(within))
                    .or_else(|| part.length.checked_add(part.next_cue(0)?))?;
                (at - within)
                    .checked_add(ahead)
                    .filter(|&cue| cue <= self.length)
            }
        }
    }

    /// Collects the cues that end at `at`.
    pub(crate) fn cues_at(&self, at: Position, cues: &mut Vec<Action>) {
        if !self.contents.has_cues || at == 0 || at > self.length {
            return;
        }
        match &self.kind {
            Kind::Wait | Kind::Track(_) => {}
            Kind::Cue(action) => cues.push(action.clone()),
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, at - 1)];
                part.cues_at(at - start, cues);
            }
            Kind::Parallel(parts) => parts.iter().for_each(|part| part.cues_at(at, cues)),
            Kind::Yoyo(part) => part.cues_at(at, cues),
            Kind::Repeat(part) => part.cues_at(part.round_at(at).1, cues),
        }
    }

    /// A distance from `at` within which nothing happens. `at` is not at the end that it faces.
    pub(crate) fn rest(&self, at: Position, facing: Facing) -> Position {
        // The last unit behind, or the first ahead.
        let unit = match facing {
            Facing::Forward => at,
            Facing::Backward => at - 1,
        };
        match &self.kind {
            Kind::Track(_) | Kind::Cue(_) => 0,
            Kind::Wait if facing == Facing::Forward => self.length - at,
            Kind::Wait => at,
            Kind::Sequence(parts) => {
                let (start, part) = &parts[part_at(parts, unit)];
                part.rest(at - start, facing)
            }
            Kind::Parallel(parts) => {
                let rests = parts.iter().filter_map(|part| match facing {
                    _ if unit < part.length => Some(part.rest(at, facing)),
                    Facing::Forward => None,
                    Facing::Backward => Some(at - part.length),
                });
                rests.min().unwrap_or(0)
            }
            Kind::Yoyo(part) if unit < part.length => part.rest(at, facing),
            Kind::Yoyo(part) => part.rest(self.length - at, facing.reversed()),
            Kind::Repeat(part) => part.rest(at - (unit - unit % part.length), facing),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Facing {
    Forward,
    Backward,
}

impl Facing {
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// The last part that starts at or before `at`.
fn part_at(parts: &[(Position, Timeline)], at: Position) -> usize {
    parts.partition_point(|(start, _)| *start <= at) - 1
}

#[inline]
fn progress(at: Position, length: Position, ease: Option<EaseFunction>) -> Progress {
    if at == length {
        Progress::End
    } else if at == 0 {
        Progress::Start
    } else {
        Progress::Between(eased(nanos(at), nanos(length), ease))
    }
}

#[inline]
pub(super) fn eased(elapsed: i64, duration: i64, ease: Option<EaseFunction>) -> f32 {
    let t = elapsed as f32 / duration as f32;
    ease.map_or(t, |ease| ease.sample_unchecked(t))
}
