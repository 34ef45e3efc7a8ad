//! Sparse storage with one id for each cell.

use std::{cell::Cell, mem};

use bevy::{math::IVec3, platform::collections::HashMap};

use super::ids::EntryId;
use crate::block::{BlockPos, ChunkPos};

pub(crate) const BRICK_CELLS: usize = 64;

/// Circuits are mostly air, so a chunk only allocates the 4×4×4 bricks that it uses.
type Brick = [EntryId; BRICK_CELLS];

#[derive(Debug, Clone)]
struct Chunk {
    bricks: [Option<Box<Brick>>; 64],
    filled: u16,
}

/// Maps every cell to an entry, which is [`EntryId::EMPTY`] where nothing was stored.
#[derive(Debug, Default, Clone)]
pub(crate) struct Grid {
    chunks: HashMap<ChunkPos, Box<Chunk>>,
    bricks: usize,
    filled: usize,
}

impl Grid {
    #[inline]
    pub fn get(&self, pos: BlockPos) -> EntryId {
        let (brick, cell) = indices(pos);
        self.chunks
            .get(&pos.chunk())
            .and_then(|chunk| chunk.bricks[brick].as_ref())
            .map_or(EntryId::EMPTY, |brick| brick[cell])
    }

    pub fn reader(&self) -> GridReader<'_> {
        GridReader {
            grid: self,
            // No chunk starts here.
            origin: Cell::new(BlockPos::new(1, 1, 1)),
            chunk: Cell::new(None),
        }
    }

    /// Stores `id` and returns the one that was there.
    pub fn replace(&mut self, pos: BlockPos, id: EntryId) -> EntryId {
        if id == EntryId::EMPTY && self.get(pos) == EntryId::EMPTY {
            return EntryId::EMPTY;
        }
        let chunk = self.chunks.entry(pos.chunk()).or_insert_with(|| {
            Box::new(Chunk {
                bricks: [const { None }; 64],
                filled: 0,
            })
        });
        let (brick, cell) = indices(pos);
        let brick = chunk.bricks[brick].get_or_insert_with(|| {
            self.bricks += 1;
            Box::new([EntryId::EMPTY; 64])
        });
        let old = mem::replace(&mut brick[cell], id);
        if old == EntryId::EMPTY {
            chunk.filled += 1;
            self.filled += 1;
        } else if id == EntryId::EMPTY {
            chunk.filled -= 1;
            self.filled -= 1;
            if chunk.filled == 0 {
                self.bricks -= chunk.bricks.iter().flatten().count();
                self.chunks.remove(&pos.chunk());
            }
        }
        old
    }

    /// How many cells hold something.
    pub fn len(&self) -> usize {
        self.filled
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    pub fn brick_count(&self) -> usize {
        self.bricks
    }

    pub fn has_chunk(&self, chunk: ChunkPos) -> bool {
        self.chunks.contains_key(&chunk)
    }

    pub fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks.keys().copied()
    }

    /// The cells of a chunk that hold something.
    pub fn entries_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, EntryId)> {
        self.bricks_in(chunk).flat_map(|(corner, brick)| {
            filled(brick).map(move |(index, id)| (cell_of_brick(corner, index), id))
        })
    }

    /// The lowest corner of each brick that may hold something.
    pub fn brick_corners(&self) -> impl Iterator<Item = BlockPos> {
        let bricks = self.chunks().flat_map(|chunk| self.bricks_in(chunk));
        bricks.map(|(corner, _)| corner)
    }

    /// The cells of the brick at `corner` that hold something, by their indices in it.
    pub fn entries_of_brick(&self, corner: BlockPos) -> impl Iterator<Item = (usize, EntryId)> {
        let chunk = self.chunks.get(&corner.chunk());
        let brick = chunk.and_then(|chunk| chunk.bricks[indices(corner).0].as_deref());
        brick.into_iter().flat_map(filled)
    }

    fn bricks_in(&self, chunk: ChunkPos) -> impl Iterator<Item = (BlockPos, &Brick)> {
        let bricks = self.chunks.get(&chunk).map_or(&[][..], |it| &it.bricks);
        bricks.iter().enumerate().filter_map(move |(index, brick)| {
            Some((chunk.origin() + offset(index) * 4, brick.as_deref()?))
        })
    }
}

/// Reads cells that are close together, without looking up their chunk each time.
pub(crate) struct GridReader<'a> {
    grid: &'a Grid,
    origin: Cell<BlockPos>,
    chunk: Cell<Option<&'a Chunk>>,
}

impl GridReader<'_> {
    #[inline(always)]
    pub fn get(&self, pos: BlockPos) -> EntryId {
        let origin = BlockPos::from(IVec3::from(pos) & -ChunkPos::SIZE);
        if origin != self.origin.get() {
            self.move_to(origin);
        }
        let (brick, cell) = indices(pos);
        let brick = self.chunk.get().and_then(|it| it.bricks[brick].as_ref());
        brick.map_or(EntryId::EMPTY, |brick| brick[cell])
    }

    #[inline(never)]
    fn move_to(&self, origin: BlockPos) {
        self.origin.set(origin);
        let chunk = self.grid.chunks.get(&origin.chunk());
        self.chunk.set(chunk.map(Box::as_ref));
    }
}

/// The lowest corner of the brick that a cell is in.
pub(crate) fn brick_corner(BlockPos { x, y, z }: BlockPos) -> BlockPos {
    BlockPos::new(x & !3, y & !3, z & !3)
}

#[inline]
pub(crate) fn index_in_brick(pos: BlockPos) -> usize {
    indices(pos).1
}

#[inline]
pub(crate) fn cell_of_brick(corner: BlockPos, index: usize) -> BlockPos {
    corner + offset(index)
}

fn filled(brick: &Brick) -> impl Iterator<Item = (usize, EntryId)> {
    let ids = brick.iter().copied().enumerate();
    ids.filter(|&(_, id)| id != EntryId::EMPTY)
}

/// Which brick of its chunk a cell is in, and which cell of that brick it is.
#[inline]
fn indices(BlockPos { x, y, z }: BlockPos) -> (usize, usize) {
    let index = |x: i32, y: i32, z: i32| ((x & 3) << 4 | (y & 3) << 2 | z & 3) as usize;
    (index(x >> 2, y >> 2, z >> 2), index(x, y, z))
}

fn offset(index: usize) -> IVec3 {
    let index = index as i32;
    IVec3::new(index >> 4, index >> 2 & 3, index & 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stores_anywhere_and_frees_empty_chunks() {
        let mut grid = Grid::default();
        for pos in [
            BlockPos::new(-1, 17, -33),
            BlockPos::new(i32::MAX, i32::MIN, 6),
        ] {
            let id = EntryId::new(7);
            assert_eq!(grid.replace(pos, id), EntryId::EMPTY);
            assert!(grid.entries_in(pos.chunk()).eq([(pos, id)]));
            assert_eq!(grid.replace(pos, EntryId::EMPTY), id);
        }
        assert_eq!(
            (grid.len(), grid.chunk_count(), grid.brick_count()),
            (0, 0, 0)
        );
    }
}
