//! The leaves of a timeline: each applies one motion to one field.

use std::any::Any;

use bevy::prelude::*;

use super::{
    TweenTimeline,
    blend_state::Accumulators,
    lens::{FieldId, Lens, Missing, TransformField},
    target::Target,
};
use crate::{
    Seconds,
    model::tween::{
        motion::{Motion, Progress},
        offset::Offset,
        timeline::{Contents, Timeline},
    },
};

#[derive(Clone)]
pub(super) struct Track {
    pub(super) lens: Lens,
    pub(super) motion: Motion,
    /// For relative motion, the field that the lens turned out to pick, once it has played.
    pub(super) field: Option<FieldId>,
    has_played: bool,
    has_warned: bool,
}

impl Track {
    pub(super) fn new(lens: Lens, motion: Motion) -> Self {
        Self {
            lens,
            motion,
            field: None,
            has_played: false,
            has_warned: false,
        }
    }

    pub(super) fn into_timeline(self, duration: Seconds) -> TweenTimeline {
        let field = self.lens.transform_field();
        let is_shake = matches!(self.motion, Motion::Shake(_));
        let contents = Contents {
            has_shakes: is_shake,
            has_absolute_motion: matches!(self.motion, Motion::To(_)),
            needs_world: field.is_none(),
            needs_blend_state: matches!(self.motion, Motion::By(_))
                || field == Some(TransformField::Angle)
                || (field.is_none() && self.lens.shared_holder().is_none() && !is_shake),
            ..default()
        };
        Timeline::track(self, contents, duration)
    }

    pub(super) fn has_played(&self) -> bool {
        self.has_played
    }

    /// Whether playing has changed nothing of it since `earlier` was cloned from it.
    pub(super) fn has_same_progress(&self, earlier: &Self) -> bool {
        (self.field, self.has_played) == (earlier.field, earlier.has_played)
            && self.motion.has_same_progress(&earlier.motion)
    }

    /// Whether it goes to a value, and has yet to see where from.
    pub(super) fn awaits_start(&self) -> bool {
        matches!(&self.motion, Motion::To(to) if to.origin.is_none())
    }

    /// Starts a track that [awaits that](Self::awaits_start). `offset_on_top` gives the relative
    /// motion that is in the field's value but is not over, and so is to stay on top of this track.
    pub(super) fn start(
        &mut self,
        target: &mut Target,
        offset_on_top: &dyn Fn(&Target, FieldId) -> Offset,
    ) {
        let Motion::To(to) = &mut self.motion else {
            return;
        };
        // If the field is missing, `apply` says so.
        if self.lens.transform_field() == Some(TransformField::Angle)
            && let Some(ends) = to.ends::<f32>()
        {
            target.aim_angle_at(ends.end).ok();
        }
        let mut total = None;
        let read_total = |_: &mut dyn Any, id, accumulators: &mut Accumulators| {
            total = accumulators
                .get(id)
                .map(|accumulator| (id, accumulator.total()));
        };
        target.edit(&self.lens, read_total).ok();
        to.origin = Some(match total {
            Some((id, total)) => total - offset_on_top(target, id),
            None => Offset::ZERO,
        });
    }

    pub(super) fn apply(&mut self, progress: Progress, target: &mut Target) {
        let progress = match progress {
            Progress::Start if target.is_undoing => Progress::Before,
            progress => progress,
        };
        if let Err(missing) = self.write(progress, target)
            && !self.has_warned
        {
            self.has_warned = true;
            warn!("a tween has nothing to move: {missing}");
        }
    }

    fn write(&mut self, progress: Progress, target: &mut Target) -> Result<(), Missing> {
        let lens = &self.lens;
        if !self.has_played && !matches!(self.motion, Motion::Shake(_)) {
            target.note_original(&lens.field);
            target.note_moved(lens, &self.motion);
        }
        match &mut self.motion {
            Motion::To(to) => {
                target.has_ended_track |= !matches!(progress, Progress::Between(_));
                target.edit(lens, |value, id, accumulators| {
                    to.write(progress, &lens.axes, value, accumulators.get_mut(id));
                })?;
            }
            Motion::By(by) => {
                target.edit(lens, |value, id, accumulators| {
                    let accumulator =
                        accumulators.get_or_insert_with(id, || by.new_accumulator(value));
                    by.write(progress, value, accumulator);
                    self.field = Some(id);
                })?;
            }
            Motion::Rotate(turn) => target.edit(lens, |value, _, _| turn.write(progress, value))?,
            Motion::Shake(_) => return Ok(()),
        }
        self.has_played = true;
        if lens.has_setter() {
            target.edit(lens, |value, id, accumulators| {
                if let Some(accumulator) = accumulators.get_mut(id) {
                    accumulator.accept(value);
                }
            })?;
        }
        Ok(())
    }
}
