//! NBT, the tree of tagged values inside every Minecraft structure file.

mod read;
mod write;

use std::collections::BTreeMap;

pub(crate) use read::read;
pub(crate) use write::write;

use crate::BuildError;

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
    pub(crate) fn require<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Result<T, BuildError> {
        self.get()
            .ok_or_else(|| BuildError::damaged(format!("`{name}` should be {}", T::DESCRIPTION)))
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

/// Named values, sorted by name so that equal compounds are written as equal bytes.
///
/// A file may hold millions of tiny ones, which a map's nodes would make ten times the size.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Compound(Vec<(String, Nbt)>);

impl Compound {
    /// The field, if it is there and has that type.
    pub(crate) fn get<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Option<T> {
        self.field(name)?.get()
    }

    pub(crate) fn require<'a, T: FromNbt<'a>>(&'a self, name: &str) -> Result<T, BuildError> {
        self.field(name)
            .ok_or_else(|| BuildError::damaged(format!("`{name}` is missing")))?
            .require(name)
    }

    /// The compounds of a list that may be absent.
    pub(crate) fn compounds(&self, name: &str) -> impl Iterator<Item = &Compound> + use<'_> {
        let list: &[Nbt] = self.get(name).unwrap_or_default();
        list.iter().filter_map(Nbt::get)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Nbt> {
        self.search(name).ok().map(|index| &self.0[index].1)
    }

    pub(crate) fn insert(&mut self, name: &str, value: Nbt) {
        match self.search(name) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => self.0.insert(index, (name.to_owned(), value)),
        }
    }

    pub(crate) fn remove(&mut self, name: &str) -> Option<Nbt> {
        self.search(name).ok().map(|index| self.0.remove(index).1)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Nbt)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| key.as_str().cmp(name))
    }
}

/// Of two fields with one name, the later is kept, as in the game.
impl<Name: Into<String>> FromIterator<(Name, Nbt)> for Compound {
    fn from_iter<I: IntoIterator<Item = (Name, Nbt)>>(fields: I) -> Self {
        let named = fields.into_iter().map(|(name, value)| (name.into(), value));
        Self(Vec::from_iter(BTreeMap::from_iter(named)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use fastnbt::Value;

    use super::*;

    fn every_type() -> Compound {
        Compound::from_iter([
            ("byte", Nbt::Byte(-2)),
            ("short", Nbt::Short(-300)),
            ("int", Nbt::Int(70_000)),
            ("long", Nbt::Long(-1 << 40)),
            ("float", Nbt::Float(0.5)),
            ("double", Nbt::Double(-1.25)),
            ("bytes", Nbt::ByteArray(vec![1, 255])),
            ("text", "nul \0 and 🧱".into()),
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
                assert!(matches!(result, Err(BuildError::Truncated)), "at {length}");
            }
        }
    }

    #[test]
    fn agrees_with_fastnbt() {
        let ours = write(&every_type(), Encoding::Big).unwrap();
        let theirs: HashMap<String, Value> = fastnbt::from_bytes(&ours).unwrap();
        assert_eq!(theirs["text"], Value::String("nul \0 and 🧱".to_owned()));
        assert_eq!(theirs["long"], Value::Long(-1 << 40));
        assert_eq!(
            theirs["int list"],
            Value::List(vec![Value::Int(-1), Value::Int(2)])
        );
        let rewritten = fastnbt::to_bytes(&theirs).unwrap();
        assert_eq!(read(&rewritten, Encoding::Big).unwrap(), every_type());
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
            let message = nested(depth).unwrap_err().to_string();
            assert!(message.contains("512 levels"), "{message}");
        }
    }

    #[test]
    fn tiny_values_cannot_exhaust_memory() {
        let count: u32 = 20_000_000;
        let mut bytes = vec![10, 0, 0, id::LIST, 0, 0, id::COMPOUND];
        bytes.extend(count.to_be_bytes());
        bytes.resize(bytes.len() + count as usize + 1, id::END);
        let result = read(&bytes, Encoding::Big);
        assert!(matches!(result, Err(BuildError::TooLarge(_))));
    }
}
