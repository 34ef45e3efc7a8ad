//! The values that scripts compute with. Start at [`ScriptValue`]; [`format`](mod@format) writes
//! them as text.

mod format;

use std::{fmt, hash::Hash, mem, ops::Range, sync::Arc};

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use bevy_tickwork_core::Checksummer;
use serde::{Deserialize, Serialize};

pub(crate) use self::format::{DisplayValue, format_composite};

/// The longest string that a script can build, so that doubling one in a loop cannot fill memory.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;

/// Above this, an `f64` no longer holds every whole number.
const MAX_EXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The magnitudes at which a fraction is still one when it is shortened to 32 bits.
const SHORTENED: Range<f64> = f32::MIN_POSITIVE as f64..(1 << (f32::MANTISSA_DIGITS - 1)) as f64;

/// The value of a variable, an argument or a markup property.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[reflect(opaque)]
#[reflect(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScriptValue {
    /// A number. Yarn rounds it to 32 bits whenever it computes or compares.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// True or false.
    Bool(bool),
}

impl ScriptValue {
    /// Which kind of value this is.
    pub fn value_type(&self) -> ValueType {
        match self {
            Self::Number(_) => ValueType::Number,
            Self::Text(_) => ValueType::Text,
            Self::Bool(_) => ValueType::Bool,
        }
    }

    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        mem::discriminant(self).hash(sum);
        match self {
            Self::Number(number) => sum.write_float(*number),
            Self::Text(text) => text.hash(sum),
            Self::Bool(is_true) => is_true.hash(sum),
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The string, if this is one.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether a condition with this value holds: all but `false`, 0 and the empty string do.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::Bool(value) => *value,
        }
    }

    /// This as a number: a boolean is 0 or 1, and a string has to spell one.
    pub(crate) fn to_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text
                .trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite()),
            Self::Bool(value) => Some(f64::from(*value)),
        }
    }

    /// This as the operand of arithmetic. A boolean counts as 0 or 1, so that a flag which was
    /// never set, and so is 0, equals `false`.
    ///
    /// `user` is the operator or function that the error names.
    pub(crate) fn to_operand(&self, user: &str) -> Result<f64, String> {
        match *self {
            Self::Number(number) => Ok(number),
            Self::Bool(value) => Ok(value.into()),
            Self::Text(_) => Err(format!(
                "`{user}` needs a number, but got {}",
                self.quoted()
            )),
        }
    }

    /// This as a boolean: a string has to spell one.
    pub(crate) fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
            other => Some(other.is_true()),
        }
    }

    /// This as a string, the way that a line shows it.
    pub(crate) fn to_text(&self) -> Arc<str> {
        match self {
            Self::Text(text) => text.clone(),
            other => other.to_string().into(),
        }
    }

    /// This as a script would write it, for messages.
    pub(crate) fn quoted(&self) -> String {
        match self {
            Self::Text(text) => format!("{text:?}"),
            Self::Bool(value) => value.to_string(),
            Self::Number(_) => self.to_string(),
        }
    }
}

/// As an `.adv` line shows it: whole numbers in full, fractions to about seven digits, `True` and
/// `False`.
impl fmt::Display for ScriptValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(n) if n.abs() < MAX_EXACT_INTEGER && n as i64 as f64 == n => {
                (n as i64).fmt(f)
            }
            Self::Number(f64::INFINITY) => f.pad("Infinity"),
            Self::Number(f64::NEG_INFINITY) => f.pad("-Infinity"),
            Self::Number(n) if SHORTENED.contains(&n.abs()) => (n as f32).fmt(f),
            Self::Number(n) => n.fmt(f),
            Self::Text(ref text) => f.pad(text),
            Self::Bool(value) => f.pad(if value { "True" } else { "False" }),
        }
    }
}

macro_rules! number_conversions {
    ($($number:ty),*) => {$(
        impl From<$number> for ScriptValue {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
number_conversions!(f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl From<bool> for ScriptValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for ScriptValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for ScriptValue {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

/// The kinds of [`ScriptValue`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueType {
    /// [`ScriptValue::Number`].
    Number,
    /// [`ScriptValue::Text`].
    Text,
    /// [`ScriptValue::Bool`].
    Bool,
}

impl ValueType {
    /// 0, the empty string or `false`.
    pub fn default_value(self) -> ScriptValue {
        match self {
            Self::Number => ScriptValue::Number(0.0),
            Self::Text => "".into(),
            Self::Bool => ScriptValue::Bool(false),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "number",
            Self::Text => "string",
            Self::Bool => "bool",
        })
    }
}

/// The width of the floats that an operator works in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The nearest number of this width.
    #[inline(always)]
    pub fn round(self, number: f64) -> f64 {
        match self {
            Self::Single => f64::from(number as f32),
            Self::Double => number,
        }
    }
}
