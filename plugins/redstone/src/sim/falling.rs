//! Sand and its like in the air: how fast they fall, and where they land or break.
//!
//! The editions agree on this. An engine decides when a block starts to fall, and writes the cells.

use std::iter;

use bevy::{platform::collections::HashMap, reflect::Reflect};
use bevy_tickwork_core::Checksum;
use serde::{Deserialize, Serialize};

use super::{
    event::CircuitEventKind,
    kept::{Keep, checksum_of},
};
use crate::block::{Block, BlockCell, BlockPos, Facing, Firmness, PushReaction, Rules};

/// The game ticks from a change beside a block until it finds out whether it can fall.
pub(crate) const FALL_DELAY: u64 = 2;
/// A block that has not landed after so many game ticks breaks.
const LONGEST_FALL: usize = 600;
/// The units of [`DEPTHS`] in a cell.
const CELL: u64 = 1 << 40;

/// How far a block has fallen after each number of ticks, and one more. In a tick it gains 0.04
/// cells a tick, moves, and loses 2% of its speed.
static DEPTHS: [u64; LONGEST_FALL + 2] = {
    let mut depths = [0; LONGEST_FALL + 2];
    let (mut ticks, mut speed) = (1, 0);
    while ticks < depths.len() {
        speed += CELL / 25;
        depths[ticks] = depths[ticks - 1] + speed;
        speed -= speed / 50;
        ticks += 1;
    }
    depths
};

/// A block in the air. It is in no cell until it lands.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FallingBlock {
    /// Where it started.
    pub from: BlockPos,
    /// The block itself.
    pub cell: BlockCell,
    /// How far it has fallen, in cells.
    pub depth: f32,
    /// How far it will fall in the next tick, if nothing stops it.
    pub speed: f32,
}

/// The blocks in the air, oldest first. This is also their saved form.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(crate) struct Falls(Vec<Fall>);

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Fall {
    from: BlockPos,
    cell: BlockCell,
    ticks: u16,
}

/// The end of a fall.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Landing {
    from: BlockPos,
    pub pos: BlockPos,
    pub cell: BlockCell,
    /// The cell cannot take the block, and stays as it is.
    pub breaks: bool,
}

impl Landing {
    /// What is reported at its position, in order.
    pub fn events(self) -> impl Iterator<Item = CircuitEventKind> {
        let Self {
            from, cell, breaks, ..
        } = self;
        let broken = breaks.then_some(CircuitEventKind::BlockBroken { cell });
        iter::once(CircuitEventKind::BlockLanded { from, breaks }).chain(broken)
    }
}

/// Whether `cell` starts to fall with that block below it.
#[inline]
pub(crate) fn can_fall(cell: BlockCell, below: BlockCell) -> bool {
    cell.falls() && below.is_replaceable()
}

/// Where a block that falls from `pos` comes to rest, unless it breaks. No block is under the
/// layer `bottom`.
pub(crate) fn resting_place(
    mut pos: BlockPos,
    bottom: i32,
    cells: impl Fn(BlockPos) -> BlockCell,
) -> Option<BlockPos> {
    for _ in 0..DEPTHS[LONGEST_FALL + 1] / CELL {
        let below = cells(pos.step(Facing::Down));
        if is_floor(below) {
            return cells(pos).is_replaceable().then_some(pos);
        }
        if pos.y <= bottom || !is_passable(below) {
            break;
        }
        pos = pos.step(Facing::Down);
    }
    None
}

impl Falls {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets go of a block, which the engine takes out of its cell. It moves in the same tick.
    pub fn start(&mut self, from: BlockPos, cell: BlockCell) {
        let ticks = 0;
        self.0.push(Fall { from, cell, ticks });
    }

    /// Drops the falls for which `stays` has `false`.
    pub fn keep(&mut self, stays: Vec<bool>) {
        let mut stays = stays.into_iter();
        self.0.retain(|_| stays.next() != Some(false));
    }

    /// Runs one game tick, and gives the falls that end in it, to be carried out in order.
    pub fn advance(&mut self, mut cells: impl FnMut(BlockPos) -> BlockCell) -> Vec<Landing> {
        let mut landings = Vec::new();
        let mut landed = HashMap::new();
        self.0.retain_mut(|fall| {
            let landing =
                fall.advance(|pos| landed.get(&pos).copied().unwrap_or_else(|| cells(pos)));
            if let Some(Landing {
                pos,
                cell,
                breaks: false,
                ..
            }) = landing
            {
                landed.insert(pos, cell);
            }
            landings.extend(landing);
            landing.is_none()
        });
        landings
    }

    pub fn blocks(&self) -> impl Iterator<Item = FallingBlock> {
        self.0.iter().map(|&Fall { from, cell, ticks }| {
            let in_cells = |depth| depth as f32 / CELL as f32;
            let [depth, next] = [0, 1].map(|ahead| DEPTHS[usize::from(ticks) + ahead]);
            FallingBlock {
                from,
                cell,
                depth: in_cells(depth),
                speed: in_cells(next - depth),
            }
        })
    }

    /// Saved falls, without what no circuit could hold.
    pub fn within_range(&self) -> Self {
        let possible = |fall: &Fall| Fall {
            cell: fall.cell.within_range(),
            ticks: fall.ticks.min(LONGEST_FALL as u16),
            ..*fall
        };
        let falls = self.0.iter().map(possible);
        Self(falls.filter(|fall| fall.cell.falls()).collect())
    }
}

impl Keep for Falls {
    fn checksum(&self) -> Checksum {
        checksum_of(self)
    }

    fn size_of_clone(&self, _: Option<&Self>) -> usize {
        size_of_val(self.0.as_slice())
    }
}

impl Fall {
    /// The cell that its underside is in after so many ticks.
    fn pos_after(&self, ticks: usize) -> BlockPos {
        self.from + Facing::Down.offset() * DEPTHS[ticks].div_ceil(CELL) as i32
    }

    fn advance(&mut self, mut cells: impl FnMut(BlockPos) -> BlockCell) -> Option<Landing> {
        let ticks = usize::from(self.ticks);
        let (mut pos, goal) = (self.pos_after(ticks), self.pos_after(ticks + 1));
        let Self { from, cell, .. } = *self;
        let end = |pos, breaks| {
            Some(Landing {
                from,
                pos,
                cell,
                breaks,
            })
        };
        // A block that has come into its cell since the last tick is under it, or around it.
        if ticks > 0 && is_floor(cells(pos)) {
            pos = pos.step(Facing::Up);
            return end(pos, !cells(pos).is_replaceable());
        }
        while pos != goal {
            let below = cells(pos.step(Facing::Down));
            if is_floor(below) {
                return end(pos, !cells(pos).is_replaceable());
            }
            pos = pos.step(Facing::Down);
            if !is_passable(below) {
                return end(pos, true);
            }
        }
        if ticks == LONGEST_FALL {
            return end(pos, true);
        }
        self.ticks += 1;
        None
    }
}

/// Whether a falling block comes to rest in the cell above this one.
fn is_floor(cell: BlockCell) -> bool {
    cell.is_cube()
        || cell.holds(Facing::Up, Firmness::Centre)
        || cell.holds(Facing::Up, Firmness::Rim)
        || matches!(
            cell.block,
            Block::Moving | Block::Piston { .. } | Block::PistonHead { .. }
        )
}

/// Whether it falls through this, as through a torch. In a slab or on a chest it stops, and breaks.
fn is_passable(cell: BlockCell) -> bool {
    cell.is_replaceable()
        || cell.needs_support(Rules::Java).is_some()
        || !cell.is_solid() && cell.push_reaction(Rules::Java) == PushReaction::Breaks
}
