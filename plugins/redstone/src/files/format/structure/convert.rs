//! Carrying a structure into another format.

use std::mem;

use bevy::math::IVec3;

use super::{
    MetadataSupport, Structure,
    block_entity_ids::complete_ids,
    grid::{Bounds, Grid, rank},
    omission::{OmissionKind, Omissions},
    palette::{Palette, PaletteIndex, SavedState},
    region::{Layer, Region},
};
use crate::{
    BuildError,
    block::named_state::NamedState,
    files::format::{BuildFormat, limits},
    files::nbt::{Compound, Nbt},
};

/// The compounds of the formats in which unknown fields can lie.
const CONTAINERS: &str = "Schematic Blocks Biomes Metadata WorldEdit Data nbt structure palette \
    default block_entity_data";

/// Fields that are kept for their own format, but only describe the file or repeat other fields.
const BOOKKEEPING: &str = "format_version Version SubVersion RegionCount TotalBlocks TotalVolume \
    EnclosingSize Offset WEOffsetX WEOffsetY WEOffsetZ id x y z Pos blockPos";

impl Structure {
    /// All of it that `format` can hold.
    ///
    /// For the other edition that is no block: the caller translates those, and puts them back.
    pub(crate) fn convert(
        mut self,
        format: BuildFormat,
        omissions: &mut Omissions,
    ) -> Result<Self, BuildError> {
        if format == self.format {
            return Ok(self);
        }
        let mut region = self.take_contents(format, omissions)?;
        complete_ids(&mut region);
        let mut converted = Self::new(format, self.size, vec![region]);
        if format.rules() == self.format.rules() {
            converted.data_version = self.data_version;
        }
        if format.codec().has_offset {
            converted.offset = Some(self.offset.take().unwrap_or_default());
        }
        if format.codec().has_world_origin {
            converted.world_origin = self.world_origin.take();
        }
        converted.metadata = self.take_metadata(format);
        self.report_header(omissions);
        Ok(converted)
    }

    /// Reports all that it says about itself as a whole.
    pub(crate) fn report_header(&self, omissions: &mut Omissions) {
        for (name, corner) in [("offset", self.offset), ("origin", self.world_origin)] {
            if let Some(IVec3 { x, y, z }) = corner.filter(|&it| it != IVec3::ZERO) {
                omissions.add(OmissionKind::Position, format!("{name} {x},{y},{z}"), 1);
            }
        }
        for (name, _) in self.metadata.iter().filter(|(_, value)| !value.is_empty()) {
            omissions.add(OmissionKind::Metadata, format!("metadata `{name}`"), 1);
        }
        if self.biomes.is_some() {
            omissions.add(OmissionKind::Biomes, "biomes", 1);
        }
        report_extra(&self.extra, "", omissions);
    }

    /// Removes the metadata that `format` can hold, and returns it in that format's words.
    fn take_metadata(&mut self, format: BuildFormat) -> Compound {
        let to = match format.codec().metadata {
            MetadataSupport::Only(fields) => return self.metadata.split_off(fields),
            MetadataSupport::Any { time_field } => time_field,
        };
        let mut metadata = mem::take(&mut self.metadata);
        if let MetadataSupport::Any { time_field: from } = self.format.codec().metadata
            && metadata.field(to).is_none()
            && let Some(time) = metadata.remove(from)
        {
            metadata.insert(to, time);
        }
        metadata
    }

    /// Removes its regions, and returns them as one that `format` can hold.
    pub(crate) fn take_contents(
        &mut self,
        format: BuildFormat,
        omissions: &mut Omissions,
    ) -> Result<Region, BuildError> {
        let is_same_edition = format.rules() == self.format.rules();
        let mut regions = mem::take(&mut self.regions);
        let mut palette = Palette::default();
        let air = palette.intern(&NamedState::new("air").into())?;
        let mut layers = Vec::new();
        for region in &mut regions {
            if format != self.format {
                omissions.add(
                    OmissionKind::PendingTick,
                    "pending tick",
                    region.ticks.len(),
                );
                region.ticks.clear();
            }
            if !is_same_edition {
                for entity in region.entities.drain(..) {
                    omissions.add(OmissionKind::Entity, entity.name(), 1);
                }
                region.block_entities.clear();
            }
            strip_extras(region, omissions);

            let layer = remap(&region.blocks, &region.palette, |saved| {
                Ok(match saved.state.name() {
                    "structure_void" => None,
                    _ if is_same_edition => Some(palette.intern(saved)?),
                    _ => Some(air),
                })
            });
            layers.push((region.low, layer?));
        }

        // Void between regions would fill the world with its blocks, where it is one.
        let gap = (!format.codec().has_void).then_some(air);
        let blocks = merge_layers(layers, self.size, &palette, gap)?;
        let mut merged = Region::new(palette, blocks);
        for mut region in regions {
            if let Some(layer) = region.second_layer.as_ref().filter(|_| is_same_edition) {
                let intern = |saved: &SavedState| merged.palette.intern(saved).map(Some);
                merged.second_layer = Some(remap(layer, &region.palette, intern)?);
            }
            // What a later region has in a cell replaces an earlier one's block entity too.
            if !merged.block_entities.is_empty() {
                for (pos, _) in region.solid_cells() {
                    merged.block_entities.remove(&(pos + region.low));
                }
            }
            for (pos, data) in region.block_entities.drain() {
                if region.blocks.get(pos).is_some() {
                    merged.block_entities.insert(pos + region.low, data);
                }
            }
            merged.adopt(region)?;
        }
        Ok(merged)
    }
}

/// Reports and drops what a region holds for its own format alone.
fn strip_extras(region: &mut Region, omissions: &mut Omissions) {
    if let Some(name) = &region.name {
        omissions.add(OmissionKind::Region, format!("region `{name}`"), 1);
    }
    report_extra(&region.extra, "", omissions);
    for extra in region.cell_extras.values() {
        report_extra(extra, "", omissions);
    }
    for entity in &mut region.entities {
        report_extra(&mem::take(&mut entity.extra), "", omissions);
    }
    let shared = region.second_layer.iter();
    for (_, entry) in shared.flat_map(|layer| layer.cells(|entry| entry.is_some())) {
        if let Some(entry) = entry.filter(|&entry| !region.is_water(entry))
            && !region.palette[entry].state.is_air()
        {
            let name = region.palette[entry].state.name();
            omissions.add(OmissionKind::SecondLayer, name, 1);
        }
    }
}

fn report_extra(extra: &Compound, parents: &str, omissions: &mut Omissions) {
    let matches_any = |name, names: &str| names.split_whitespace().any(|it| it == name);
    for (name, value) in extra.iter() {
        match value {
            Nbt::Compound(inner) if matches_any(name, CONTAINERS) => {
                report_extra(inner, &format!("{parents}{name}."), omissions);
            }
            _ if value.is_empty() || matches_any(name, BOOKKEEPING) => {}
            _ => omissions.add(OmissionKind::OtherData, format!("`{parents}{name}`"), 1),
        }
    }
}

/// The layer with other entries. `entry_for` is asked once for each state that is used.
fn remap(
    layer: &Layer,
    palette: &Palette,
    mut entry_for: impl FnMut(&SavedState) -> Result<Option<PaletteIndex>, BuildError>,
) -> Result<Layer, BuildError> {
    let mut known = vec![None; palette.len()];
    layer.try_map(|entry| {
        let Some(entry) = entry else {
            return Ok(None);
        };
        let new = match known[usize::from(entry)] {
            Some(new) => new,
            None => entry_for(&palette[entry])?,
        };
        known[usize::from(entry)] = Some(new);
        Ok(new)
    })
}

/// One layer from several, each with its lowest corner, and with `gap` where there is none.
fn merge_layers(
    mut layers: Vec<(IVec3, Layer)>,
    size: IVec3,
    palette: &Palette,
    gap: Option<PaletteIndex>,
) -> Result<Layer, BuildError> {
    let whole = Bounds::new(IVec3::ZERO, size);
    if let [(low, layer)] = &layers[..]
        && Bounds::new(*low, layer.size()) == whole
    {
        return Ok(layers.swap_remove(0).1);
    }
    let is_solid: Vec<_> = palette.states().map(|it| !it.state.is_air()).collect();
    let mut cells = Vec::new();
    // Reversed, so that the stable sort puts the later of two like cells first.
    for (low, layer) in layers.iter().rev() {
        limits::RUNS.check(cells.len() + layer.count(|entry| entry != gap))?;
        let own = layer.cells(|entry| entry != gap);
        cells.extend(own.map(|(pos, entry)| (pos + *low, entry)));
    }
    cells.sort_by_key(|&(pos, entry)| {
        let is_solid = entry.is_some_and(|entry| is_solid[usize::from(entry)]);
        (rank(pos), !is_solid)
    });
    cells.dedup_by_key(|&mut (pos, _)| pos);
    Grid::filled(size, gap)?.with(cells)
}
