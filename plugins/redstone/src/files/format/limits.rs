//! How much a file may hold. Reading and writing share these.

use bevy::math::IVec3;

use crate::{BuildError, BuildFormat};

/// The most that a file may hold, packed or unpacked.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

/// Sponge schematics can say no more.
const MAX_SIDE: i32 = u16::MAX as i32;
const MAX_CELLS: usize = 1 << 28;

pub(crate) const BLOCKS: Limit = Limit::new(1 << 24, "blocks");
pub(crate) const KINDS: Limit = Limit::new(1 << 18, "blocks that differ in state or data");
/// More than twice what the game has.
pub(super) const STATES: Limit = Limit::new(1 << 16, "different block states");
pub(super) const STATE_BYTES: Limit = Limit::new(512, "bytes in one block state");
/// Enough for every block to stand alone.
pub(super) const RUNS: Limit = Limit::new(2 * BLOCKS.max + 1, "cells that differ from the last");
pub(super) const ENTITIES: Limit = Limit::new(1 << 20, "entities");
pub(super) const TICKS: Limit = Limit::new(1 << 20, "pending ticks");
pub(super) const REGIONS: Limit = Limit::new(1 << 12, "regions");
pub(super) const REGION_CELLS: Limit = Limit::new(MAX_CELLS, "cells in its regions");
pub(super) const REGION_STATES: Limit = Limit::new(1 << 20, "entries in its regions' palettes");

/// The most that there may be of something.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit {
    max: usize,
    things: &'static str,
}

impl Limit {
    const fn new(max: usize, things: &'static str) -> Self {
        Self { max, things }
    }

    pub(crate) fn check(self, count: usize) -> Result<(), BuildError> {
        let Self { max, things } = self;
        if count > max {
            return Err(BuildError::TooLarge(format!("it has over {max} {things}")));
        }
        Ok(())
    }
}

pub(super) fn check_file_size(bytes: usize) -> Result<(), BuildError> {
    if bytes as u64 > MAX_FILE_BYTES {
        return Err(oversized_file());
    }
    Ok(())
}

pub(crate) fn oversized_file() -> BuildError {
    BuildError::TooLarge(format!("its data is over {} MiB", MAX_FILE_BYTES >> 20))
}

/// The number of cells in a box, which must be within the limits.
pub(crate) fn volume(size: IVec3) -> Result<usize, BuildError> {
    let IVec3 { x, y, z } = size;
    if size.min_element() < 0 {
        return Err(BuildError::damaged(format!("its size is {x}x{y}x{z}")));
    }
    if size.max_element() > MAX_SIDE {
        let cause = format!("it is {x}x{y}x{z}, and a side can be {MAX_SIDE} at most");
        return Err(BuildError::TooLarge(cause));
    }
    let cells = size.as_u64vec3().element_product();
    if cells > MAX_CELLS as u64 {
        let cause = format!("it is {x}x{y}x{z}, which is over {MAX_CELLS} cells");
        return Err(BuildError::TooLarge(cause));
    }
    Ok(cells as usize)
}

/// Checks the cells that a format spells out one by one against the `max` that it has room for.
pub(super) fn check_cells(format: BuildFormat, cells: usize, max: usize) -> Result<(), BuildError> {
    if cells > max {
        return Err(BuildError::TooLarge(format!(
            "it has {cells} cells, and a `{format}` holds {} million; a `.schem` holds {} million",
            max / 1_000_000,
            MAX_CELLS / 1_000_000,
        )));
    }
    Ok(())
}
