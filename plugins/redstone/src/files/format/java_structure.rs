//! Java's structure `.nbt`: a palette, and a list of blocks with their positions.

use bevy::{math::IVec3, platform::collections::HashSet};

use super::{
    BuildFormat, Structure,
    codec::Codec,
    fields::{AXES, doubles, int_list, take_point, take_triple},
    java, java_version, limits,
    structure::{
        MetadataSupport,
        grid::{Grid, rank},
        palette::Palette,
        region::{Entity, Region},
    },
};
use crate::{
    BuildError, Rules,
    files::nbt::{Compound, Nbt},
};

pub(super) const CODEC: Codec = Codec {
    format: BuildFormat::JavaStructure,
    extension: "nbt",
    rules: Rules::Java,
    is_gzipped: true,
    telltale_fields: &["blocks"],
    read,
    write,
    has_offset: false,
    has_world_origin: false,
    has_void: true,
    metadata: MetadataSupport::Only(&["Author"]),
};

/// Each cell is a compound of its own, and more would not fit in the memory allowed for reading.
const MAX_LISTED_CELLS: usize = 3_000_000;

fn read(mut root: Compound) -> Result<Structure, BuildError> {
    let size = take_triple(&mut root, "size")?;
    let palette = take_palette(&mut root)?;
    let mut region = Region::new(palette, Grid::filled(size, None)?);
    read_blocks(&mut region, root.take("blocks")?.into_list("blocks")?)?;
    region.add_entities(root.take_compounds("entities").map(read_entity))?;

    let mut structure = Structure::new(BuildFormat::JavaStructure, size, vec![region]);
    structure.data_version = java::take_version(&mut root, "DataVersion");
    if let Some(author) = root.remove("author") {
        structure.metadata.insert("Author", author);
    }
    structure.extra = root;
    Ok(structure)
}

/// `palettes` holds alternatives, of which the game picks one at random. The first is simulated.
fn take_palette(root: &mut Compound) -> Result<Palette, BuildError> {
    let Some([first, ..]) = root.get::<&[Nbt]>("palettes") else {
        return java::read_palette(root.take("palette")?.into_list("palette")?);
    };
    let mut palette = java::read_palette(first.clone().into_list("palettes")?)?;
    palette.stop_sharing();
    Ok(palette)
}

fn read_blocks(region: &mut Region, blocks: Vec<Nbt>) -> Result<(), BuildError> {
    let bounds = region.bounds();
    let mut cells = Vec::new();
    for block in blocks {
        let mut block = block.into_compound("blocks")?;
        let pos = take_triple(&mut block, "pos")?;
        if !bounds.contains(pos) {
            let IVec3 { x, y, z } = pos;
            let cause = format!("the block at {x},{y},{z} is outside its size");
            return Err(BuildError::Damaged(cause));
        }
        let number: i32 = block.take("state")?.require("state")?;
        cells.push((pos, Some(region.palette.look_up(number.into())?)));
        if let Some(mut data) = block.take_compound("nbt") {
            let position = data.split_off(&AXES);
            if !position.is_empty() {
                block.insert("nbt", position.into());
            }
            region.block_entities.insert(pos, data);
        }
        region.keep_extra(pos, block);
    }
    region.listing = cells.iter().map(|&(pos, _)| pos).collect();

    // Reversed, so that the stable sort puts the later of two cells at one position first.
    cells.reverse();
    cells.sort_by_key(|&(pos, _)| rank(pos));
    cells.dedup_by_key(|&mut (pos, _)| pos);
    region.blocks = region.blocks.with(cells)?;
    Ok(())
}

fn read_entity(mut record: Compound) -> Entity {
    Entity {
        pos: take_point(&mut record, "pos").unwrap_or_default(),
        origin: IVec3::ZERO,
        data: record.take_compound("nbt").unwrap_or_default(),
        extra: record,
    }
}

fn write(mut structure: Structure) -> Result<Compound, BuildError> {
    let mut region = structure.take_region();
    let is_new = structure.extra.is_empty() && region.listing.is_empty();
    let version = structure
        .data_version
        .or(is_new.then_some(java_version::GAME_VERSION));
    let mut root = Compound::from([
        ("size", int_list(structure.size)),
        ("blocks", Nbt::List(write_blocks(&mut region)?)),
    ]);
    if is_new {
        root.insert("entities", Nbt::List(Vec::new()));
    }
    root.insert_compounds("entities", region.entities.into_iter().map(write_entity));
    if let Some(version) = version {
        root.insert("DataVersion", Nbt::Int(version));
    }
    if let Some(author) = structure.metadata.remove("Author") {
        root.insert("author", author);
    }

    let entries = region
        .palette
        .write(|it| java::write_state(&it.state, version));
    match structure.extra.get::<&[Nbt]>("palettes") {
        Some(palettes @ [_, ..]) => {
            let palettes = palettes.iter().map(|it| extend_palette(it, &entries));
            root.insert("palettes", Nbt::List(palettes.collect::<Result<_, _>>()?));
        }
        _ => root.insert("palette", java::palette_list(entries)),
    }
    Ok(root.or(structure.extra))
}

/// A new block is the same in every alternative.
fn extend_palette(palette: &Nbt, entries: &[Nbt]) -> Result<Nbt, BuildError> {
    let mut palette = palette.clone().into_list("palettes")?;
    palette.extend(entries.iter().skip(palette.len()).cloned());
    Ok(java::palette_list(palette))
}

fn write_blocks(region: &mut Region) -> Result<Vec<Nbt>, BuildError> {
    let count = region.blocks.count(|entry| entry.is_some());
    limits::check_cells(BuildFormat::JavaStructure, count, MAX_LISTED_CELLS)?;

    let listed = region
        .listing
        .iter()
        .map(|&pos| (pos, region.blocks.get(pos).flatten()));
    let mut written = HashSet::new();
    let mut blocks = Vec::with_capacity(count);
    for (pos, entry) in listed.chain(region.blocks.cells(|entry| entry.is_some())) {
        let Some(entry) = entry.filter(|_| written.insert(pos)) else {
            continue;
        };
        let mut block = Compound::from([("pos", int_list(pos)), ("state", Nbt::Int(entry.into()))]);
        if let Some(data) = region.block_entities.remove(&pos) {
            block.insert("nbt", data.into());
        }
        let extra = region.cell_extras.remove(&pos).unwrap_or_default();
        blocks.push(block.or(extra).into());
    }
    Ok(blocks)
}

fn write_entity(mut entity: Entity) -> Compound {
    // A painting's cell is not the one that its middle is in.
    let cell = match take_triple(&mut entity.extra, "blockPos") {
        Ok(cell) => cell.wrapping_add(entity.origin),
        Err(_) => entity.cell(),
    };
    let record = Compound::from([
        ("pos", doubles(entity.pos_from(IVec3::ZERO))),
        ("blockPos", int_list(cell)),
        ("nbt", entity.data.into()),
    ]);
    record.or(entity.extra)
}
