//! The leaves of a timeline: each drives one value.

use std::{any::Any, mem};

use bevy::{math::DVec4, prelude::*};

use super::{
    Tweenable,
    memory::Ledgers,
    offset::{Axes, Ledger, Offset},
    place::{FieldId, Missing, Place, TransformField},
    shake::Shake,
    stride::Line,
    target::Target,
    value::downcast,
};

/// How far along a track is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Start,
    /// Already eased, so it may lie outside 0 to 1.
    Between(f32),
    End,
}

impl Progress {
    pub(super) fn fraction(self) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Between(t) => t,
            Self::End => 1.0,
        }
    }
}

#[derive(Clone)]
pub(super) struct Track {
    pub(super) place: Place,
    pub(super) motion: Motion,
    pub(super) ease: Option<EaseFunction>,
    has_warned: bool,
}

#[derive(Clone)]
pub(super) enum Motion {
    To(To),
    By(By),
    Turn(Turn),
    /// Not written as the timeline plays, but laid over the value afterwards.
    Shake(Shake),
}

impl Track {
    pub(super) fn new(place: Place, motion: Motion) -> Self {
        Self {
            place,
            motion,
            ease: None,
            has_warned: false,
        }
    }

    /// Whether it goes to a value, and has yet to see where from.
    pub(super) fn awaits_start(&self) -> bool {
        matches!(&self.motion, Motion::To(to) if to.origin.is_none())
    }

    /// Starts a track that [awaits that](Self::awaits_start). `riding` gives the relative motion
    /// that is in the field's value but is not over, and so is to stay on top of this track.
    pub(super) fn start(
        &mut self,
        target: &mut Target,
        riding: &dyn Fn(&Target, FieldId) -> Offset,
    ) {
        let Motion::To(to) = &mut self.motion else {
            return;
        };
        // If the field is missing, `show` says so.
        if self.place.transform_field() == Some(TransformField::Angle)
            && let Some(ends) = to.ends::<f32>()
        {
            target.aim_angle_at(ends.end).ok();
        }
        let mut total = None;
        let read_total = |_: &mut dyn Any, id, ledgers: &mut Ledgers| {
            total = ledgers.get(id).map(|ledger| (id, ledger.total()));
        };
        target.edit(&self.place, read_total).ok();
        to.origin = Some(total.map_or(Offset::ZERO, |(id, total)| total - riding(target, id)));
    }

    pub(super) fn show(&mut self, progress: Progress, target: &mut Target) {
        if let Err(missing) = self.write(progress, target)
            && !mem::replace(&mut self.has_warned, true)
        {
            warn!("a tween has nothing to move: there is no `{missing}`");
        }
    }

    fn write(&mut self, progress: Progress, target: &mut Target) -> Result<(), Missing> {
        let place = &self.place;
        match &mut self.motion {
            Motion::To(to) => {
                target.has_ended_track |= !matches!(progress, Progress::Between(_));
                target.edit(place, |value, id, ledgers| {
                    to.write(progress, place, value, ledgers.get_mut(id));
                })?;
            }
            Motion::By(by) => {
                target.edit(place, |value, id, ledgers| {
                    by.write(progress, value, id, ledgers);
                })?;
            }
            Motion::Turn(turn) => target.edit(place, |value, _, _| turn.write(progress, value))?,
            Motion::Shake(_) => return Ok(()),
        }
        if place.has_setter() {
            target.edit(place, |value, id, ledgers| {
                if let Some(ledger) = ledgers.get_mut(id) {
                    ledger.accept(value);
                }
            })?;
        }
        Ok(())
    }

    /// Its way, if that is a line whose ends are known and on which nothing rides.
    pub(super) fn line(&self, ledgers: &Ledgers) -> Option<Line> {
        let Motion::To(to) = &self.motion else {
            return None;
        };
        let field = self.place.transform_field()?;
        let ends = to.ends::<Vec3>()?;
        let is_bare = ledgers
            .get(field.id())
            .is_none_or(|ledger| Some(ledger.total()) == to.origin);
        Line::new(field, ends.start?, ends.end).filter(|_| is_bare)
    }
}

/// Moves a value from one end to the other, beneath any relative motion.
pub(super) struct To {
    ends: Box<dyn Interpolate>,
    /// The total of the field's ledger above which relative motion rides on this track.
    origin: Option<Offset>,
}

impl To {
    pub(super) fn new<V: Tweenable>(start: Option<V>, end: V) -> Self {
        Self {
            ends: Box::new(Ends { start, end }),
            origin: None,
        }
    }

    fn write(
        &mut self,
        progress: Progress,
        place: &Place,
        value: &mut dyn Any,
        ledger: Option<&mut Ledger>,
    ) {
        let origin = self.origin.unwrap_or_default();
        let mut write = |value: &mut dyn Any| {
            place.narrow(value, |value| self.ends.write(progress, value));
        };
        match ledger {
            Some(ledger) => ledger.edit_beneath(value, place.axes(), origin, write),
            None => write(value),
        }
    }

    fn ends<V: Tweenable>(&self) -> Option<&Ends<V>> {
        (&*self.ends as &dyn Any).downcast_ref()
    }
}

impl Clone for To {
    fn clone(&self) -> Self {
        Self {
            ends: self.ends.boxed_clone(),
            origin: self.origin,
        }
    }
}

#[derive(Clone)]
struct Ends<V> {
    /// If not given, taken from the value when the track first plays, and kept for repeats.
    start: Option<V>,
    end: V,
}

/// [`Ends`] of any type.
trait Interpolate: Any + Send + Sync {
    fn write(&mut self, progress: Progress, value: &mut dyn Any);

    fn boxed_clone(&self) -> Box<dyn Interpolate>;
}

impl<V: Tweenable> Interpolate for Ends<V> {
    fn write(&mut self, progress: Progress, value: &mut dyn Any) {
        let value: &mut V = downcast(value);
        let start = self.start.get_or_insert_with(|| value.clone());
        *value = match progress {
            Progress::Start => start.clone(),
            Progress::Between(t) => start.tween_to(&self.end, t),
            Progress::End => self.end.clone(),
        };
    }

    fn boxed_clone(&self) -> Box<dyn Interpolate> {
        Box::new(self.clone())
    }
}

/// Adds a distance to a value, whatever else moves it.
#[derive(Clone)]
pub(super) struct By {
    distance: DVec4,
    axes: Axes,
    /// How much of `distance` is in the value.
    pub(super) added: Offset,
    /// Known once it has played.
    pub(super) field: Option<FieldId>,
}

impl By {
    pub(super) fn new(distance: DVec4, axes: Axes) -> Self {
        Self {
            distance,
            axes,
            added: Offset::ZERO,
            field: None,
        }
    }

    /// What it adds in all.
    pub(super) fn distance(&self) -> Offset {
        self.distance.into()
    }

    fn write(
        &mut self,
        progress: Progress,
        value: &mut dyn Any,
        id: FieldId,
        ledgers: &mut Ledgers,
    ) {
        let wanted = (self.axes.round)(self.distance * f64::from(progress.fraction())).into();
        let ledger = ledgers.get_or_insert_with(id, || Ledger::new(self.axes, value));
        ledger.add(value, wanted - self.added);
        self.added = wanted;
        self.field = Some(id);
    }
}

/// Adds a rotation. The order of rotations matters, so they cannot be summed in a ledger.
#[derive(Clone)]
pub(super) struct Turn {
    scaled_axis: Vec3,
    /// Where something else last put the rotation, and the fraction of this track that was in it.
    anchor: (Quat, f32),
    written: Option<(Quat, f32)>,
}

impl Turn {
    pub(super) fn new(rotation: Quat) -> Self {
        Self {
            scaled_axis: rotation.to_scaled_axis(),
            anchor: default(),
            written: None,
        }
    }

    fn write(&mut self, progress: Progress, value: &mut dyn Any) {
        let rotation: &mut Quat = downcast(value);
        match self.written {
            Some((written, _)) if written == *rotation => {}
            written => self.anchor = (*rotation, written.map_or(0.0, |(_, fraction)| fraction)),
        }
        let (anchor, anchored) = self.anchor;
        let fraction = progress.fraction();
        *rotation = if fraction == anchored {
            anchor
        } else {
            (anchor * Quat::from_scaled_axis(self.scaled_axis * (fraction - anchored))).normalize()
        };
        self.written = Some((*rotation, fraction));
    }
}
