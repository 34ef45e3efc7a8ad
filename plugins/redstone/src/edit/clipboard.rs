//! Blocks that have been copied.

use std::sync::Arc;

use bevy::{
    math::{IVec3, U64Vec3},
    platform::collections::HashMap,
};

use super::movement::{BlockMove, turned_size};
use crate::{
    BlockBox, BlockCatalog, BlockPos, Build, Circuit, Orientation,
    sim::circuit::{AtRest, Piece},
};

/// What the empty cells of a box do where it is put.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum PasteAir {
    /// They clear what is there.
    #[default]
    Erases,
    /// They leave it, as with `WorldEdit`'s `-a`.
    Skipped,
}

impl PasteAir {
    /// What a flag or a checkbox stands for.
    pub const fn skipped_if(is_skipped: bool) -> Self {
        if is_skipped {
            Self::Skipped
        } else {
            Self::Erases
        }
    }
}

/// A box of blocks with their items and the words of their signs, apart from any circuit.
///
/// It can be pasted into a circuit of either edition, and is cheap to clone and to turn.
#[derive(Debug, Clone)]
pub struct Clipboard {
    copied: Arc<Copied>,
    orientation: Orientation,
    /// Whether its blocks were taken away.
    pub(super) is_cut: bool,
}

#[derive(Debug)]
struct Copied {
    region: BlockBox,
    pieces: Vec<Piece>,
    catalog: BlockCatalog,
}

impl Clipboard {
    /// Copies the blocks in a box. Those that are moving or falling count where they will arrive,
    /// and a door or an extended piston that the box cuts through is taken whole.
    pub fn copy(circuit: &Circuit, catalog: &BlockCatalog, region: BlockBox) -> Self {
        let pieces = whole_pieces(&circuit.at_rest().with_falls(), region);
        Self::new(region, pieces, catalog)
    }

    fn new(region: BlockBox, pieces: Vec<Piece>, catalog: &BlockCatalog) -> Self {
        let copied = Copied {
            region,
            pieces,
            catalog: catalog.clone(),
        };
        Self {
            copied: Arc::new(copied),
            orientation: Orientation::IDENTITY,
            is_cut: false,
        }
    }

    /// Turns or mirrors it further.
    pub fn orient(&mut self, orientation: Orientation) {
        self.orientation = self.orientation.then(orientation);
    }

    /// How it has been turned since it was copied.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// The box that it was copied from.
    pub fn source(&self) -> BlockBox {
        self.copied.region
    }

    /// The size of its box as it is turned now.
    pub fn size(&self) -> U64Vec3 {
        turned_size(self.source(), self.orientation).as_u64vec3()
    }

    /// How many blocks it has.
    pub fn len(&self) -> usize {
        self.copied.pieces.len()
    }

    /// Whether it has only air.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its blocks as they were copied, and the catalog that their tags refer to.
    pub(crate) fn as_copied(&self) -> (&[Piece], &BlockCatalog) {
        (&self.copied.pieces, &self.copied.catalog)
    }

    /// Whether both are from the same copy, however they have been turned.
    #[cfg(feature = "view")]
    pub(crate) fn is_same_copy(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.copied, &other.copied)
    }

    /// Its blocks where the move takes them, with tags of `catalog`.
    pub(super) fn placed(&self, way: BlockMove, catalog: &mut BlockCatalog) -> Vec<Piece> {
        let (orientation, mut tags) = (way.orientation(), HashMap::new());
        let place = |piece: &Piece| {
            let tag = *tags
                .entry(piece.cell.tag)
                .or_insert_with_key(|&tag| catalog.adopt(&self.copied.catalog, tag, orientation));
            Piece {
                pos: way.apply(piece.pos),
                cell: piece.cell.oriented(orientation).with_tag(tag),
                contents: piece.contents.clone(),
            }
        };
        self.copied.pieces.iter().map(place).collect()
    }
}

/// All of the build's box. Its entities stay behind.
impl From<&Build> for Clipboard {
    fn from(build: &Build) -> Self {
        let high = build.size().as_ivec3().max(IVec3::ONE) - 1;
        let pieces = build.cells().map(|(pos, cell)| Piece {
            contents: build.contents_at(pos).cloned().map(Arc::new),
            ..Piece::new(pos, cell)
        });
        let region = BlockBox::between(BlockPos::default(), high.into());
        Self::new(region, pieces.collect(), build.catalog())
    }
}

/// The blocks in the box, and then those outside it that are part of one of them.
pub(super) fn whole_pieces(blocks: &AtRest, region: BlockBox) -> Vec<Piece> {
    let mut pieces = blocks.pieces(blocks.places_in(region));
    let rest = pieces.iter().filter_map(|piece| {
        let (side, part) = piece.cell.block.other_part()?;
        let pos = piece.pos.step(side);
        (!region.contains(pos) && blocks.cell(pos).block == part).then_some(pos)
    });
    let rest = blocks.pieces(rest);
    pieces.extend(rest);
    pieces
}
