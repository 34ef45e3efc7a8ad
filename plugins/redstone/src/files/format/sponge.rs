//! The Sponge `.schem`: a palette of block states in text, and a varint for each cell.

mod read;
mod write;

use self::{read::read, write::write};
use super::{BuildFormat, codec::Codec, structure::MetadataSupport};
use crate::Rules;

pub(super) const CODEC: Codec = Codec {
    format: BuildFormat::Schem,
    extension: "schem",
    rules: Rules::Java,
    is_gzipped: true,
    telltale_fields: &["Schematic", "Width"],
    read,
    write,
    has_offset: true,
    has_world_origin: true,
    has_void: false,
    metadata: MetadataSupport::Any { time_field: "Date" },
};

const SIDES: [&str; 3] = ["Width", "Height", "Length"];

/// The metadata that holds the offset of versions 1 and 2.
const OLD_OFFSET: [&str; 3] = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"];
