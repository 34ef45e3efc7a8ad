//! Short and exact forms for the numbers of a tween that is stored.
//!
//! Reading and writing take as long as the text is, so the records that every tween has are tuples,
//! and end in a struct of what few tweens have.

use std::num::ParseIntError;

use bevy::{math::DVec4, utils::default};
use serde::{Deserialize, Serialize};

use super::position::{ALL_STEPS, Position, STEP_BITS};

/// A position as text, since not every format has 128 bits: its nanoseconds, and then a colon and
/// its steps unless it is past them all.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct StoredPosition(pub(crate) Position);

impl From<StoredPosition> for String {
    fn from(StoredPosition(position): StoredPosition) -> Self {
        let nanos = position >> STEP_BITS;
        match position & ALL_STEPS {
            ALL_STEPS => nanos.to_string(),
            steps => format!("{nanos}:{steps}"),
        }
    }
}

impl TryFrom<String> for StoredPosition {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<Self, ParseIntError> {
        let (nanos, steps) = match text.split_once(':') {
            Some((nanos, steps)) => (nanos, steps.parse::<u32>()?.into()),
            None => (&*text, ALL_STEPS),
        };
        let start = nanos.parse::<Position>()?.saturating_mul(1 << STEP_BITS);
        Ok(Self(start | steps))
    }
}

/// Four numbers in the shortest form that holds them exactly, without the zeros at their end.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum Numbers {
    Zero,
    F32(Vec<f32>),
    F64(Vec<f64>),
    /// The whole units of an [`Offset`](super::offset::Offset), as text.
    Units(Vec<String>),
}

impl From<DVec4> for Numbers {
    fn from(axes: DVec4) -> Self {
        let axes = axes.to_array();
        let Some(last) = axes.iter().rposition(|axis| axis.to_bits() != 0) else {
            return Self::Zero;
        };
        let axes = &axes[..=last];
        if axes.iter().all(|&axis| f64::from(axis as f32) == axis) {
            Self::F32(axes.iter().map(|&axis| axis as f32).collect())
        } else {
            Self::F64(axes.to_vec())
        }
    }
}

impl TryFrom<Numbers> for DVec4 {
    type Error = &'static str;

    fn try_from(numbers: Numbers) -> Result<Self, Self::Error> {
        let axes = match numbers {
            Numbers::Zero => Some(default()),
            Numbers::F32(axes) => four(axes.into_iter().map(|axis| Some(axis.into()))),
            Numbers::F64(axes) => four(axes.into_iter().map(Some)),
            Numbers::Units(_) => None,
        };
        axes.map(Self::from_array).ok_or(NOT_FOUR_NUMBERS)
    }
}

pub(super) const NOT_FOUR_NUMBERS: &str = "expected up to four numbers";

/// Pads with zeros. Fails if any number is missing, or there are too many.
pub(super) fn four<T: Default>(numbers: impl Iterator<Item = Option<T>>) -> Option<[T; 4]> {
    let mut all: [T; 4] = default();
    for (axis, number) in numbers.enumerate() {
        *all.get_mut(axis)? = number?;
    }
    Some(all)
}

/// Stores a [`DVec4`] as [`Numbers`].
pub(crate) mod axes {
    use bevy::math::DVec4;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Numbers;

    pub(crate) fn serialize<S: Serializer>(axes: &DVec4, output: S) -> Result<S::Ok, S::Error> {
        Numbers::from(*axes).serialize(output)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<DVec4, D::Error> {
        Numbers::deserialize(input)?
            .try_into()
            .map_err(Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tween::{
        offset::Offset,
        position::{ENDLESS, after, before},
    };

    #[test]
    fn numbers_come_back_whole() {
        for axes in [DVec4::ZERO, DVec4::Y * -0.5, DVec4::splat(0.1)] {
            assert_eq!(Numbers::from(axes).try_into(), Ok(axes));
            let wide = Offset::from(axes * 1e15) + Offset::from(axes * 1e-15);
            for offset in [axes.into(), wide] {
                assert_eq!(Numbers::from(offset).try_into(), Ok(offset));
            }
        }
    }

    #[test]
    fn positions_come_back_whole() {
        for position in [0, 1, before(7), after(0, 7), ENDLESS - 1, ENDLESS] {
            let text = String::from(StoredPosition(position));
            assert_eq!(text.try_into(), Ok(StoredPosition(position)));
        }
    }
}
