//! The stored form of a track.

use bevy::{math::DVec4, reflect::TypeRegistry};
use serde::{Deserialize, Serialize};

use super::{RecordError, field::FieldRecord};
use crate::{
    Seconds,
    ecs::tween::{
        lens::{Field, Lens},
        track::Track,
        value::{Value, ValueType},
    },
    model::tween::{
        axes::Axes,
        motion::{Motion, MoveBy, RotateBy},
        offset::Offset,
        shake::Shake,
        stored::axes,
    },
};

/// A field, its motion, and the one axis that moves unless all do.
#[derive(Serialize, Deserialize, Debug)]
pub(super) struct TrackRecord(
    FieldRecord,
    MotionRecord,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<usize>,
);

#[derive(Serialize, Deserialize, Debug)]
enum MotionRecord {
    /// The start if it is known, the end, and the origin once it has started.
    To(Option<Value>, Value, Option<Offset>),
    /// Short for the usual `To`, which has started with no relative motion beneath it.
    Between(Value, Value),
    /// The distance, and how much of it is in the value.
    By(#[serde(with = "axes")] DVec4, Offset),
    Rotate(RotateBy),
    /// The amplitude and the seed.
    Shake(#[serde(with = "axes")] DVec4, u64),
}

impl TrackRecord {
    pub(super) fn new(track: &Track, registry: &TypeRegistry) -> Result<Self, RecordError> {
        let Lens { field, axes } = &track.lens;
        let stored_field = FieldRecord::new(field)?;
        check_registration(field, registry)?;
        let motion = match &track.motion {
            Motion::To(to) => {
                let read = |end| Value::read(end).ok_or(RecordError::UnstoredValue(field.name()));
                let (start, end) = to.erased_ends();
                match (start.map(read).transpose()?, to.origin) {
                    (Some(start), Some(Offset::ZERO)) => MotionRecord::Between(start, read(end)?),
                    (start, origin) => MotionRecord::To(start, read(end)?, origin),
                }
            }
            Motion::By(by) => MotionRecord::By(by.distance, by.added),
            Motion::Rotate(turn) => MotionRecord::Rotate(turn.clone()),
            Motion::Shake(shake) => MotionRecord::Shake(shake.amplitude, shake.seed),
        };
        let axis = match *axes {
            Axes::All => None,
            Axes::One { index, .. } => Some(index),
        };
        Ok(Self(stored_field, motion, axis))
    }

    pub(super) fn to_track(
        &self,
        duration: Seconds,
        registry: &TypeRegistry,
    ) -> Result<Track, RecordError> {
        let Self(field, motion, axis) = self;
        let (field, whole_type) = field.to_field()?;
        check_registration(&field, registry)?;
        let conversions = || whole_type.conversions().ok_or(RecordError::Mismatch);
        let (axes, moved_type) = match *axis {
            None => (Axes::All, whole_type),
            Some(index) if Axes::All.indices().contains(&index) => {
                let vector = conversions()?;
                (Axes::One { index, vector }, ValueType::F32)
            }
            Some(_) => return Err(RecordError::Mismatch),
        };

        let move_to = |start: Option<Value>, end: Value, origin| {
            let fits = start.iter().chain([&end]).all(|end| end.fits(moved_type));
            let mut to = end
                .move_from(start)
                .filter(|_| fits)
                .ok_or(RecordError::Mismatch)?;
            to.origin = origin;
            Ok::<_, RecordError>(Motion::To(to))
        };
        let motion = match *motion {
            MotionRecord::To(start, end, origin) => move_to(start, end, origin)?,
            MotionRecord::Between(start, end) => move_to(Some(start), end, Some(Offset::ZERO))?,
            MotionRecord::By(distance, added) => {
                let mut by = MoveBy::new(distance, conversions()?);
                by.added = added;
                Motion::By(by)
            }
            MotionRecord::Rotate(ref turn) if moved_type == ValueType::Quat => {
                Motion::Rotate(turn.clone())
            }
            MotionRecord::Rotate(_) => return Err(RecordError::Mismatch),
            MotionRecord::Shake(amplitude, seed) => {
                Motion::Shake(Shake::new(amplitude, conversions()?, duration, seed))
            }
        };
        Ok(Track::new(Lens { field, axes }, motion))
    }
}

fn check_registration(field: &Field, registry: &TypeRegistry) -> Result<(), RecordError> {
    match field {
        Field::Path(field) => Ok(field.check(registry)?),
        _ => Ok(()),
    }
}
