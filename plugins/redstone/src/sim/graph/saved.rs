//! The graph's part of a snapshot. Edges are not in it, as they follow from the blocks.

use std::mem;

use bevy::{math::IVec3, platform::collections::HashMap};
use serde::{Deserialize, Serialize};

use super::Graph;
use crate::{
    block::{BlockCell, BlockClass, BlockPos, MAX_POWER, Rules},
    sim::{
        LAST_TICK,
        island::{Island, saved::SavedIsland},
        wiring::Layout,
    },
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
    pub fn cells(&self) -> impl Iterator<Item = (BlockPos, BlockCell)> {
        self.rows.iter().flat_map(move |(start, row)| {
            (0..).zip(row).filter_map(move |(z, &index)| {
                Some((*start + IVec3::Z * z, *self.palette.get(index as usize)?))
            })
        })
    }

    /// Finds what [`Graph::restore`] could only guess at.
    pub fn check(&self) -> Result<(), &'static str> {
        let mut indices = self.rows.iter().flat_map(|(_, row)| row);
        if indices.any(|&index| index as usize >= self.palette.len()) {
            return Err("a row names a block that is not in the palette");
        }
        if self.now > LAST_TICK {
            return Err("`now` is beyond the last tick that a circuit can run");
        }
        Ok(())
    }
}

impl Graph {
    /// Equal graphs give equal results, whatever the order in which they were built.
    pub fn save(&self) -> SavedGraph {
        let chunks = self.grid().chunks();
        let mut cells: Vec<_> = chunks.flat_map(|chunk| self.cells_in(chunk)).collect();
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
        let mut islands: Vec<_> = self.islands().map(Island::save).collect();
        islands.sort_unstable_by_key(|island| island.nodes.first().map(|node| node.pos));
        SavedGraph {
            rules: self.edition.rules,
            burnout: self.burnout,
            now: self.now(),
            palette,
            rows,
            held_dust: self.held_dust.to_vec(),
            islands,
        }
    }

    /// Whatever is out of range, or names a block that is not there, is clamped or passed over.
    pub fn restore(saved: &SavedGraph) -> Self {
        let mut graph = Self::new(saved.rules);
        graph.burnout = saved.burnout;
        graph.islands.set_now(saved.now);
        for (pos, cell) in saved.cells() {
            graph.paste(pos, cell.within_range());
        }
        // Without a period, nothing would let go of held dust.
        if graph.edition.dust_period.is_some() {
            let held = saved.held_dust.iter();
            graph
                .held_dust
                .hold(held.map(|&(pos, level)| (pos, level.min(MAX_POWER))));
        }

        for island in &saved.islands {
            let id = graph.islands.add();
            for node in &island.nodes {
                let class = graph.block(node.pos).class();
                let can_have_node = class.is_some_and(|it| it != BlockClass::Conductor);
                if can_have_node && graph.cells.node(node.pos).is_none() {
                    let address = graph.add_node(node.pos, id);
                    graph.islands.wake(id).restore_node(address.node, node);
                }
            }
        }
        graph.rewire_near_paste();
        graph.pending.created.clear();
        graph.reports.updated_machines.clear();

        // After wiring, as joining islands costs more the more ticks they hold.
        for &(pos, delay, priority) in saved.islands.iter().flat_map(|island| &island.ticks) {
            graph.for_each_node(&[pos], |island, id| {
                island.restore_tick(id, delay, priority);
            });
        }
        let stale = mem::take(&mut graph.pending.stale);
        graph.for_each_node(&stale, Island::accept_edges);
        graph.for_each_node(&stale, Island::catch_up);
        graph
    }
}
