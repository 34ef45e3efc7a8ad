//! What the plugin reports to the app, and the one event that it listens for.

use std::{error::Error, sync::Arc};

use bevy::prelude::*;

use crate::{BlockPos, BlockState, Build, ChunkPos, Facing};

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
