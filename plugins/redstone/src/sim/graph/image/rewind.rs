//! Makes a graph what an image shows, by changing only what differs.
//!
//! Where only states differ, they are written in place. Where blocks or nodes have come, gone or
//! moved to another island, the sources around them are searched again, as for an edit.

use std::{mem, sync::Arc};

use super::{Contents, GraphImage, Mirror};
use crate::{
    block::{BlockCell, BlockPos, BlockState, ChunkPos},
    sim::{
        graph::{Graph, cells::NodeAddress},
        ids::IslandId,
        island::{Island, image::IslandImage, record::Record},
        wiring::{Layout, Surroundings},
    },
};

/// Looking around a changed cell costs about as much as passing over this many.
const COST_OF_SURROUNDINGS: usize = 32;

/// The way from what a graph holds to an image.
#[derive(Default)]
pub(crate) struct Rewind {
    cells: Vec<(BlockPos, BlockCell)>,
    /// Those that differ in any way, with what they are to be.
    islands: Vec<(IslandId, Option<Arc<IslandImage>>)>,
    /// Nodes that stay in their slots.
    changed: Vec<(NodeAddress, Record)>,
    removed: Vec<(NodeAddress, BlockPos)>,
    revived: Vec<(NodeAddress, Record)>,
}

impl Rewind {
    fn between(mirror: &mut Mirror, target: &Contents) -> Self {
        let present = &mirror.contents;
        let mut rewind = Self {
            cells: present
                .blocks
                .changes_to(&target.blocks, &mut mirror.brick_keys),
            ..Self::default()
        };
        present.islands.diff(&target.islands, |key, old, new| {
            let island = IslandId::new(key as usize);
            rewind.islands.push((island, new.cloned()));
            let [old, new] = [old, new].map(|image| image.map(Arc::as_ref));
            IslandImage::diff(old, new, |node, old, new| {
                let address = NodeAddress { island, node };
                match (old, new) {
                    (Some(old), Some(new)) if old.site == new.site => {
                        rewind.changed.push((address, new));
                    }
                    _ => {
                        rewind.removed.extend(old.map(|it| (address, it.site.pos)));
                        rewind.revived.extend(new.map(|it| (address, it)));
                    }
                }
            });
        });
        mirror.contents = target.clone();
        rewind
    }

    /// The cells that will hold another block.
    pub fn rebuilt_cells(&self) -> impl Iterator<Item = BlockPos> {
        self.cells.iter().map(|&(pos, _)| pos)
    }

    /// The cells whose block or state will change, some of them twice.
    pub fn touched_cells(&self) -> impl Iterator<Item = BlockPos> {
        let changed = self.changed.iter().map(|(_, record)| record.site.pos);
        self.rewired_cells().chain(changed)
    }

    fn rewired_cells(&self) -> impl Iterator<Item = BlockPos> {
        let removed = self.removed.iter().map(|&(_, pos)| pos);
        let revived = self.revived.iter().map(|(_, record)| record.site.pos);
        self.rebuilt_cells().chain(removed).chain(revived)
    }
}

impl Graph {
    /// Whether it could become `image`. If not, it has to [start over](Self::start_over_for).
    pub fn has_settings_of(&self, image: &GraphImage) -> bool {
        (self.edition.rules, self.burnout) == (image.rules, image.burnout)
    }

    /// Becomes an empty graph with the settings of `image`.
    pub fn start_over_for(&mut self, image: &GraphImage) {
        let mut old = mem::replace(self, Self::new(image.rules));
        self.burnout = image.burnout;
        let changed = old.take_changed_chunks().into_iter();
        let chunks = changed.chain(old.grid().chunks());
        self.changed_chunks.mark_all(chunks.map(ChunkPos::origin));
    }

    /// The result must be passed to [`rewind`](Self::rewind) before the graph is changed.
    pub fn plan_rewind(&mut self, image: &GraphImage) -> Rewind {
        self.capture(&mut 0);
        Rewind::between(self.mirror.get_or_insert_default(), &image.contents)
    }

    pub fn rewind(&mut self, rewind: &Rewind, image: &GraphImage) {
        for &(id, _) in &rewind.islands {
            self.islands.make_room_for(id);
            self.islands.wake(id).drop_agenda();
        }
        self.islands.set_now(image.now);
        for (address, record) in &rewind.changed {
            let island = self.islands.wake(address.island);
            island.rewind_node(address.node, record);
        }
        if rewind.rewired_cells().next().is_some() {
            self.rebuild(rewind);
        }
        for (id, image) in &rewind.islands {
            if let Some(image) = image {
                self.islands.wake(*id).resume_agenda(image);
            }
        }

        if !self.held_dust.is(&image.held_dust) {
            let dust = self.held_dust.cells().chain(image.held_dust.cells());
            self.changed_chunks.mark_all(dust);
            self.held_dust.rewind(&image.held_dust);
        }
        self.reports.events.clear();
        self.reports.updated_machines.clear();
    }

    fn rebuild(&mut self, rewind: &Rewind) {
        let mut cells: Vec<_> = rewind.rewired_cells().collect();
        cells.sort_unstable();
        cells.dedup();
        let old_supports = self.powered_through(&cells);

        for &(address, pos) in &rewind.removed {
            let cell = self.cell(pos).with_state(BlockState::OFF);
            self.cells.set_plain(pos, cell);
            let island = self.islands.wake(address.island);
            island.remove(address.node, &mut self.pending.stale);
        }
        for &(pos, cell) in &rewind.cells {
            self.cells.set_plain(pos, cell);
            self.changed_chunks.mark_around(pos);
        }
        cells.extend(self.powered_through(&cells));
        cells.extend(old_supports);
        let sources = self.sources_around(&cells);

        // Edges may lead to slots that are about to hold other nodes.
        for &pos in &sources {
            if let Some(address) = self.cells.node(pos) {
                let island = self.islands.wake(address.island);
                island.set_edges(address.node, &[], &mut self.pending.stale);
            }
        }
        for (address, record) in &rewind.revived {
            let island = self.islands.wake(address.island);
            island.revive_node(address.node, record);
            let site = record.site;
            self.cells.attach_node(site.pos, site.block, *address);
        }
        for (id, image) in &rewind.islands {
            match image {
                Some(_) => self.islands.wake(*id).tidy_slots(),
                None => _ = self.islands.remove(*id),
            }
        }
        self.islands.claim_occupied();

        self.rewire(&sources);
        let stale = mem::take(&mut self.pending.stale);
        self.for_each_node(&stale, Island::accept_edges);
        self.changed_chunks.mark_all(stale);
        debug_assert!(self.pending.created.is_empty(), "an image has all nodes");
    }

    fn powered_through(&self, cells: &[BlockPos]) -> Vec<BlockPos> {
        let through = |&pos: &BlockPos| self.block(pos).powered_through(pos);
        cells.iter().filter_map(through).collect()
    }

    /// All whose wiring may depend on `cells`, in order of position.
    pub(in crate::sim::graph) fn sources_around(&mut self, cells: &[BlockPos]) -> Vec<BlockPos> {
        if cells.len() * COST_OF_SURROUNDINGS > self.grid().len() {
            let chunks = self.grid().chunks().collect();
            return self.components_in(chunks);
        }
        let Surroundings { nodes, dust } = Surroundings::of(self, cells);
        self.changed_chunks.mark_all(dust);
        nodes
    }
}
