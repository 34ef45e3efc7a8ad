//! Reading files that another NBT library wrote, whole and damaged.

use std::{
    fs,
    io::{Read, Write},
};

use bevy::math::UVec3;
use bevy_tickwork_redstone::{BlockPos, Build, BuildError, BuildFormat, Rules, WarningKind};
use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use proptest::{prelude::*, sample::Index};

use crate::{
    samples::sample as rich_sample,
    trees::{FORMATS, encode, gzip},
    writing::{build_of, seeded},
};

fn unpacked(root: &Value) -> Vec<u8> {
    fastnbt::to_bytes(root).unwrap()
}

fn read(root: &Value) -> Result<Build, BuildError> {
    Build::from_bytes(&gzip(&unpacked(root)))
}

fn listing(build: &Build) -> Vec<String> {
    let line = |(pos, cell)| format!("{pos} {}", build.catalog().describe(cell));
    build.cells().map(line).collect()
}

/// What each of the samples holds, in a box of 3 by 2 by 4.
const SAMPLE: [&str; 3] = [
    "2,0,0 comparator[facing=west,mode=compare,powered=true]",
    "0,0,3 red_wool",
    "1,1,2 redstone_lamp[lit=true]",
];

/// The sample's cells, with x running fastest and then z. The palette's gap needs two bytes.
fn sponge_parts() -> (Value, ByteArray) {
    let palette = nbt!({
        "minecraft:air": 0,
        "minecraft:comparator[facing=west]": 1,
        "minecraft:red_wool": 2,
        "minecraft:redstone_lamp[lit=true]": 300,
    });
    let mut cells = vec![0; 25];
    (cells[2], cells[9], cells[19], cells[20]) = (1, 2, 0xac_u8.cast_signed(), 2);
    (palette, ByteArray::new(cells))
}

fn sponge_2() -> Value {
    let (palette, cells) = sponge_parts();
    nbt!({
        "Version": 2, "Width": 3_i16, "Height": 2_i16, "Length": 4_i16,
        "Palette": palette,
        "BlockData": cells,
        "BlockEntities": [{ "Id": "comparator", "Pos": IntArray::new(vec![2, 0, 0]), "OutputSignal": 7 }],
    })
}

fn sponge_3() -> Value {
    let (palette, cells) = sponge_parts();
    let pos = IntArray::new(vec![2, 0, 0]);
    nbt!({ "Schematic": {
        "Version": 3, "Width": 3_i16, "Height": 2_i16, "Length": 4_i16,
        "Offset": IntArray::new(vec![-40, 7, 9]),
        "Blocks": {
            "Palette": palette,
            "Data": cells,
            "BlockEntities": [{ "Id": "comparator", "Pos": pos, "Data": { "OutputSignal": 7 } }],
        },
    }})
}

fn java_palette() -> Value {
    nbt!([
        { "Name": "minecraft:air" },
        { "Name": "minecraft:comparator", "Properties": { "facing": "west" } },
        { "Name": "minecraft:red_wool" },
        { "Name": "minecraft:cave_air" },
        { "Name": "minecraft:void_air" },
        { "Name": "minecraft:redstone_lamp", "Properties": { "lit": "true" } },
    ])
}

/// Sizes are negative, and at three bits a cell, cell 21 lies across two longs.
fn litematic() -> Value {
    let bits: u128 = 1 << (3 * 2) | 2 << (3 * 9) | 5 << (3 * 19) | 3 << (3 * 21);
    nbt!({ "Regions": { "main": {
        "Position": { "x": 10, "y": 5, "z": 0 },
        "Size": { "x": 3, "y": (-2), "z": (-4) },
        "BlockStatePalette": java_palette(),
        "BlockStates": LongArray::new(vec![bits as i64, (bits >> 64) as i64]),
        "TileEntities": [{ "x": 2, "y": 0, "z": 0, "OutputSignal": 7 }],
    }}})
}

fn structure(size: [i32; 3]) -> Value {
    nbt!({
        "size": size,
        "palette": java_palette(),
        "blocks": [
            { "pos": [1, 1, 2], "state": 5 },
            { "pos": [2, 0, 0], "state": 1, "nbt": { "OutputSignal": 7 } },
            { "pos": [0, 0, 3], "state": 2 },
        ],
        "entities": [{ "pos": [1.5, 0.0, 2.5], "nbt": { "id": "minecraft:minecart" } }],
    })
}

fn samples() -> [Value; 4] {
    [sponge_2(), sponge_3(), litematic(), structure([3, 2, 4])]
}

#[test]
fn every_java_format_gives_the_same_build() {
    for (index, sample) in samples().iter().enumerate() {
        for build in [read(sample), Build::from_bytes(&unpacked(sample))] {
            let build = build.unwrap_or_else(|error| panic!("sample {index}: {error}"));
            assert_eq!(listing(&build), SAMPLE, "sample {index}");
            assert_eq!(
                (build.rules(), build.size()),
                (Rules::Java, UVec3::new(3, 2, 4))
            );
            assert_eq!(build.get(BlockPos::new(2, 0, 0)).state.power, 7);
        }
    }
}

#[test]
fn what_is_not_simulated_is_counted_and_located() {
    let blocks = [
        "stone",
        "tnt",
        "tnt",
        "gears:clutch",
        "sand",
        "piston",
        "scaffolding",
    ];
    let bytes = build_of(&blocks).to_bytes(BuildFormat::Schem).unwrap();
    let warnings = Build::from_bytes(&bytes).unwrap().warnings();
    let found: Vec<_> = warnings
        .iter()
        .map(|it| (it.kind(), it.subject(), it.count(), it.pos().x))
        .collect();
    let wanted = [
        (WarningKind::NotSimulated, "tnt", 2, 1),
        (WarningKind::Gravity, "scaffolding", 1, 6),
        (WarningKind::Unknown, "gears:clutch", 1, 3),
    ];
    assert_eq!(found, wanted);

    let entities = read(&structure([3, 2, 4])).unwrap().warnings();
    let message = "minecart (1, at 1,0,2): entities are not simulated";
    assert_eq!(
        entities.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [message]
    );
}

#[test]
fn every_truncation_is_refused() {
    let build = read(&sponge_3()).unwrap();
    for format in FORMATS {
        let bytes = build.to_bytes(format).unwrap();
        for length in 2..bytes.len() {
            let result = Build::from_bytes(&bytes[..length]);
            assert!(
                matches!(result, Err(BuildError::Truncated)),
                "{format} at {length}"
            );
        }
    }
}

#[test]
fn refusals_name_the_cause() {
    let numbered = nbt!({ "Materials": "Alpha", "Width": 1_i16 });
    for (root, cause) in [
        (
            structure([3, 1, 4]),
            "the block at 1,1,2 is outside its size",
        ),
        (structure([3, -2, 4]), "its size is 3x-2x4"),
        (structure([70_000, 2, 4]), "a side can be 65535 at most"),
        (structure([60_000; 3]), "over 268435456 cells"),
        (
            nbt!({ "Schematic": { "Version": 4 } }),
            "version 4 of `.schem`",
        ),
        (
            nbt!({ "Schematic": { "Version": 3 } }),
            "`Width` is missing",
        ),
        (numbered, "MCEdit"),
        (
            nbt!({ "Data": { "LevelName": "world" } }),
            "is not a `.mcstructure`",
        ),
    ] {
        let message = read(&root).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(
        Build::from_bytes(b"PK\x03\x04"),
        Err(BuildError::NotABuild)
    ));
}

#[test]
fn a_wrong_extension_is_refused_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let bedrock = build_of(&["stone"])
        .to_bytes(BuildFormat::Mcstructure)
        .unwrap();
    for (name, bytes, really) in [
        (
            "a.MCSTRUCTURE",
            gzip(&unpacked(&sponge_2())),
            BuildFormat::Schem,
        ),
        (
            "b.schem",
            gzip(&unpacked(&litematic())),
            BuildFormat::Litematic,
        ),
        ("c.nbt", bedrock, BuildFormat::Mcstructure),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        let result = Build::open(path);
        assert!(matches!(result, Err(BuildError::Mislabelled { found, .. }) if found == really));
    }
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    // After a flush a deflate stream is on a byte's edge, so what comes between two can be repeated.
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    let [_, second] = [0, 1].map(|_| {
        let start = packer.get_ref().len();
        packer
            .write_all(&vec![0; 1 << 20])
            .and_then(|()| packer.flush())
            .unwrap();
        packer.get_ref()[start..].to_vec()
    });
    let four_gibibytes = [packer.get_ref().clone(), second.repeat(4096)].concat();
    let message = Build::from_bytes(&four_gibibytes).unwrap_err().to_string();
    assert!(message.contains("over 256 MiB"), "{message}");
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn a_garbled_file_that_opens_is_saved_or_refused(
        from in prop::sample::select(&FORMATS[..]),
        to in prop::sample::select(&FORMATS[..]),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..3),
    ) {
        // Ours has the fields in a fixed order.
        let file = Build::from_bytes(&encode(&rich_sample(from), from))?.to_bytes(from)?;
        let mut bytes = Vec::new();
        if GzDecoder::new(&file[..]).read_to_end(&mut bytes).is_err() {
            bytes = file;
        }
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        if let Ok(build) = Build::from_bytes(&bytes)
            && build.size().element_product() < 10_000
            && let Ok(saved) = build.to_bytes(to)
        {
            prop_assert_eq!(Build::from_bytes(&saved)?.size(), build.size());
        }
    }

    #[test]
    fn a_garbled_file_is_refused_or_stays_within_its_size(
        sample in 0..5_usize,
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut bytes = match samples().get(sample) {
            Some(root) => unpacked(root),
            None => build_of(&["lever", "barrel", "piston"]).to_bytes(BuildFormat::Mcstructure)?,
        };
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        if let Ok(build) = Build::from_bytes(&bytes) {
            let inside = |pos: BlockPos| (pos - BlockPos::default()).as_uvec3().cmplt(build.size());
            prop_assert!(build.cells().all(|(pos, _)| inside(pos).all()));
        }
    }
}
