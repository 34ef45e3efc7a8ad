//! What a cell can hold, and all that is known about each kind of block.
//!
//! Read [`Block`] first, and then `kinds/lamp.rs` for what a definition looks like. The simulator,
//! the files, the view and the editor all learn about blocks from those definitions, and from
//! `table.rs`, which says how each of the game's blocks conducts, moves and holds others.
//!
//! # Adding a block
//!
//! A building block needs only its name in a row of `table.rs`, and its color in `model/skin.rs`.
//! For a component:
//!
//! 1. Give it a row in `table.rs`.
//! 2. Add a variant at the end of [`Block`], so that saved circuits keep their meaning.
//! 3. Copy the closest file in `kinds/`, and list it in `kinds.rs`.
//! 4. Say in `kinds/orient.rs` which of its fields turn with it.
//!
//! The simulator runs it by its [`Behavior`], and needs a change only if the block has a new one, or
//! a delay, pitch or direction that affects its power.

#![cfg_attr(
    not(feature = "view"),
    allow(
        dead_code,
        unused_imports,
        reason = "only the view and the editor use models and palettes"
    )
)]

mod cell;
mod definition;
mod direction;
mod form;
mod instrument;
mod java;
mod kinds;
pub(crate) mod model;
pub(crate) mod named_state;
mod orientation;
pub(crate) mod pattern;
mod position;
mod properties;
mod region;
mod rules;
mod state;
mod storage;
mod substance;
mod support;
mod table;
mod traits;

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

pub use self::{
    cell::BlockCell,
    direction::{Facing, Half, Heading},
    form::DyeColor,
    kinds::{ButtonKind, ComparatorMode, PlateKind, RailKind, RailShape},
    orientation::Orientation,
    position::{BlockPos, ChunkPos},
    properties::BlockClass,
    region::BlockBox,
    rules::Rules,
    state::{BlockState, MAX_POWER},
    substance::Substance,
};
pub(crate) use self::{
    definition::PaletteEntry,
    form::Fluid,
    java::{PropertyError, heading_of},
    kinds::{PALETTE, bedrock_states, dust},
    properties::Behavior,
    state::{MAX_DELAY, MAX_PITCH},
    storage::Storage,
    support::Firmness,
    table::{LeftOut, Row},
    traits::{PushReaction, Traits},
};

/// What is built in a cell. What it is doing now is its [`BlockState`].
#[derive(Reflect, Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Default)]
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
    /// Takes items from the block above, and passes them on. Power locks it.
    Hopper {
        /// The side that it passes items to, which is never up.
        output: Facing,
    },
    /// Passes an item on, or throws it out, each time it is powered.
    Dropper {
        /// The side of its mouth.
        facing: Facing,
    },
    /// Uses an item, or throws it out, each time it is powered.
    Dispenser {
        /// The side of its mouth.
        facing: Facing,
    },
    /// Crafts what its grid holds each time it is powered.
    Crafter {
        /// The side of its mouth.
        facing: Facing,
    },
    /// A rail. No minecart runs on it.
    Rail {
        /// What it does.
        kind: RailKind,
        /// How it lies.
        shape: RailShape,
    },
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
    #[inline]
    pub const fn is_conductor(self) -> bool {
        self.properties().conducts
    }

    /// The part that this block plays in a circuit, if any.
    #[inline]
    pub const fn class(self) -> Option<BlockClass> {
        self.properties().class()
    }

    /// The component that the simulator runs for this block.
    #[inline]
    pub(crate) const fn behavior(self) -> Behavior {
        self.properties().behavior
    }

    /// Whether dust turns towards it because it can give power in the game, though it gives none
    /// here.
    #[inline]
    pub(crate) const fn is_sensor(self) -> bool {
        matches!(
            self.properties().traits.body,
            Substance::Sensor | Substance::Jukebox
        )
    }

    /// Whether it hides the faces of its neighbours.
    pub(crate) const fn is_opaque(self) -> bool {
        self.properties().is_opaque
    }

    /// Whether it gives power of its own.
    #[inline]
    pub(crate) const fn is_source(self) -> bool {
        matches!(
            self.class(),
            Some(BlockClass::Producer | BlockClass::Capacitor)
        )
    }

    #[inline]
    pub(crate) const fn is_consumer(self) -> bool {
        matches!(self.class(), Some(BlockClass::Consumer))
    }

    /// What a building block or a container is made of.
    #[inline]
    pub(crate) const fn substance(self) -> Option<Substance> {
        match self {
            Self::Inert(body) | Self::Container { body, .. } => Some(body),
            _ => None,
        }
    }
}
