//! Starting the tracks that go to a value, where other tracks may be moving the same field.
//!
//! Such a track takes over from the relative motion that is over, and the rest rides on top of it.

use std::ops::Add;

use super::{Kind, Position, Timeline, part_at, progress};
use crate::tween::{
    offset::Offset,
    place::{FieldId, Place},
    target::Target,
    track::{By, Motion, Track},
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
    fn riding(self) -> Offset {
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

impl Timeline {
    /// [Plays](Self::play) from `from` towards `to`, stopping to start each track at its moment.
    /// Returns how far it got.
    ///
    /// From `wait_from` on, it stops for good at a start that depends on how far another tween has
    /// come. That one is for a later call, when they are all at the same tick.
    pub(in crate::ecs::tween) fn advance(
        &mut self,
        mut from: Position,
        to: Position,
        wait_from: Position,
        target: &mut Target,
    ) -> Position {
        while let Some((start, place)) = self.next_start(from, to) {
            let place = place.clone();
            if from < start {
                self.play(from, start, target);
                from = start;
                continue;
            }
            let is_contested = |rival: &&Self| rival.contests(&place);
            if start >= wait_from && target.rivals(&place).iter().any(is_contested) {
                return start;
            }
            self.start_track(start, target, &|target, field| {
                riding(target.rivals(&place), &place, field)
            });
        }
        self.play(from, to, target);
        to
    }

    /// The first track that goes to a value and begins before `to`: either after `from`, or there
    /// if it awaits its start. Those that have started count, so that a replay stops where the
    /// first play did.
    fn next_start(&self, from: Position, to: Position) -> Option<(Position, &Place)> {
        self.first_track(from, to, &|start, track| {
            from < start || track.awaits_start()
        })
    }

    /// The first `wanted` track that goes to a value and begins in `from..to`, in its first round.
    fn first_track(
        &self,
        from: Position,
        to: Position,
        wanted: &dyn Fn(Position, &Track) -> bool,
    ) -> Option<(Position, &Place)> {
        if !self.contents.goes_to_value || from >= to.min(self.length) {
            return None;
        }
        match &self.kind {
            Kind::Wait | Kind::Cue(_) => None,
            Kind::Track(track) => (from == 0 && wanted(0, track)).then_some((0, &track.place)),
            Kind::Sequence(parts) => parts[part_at(parts, from)..]
                .iter()
                .take_while(|(start, _)| *start < to)
                .find_map(|(start, part)| {
                    let (within, place) = part.first_track(
                        from.saturating_sub(*start),
                        to - start,
                        &|within, track| wanted(start + within, track),
                    )?;
                    Some((start + within, place))
                }),
            Kind::Parallel(parts) => parts
                .iter()
                .filter_map(|part| part.first_track(from, to, wanted))
                .min_by_key(|(start, _)| *start),
            Kind::Yoyo(part) | Kind::Repeat(part) => part.first_track(from, to, wanted),
        }
    }

    /// Starts the track that [`next_start`](Self::next_start) found at `at`. `outside` gives what
    /// rides on it from beyond this timeline.
    fn start_track(
        &mut self,
        at: Position,
        target: &mut Target,
        outside: &dyn Fn(&Target, FieldId) -> Offset,
    ) {
        match &mut self.kind {
            Kind::Wait | Kind::Cue(_) => {}
            Kind::Track(track) => {
                track.start(target, outside);
                // A track that starts at the same moment, and after it, starts from there.
                track.show(progress(1, self.length, track.ease), target);
            }
            Kind::Sequence(parts) => {
                let index = part_at(parts, at);
                let (start, part) = &mut parts[index];
                part.start_track(at - *start, target, outside);
            }
            Kind::Parallel(parts) => {
                let found = parts.iter().enumerate().find_map(|(index, part)| {
                    Some((index, part.next_start(at, at + 1)?.1.clone()))
                });
                let Some((index, place)) = found else { return };
                let (earlier, rest) = parts.split_at_mut(index);
                let (part, later) = rest.split_at_mut(1);
                part[0].start_track(at, target, &|target, field| {
                    outside(target, field) + riding(earlier.iter().chain(&*later), &place, field)
                });
            }
            Kind::Yoyo(part) | Kind::Repeat(part) => part.start_track(at, target, outside),
        }
    }

    /// Whether it matters to a track that starts at `place` how far this has come.
    fn contests(&self, place: &Place) -> bool {
        let offsets = self.offsets(&|other, _| other.may_overlap(place));
        offsets.lasting != Offset::ZERO || self.goes_to_value_at(place)
    }

    fn goes_to_value_at(&self, place: &Place) -> bool {
        match &self.kind {
            _ if !self.contents.goes_to_value => false,
            Kind::Track(track) => track.place.may_overlap(place),
            _ => self.parts().any(|part| part.goes_to_value_at(place)),
        }
    }

    fn offsets(&self, counts: &dyn Fn(&Place, &By) -> bool) -> Offsets {
        if !self.contents.needs_memory {
            return Offsets::default();
        }
        let mut sum = self
            .parts()
            .map(|part| part.offsets(counts))
            .fold(Offsets::default(), Add::add);
        match &self.kind {
            Kind::Track(track) => {
                if let Motion::By(by) = &track.motion
                    && counts(&track.place, by)
                {
                    sum.added = by.added;
                    sum.lasting = by.distance();
                    if by.added == sum.lasting {
                        sum.ended = by.added;
                    }
                }
            }
            Kind::Yoyo(_) => sum.lasting = Offset::ZERO,
            Kind::Repeat(_) if self.length == super::ENDLESS => sum.lasting = Offset::ZERO,
            _ => {}
        }
        sum
    }

    fn parts(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        match &self.kind {
            Kind::Wait | Kind::Cue(_) | Kind::Track(_) => Box::new([].into_iter()),
            Kind::Sequence(parts) => Box::new(parts.iter().map(|(_, part)| part)),
            Kind::Parallel(parts) => Box::new(parts.iter()),
            Kind::Yoyo(part) | Kind::Repeat(part) => Box::new([&**part].into_iter()),
        }
    }
}

/// What `timelines` have added to `field` that is to stay on top of a track starting there.
fn riding<'a>(
    timelines: impl IntoIterator<Item = &'a Timeline>,
    place: &Place,
    field: FieldId,
) -> Offset {
    let counts =
        |other: &Place, by: &By| other.may_overlap(place) && by.field.is_none_or(|id| id == field);
    timelines
        .into_iter()
        .map(|timeline| timeline.offsets(&counts).riding())
        .sum()
}
