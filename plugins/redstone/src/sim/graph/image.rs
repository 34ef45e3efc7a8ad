//! A graph at one moment. It shares all that has not changed with the image before it.

mod blocks;
mod rewind;

use std::sync::Arc;

use bevy_tickwork_core::{Checksum, SharedMap};

pub(crate) use self::blocks::checksum_of_brick;
use self::blocks::{BlocksImage, BrickKeys};
use super::{Graph, held_dust::HeldDust};
use crate::{
    block::Rules,
    sim::{
        island::image::{IslandImage, Tally},
        kept::{Frozen, checksum_of},
        marks::Reader,
    },
};

/// Edges are not in it, as they follow from the blocks.
#[derive(Debug, Clone)]
pub(crate) struct GraphImage {
    rules: Rules,
    burnout: bool,
    now: u64,
    held_dust: Frozen<HeldDust>,
    contents: Contents,
}

#[derive(Debug, Default, Clone)]
struct Contents {
    blocks: BlocksImage,
    /// By their ids.
    islands: SharedMap<IslandImage>,
    tally: Tally,
}

/// What a graph held when it was last captured or rewound. It has one only from then on.
#[derive(Debug, Default, Clone)]
pub(super) struct Mirror {
    contents: Contents,
    brick_keys: BrickKeys,
}

impl GraphImage {
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// `built` is the sum of the [bricks](checksum_of_brick) that the plain engine holds.
    pub fn checksum(&self, mut built: Checksum) -> Checksum {
        let Contents { blocks, tally, .. } = &self.contents;
        built.add(blocks.checksum);
        let parts = (built, tally.checksum(), self.held_dust.checksum());
        checksum_of((self.rules, self.burnout, self.now, parts))
    }
}

impl Graph {
    /// Wires what was pasted, and records the graph. Adds what it allocates to `bytes`.
    pub fn capture(&mut self, bytes: &mut usize) -> GraphImage {
        self.wire_pasted();
        let mut mirror = self.mirror.take().unwrap_or_else(|| {
            self.cells.start_noting_changes();
            self.islands.mark_all();
            Box::default()
        });
        let Contents {
            blocks,
            islands,
            tally,
        } = &mut mirror.contents;
        for corner in self.cells.take_changed_bricks() {
            let entries = self.cells.entries_of_brick(corner);
            let cells = entries.map(|(index, entry)| (index, self.read(entry)));
            blocks.capture(cells, corner, &mut mirror.brick_keys, bytes);
        }

        let earlier_tally = tally.clone();
        tally.advance_to(self.islands.now());
        self.islands.take_changed(Reader::Checkpoint, |id, island| {
            let key = id.index() as u64;
            let earlier = islands.get(key);
            let image = island.capture(earlier, tally, bytes);
            if image.as_ref().map(Arc::as_ptr) != earlier.map(Arc::as_ptr) {
                islands.set(key, image);
            }
        });
        *bytes += islands.take_allocated() + tally.heap_size_beyond(&earlier_tally);

        GraphImage {
            rules: self.edition.rules,
            burnout: self.burnout,
            now: self.islands.now(),
            held_dust: self.held_dust.freeze(bytes),
            contents: self.mirror.insert(mirror).contents.clone(),
        }
    }

    /// Stops following changes, so that the next capture starts from nothing.
    pub fn release_mirror(&mut self) {
        self.mirror = None;
        self.cells.stop_noting_changes();
        self.held_dust.release();
    }
}
