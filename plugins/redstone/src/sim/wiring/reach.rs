//! The chunks in which a source can change how something looks.

use std::iter;

use bevy::math::IVec3;

use super::search::Search;
use crate::block::{BlockPos, ChunkPos};

/// Only rails, which report their own changes, are this far from a source. Twice this touches
/// four chunks at most.
const RADIUS: i32 = 24;

/// A bit for each of the 4×4×4 chunks around a source.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Reach(u64);

impl Reach {
    /// The chunks of the dust and components that a search from `source` has found.
    pub fn of(source: BlockPos, search: &Search) -> Self {
        let corner = lowest_corner(source);
        let links = search.dust.iter().chain(&search.components);
        let links = links.filter(|link| (link.pos - source).abs().max_element() <= RADIUS);
        Self(links.fold(0, |bits, link| {
            let IVec3 { x, y, z } = (link.pos - corner) / ChunkPos::SIZE;
            bits | 1 << (x << 4 | y << 2 | z)
        }))
    }

    pub fn chunks(mut self, source: BlockPos) -> impl Iterator<Item = ChunkPos> {
        let corner = lowest_corner(source);
        iter::from_fn(move || {
            let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as i32)?;
            self.0 &= self.0 - 1;
            let offset = IVec3::new(bit >> 4, bit >> 2 & 3, bit & 3);
            Some((corner + offset * ChunkPos::SIZE).chunk())
        })
    }
}

fn lowest_corner(source: BlockPos) -> BlockPos {
    (source + IVec3::splat(-RADIUS)).chunk().origin()
}
