//! The graph's part of a snapshot. Edges are not in it, as they follow from the blocks.

use std::mem;

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::Graph;
use crate::{
    BlockCell, BlockClass, BlockPos, MAX_POWER, Rules,
    circuit::LAST_TICK,
    island::{Island, SavedIsland},
    wiring::Layout,
};

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub(crate) struct SavedGraph {
    rules: Rules,
    burnout: bool,
    now: u64,
    palette: Vec<BlockCell>,
    /// Unbroken rows of blocks: where each starts, and indices into the palette, going south.
    rows: Vec<(BlockPos, Vec<u32>)>,
    held_dust: Vec<(BlockPos, u8)>,
    islands: Vec<SavedIsland>,
}

impl SavedGraph {
    pub fn is_palette_whole(&self) -> bool {
        let mut indices = self.rows.iter().flat_map(|(_, row)| row);
        indices.all(|&index| (index as usize) < self.palette.len())
    }
}

impl Graph {
    /// Equal graphs give equal results, whatever the order in which they were built.
    pub fn save(&self) -> SavedGraph {
        let mut cells = Vec::from_iter(self.grid.chunks().flat_map(|it| self.cells_in(it)));
        cells.sort_unstable_by_key(|&(pos, _)| pos);
        let (mut palette, mut indices) = (Vec::new(), HashMap::new());
        let mut rows = Vec::<(BlockPos, Vec<u32>)>::new();
        for (pos, cell) in cells {
            let index = *indices.entry(cell).or_insert_with(|| {
                palette.push(cell);
                palette.len() as u32 - 1
            });
            match rows.last_mut() {
                Some((start, row)) if pos == *start + IVec3::Z * row.len() as i32 => {
                    row.push(index);
                }
                _ => rows.push((pos, vec![index])),
            }
        }
        let mut held_dust = Vec::from_iter(self.held_dust.clone());
        held_dust.sort_unstable();
        let mut islands = Vec::from_iter(self.islands().map(Island::save));
        islands.sort_unstable_by_key(|island| island.nodes.first().map(|node| node.pos));
        SavedGraph {
            rules: self.rules,
            burnout: self.burnout,
            now: self.now,
            palette,
            rows,
            held_dust,
            islands,
        }
    }

    /// Whatever is out of range, or names a block that is not there, is clamped or passed over.
    pub fn restore(saved: &SavedGraph) -> Self {
        let mut graph = Self::new(saved.rules);
        (graph.burnout, graph.now) = (saved.burnout, saved.now.min(LAST_TICK));
        for (start, row) in &saved.rows {
            for (z, &index) in (0..).zip(row) {
                let cell = saved.palette.get(index as usize).copied();
                graph.paste(
                    *start + IVec3::Z * z,
                    cell.unwrap_or_default().within_range(),
                );
            }
        }
        let held_dust = saved.held_dust.iter();
        graph.held_dust = held_dust
            .map(|&(pos, it)| (pos, it.min(MAX_POWER)))
            .collect();

        for island in &saved.islands {
            let id = graph.new_island();
            for node in &island.nodes {
                let class = graph.block(node.pos).class();
                let can_have_node = class.is_some_and(|it| it != BlockClass::Conductor);
                if can_have_node && graph.home(node.pos).is_none() {
                    let home = graph.add_node(node.pos, id);
                    graph.wake(id).restore_node(home.index, node);
                }
            }
            for &(pos, delay, priority) in &island.ticks {
                graph.for_each_node(&[pos], |it, index| it.restore_tick(index, delay, priority));
            }
        }
        let nodes = graph.take_nodes_near_paste();
        graph.rewire(&nodes);
        let stale = mem::take(&mut graph.stale);
        graph.for_each_node(&stale, Island::resume);
        graph.fresh.clear();
        graph.stirred_pistons.clear();
        graph
    }
}
