//! NBT, the tree of tagged values inside every Minecraft structure file.
//!
//! The NBT crates either read one byte order, or bound neither nesting nor memory.

mod compound;
mod read;
mod write;

pub(crate) use compound::Compound;
pub(crate) use read::{MemoryBudget, read};
pub(crate) use write::write;

/// Why a tree could not be read or written, or lacks what was asked of it.
#[derive(Debug)]
pub(crate) enum NbtError {
    /// The bytes do not begin as a tree does.
    NotNbt,
    Truncated,
    Damaged(String),
    TooLarge(String),
}

/// How numbers and text are laid out in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Bedrock's: little-endian, with UTF-8 text.
    Little,
    /// Java's: big-endian, with modified UTF-8 text.
    Big,
}

impl Encoding {
    /// Turns a number's little-endian bytes into this encoding's, or back.
    fn reorder<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Big {
            bytes.reverse();
        }
        bytes
    }
}

/// The type bytes.
mod id {
    pub const END: u8 = 0;
    pub const BYTE: u8 = 1;
    pub const SHORT: u8 = 2;
    pub const INT: u8 = 3;
    pub const LONG: u8 = 4;
    pub const FLOAT: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const BYTE_ARRAY: u8 = 7;
    pub const TEXT: u8 = 8;
    pub const LIST: u8 = 9;
    pub const COMPOUND: u8 = 10;
    pub const INT_ARRAY: u8 = 11;
    pub const LONG_ARRAY: u8 = 12;
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Nbt {
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    ByteArray(Vec<u8>),
    Text(String),
    /// A string that is not text. Bedrock keeps binary keys in some.
    RawText(Vec<u8>),
    /// Values of one type, which is not `Int`.
    List(Vec<Nbt>),
    /// A list of ints, held flat because Bedrock stores two of them for every cell.
    IntList(Vec<i32>),
    Compound(Compound),
    IntArray(Vec<i32>),
    LongArray(Vec<i64>),
}

/// A type that an [`Nbt`] value can be read as. Writers disagree on the width of numbers and on
/// lists against arrays, so each type accepts all of its spellings.
pub(crate) trait FromNbt<'a>: Sized {
    const DESCRIPTION: &'static str;

    fn from_nbt(nbt: &'a Nbt) -> Option<Self>;
}

macro_rules! from_nbt {
    ($($type:ty, $description:literal, { $($pattern:pat => $value:expr),+ })+) => {$(
        impl<'a> FromNbt<'a> for $type {
            const DESCRIPTION: &'static str = $description;

            fn from_nbt(nbt: &'a Nbt) -> Option<Self> {
                match nbt {
                    $($pattern => Some($value),)+
                    _ => None,
                }
            }
        }
    )+};
}

from_nbt! {
    i32, "a whole number", {
        Nbt::Byte(number) => i32::from(*number),
        Nbt::Short(number) => i32::from(*number),
        Nbt::Int(number) => *number,
        Nbt::Long(number) => i32::try_from(*number).ok()?
    }
    &'a str, "text", { Nbt::Text(text) => text }
    &'a [u8], "an array of bytes", { Nbt::ByteArray(bytes) => bytes }
    &'a [i32], "a list of ints", { Nbt::IntList(ints) | Nbt::IntArray(ints) => ints }
    &'a [i64], "an array of longs", { Nbt::LongArray(longs) => longs }
    &'a [Nbt], "a list", { Nbt::List(values) => values }
    &'a Compound, "a compound", { Nbt::Compound(compound) => compound }
}

impl Nbt {
    pub(crate) fn get<'a, T: FromNbt<'a>>(&'a self) -> Option<T> {
        T::from_nbt(self)
    }

    /// Like [`get`](Self::get), with an error that calls the value `name`.
    pub(crate) fn require<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Result<T, NbtError> {
        self.get().ok_or_else(|| wrong_type::<T>(name))
    }

    /// The fields, with an error that calls the value `name` if it is not a compound.
    pub(crate) fn into_compound(self, name: &str) -> Result<Compound, NbtError> {
        match self {
            Self::Compound(compound) => Ok(compound),
            _ => Err(wrong_type::<&Compound>(name)),
        }
    }

    /// The values, with an error that calls the value `name` if it is not a list.
    pub(crate) fn into_list(self, name: &str) -> Result<Vec<Self>, NbtError> {
        match self {
            Self::List(values) => Ok(values),
            Self::IntList(ints) if ints.is_empty() => Ok(Vec::new()),
            _ => Err(wrong_type::<&[Self]>(name)),
        }
    }

    /// Whether it is a text, a list or a compound with nothing in it.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::List(values) => values.is_empty(),
            Self::IntList(ints) => ints.is_empty(),
            Self::Compound(compound) => compound.is_empty(),
            _ => false,
        }
    }

    /// The bytes that it holds outside itself, as the reader counts them.
    fn memory(&self) -> usize {
        match self {
            Self::ByteArray(bytes) | Self::RawText(bytes) => bytes.len(),
            Self::Text(text) => text.len(),
            Self::List(values) => {
                size_of_val(values.as_slice()) + values.iter().map(Self::memory).sum::<usize>()
            }
            Self::IntList(ints) | Self::IntArray(ints) => size_of_val(ints.as_slice()),
            Self::Compound(compound) => compound.memory(),
            Self::LongArray(longs) => size_of_val(longs.as_slice()),
            _ => 0,
        }
    }
}

fn wrong_type<'a, T: FromNbt<'a>>(name: &str) -> NbtError {
    NbtError::Damaged(format!("`{name}` should be {}", T::DESCRIPTION))
}

impl From<Compound> for Nbt {
    fn from(compound: Compound) -> Self {
        Self::Compound(compound)
    }
}

impl From<&str> for Nbt {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<const N: usize> From<[(&str, Nbt); N]> for Nbt {
    fn from(fields: [(&str, Nbt); N]) -> Self {
        Self::Compound(fields.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use fastnbt::Value;

    use super::*;

    fn every_type() -> Compound {
        Compound::from([
            ("byte", Nbt::Byte(-2)),
            ("short", Nbt::Short(-300)),
            ("int", Nbt::Int(70_000)),
            ("long", Nbt::Long(-1 << 40)),
            ("float", Nbt::Float(0.5)),
            ("double", Nbt::Double(-1.25)),
            ("bytes", Nbt::ByteArray(vec![1, 255])),
            ("text", "nul \0 and 🧱".into()),
            ("raw", Nbt::RawText(vec![0, 0xff, 0x80])),
            ("list", Nbt::List(vec![[("a", Nbt::Byte(1))].into()])),
            ("empty", Nbt::List(vec![])),
            ("int list", Nbt::IntList(vec![-1, 2])),
            ("ints", Nbt::IntArray(vec![3, -4])),
            ("longs", Nbt::LongArray(vec![5, -6])),
        ])
    }

    #[test]
    fn round_trip_and_every_truncation() {
        for encoding in [Encoding::Little, Encoding::Big] {
            let bytes = write(&every_type(), encoding).unwrap();
            assert_eq!(read(&bytes, encoding).unwrap(), every_type());
            for length in 0..bytes.len() {
                let result = read(&bytes[..length], encoding);
                assert!(matches!(result, Err(NbtError::Truncated)), "at {length}");
            }
        }
    }

    #[test]
    fn agrees_with_fastnbt() {
        let mut sample = every_type();
        sample.remove("raw");
        let ours = write(&sample, Encoding::Big).unwrap();
        let theirs: HashMap<String, Value> = fastnbt::from_bytes(&ours).unwrap();
        assert_eq!(theirs["text"], Value::String("nul \0 and 🧱".to_owned()));
        assert_eq!(theirs["long"], Value::Long(-1 << 40));
        assert_eq!(
            theirs["int list"],
            Value::List(vec![Value::Int(-1), Value::Int(2)])
        );
        let rewritten = fastnbt::to_bytes(&theirs).unwrap();
        assert_eq!(read(&rewritten, Encoding::Big).unwrap(), sample);
    }

    #[test]
    fn a_declared_length_reserves_nothing() {
        for element in [id::BYTE, id::INT, id::LIST, id::COMPOUND, id::END] {
            let bytes = [10, 0, 0, id::LIST, 0, 0, element, 0x7f, 0xff, 0xff, 0xff, 0];
            assert!(read(&bytes, Encoding::Big).is_err(), "type {element}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let nested = |depth| {
            let bytes = [[id::COMPOUND, 0, 0].repeat(depth), vec![id::END; depth]].concat();
            read(&bytes, Encoding::Little)
        };
        assert!(nested(512).is_ok());
        for depth in [513, 1_000_000] {
            let error = nested(depth).unwrap_err();
            assert!(matches!(error, NbtError::TooLarge(cause) if cause.contains("512 levels")));
        }
    }

    #[test]
    fn tiny_values_cannot_exhaust_memory() {
        let count: u32 = 20_000_000;
        let mut bytes = vec![10, 0, 0, id::LIST, 0, 0, id::COMPOUND];
        bytes.extend(count.to_be_bytes());
        bytes.resize(bytes.len() + count as usize + 1, id::END);
        let result = read(&bytes, Encoding::Big);
        assert!(matches!(result, Err(NbtError::TooLarge(_))));
    }
}
