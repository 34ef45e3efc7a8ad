//! A copy of the track that a tween is in, so that most frames need not walk its timeline.

use bevy::prelude::*;

use super::{TweenTimeline, blend_state::Accumulators, lens::TransformField};
use crate::{
    Tweenable,
    model::tween::{motion::Motion, position::Position, timeline::tracks::TrackInterval},
};

/// A part of a timeline in which a transform's translation or scale alone moves, in a straight
/// line.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    interval: TrackInterval,
    field: fn(&mut Transform) -> &mut Vec3,
    start: Vec3,
    end: Vec3,
}

impl Segment {
    /// The segment at `at`, if its ends are known and no relative motion is on top of it.
    pub(super) fn find(
        timeline: &TweenTimeline,
        at: Position,
        accumulators: &Accumulators,
    ) -> Option<Self> {
        let (track, interval) = timeline.sole_track_at(at)?;
        let Motion::To(to) = &track.motion else {
            return None;
        };
        let field = track.lens.transform_field()?;
        if let Some(accumulator) = accumulators.get(field.id())
            && Some(accumulator.total()) != to.origin
        {
            return None;
        }

        let field: fn(&mut Transform) -> &mut Vec3 = match field {
            TransformField::Translation => |transform| &mut transform.translation,
            TransformField::Scale => |transform| &mut transform.scale,
            TransformField::Rotation | TransformField::Angle => return None,
        };
        let ends = to.ends::<Vec3>()?;
        Some(Self {
            interval,
            field,
            start: ends.start?,
            end: ends.end,
        })
    }

    #[inline]
    pub(super) fn contains(&self, at: Position) -> bool {
        self.interval.contains(at)
    }

    /// Writes exactly what the timeline would.
    #[inline]
    pub(super) fn apply(&self, at: Position, transform: &mut Transform) {
        *(self.field)(transform) = self
            .start
            .tween_to(&self.end, self.interval.fraction_at(at));
    }
}
