//! What is lost between the editions, or between versions of Java Edition.

use super::Origin;
use crate::{BlockCell, OmissionKind};

/// What a block lost when it was written for another game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Untranslated {
    /// It is in no table, and keeps its name.
    Name,
    /// The other edition has no such block, and a stand-in was written.
    Block,
    /// A property with its value, such as `waterlogged=true`.
    Property(String),
    /// A field of its block entity.
    Field(String),
    /// Its state means something else in the file's version.
    VersionedState,
    /// A field of its block entity that the file's version does not read in full.
    VersionedField(String),
}

impl Untranslated {
    /// The kind and the subject of the omission that reports it.
    pub(crate) fn omission(
        &self,
        cell: BlockCell,
        origin: Option<&Origin>,
    ) -> (OmissionKind, String) {
        let state = origin.map_or_else(|| cell.to_java(None), |it| it.state.clone());
        let block = state.name();
        match self {
            Self::Name => (OmissionKind::UnknownBlock, block.to_owned()),
            Self::Block => (OmissionKind::MissingBlock, block.to_owned()),
            Self::Property(property) => {
                (OmissionKind::BlockProperty, format!("{block}[{property}]"))
            }
            Self::Field(field) => (OmissionKind::BlockData, format!("`{field}` of {block}")),
            Self::VersionedState => (OmissionKind::GameVersion, block.to_owned()),
            Self::VersionedField(field) => {
                (OmissionKind::GameVersion, format!("`{field}` of {block}"))
            }
        }
    }
}
