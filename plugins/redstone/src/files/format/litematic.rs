//! Litematica's `.litematic`: regions, each with its own palette and bit-packed cells.

use bevy::math::IVec3;

use super::{
    BuildFormat, Structure,
    codec::Codec,
    fields::{doubles, take_point, take_xyz, xyz},
    java, java_version,
    limits::{self, Limit, volume},
    structure::{
        MetadataSupport,
        grid::{Bounds, Grid, rank},
        palette::Palette,
        region::{Entity, Layer, Region, Tick, TickKind},
    },
};
use crate::{
    BuildError, Rules,
    files::nbt::{Compound, Nbt},
};

pub(super) const CODEC: Codec = Codec {
    format: BuildFormat::Litematic,
    extension: "litematic",
    rules: Rules::Java,
    is_gzipped: true,
    telltale_fields: &["Regions"],
    read,
    write,
    has_offset: true,
    has_world_origin: false,
    has_void: false,
    metadata: MetadataSupport::Any {
        time_field: "TimeCreated",
    },
};

/// The version of the format that came with Minecraft 1.13.
const FIRST_FLATTENED: i32 = 5;

/// The later versions of the format, each with the game's version that it came with.
const LATER_VERSIONS: [(i32, i32); 2] = [(6, 2860), (7, 3837)];

const TICK_LISTS: [(&str, TickKind); 2] = [
    ("PendingBlockTicks", TickKind::Block),
    ("PendingFluidTicks", TickKind::Fluid),
];

/// Other programs expect these in a region even when they are empty.
const LISTS: [&str; 4] = ["TileEntities", "Entities", TICK_LISTS[0].0, TICK_LISTS[1].0];

/// Metadata that follows from the regions.
const TOTALS: [&str; 4] = ["RegionCount", "TotalBlocks", "TotalVolume", "EnclosingSize"];

/// What each region adds to, and the limit on the sum.
const SUMS: [(fn(&Region) -> usize, Limit); 5] = [
    (|region| region.blocks.volume(), limits::REGION_CELLS),
    (|region| region.blocks.run_count(), limits::RUNS),
    (|region| region.palette.len(), limits::REGION_STATES),
    (|region| region.entities.len(), limits::ENTITIES),
    (|region| region.ticks.len(), limits::TICKS),
];

fn read(mut root: Compound) -> Result<Structure, BuildError> {
    let data_version = java::take_version(&mut root, "MinecraftDataVersion");
    let data_version = match (data_version, root.get::<i32>("Version")) {
        (None, Some(..FIRST_FLATTENED)) => return Err(java::too_old()),
        (None, Some(FIRST_FLATTENED)) => Some(java_version::VERSION_1_13),
        _ => data_version,
    };

    let mut regions = read_regions(root.take("Regions")?.into_compound("Regions")?)?;
    let bounds = regions.iter().map(Region::bounds).reduce(Bounds::union);
    let bounds = bounds.unwrap_or(Bounds::new(IVec3::ZERO, IVec3::ZERO));
    volume(bounds.size())?;
    for region in &mut regions {
        region.low -= bounds.low();
    }

    let mut structure = Structure::new(BuildFormat::Litematic, bounds.size(), regions);
    structure.data_version = data_version;
    structure.offset = Some(bounds.low());
    if let Some(mut metadata) = root.take_compound("Metadata") {
        root.insert("Metadata", metadata.split_off(&TOTALS).into());
        structure.metadata = metadata;
    }
    structure.extra = root;
    Ok(structure)
}

fn read_regions(records: Compound) -> Result<Vec<Region>, BuildError> {
    let mut regions = Vec::new();
    let mut sums = [0; SUMS.len()];
    for (name, record) in records {
        limits::REGIONS.check(regions.len() + 1)?;
        let region = read_region(name, record.into_compound("Regions")?)?;
        for (sum, (count, limit)) in sums.iter_mut().zip(SUMS) {
            *sum += count(&region);
            limit.check(*sum)?;
        }
        regions.push(region);
    }
    Ok(regions)
}

fn read_region(name: String, mut record: Compound) -> Result<Region, BuildError> {
    let position = take_xyz(&mut record.take("Position")?.into_compound("Position")?)?;
    // A size is negative where the second corner is below the first.
    let reach = take_xyz(&mut record.take("Size")?.into_compound("Size")?)?;
    let size = reach.map(i32::saturating_abs);
    let entries = record.take("BlockStatePalette")?;
    let palette = java::read_palette(entries.into_list("BlockStatePalette")?)?;
    let blocks = unpack_cells(
        record.take("BlockStates")?.require("BlockStates")?,
        &palette,
        size,
    )?;

    let mut region = Region::new(palette, blocks);
    region.name = Some(name);
    region.is_reversed = reach.cmplt(IVec3::ZERO);
    let corner = first_corner(&region);
    region.low = position.saturating_sub(corner);
    let lists = LISTS
        .into_iter()
        .filter(|list| record.field(list).is_some());
    let lists = empty_lists(lists);
    for mut data in record.take_compounds("TileEntities") {
        region.block_entities.insert(take_xyz(&mut data)?, data);
    }
    for (list, kind) in TICK_LISTS {
        for mut data in record.take_compounds(list) {
            let pos = take_xyz(&mut data)?;
            region.add_tick(Tick { pos, kind, data })?;
        }
    }
    region.add_entities(record.take_compounds("Entities").map(|mut data| Entity {
        pos: take_point(&mut data, "Pos").unwrap_or_default(),
        origin: corner,
        data,
        extra: Compound::default(),
    }))?;
    region.extra = record.or(lists);
    Ok(region)
}

fn empty_lists<'a>(names: impl IntoIterator<Item = &'a str>) -> Compound {
    let names = names.into_iter();
    names.map(|name| (name, Nbt::List(Vec::new()))).collect()
}

/// The corner that the player marked first, from which the region and its entities are measured.
fn first_corner(region: &Region) -> IVec3 {
    IVec3::select(region.is_reversed, region.blocks.size() - 1, IVec3::ZERO)
}

fn bits_per_cell(palette: &Palette) -> usize {
    palette.len().next_power_of_two().ilog2().max(2) as usize
}

fn word_count(cells: usize, bits: usize) -> usize {
    (cells as u64 * bits as u64).div_ceil(64) as usize
}

/// There is no padding, so a cell can lie across two words.
fn unpack_cells(words: &[i64], palette: &Palette, size: IVec3) -> Result<Layer, BuildError> {
    let bits = bits_per_cell(palette);
    if words.len() < word_count(volume(size)?, bits) {
        return Err(BuildError::damaged("a region's cells do not fill its size"));
    }
    let mut words = words.iter();
    let (mut buffer, mut buffered) = (0_u128, 0);
    Grid::from_fn(size, |_| {
        if buffered < bits {
            let word = words.next().map_or(0, |word| word.cast_unsigned());
            buffer |= u128::from(word) << buffered;
            buffered += 64;
        }
        let number = buffer & ((1 << bits) - 1);
        buffer >>= bits;
        buffered -= bits;
        palette.look_up(number as i64).map(Some)
    })
}

fn pack_cells(region: &mut Region) -> Result<Vec<i64>, BuildError> {
    let cells = region.blocks.try_map(|entry| match entry {
        Some(entry) => Ok(entry),
        None => region.palette.intern(&java::structure_void()),
    })?;
    let bits = bits_per_cell(&region.palette);
    let count = word_count(cells.volume(), bits);
    limits::check_file_size(count.saturating_mul(size_of::<i64>()))?;

    let mut words = Vec::with_capacity(count);
    let (mut buffer, mut buffered) = (0_u128, 0);
    for entry in cells.values() {
        buffer |= (usize::from(entry) as u128) << buffered;
        buffered += bits;
        if buffered >= 64 {
            words.push(buffer as i64);
            buffer >>= 64;
            buffered -= 64;
        }
    }
    if buffered > 0 {
        words.push(buffer as i64);
    }
    Ok(words)
}

fn write(structure: Structure) -> Result<Compound, BuildError> {
    let is_new = structure.extra.field("Version").is_none();
    let totals = totals(&structure);
    let mut root = structure.extra;
    let stated = root.take_compound("Metadata").unwrap_or_default();
    let totals = if structure.is_edited {
        totals
    } else {
        stated.or(totals)
    };
    root.insert("Metadata", totals.or(structure.metadata).into());

    let data_version = structure
        .data_version
        .or(is_new.then_some(java_version::GAME_VERSION));
    if let Some(version) = data_version {
        // Litematica takes any earlier version for 1.12.
        let version = if is_new {
            version.max(java_version::VERSION_1_13)
        } else {
            version
        };
        root.insert("MinecraftDataVersion", Nbt::Int(version));
        if is_new {
            root = root.or(header(version));
        }
    }

    let offset = structure.offset.unwrap_or_default();
    let mut records = Compound::default();
    // The file's own regions come first, so theirs are the names that are taken.
    for mut region in structure.regions {
        let name = region.name.clone().unwrap_or_else(|| unused_name(&records));
        if region.name.is_none() {
            region.extra = empty_lists(LISTS);
        }
        records.insert(&name, write_region(region, offset, data_version)?.into());
    }
    root.insert("Regions", records.into());
    Ok(root)
}

/// The fields that readers of the format expect, for a build that has not been in it.
fn header(data_version: i32) -> Compound {
    let version = LATER_VERSIONS
        .iter()
        .rfind(|&&(_, since)| since <= data_version)
        .map_or(FIRST_FLATTENED, |&(version, _)| version);
    let metadata = Nbt::from([
        ("Name", "Unnamed".into()),
        ("Author", "".into()),
        ("Description", "".into()),
        ("TimeCreated", Nbt::Long(0)),
        ("TimeModified", Nbt::Long(0)),
    ]);
    Compound::from([
        ("Version", Nbt::Int(version)),
        ("SubVersion", Nbt::Int(1)),
        ("Metadata", metadata),
    ])
}

fn totals(structure: &Structure) -> Compound {
    let regions = &structure.regions;
    let blocks = regions.iter().map(|region| {
        // To Litematica, structure void is a block.
        let names = region.palette.states().map(|it| it.state.name());
        let is_air: Vec<_> = names
            .map(|it| matches!(it, "air" | "cave_air" | "void_air"))
            .collect();
        region
            .blocks
            .count(|entry| entry.is_none_or(|entry| !is_air[usize::from(entry)]))
    });
    let cells = regions.iter().map(|region| region.blocks.volume());
    let bounds = regions.iter().map(Region::bounds).reduce(Bounds::union);
    let values = [
        Nbt::Int(regions.len() as i32),
        Nbt::Int(blocks.sum::<usize>() as i32),
        Nbt::Int(cells.sum::<usize>() as i32),
        xyz(bounds.map_or(IVec3::ZERO, Bounds::size)).into(),
    ];
    TOTALS.into_iter().zip(values).collect()
}

fn unused_name(records: &Compound) -> String {
    let mut names = (1_usize..).map(|number| format!("Region {number}"));
    let name = names.find(|name| records.field(name).is_none());
    name.expect("there should be fewer regions than numbers")
}

fn write_region(
    mut region: Region,
    offset: IVec3,
    data_version: Option<i32>,
) -> Result<Compound, BuildError> {
    let (corner, size) = (first_corner(&region), region.blocks.size());
    let words = pack_cells(&mut region)?;
    let entries = region
        .palette
        .write(|it| java::write_state(&it.state, data_version));
    let mut record = Compound::from([
        (
            "Position",
            xyz(offset.wrapping_add(region.low + corner)).into(),
        ),
        (
            "Size",
            xyz(IVec3::select(region.is_reversed, -size, size)).into(),
        ),
        ("BlockStatePalette", java::palette_list(entries)),
        ("BlockStates", Nbt::LongArray(words)),
    ]);

    let mut block_entities: Vec<_> = region.block_entities.into_iter().collect();
    block_entities.sort_unstable_by_key(|&(pos, _)| rank(pos));
    let block_entities = block_entities
        .into_iter()
        .map(|(pos, data)| xyz(pos).or(data));
    record.insert_compounds("TileEntities", block_entities);
    for (list, kind) in TICK_LISTS {
        let ticks = region.ticks.extract_if(.., |tick| tick.kind == kind);
        record.insert_compounds(list, ticks.map(|tick| xyz(tick.pos).or(tick.data)));
    }
    let entities = region
        .entities
        .into_iter()
        .map(|entity| Compound::from([("Pos", doubles(entity.pos_from(corner)))]).or(entity.data));
    record.insert_compounds("Entities", entities);
    Ok(record.or(region.extra))
}
