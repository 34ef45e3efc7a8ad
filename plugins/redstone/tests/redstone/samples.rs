//! A file in each format that uses all that the format has, with a mod's fields throughout.
//!
//! Each begins with the same row along x: a barrel, structure void, air, and a composter.

use bevy_tickwork_redstone::{Build, BuildFormat};
use fastnbt::{ByteArray, LongArray, Value, nbt};

use crate::trees::{encode, ints};

pub fn sample(format: BuildFormat) -> Value {
    match format {
        BuildFormat::Mcstructure => mcstructure(),
        BuildFormat::Schem => schem(),
        BuildFormat::Litematic => litematic(),
        _ => java_structure(),
    }
}

#[track_caller]
pub fn open(tree: &Value, format: BuildFormat) -> Build {
    Build::from_bytes(&encode(tree, format)).unwrap()
}

fn bytes(numbers: &[i8]) -> ByteArray {
    ByteArray::new(numbers.to_vec())
}

fn items() -> Value {
    nbt!([{ "Slot": 0_i8, "id": "minecraft:redstone", "count": 5 }])
}

fn schem() -> Value {
    nbt!({ "beside": 1, "Schematic": {
        "Version": 3, "DataVersion": 3955, "Width": 4_i16, "Height": 1_i16, "Length": 1_i16,
        "Offset": ints(&[-2, 0, -5]),
        "Metadata": {
            "Name": "Lamp", "Author": "Ada", "Date": 1_700_000_000_000_i64,
            "WorldEdit": { "Origin": ints(&[100, 64, 200]), "Version": "7.3" },
        },
        "Blocks": {
            "Palette": {
                "minecraft:barrel[open=false,facing=up]": 0, "minecraft:structure_void": 1,
                "minecraft:cave_air": 2, "composter[level=7]": 3, "gears:unused[teeth=007]": 4,
            },
            "Data": bytes(&[0, 1, 2, 3]),
            "BlockEntities": [{
                "Id": "minecraft:barrel", "Pos": ints(&[0, 0, 0]), "gears:record": 1,
                "Data": { "id": "minecraft:barrel", "x": 98, "Items": items() },
            }],
            "gears:blocks": 2,
        },
        "Biomes": {
            "Palette": { "minecraft:plains": 0, "minecraft:desert": 1 },
            "Data": bytes(&[0, 0, 1, 1]),
        },
        "Entities": [{
            "Id": "minecraft:armor_stand", "Pos": [2.5, 0.1, 0.5], "Data": { "ShowArms": 1_i8 },
        }],
        "gears:network": { "speed": 0.25_f32 },
    }})
}

fn litematic() -> Value {
    let cells = |bits: i64| LongArray::new(vec![bits]);
    nbt!({
        "Version": 7, "SubVersion": 1, "MinecraftDataVersion": 3955, "gears:network": 1,
        "Metadata": {
            "Name": "Lamp", "Author": "Ada", "Description": "",
            "TimeCreated": 1_700_000_000_000_i64, "PreviewImageData": ints(&[1, 2]),
            "RegionCount": 3, "TotalBlocks": 6, "TotalVolume": 8,
            "EnclosingSize": { "x": 4, "y": 1, "z": 3 },
        },
        "Regions": {
            "main": {
                "Position": { "x": 1, "y": 0, "z": (-5) },
                "Size": { "x": (-4), "y": (-1), "z": 1 },
                "BlockStatePalette": [
                    { "Name": "minecraft:air" },
                    { "Name": "minecraft:barrel", "Properties": { "facing": "up" } },
                    { "Name": "minecraft:structure_void" },
                    { "Name": "minecraft:composter", "Properties": { "level": "7" } },
                ],
                "BlockStates": cells(0b11_00_10_01),
                "TileEntities": [{ "x": 0, "y": 0, "z": 0, "Items": items() }],
                "Entities": [{
                    "id": "minecraft:armor_stand", "Pos": [(-0.5), 0.1, 0.5], "ShowArms": 1_i8,
                }],
                "PendingBlockTicks": [
                    { "x": 3, "y": 0, "z": 0, "Block": "minecraft:composter", "Time": 3 },
                ],
                "PendingFluidTicks": [
                    { "x": 0, "y": 0, "z": 0, "Fluid": "minecraft:water", "Time": 5 },
                ],
                "gears:region": 1,
            },
            "shed": {
                "Position": { "x": (-2), "y": 0, "z": (-3) },
                "Size": { "x": 2, "y": 1, "z": 1 },
                "BlockStatePalette": [{ "Name": "minecraft:air" }, { "Name": "minecraft:stone" }],
                "BlockStates": cells(0b01_01),
            },
            "shed roof": {
                "Position": { "x": (-2), "y": 0, "z": (-3) },
                "Size": { "x": 2, "y": 1, "z": 1 },
                "BlockStatePalette": [{ "Name": "minecraft:air" }, { "Name": "minecraft:glass" }],
                "BlockStates": cells(0b01_00),
            },
        },
    })
}

fn java_structure() -> Value {
    let palette = |last: &str| {
        nbt!([
            { "Name": "minecraft:barrel", "Properties": { "facing": "up" } },
            { "Name": "minecraft:air" },
            { "Name": last, "gears:entry": 1 },
        ])
    };
    nbt!({
        "DataVersion": 3955, "author": "Ada", "size": [4, 1, 1], "gears:network": 1,
        "palettes": [palette("minecraft:composter"), palette("minecraft:cauldron")],
        "blocks": [
            { "pos": [3, 0, 0], "state": 2, "gears:record": 1 },
            { "pos": [2, 0, 0], "state": 1 },
            { "pos": [0, 0, 0], "state": 0, "nbt": { "id": "minecraft:barrel", "Items": items() } },
        ],
        "entities": [{
            "pos": [2.5, 0.1, 0.5], "blockPos": [1, 0, 0],
            "nbt": { "id": "minecraft:armor_stand", "ShowArms": 1_i8 },
        }],
    })
}

fn mcstructure() -> Value {
    let entry = |name: &str| nbt!({ "name": name, "states": {}, "version": 18_168_865_i64 });
    let palette = |last: &str| {
        [
            "minecraft:barrel",
            "air",
            last,
            "minecraft:water",
            "minecraft:snow_layer",
        ]
        .map(entry)
    };
    nbt!({
        "format_version": 1, "size": [4, 1, 1], "structure_world_origin": [98, 64, 195],
        "gears:network": 1,
        "structure": {
            "block_indices": [[0, (-1), 1, 2], [3, (-1), 4, (-1)]],
            "entities": [{
                "identifier": "minecraft:armor_stand", "Pos": [100.5_f32, 64.1_f32, 195.5_f32],
                "StorageKey": "\u{ff}\u{80}key",
            }],
            "palette": {
                "default": {
                    "block_palette": palette("minecraft:composter"),
                    "block_position_data": {
                        "0": { "gears:record": 1, "block_entity_data": {
                            "id": "Barrel", "x": 98, "y": 64, "z": 195, "pairx": 97, "pairz": 195,
                            "Items": [{ "Slot": 0_i8, "Name": "minecraft:redstone", "Count": 5_i8 }],
                        }},
                        "3": { "tick_queue_data": [{ "tick_delay": 3 }] },
                    },
                },
                "winter": {
                    "block_palette": palette("minecraft:ice"),
                    "block_position_data": { "3": { "gears:frost": 1 } },
                },
            },
        },
    })
}
