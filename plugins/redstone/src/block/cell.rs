//! A cell: a block, its state, and what else its name has told of it.
//!
//! The files in `cell/` have the questions that the simulator asks of one.

mod facts;
mod form;
mod orient;
mod placing;
mod reshape;
mod support;
#[cfg(test)]
mod tests;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

use super::{Behavior, Block, BlockState, Facing, MAX_DELAY, MAX_PITCH, MAX_POWER, Traits};

/// Everything that a circuit keeps about one cell.
#[derive(Reflect, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[type_path = "bevy_tickwork_redstone::block::state"]
#[non_exhaustive]
pub struct BlockCell {
    /// What is built there.
    pub block: Block,
    /// What it is doing.
    pub state: BlockState,
    /// A number of the caller's own, such as an index into a table of textures. It stays with the
    /// block when it is used or pushed, and means nothing to the circuit. 0 by default.
    pub tag: u32,
    /// What its name and properties tell the rules, if that is more than its block does.
    #[serde(default)]
    #[reflect(default)]
    pub(crate) traits: Option<Traits>,
}

impl BlockCell {
    /// The same block in another state.
    #[must_use]
    pub const fn with_state(self, state: BlockState) -> Self {
        Self { state, ..self }
    }

    /// The same block with another tag.
    #[must_use]
    pub const fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// The nearest cell that can exist.
    pub(crate) fn within_range(mut self) -> Self {
        match &mut self.block {
            Block::Air => return Self::default(),
            Block::Container { level, .. } => *level = MAX_POWER.min(*level),
            Block::Repeater { delay, .. } => *delay = (*delay).clamp(1, MAX_DELAY),
            Block::NoteBlock { pitch } => *pitch = MAX_PITCH.min(*pitch),
            Block::Hopper { output } if *output == Facing::Up => *output = Facing::Down,
            Block::Rail { kind, shape } => *shape = kind.nearest(*shape),
            _ => {}
        }
        self.traits = self.traits.and_then(|it| it.suited_to(self.block));
        let given = BlockState::powered(self.state.power);
        let state = match self.block.behavior() {
            Behavior::None => BlockState::OFF,
            Behavior::Constant => BlockState::ON,
            Behavior::Torch
            | Behavior::Repeater
            | Behavior::Observer
            | Behavior::Lever
            | Behavior::Button => BlockState::on_if(given.active || self.state.active),
            // Whether it is extended is told by its head.
            Behavior::Piston => given.with_active(false),
            Behavior::Lamp
            | Behavior::Bulb
            | Behavior::Openable
            | Behavior::Hopper
            | Behavior::Dropper
            | Behavior::Dispenser
            | Behavior::Crafter
            | Behavior::Rail => given.with_active(self.state.active),
            _ => given,
        };
        self.with_state(state)
    }
}

/// Text leaves out the traits that most cells lack. A binary format cannot do without a field.
impl Serialize for BlockCell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_traits = self.traits.is_some() || !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("BlockCell", 3 + usize::from(has_traits))?;
        fields.serialize_field("block", &self.block)?;
        fields.serialize_field("state", &self.state)?;
        fields.serialize_field("tag", &self.tag)?;
        if has_traits {
            fields.serialize_field("traits", &self.traits)?;
        }
        fields.end()
    }
}

impl From<Block> for BlockCell {
    /// The block as a player would place it: a torch is lit, and all else is off.
    fn from(block: Block) -> Self {
        let state = match block.behavior() {
            Behavior::Torch | Behavior::Constant => BlockState::ON,
            _ => BlockState::OFF,
        };
        Self {
            block,
            state,
            tag: 0,
            traits: None,
        }
    }
}
