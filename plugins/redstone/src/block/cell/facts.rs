//! A cell's traits, and the plain facts that follow from them.

use crate::block::{
    Behavior, Block, BlockCell, PushReaction, Row, Rules, Traits,
    named_state::NamedState,
    traits::{Bulk, Flags},
};

impl BlockCell {
    /// A building block or a container of this row, by the `level` that a comparator reads.
    pub(crate) fn building(row: &Row, java: &NamedState, level: Option<u8>) -> Self {
        let traits = row.traits(java);
        let body = traits.body;
        let block = level.map_or(Block::Inert(body), |level| Block::Container { level, body });
        Self::from(block).read_as(traits)
    }

    /// Adds the traits that its name and properties give it, if they say more than its block does.
    pub(in crate::block) fn read_as(self, traits: Traits) -> Self {
        let traits = traits.suited_to(self.block);
        Self {
            traits: traits.filter(|&it| it != self.block.bare_traits()),
            ..self
        }
    }

    #[inline]
    pub(in crate::block) fn traits(self) -> Traits {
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
        self.block.behavior() == Behavior::Openable && !self.has(Flags::IRON)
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
