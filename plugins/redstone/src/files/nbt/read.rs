use super::{Compound, Encoding, Nbt, NbtError, id};

/// The game's own limit.
const MAX_DEPTH: usize = 512;

/// One byte in a file can stand for a whole value in memory, so the file's size is no bound.
const MAX_TREE_MIB: usize = 512;

/// What is left of the memory that the values of one file may take.
#[derive(Debug)]
pub(crate) struct MemoryBudget(usize);

impl Default for MemoryBudget {
    fn default() -> Self {
        Self(MAX_TREE_MIB << 20)
    }
}

impl MemoryBudget {
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), NbtError> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            NbtError::TooLarge(format!("its data needs over {MAX_TREE_MIB} MiB of memory"))
        })?;
        Ok(())
    }
}

/// Reads the root compound, whose name is of no interest.
pub(crate) fn read(bytes: &[u8], encoding: Encoding) -> Result<Compound, NbtError> {
    let mut reader = Reader {
        bytes,
        encoding,
        depth: 0,
        memory: MemoryBudget::default(),
    };
    if reader.byte()? != id::COMPOUND {
        return Err(NbtError::NotNbt);
    }
    reader.name()?;
    reader.nested(Reader::compound)
}

struct Reader<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
    depth: usize,
    memory: MemoryBudget,
}

impl<'a> Reader<'a> {
    fn value(&mut self, kind: u8) -> Result<Nbt, NbtError> {
        Ok(match kind {
            id::BYTE => Nbt::Byte(self.number(i8::from_le_bytes)?),
            id::SHORT => Nbt::Short(self.number(i16::from_le_bytes)?),
            id::INT => Nbt::Int(self.number(i32::from_le_bytes)?),
            id::LONG => Nbt::Long(self.number(i64::from_le_bytes)?),
            id::FLOAT => Nbt::Float(self.number(f32::from_le_bytes)?),
            id::DOUBLE => Nbt::Double(self.number(f64::from_le_bytes)?),
            id::BYTE_ARRAY => Nbt::ByteArray(self.array(u8::from_le_bytes)?),
            id::TEXT => self.text()?,
            id::LIST => self.nested(Self::list)?,
            id::COMPOUND => Nbt::Compound(self.nested(Self::compound)?),
            id::INT_ARRAY => Nbt::IntArray(self.array(i32::from_le_bytes)?),
            id::LONG_ARRAY => Nbt::LongArray(self.array(i64::from_le_bytes)?),
            _ => return Err(NbtError::Damaged(format!("{kind} is no NBT type"))),
        })
    }

    fn nested<T>(&mut self, read: fn(&mut Self) -> Result<T, NbtError>) -> Result<T, NbtError> {
        if self.depth == MAX_DEPTH {
            let cause = format!("its data is nested more than {MAX_DEPTH} levels deep");
            return Err(NbtError::TooLarge(cause));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn compound(&mut self) -> Result<Compound, NbtError> {
        let mut fields = Vec::new();
        loop {
            let kind = self.byte()?;
            if kind == id::END {
                return Ok(fields.into_iter().collect());
            }
            self.memory.spend(size_of::<(String, Nbt)>())?;
            fields.push((self.name()?, self.value(kind)?));
        }
    }

    fn list(&mut self) -> Result<Nbt, NbtError> {
        let kind = self.byte()?;
        if kind == id::INT {
            return Ok(Nbt::IntList(self.array(i32::from_le_bytes)?));
        }
        let count = self.count(1)?;
        self.memory.spend(count.saturating_mul(size_of::<Nbt>()))?;
        let mut values = Vec::with_capacity(count);
        for _ in 0..count {
            values.push(self.value(kind)?);
        }
        Ok(Nbt::List(values))
    }

    fn array<T, const N: usize>(
        &mut self,
        from_le_bytes: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>, NbtError> {
        let length = self.count(N)? * N;
        self.memory.spend(length)?;
        let (numbers, _) = self.take(length)?.as_chunks();
        let number = |bytes: &[u8; N]| from_le_bytes(self.encoding.reorder(*bytes));
        Ok(numbers.iter().map(number).collect())
    }

    /// Reads a length, and checks that the file has room for it before anything is allocated.
    fn count(&mut self, bytes_each: usize) -> Result<usize, NbtError> {
        let count = self.number(i32::from_le_bytes)?;
        let count = usize::try_from(count)
            .map_err(|_| NbtError::Damaged(format!("a list has the length {count}")))?;
        if count > self.bytes.len() / bytes_each {
            return Err(NbtError::Truncated);
        }
        Ok(count)
    }

    fn text(&mut self) -> Result<Nbt, NbtError> {
        let bytes = self.string_bytes()?;
        let text = self.decode(bytes);
        Ok(text.map_or_else(|| Nbt::RawText(bytes.to_vec()), Nbt::Text))
    }

    fn name(&mut self) -> Result<String, NbtError> {
        let bytes = self.string_bytes()?;
        let name = self.decode(bytes);
        Ok(name.unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned()))
    }

    fn string_bytes(&mut self) -> Result<&'a [u8], NbtError> {
        let length = self.number(u16::from_le_bytes)?.into();
        self.memory.spend(length)?;
        self.take(length)
    }

    fn decode(&self, bytes: &[u8]) -> Option<String> {
        match self.encoding {
            Encoding::Little => str::from_utf8(bytes).ok().map(str::to_owned),
            Encoding::Big => cesu8::from_java_cesu8(bytes).ok().map(String::from),
        }
    }

    fn byte(&mut self) -> Result<u8, NbtError> {
        self.number(u8::from_le_bytes)
    }

    fn number<T, const N: usize>(
        &mut self,
        from_le_bytes: impl Fn([u8; N]) -> T,
    ) -> Result<T, NbtError> {
        let (number, rest) = self.bytes.split_first_chunk().ok_or(NbtError::Truncated)?;
        self.bytes = rest;
        Ok(from_le_bytes(self.encoding.reorder(*number)))
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8], NbtError> {
        self.bytes.split_off(..length).ok_or(NbtError::Truncated)
    }
}
