//! A value of any [`Additive`] type as four numbers, and the choice of one of them.

use std::{any::Any, ops::Range};

use bevy::math::DVec4;

use super::value::{Additive, CopiedValue, Copier, downcast};

/// The conversions of an [`Additive`] type, with that type erased.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AxisConversions {
    pub(crate) read: fn(&mut dyn Any) -> DVec4,
    pub(crate) write: fn(&mut dyn Any, DVec4),
    /// Rounds to what the type can hold.
    pub(crate) round: fn(DVec4) -> DVec4,
    pub(crate) copy: Copier,
}

impl AxisConversions {
    pub(crate) fn of<V: Additive>() -> Self {
        Self {
            read: |value| downcast::<V>(value).to_axes(),
            write: |value, axes| *downcast(value) = V::from_axes(axes),
            round: |axes| V::from_axes(axes).to_axes(),
            copy: CopiedValue::of::<V>,
        }
    }
}

/// The part of a field that a track moves.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Axes {
    All,
    /// One number of a vector, which has these conversions.
    One {
        index: usize,
        vector: AxisConversions,
    },
}

impl Axes {
    pub(crate) fn indices(&self) -> Range<usize> {
        match *self {
            Self::All => 0..4,
            Self::One { index, .. } => index..index + 1,
        }
    }

    /// Turns a `distance` in this part into one in the whole field.
    pub(crate) fn widen(&self, distance: DVec4) -> DVec4 {
        match *self {
            Self::All => distance,
            Self::One { index, .. } => DVec4::AXES[index] * distance.x,
        }
    }

    /// Calls `edit` with this part of the whole field's `value`.
    pub(crate) fn narrow(&self, value: &mut dyn Any, edit: impl FnOnce(&mut dyn Any)) {
        let Self::One { index, vector } = *self else {
            edit(value);
            return;
        };
        let mut numbers = (vector.read)(value);
        let mut number = numbers[index] as f32;
        edit(&mut number);
        numbers[index] = number.into();
        (vector.write)(value, numbers);
    }
}
