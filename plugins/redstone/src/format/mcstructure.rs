//! Bedrock's `.mcstructure`: two layers of palette indices, with z running fastest.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    Structure, check_size,
    structure::{look_up, triple, volume},
};
use crate::{
    BuildError, Rules,
    named::{NamedState, Property},
    nbt::{Compound, Nbt},
};

/// 1.21.60, whose names are written.
const GAME_VERSION: i32 = i32::from_be_bytes([1, 21, 60, 33]);

/// The index that leaves a cell alone.
const VOID: i32 = -1;

/// Stands for water in the second layer, as it does in Java's block states.
const WATERLOGGED: &str = "waterlogged";

/// Fields of a chest that hold the x and z of its other half, in the world.
const PAIR: [(&str, usize); 2] = [("pairx", 0), ("pairz", 2)];

/// Replace [`PAIR`] in memory, measured from the chest itself, so that it can be pasted anywhere.
pub(crate) const PAIR_OFFSET: [&str; 2] = ["pair_offset_x", "pair_offset_z"];

pub(super) fn read(root: &Compound) -> Result<Structure, BuildError> {
    if let Some(version @ 2..) = root.get::<i32>("format_version") {
        let cause = format!("it is in version {version} of `.mcstructure`, and only 1 is known");
        return Err(BuildError::Unsupported(cause));
    }
    let size = triple(root, "size")?;
    let mut structure = Structure::new(Rules::Bedrock, size)?;
    let body: &Compound = root.require("structure")?;
    let origin = triple(root, "structure_world_origin").unwrap_or_default();
    for entity in body.compounds("entities") {
        let from_world = IVec3::ZERO.saturating_sub(origin);
        structure.note_entity(entity.get("identifier"), entity.get("Pos"), from_world);
    }
    // A structure saved with entities only has no palette.
    let Some(palette) = body
        .require::<&Compound>("palette")?
        .get::<&Compound>("default")
    else {
        return Ok(structure);
    };
    read_cells(&mut structure, body, palette)?;
    if let Some(block_data) = palette.get("block_position_data") {
        read_data(&mut structure, block_data, origin)?;
    }
    Ok(structure)
}

fn read_cells(
    structure: &mut Structure,
    body: &Compound,
    palette: &Compound,
) -> Result<(), BuildError> {
    let entries = (palette.require::<&[Nbt]>("block_palette")?.iter())
        .map(|entry| {
            let entry: &Compound = entry.require("block_palette")?;
            structure.intern(read_state(entry)?, entry.get("version"))
        })
        .collect::<Result<Vec<_>, _>>()?;

    let layers: &[Nbt] = body.require("block_indices")?;
    let layer = |index: usize| layers.get(index).and_then(Nbt::get::<&[i32]>);
    let (blocks, liquids) = (layer(0).unwrap_or_default(), layer(1).unwrap_or_default());
    let cells = volume(structure.size)?;
    if blocks.len() != cells {
        let cause = format!("it lists {} cells, not {cells}", blocks.len());
        return Err(BuildError::Damaged(cause));
    }

    let mut wet_entries = HashMap::new();
    for (index, &number) in blocks.iter().enumerate().filter(|(_, n)| **n != VOID) {
        let Some(mut entry) = look_up(&entries, number.into())? else {
            continue;
        };
        let liquid = (liquids.get(index)).and_then(|&n| *entries.get(usize::try_from(n).ok()?)?);
        if liquid.is_some() {
            if !wet_entries.contains_key(&entry) {
                let dry = structure.palette[entry as usize].clone();
                let wet = structure.intern(dry.state.with(WATERLOGGED, true), dry.version)?;
                wet_entries.insert(entry, wet.unwrap_or(entry));
            }
            entry = wet_entries[&entry];
        }
        structure.push(position(index, structure.size), entry)?;
    }
    Ok(())
}

fn read_state(entry: &Compound) -> Result<NamedState, BuildError> {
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
    Ok(state)
}

fn read_data(
    structure: &mut Structure,
    block_data: &Compound,
    origin: IVec3,
) -> Result<(), BuildError> {
    let cells = volume(structure.size)?;
    for (key, value) in block_data.iter() {
        let index = (key.parse().ok().filter(|&index| index < cells))
            .ok_or_else(|| BuildError::damaged("some block data belongs to no cell"))?;
        let pos = position(index, structure.size);
        let value: &Compound = value.require("block_position_data")?;
        if value.compounds("tick_queue_data").next().is_some() {
            structure.pending_ticks.push(pos);
        }
        let Some(mut data) = value.get::<&Compound>("block_entity_data").cloned() else {
            continue;
        };
        for ((key, axis), offset_key) in PAIR.into_iter().zip(PAIR_OFFSET) {
            if let Some(other) = data.remove(key).and_then(|other| other.get::<i32>()) {
                let own = (data.get(["x", "y", "z"][axis]))
                    .unwrap_or(origin[axis].wrapping_add(pos[axis]));
                data.insert(offset_key, Nbt::Int(other.wrapping_sub(own)));
            }
        }
        structure.keep_data(pos, data);
    }
    Ok(())
}

pub(super) fn write(structure: &Structure) -> Result<Compound, BuildError> {
    let size = structure.size;
    let cells = volume(size)?;
    check_size(cells as u64 * 8)?;

    let mut palette =
        Vec::from_iter((structure.palette.iter()).map(|s| write_state(&s.state, s.version)));
    let (air, water) = (palette.len() as i32, palette.len() as i32 + 1);
    palette.push(write_state(&NamedState::new("air"), None));
    let is_wet = Vec::from_iter(structure.palette.iter().map(|s| s.state.is(WATERLOGGED)));
    if is_wet.contains(&true) {
        let water = NamedState::new("water").with("liquid_depth", 0);
        palette.push(write_state(&water, None));
    }

    let (mut blocks, mut liquids) = (vec![air; cells], vec![VOID; cells]);
    for cell in &structure.cells {
        blocks[index(cell.pos, size)] = cell.entry as i32;
        if is_wet[cell.entry as usize] {
            liquids[index(cell.pos, size)] = water;
        }
    }

    let block_data = (structure.data.iter())
        .map(|(&pos, data)| (index(pos, size).to_string(), write_data(pos, data.clone())));
    let palette = Nbt::from([
        ("block_palette", Nbt::List(palette)),
        ("block_position_data", Nbt::Compound(block_data.collect())),
    ]);
    let layers = vec![Nbt::IntList(blocks), Nbt::IntList(liquids)];
    let body = Nbt::from([
        ("block_indices", Nbt::List(layers)),
        ("entities", Nbt::List(Vec::new())),
        ("palette", [("default", palette)].into()),
    ]);
    Ok(Compound::from_iter([
        ("format_version", Nbt::Int(1)),
        ("size", Nbt::IntList(size.to_array().into())),
        ("structure", body),
        ("structure_world_origin", Nbt::IntList(vec![0; 3])),
    ]))
}

fn write_state(state: &NamedState, version: Option<i32>) -> Nbt {
    let states = state.properties().filter(|(key, _)| *key != WATERLOGGED);
    let states = states.map(|(key, value)| match value {
        Property::Flag(flag) => (key, Nbt::Byte((*flag).into())),
        Property::Number(number) => (key, Nbt::Int(*number)),
        Property::Word(word) => (key, Nbt::Text(word.clone())),
    });
    Nbt::from([
        ("name", Nbt::Text(state.namespaced_name())),
        ("states", Nbt::Compound(states.collect())),
        ("version", Nbt::Int(version.unwrap_or(GAME_VERSION))),
    ])
}

fn write_data(pos: IVec3, mut data: Compound) -> Nbt {
    for (key, coordinate) in ["x", "y", "z"].into_iter().zip(pos.to_array()) {
        data.insert(key, Nbt::Int(coordinate));
    }
    for ((key, axis), offset_key) in PAIR.into_iter().zip(PAIR_OFFSET) {
        if let Some(Nbt::Int(offset)) = data.remove(offset_key) {
            data.insert(key, Nbt::Int(pos[axis].wrapping_add(offset)));
        }
    }
    [("block_entity_data", Nbt::Compound(data))].into()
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
