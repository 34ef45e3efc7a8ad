//! Tells the app what has changed in its circuits, by events and through its block entities.

use bevy::{platform::collections::HashSet, prelude::*};

use crate::{
    ChunkChanged, ChunkPos, Circuit, CircuitEvent, CircuitEventKind, NotePlayed, PistonMoved,
    PowerChanged,
    ecs::entities::{BlockData, EntityIndex, TrackedBlocks, write_back::WriteBack},
};

/// The chunks that a dimension has had blocks in, all of which change if its circuit is replaced.
#[derive(Component, Default)]
pub(crate) struct PublishedChunks(HashSet<ChunkPos>);

impl PublishedChunks {
    fn take_changes(&mut self, circuit: &mut Circuit) -> Vec<ChunkPos> {
        let mut changed = circuit.take_changed_chunks();
        if circuit.take_is_new() {
            changed.extend(self.0.drain().chain(circuit.chunks()));
            changed.sort_unstable_by_key(|chunk| chunk.origin());
            changed.dedup();
        }
        self.0.extend(&changed);
        changed
    }
}

pub(crate) fn publish_changes(
    mut dimensions: Query<
        (Entity, &mut Circuit, &mut EntityIndex, &mut PublishedChunks),
        Changed<Circuit>,
    >,
    mut blocks: Query<BlockData>,
    mut tracked: ResMut<TrackedBlocks>,
    mut changed_chunks: MessageWriter<ChunkChanged>,
    mut commands: Commands,
) {
    for (dimension, mut circuit, mut index, mut published) in &mut dimensions {
        let circuit = circuit.bypass_change_detection();
        let mut write_back = WriteBack {
            blocks: &mut blocks,
            index: &mut index,
            tracked: &mut tracked,
        };
        for CircuitEvent { tick, pos, kind } in circuit.drain_events() {
            let entity = write_back.index.get(pos).unwrap_or(dimension);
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
                    write_back.move_blocks(&blocks, direction);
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
            write_back.update_chunk(circuit, chunk);
            changed_chunks.write(ChunkChanged { dimension, chunk });
        }
    }
}
