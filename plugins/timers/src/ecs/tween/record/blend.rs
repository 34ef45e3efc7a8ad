//! The stored form of what tweens keep of their target.

use serde::{Deserialize, Serialize};

use super::{RecordError, field::FieldRecord};
use crate::{
    ecs::tween::{
        blend_state::BlendState,
        lens::{Field, FieldId},
        value::{Value, ValueType},
    },
    model::{
        is_default,
        tween::{
            angle::UnwrappedAngle,
            offset::{Accumulator, AccumulatorRecord, Offset},
        },
    },
};

/// A [`BlendState`], without the fields that closures pick.
#[derive(Serialize, Deserialize, Debug)]
pub(crate) struct BlendRecord {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sums: Vec<(FieldRecord, AccumulatorRecord)>,
    #[serde(default, skip_serializing_if = "is_default")]
    angle: Option<UnwrappedAngle>,
    /// A scene has the originals here, and a saved game what those fields hold now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<(FieldRecord, Value)>,
    /// What tweens that were not saved had added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unsaved: Vec<(FieldRecord, Offset)>,
}

/// What a [`BlendRecord`] holds.
#[derive(Default)]
pub(crate) struct LoadedBlend {
    /// It has no originals.
    pub(crate) state: BlendState,
    pub(crate) values: Vec<(FieldId, Value)>,
    pub(crate) unsaved: Vec<(FieldId, Offset)>,
}

impl BlendRecord {
    pub(crate) fn new(
        state: &BlendState,
        values: impl Iterator<Item = (FieldId, Value)>,
        unsaved: Vec<(FieldId, Offset)>,
    ) -> Self {
        let sums = state.accumulators.iter();
        Self {
            sums: store(sums.map(|(id, sum)| (*id, sum.to_record()))),
            angle: state.angle,
            values: store(values),
            unsaved: store(unsaved),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sums.is_empty() && self.angle.is_none() && self.values.is_empty()
    }

    pub(crate) fn load(&self) -> Result<LoadedBlend, RecordError> {
        let sums = load(&self.sums, |sum, value_type| {
            Some(Accumulator::from_record(value_type.conversions()?, sum))
        })?;
        let values = load(&self.values, |&value, value_type| {
            value.fits(value_type).then_some(value)
        })?;
        let unsaved = load(&self.unsaved, |&offset, _| Some(offset))?;
        // A rotation has the id of its angle, and no transform is among the values.
        if values.iter().any(|(id, _)| id.is_transform()) {
            return Err(RecordError::Mismatch);
        }
        Ok(LoadedBlend {
            state: BlendState {
                accumulators: sums.into(),
                angle: self.angle,
                ..BlendState::default()
            },
            values,
            unsaved,
        })
    }
}

fn store<T>(entries: impl IntoIterator<Item = (FieldId, T)>) -> Vec<(FieldRecord, T)> {
    entries
        .into_iter()
        .filter_map(|(id, entry)| Some((FieldRecord::new(&Field::from_id(id)?).ok()?, entry)))
        .collect()
}

fn load<Stored, T>(
    entries: &[(FieldRecord, Stored)],
    read: impl Fn(&Stored, ValueType) -> Option<T>,
) -> Result<Vec<(FieldId, T)>, RecordError> {
    let load_one = |(field, stored): &(FieldRecord, Stored)| {
        let (field, value_type) = field.to_field()?;
        let entry = field.id().zip(read(stored, value_type));
        entry.ok_or(RecordError::Mismatch)
    };
    entries.iter().map(load_one).collect()
}
