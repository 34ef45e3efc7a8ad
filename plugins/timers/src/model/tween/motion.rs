//! The ways in which a track moves its value.

use std::any::Any;

use bevy::{
    math::{
        DVec4, Quat, Vec3,
        curve::{Curve, EaseFunction},
    },
    utils::default,
};
use serde::{Deserialize, Serialize};

use super::{
    axes::{Axes, AxisConversions},
    offset::{Accumulator, Offset},
    position::{self, Position},
    rotation::compose,
    shake::Shake,
    value::{CopiedValue, Copier, Tweenable, downcast},
};

/// How far along a track is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    /// As if it had not begun. Unlike its start, this undoes a jump to a given first value.
    Before,
    Start,
    /// Already eased, so it may lie outside 0 to 1.
    Between(f32),
    End,
}

impl Progress {
    /// At `at` along a track of that `length`.
    #[inline]
    pub(crate) fn new(at: Position, length: Position, ease: Option<EaseFunction>) -> Self {
        if at == length {
            Self::End
        } else if at == 0 {
            Self::Start
        } else {
            Self::Between(eased(position::nanos(at), position::nanos(length), ease))
        }
    }

    pub(crate) fn fraction(self) -> f32 {
        match self {
            Self::Before | Self::Start => 0.0,
            Self::Between(t) => t,
            Self::End => 1.0,
        }
    }
}

#[inline]
pub(crate) fn eased(elapsed: i64, duration: i64, ease: Option<EaseFunction>) -> f32 {
    let t = elapsed as f32 / duration as f32;
    ease.map_or(t, |ease| ease.sample_unchecked(t))
}

#[derive(Clone)]
pub(crate) enum Motion {
    To(MoveTo),
    By(MoveBy),
    Rotate(RotateBy),
    /// Not written as the timeline plays, but added to the value afterwards.
    Shake(Shake),
}

impl Motion {
    /// Copies the whole field, of which it moves `axes`.
    pub(crate) fn copier(&self, axes: &Axes) -> Copier {
        match (self, axes) {
            (_, Axes::One { vector, .. }) => vector.copy,
            (Self::To(to), _) => to.ends.copier(),
            (Self::By(by), _) => by.conversions.copy,
            (Self::Rotate(_), _) => CopiedValue::of::<Quat>,
            (Self::Shake(shake), _) => shake.conversions.copy,
        }
    }

    /// Whether playing has changed nothing of it since `earlier` was cloned from it.
    pub(crate) fn has_same_progress(&self, earlier: &Self) -> bool {
        let has_start = |to: &MoveTo| to.erased_ends().0.is_some();
        match (self, earlier) {
            (Self::To(one), Self::To(other)) => {
                one.origin == other.origin && has_start(one) == has_start(other)
            }
            (Self::By(one), Self::By(other)) => one.added == other.added,
            (Self::Rotate(one), Self::Rotate(other)) => one == other,
            (Self::Shake(_), Self::Shake(_)) => true,
            _ => false,
        }
    }

    pub(crate) fn heap_size(&self) -> usize {
        match self {
            Self::To(to) => size_of_val(&*to.ends),
            _ => 0,
        }
    }
}

/// Moves a value from one end to the other, beneath any relative motion.
pub(crate) struct MoveTo {
    ends: Box<dyn Interpolate>,
    /// The total of the field's accumulator above which relative motion rides on this track.
    pub(crate) origin: Option<Offset>,
}

impl MoveTo {
    pub(crate) fn new<V: Tweenable>(start: Option<V>, end: V) -> Self {
        Self {
            ends: Box::new(Ends {
                start,
                end,
                found: None,
            }),
            origin: None,
        }
    }

    pub(crate) fn write(
        &mut self,
        progress: Progress,
        axes: &Axes,
        value: &mut dyn Any,
        accumulator: Option<&mut Accumulator>,
    ) {
        let origin = self.origin.unwrap_or_default();
        let mut write = |value: &mut dyn Any| {
            axes.narrow(value, |value| self.ends.write(progress, value));
        };
        match accumulator {
            Some(accumulator) => accumulator.edit_beneath(value, axes.indices(), origin, write),
            None => write(value),
        }
    }

    /// Its ends, if they are of type `V`.
    pub(crate) fn ends<V: Tweenable>(&self) -> Option<&Ends<V>> {
        (&*self.ends as &dyn Any).downcast_ref()
    }

    /// Its start, if that is known, and its end.
    pub(crate) fn erased_ends(&self) -> (Option<&dyn Any>, &dyn Any) {
        self.ends.erased()
    }
}

impl Clone for MoveTo {
    fn clone(&self) -> Self {
        Self {
            ends: self.ends.boxed_clone(),
            origin: self.origin,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Ends<V> {
    /// If not given, taken from the value when the track first plays, and kept for repeats.
    pub(crate) start: Option<V>,
    pub(crate) end: V,
    /// What the field held before the track began, in its present round.
    found: Option<V>,
}

/// [`Ends`] of any type.
trait Interpolate: Any + Send + Sync {
    fn write(&mut self, progress: Progress, value: &mut dyn Any);

    fn erased(&self) -> (Option<&dyn Any>, &dyn Any);

    fn boxed_clone(&self) -> Box<dyn Interpolate>;

    fn copier(&self) -> Copier;
}

impl<V: Tweenable> Interpolate for Ends<V> {
    fn write(&mut self, progress: Progress, value: &mut dyn Any) {
        let value: &mut V = downcast(value);
        let found = self.found.get_or_insert_with(|| value.clone());
        let start = self.start.get_or_insert_with(|| value.clone());
        *value = match progress {
            Progress::Before => found.clone(),
            Progress::Start => {
                found.clone_from(start);
                start.clone()
            }
            Progress::Between(t) => start.tween_to(&self.end, t),
            Progress::End => self.end.clone(),
        };
    }

    fn erased(&self) -> (Option<&dyn Any>, &dyn Any) {
        let start = self.start.as_ref().map(|start| start as &dyn Any);
        (start, &self.end)
    }

    fn boxed_clone(&self) -> Box<dyn Interpolate> {
        Box::new(self.clone())
    }

    fn copier(&self) -> Copier {
        CopiedValue::of::<V>
    }
}

/// Adds a distance to a value, whatever else moves it.
#[derive(Clone)]
pub(crate) struct MoveBy {
    pub(crate) distance: DVec4,
    conversions: AxisConversions,
    /// How much of `distance` is in the value.
    pub(crate) added: Offset,
}

impl MoveBy {
    pub(crate) fn new(distance: DVec4, conversions: AxisConversions) -> Self {
        Self {
            distance,
            conversions,
            added: Offset::ZERO,
        }
    }

    /// What it adds in all.
    pub(crate) fn distance(&self) -> Offset {
        self.distance.into()
    }

    /// An accumulator for the field that it moves, which now holds `value`.
    pub(crate) fn new_accumulator(&self, value: &mut dyn Any) -> Accumulator {
        Accumulator::new(self.conversions, value)
    }

    pub(crate) fn write(
        &mut self,
        progress: Progress,
        value: &mut dyn Any,
        accumulator: &mut Accumulator,
    ) {
        let distance = self.distance * f64::from(progress.fraction());
        let rounded = Offset::from((self.conversions.round)(distance));
        accumulator.add(value, rounded - self.added);
        self.added = rounded;
    }
}

/// Adds a rotation. The order of rotations matters, so they cannot be summed in an accumulator.
///
/// The fields' names are part of the save format.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct RotateBy {
    scaled_axis: Vec3,
    /// Where something else last put the rotation.
    anchor: RotationSample,
    written: Option<RotationSample>,
}

/// A rotation, and the fraction of the track that is in it.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
struct RotationSample {
    rotation: Quat,
    fraction: f32,
}

impl RotateBy {
    pub(crate) fn new(rotation: Quat) -> Self {
        Self {
            scaled_axis: rotation.to_scaled_axis(),
            anchor: default(),
            written: None,
        }
    }

    pub(crate) fn scaled_axis(&self) -> Vec3 {
        self.scaled_axis
    }

    pub(crate) fn write(&mut self, progress: Progress, value: &mut dyn Any) {
        let rotation: &mut Quat = downcast(value);
        if self
            .written
            .is_none_or(|written| written.rotation != *rotation)
        {
            self.anchor = RotationSample {
                rotation: *rotation,
                fraction: self.written.map_or(0.0, |written| written.fraction),
            };
        }

        let fraction = progress.fraction();
        *rotation = if fraction == self.anchor.fraction {
            self.anchor.rotation
        } else {
            let turn = Quat::from_scaled_axis(self.scaled_axis * (fraction - self.anchor.fraction));
            compose(self.anchor.rotation, turn)
        };
        self.written = Some(RotationSample {
            rotation: *rotation,
            fraction,
        });
    }
}
