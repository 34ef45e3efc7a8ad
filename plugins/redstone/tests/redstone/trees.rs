//! Files as NBT trees, read and written by another library than the one under test.

use std::{
    collections::{BTreeMap, HashMap},
    io::{Read, Write},
};

use bevy_tickwork_redstone::BuildFormat;
use fastnbt::{IntArray, Value, nbt};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};

pub const FORMATS: [BuildFormat; 4] = [
    BuildFormat::Mcstructure,
    BuildFormat::Schem,
    BuildFormat::Litematic,
    BuildFormat::JavaStructure,
];

pub fn decode(bytes: &[u8], format: BuildFormat) -> Value {
    let mut plain = Vec::new();
    if format == BuildFormat::Mcstructure {
        plain = Swapper::swap(bytes, Direction::FromBedrock);
    } else {
        GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    }
    fastnbt::from_bytes(&plain).unwrap()
}

pub fn encode(tree: &Value, format: BuildFormat) -> Vec<u8> {
    let plain = fastnbt::to_bytes(tree).unwrap();
    match format {
        BuildFormat::Mcstructure => Swapper::swap(&plain, Direction::ToBedrock),
        _ => gzip(&plain),
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// The value at a path such as `Regions/main/Entities/0`.
pub fn find<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('/').try_fold(tree, |value, step| match value {
        Value::Compound(fields) => fields.get(step),
        Value::List(values) => values.get(step.parse::<usize>().ok()?),
        _ => None,
    })
}

#[track_caller]
pub fn at<'a>(tree: &'a Value, path: &str) -> &'a Value {
    find(tree, path).unwrap_or_else(|| panic!("there is no `{path}` in {tree:?}"))
}

/// The compound at a path.
pub fn fields<'a>(tree: &'a mut Value, path: &str) -> &'a mut HashMap<String, Value> {
    let steps = path.split('/').filter(|step| !step.is_empty());
    let value = steps.fold(tree, |value, step| match value {
        Value::List(values) => &mut values[step.parse::<usize>().unwrap()],
        _ => fields(value, "").get_mut(step).unwrap(),
    });
    match value {
        Value::Compound(fields) => fields,
        _ => panic!("`{path}` is no compound"),
    }
}

pub fn ints(numbers: &[i32]) -> Value {
    Value::IntArray(IntArray::new(numbers.to_vec()))
}

/// Asserts that two files say the same. They may differ only in these ways:
///
/// - An empty list or compound is the same as none.
/// - Block entities, which have positions, may come in any order.
/// - A `.schem` of version 1 or 2 is first laid out as version 3, as `upgrade_schem` does.
#[track_caller]
pub fn assert_same(before: &Value, after: &Value, name: &str) {
    let [before, after] = [before, after].map(|tree| {
        let mut tree = upgrade_schem(tree.clone());
        tidy(&mut tree);
        tree
    });
    if let Some(difference) = difference(&before, &after) {
        panic!("{name} differs at {difference}");
    }
}

fn difference(before: &Value, after: &Value) -> Option<String> {
    match (before, after) {
        _ if before == after => None,
        (Value::Compound(old), Value::Compound(new)) => {
            old.keys()
                .chain(new.keys())
                .find_map(|key| match (old.get(key), new.get(key)) {
                    (Some(old), Some(new)) => Some(format!("/{key}{}", difference(old, new)?)),
                    (old, new) => Some(format!("/{key}: {old:?} became {new:?}")),
                })
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            pairs.find_map(|(index, (old, new))| Some(format!("/{index}{}", difference(old, new)?)))
        }
        _ => Some(format!(
            ": {:.300} became {:.300}",
            format!("{before:?}"),
            format!("{after:?}")
        )),
    }
}

fn tidy(value: &mut Value) {
    match value {
        Value::List(values) => values.iter_mut().for_each(tidy),
        Value::Compound(fields) => fields.retain(|name, value| {
            tidy(value);
            match value {
                Value::List(values) if name == "BlockEntities" || name == "TileEntities" => {
                    values.sort_by_cached_key(|it| {
                        format!("{:?}", ["Pos", "x", "y", "z"].map(|key| find(it, key)))
                    });
                    !values.is_empty()
                }
                Value::List(values) => !values.is_empty(),
                Value::Compound(fields) => !fields.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}

/// Moves each field of an old `.schem` to where version 3 has it, and spells out what is implied.
fn upgrade_schem(mut tree: Value) -> Value {
    if find(&tree, "Schematic").is_some() {
        let body = fields(&mut tree, "Schematic");
        body.entry("Offset".into()).or_insert(ints(&[0; 3]));
        return tree;
    }
    if find(&tree, "BlockData").is_none() {
        return tree;
    }
    let offset = ["X", "Y", "Z"].map(|axis| {
        let number = find(&tree, &format!("Metadata/WEOffset{axis}"));
        number.and_then(Value::as_i64).unwrap_or(0) as i32
    });
    let body = fields(&mut tree, "");
    body.insert("Version".into(), Value::Int(3));
    body.entry("DataVersion".into()).or_insert(Value::Int(1631));
    body.remove("PaletteMax");
    if let Some(Value::IntArray(corner)) = body.insert("Offset".into(), ints(&offset)) {
        let player = [0, 1, 2].map(|axis| corner[axis] - offset[axis]);
        let metadata = fields(body.entry("Metadata".into()).or_insert(nbt!({})), "");
        let editor = fields(metadata.entry("WorldEdit".into()).or_insert(nbt!({})), "");
        editor.insert("Origin".into(), ints(&player));
    }

    let list = body.remove("BlockEntities").or(body.remove("TileEntities"));
    let Value::List(mut block_entities) = list.unwrap_or(nbt!([])) else {
        panic!("block entities should be a list");
    };
    for record in &mut block_entities {
        let mut data = std::mem::take(fields(record, ""));
        let [id, pos] = ["Id", "Pos"].map(|key| data.remove(key).unwrap());
        *record = nbt!({ "Id": id, "Pos": pos, "Data": Value::Compound(data) });
    }
    let [palette, cells] = ["Palette", "BlockData"].map(|key| body.remove(key).unwrap());
    let blocks = nbt!({ "Palette": palette, "Data": cells, "BlockEntities": block_entities });
    body.insert("Blocks".into(), blocks);
    nbt!({ "Schematic": tree })
}

/// The name of the block in each cell of a small `.schem`, with x running fastest and then z.
pub fn schem_cells(tree: &Value) -> Vec<&str> {
    let blocks = ["Palette", "Data"].map(|key| at(tree, &format!("Schematic/Blocks/{key}")));
    let [Value::Compound(palette), Value::ByteArray(cells)] = blocks else {
        panic!("{blocks:?} are no palette and cells");
    };
    let names: BTreeMap<_, _> = palette
        .iter()
        .map(|(name, number)| {
            (
                number.as_i64().unwrap(),
                name.trim_start_matches("minecraft:"),
            )
        })
        .collect();
    cells.iter().map(|&cell| names[&cell.into()]).collect()
}

#[derive(Clone, Copy)]
enum Direction {
    FromBedrock,
    ToBedrock,
}

/// Changes the byte order, since `fastnbt` has only Java's. Bedrock's strings may hold any bytes,
/// so each stands for the Latin-1 letter of that number.
struct Swapper<'a> {
    input: &'a [u8],
    output: Vec<u8>,
    direction: Direction,
}

impl<'a> Swapper<'a> {
    fn swap(input: &'a [u8], direction: Direction) -> Vec<u8> {
        let output = Vec::new();
        let mut swapper = Self {
            input,
            output,
            direction,
        };
        let kind = swapper.number(1);
        swapper.string();
        swapper.value(kind);
        assert!(swapper.input.is_empty());
        swapper.output
    }

    fn value(&mut self, kind: usize) {
        match kind {
            1..=6 => _ = self.number([1, 2, 4, 8, 4, 8][kind - 1]),
            8 => self.string(),
            10 => {
                while let kind @ 1.. = self.number(1) {
                    self.string();
                    self.value(kind);
                }
            }
            _ => {
                let element = match kind {
                    7 => 1,
                    11 => 3,
                    12 => 4,
                    _ => self.number(1),
                };
                for _ in 0..self.number(4) {
                    self.value(element);
                }
            }
        }
    }

    fn number(&mut self, width: usize) -> usize {
        let bytes = self.input.split_off(..width).unwrap();
        self.output.extend(bytes.iter().rev());
        let add = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        match self.direction {
            Direction::FromBedrock => bytes.iter().rfold(0, add),
            Direction::ToBedrock => bytes.iter().fold(0, add),
        }
    }

    fn string(&mut self) {
        let length = self.number(2);
        self.output.truncate(self.output.len() - 2);
        let bytes = self.input.split_off(..length).unwrap();
        match self.direction {
            Direction::FromBedrock => {
                let text: String = bytes.iter().copied().map(char::from).collect();
                self.output.extend((text.len() as u16).to_be_bytes());
                self.output.extend(text.bytes());
            }
            Direction::ToBedrock => {
                let letters = str::from_utf8(bytes).unwrap().chars();
                self.output
                    .extend((letters.clone().count() as u16).to_le_bytes());
                self.output.extend(letters.map(|letter| letter as u8));
            }
        }
    }
}
