//! The breadth-first search from a source to everything that it powers.

mod routes;

use bevy::math::IVec3;

pub(crate) use self::routes::{Route, Routes};
use super::{DustShape, Layout, MAX_LOSS, Port, blocks_beside, rails};
use crate::block::{Block, BlockPos, Facing, Heading};

/// The first dust is up to two cells from the source, and each further one is a cell away.
const RADIUS: i32 = MAX_LOSS as i32 + 2;
const SPAN: i32 = 2 * RADIUS + 1;

/// Somewhere that a source's signal arrives, and what it has lost on the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub pos: BlockPos,
    pub port: Port,
    pub loss: u8,
}

/// The results of the latest search. Its buffers serve the next one.
#[derive(Debug, Clone)]
pub(crate) struct Search {
    /// In order of position, with the lowest loss for each input.
    pub components: Vec<Link>,
    /// In order of loss. Doubles as the search's queue.
    pub dust: Vec<Link>,
    /// May name a block more than once.
    pub conductors: Vec<Link>,
    origin: BlockPos,
    /// One bit for each cell that dust within reach could be in.
    visited: Vec<u64>,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            components: Vec::new(),
            dust: Vec::new(),
            conductors: Vec::new(),
            origin: BlockPos::default(),
            visited: vec![0; (SPAN.pow(3) as usize).div_ceil(64)],
        }
    }
}

impl Search {
    /// Finds what the block at `origin` powers.
    pub fn run(&mut self, layout: &impl Layout, origin: BlockPos) {
        self.run_with(layout, origin, |_, _| {});
    }

    /// Also tells `powered` of the inputs that the source powers itself, and then of those that each
    /// piece of dust powers, by its index.
    #[inline]
    pub(super) fn run_with(
        &mut self,
        layout: &impl Layout,
        origin: BlockPos,
        mut powered: impl FnMut(Option<usize>, &[Link]),
    ) {
        for dust in self.dust.drain(..) {
            self.visited[visited_bit(dust.pos - self.origin) / 64] = 0;
        }
        self.components.clear();
        self.conductors.clear();
        self.origin = origin;

        self.leave_source(layout);
        powered(None, &self.components);
        let mut next = 0;
        while let Some(&Link { pos, loss, .. }) = self.dust.get(next) {
            let known = self.components.len();
            self.leave_dust(layout, pos, loss);
            powered(Some(next), &self.components[known..]);
            next += 1;
        }
        self.components.sort_unstable();
        self.components.dedup_by_key(|it| (it.pos, it.port));
    }

    fn leave_source(&mut self, layout: &impl Layout) {
        let source = layout.block(self.origin);
        for side in Facing::ALL.into_iter().filter(|side| source.feeds(*side)) {
            let pos = self.origin.step(side);
            let block = layout.block(pos);
            if block.is_dust() {
                self.enter_dust(pos, 0);
            }
            self.link_if_input(layout, pos, block, source, side, 0);
            if block.is_conductor() && source.strongly_powered_side() == Some(side) {
                self.cross_conductor(layout, pos, block, 0, true);
            }
        }
    }

    fn leave_dust(&mut self, layout: &impl Layout, pos: BlockPos, loss: u8) {
        let beside = blocks_beside(layout, pos);
        let shape = DustShape::between(layout, pos, &beside);
        let support = layout.block(pos.step(Facing::Down));
        self.power_weakly(layout, pos, Facing::Down, support, loss);
        for (way, neighbour) in Heading::ALL.into_iter().zip(beside) {
            let next = pos.step(way);
            if neighbour.is_dust() {
                self.enter_dust(next, loss + 1);
            } else if shape.points(way) {
                self.power_weakly(layout, pos, way.into(), neighbour, loss);
            }
            if shape.climbs(way) {
                self.enter_dust(next.step(Facing::Up), loss + 1);
            }
            if shape.descends(way) && layout.lets_dust_descend(support) {
                self.enter_dust(next.step(Facing::Down), loss + 1);
            }
        }
    }

    fn power_weakly(
        &mut self,
        layout: &impl Layout,
        dust: BlockPos,
        towards: Facing,
        block: Block,
        loss: u8,
    ) {
        let pos = dust.step(towards);
        self.link_if_input(layout, pos, block, Block::Dust, towards, loss);
        if block.is_conductor() {
            self.cross_conductor(layout, pos, block, loss, false);
        }
    }

    fn cross_conductor(
        &mut self,
        layout: &impl Layout,
        pos: BlockPos,
        conductor: Block,
        loss: u8,
        is_strong: bool,
    ) {
        let port = Port::Main;
        self.conductors.push(Link { pos, port, loss });
        for side in Facing::ALL {
            let next = pos.step(side);
            let block = layout.block(next);
            if is_strong && block.is_dust() {
                self.enter_dust(next, loss);
            }
            self.link_if_input(layout, next, block, conductor, side, loss);
        }
    }

    fn enter_dust(&mut self, pos: BlockPos, loss: u8) {
        if loss > MAX_LOSS {
            return;
        }
        let bit = visited_bit(pos - self.origin);
        let (word, mask) = (&mut self.visited[bit / 64], 1 << (bit % 64));
        if *word & mask == 0 {
            *word |= mask;
            let port = Port::Main;
            self.dust.push(Link { pos, port, loss });
        }
    }

    #[inline]
    fn link_if_input(
        &mut self,
        layout: &impl Layout,
        pos: BlockPos,
        block: Block,
        from: Block,
        towards: Facing,
        loss: u8,
    ) {
        let Some(port) = block.port(from, towards, layout.wiring_rules()) else {
            return;
        };
        let mut reach = |pos| self.components.push(Link { pos, port, loss });
        reach(pos);
        match block {
            Block::Door { half, .. } => {
                if let Some(other) = layout.other_half(pos, half) {
                    reach(other);
                }
            }
            Block::Rail { .. } => rails::for_each_in_range(layout, pos, reach),
            Block::Piston { .. } if layout.wiring_rules().pistons_put_out_torches => {
                for side in Facing::ALL {
                    let support = side.opposite();
                    if layout.block(pos.step(side)) == (Block::Torch { support }) {
                        reach(pos.step(side));
                    }
                }
            }
            _ => {}
        }
    }
}

fn visited_bit(offset: IVec3) -> usize {
    let IVec3 { x, y, z } = offset + RADIUS;
    ((x * SPAN + y) * SPAN + z) as usize
}
