//! All that a file says, in a form that the formats share.

pub(super) mod block_entity_ids;
mod convert;
pub(super) mod grid;
pub(super) mod omission;
pub(super) mod overlay;
pub(super) mod palette;
pub(super) mod region;

use bevy::math::IVec3;

use self::{
    grid::{Bounds, Grid},
    region::{Edits, Region},
};
use super::{
    BuildFormat,
    java_version::has_ids,
    limits::{self, volume},
};
use crate::{
    BuildError,
    block::named_state::NamedState,
    files::nbt::{Compound, MemoryBudget, Nbt},
};

/// The contents of a file. Positions count from the lowest corner of its box.
#[derive(Debug, Clone)]
pub(crate) struct Structure {
    /// Decides whose names the blocks have, and how each `extra` is laid out.
    pub format: BuildFormat,
    pub size: IVec3,
    /// The version of Java Edition that wrote it, from which the game upgrades it.
    pub data_version: Option<i32>,
    /// Where the lowest corner goes, from the player who pastes it.
    pub offset: Option<IVec3>,
    /// Where the lowest corner stood in its world.
    pub world_origin: Option<IVec3>,
    /// Its name, its author and the like.
    pub metadata: Compound,
    pub biomes: Option<Biomes>,
    /// Where two overlap, the block of the later counts, unless it is air.
    pub regions: Vec<Region>,
    /// The tag with its named signals, which is the same in every format.
    pub names: Option<Nbt>,
    /// The fields that nothing here understands, laid out as in the file, to be written back.
    pub extra: Compound,
    /// Whether totals that the file stated may no longer hold.
    pub is_edited: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Biomes {
    /// The number for each biome's name.
    pub palette: Compound,
    pub cells: Grid<u32>,
}

/// What a format can say about a build as a whole.
pub(super) enum MetadataSupport {
    /// These fields and no others.
    Only(&'static [&'static str]),
    /// Any fields. It has this name for the time of creation.
    Any { time_field: &'static str },
}

impl Structure {
    pub(super) fn new(format: BuildFormat, size: IVec3, regions: Vec<Region>) -> Self {
        Self {
            format,
            size,
            data_version: None,
            offset: None,
            world_origin: None,
            metadata: Compound::default(),
            biomes: None,
            regions,
            names: None,
            extra: Compound::default(),
            is_edited: false,
        }
    }

    /// A box of air.
    pub(crate) fn empty(format: BuildFormat, size: IVec3) -> Result<Self, BuildError> {
        let region = Region::empty(Bounds::new(IVec3::ZERO, size))?;
        Ok(Self::new(format, size, vec![region]))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::new(IVec3::ZERO, self.size)
    }

    /// The block at `pos`, unless that is air or void.
    pub(crate) fn state_at(&self, pos: IVec3) -> Option<&NamedState> {
        self.regions.iter().rev().find_map(|region| {
            let entry = region.blocks.get(pos.wrapping_sub(region.low))??;
            Some(&region.palette[entry].state).filter(|state| !state.is_air())
        })
    }

    /// The region of a format that has just one.
    pub(super) fn take_region(&mut self) -> Region {
        let region = self.regions.pop();
        region.expect("only a `.litematic` should have no region or several")
    }

    /// Notes that some of its blocks are from this version of Java Edition.
    ///
    /// The oldest is kept: old names need the game's upgrade more than new ones mind it.
    pub(crate) fn include_version(&mut self, version: Option<i32>) {
        self.set_version(self.data_version.into_iter().chain(version).min());
    }

    /// Names another version of Java Edition. Its blocks are left to the caller.
    pub(crate) fn set_version(&mut self, version: Option<i32>) {
        if has_ids(self.data_version) != has_ids(version) {
            for region in &mut self.regions {
                region.palette.forget_originals();
            }
        }
        self.data_version = version;
    }

    /// Cuts it down to the part inside `frame`, entities included.
    pub(crate) fn crop(&mut self, frame: Bounds) -> Result<(), BuildError> {
        let high = (self.size - 1).max(IVec3::ZERO);
        for region in &mut self.regions {
            // One that is outside the box goes with the nearest cell.
            region.entities.retain(|entity| {
                let cell = entity.cell().saturating_add(region.low);
                frame.contains(cell.clamp(IVec3::ZERO, high))
            });
        }
        self.reframe(frame)
    }

    /// Makes `frame` its box, with air where that is new. What stays keeps its place in the world.
    pub(crate) fn reframe(&mut self, frame: Bounds) -> Result<(), BuildError> {
        if frame == self.bounds() {
            return Ok(());
        }
        volume(frame.size())?;
        self.fit_regions(frame)?;
        if let Some(Biomes { cells, .. }) = &mut self.biomes {
            let high = self.size - 1;
            *cells = Grid::from_fn(frame.size(), |pos| {
                let nearest = pos.saturating_add(frame.low()).min(high).max(IVec3::ZERO);
                Ok(cells.get(nearest).unwrap_or_default())
            })?;
        }
        for corner in [&mut self.offset, &mut self.world_origin]
            .into_iter()
            .flatten()
        {
            *corner = corner.wrapping_add(frame.low());
        }
        self.size = frame.size();
        self.is_edited = true;
        Ok(())
    }

    /// A single region follows the frame. Several keep their outlines, as far as they are inside.
    fn fit_regions(&mut self, frame: Bounds) -> Result<(), BuildError> {
        let is_single = self.regions.len() == 1;
        let part_of = |region: &Region| {
            if is_single {
                frame
            } else {
                region.bounds().intersection(frame)
            }
        };
        let outside: Vec<_> = self
            .regions
            .extract_if(.., |region| !is_single && part_of(region).is_empty())
            .collect();
        for region in &mut self.regions {
            region.resize(part_of(region))?;
        }
        if self.regions.is_empty() {
            self.regions.push(Region::empty(frame)?);
        }
        for region in outside {
            self.regions[0].adopt(region)?;
        }
        for region in &mut self.regions {
            region.low -= frame.low();
        }
        Ok(())
    }

    /// Changes cells, in every region that has them. Blocks outside all regions get new ones.
    pub(crate) fn apply(&mut self, edits: &Edits) -> Result<(), BuildError> {
        if edits.cells.is_empty() {
            return Ok(());
        }
        // A million copies of one full chest are cheap until here.
        let data = edits.replacements.iter().map(|it| it.data.as_ref());
        let memory: Vec<_> = data.map(|it| it.map_or(0, Compound::memory)).collect();
        let mut budget = MemoryBudget::default();
        for &(_, index) in &edits.cells {
            budget.spend(memory[index])?;
        }

        let taken: Vec<_> = self.regions.iter().map(Region::bounds).collect();
        let strays = edits
            .cells
            .iter()
            .filter(|&&(_, index)| edits.replacements[index].saved.is_some())
            .map(|&(pos, _)| pos)
            .filter(|&pos| !taken.iter().any(|bounds| bounds.contains(pos)));
        for bounds in boxes_around(strays.collect(), &taken) {
            limits::REGIONS.check(self.regions.len() + 1)?;
            self.regions.push(Region::empty(bounds)?);
        }

        for region in &mut self.regions {
            region.apply(edits, self.format.rules())?;
        }
        self.is_edited = true;
        Ok(())
    }
}

/// Boxes that hold all the `cells` and overlap none of the `taken` ones, which hold no cell.
fn boxes_around(cells: Vec<IVec3>, taken: &[Bounds]) -> Vec<Bounds> {
    let mut boxes = Vec::new();
    let mut groups = vec![cells];
    while let Some(cells) = groups.pop() {
        let singles = cells.iter().map(|&pos| Bounds::between(pos, pos));
        let Some(bounds) = singles.reduce(Bounds::union) else {
            continue;
        };
        let Some(other) = taken.iter().find(|it| !it.intersection(bounds).is_empty()) else {
            boxes.push(bounds);
            continue;
        };
        // No cell is inside the other box, so one of its faces passes between them.
        let (axis, face) = (0..3)
            .flat_map(|axis| [(axis, other.low()[axis]), (axis, other.high()[axis] + 1)])
            .find(|&(axis, face)| bounds.low()[axis] < face && face <= bounds.high()[axis])
            .expect("a box that is not inside another should cross one of its faces");
        let (before, after) = cells.into_iter().partition(|pos| pos[axis] < face);
        groups.extend([after, before]);
    }
    boxes
}
