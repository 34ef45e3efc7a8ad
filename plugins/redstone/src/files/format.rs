//! The structure files of both editions.
//!
//! Each format is read into a [`Structure`], which holds all that the file says, and is written
//! from one.
//!
//! # Adding a format
//!
//! 1. Write a file in this folder that defines its [`Codec`]. `java_structure.rs` is the simplest.
//! 2. Add a variant at the end of [`BuildFormat`], and the codec at the end of [`CODECS`].
//! 3. Name its extension in the help of `tickwork-redstone`, and in `docs/redstone-files.md`.

mod codec;
mod error;
mod fields;
mod java;
mod java_structure;
mod java_version;
pub(crate) mod limits;
mod litematic;
mod mcstructure;
mod sponge;
mod structure;

use std::{
    borrow::Cow,
    fmt,
    io::{self, Read, Write},
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};

use self::codec::Codec;
pub use self::{
    error::BuildError,
    structure::omission::{Omission, OmissionKind},
};
pub(crate) use self::{
    java_version::{FIRST_WITH_DOTS, GAME_VERSION, item_name_in, needs_the_game, upgrade},
    limits::MAX_FILE_BYTES,
    mcstructure::PAIR_OFFSET,
    structure::{
        Structure,
        grid::{Bounds, rank},
        omission::Omissions,
        overlay::Overlay,
        palette::{PaletteIndex, SavedState},
        region::{Edits, Replacement, TickKind, WATERLOGGED},
    },
};
use crate::{
    Rules,
    files::nbt::{self, Compound, Encoding},
};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The field of the root in which every format keeps [`Structure::names`].
pub(super) const NAMES_TAG: &str = "TickworkSignals";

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

/// In the order of [`BuildFormat`].
const CODECS: &[Codec] = &[
    mcstructure::CODEC,
    sponge::CODEC,
    litematic::CODEC,
    java_structure::CODEC,
];

/// Of every format, without their dots.
pub(crate) const EXTENSIONS: [&str; CODECS.len()] = {
    let mut extensions = [""; CODECS.len()];
    let mut index = 0;
    while index < CODECS.len() {
        let codec = &CODECS[index];
        assert!(codec.format as usize == index, "`CODECS` is out of order");
        extensions[index] = codec.extension;
        index += 1;
    }
    extensions
};

impl BuildFormat {
    /// The format that the path's extension names, in any letter case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        Self::all().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The file extension, without its dot.
    pub const fn extension(self) -> &'static str {
        self.codec().extension
    }

    /// The edition of the game that it belongs to.
    pub const fn rules(self) -> Rules {
        self.codec().rules
    }

    fn all() -> impl Iterator<Item = Self> {
        CODECS.iter().map(|codec| codec.format)
    }

    const fn codec(self) -> &'static Codec {
        &CODECS[self as usize]
    }

    const fn encoding(self) -> Encoding {
        match self.rules() {
            Rules::Bedrock => Encoding::Little,
            Rules::Java => Encoding::Big,
        }
    }

    fn recognizes(self, root: &Compound) -> bool {
        let mut fields = self.codec().telltale_fields.iter();
        fields.any(|name| root.field(name).is_some())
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
    let format = BuildFormat::all().find(|it| it.encoding() == encoding && it.recognizes(&root));
    Ok((format.ok_or(BuildError::NotABuild)?, root))
}

fn parse_any(bytes: &[u8]) -> Result<(BuildFormat, Compound), BuildError> {
    match unpack(bytes)? {
        Cow::Owned(unpacked) => parse(&unpacked, Encoding::Big),
        Cow::Borrowed(plain) => parse(plain, Encoding::Little)
            .or_else(|error| parse(plain, Encoding::Big).map_err(|_| error)),
    }
}

fn read_root(mut root: Compound, format: BuildFormat) -> Result<Structure, BuildError> {
    let names = root.remove(NAMES_TAG);
    let mut structure = (format.codec().read)(root)?;
    structure.names = names;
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
pub(crate) fn write(mut structure: Structure) -> Result<Vec<u8>, BuildError> {
    let (format, names) = (structure.format, structure.names.take());
    let mut root = (format.codec().write)(structure)?;
    if let Some(names) = names {
        root.insert(NAMES_TAG, names);
    }
    let bytes = nbt::write(&root, format.encoding())?;
    limits::check_file_size(bytes.len())?;
    if !format.codec().is_gzipped {
        return Ok(bytes);
    }
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&bytes)?;
    Ok(packer.finish()?)
}
