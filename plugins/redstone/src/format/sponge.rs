//! The Sponge `.schem`: a palette of block states in text, and a varint for each cell.

use bevy::{math::IVec3, platform::collections::HashMap};

use super::{
    Structure,
    structure::{java_order, not_in_palette, triple, volume},
};
use crate::{
    BuildError, Rules,
    named::{NamedState, namespaced},
    nbt::{Compound, Nbt},
};

/// 1.21.4, whose names are written.
const GAME_VERSION: i32 = 4189;

const SIDES: [&str; 3] = ["Width", "Height", "Length"];

pub(super) fn read(root: &Compound) -> Result<Structure, BuildError> {
    let root = root.get("Schematic").unwrap_or(root);
    let version = root.require::<i32>("Version")?;
    let (blocks, cells_key, data_key) = match version {
        1 => (Some(root), "BlockData", "TileEntities"),
        2 => (Some(root), "BlockData", "BlockEntities"),
        3 => (root.get("Blocks"), "Data", "BlockEntities"),
        _ => {
            let cause = format!("it is in version {version} of `.schem`, and 1 to 3 are known");
            return Err(BuildError::Unsupported(cause));
        }
    };
    let [x, y, z] = SIDES.map(|side| match root.field(side) {
        Some(&Nbt::Short(unsigned)) => Ok(unsigned.cast_unsigned().into()),
        _ => root.require(side),
    });
    let mut structure = Structure::new(Rules::Java, IVec3::new(x?, y?, z?))?;
    for entity in root.compounds("Entities") {
        structure.note_entity(entity.get("Id"), entity.get("Pos"), IVec3::ZERO);
    }
    let Some(blocks) = blocks else {
        return Ok(structure);
    };

    let mut palette = HashMap::new();
    for (text, number) in blocks.require::<&Compound>("Palette")?.iter() {
        let state = (text.parse::<NamedState>()).map_err(|e| BuildError::damaged(e.to_string()))?;
        let entry = structure.intern(state, root.get("DataVersion"))?;
        palette.insert(i64::from(number.require::<i32>("Palette")?), entry);
    }
    read_cells(&mut structure, &palette, blocks.require(cells_key)?)?;

    for entity in blocks.compounds(data_key) {
        let mut data = match version {
            3 => entity.get::<&Compound>("Data").cloned().unwrap_or_default(),
            _ => entity.clone(),
        };
        if let Some(id) = entity.field("Id") {
            data.insert("id", id.clone());
        }
        structure.keep_data(triple(entity, "Pos")?, data);
    }
    Ok(structure)
}

fn read_cells(
    structure: &mut Structure,
    palette: &HashMap<i64, Option<u32>>,
    mut bytes: &[u8],
) -> Result<(), BuildError> {
    let mismatch = || BuildError::damaged("its cells do not fit its size");
    for pos in java_order(structure.size) {
        let number = read_varint(&mut bytes).ok_or_else(mismatch)?;
        if let Some(entry) = palette.get(&number).ok_or_else(|| not_in_palette(number))? {
            structure.push(pos, *entry)?;
        }
    }
    if !bytes.is_empty() {
        return Err(mismatch());
    }
    Ok(())
}

fn read_varint(bytes: &mut &[u8]) -> Option<i64> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = bytes.split_off_first()?;
        number |= i64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(number);
        }
    }
    None
}

pub(super) fn write(structure: &Structure) -> Result<Compound, BuildError> {
    // States that differ only in their game version are one entry here.
    let mut palette = HashMap::from([(namespaced("air"), 0)]);
    let numbers = Vec::from_iter(structure.palette.iter().map(|saved| {
        let next = palette.len() as u32;
        *palette.entry(format!("{:#}", saved.state)).or_insert(next)
    }));
    let palette = (palette.into_iter()).map(|(text, number)| (text, Nbt::Int(number as i32)));

    let size = structure.size;
    let index = |pos: IVec3| ((pos.y * size.z + pos.z) * size.x + pos.x) as usize;
    let mut cells = structure.cells.clone();
    cells.sort_by_key(|cell| index(cell.pos));
    let (mut bytes, mut written) = (Vec::new(), 0);
    for cell in cells {
        // Air is the single byte 0.
        bytes.resize(bytes.len() + index(cell.pos) - written, 0);
        write_varint(&mut bytes, numbers[cell.entry as usize]);
        written = index(cell.pos) + 1;
    }
    bytes.resize(bytes.len() + volume(size)? - written, 0);

    let mut data = Vec::from_iter(&structure.data);
    data.sort_by_key(|(pos, _)| index(**pos));
    let data = data.into_iter().map(|(pos, data)| {
        let mut data = data.clone();
        Nbt::from([
            ("Id", data.remove("id").unwrap_or_else(|| "".into())),
            ("Pos", Nbt::IntArray(pos.to_array().into())),
            ("Data", Nbt::Compound(data)),
        ])
    });

    // The game upgrades from this version, and old names need that more than new ones mind it.
    let oldest = structure.palette.iter().filter_map(|s| s.version).min();
    let blocks = Nbt::from([
        ("Palette", Nbt::Compound(palette.collect())),
        ("Data", Nbt::ByteArray(bytes)),
        ("BlockEntities", Nbt::List(data.collect())),
    ]);
    let mut schematic = Compound::from_iter([
        ("Version", Nbt::Int(3)),
        ("DataVersion", Nbt::Int(oldest.unwrap_or(GAME_VERSION))),
        ("Offset", Nbt::IntArray(vec![0; 3])),
        ("Blocks", blocks),
    ]);
    for (side, length) in SIDES.into_iter().zip(size.to_array()) {
        schematic.insert(side, Nbt::Short(length as i16));
    }
    let root = [("Schematic", Nbt::Compound(schematic))];
    Ok(root.into_iter().collect())
}

fn write_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
