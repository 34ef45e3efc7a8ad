//! How blocks treat power, pistons and light.

use bevy::reflect::Reflect;

use super::{Substance, table::Row, traits::Traits};

/// What every part of the crate may ask about a block. Most of it is from `table.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Properties {
    pub behavior: Behavior,
    /// Whether power that goes in comes out of the other sides.
    pub conducts: bool,
    /// Whether it hides the faces of its neighbours.
    pub is_opaque: bool,
    /// Those of a cell that has none of its own.
    pub traits: Traits,
}

impl Properties {
    /// Those of the row that lists `name`.
    pub(super) const fn of(name: &str, behavior: Behavior) -> Self {
        let row = Row::listing(name);
        Self {
            behavior,
            conducts: row.body.conducts(),
            is_opaque: false,
            traits: row.bare_traits(),
        }
    }

    pub(super) const fn opaque(mut self) -> Self {
        self.is_opaque = true;
        self
    }

    #[inline]
    pub(super) const fn class(self) -> Option<BlockClass> {
        let class = match self.behavior {
            Behavior::None if self.conducts => BlockClass::Conductor,
            Behavior::None => return None,
            Behavior::Dust => BlockClass::Transporter,
            Behavior::Torch | Behavior::Repeater | Behavior::Comparator | Behavior::Observer => {
                BlockClass::Capacitor
            }
            Behavior::Lever
            | Behavior::Button
            | Behavior::Plate
            | Behavior::Constant
            | Behavior::Target
            | Behavior::Source => BlockClass::Producer,
            Behavior::Lamp
            | Behavior::Bulb
            | Behavior::Openable
            | Behavior::NoteBlock
            | Behavior::Piston
            | Behavior::Hopper
            | Behavior::Dropper
            | Behavior::Dispenser
            | Behavior::Crafter
            | Behavior::Rail
            | Behavior::Sink => BlockClass::Consumer,
        };
        Some(class)
    }
}

impl Substance {
    /// Those of its most usual block.
    #[inline]
    pub(super) const fn properties(self) -> Properties {
        const fn like(name: &str) -> Properties {
            Properties::of(name, Behavior::None)
        }
        match self {
            Self::Solid => const { like("*stone").opaque() },
            Self::Obsidian => const { like("*obsidian").opaque() },
            Self::Glazed => const { like("*_glazed_terracotta").opaque() },
            Self::Slime => const { like("slime_block") },
            Self::Honey => const { like("honey_block") },
            Self::Glass => const { like("glass") },
            Self::Slab => const { like("*_slab") },
            Self::Fixture => const { like("enchanting_table") },
            Self::Fragile => const { like("cobweb") },
            Self::Sensor => const { like("daylight_detector") },
            Self::Jukebox => const { like("jukebox").opaque() },
        }
    }
}

/// The component that the simulator runs for a block. Several kinds of block may share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Behavior {
    /// It is not a component, though it may conduct.
    None,
    Dust,
    Torch,
    Repeater,
    Comparator,
    Observer,
    /// A click turns it on or off.
    Lever,
    Button,
    Plate,
    /// Always gives full power.
    Constant,
    /// Gives a pulse when it is hit.
    Target,
    /// Gives the strength that the game sets.
    Source,
    /// Lit while powered, and for a moment after.
    Lamp,
    /// Toggles each time it is powered. Comparators read it.
    Bulb,
    /// Opens and shuts when its power changes, or on a click.
    Openable,
    NoteBlock,
    Piston,
    /// Active while powered, and reports every change of strength.
    Sink,
    /// Moves items, unless it is active.
    Hopper,
    Dropper,
    Dispenser,
    Crafter,
    /// A powered or an activator rail.
    Rail,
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
