//! What the rules need to know of a cell beyond its [`Block`], and the questions that they ask.

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

use super::{
    Block, BlockCell, Facing, Rules, Substance,
    form::{Form, MAX_LEAF_DISTANCE},
    instrument::Instrument,
    named_state::NamedState,
    properties::PushReaction,
    support::{Faces, Need},
    table::Row,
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

impl BlockCell {
    /// A building block or a container of this row, by the `level` that a comparator reads.
    pub(crate) fn building(row: &Row, java: &NamedState, level: Option<u8>) -> Self {
        let traits = row.traits(java);
        let body = traits.body;
        let block = level.map_or(Block::Inert(body), |level| Block::Container { level, body });
        Self::from(block).read_as(traits)
    }

    /// Adds the traits that its name and properties give it, if they say more than its block does.
    pub(super) fn read_as(self, traits: Traits) -> Self {
        let traits = traits.suited_to(self.block);
        Self {
            traits: traits.filter(|&it| it != self.block.bare_traits()),
            ..self
        }
    }

    #[inline]
    pub(super) fn traits(self) -> Traits {
        match self.traits {
            Some(traits) => traits,
            None => self.block.bare_traits(),
        }
    }

    /// The very same cell if `change` makes no difference.
    #[inline]
    pub(super) fn changed(mut self, change: impl FnOnce(&mut Traits)) -> Self {
        let mut traits = self.traits();
        change(&mut traits);
        if traits != self.traits() {
            self.traits = Some(traits);
        }
        self
    }

    #[inline]
    pub(super) fn has(self, flag: Flags) -> bool {
        self.traits().flags.has(flag)
    }

    #[inline]
    fn is_extended_piston(self) -> bool {
        matches!(self.block, Block::Piston { .. }) && self.state.active
    }

    /// What a piston does to it.
    #[inline]
    pub(crate) fn push_reaction(self, rules: Rules) -> PushReaction {
        match rules {
            _ if self.is_extended_piston() => PushReaction::Stays,
            Rules::Java => self.traits().java_push,
            Rules::Bedrock => self.traits().bedrock_push,
        }
    }

    /// Whether it falls when there is nothing under it, as sand does.
    #[inline]
    pub(crate) fn falls(self) -> bool {
        self.has(Flags::FALLS)
    }

    /// Whether a block that is placed or falls here takes its place: air, fluids, fire and grass.
    #[inline]
    pub(crate) fn is_replaceable(self) -> bool {
        self.traits().bulk == Bulk::Gap
    }

    /// Whether it is what the game calls solid, which keeps water out and holds a sign.
    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.traits().bulk >= Bulk::Solid
    }

    /// Whether it fills its cell.
    #[inline]
    pub(crate) fn is_cube(self) -> bool {
        self.traits().bulk == Bulk::Cube && !self.is_extended_piston()
    }

    /// Whether it has a block entity in Java Edition.
    #[inline]
    pub(crate) fn has_data(self) -> bool {
        self.has(Flags::DATA)
    }

    /// Whether it is a door, trapdoor or gate that a click opens.
    #[inline]
    pub(crate) fn opens_by_hand(self) -> bool {
        self.block.behavior() == super::Behavior::Openable && !self.has(Flags::IRON)
    }

    /// Whether leaves beside it have the distance 1.
    #[inline]
    pub(crate) fn is_log(self) -> bool {
        self.has(Flags::LOG)
    }

    #[inline]
    pub(crate) fn is_waterlogged(self) -> bool {
        self.has(Flags::WATERLOGGED)
    }

    /// The same block with or without water, if it can hold any.
    pub(crate) fn with_waterlogged(self, is_wet: bool) -> Option<Self> {
        let set = |it: &mut Traits| it.flags = it.flags.with(Flags::WATERLOGGED, is_wet);
        self.has(Flags::WET).then(|| self.changed(set))
    }
}
