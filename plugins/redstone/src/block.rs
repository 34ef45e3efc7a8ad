//! What a cell can hold.

pub(crate) mod space;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Facing, Heading};

/// The strongest signal.
pub const MAX_POWER: u8 = 15;

/// Which edition of the game a circuit behaves like.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// All components step together, on every second game tick.
    #[default]
    Bedrock,
    /// Each component schedules its own ticks, which run by priority.
    Java,
}

/// What is built in a cell. What it is doing now is its [`BlockState`].
#[derive(
    Component, Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash,
)]
#[reflect(Component, Default)]
#[require(BlockState)]
#[non_exhaustive]
pub enum Block {
    /// An empty cell.
    #[default]
    Air,
    /// A building block.
    Inert(Substance),
    /// Anything that a comparator can read: a barrel, a jukebox, a cake.
    Container {
        /// What a comparator reads, 0 to 15.
        level: u8,
        /// How it behaves otherwise.
        body: Substance,
    },
    /// Redstone dust. Its shape follows from its neighbours.
    Dust,
    /// Dust that, under [`Rules::Java`], powers nothing beside it until something connects to it.
    DustDot,
    /// Gives power unless its support is powered.
    Torch {
        /// The side on which the block that holds it is.
        support: Facing,
    },
    /// Delays a signal and restores it to full strength.
    Repeater {
        /// The side that it powers.
        output: Heading,
        /// In steps of two game ticks, 1 to 4.
        delay: u8,
    },
    /// Weighs the signal at its rear against those at its sides.
    Comparator {
        /// The side that it powers.
        output: Heading,
        /// How the signals are combined.
        mode: ComparatorMode,
    },
    /// Gives a pulse from its back when the block at its face changes.
    Observer {
        /// The side that it watches.
        watches: Facing,
    },
    /// A switch.
    Lever {
        /// The side on which the block that holds it is.
        support: Facing,
    },
    /// A switch that releases itself.
    Button {
        /// The side on which the block that holds it is.
        support: Facing,
        /// Decides how long it stays down.
        kind: ButtonKind,
    },
    /// A pressure plate.
    Plate(PlateKind),
    /// Always gives full power.
    RedstoneBlock,
    /// A conductor that attracts dust, and gives power when it is hit.
    Target,
    /// A game's own input. It powers its six neighbours as a redstone block does, at the strength
    /// that the game sets.
    Source,
    /// A redstone lamp, which is also a conductor.
    Lamp,
    /// A light that toggles each time it is powered.
    CopperBulb,
    /// Half of a door. Power at either half opens both.
    Door {
        /// Only affects how it is drawn.
        facing: Heading,
        /// Which half this is.
        half: Half,
    },
    /// Open while powered.
    Trapdoor {
        /// Only affects how it is drawn.
        facing: Heading,
        /// Only affects how it is drawn.
        half: Half,
    },
    /// A fence gate, open while powered.
    Gate {
        /// Only affects how it is drawn.
        facing: Heading,
    },
    /// A conductor that sounds each time it is powered.
    NoteBlock {
        /// In semitones above F♯3, 0 to 24.
        pitch: u8,
    },
    /// Pushes up to twelve blocks while powered.
    Piston {
        /// The way it pushes.
        facing: Facing,
        /// Whether it also pulls.
        sticky: bool,
    },
    /// The arm of an extended piston.
    PistonHead {
        /// The way its piston pushes.
        facing: Facing,
        /// Whether its piston is sticky.
        sticky: bool,
    },
    /// Holds a cell for a block that a piston is moving into it.
    Moving,
    /// A game's own output. It takes power on all six sides, and reports every change.
    Sink,
}

impl Block {
    /// An ordinary full block, such as stone.
    pub const SOLID: Self = Self::Inert(Substance::Solid);
    /// A block of glass.
    pub const GLASS: Self = Self::Inert(Substance::Glass);
    /// A slab.
    pub const SLAB: Self = Self::Inert(Substance::Slab);

    /// Whether this is dust of either kind.
    pub const fn is_dust(self) -> bool {
        matches!(self, Self::Dust | Self::DustDot)
    }

    /// Whether power that goes into this block comes out of its other sides.
    pub const fn is_conductor(self) -> bool {
        match self {
            Self::Inert(body) | Self::Container { body, .. } => matches!(
                body,
                Substance::Solid | Substance::Obsidian | Substance::Glazed | Substance::Slime
            ),
            Self::Target | Self::Lamp | Self::NoteBlock { .. } => true,
            _ => false,
        }
    }

    /// The part that this block plays in a circuit, if any.
    pub const fn class(self) -> Option<BlockClass> {
        Some(match self {
            Self::Lever { .. }
            | Self::Button { .. }
            | Self::Plate(_)
            | Self::RedstoneBlock
            | Self::Target
            | Self::Source => BlockClass::Producer,
            Self::Torch { .. }
            | Self::Repeater { .. }
            | Self::Comparator { .. }
            | Self::Observer { .. } => BlockClass::Capacitor,
            Self::Dust | Self::DustDot => BlockClass::Transporter,
            Self::Lamp
            | Self::CopperBulb
            | Self::Door { .. }
            | Self::Trapdoor { .. }
            | Self::Gate { .. }
            | Self::NoteBlock { .. }
            | Self::Piston { .. }
            | Self::Sink => BlockClass::Consumer,
            _ if self.is_conductor() => BlockClass::Conductor,
            _ => return None,
        })
    }
}

/// How a building block treats power and pistons.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Substance {
    /// A conductor: stone, wool, a barrel.
    Solid,
    /// A conductor that pistons cannot move.
    Obsidian,
    /// A conductor that pistons can push but not pull or drag: glazed terracotta.
    Glazed,
    /// A conductor that drags its neighbours along, except honey.
    Slime,
    /// Not a conductor. It drags its neighbours along, except slime.
    Honey,
    /// Not a conductor. Under [`Rules::Bedrock`], dust on it passes power downwards.
    Glass,
    /// Not a conductor. Dust on it never passes power downwards: slabs, stairs, glowstone, chests.
    Slab,
    /// Like a slab, but pistons cannot move it.
    Fixture,
    /// Like a slab, but pistons break it: cake, plants.
    Fragile,
}

/// How a comparator combines its rear signal with the stronger of its side signals.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ComparatorMode {
    /// Passes the rear signal unless the side is stronger.
    #[default]
    Compare,
    /// Takes the side signal from the rear.
    Subtract,
}

/// What a button is made of.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ButtonKind {
    /// Stays down for 20 game ticks.
    Stone,
    /// Stays down for 30 game ticks.
    Wood,
}

/// What a pressure plate is made of.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlateKind {
    /// Full power while occupied.
    Stone,
    /// Full power while occupied.
    Wood,
    /// One level of power for each occupant.
    Gold,
    /// One level of power for every ten occupants, rounded up.
    Iron,
}

/// The lower or upper half of a door, or of the cell that a trapdoor is in.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Half {
    /// The bottom one.
    Lower,
    /// The top one.
    Upper,
}

/// The part that a block plays in a circuit.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockClass {
    /// A source whose strength the world sets, such as a lever.
    Producer,
    /// A source with an input and a delay, such as a repeater.
    Capacitor,
    /// Dust.
    Transporter,
    /// Something that power acts on, such as a lamp.
    Consumer,
    /// A block that can be powered, and then powers its neighbours.
    Conductor,
}

/// What a block is doing now.
///
/// On an entity it gives the state that the block starts in, and from then on follows the circuit.
#[derive(
    Component, Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash,
)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct BlockState {
    /// The strength, 0 to 15, that a source gives, dust carries or a consumer receives.
    pub power: u8,
    /// Whether a consumer is lit, open or extended. For all else, whether `power` is above 0.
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

    /// Lit, open or extended, or not, whatever the power.
    #[must_use]
    pub const fn with_active(self, active: bool) -> Self {
        Self { active, ..self }
    }
}

/// Everything that a circuit keeps about one cell.
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BlockCell {
    /// What is built there.
    pub block: Block,
    /// What it is doing.
    pub state: BlockState,
    /// A number of the caller's own, such as an index into a table of textures. It stays with the
    /// block when it is used or pushed, and means nothing to the circuit. 0 by default.
    pub tag: u32,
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
}

impl From<Block> for BlockCell {
    /// The block as a player would place it: a torch is lit, and all else is off.
    fn from(block: Block) -> Self {
        let state = match block {
            Block::Torch { .. } | Block::RedstoneBlock => BlockState::ON,
            _ => BlockState::OFF,
        };
        Self {
            block,
            state,
            tag: 0,
        }
    }
}
