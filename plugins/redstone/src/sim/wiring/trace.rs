//! Follows dust backwards, to the sources that feed it.
//!
//! Dust is not part of the running graph. Its strength is worked out here when someone asks.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{DustShape, Layout, MAX_LOSS, blocks_beside, rails};
use crate::block::{Block, BlockClass, BlockPos, Facing, Heading};

/// Whatever a change to some cells could affect.
#[derive(Debug)]
pub(crate) struct Surroundings {
    /// The components and dust close to the cells, and every source whose search passes by them,
    /// in order of position. Where dust sends updates, also the sources that could share such a
    /// search's dust beyond them.
    pub nodes: Vec<BlockPos>,
    /// All dust whose strength could depend on the cells.
    pub dust: Vec<BlockPos>,
}

impl Surroundings {
    pub fn of(layout: &impl Layout, cells: &[BlockPos]) -> Self {
        let mut nodes = Vec::new();
        let mut flood = Flood::default();
        // Gives the rails that the cell may join, or may have joined.
        let mut look_around = |cell: BlockPos| {
            let mut joining = Vec::new();
            for pos in close_offsets().map(|offset| cell + offset) {
                let block = layout.block(pos);
                match (block.class(), block) {
                    (None | Some(BlockClass::Conductor), _) => continue,
                    (Some(BlockClass::Transporter), _) => _ = flood.add(pos, 0),
                    (_, Block::Rail { shape, .. }) if rails::could_join(pos, shape, cell) => {
                        joining.push(pos);
                    }
                    _ => {}
                }
                nodes.push(pos);
            }
            joining
        };
        let mut track = Vec::new();
        for rail in cells.iter().flat_map(|&cell| look_around(cell)) {
            track.push(rail);
            rails::for_each_in_range(layout, rail, |pos| track.push(pos));
        }
        track.sort_unstable();
        track.dedup();
        for rail in track {
            look_around(rail);
        }
        let signals = 1 + u8::from(layout.wiring_rules().dust_sends_updates);
        flood.spread(layout, signals * MAX_LOSS, |_, _, _| {});
        let mut dust = Vec::new();
        for &(pos, distance) in &flood.dust {
            dust.extend((distance <= MAX_LOSS).then_some(pos));
            for_each_feeder(layout, pos, |source| nodes.push(source));
        }
        nodes.sort_unstable();
        nodes.dedup();
        Self { nodes, dust }
    }
}

/// The 3×3×3 that decides the shape of dust, and the cells that one conductor reaches beyond it.
fn close_offsets() -> impl Iterator<Item = IVec3> {
    let cube = (0..27).map(|index| IVec3::new(index / 9, index / 3 % 3, index % 3) - 1);
    cube.chain(Facing::ALL.map(|side| side.offset() * 2))
}

/// The strength of each of these distinct pieces of `dust`, given the `output` of any source.
pub(crate) fn dust_levels(
    layout: &impl Layout,
    dust: &[BlockPos],
    output: impl Fn(BlockPos) -> u8,
) -> Vec<u8> {
    let (pieces, flows) = flows_around(layout, dust.iter().copied());
    let mut levels = vec![0; pieces.len()];
    for (level, &pos) in levels.iter_mut().zip(&pieces) {
        for_each_feeder(layout, pos, |source| *level = output(source).max(*level));
    }
    spread(&mut levels, &flows);
    levels.truncate(dust.len());
    levels
}

/// The dust at `pos`, and all that a signal there could reach.
pub(crate) fn joined_dust(layout: &impl Layout, pos: BlockPos) -> Vec<BlockPos> {
    let mut flood = Flood::default();
    flood.add(pos, 0);
    flood.spread(layout, MAX_LOSS, |_, _, _| {});
    flood.dust.into_iter().map(|(pos, _)| pos).collect()
}

/// Power passes from one piece of dust to another. They go by their indices in some list.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Flow {
    pub from: usize,
    pub to: usize,
}

impl Flow {
    pub(super) fn reversed(&self) -> Self {
        Self {
            from: self.to,
            to: self.from,
        }
    }
}

/// These distinct pieces of `dust` and then all that could pass power to them, with their flows.
pub(super) fn flows_around(
    layout: &impl Layout,
    dust: impl ExactSizeIterator<Item = BlockPos>,
) -> (Vec<BlockPos>, Vec<Flow>) {
    let mut flood = Flood::with_capacity(dust.len());
    let mut flows = Vec::with_capacity(2 * dust.len());
    for pos in dust {
        flood.add(pos, 0);
    }
    flood.spread(layout, MAX_LOSS, |to, from, is_open| {
        if is_open {
            flows.push(Flow { from, to });
        }
    });
    (flood.dust.into_iter().map(|(pos, _)| pos).collect(), flows)
}

/// Raises each piece to the strength that flows to it.
pub(crate) fn spread(levels: &mut [u8], flows: &[Flow]) {
    let mut pass_on = |has_risen: bool, &Flow { from, to }: &Flow| {
        let rises = levels[from] > levels[to] + 1;
        if rises {
            levels[to] = levels[from] - 1;
        }
        has_risen | rises
    };
    // Each round carries every signal at least one piece further.
    while flows.iter().rev().fold(false, &mut pass_on) && flows.iter().fold(false, &mut pass_on) {}
}

/// Visits the sources that power the dust at `pos` without loss.
pub(super) fn for_each_feeder(
    layout: &impl Layout,
    pos: BlockPos,
    mut visit: impl FnMut(BlockPos),
) {
    for side in Facing::ALL {
        let next = pos.step(side);
        let block = layout.block(next);
        if block.feeds(side.opposite()) {
            visit(next);
        }
        if block.is_conductor() {
            for side in Facing::ALL {
                if layout.block(next.step(side)).strongly_powered_side() == Some(side.opposite()) {
                    visit(next.step(side));
                }
            }
        }
    }
}

/// The dust that is joined to some starting pieces, up to some distance from them.
#[derive(Default)]
struct Flood {
    /// With its distance from the nearest start.
    dust: Vec<(BlockPos, u8)>,
    indices: HashMap<BlockPos, usize>,
}

impl Flood {
    fn with_capacity(pieces: usize) -> Self {
        Self {
            dust: Vec::with_capacity(pieces),
            indices: HashMap::with_capacity(pieces),
        }
    }

    fn add(&mut self, pos: BlockPos, distance: u8) -> usize {
        *self.indices.entry(pos).or_insert_with(|| {
            self.dust.push((pos, distance));
            self.dust.len() - 1
        })
    }

    /// Calls `joined` with two pieces, and whether power flows from the second to the first.
    fn spread(
        &mut self,
        layout: &impl Layout,
        reach: u8,
        mut joined: impl FnMut(usize, usize, bool),
    ) {
        let mut index = 0;
        while let Some(&(pos, distance)) = self.dust.get(index)
            && distance < reach
        {
            let beside: [Block; 4] = blocks_beside(layout, pos);
            let shape = DustShape::between(layout, pos, &beside);
            let mut join = |other, is_open| joined(index, self.add(other, distance + 1), is_open);
            for (way, neighbour) in Heading::ALL.into_iter().zip(beside) {
                let next = pos.step(way);
                if neighbour.is_dust() {
                    join(next, true);
                }
                if shape.climbs(way) {
                    join(next.step(Facing::Up), layout.lets_dust_descend(neighbour));
                }
                if shape.descends(way) {
                    join(next.step(Facing::Down), true);
                }
            }
            index += 1;
        }
    }
}
