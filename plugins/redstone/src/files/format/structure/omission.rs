//! What a file was written without.

use std::{collections::BTreeMap, fmt};

/// Something in a build that the file it was written to does not hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Omission {
    kind: OmissionKind,
    subject: String,
    count: usize,
}

/// What an [`Omission`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum OmissionKind {
    /// A mob, a cart or the like, from the other edition.
    Entity,
    /// A block update that the game had scheduled.
    PendingTick,
    /// A block other than water that shares a cell with another, as only Bedrock's can.
    SecondLayer,
    /// The biomes of a `.schem`.
    Biomes,
    /// Where the build is pasted from the player, or where it stood in its world.
    Position,
    /// The build's name, its author or the like.
    Metadata,
    /// The name and the outline of a region of a `.litematic`. Its blocks are kept.
    Region,
    /// Something that the game version which the file names does not have.
    GameVersion,
    /// A field that means nothing outside its own format, such as extra palettes or a mod's data.
    OtherData,
    /// A mod's block, or one newer than this crate. It is written under the same name, which the
    /// other edition may not have.
    UnknownBlock,
    /// A block that the other edition does not have. A similar one is written in its place.
    MissingBlock,
    /// A state that the other edition's block does not have. The nearest is written.
    BlockProperty,
    /// A field of a block entity, such as a banner's patterns, that is not put into the other
    /// edition's form.
    BlockData,
}

impl OmissionKind {
    fn explanation(self) -> &'static str {
        match self {
            Self::Entity => "entities are not translated between the editions",
            Self::PendingTick => "scheduled ticks are kept only in the format that they came from",
            Self::SecondLayer => "only water can share a cell with another block",
            Self::Biomes | Self::Position | Self::Metadata => "the file has no place for it",
            Self::Region => "its blocks are kept, but not its name and outline",
            Self::GameVersion => "the file is for a game version that does not read all of it",
            Self::UnknownBlock => {
                "it is unknown, so it keeps a name that the other edition may lack"
            }
            Self::MissingBlock => {
                "the other edition has no such block, so a stand-in takes its place"
            }
            Self::BlockProperty => "the other edition has no such state, so the nearest is written",
            Self::BlockData => "not all of it is translated between the editions",
            Self::OtherData => "this field is kept only in the format that it came from",
        }
    }
}

impl Omission {
    /// What sort of thing it is about.
    pub fn kind(&self) -> OmissionKind {
        self.kind
    }

    /// The name of the entity, block, region or field.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The name comes from a file, and may be shown in a terminal.
        write!(f, "{}", self.subject.escape_debug())?;
        if self.count > 1 {
            write!(f, " ({})", self.count)?;
        }
        write!(f, ": {}", self.kind.explanation())
    }
}

/// Counts omissions while a file is put together.
#[derive(Debug, Default)]
pub(crate) struct Omissions(BTreeMap<(OmissionKind, String), usize>);

impl Omissions {
    /// Notes `count` more of something, unless that is none.
    pub(crate) fn add(&mut self, kind: OmissionKind, subject: impl Into<String>, count: usize) {
        if count > 0 {
            *self.0.entry((kind, subject.into())).or_default() += count;
        }
    }

    /// Whether there is one of that kind.
    pub(crate) fn has(&self, kind: OmissionKind) -> bool {
        self.0.keys().any(|it| it.0 == kind)
    }

    /// Takes in those of `other`.
    pub(crate) fn append(&mut self, other: Self) {
        for ((kind, subject), count) in other.0 {
            self.add(kind, subject, count);
        }
    }

    pub(crate) fn into_list(self) -> Vec<Omission> {
        let omission = |((kind, subject), count)| Omission {
            kind,
            subject,
            count,
        };
        self.0.into_iter().map(omission).collect()
    }
}
