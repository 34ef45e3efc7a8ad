//! The structure files of both editions.

mod java_structure;
mod litematic;
mod mcstructure;
mod sponge;
mod structure;

use std::{
    fmt,
    io::{self, Read, Write},
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
pub(crate) use mcstructure::PAIR_OFFSET;
pub(crate) use structure::Structure;
use thiserror::Error;

use crate::{
    Rules,
    nbt::{self, Compound, Encoding},
};

/// The most that a file may hold, packed or unpacked.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A kind of file that holds a [`Build`](crate::Build).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildFormat {
    /// `.mcstructure`, from Bedrock's structure block. Read and written.
    Mcstructure,
    /// `.schem`, the Sponge schematic. Versions 1 to 3 are read, and 3 is written.
    Schem,
    /// `.litematic`, from the Litematica mod. Read only.
    Litematic,
    /// `.nbt`, from Java's structure block. Read only.
    JavaStructure,
}

impl BuildFormat {
    pub(crate) const ALL: [Self; 4] = [
        Self::Mcstructure,
        Self::Schem,
        Self::Litematic,
        Self::JavaStructure,
    ];

    /// The format that the path's extension names, in any letter case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        (Self::ALL.into_iter()).find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The file extension, without its dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Mcstructure => "mcstructure",
            Self::Schem => "schem",
            Self::Litematic => "litematic",
            Self::JavaStructure => "nbt",
        }
    }

    fn of_contents(root: &Compound) -> Result<Self, BuildError> {
        let has = |name| root.field(name).is_some();
        if has("structure") {
            Ok(Self::Mcstructure)
        } else if has("Regions") {
            Ok(Self::Litematic)
        } else if has("blocks") {
            Ok(Self::JavaStructure)
        } else if has("Materials") {
            Err(BuildError::Unsupported(
                "it is an MCEdit `.schematic`, with numbered blocks; save it again as `.schem`"
                    .to_owned(),
            ))
        } else if has("Schematic") || has("Width") {
            Ok(Self::Schem)
        } else {
            Err(BuildError::NotABuild)
        }
    }
}

/// The extension, with its dot.
impl fmt::Display for BuildFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extension())
    }
}

/// Why a [`Build`](crate::Build) could not be read or written.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum BuildError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The contents are in none of the formats.
    #[error("the file is not a `.mcstructure`, `.schem`, `.litematic` or structure `.nbt`")]
    NotABuild,
    /// The extension names one format and the contents are in another.
    #[error("the file is named `{named}` but is really a `{found}`; rename it")]
    Mislabelled {
        /// The format that the extension names.
        named: BuildFormat,
        /// The format of the contents.
        found: BuildFormat,
    },
    /// The file ends too soon.
    #[error("the file is cut short")]
    Truncated,
    /// The contents are garbled or contradict each other.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// The build is beyond one of the limits on size and nesting.
    #[error("the build is too large: {0}")]
    TooLarge(String),
    /// The file is of a version or a kind that is not read.
    #[error("the file cannot be read: {0}")]
    Unsupported(String),
    /// The name or format to be written is not one of the two that can be.
    #[error("only `.mcstructure` and `.schem` files can be written")]
    NotWritable,
}

impl BuildError {
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }

    fn oversized_file() -> Self {
        Self::TooLarge(format!("it unpacks to over {} MiB", MAX_FILE_BYTES >> 20))
    }
}

/// Reads a file whose name says that it is `named`, if it says anything.
pub(crate) fn read(bytes: &[u8], named: Option<BuildFormat>) -> Result<Structure, BuildError> {
    let root = read_root(bytes, named)?;
    let found = BuildFormat::of_contents(&root)?;
    if let Some(named) = named.filter(|&named| named != found) {
        return Err(BuildError::Mislabelled { named, found });
    }
    match found {
        BuildFormat::Mcstructure => mcstructure::read(&root),
        BuildFormat::Schem => sponge::read(&root),
        BuildFormat::Litematic => litematic::read(&root),
        BuildFormat::JavaStructure => java_structure::read(&root),
    }
}

fn read_root(bytes: &[u8], named: Option<BuildFormat>) -> Result<Compound, BuildError> {
    check_size(bytes.len() as u64)?;
    if bytes.starts_with(&GZIP_MAGIC) {
        return nbt::read(&unpack(bytes)?, Encoding::Big);
    }
    let (likely, other) = match named {
        None | Some(BuildFormat::Mcstructure) => (Encoding::Little, Encoding::Big),
        Some(_) => (Encoding::Big, Encoding::Little),
    };
    nbt::read(bytes, likely).or_else(|error| nbt::read(bytes, other).map_err(|_| error))
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>, BuildError> {
    let mut bytes = Vec::new();
    let mut decoder = GzDecoder::new(packed).take(MAX_FILE_BYTES + 1);
    match decoder.read_to_end(&mut bytes) {
        Ok(length) => check_size(length as u64).map(|()| bytes),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(BuildError::Truncated),
        Err(error) => Err(BuildError::damaged(error.to_string())),
    }
}

pub(crate) fn check_size(bytes: u64) -> Result<(), BuildError> {
    if bytes > MAX_FILE_BYTES {
        return Err(BuildError::oversized_file());
    }
    Ok(())
}

/// Writes a file in the format of the structure's edition.
pub(crate) fn write(structure: &Structure) -> Result<Vec<u8>, BuildError> {
    let encode = |root, encoding| {
        let bytes = nbt::write(&root, encoding)?;
        check_size(bytes.len() as u64).map(|()| bytes)
    };
    match structure.edition {
        Rules::Bedrock => encode(mcstructure::write(structure)?, Encoding::Little),
        Rules::Java => {
            let mut packer = GzEncoder::new(Vec::new(), Compression::default());
            packer.write_all(&encode(sponge::write(structure)?, Encoding::Big)?)?;
            Ok(packer.finish()?)
        }
    }
}
