use super::{Compound, Encoding, Nbt, NbtError, id};

/// Writes `root` under an empty name.
pub(crate) fn write(root: &Compound, encoding: Encoding) -> Result<Vec<u8>, NbtError> {
    let mut writer = Writer {
        bytes: vec![id::COMPOUND, 0, 0],
        encoding,
    };
    writer.compound(root)?;
    Ok(writer.bytes)
}

struct Writer {
    bytes: Vec<u8>,
    encoding: Encoding,
}

impl Writer {
    fn value(&mut self, value: &Nbt) -> Result<(), NbtError> {
        match value {
            Nbt::Byte(number) => self.number(number.to_le_bytes()),
            Nbt::Short(number) => self.number(number.to_le_bytes()),
            Nbt::Int(number) => self.number(number.to_le_bytes()),
            Nbt::Long(number) => self.number(number.to_le_bytes()),
            Nbt::Float(number) => self.number(number.to_le_bytes()),
            Nbt::Double(number) => self.number(number.to_le_bytes()),
            Nbt::ByteArray(bytes) => self.array(bytes, u8::to_le_bytes),
            Nbt::Text(text) => self.text(text)?,
            Nbt::RawText(bytes) => self.string_bytes(bytes)?,
            Nbt::List(values) => {
                self.bytes.push(values.first().map_or(id::END, kind));
                self.count(values.len());
                values.iter().try_for_each(|value| self.value(value))?;
            }
            Nbt::IntList(ints) => {
                self.bytes.push(id::INT);
                self.array(ints, i32::to_le_bytes);
            }
            Nbt::Compound(compound) => self.compound(compound)?,
            Nbt::IntArray(ints) => self.array(ints, i32::to_le_bytes),
            Nbt::LongArray(longs) => self.array(longs, i64::to_le_bytes),
        }
        Ok(())
    }

    fn compound(&mut self, compound: &Compound) -> Result<(), NbtError> {
        for (name, value) in compound.iter() {
            self.bytes.push(kind(value));
            self.text(name)?;
            self.value(value)?;
        }
        self.bytes.push(id::END);
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), NbtError> {
        match self.encoding {
            Encoding::Little => self.string_bytes(text.as_bytes()),
            Encoding::Big => self.string_bytes(&cesu8::to_java_cesu8(text)),
        }
    }

    fn string_bytes(&mut self, bytes: &[u8]) -> Result<(), NbtError> {
        let length = u16::try_from(bytes.len())
            .map_err(|_| NbtError::TooLarge("a text in it is over 65,535 bytes".to_owned()))?;
        self.number(length.to_le_bytes());
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn array<T: Copy, const N: usize>(&mut self, numbers: &[T], to_bytes: impl Fn(T) -> [u8; N]) {
        self.count(numbers.len());
        for &number in numbers {
            self.number(to_bytes(number));
        }
    }

    fn count(&mut self, count: usize) {
        let count = i32::try_from(count).expect("the limits on builds should keep lists short");
        self.number(count.to_le_bytes());
    }

    fn number<const N: usize>(&mut self, le_bytes: [u8; N]) {
        self.bytes.extend(self.encoding.reorder(le_bytes));
    }
}

fn kind(value: &Nbt) -> u8 {
    match value {
        Nbt::Byte(_) => id::BYTE,
        Nbt::Short(_) => id::SHORT,
        Nbt::Int(_) => id::INT,
        Nbt::Long(_) => id::LONG,
        Nbt::Float(_) => id::FLOAT,
        Nbt::Double(_) => id::DOUBLE,
        Nbt::ByteArray(_) => id::BYTE_ARRAY,
        Nbt::Text(_) | Nbt::RawText(_) => id::TEXT,
        Nbt::List(_) | Nbt::IntList(_) => id::LIST,
        Nbt::Compound(_) => id::COMPOUND,
        Nbt::IntArray(_) => id::INT_ARRAY,
        Nbt::LongArray(_) => id::LONG_ARRAY,
    }
}
