//! Tells the app what has happened in its circuits.

use std::mem;

use bevy::{platform::collections::HashSet, prelude::*};

use crate::{
    BlockPos, BlockState, ChunkPos, Circuit, CircuitEvent, CircuitEventKind, Facing,
    ecs::entities::{BlockData, BlockEntities, Ledger, WriteBack},
};

/// The state of a [`Block::Sink`](crate::Block::Sink), or of a [watched](Circuit::watch) cell, has
/// changed.
///
/// None is missed, however many ticks a frame runs. To follow any other block entity, query for
/// `Changed<BlockState>`.
#[derive(EntityEvent, Reflect, Debug, Clone)]
#[non_exhaustive]
pub struct PowerChanged {
    /// The block's entity, or the dimension if it has none.
    pub entity: Entity,
    /// The entity with the [`Circuit`].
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
    /// The entity with the [`Circuit`].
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
    /// The entity with the [`Circuit`].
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
    /// The entity with the [`Circuit`].
    pub dimension: Entity,
    /// The chunk.
    pub chunk: ChunkPos,
}

/// Whether the app has been told of this very circuit. One that is assigned over it has not, even
/// if it is a clone.
#[derive(Default)]
pub(crate) struct Published(bool);

impl Clone for Published {
    fn clone(&self) -> Self {
        Self(false)
    }
}

/// The chunks that a dimension has had blocks in, all of which change if its circuit is replaced.
#[derive(Component, Default)]
pub(crate) struct PublishedChunks(HashSet<ChunkPos>);

impl PublishedChunks {
    fn take_changes(&mut self, circuit: &mut Circuit) -> Vec<ChunkPos> {
        let mut changed = circuit.take_changed_chunks();
        if !mem::replace(&mut circuit.published.0, true) {
            changed.extend(self.0.drain().chain(circuit.chunks()));
            changed.sort_unstable_by_key(|chunk| chunk.origin());
            changed.dedup();
        }
        self.0.extend(&changed);
        changed
    }
}

pub(crate) fn publish(
    mut dimensions: Query<
        (
            Entity,
            &mut Circuit,
            &mut BlockEntities,
            &mut PublishedChunks,
        ),
        Changed<Circuit>,
    >,
    mut blocks: Query<BlockData>,
    mut ledger: ResMut<Ledger>,
    mut changed_chunks: MessageWriter<ChunkChanged>,
    mut commands: Commands,
) {
    for (dimension, mut circuit, mut cells, mut published) in &mut dimensions {
        let circuit = circuit.bypass_change_detection();
        let mut write_back = WriteBack {
            blocks: &mut blocks,
            cells: &mut cells,
            ledger: &mut ledger,
        };
        for CircuitEvent { tick, pos, kind } in circuit.drain_events() {
            let entity = write_back.cells.get(pos).unwrap_or(dimension);
            match kind {
                CircuitEventKind::PowerChanged { old, new } => {
                    commands.trigger(PowerChanged {
                        entity,
                        dimension,
                        pos,
                        tick,
                        old,
                        new,
                    });
                }
                CircuitEventKind::NotePlayed { pitch } => {
                    commands.trigger(NotePlayed {
                        entity,
                        dimension,
                        pos,
                        tick,
                        pitch,
                    });
                }
                CircuitEventKind::PistonMoved {
                    extending,
                    direction,
                    blocks,
                } => {
                    write_back.follow_piston(&blocks, direction);
                    commands.trigger(PistonMoved {
                        entity,
                        dimension,
                        pos,
                        tick,
                        extending,
                        direction,
                        blocks,
                    });
                }
            }
        }
        for chunk in published.take_changes(circuit) {
            write_back.follow_chunk(circuit, chunk);
            changed_chunks.write(ChunkChanged { dimension, chunk });
        }
    }
}
