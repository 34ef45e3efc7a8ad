//! Laying structures over one another, for a circuit that several were pasted into.

use std::collections::BTreeMap;

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    Structure,
    grid::rank,
    omission::Omissions,
    region::{Edits, Entity, Region, Replacement, Tick, WATERLOGGED},
};
use crate::{
    BuildError,
    files::format::limits,
    files::nbt::{Compound, MemoryBudget},
};

/// Gathers the cells, entities and ticks of other structures, to add them to a base in one go.
pub(crate) struct Overlay {
    base: Structure,
    edits: Edits,
    /// The cells for `edits`, by [`rank`].
    cells: BTreeMap<(i32, i32, i32), (IVec3, usize)>,
    /// With the corner that they count from.
    entities: Vec<(Vec<Entity>, IVec3)>,
    ticks: Vec<Tick>,
    /// A file can be pasted any number of times.
    memory: MemoryBudget,
}

impl Overlay {
    pub(crate) fn new(base: Structure) -> Self {
        Self {
            base,
            edits: Edits::default(),
            cells: BTreeMap::new(),
            entities: Vec::new(),
            ticks: Vec::new(),
            memory: MemoryBudget::default(),
        }
    }

    /// Adds `other` with its lowest corner `at`. As in [`Structure::convert`], blocks of the other
    /// edition are left to the caller.
    pub(crate) fn add(
        &mut self,
        mut other: Structure,
        at: IVec3,
        omissions: &mut Omissions,
    ) -> Result<(), BuildError> {
        if other.format.rules() == self.base.format.rules() {
            self.base.include_version(other.data_version);
        }
        let region = other.take_contents(self.base.format, omissions)?;
        self.add_blocks(&region, at)?;
        self.add_void(&region, at)?;
        for entity in &region.entities {
            self.memory
                .spend(size_of_val(entity) + entity.data.memory())?;
        }
        self.entities.push((region.entities, at));
        for tick in region.ticks {
            self.memory.spend(size_of_val(&tick) + tick.data.memory())?;
            let pos = tick.pos.wrapping_add(at);
            self.ticks.push(Tick { pos, ..tick });
        }
        Ok(())
    }

    fn add_blocks(&mut self, region: &Region, at: IVec3) -> Result<(), BuildError> {
        let mut known = HashMap::new();
        for (pos, entry) in region.solid_cells() {
            let (data, is_wet) = (region.block_entities.get(&pos), region.is_waterlogged(pos));
            self.memory.spend(data.map_or(0, Compound::memory))?;
            let key = (entry, is_wet, data.map(|_| pos));
            let index = *known.entry(key).or_insert_with(|| {
                let mut saved = region.palette[entry].clone();
                if is_wet {
                    saved.state = saved.state.with(WATERLOGGED, true);
                }
                self.edits.add(Replacement::new(Some(saved), data.cloned()))
            });
            let pos = pos.wrapping_add(at);
            self.cells.insert(rank(pos), (pos, index));
            limits::RUNS.check(self.cells.len())?;
        }
        Ok(())
    }

    /// Void, like air, erases no block.
    fn add_void(&mut self, region: &Region, at: IVec3) -> Result<(), BuildError> {
        limits::RUNS.check(region.blocks.count(|entry| entry.is_none()))?;
        let void = self.edits.add(Replacement::new(None, None));
        for (pos, _) in region.blocks.cells(|entry| entry.is_none()) {
            let pos = pos.wrapping_add(at);
            if self.base.state_at(pos).is_none() {
                self.cells.entry(rank(pos)).or_insert((pos, void));
            }
        }
        limits::RUNS.check(self.cells.len())
    }

    pub(crate) fn finish(mut self) -> Result<Structure, BuildError> {
        let mut base = self.base;
        let bounds = base.bounds();
        let cells = self.cells.into_values();
        self.edits.cells = cells.filter(|&(pos, _)| bounds.contains(pos)).collect();
        base.apply(&self.edits)?;

        for tick in self.ticks {
            let mut regions = base.regions.iter_mut();
            if let Some(region) = regions.find(|it| it.bounds().contains(tick.pos)) {
                let pos = tick.pos - region.low;
                region.add_tick(Tick { pos, ..tick })?;
            }
        }
        if let Some(region) = base.regions.first_mut() {
            for (entities, low) in self.entities {
                region.add_entities_from(entities, low)?;
            }
        }
        Ok(base)
    }
}
