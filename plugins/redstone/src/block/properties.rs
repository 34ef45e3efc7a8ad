//! How blocks treat power, pistons and light.

use bevy::reflect::Reflect;

/// What every part of the crate may ask about a block. Each kind states all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Properties {
    pub behavior: Behavior,
    /// Whether power that goes in comes out of the other sides.
    pub conducts: bool,
    /// Whether it hides the faces of its neighbours.
    pub is_opaque: bool,
    pub push_reaction: PushReaction,
}

impl Properties {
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
            | Behavior::Sink => BlockClass::Consumer,
        };
        Some(class)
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
}

/// What happens to a block in the way of a piston.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
