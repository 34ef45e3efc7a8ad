//! What a block is doing, and the cell that holds both.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

use super::{Behavior, Block, Facing, Traits};

/// The strongest signal.
pub const MAX_POWER: u8 = 15;
/// The highest note of a note block.
pub(crate) const MAX_PITCH: u8 = 24;
/// The longest delay of a repeater.
pub(crate) const MAX_DELAY: u8 = 4;

/// What a block is doing now.
///
/// On an entity it gives the state that the block starts in, and from then on follows the circuit.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Default)]
#[type_path = "bevy_tickwork_redstone::block"]
#[non_exhaustive]
pub struct BlockState {
    /// The strength, 0 to 15, that a source gives, dust carries or a consumer receives.
    pub power: u8,
    /// Whether a consumer is lit, open, extended, locked (a hopper) or triggered. For all else, whether `power` is above 0.
    pub active: bool,
    /// Whether a repeater is locked.
    pub locked: bool,
}

impl BlockState {
    /// Without power.
    pub const OFF: Self = Self::powered(0);
    /// At full power, and so lit, pressed, open or extended.
    pub const ON: Self = Self::powered(MAX_POWER);

    /// At this strength, or 15 if it is more, and active if it is above 0.
    pub const fn powered(power: u8) -> Self {
        Self {
            power: if power > MAX_POWER { MAX_POWER } else { power },
            active: power > 0,
            locked: false,
        }
    }

    /// At full power or none.
    pub(crate) const fn on_if(is_on: bool) -> Self {
        if is_on { Self::ON } else { Self::OFF }
    }

    /// Lit, open or extended, or not, whatever the power.
    #[must_use]
    pub const fn with_active(self, active: bool) -> Self {
        Self { active, ..self }
    }
}

/// Everything that a circuit keeps about one cell.
#[derive(Reflect, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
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
