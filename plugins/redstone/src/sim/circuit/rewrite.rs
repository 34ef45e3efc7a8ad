//! Replacing many cells at one moment, as when a selection is pasted or moved.

use bevy::platform::collections::HashSet;

use super::{Circuit, Piece};
use crate::{
    block::{Block, BlockPos, Facing},
    item::{Contents, Inventory},
};

impl Circuit {
    /// Puts the pieces, which have distinct positions, in place of the blocks that are
    /// [at rest](Self::at_rest) there, and wires them.
    ///
    /// As with [`paste`](Self::paste), they do not see each other arrive, so a machine is not set
    /// off. But air erases, and the blocks around them take notice. Nothing breaks, falls or drops.
    pub(crate) fn rewrite(&mut self, pieces: &[Piece]) {
        self.apply_edits();
        self.was_edited = true;
        let places: HashSet<_> = pieces.iter().map(|it| it.pos).collect();
        self.stop_motion(&places);

        let watchers = self.watchers_of(pieces, &places);
        for &Piece { pos, cell, .. } in pieces {
            if self.cell(pos).storage().is_some() {
                self.record_stacks(pos, Inventory::empty());
                if !self.has_plain_engine() {
                    self.take_contents(pos);
                }
            }
            self.graph.changed_chunks.mark_around(pos);
            self.paste_cell(pos, cell, true);
        }
        let filled = pieces
            .iter()
            .filter_map(|it| Some((it.pos, Contents::clone(it.contents.as_ref()?))));
        let filled: Vec<_> = filled.collect();
        for (pos, contents) in &filled {
            self.record_stacks(*pos, &contents.inventory);
        }
        self.paste_contents(filled);
        self.wire_pasted();

        if self.has_plain_engine() {
            self.correct_levels(pieces);
            self.engine().show_changes(&watchers);
        } else {
            for (pos, _) in watchers {
                self.graph.trigger_observer(pos);
            }
        }
    }

    /// Ends the strokes of the pistons at these places, and the falls from them and to them.
    fn stop_motion(&mut self, places: &HashSet<BlockPos>) {
        let ends = self.falling_blocks().zip(self.landings());
        let stays = ends.map(|(fall, to)| !places.contains(&to.unwrap_or(fall.from)));
        let stays: Vec<_> = stays.collect();
        if stays.contains(&false) {
            self.keep_falls(stays);
        }
        let pistons = self.pistons.strokes.keys().copied();
        let pistons: Vec<_> = pistons.filter(|pos| places.contains(pos)).collect();
        for piston in pistons {
            self.cut_stroke_short(piston);
        }
    }

    /// The observers and leaves beside the pieces that differ, with the side that each is on.
    fn watchers_of(&self, pieces: &[Piece], places: &HashSet<BlockPos>) -> Vec<(BlockPos, Facing)> {
        let mut watchers = Vec::new();
        for &Piece { pos, cell, .. } in pieces {
            let old = self.cell(pos);
            if old == cell.with_state(old.state) && old.state.active == cell.state.active {
                continue;
            }
            for side in Facing::ALL {
                let (next, back) = (pos.step(side), side.opposite());
                if !places.contains(&next)
                    && let other = self.cell(next)
                    && (other.block == Block::Observer { watches: back }
                        || other.leaf_distance().is_some() && self.has_plain_engine())
                {
                    watchers.push((next, back));
                }
            }
        }
        watchers
    }

    /// A level is out of date if it is the other edition's, or that of a chest that has been parted.
    fn correct_levels(&mut self, pieces: &[Piece]) {
        for &Piece { pos, cell, .. } in pieces {
            if let Block::Container { level, .. } = cell.block
                && self.items.reading(pos, cell, self.rules()) != Some(level)
            {
                self.engine().fill(pos);
            }
        }
    }
}
