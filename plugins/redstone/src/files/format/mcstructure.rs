//! Bedrock's `.mcstructure`: two layers of palette indices, with z running fastest.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    BuildFormat, MAX_FILE_BYTES, Structure,
    codec::Codec,
    fields::{AXES, int_list, take_point, take_triple, xyz},
    limits::{self, volume},
    structure::{
        MetadataSupport,
        grid::Grid,
        palette::{Palette, SavedState},
        region::{Entity, Layer, Region, Tick, TickKind},
    },
};
use crate::{
    BuildError, Rules,
    block::named_state::{NamedState, Property},
    files::nbt::{Compound, Nbt},
};

pub(super) const CODEC: Codec = Codec {
    format: BuildFormat::Mcstructure,
    extension: "mcstructure",
    rules: Rules::Bedrock,
    is_gzipped: false,
    telltale_fields: &["structure"],
    read,
    write,
    has_offset: false,
    has_world_origin: true,
    has_void: true,
    metadata: MetadataSupport::Only(&[]),
};

/// 1.21.60, whose names are written.
const GAME_VERSION: i32 = i32::from_be_bytes([1, 21, 60, 33]);

/// The version of the format whose layers are int arrays, of which the second may be left out.
const ARRAY_VERSION: i32 = 2;

/// The index that leaves a cell alone.
const VOID: i32 = -1;

/// The palette that the game uses. A file may have others beside it.
const DEFAULT: &str = "default";

/// Fields of a chest that hold the x and z of its other half, in the world.
const PAIR: [(&str, usize); 2] = [("pairx", 0), ("pairz", 2)];

/// Replace [`PAIR`] in memory, measured from the chest itself, so that it can be pasted anywhere.
pub(crate) const PAIR_OFFSET: [&str; 2] = ["pair_offset_x", "pair_offset_z"];

fn read(mut root: Compound) -> Result<Structure, BuildError> {
    if let Some(version) = root
        .get::<i32>("format_version")
        .filter(|&it| it > ARRAY_VERSION)
    {
        let cause = format!("it is in version {version} of `.mcstructure`, and 1 and 2 are known");
        return Err(BuildError::Unsupported(cause));
    }
    let size = take_triple(&mut root, "size")?;
    let origin = take_triple(&mut root, "structure_world_origin").unwrap_or_default();
    let mut body = root.take("structure")?.into_compound("structure")?;
    let mut palettes = body.take("palette")?.into_compound("palette")?;

    // A structure saved with entities only has no palette.
    let mut region = Region::new(Palette::default(), Grid::filled(size, None)?);
    if let Some(mut default) = palettes.take_compound(DEFAULT) {
        let entries = default.take("block_palette")?.into_list("block_palette")?;
        region.palette = Palette::read(entries, read_state)?;
        if !palettes.is_empty() {
            region.palette.stop_sharing();
        }
        read_layers(
            &mut region,
            body.take("block_indices")?.require("block_indices")?,
        )?;
        palettes.insert(DEFAULT, default.into());
    }
    let palettes = palettes.into_iter().map(|(name, mut palette)| {
        if let Nbt::Compound(palette) = &mut palette
            && let Some(records) = palette.take_compound("block_position_data")
        {
            read_records(&mut region, &name, records, origin)?;
            palette.insert("block_position_data", Compound::default().into());
        }
        Ok((name, palette))
    });
    let palettes = palettes.collect::<Result<Compound, BuildError>>()?;
    region.add_entities(body.take_compounds("entities").map(|mut data| Entity {
        pos: take_point(&mut data, "Pos").unwrap_or(origin.as_dvec3()),
        origin: IVec3::ZERO.wrapping_sub(origin),
        data,
        extra: Compound::default(),
    }))?;

    body.remove("block_indices");
    body.insert("palette", palettes.into());
    root.insert("structure", body.into());
    let mut structure = Structure::new(BuildFormat::Mcstructure, size, vec![region]);
    structure.world_origin = Some(origin);
    structure.extra = root;
    Ok(structure)
}

fn read_state(entry: &Nbt) -> Result<SavedState, BuildError> {
    let entry: &Compound = entry.require("block_palette")?;
    let mut state = NamedState::new(entry.require("name")?);
    let states: Option<&Compound> = entry.get("states");
    for (key, value) in states.into_iter().flat_map(Compound::iter) {
        let value = match value {
            Nbt::Byte(flag) => Property::Flag(*flag != 0),
            Nbt::Text(word) => Property::Word(word.clone()),
            number => Property::Number(number.require(key)?),
        };
        state = state.with(key, value);
    }
    let version = entry.get("version");
    Ok(SavedState { state, version })
}

fn read_layers(region: &mut Region, layers: &[Nbt]) -> Result<(), BuildError> {
    let (size, palette) = (region.blocks.size(), &region.palette);
    let layer = |index: usize| layers.get(index).and_then(Nbt::get::<&[i32]>);
    let (blocks, cells) = (layer(0).unwrap_or_default(), volume(size)?);
    if blocks.len() != cells {
        let cause = format!("it lists {} cells, not {cells}", blocks.len());
        return Err(BuildError::Damaged(cause));
    }
    region.blocks = Grid::from_fn(size, |pos| match blocks[index(pos, size)] {
        VOID => Ok(None),
        number => palette.look_up(number.into()).map(Some),
    })?;
    if let Some(numbers) = layer(1) {
        region.second_layer = Some(Grid::from_fn(size, |pos| {
            let number = numbers.get(index(pos, size)).filter(|&&it| it != VOID);
            Ok(number.and_then(|&number| palette.look_up(number.into()).ok()))
        })?);
    }
    Ok(())
}

/// Reads what a palette says of single cells. What is not understood is kept under its name.
fn read_records(
    region: &mut Region,
    palette: &str,
    records: Compound,
    origin: IVec3,
) -> Result<(), BuildError> {
    for (key, record) in records {
        let index = key
            .parse()
            .ok()
            .filter(|&index| index < region.blocks.volume());
        let index =
            index.ok_or_else(|| BuildError::damaged("some block data belongs to no cell"))?;
        let pos = position(index, region.blocks.size());
        let mut record = record.into_compound("block_position_data")?;
        if palette == DEFAULT {
            for data in record.take_compounds("tick_queue_data") {
                let kind = TickKind::Block;
                region.add_tick(Tick { pos, kind, data })?;
            }
            if let Some(mut data) = record.take_compound("block_entity_data") {
                let stated = data.split_off(&AXES);
                let own = world_position(&stated, origin.wrapping_add(pos));
                for ((key, axis), offset_key) in PAIR.into_iter().zip(PAIR_OFFSET) {
                    if let Some(other) = data.get::<i32>(key) {
                        data.remove(key);
                        data.insert(offset_key, Nbt::Int(other.wrapping_sub(own[axis])));
                    }
                }
                region.block_entities.insert(pos, data);
                record.insert("block_entity_data", stated.into());
            }
        }
        let extra = region.cell_extras.entry(pos).or_default();
        extra.insert(palette, record.into());
    }
    Ok(())
}

/// Where a block entity says that it stood, which need not agree with the file's origin.
fn world_position(stated: &Compound, otherwise: IVec3) -> IVec3 {
    IVec3::from_array([0, 1, 2].map(|axis| stated.get(AXES[axis]).unwrap_or(otherwise[axis])))
}

fn write(mut structure: Structure) -> Result<Compound, BuildError> {
    let mut region = structure.take_region();
    let origin = structure.world_origin.unwrap_or_default();
    let mut root = structure.extra;
    let version = root.get("format_version").unwrap_or(1);
    let mut body = root.take_compound("structure").unwrap_or_default();
    body.insert("block_indices", write_layers(&region, version)?);

    let mut palettes = body.take_compound("palette").unwrap_or_default();
    let entries = region.palette.write(write_state);
    if !entries.is_empty() || palettes.field(DEFAULT).is_some() {
        let blank = Nbt::from([
            ("block_palette", Nbt::List(Vec::new())),
            ("block_position_data", Compound::default().into()),
        ]);
        palettes = palettes.or([(DEFAULT, blank)].into());
    }
    let mut records = write_records(&mut region, origin);
    let palettes = palettes.into_iter().map(|(name, mut palette)| {
        if let Nbt::Compound(palette) = &mut palette {
            // A new block is the same in every palette.
            if let Some(own) = palette.get::<&[Nbt]>("block_palette") {
                let all = own.iter().chain(entries.iter().skip(own.len()));
                palette.insert("block_palette", Nbt::List(all.cloned().collect()));
            }
            if let Some(records) = records.remove(&name) {
                let records: Compound = records.into_iter().collect();
                palette.insert("block_position_data", records.into());
            }
        }
        (name, palette)
    });
    body.insert("palette", palettes.collect::<Compound>().into());

    let entities = region.entities.into_iter().map(|entity| {
        let pos = entity.pos_from(IVec3::ZERO.wrapping_sub(origin)).as_vec3();
        let pos = Nbt::List(pos.to_array().map(Nbt::Float).into());
        Compound::from([("Pos", pos)]).or(entity.data).into()
    });
    body.insert("entities", Nbt::List(entities.collect()));
    let written = Compound::from([
        ("format_version", Nbt::Int(version)),
        ("size", int_list(structure.size)),
        ("structure", body.into()),
        ("structure_world_origin", int_list(origin)),
    ]);
    Ok(written.or(root))
}

fn write_state(saved: &SavedState) -> Nbt {
    let states = saved.state.properties().map(|(key, value)| match value {
        Property::Flag(flag) => (key, Nbt::Byte((*flag).into())),
        Property::Number(number) => (key, Nbt::Int(*number)),
        Property::Word(word) => (key, Nbt::Text(word.clone())),
    });
    Nbt::from([
        ("name", Nbt::Text(saved.state.namespaced_name())),
        ("states", Nbt::Compound(states.collect())),
        ("version", Nbt::Int(saved.version.unwrap_or(GAME_VERSION))),
    ])
}

fn write_layers(region: &Region, version: i32) -> Result<Nbt, BuildError> {
    let (size, cells) = (region.blocks.size(), region.blocks.volume());
    let void = Grid::filled(size, None)?;
    let second = region.second_layer.as_ref();
    let second = second.or((version < ARRAY_VERSION).then_some(&void));
    let layers: Vec<&Layer> = [&region.blocks].into_iter().chain(second).collect();
    let max_cells = MAX_FILE_BYTES as usize / (layers.len() * size_of::<i32>());
    limits::check_cells(BuildFormat::Mcstructure, cells, max_cells)?;

    let write = |layer: &Layer| {
        let mut numbers = vec![VOID; cells];
        for (pos, entry) in layer.cells(|entry| entry.is_some()) {
            numbers[index(pos, size)] = entry.map_or(VOID, i32::from);
        }
        match version {
            ARRAY_VERSION => Nbt::IntArray(numbers),
            _ => Nbt::IntList(numbers),
        }
    };
    Ok(Nbt::List(layers.into_iter().map(write).collect()))
}

/// For each palette, what it says of single cells, by their index.
fn write_records(region: &mut Region, origin: IVec3) -> HashMap<String, Vec<(String, Nbt)>> {
    let mut own: HashMap<IVec3, Compound> = HashMap::new();
    for (&pos, extra) in &mut region.cell_extras {
        own.extend(extra.take_compound(DEFAULT).map(|record| (pos, record)));
    }
    for (pos, mut data) in region.block_entities.drain() {
        let record = own.entry(pos).or_default();
        let stated = record
            .take_compound("block_entity_data")
            .unwrap_or_default();
        let world = world_position(&stated, origin.wrapping_add(pos));
        for ((key, axis), offset_key) in PAIR.into_iter().zip(PAIR_OFFSET) {
            if let Some(Nbt::Int(offset)) = data.remove(offset_key) {
                data.insert(key, Nbt::Int(world[axis].wrapping_add(offset)));
            }
        }
        record.insert("block_entity_data", xyz(world).or(data).into());
    }
    let mut queues: HashMap<IVec3, Vec<Compound>> = HashMap::new();
    for tick in region.ticks.drain(..) {
        queues.entry(tick.pos).or_default().push(tick.data);
    }
    for (pos, queue) in queues {
        let record = own.entry(pos).or_default();
        record.insert_compounds("tick_queue_data", queue);
    }

    let size = region.blocks.size();
    let own = own
        .into_iter()
        .map(|(pos, record)| (pos, (DEFAULT.to_owned(), record.into())));
    let others = region.cell_extras.drain();
    let others = others.flat_map(|(pos, extra)| extra.into_iter().map(move |it| (pos, it)));
    let mut records: HashMap<String, Vec<_>> = HashMap::new();
    for (pos, (palette, record)) in own.chain(others) {
        let key = index(pos, size).to_string();
        records.entry(palette).or_default().push((key, record));
    }
    records
}

fn index(pos: IVec3, size: IVec3) -> usize {
    ((pos.x * size.y + pos.y) * size.z + pos.z) as usize
}

fn position(index: usize, size: IVec3) -> IVec3 {
    let index = index as i32;
    IVec3::new(
        index / (size.y * size.z),
        index / size.z % size.y,
        index % size.z,
    )
}
