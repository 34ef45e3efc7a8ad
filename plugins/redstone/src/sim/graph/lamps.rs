//! Where the lamps are. Under Java's rules an update matters to a lamp even if it brings no power.

use bevy::{math::IVec3, platform::collections::HashMap};

use crate::block::{BlockPos, ChunkPos};

/// A source or a piece of dust updates no block that is more steps away.
const UPDATE_STEPS: i32 = 2;

#[derive(Debug, Default, Clone)]
pub(super) struct Lamps(HashMap<ChunkPos, Vec<BlockPos>>);

impl Lamps {
    pub fn insert(&mut self, pos: BlockPos) {
        self.0.entry(pos.chunk()).or_default().push(pos);
    }

    pub fn remove(&mut self, pos: BlockPos) {
        if let Some(lamps) = self.0.get_mut(&pos.chunk()) {
            lamps.retain(|&lamp| lamp != pos);
            if lamps.is_empty() {
                self.0.remove(&pos.chunk());
            }
        }
    }

    /// Visits the lamps that `source` or its `dust` could update, in no particular order.
    pub fn for_each_near(
        &self,
        source: BlockPos,
        dust: impl Iterator<Item = BlockPos> + Clone,
        mut visit: impl FnMut(BlockPos),
    ) {
        if self.0.is_empty() {
            return;
        }
        // Coordinates wrap, so all of these are relative to the source.
        let offsets = dust.map(|pos| pos - source).chain([IVec3::ZERO]);
        let low = offsets.clone().fold(IVec3::ZERO, IVec3::min) - UPDATE_STEPS;
        let high = offsets.clone().fold(IVec3::ZERO, IVec3::max) + UPDATE_STEPS;
        let first = (source + low).chunk().origin() - source;
        let steps = |first, last| (first..=last).step_by(ChunkPos::SIZE as usize);
        for x in steps(first.x, high.x) {
            for y in steps(first.y, high.y) {
                for z in steps(first.z, high.z) {
                    let chunk = (source + IVec3::new(x, y, z)).chunk();
                    for &lamp in self.0.get(&chunk).into_iter().flatten() {
                        let offset = lamp - source;
                        let is_near = |it: IVec3| (it - offset).abs().element_sum() <= UPDATE_STEPS;
                        if offset.clamp(low, high) == offset && offsets.clone().any(is_near) {
                            visit(lamp);
                        }
                    }
                }
            }
        }
    }
}
