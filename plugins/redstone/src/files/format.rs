//! The structure files of both editions.
//!
//! Each format is read into a [`Structure`], which holds all that the file says, and is written
//! from one.

mod convert;
mod error;
mod fields;
mod grid;
mod java;
mod java_structure;
pub(crate) mod limits;
mod litematic;
mod mcstructure;
mod omission;
mod overlay;
mod palette;
mod region;
mod sponge;
mod structure;

use std::{
    borrow::Cow,
    fmt,
    io::{self, Read, Write},
    path::Path,
};

pub use error::BuildError;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
pub(crate) use grid::{Bounds, rank};
pub(crate) use java::{FIRST_WITH_DOTS, upgrade};
pub(crate) use limits::MAX_FILE_BYTES;
pub(crate) use mcstructure::PAIR_OFFSET;
pub(crate) use omission::Omissions;
pub use omission::{Omission, OmissionKind};
pub(crate) use overlay::Overlay;
pub(crate) use palette::{PaletteIndex, SavedState};
pub(crate) use region::{Edits, Replacement, TickKind, WATERLOGGED};
use serde::{Deserialize, Serialize};
pub(crate) use structure::Structure;

use crate::{
    Rules,
    files::nbt::{self, Compound, Encoding},
};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A kind of file that holds a [`Build`](crate::Build). Each is read and written.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuildFormat {
    /// `.mcstructure`, from Bedrock's structure block, in version 1 or 2.
    Mcstructure,
    /// `.schem`, the Sponge schematic. Versions 1 to 3 are read, and 3 is written.
    Schem,
    /// `.litematic`, from the Litematica mod.
    Litematic,
    /// `.nbt`, from Java's structure block.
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
        Self::ALL
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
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

    /// The edition of the game that it belongs to.
    pub const fn rules(self) -> Rules {
        match self {
            Self::Mcstructure => Rules::Bedrock,
            Self::Schem | Self::Litematic | Self::JavaStructure => Rules::Java,
        }
    }

    const fn encoding(self) -> Encoding {
        match self.rules() {
            Rules::Bedrock => Encoding::Little,
            Rules::Java => Encoding::Big,
        }
    }

    /// Whether `root` has the field in which this format keeps its blocks.
    fn recognises(self, root: &Compound) -> bool {
        let has = |name| root.field(name).is_some();
        match self {
            Self::Mcstructure => has("structure"),
            Self::Schem => has("Schematic") || has("Width"),
            Self::Litematic => has("Regions"),
            Self::JavaStructure => has("blocks"),
        }
    }
}

/// The extension, with its dot.
impl fmt::Display for BuildFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extension())
    }
}

/// Reads a file in the format that its name gives.
pub(crate) fn read(bytes: &[u8], named: BuildFormat) -> Result<Structure, BuildError> {
    let parsed = parse(&unpack(bytes)?, named.encoding());
    let found = match parsed {
        Ok((found, root)) if found == named => return read_root(root, named),
        Ok((found, _)) => found,
        Err(error @ BuildError::TooLarge(_)) => return Err(error),
        // The other formats are tried only to say what is wrong.
        Err(error) => parse_any(bytes).map_err(|_| error)?.0,
    };
    Err(BuildError::Mislabelled { named, found })
}

/// Reads a file that has no name to go by.
pub(crate) fn read_unnamed(bytes: &[u8]) -> Result<Structure, BuildError> {
    let (format, root) = parse_any(bytes)?;
    read_root(root, format)
}

fn parse(bytes: &[u8], encoding: Encoding) -> Result<(BuildFormat, Compound), BuildError> {
    let root = nbt::read(bytes, encoding)?;
    let mut formats = BuildFormat::ALL.into_iter();
    let format = formats.find(|it| it.encoding() == encoding && it.recognises(&root));
    Ok((format.ok_or(BuildError::NotABuild)?, root))
}

fn parse_any(bytes: &[u8]) -> Result<(BuildFormat, Compound), BuildError> {
    match unpack(bytes)? {
        Cow::Owned(unpacked) => parse(&unpacked, Encoding::Big),
        Cow::Borrowed(plain) => parse(plain, Encoding::Little)
            .or_else(|error| parse(plain, Encoding::Big).map_err(|_| error)),
    }
}

fn read_root(root: Compound, format: BuildFormat) -> Result<Structure, BuildError> {
    let structure = match format {
        BuildFormat::Mcstructure => mcstructure::read(root),
        BuildFormat::Schem => sponge::read(root),
        BuildFormat::Litematic => litematic::read(root),
        BuildFormat::JavaStructure => java_structure::read(root),
    }?;
    java::check_age(&structure)?;
    Ok(structure)
}

/// Java's files are packed as a rule, but tools also write them plain.
fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, BuildError> {
    limits::check_file_size(bytes.len())?;
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    let mut decoder = GzDecoder::new(bytes).take(MAX_FILE_BYTES + 1);
    match decoder.read_to_end(&mut unpacked) {
        Ok(length) => limits::check_file_size(length).map(|()| unpacked.into()),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(BuildError::Truncated),
        Err(error) => Err(BuildError::damaged(error.to_string())),
    }
}

/// Writes a file in the structure's own format.
pub(crate) fn write(structure: Structure) -> Result<Vec<u8>, BuildError> {
    let format = structure.format;
    let root = match format {
        BuildFormat::Mcstructure => mcstructure::write(structure),
        BuildFormat::Schem => sponge::write(structure),
        BuildFormat::Litematic => litematic::write(structure),
        BuildFormat::JavaStructure => java_structure::write(structure),
    }?;
    let bytes = nbt::write(&root, format.encoding())?;
    limits::check_file_size(bytes.len())?;
    if format == BuildFormat::Mcstructure {
        return Ok(bytes);
    }
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&bytes)?;
    Ok(packer.finish()?)
}
