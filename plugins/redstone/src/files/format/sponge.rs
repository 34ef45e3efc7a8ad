//! The Sponge `.schem`: a palette of block states in text, and a varint for each cell.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

const SIDES: [&str; 3] = ["Width", "Height", "Length"];

/// The metadata that holds the offset of versions 1 and 2.
const OLD_OFFSET: [&str; 3] = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"];
