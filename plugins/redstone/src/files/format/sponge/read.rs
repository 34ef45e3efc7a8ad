//! Reads versions 1 to 3. What is left over is laid out as in version 3.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{OLD_OFFSET, SIDES};
use crate::{
    BuildError, BuildFormat,
    block::named_state::NamedState,
    files::format::{
        Bounds, Structure,
        fields::{AXES, take_point, take_triple},
        java, java_version,
        structure::{
            Biomes,
            grid::Grid,
            palette::{Palette, not_in_palette},
            region::{Entity, Region},
        },
    },
    files::nbt::{Compound, Nbt},
};

pub(super) fn read(mut root: Compound) -> Result<Structure, BuildError> {
    if root.field("Materials").is_some() {
        return Err(BuildError::Unsupported(
            "it is an MCEdit `.schematic`, with numbered blocks; save it again as `.schem`".into(),
        ));
    }
    let mut body = match root.take_compound("Schematic") {
        Some(body) => body,
        None => std::mem::take(&mut root),
    };
    let version: i32 = body.take("Version")?.require("Version")?;
    if !(1..=3).contains(&version) {
        let cause = format!("it is in version {version} of `.schem`, and 1 to 3 are known");
        return Err(BuildError::Unsupported(cause));
    }
    let [x, y, z] = SIDES.map(|side| match body.take(side)? {
        Nbt::Short(unsigned) => Ok(unsigned.cast_unsigned().into()),
        number => number.require(side),
    });
    let size = IVec3::new(x?, y?, z?);

    let mut structure = Structure::new(BuildFormat::Schem, size, Vec::new());
    structure.data_version = java::take_version(&mut body, "DataVersion");
    if version == 1 {
        structure
            .data_version
            .get_or_insert(java_version::VERSION_1_13);
    }
    structure.metadata = body.take_compound("Metadata").unwrap_or_default();
    let region = match version {
        3 => read_current(&mut structure, &mut body)?,
        _ => read_old(&mut structure, &mut body)?,
    };
    structure.regions.push(region);
    root.insert("Schematic", body.into());
    structure.extra = root;
    Ok(structure)
}

fn read_current(structure: &mut Structure, body: &mut Compound) -> Result<Region, BuildError> {
    let offset = take_triple(body, "Offset").unwrap_or_default();
    structure.offset = Some(offset);
    if let Some(mut editor) = structure.metadata.take_compound("WorldEdit") {
        let player = take_triple(&mut editor, "Origin").ok();
        structure.world_origin = player.map(|player| player.wrapping_add(offset));
        if !editor.is_empty() {
            structure.metadata.insert("WorldEdit", editor.into());
        }
    }
    set_old_offset_aside(structure, body);

    let mut region = Region::new(Palette::default(), Grid::filled(structure.size, None)?);
    if let Some(mut blocks) = body.take_compound("Blocks") {
        region = read_cells(&mut blocks, "Data", structure.size)?;
        for mut record in blocks.take_compounds("BlockEntities") {
            let pos = take_triple(&mut record, "Pos")?;
            let data = take_nested_data(&mut record, &["id", "x", "y", "z"]);
            region.block_entities.insert(pos, data);
            region.keep_extra(pos, record);
        }
        body.insert("Blocks", blocks.into());
    }
    region.add_entities(body.take_compounds("Entities").map(|mut record| Entity {
        pos: take_point(&mut record, "Pos").unwrap_or_default(),
        origin: IVec3::ZERO,
        data: take_nested_data(&mut record, &["id"]),
        extra: record,
    }))?;
    if let Some(mut biomes) = body.take_compound("Biomes") {
        structure.biomes = take_biomes(&mut biomes, "Palette", "Data", structure.size);
        body.insert("Biomes", biomes.into());
    }
    Ok(region)
}

/// Removes `Data` and `Id` as one compound. Fields of `Data` that are `repeated` stay behind.
fn take_nested_data(record: &mut Compound, repeated: &[&str]) -> Compound {
    let mut data = record.take_compound("Data").unwrap_or_default();
    let repeated = data.split_off(repeated);
    let id = record.remove("Id").filter(|id| !id.is_empty());
    if let Some(id) = id.or_else(|| repeated.field("id").cloned()) {
        data.insert("id", id);
    }
    if !repeated.is_empty() {
        record.insert("Data", repeated.into());
    }
    data
}

/// Reads version 1 or 2, whose `Offset` is the lowest corner's place in the world.
fn read_old(structure: &mut Structure, body: &mut Compound) -> Result<Region, BuildError> {
    let offset = OLD_OFFSET.map(|axis| structure.metadata.get::<i32>(axis));
    structure.offset = Some(offset.map(Option::unwrap_or_default).into());
    structure.world_origin = take_triple(body, "Offset").ok();
    set_old_offset_aside(structure, body);

    let mut region = read_cells(body, "BlockData", structure.size)?;
    // Writers of either version use either name.
    for list in ["TileEntities", "BlockEntities"] {
        for mut data in body.take_compounds(list) {
            let pos = take_triple(&mut data, "Pos")?;
            let position = data.split_off(&AXES);
            if !position.is_empty() {
                region.keep_extra(pos, [("Data", position.into())].into());
            }
            region.block_entities.insert(pos, with_lower_id(data));
        }
        body.remove(list);
    }
    region.add_entities(body.take_compounds("Entities").map(|mut data| Entity {
        pos: take_point(&mut data, "Pos").unwrap_or_default(),
        origin: IVec3::ZERO,
        data: with_lower_id(data),
        extra: Compound::default(),
    }))?;
    if let Some(corner) = structure.world_origin {
        locate_entities(&mut region, corner, offset[0].is_some());
    }
    structure.biomes = take_biomes(body, "BiomePalette", "BiomeData", structure.size);
    body.split_off(&["PaletteMax", "BiomePaletteMax"]);
    Ok(region)
}

fn with_lower_id(mut data: Compound) -> Compound {
    if let Some(id) = data.remove("Id") {
        data.insert("id", id);
    }
    data
}

/// Version 2 measures entities from the box, but its commonest writer gives their places in the world.
/// The reading that puts more of them in the box is taken.
fn locate_entities(region: &mut Region, corner: IVec3, is_from_world_edit: bool) {
    let count_within = |low| {
        let bounds = Bounds::new(low, region.blocks.size());
        let cells = region.entities.iter().map(Entity::cell);
        cells.filter(|&cell| bounds.contains(cell)).count()
    };
    let (in_world, in_box) = (count_within(corner), count_within(IVec3::ZERO));
    if in_world > in_box || in_world == in_box && is_from_world_edit {
        for entity in &mut region.entities {
            entity.origin = IVec3::ZERO.wrapping_sub(corner);
        }
    }
}

/// Moves the metadata that repeats the offset out of what other formats are given.
fn set_old_offset_aside(structure: &mut Structure, body: &mut Compound) {
    let mut repeated = structure.metadata.split_off(&OLD_OFFSET);
    if let Some(mut editor) = structure.metadata.take_compound("WorldEdit") {
        if let Some(offset) = editor.remove("Offset") {
            repeated.insert("WorldEdit", [("Offset", offset)].into());
        }
        structure.metadata.insert("WorldEdit", editor.into());
    }
    if !repeated.is_empty() {
        body.insert("Metadata", repeated.into());
    }
}

fn read_cells(fields: &mut Compound, cells_key: &str, size: IVec3) -> Result<Region, BuildError> {
    let mut numbered = Vec::new();
    for (text, number) in fields.take("Palette")?.into_compound("Palette")? {
        numbered.push((number.require::<i32>("Palette")?, text));
    }
    // The numbers may have gaps.
    numbered.sort_unstable();
    let (numbers, texts): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
    let palette = Palette::read(texts.into_iter().map(Nbt::Text).collect(), |text| {
        Ok(NamedState::from_file(text.require("Palette")?).into())
    })?;
    let entries = numbers
        .into_iter()
        .zip(0..)
        .map(|(number, place)| Ok((number.cast_unsigned(), palette.look_up(place)?)))
        .collect::<Result<HashMap<_, _>, BuildError>>()?;

    let numbers = read_varints(fields.take(cells_key)?.require(cells_key)?, size)?;
    let blocks = numbers.try_map(|number| match entries.get(&number) {
        Some(&entry) => Ok(Some(entry)),
        None => Err(not_in_palette(number.into())),
    })?;
    Ok(Region::new(palette, blocks))
}

/// Removes the biomes. Those that do not fit the box stay, like any field that is not understood.
fn take_biomes(
    fields: &mut Compound,
    palette_key: &str,
    cells_key: &str,
    size: IVec3,
) -> Option<Biomes> {
    let bytes = fields.get(cells_key)?;
    // Version 2 has one for each column.
    let cells = read_varints(bytes, size).or_else(|_| {
        let columns = read_varints(bytes, size.with_y(1))?;
        Grid::from_fn(size, |pos| {
            Ok(columns.get(pos.with_y(0)).unwrap_or_default())
        })
    });
    let (cells, palette) = (cells.ok()?, fields.take_compound(palette_key)?);
    fields.remove(cells_key);
    Some(Biomes { palette, cells })
}

fn read_varints(mut bytes: &[u8], size: IVec3) -> Result<Grid<u32>, BuildError> {
    let mismatch = || BuildError::damaged("its cells do not fit its size");
    let grid = Grid::from_fn(size, |_| read_varint(&mut bytes).ok_or_else(mismatch))?;
    if !bytes.is_empty() {
        return Err(mismatch());
    }
    Ok(grid)
}

fn read_varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0_u64;
    for shift in [0, 7, 14, 21, 28] {
        let byte = bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return number.try_into().ok();
        }
    }
    None
}
