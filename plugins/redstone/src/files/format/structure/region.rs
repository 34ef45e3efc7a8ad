//! One box of cells, with all that is in it.

use bevy::{
    math::{BVec3, DVec3, IVec3},
    platform::collections::HashMap,
};

use super::{
    grid::{Bounds, Grid, rank},
    palette::{Palette, PaletteIndex, SavedState},
};
use crate::{
    BuildError, Rules,
    block::named_state::{NamedState, plain},
    files::format::limits,
    files::nbt::Compound,
};

/// Stands for water in Bedrock's second layer, as it does in Java's block states.
pub(crate) const WATERLOGGED: &str = "waterlogged";

/// A block for each cell. `None` is structure void, which leaves the world's block alone.
pub(crate) type Layer = Grid<Option<PaletteIndex>>;

/// A `.litematic` has any number of these, and the other formats one.
///
/// Positions inside count from its lowest corner. Each `extra` holds the fields that nothing here
/// understands, laid out as in the file, to be written back.
#[derive(Debug, Clone)]
pub(crate) struct Region {
    /// Its lowest corner, from that of the structure.
    pub low: IVec3,
    pub palette: Palette,
    pub blocks: Layer,
    /// Bedrock's water in waterlogged cells, and whatever else shares a cell.
    pub second_layer: Option<Layer>,
    /// With their `id`, and without their position.
    pub block_entities: HashMap<IVec3, Compound>,
    /// The rest of a file's record of a cell or its block entity.
    pub cell_extras: HashMap<IVec3, Compound>,
    pub entities: Vec<Entity>,
    pub ticks: Vec<Tick>,
    /// The order in which a `.nbt` lists its cells, which is that in which the game places them.
    pub listing: Vec<IVec3>,
    pub name: Option<String>,
    /// The axes along which the corner that the player marked first is the higher one.
    pub is_reversed: BVec3,
    pub extra: Compound,
}

/// A mob, a cart, a Java item frame or the like.
#[derive(Debug, Clone)]
pub(crate) struct Entity {
    /// The position as the file had it. Measuring it from elsewhere and back would round it.
    pub pos: DVec3,
    /// The corner that `pos` is measured from.
    pub origin: IVec3,
    /// With its `id`, or Bedrock's `identifier`.
    pub data: Compound,
    pub extra: Compound,
}

impl Entity {
    pub(crate) fn name(&self) -> &str {
        let id = self.data.get("id").or(self.data.get("identifier"));
        plain(id.unwrap_or("entity"))
    }

    pub(crate) fn cell(&self) -> IVec3 {
        self.pos.floor().as_ivec3().saturating_add(self.origin)
    }

    pub(crate) fn pos_from(&self, origin: IVec3) -> DVec3 {
        self.pos + self.origin.wrapping_sub(origin).as_dvec3()
    }
}

/// An update that the game had scheduled.
#[derive(Debug, Clone)]
pub(crate) struct Tick {
    pub pos: IVec3,
    pub kind: TickKind,
    /// Its delay and the like, in the words of its format.
    pub data: Compound,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TickKind {
    Block,
    Fluid,
}

/// New contents for some cells.
#[derive(Debug, Default)]
pub(crate) struct Edits {
    pub replacements: Vec<Replacement>,
    /// In the order of [`rank`] and each once, with an index into `replacements`.
    pub cells: Vec<(IVec3, usize)>,
}

impl Edits {
    /// Returns the index by which cells refer to it.
    pub(crate) fn add(&mut self, replacement: Replacement) -> usize {
        self.replacements.push(replacement);
        self.replacements.len() - 1
    }
}

#[derive(Debug)]
pub(crate) struct Replacement {
    /// `None` for structure void.
    pub saved: Option<SavedState>,
    pub data: Option<Compound>,
    /// Whether it is the block that was there, in another state. It then keeps its other data.
    pub is_update: bool,
}

impl Replacement {
    pub(crate) fn new(saved: Option<SavedState>, data: Option<Compound>) -> Self {
        Self {
            saved,
            data,
            is_update: false,
        }
    }
}

impl Region {
    pub(crate) fn new(palette: Palette, blocks: Layer) -> Self {
        Self {
            low: IVec3::ZERO,
            palette,
            blocks,
            second_layer: None,
            block_entities: HashMap::new(),
            cell_extras: HashMap::new(),
            entities: Vec::new(),
            ticks: Vec::new(),
            listing: Vec::new(),
            name: None,
            is_reversed: BVec3::FALSE,
            extra: Compound::default(),
        }
    }

    /// A box of air.
    pub(crate) fn empty(bounds: Bounds) -> Result<Self, BuildError> {
        let mut palette = Palette::default();
        let air = palette.intern(&NamedState::new("air").into())?;
        let mut region = Self::new(palette, Grid::filled(bounds.size(), Some(air))?);
        region.low = bounds.low();
        Ok(region)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::new(self.low, self.blocks.size())
    }

    /// The cells that hold neither air nor void.
    pub(crate) fn solid_cells(&self) -> impl Iterator<Item = (IVec3, PaletteIndex)> {
        let is_solid: Vec<_> = self.palette.states().map(|it| !it.state.is_air()).collect();
        self.blocks
            .cells(move |entry| entry.is_some_and(|entry| is_solid[usize::from(entry)]))
            .filter_map(|(pos, entry)| Some((pos, entry?)))
    }

    pub(crate) fn is_waterlogged(&self, pos: IVec3) -> bool {
        let entry = self.second_layer.as_ref().and_then(|layer| layer.get(pos));
        entry.flatten().is_some_and(|entry| self.is_water(entry))
    }

    pub(crate) fn is_water(&self, entry: PaletteIndex) -> bool {
        matches!(self.palette[entry].state.name(), "water" | "flowing_water")
    }

    pub(crate) fn keep_extra(&mut self, pos: IVec3, extra: Compound) {
        if !extra.is_empty() {
            self.cell_extras.insert(pos, extra);
        }
    }

    pub(crate) fn add_entities(
        &mut self,
        entities: impl ExactSizeIterator<Item = Entity>,
    ) -> Result<(), BuildError> {
        limits::ENTITIES.check(self.entities.len() + entities.len())?;
        self.entities.extend(entities);
        Ok(())
    }

    pub(crate) fn add_tick(&mut self, tick: Tick) -> Result<(), BuildError> {
        limits::TICKS.check(self.ticks.len() + 1)?;
        self.ticks.push(tick);
        Ok(())
    }

    /// Takes in the entities and ticks of `other`, each at its place in the structure.
    pub(crate) fn adopt(&mut self, other: Self) -> Result<(), BuildError> {
        let shift = other.low.wrapping_sub(self.low);
        for tick in other.ticks {
            let pos = tick.pos.wrapping_add(shift);
            if self.blocks.get(pos).is_some() {
                self.add_tick(Tick { pos, ..tick })?;
            }
        }
        self.add_entities_from(other.entities, other.low)
    }

    /// Takes in the entities of a region whose lowest corner is at `low`.
    pub(crate) fn add_entities_from(
        &mut self,
        entities: Vec<Entity>,
        low: IVec3,
    ) -> Result<(), BuildError> {
        let shift = low.wrapping_sub(self.low);
        self.add_entities(entities.into_iter().map(|entity| Entity {
            origin: entity.origin.wrapping_add(shift),
            ..entity
        }))
    }

    /// Cuts or grows it to `bounds`, with air. Entities stay, wherever they are.
    pub(crate) fn resize(&mut self, bounds: Bounds) -> Result<(), BuildError> {
        if bounds == self.bounds() {
            return Ok(());
        }
        let frame = bounds.relative_to(self.low);
        let air = self.palette.intern(&NamedState::new("air").into())?;
        self.low = bounds.low();
        self.blocks = self.blocks.reframed(frame, Some(air))?;
        if let Some(layer) = &mut self.second_layer {
            *layer = layer.reframed(frame, None)?;
        }

        let moved = |pos: IVec3| frame.contains(pos).then(|| pos.wrapping_sub(frame.low()));
        for records in [&mut self.block_entities, &mut self.cell_extras] {
            *records = records
                .drain()
                .filter_map(|(pos, record)| Some((moved(pos)?, record)))
                .collect();
        }
        self.listing = self.listing.iter().copied().filter_map(moved).collect();
        self.ticks.retain(|tick| frame.contains(tick.pos));
        for tick in &mut self.ticks {
            tick.pos = tick.pos.wrapping_sub(frame.low());
        }
        for entity in &mut self.entities {
            entity.origin = entity.origin.wrapping_sub(frame.low());
        }
        Ok(())
    }

    /// Makes those of the edits that fall inside it.
    pub(crate) fn apply(&mut self, edits: &Edits, edition: Rules) -> Result<(), BuildError> {
        let bounds = self.bounds();
        let mut entries = HashMap::new();
        let (mut blocks, mut liquids) = (Vec::new(), Vec::new());
        for &(pos, index) in edits.cells.iter().filter(|(pos, _)| bounds.contains(*pos)) {
            let (pos, replacement) = (pos - self.low, &edits.replacements[index]);
            let (block, liquid) = if let Some(&known) = entries.get(&index) {
                known
            } else {
                let found = self.intern_layers(replacement.saved.as_ref(), edition)?;
                entries.insert(index, found);
                found
            };
            blocks.push((pos, block));
            if replacement.is_update {
                self.update_data(pos, replacement.data.as_ref());
                continue;
            }
            if liquid.is_some() || self.second_layer.is_some() {
                liquids.push((pos, liquid));
            }
            self.cell_extras.remove(&pos);
            match &replacement.data {
                Some(data) => self.block_entities.insert(pos, data.clone()),
                None => self.block_entities.remove(&pos),
            };
        }

        // A tick was scheduled for the block as it was.
        self.ticks.retain(|tick| {
            let edited = blocks.binary_search_by_key(&rank(tick.pos), |&(pos, _)| rank(pos));
            edited.is_err()
        });
        self.blocks = self.blocks.with(blocks)?;
        if !liquids.is_empty() {
            let dry = Grid::filled(bounds.size(), None)?;
            self.second_layer = Some(self.second_layer.as_ref().unwrap_or(&dry).with(liquids)?);
        }
        Ok(())
    }

    fn update_data(&mut self, pos: IVec3, data: Option<&Compound>) {
        if let Some(data) = data {
            let old = self.block_entities.remove(&pos).unwrap_or_default();
            self.block_entities.insert(pos, data.clone().or(old));
        }
    }

    /// The entries for a block in the first layer and in the second.
    fn intern_layers(
        &mut self,
        saved: Option<&SavedState>,
        edition: Rules,
    ) -> Result<(Option<PaletteIndex>, Option<PaletteIndex>), BuildError> {
        let Some(saved) = saved else {
            return Ok((None, None));
        };
        if edition == Rules::Java {
            return Ok((Some(self.palette.intern(saved)?), None));
        }
        let dry = SavedState {
            state: saved.state.clone().without(WATERLOGGED),
            version: saved.version,
        };
        let block = self.palette.intern(&dry)?;
        if !saved.state.is(WATERLOGGED) {
            return Ok((Some(block), None));
        }
        let water = NamedState::new("water").with("liquid_depth", 0);
        Ok((Some(block), Some(self.palette.intern(&water.into())?)))
    }
}
