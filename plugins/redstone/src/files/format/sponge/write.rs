//! Writes version 3.

use std::collections::BTreeMap;

use bevy::math::IVec3;

use super::{OLD_OFFSET, SIDES};
use crate::{
    BuildError,
    block::named_state::NamedState,
    files::format::{
        Structure,
        fields::{doubles, int_array},
        java, java_version,
        structure::{
            block_entity_ids::complete_ids,
            grid::{Grid, rank},
            region::Region,
        },
    },
    files::nbt::{Compound, Nbt},
};

pub(super) fn write(mut structure: Structure) -> Result<Compound, BuildError> {
    let mut region = structure.take_region();
    let offset = structure.offset.unwrap_or_default();
    let mut root = structure.extra;
    let mut extra = root.take_compound("Schematic").unwrap_or_default();
    let data_version = structure.data_version.or(extra.get("DataVersion"));
    let mut body = Compound::from([
        ("Version", Nbt::Int(3)),
        (
            "DataVersion",
            Nbt::Int(data_version.unwrap_or(java_version::GAME_VERSION)),
        ),
        ("Offset", int_array(offset)),
    ]);
    for (side, length) in SIDES.into_iter().zip(structure.size.to_array()) {
        body.insert(side, Nbt::Short(length as i16));
    }

    let repeated = extra.take_compound("Metadata").unwrap_or_default();
    let mut metadata = repeat_offset(repeated, offset).or(structure.metadata);
    if let Some(corner) = structure.world_origin {
        let editor = Nbt::from([("Origin", int_array(corner.wrapping_sub(offset)))]);
        metadata = Compound::from([("WorldEdit", editor)]).or(metadata);
    }
    if !metadata.is_empty() {
        body.insert("Metadata", metadata.into());
    }

    // A schematic may hold biomes or entities only.
    if region.palette.len() > 0 {
        body.insert("Blocks", write_blocks(&mut region)?.into());
    }
    if let Some(biomes) = structure.biomes {
        let cells = write_varints(&biomes.cells);
        body.insert(
            "Biomes",
            [("Palette", biomes.palette.into()), ("Data", cells)].into(),
        );
    }
    let entities = region.entities.into_iter().map(|entity| {
        let pos = doubles(entity.pos_from(IVec3::ZERO));
        write_record(pos, entity.data).or(entity.extra)
    });
    body.insert_compounds("Entities", entities);
    root.insert("Schematic", body.or(extra).into());
    Ok(root)
}

/// Brings up to date the metadata in which the file repeated its offset.
fn repeat_offset(mut repeated: Compound, offset: IVec3) -> Compound {
    for (axis, number) in OLD_OFFSET.into_iter().zip(offset.to_array()) {
        if repeated.field(axis).is_some() {
            repeated.insert(axis, Nbt::Int(number));
        }
    }
    if repeated.field("WorldEdit").is_some() {
        repeated.insert("WorldEdit", [("Offset", int_array(offset))].into());
    }
    repeated
}

fn write_blocks(region: &mut Region) -> Result<Compound, BuildError> {
    complete_ids(region);
    let cells = region.blocks.try_map(|entry| match entry {
        Some(entry) => Ok(entry),
        None => region.palette.intern(&java::structure_void()),
    })?;

    let texts = region
        .palette
        .write(|saved| Nbt::Text(format!("{:#}", saved.state)));
    let (mut palette, mut numbers) = (BTreeMap::new(), Vec::new());
    for (text, saved) in texts.iter().zip(region.palette.states()) {
        let text: &str = text.require("Palette")?;
        if NamedState::from_file(text) != saved.state {
            let text = text.escape_debug();
            let cause = format!("the block `{text}` would be read as another from a `.schem`");
            return Err(BuildError::Unrepresentable(cause));
        }
        let next = palette.len() as u32;
        numbers.push(*palette.entry(text).or_insert(next));
    }
    let palette = palette
        .into_iter()
        .map(|(text, number)| (text, Nbt::Int(number as i32)));
    let cells = cells.try_map(|entry| Ok(numbers[usize::from(entry)]))?;

    let mut block_entities: Vec<_> = region.block_entities.drain().collect();
    block_entities.sort_unstable_by_key(|&(pos, _)| rank(pos));
    let block_entities = block_entities.into_iter().map(|(pos, data)| {
        let extra = region.cell_extras.remove(&pos).unwrap_or_default();
        write_record(int_array(pos), data).or(extra).into()
    });
    Ok(Compound::from([
        ("Palette", Nbt::Compound(palette.collect())),
        ("Data", write_varints(&cells)),
        ("BlockEntities", Nbt::List(block_entities.collect())),
    ]))
}

/// An entity or a block entity.
fn write_record(pos: Nbt, mut data: Compound) -> Compound {
    let mut record = Compound::from([("Pos", pos)]);
    if let Some(id) = data.remove("id") {
        record.insert("Id", id);
    }
    record.insert("Data", data.into());
    record
}

fn write_varints(cells: &Grid<u32>) -> Nbt {
    let mut bytes = Vec::with_capacity(cells.volume());
    for mut number in cells.values() {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    Nbt::ByteArray(bytes)
}
