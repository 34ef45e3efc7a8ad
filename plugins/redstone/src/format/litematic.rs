//! Litematica's `.litematic`: regions, each with its own palette and bit-packed cells.

use bevy::math::IVec3;

use super::{
    Structure,
    structure::{java_order, look_up, volume, xyz},
};
use crate::{BuildError, Rules, nbt::Compound};

struct Region<'a> {
    fields: &'a Compound,
    /// The corner that the player marked first, from which entities are measured.
    position: IVec3,
    lowest: IVec3,
    size: IVec3,
}

impl<'a> Region<'a> {
    fn new(fields: &'a Compound) -> Result<Self, BuildError> {
        let position = xyz(fields.require("Position")?)?;
        // A size is negative where the second corner is below the first.
        let reach = xyz(fields.require("Size")?)?;
        let size = reach.map(i32::saturating_abs);
        volume(size)?;
        let lowest = position.saturating_add((reach + 1).min(IVec3::ZERO));
        Ok(Self {
            fields,
            position,
            lowest,
            size,
        })
    }
}

pub(super) fn read(root: &Compound) -> Result<Structure, BuildError> {
    let regions = (root.require::<&Compound>("Regions")?.iter())
        .map(|(_, region)| Region::new(region.require("Regions")?))
        .collect::<Result<Vec<_>, _>>()?;
    let lows = regions.iter().map(|region| region.lowest);
    let highs = regions.iter().map(|r| r.lowest.saturating_add(r.size));
    let lowest = lows.reduce(IVec3::min).unwrap_or_default();
    let highest = highs.reduce(IVec3::max).unwrap_or_default();

    let mut structure = Structure::new(Rules::Java, highest.saturating_sub(lowest))?;
    for region in regions {
        let offset = region.lowest - lowest;
        let palette = region.fields.require("BlockStatePalette")?;
        let palette = structure.intern_java_palette(palette, root.get("MinecraftDataVersion"))?;
        read_cells(&mut structure, &region, &palette, offset)?;
        for data in region.fields.compounds("TileEntities") {
            structure.keep_data(xyz(data)?.saturating_add(offset), data.clone());
        }
        for tick in region.fields.compounds("PendingBlockTicks") {
            (structure.pending_ticks).push(xyz(tick)?.saturating_add(offset));
        }
        for entity in region.fields.compounds("Entities") {
            let origin = region.position.saturating_sub(lowest);
            structure.note_entity(entity.get("id"), entity.get("Pos"), origin);
        }
    }
    Ok(structure)
}

fn read_cells(
    structure: &mut Structure,
    region: &Region,
    palette: &[Option<u32>],
    offset: IVec3,
) -> Result<(), BuildError> {
    let words: &[i64] = region.fields.require("BlockStates")?;
    let bits = u64::from(palette.len().next_power_of_two().ilog2().max(2));
    if (words.len() as u64) < (volume(region.size)? as u64 * bits).div_ceil(64) {
        return Err(BuildError::damaged("a region's cells do not fill its size"));
    }
    let word = |index: usize| u128::from(words.get(index).map_or(0, |word| word.cast_unsigned()));
    for (cell, pos) in (0..).zip(java_order(region.size)) {
        // There is no padding, so a cell can lie across two words.
        let (index, shift) = ((cell * bits / 64) as usize, cell * bits % 64);
        let number = ((word(index + 1) << 64 | word(index)) >> shift) & ((1 << bits) - 1);
        if let Some(entry) = look_up(palette, number as i64)? {
            structure.push(offset + pos, entry)?;
        }
    }
    Ok(())
}
