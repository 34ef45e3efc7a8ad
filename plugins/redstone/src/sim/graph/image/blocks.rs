//! What is built in each cell, as an image holds it: brick by brick, and without states.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::{Checksum, SharedMap, allocation_of};

use crate::{
    block::{Block, BlockCell, BlockPos, BlockState, Traits},
    sim::{
        grid::{BRICK_CELLS, cell_of_brick},
        kept::sum_of,
    },
};

/// A cell that has a state has a node too, once it is wired.
#[derive(Debug, Default, Clone)]
pub(super) struct BlocksImage {
    bricks: SharedMap<Brick>,
    pub checksum: Checksum,
}

#[derive(Debug, PartialEq)]
struct Brick {
    corner: BlockPos,
    /// The index, block, tag and traits of each cell that is not empty, in order.
    cells: Box<[(u8, Block, u32, Option<Traits>)]>,
}

/// The number under which each brick of an image is found, by its corner. Positions themselves
/// would make poor keys for a [`SharedMap`].
#[derive(Debug, Default, Clone)]
pub(super) struct BrickKeys {
    keys: HashMap<BlockPos, u64>,
    next: u64,
}

impl BlocksImage {
    /// Records the `cells` of the brick at `corner` anew.
    pub fn capture(
        &mut self,
        cells: impl Iterator<Item = (usize, BlockCell)>,
        corner: BlockPos,
        keys: &mut BrickKeys,
        bytes: &mut usize,
    ) {
        let brick = Brick::of(corner, cells);
        let known = keys.keys.get(&corner).copied();
        let earlier = known.and_then(|key| self.bricks.get(key)).map(Arc::as_ref);
        if earlier == brick.as_ref() {
            return;
        }

        self.checksum.subtract(Brick::checksum(earlier));
        self.checksum.add(Brick::checksum(brick.as_ref()));
        let key = known.unwrap_or(keys.next);
        if let Some(brick) = &brick {
            keys.insert(corner, key);
            *bytes += allocation_of::<Brick>() + size_of_val(&*brick.cells);
        } else {
            keys.keys.remove(&corner);
        }
        self.bricks.set(key, brick.map(Arc::new));
        *bytes += self.bricks.take_allocated();
    }

    /// The cells that are not the same in `target`, each with what it holds there. `keys` become
    /// those of `target`.
    pub fn changes_to(&self, target: &Self, keys: &mut BrickKeys) -> Vec<(BlockPos, BlockCell)> {
        // Two images can have one brick under different keys, so they are matched by corner.
        let mut pairs = HashMap::<BlockPos, [Option<(u64, Arc<Brick>)>; 2]>::new();
        self.bricks.diff(&target.bricks, |key, old, new| {
            for (side, brick) in [old, new].into_iter().enumerate() {
                if let Some(brick) = brick {
                    pairs.entry(brick.corner).or_default()[side] = Some((key, brick.clone()));
                }
            }
        });

        let mut changes = Vec::new();
        for (corner, pair) in pairs {
            match pair[1] {
                Some((key, _)) => keys.insert(corner, key),
                None => _ = keys.keys.remove(&corner),
            }
            let [old, new] = pair.map(|it| it.map_or([NOTHING; _], |it| it.1.unpack()));
            let differing = (0..BRICK_CELLS).filter(|&index| old[index] != new[index]);
            changes.extend(differing.map(|index| (cell_of_brick(corner, index), new[index])));
        }
        changes
    }
}

const NOTHING: BlockCell = BlockCell {
    block: Block::Air,
    state: BlockState::OFF,
    tag: 0,
    traits: None,
};

impl Brick {
    fn of(corner: BlockPos, cells: impl Iterator<Item = (usize, BlockCell)>) -> Option<Self> {
        let cells = cells.map(|(index, cell)| (index as u8, cell.block, cell.tag, cell.traits));
        let cells = cells.collect();
        Some(Self { corner, cells }).filter(|it| !it.cells.is_empty())
    }

    fn unpack(&self) -> [BlockCell; BRICK_CELLS] {
        let mut cells = [NOTHING; BRICK_CELLS];
        for &(index, block, tag, traits) in &self.cells {
            cells[usize::from(index)] = BlockCell {
                block,
                tag,
                traits,
                ..NOTHING
            };
        }
        cells
    }

    fn checksum(brick: Option<&Self>) -> Checksum {
        sum_of(brick.map(|it| (it.corner, &it.cells)))
    }
}

/// Stands for what is built in the brick at `corner`, given its `cells` that are not empty.
pub(crate) fn checksum_of_brick(
    corner: BlockPos,
    cells: impl Iterator<Item = (usize, BlockCell)>,
) -> Checksum {
    Brick::checksum(Brick::of(corner, cells).as_ref())
}

impl BrickKeys {
    fn insert(&mut self, corner: BlockPos, key: u64) {
        self.keys.insert(corner, key);
        self.next = self.next.max(key + 1);
    }
}
