//! Saving a circuit in the middle of whatever it is doing.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{Circuit, edit::Edit, mechanics::SavedMechanics, piston::Stroke};
use crate::{
    block::{Block, BlockCell, BlockPos},
    sim::{
        graph::{Graph, SavedGraph},
        items::{Items, SavedItems},
        world::SavedWorld,
    },
};

/// All of a [`Circuit`] at one moment: blocks, signals under way, queued edits, moving pistons
/// and, in an app, the time until its next tick.
///
/// Store it as a [`SaveFile`], or as a field of your own save.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub struct CircuitSnapshot {
    #[serde(deserialize_with = "checked_graph")]
    graph: SavedGraph,
    edits: Vec<(BlockPos, Edit)>,
    strokes: Vec<(BlockPos, Stroke)>,
    #[serde(rename = "stirred_pistons")]
    updated_pistons: BTreeSet<BlockPos>,
    #[serde(default, skip_serializing_if = "SavedMechanics::is_empty")]
    mechanics: SavedMechanics,
    /// Version 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    phase: Option<Duration>,
    #[serde(default, skip_serializing_if = "SavedItems::is_empty")]
    items: SavedItems,
    #[serde(
        default,
        deserialize_with = "checked_world",
        skip_serializing_if = "SavedWorld::is_empty"
    )]
    world: SavedWorld,
}

impl SaveFile for CircuitSnapshot {
    const KIND: &'static str = "redstone-circuit";
    const VERSION: u32 = 3;
    const COMPATIBLE_SINCE: u32 = 1;
}

fn checked_graph<'de, D: Deserializer<'de>>(input: D) -> Result<SavedGraph, D::Error> {
    let graph = SavedGraph::deserialize(input)?;
    graph.check().map_err(D::Error::custom)?;
    Ok(graph)
}

fn checked_world<'de, D: Deserializer<'de>>(input: D) -> Result<SavedWorld, D::Error> {
    let world = SavedWorld::deserialize(input)?;
    world.check().map_err(D::Error::custom)?;
    Ok(world)
}

impl CircuitSnapshot {
    /// The stored cells, and then those that wait to replace them.
    fn cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        let queued = self.edits.iter();
        let queued = queued.filter_map(|(pos, edit)| Some((*pos, edit.placed?)));
        self.graph.cells().chain(queued)
    }
}

impl Circuit {
    /// Records everything but the watched cells, and events that have not been drained.
    pub fn snapshot(&self) -> CircuitSnapshot {
        if self.has_unwired_paste() {
            let mut wired = self.clone();
            wired.wire_pasted();
            return wired.snapshot();
        }
        let edits = self.edits.waiting.iter();
        let mut edits: Vec<_> = edits.map(|(&pos, &edit)| (pos, edit)).collect();
        edits.sort_unstable_by_key(|&(pos, _)| pos);
        let updated = self
            .pistons
            .to_update
            .iter()
            .chain(&self.graph.reports.updated_machines)
            .filter(|_| !self.has_plain_engine());
        CircuitSnapshot {
            graph: self.graph.save(),
            edits,
            strokes: BTreeMap::clone(&self.pistons.strokes).into_iter().collect(),
            updated_pistons: updated.copied().chain(self.pistons.waiting()).collect(),
            mechanics: self.mechanics.save(),
            phase: self.phase,
            items: self.items.save(),
            world: self.world.save(self.now()),
        }
    }

    /// A circuit that goes on exactly as the one that the snapshot was taken of.
    ///
    /// What an edited file holds that no circuit could, such as a pressed button with no timer, is
    /// put right.
    ///
    /// When it is put on a dimension, sinks are told how it differs from the circuit before. The
    /// first block entities to be spawned there take up the blocks of their kind that it has.
    pub fn restore(snapshot: &CircuitSnapshot) -> Self {
        let mut circuit = Self::from_graph(Graph::restore(&snapshot.graph));
        circuit.items = Items::restore(&snapshot.items, circuit.now());
        if circuit.has_plain_engine() {
            circuit.engine().restore(&snapshot.world);
        }
        for &(pos, mut edit) in &snapshot.edits {
            edit.placed = edit.placed.map(BlockCell::within_range);
            // No piston of Java's holds a cell through the queue.
            if circuit.has_plain_engine() {
                edit.placed = edit.placed.filter(|cell| cell.block != Block::Moving);
            }
            let block = edit.placed.unwrap_or_else(|| circuit.stored(pos)).block;
            edit.action = edit.action.filter(|action| action.suits(block));
            circuit.graph.changed_chunks.mark_around(pos);
            circuit.edits.waiting.insert(pos, edit);
        }
        *circuit.pistons.to_update = snapshot.updated_pistons.clone();
        circuit.restore_strokes(&snapshot.strokes);

        if circuit.has_plain_engine() {
            circuit.migrate_machines(snapshot.graph.cells());
        } else {
            circuit.resume_pistons(snapshot.cells());
        }
        circuit.restore_mechanics(&snapshot.mechanics);
        circuit.phase = snapshot.phase;
        circuit.awaits_level = true;
        circuit
    }
}
