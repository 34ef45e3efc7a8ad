//! The sum of the relative motion on a field, which lets tweens share it.
//!
//! Offsets are summed in fixed point. The sum is then the same in any order and in any number of
//! steps, so it does not depend on the frame rate, and what goes there and back leaves no trace.

use std::{
    any::Any,
    array,
    iter::Sum,
    ops::{Add, Range, Sub},
};

use bevy::math::{DVec4, Quat};
use serde::{Deserialize, Serialize};

use super::{
    axes::{Axes, AxisConversions},
    rotation::compose,
    stored::{NOT_FOUR_NUMBERS, Numbers, axes, four},
};

/// A distance along each of four axes, in units of 2⁻⁶⁴.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(into = "Numbers", try_from = "Numbers")]
pub(crate) struct Offset([i128; 4]);

impl Offset {
    pub(crate) const ZERO: Self = Self([0; 4]);
    const UNITS: f64 = (1_u128 << 64) as f64;

    /// The nearest offset that lies between zero and `limit` on each axis.
    pub(crate) fn within(self, limit: Self) -> Self {
        self.zip(limit, |units, limit| {
            units.clamp(limit.min(0), limit.max(0))
        })
    }

    fn zip(self, other: Self, combine: impl Fn(i128, i128) -> i128) -> Self {
        Self(array::from_fn(|axis| combine(self.0[axis], other.0[axis])))
    }
}

impl From<DVec4> for Offset {
    fn from(distance: DVec4) -> Self {
        Self(distance.to_array().map(|axis| (axis * Self::UNITS) as i128))
    }
}

impl From<Offset> for DVec4 {
    fn from(offset: Offset) -> Self {
        Self::from_array(offset.0.map(|units| units as f64 / Offset::UNITS))
    }
}

impl From<Offset> for Numbers {
    fn from(offset: Offset) -> Self {
        let distance = DVec4::from(offset);
        if Offset::from(distance) == offset {
            distance.into()
        } else {
            Self::Units(offset.0.iter().map(i128::to_string).collect())
        }
    }
}

impl TryFrom<Numbers> for Offset {
    type Error = &'static str;

    fn try_from(numbers: Numbers) -> Result<Self, Self::Error> {
        let Numbers::Units(axes) = numbers else {
            return DVec4::try_from(numbers).map(Self::from);
        };
        let units = four(axes.iter().map(|units| units.parse().ok()));
        units.map(Self).ok_or(NOT_FOUR_NUMBERS)
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, i128::wrapping_add)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, i128::wrapping_sub)
    }
}

impl Sum for Offset {
    fn sum<I: Iterator<Item = Self>>(offsets: I) -> Self {
        offsets.fold(Self::ZERO, Add::add)
    }
}

/// A field's value as the place where it was last put, plus the relative motion since.
#[derive(Debug, Clone)]
pub(crate) struct Accumulator {
    conversions: AxisConversions,
    /// All the relative motion so far.
    total: Offset,
    /// Where the game, or a tween that goes to a value, last put each axis.
    anchor: DVec4,
    /// The part of `total` that `anchor` already holds.
    anchored: Offset,
    /// What the field was left at. An axis that differs has been moved by something else.
    written: DVec4,
}

/// An [`Accumulator`]'s `total`, `anchor`, `anchored` and `written`.
#[derive(Serialize, Deserialize, Debug, Clone, Copy)]
pub(crate) struct AccumulatorRecord(
    Offset,
    #[serde(with = "axes")] DVec4,
    Offset,
    #[serde(with = "axes")] DVec4,
);

impl Accumulator {
    pub(crate) fn new(conversions: AxisConversions, value: &mut dyn Any) -> Self {
        let value = (conversions.read)(value);
        Self {
            conversions,
            total: Offset::ZERO,
            anchor: value,
            anchored: Offset::ZERO,
            written: value,
        }
    }

    pub(crate) fn from_record(conversions: AxisConversions, record: &AccumulatorRecord) -> Self {
        let AccumulatorRecord(total, anchor, anchored, written) = *record;
        Self {
            conversions,
            total,
            anchor,
            anchored,
            written,
        }
    }

    pub(crate) fn to_record(&self) -> AccumulatorRecord {
        AccumulatorRecord(self.total, self.anchor, self.anchored, self.written)
    }

    pub(crate) fn total(&self) -> Offset {
        self.total
    }

    /// Moves `value` on by `step`.
    pub(crate) fn add(&mut self, value: &mut dyn Any, step: Offset) {
        self.anchor_outside_changes(value);
        self.total = self.total + step;
        self.write(value, self.total);
    }

    /// Lets `edit` see and set the axes `moved` of `value` as they are without the relative motion
    /// since the total was `origin`, and then puts that motion back on top.
    pub(crate) fn edit_beneath(
        &mut self,
        value: &mut dyn Any,
        moved: Range<usize>,
        origin: Offset,
        edit: impl FnOnce(&mut dyn Any),
    ) {
        // A whole rotation shares the accumulator of its angle about Z.
        if let Some(rotation) = value.downcast_mut::<Quat>() {
            let turn = Quat::from_rotation_z(DVec4::from(self.total - origin).x as f32);
            *rotation = compose(turn.inverse(), *rotation);
            edit(rotation);
            *rotation = compose(turn, *rotation);
            return;
        }
        self.anchor_outside_changes(value);
        self.write(value, origin);
        edit(value);
        let edited = (self.conversions.read)(value);
        for axis in moved {
            self.anchor[axis] = edited[axis];
            self.anchored.0[axis] = origin.0[axis];
        }
        self.write(value, self.total);
    }

    /// Takes `value` for what was last written, where a setter has rounded or clamped that.
    pub(crate) fn accept(&mut self, value: &mut dyn Any) {
        self.written = (self.conversions.read)(value);
    }

    /// Anchors each axis that something else has moved.
    fn anchor_outside_changes(&mut self, value: &mut dyn Any) {
        let value = (self.conversions.read)(value);
        for axis in Axes::All.indices() {
            if value[axis] != self.written[axis] {
                self.anchor[axis] = value[axis];
                self.anchored.0[axis] = self.total.0[axis];
            }
        }
    }

    fn write(&mut self, value: &mut dyn Any, total: Offset) {
        (self.conversions.write)(value, self.anchor + DVec4::from(total - self.anchored));
        self.accept(value);
    }
}
