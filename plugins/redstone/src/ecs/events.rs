//! What the plugin reports to the app, and the one event that it listens for.

use std::{error::Error, sync::Arc};

use bevy::prelude::*;

use crate::{BlockCell, BlockPos, BlockState, Build, ChunkPos, Facing, ItemStack};

/// Trigger this to click a block entity: see [`Circuit::use_block`](crate::Circuit::use_block).
#[derive(EntityEvent, Reflect, Debug, Clone, Copy)]
#[reflect(Event)]
pub struct UseBlock {
    /// The block.
    pub entity: Entity,
}

/// The state of a [`Block::Sink`](crate::Block::Sink), or of a [watched](crate::Circuit::watch) cell, has
/// changed.
///
/// None is missed, however many ticks a frame runs. To follow any other block entity, query for
/// `Changed<BlockState>`. When a load or an assignment replaces the circuit, this tells how the
/// new one differs.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct PowerChanged {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the block is.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// The state before.
    pub old: BlockState,
    /// The state after.
    pub new: BlockState,
}

/// A note block has sounded.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct NotePlayed {
    /// The note block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the note block is.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// In semitones above F♯3, 0 to 24.
    pub pitch: u8,
}

/// A piston has begun to move. The entities of the blocks have their new [`BlockPos`] already.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct PistonMoved {
    /// The piston's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the piston is.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// Whether it is pushing out, rather than pulling in.
    pub extending: bool,
    /// The way that its head and the blocks go.
    pub direction: Facing,
    /// Where the blocks that it moves started.
    pub blocks: Vec<BlockPos>,
}

/// A block has broken by itself: a piston crushed it, its support went, or it fell where it could not
/// stay. Its entity is [`Block::Air`](crate::Block::Air) already, and is yours to despawn.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct BlockBroken {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the block was.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// The block as it was.
    pub cell: BlockCell,
}

/// Sand or its like has left its cell, and is among the
/// [falling blocks](crate::Circuit::falling_blocks). Its entity keeps its [`BlockPos`] until
/// [`BlockLanded`].
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct BlockFell {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the block was.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// The block itself.
    pub cell: BlockCell,
}

/// A block that fell has come down. Its entity has its new [`BlockPos`] already.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct BlockLanded {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where it came down.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// Where it started.
    pub from: BlockPos,
    /// Whether it cannot stay there. [`BlockBroken`] then follows.
    pub breaks: bool,
}

/// Items have left a dropper, a dispenser or a crafter, and are no longer in the circuit. Spawn them,
/// or shoot them.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct ItemDispensed {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the block is.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// What came out.
    pub stack: ItemStack,
    /// The way that the block faces.
    pub direction: Facing,
}

/// A dispenser has tried an item such as shears on what is in front of it, in a way that is not
/// simulated: see [`CircuitEventKind::ItemUsed`](crate::CircuitEventKind::ItemUsed).
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct ItemUsed {
    /// The dispenser's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the dispenser is.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// One of the item, as it was before.
    pub stack: ItemStack,
    /// The way that the dispenser faces.
    pub direction: Facing,
}

/// A container has been broken or replaced, by the circuit or by an edit, and has left items.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct ContainerBroken {
    /// The container's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// Where the container was.
    pub pos: BlockPos,
    /// The game tick in which it happened.
    pub tick: u64,
    /// A shulker box leaves itself, with its [contents](ItemStack::contents). Any other container
    /// leaves its stacks.
    pub drops: Vec<ItemStack>,
}

/// Something in a chunk may look different. For whoever draws the circuit.
#[derive(Message, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChunkChanged {
    /// The entity with the [`Circuit`](crate::Circuit).
    pub dimension: Entity,
    /// The chunk.
    pub chunk: ChunkPos,
}

/// An [`OpenBuild`](crate::OpenBuild) has replaced the circuit. Its warnings have been logged.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct BuildOpened {
    /// The dimension.
    pub entity: Entity,
    /// What it now holds.
    pub build: Build,
}

/// An [`OpenBuild`](crate::OpenBuild) could not read its file. The cause has been logged.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct BuildFailed {
    /// The dimension.
    pub entity: Entity,
    /// A [`BuildError`](crate::BuildError), or the asset server's `AssetLoadError`.
    pub error: Arc<dyn Error + Send + Sync>,
}
