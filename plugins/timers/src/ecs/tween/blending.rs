//! Starting the tracks that go to a value, where other tracks may be moving the same field.
//!
//! Such a track takes over from the relative motion that is over, and the rest rides on top of it.

use std::ops::Add;

use super::{
    TweenTimeline,
    lens::{FieldId, Lens},
    target::Target,
    track::Track,
};
use crate::model::tween::{
    motion::{Motion, Progress},
    offset::Offset,
    position::{ENDLESS, Position},
    timeline::{Kind, part_at},
};

/// The relative motion of a timeline on one field.
#[derive(Clone, Copy, Default)]
struct Offsets {
    /// What is in the value now.
    added: Offset,
    /// The part of that from tracks which have ended.
    ended: Offset,
    /// What will be left when the timeline is over.
    lasting: Offset,
}

impl Offsets {
    /// A part that has ended is not over if a later one takes it back, as the rise of a hop is.
    fn on_top(self) -> Offset {
        self.added - self.ended.within(self.lasting)
    }
}

impl Add for Offsets {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            added: self.added + other.added,
            ended: self.ended + other.ended,
            lasting: self.lasting + other.lasting,
        }
    }
}

impl TweenTimeline {
    /// Plays from `from` towards `to`, stopping to start each track at its moment.
    /// Returns how far it got.
    ///
    /// From `wait_from` on, it stops for good at a start that depends on how far another tween has
    /// come. That one is for a later call, when they are all at the same tick.
    pub(super) fn advance(
        &mut self,
        mut from: Position,
        to: Position,
        wait_from: Position,
        target: &mut Target,
    ) -> Position {
        while let Some((start, lens)) = self.next_start(from, to) {
            let lens = lens.clone();
            if from < start {
                self.apply(from, start, target);
                from = start;
                continue;
            }
            let is_contested = |other: &&Self| other.contests(&lens);
            if start >= wait_from && target.other_timelines(&lens).iter().any(is_contested) {
                return start;
            }
            self.start_track(start, target, &|target, field| {
                offset_on_top(target.other_timelines(&lens), &lens, field)
            });
        }
        self.apply(from, to, target);
        to
    }

    fn apply(&mut self, from: Position, to: Position, target: &mut Target) {
        self.play(from, to, &mut |track, progress| {
            track.apply(progress, target);
        });
    }

    /// The first track that goes to a value and begins before `to`: either after `from`, or there
    /// if it awaits its start. Those that have started count, so that a replay stops where the
    /// first play did.
    fn next_start(&self, from: Position, to: Position) -> Option<(Position, &Lens)> {
        let (start, track) = self.first_absolute_track(from, to, &|start, track| {
            from < start || track.awaits_start()
        })?;
        Some((start, &track.lens))
    }

    /// Starts the track that [`next_start`](Self::next_start) found at `at`. `outside` gives what
    /// rides on it from beyond this timeline.
    fn start_track(
        &mut self,
        at: Position,
        target: &mut Target,
        outside: &dyn Fn(&Target, FieldId) -> Offset,
    ) {
        let length = self.length();
        match &mut self.kind {
            Kind::Wait | Kind::Event(_) => {}
            Kind::Track(track, ease) => {
                track.start(target, outside);
                // A track that starts at the same moment, and after it, starts from there.
                track.apply(Progress::new(1, length, *ease), target);
            }
            Kind::Sequence(parts) => {
                let index = part_at(parts, at);
                let (start, part) = &mut parts[index];
                part.start_track(at - *start, target, outside);
            }
            Kind::Parallel(parts) => {
                let found = parts.iter().enumerate().find_map(|(index, part)| {
                    let (_, lens) = part.next_start(at, at + 1)?;
                    Some((index, lens.clone()))
                });
                let Some((index, lens)) = found else { return };
                let (earlier, rest) = parts.split_at_mut(index);
                let (part, later) = rest
                    .split_first_mut()
                    .expect("the part should have been found here");
                part.start_track(at, target, &|target, field| {
                    outside(target, field)
                        + offset_on_top(earlier.iter().chain(&*later), &lens, field)
                });
            }
            Kind::Yoyo(part) | Kind::Repeat(part) => part.start_track(at, target, outside),
        }
    }

    /// Whether it matters to a track that starts on `lens` how far this has come.
    fn contests(&self, lens: &Lens) -> bool {
        let offsets = self.offsets(&|track| track.lens.may_overlap(lens));
        offsets.lasting != Offset::ZERO || self.has_absolute_motion_on(lens)
    }

    fn has_absolute_motion_on(&self, lens: &Lens) -> bool {
        match &self.kind {
            _ if !self.contents().has_absolute_motion => false,
            Kind::Track(track, _) => track.lens.may_overlap(lens),
            _ => self.parts().any(|part| part.has_absolute_motion_on(lens)),
        }
    }

    /// Sums the relative motion of the tracks that pass `filter`.
    fn offsets(&self, filter: &dyn Fn(&Track) -> bool) -> Offsets {
        if !self.contents().needs_blend_state {
            return Offsets::default();
        }
        let mut sum = self
            .parts()
            .map(|part| part.offsets(filter))
            .fold(Offsets::default(), Add::add);
        match &self.kind {
            Kind::Track(track, _) => {
                if let Motion::By(by) = &track.motion
                    && filter(track)
                {
                    sum.added = by.added;
                    sum.lasting = by.distance();
                    if by.added == sum.lasting {
                        sum.ended = by.added;
                    }
                }
            }
            Kind::Yoyo(_) => sum.lasting = Offset::ZERO,
            Kind::Repeat(_) if self.length() == ENDLESS => sum.lasting = Offset::ZERO,
            _ => {}
        }
        sum
    }
}

/// What `timelines` have added to `field` that is to stay on top of a track starting there.
fn offset_on_top<'a>(
    timelines: impl IntoIterator<Item = &'a TweenTimeline>,
    lens: &Lens,
    field: FieldId,
) -> Offset {
    let filter =
        |track: &Track| track.lens.may_overlap(lens) && track.field.is_none_or(|id| id == field);
    timelines
        .into_iter()
        .map(|timeline| timeline.offsets(&filter).on_top())
        .sum()
}
