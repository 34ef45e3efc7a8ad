//! What each format has to say about itself.

use super::{
    BuildError, BuildFormat,
    structure::{MetadataSupport, Structure},
};
use crate::{block::Rules, files::nbt::Compound};

/// One format of NBT file.
pub(super) struct Codec {
    pub format: BuildFormat,
    /// Without its dot.
    pub extension: &'static str,
    /// The edition that it belongs to, which decides the byte order and the names of blocks.
    pub rules: Rules,
    /// Whether it is written packed. Any file is read either way.
    pub is_gzipped: bool,
    /// A file is in this format if its root has any of these fields.
    pub telltale_fields: &'static [&'static str],
    /// The result must name this [`format`](Self::format), which decides how it is written back.
    pub read: fn(Compound) -> Result<Structure, BuildError>,
    pub write: fn(Structure) -> Result<Compound, BuildError>,

    /// Whether it says where the build goes, from the player who pastes it.
    pub has_offset: bool,
    /// Whether it says where the build stood in its world.
    pub has_world_origin: bool,
    /// Whether a cell can be left with no block, not even air.
    pub has_void: bool,
    pub metadata: MetadataSupport,
}
