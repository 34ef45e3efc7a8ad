//! What the simulation reports as it runs.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::{
    block::{BlockCell, BlockPos, BlockState, Facing},
    item::ItemStack,
};

/// Something that happened in a [`Circuit`](crate::Circuit).
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CircuitEvent {
    /// The value of [`Circuit::now`](crate::Circuit::now) from which the result can be seen.
    pub tick: u64,
    /// The block that it happened to.
    pub pos: BlockPos,
    /// What happened.
    pub kind: CircuitEventKind,
}

/// What a [`CircuitEvent`] tells of.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum CircuitEventKind {
    /// The state of a [`Block::Sink`](crate::Block::Sink) or of a
    /// [watched](crate::Circuit::watch) cell changed.
    PowerChanged {
        /// The state before.
        old: BlockState,
        /// The state after.
        new: BlockState,
    },
    /// A note block sounded.
    NotePlayed {
        /// In semitones above F♯3.
        pitch: u8,
    },
    /// A piston began to move. The events of the blocks that it crushed come first.
    PistonMoved {
        /// Whether it is pushing out, rather than pulling in.
        extending: bool,
        /// The way that its head and the blocks go.
        direction: Facing,
        /// Where the blocks that it moves started, in order of position.
        blocks: Vec<BlockPos>,
    },
    /// A block broke by itself: a piston crushed it, its support went, or it fell where it could
    /// not stay. This is where the game would drop it as an item.
    BlockBroken {
        /// The block as it was.
        cell: BlockCell,
    },
    /// Sand or its like left its cell, and is among the
    /// [falling blocks](crate::Circuit::falling_blocks).
    BlockFell {
        /// The block itself.
        cell: BlockCell,
    },
    /// A block that fell came down.
    BlockLanded {
        /// Where it started.
        from: BlockPos,
        /// Whether it cannot stay there. [`BlockBroken`](Self::BlockBroken) then follows.
        breaks: bool,
    },
    /// Items left a dropper, a dispenser or a crafter, and are no longer in the circuit. A game
    /// spawns them, or shoots them if the block is a dispenser and they are arrows or the like.
    ItemDispensed {
        /// What came out.
        stack: ItemStack,
        /// The way that the block faces.
        direction: Facing,
    },
    /// A dispenser tried an item on what is in front of it, in a way that is not simulated.
    ///
    /// Shears, bone meal and the like are still in the dispenser. A bucket with a mob in it has been
    /// emptied, and the water placed.
    ItemUsed {
        /// One of the item, as it was before.
        stack: ItemStack,
        /// The way that the dispenser faces.
        direction: Facing,
    },
    /// A container was broken or replaced, and left items.
    ContainerBroken {
        /// A shulker box leaves itself, with its [contents](ItemStack::contents), so nothing more
        /// is to be dropped for its block. Any other container leaves its stacks.
        drops: Vec<ItemStack>,
    },
}

/// What has happened that the nodes cannot deal with themselves.
#[derive(Debug, Default, Clone)]
pub(crate) struct Reports {
    pub events: Vec<CircuitEvent>,
    /// Bedrock's pistons that may have to move, and within a tick the other machines that a step
    /// has switched.
    pub updated_machines: Vec<BlockPos>,
}

impl Reports {
    /// Moves everything from `other` to the end of these.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if !other.events.is_empty() || !other.updated_machines.is_empty() {
            self.events.append(&mut other.events);
            self.updated_machines.append(&mut other.updated_machines);
        }
    }
}
