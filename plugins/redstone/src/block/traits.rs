//! What the rules need to know of a cell beyond its [`Block`].

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

use super::{
    Block, Facing, Substance,
    form::{Form, MAX_LEAF_DISTANCE},
    instrument::Instrument,
    support::{Faces, Need},
};

/// A block's row of the table, as its state makes it. It names no row, so that a snapshot keeps its
/// meaning when the table changes.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(opaque, Clone, Serialize, Deserialize)]
pub(crate) struct Traits {
    /// Tells whether these are still the traits of a building block that has been changed.
    pub(super) body: Substance,
    pub(super) java_push: PushReaction,
    pub(super) bedrock_push: PushReaction,
    pub(super) bulk: Bulk,
    pub(super) faces: Faces,
    pub(super) mount: Option<(Facing, Need)>,
    pub(super) form: Form,
    pub(super) instrument: Instrument,
    pub(super) flags: Flags,
}

/// What happens to a block in the way of a piston.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PushReaction {
    /// There is nothing there.
    Empty,
    Moves,
    /// It is pushed, but never pulled or dragged.
    PushOnly,
    Breaks,
    /// It stops the piston.
    Stays,
}

/// How much of its cell a block fills.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Bulk {
    /// So little that any block may take its place.
    Gap,
    Thin,
    /// What the game calls solid: it holds a sign.
    Solid,
    /// All of it.
    Cube,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(super) struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const FALLS: Self = Self(1);
    /// It has a block entity.
    pub const DATA: Self = Self(1 << 1);
    /// It can be waterlogged.
    pub const WET: Self = Self(1 << 2);
    pub const WATERLOGGED: Self = Self(1 << 3);
    /// Only power opens it.
    pub const IRON: Self = Self(1 << 4);
    /// Leaves count their distance from it.
    pub const LOG: Self = Self(1 << 5);
    /// Fences, panes and walls do not join it.
    pub const ALOOF: Self = Self(1 << 6);
    /// A wall under it has a post.
    pub const POST: Self = Self(1 << 7);

    #[inline]
    pub const fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub const fn with(self, flag: Self, is_set: bool) -> Self {
        Self(self.0 & !flag.0 | if is_set { flag.0 } else { 0 })
    }
}

impl Traits {
    /// Those of a bare [`Block::Container`] with this body, which stands for a barrel or a chest.
    pub(super) const fn of_container(mut self) -> Self {
        self.flags = self.flags.with(Flags::DATA, true);
        if matches!(self.java_push, PushReaction::Moves) {
            self.java_push = PushReaction::Stays;
        }
        self
    }

    /// The same, or the nearest that can exist, unless they cannot be those of `block`.
    pub(super) fn suited_to(mut self, block: Block) -> Option<Self> {
        if let Form::Leaves { distance } = &mut self.form {
            *distance = (*distance).clamp(1, MAX_LEAF_DISTANCE);
        }
        let has_body = block.substance().is_none_or(|body| body == self.body);
        let is_there = ![self.java_push, self.bedrock_push].contains(&PushReaction::Empty);
        (has_body && is_there && self.form.suits(block)).then_some(self)
    }
}
