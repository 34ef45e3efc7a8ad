//! Writing a build in another format than its own, and what no format may be given.

use std::fs;

use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockPos, Build, BuildError,
    BuildFormat::{self, JavaStructure, Litematic, Mcstructure, Schem},
    Circuit, OmissionKind,
};
use fastnbt::{ByteArray, Value, nbt};

use crate::{
    keeping::{fixture, pasted},
    samples::{open, sample},
    trees::{FORMATS, at, decode, encode, fields, find, gzip, ints, schem_cells},
};

/// The tree, and the subjects of the omissions.
fn convert(from: BuildFormat, to: BuildFormat) -> (Value, Vec<String>) {
    let export = open(&sample(from), from).export(to).unwrap();
    let subjects = export.omissions.iter().map(|it| it.subject().to_owned());
    (decode(&export.bytes, to), subjects.collect())
}

#[test]
fn a_schem_becomes_a_litematic() {
    let (tree, left_out) = convert(Schem, Litematic);
    for (path, wanted) in [
        ("Version", nbt!(7)),
        ("MinecraftDataVersion", nbt!(3955)),
        ("Metadata/Name", nbt!("Lamp")),
        ("Metadata/TimeCreated", nbt!(1_700_000_000_000_i64)),
        ("Metadata/TotalVolume", nbt!(4)),
        (
            "Regions/Region 1/Position",
            nbt!({ "x": (-2), "y": 0, "z": (-5) }),
        ),
        (
            "Regions/Region 1/BlockStatePalette/0",
            nbt!({ "Name": "minecraft:air" }),
        ),
        (
            "Regions/Region 1/TileEntities/0/id",
            nbt!("minecraft:barrel"),
        ),
        ("Regions/Region 1/Entities/0/Pos", nbt!([2.5, 0.1, 0.5])),
        ("Regions/Region 1/PendingBlockTicks", nbt!([])),
    ] {
        assert_eq!(at(&tree, path), &wanted, "{path}");
    }
    let wanted = [
        "biomes",
        "origin 98,64,195",
        "`Schematic.Blocks.gears:blocks`",
        "`Schematic.gears:network`",
        "`beside`",
        "`gears:record`",
    ];
    assert_eq!(left_out, wanted);
}

#[test]
fn a_litematic_becomes_a_schem() {
    let (tree, left_out) = convert(Litematic, Schem);
    let cells = schem_cells(&tree);
    assert_eq!(
        cells[..4],
        [
            "barrel[facing=up]",
            "structure_void",
            "air",
            "composter[level=7]"
        ]
    );
    assert_eq!(
        cells[4..],
        ["air", "air", "air", "air", "stone", "glass", "air", "air"]
    );
    for (path, wanted) in [
        ("DataVersion", nbt!(3955)),
        ("Offset", ints(&[-2, 0, -5])),
        ("Metadata/Author", nbt!("Ada")),
        ("Metadata/Date", nbt!(1_700_000_000_000_i64)),
        ("Entities/0/Pos", nbt!([2.5, 0.1, 0.5])),
    ] {
        assert_eq!(at(&tree, &format!("Schematic/{path}")), &wanted, "{path}");
    }
    let wanted = [
        "pending tick",
        "region `main`",
        "region `shed roof`",
        "region `shed`",
        "`gears:network`",
        "`gears:region`",
    ];
    assert_eq!(left_out, wanted);
}

#[test]
fn a_litematic_becomes_a_structure() {
    let (tree, left_out) = convert(Litematic, JavaStructure);
    assert_eq!(at(&tree, "author"), "Ada");
    assert_eq!(at(&tree, "blocks/0/nbt/id"), "minecraft:barrel");
    assert_eq!(at(&tree, "entities/0/blockPos"), &nbt!([2, 0, 0]));
    // Neither void nor the space between regions is listed.
    assert_eq!(at(&tree, "blocks/4/pos"), &nbt!([1, 0, 2]));
    assert_eq!(find(&tree, "blocks/5"), None);
    for subject in ["offset -2,0,-5", "metadata `Name`"] {
        assert!(left_out.iter().any(|it| it == subject), "{left_out:?}");
    }
}

#[test]
fn the_other_edition_gets_void_and_the_origin_but_no_entities() {
    let (tree, left_out) = convert(Schem, Mcstructure);
    assert_eq!(at(&tree, "structure_world_origin"), &nbt!([98, 64, 195]));
    assert_eq!(at(&tree, "structure/block_indices/0/1"), -1);
    assert_eq!(at(&tree, "structure/entities"), &nbt!([]));
    assert!(
        left_out.iter().any(|it| it == "armor_stand"),
        "{left_out:?}"
    );

    let (tree, left_out) = convert(Mcstructure, Schem);
    assert_eq!(
        at(&tree, "Schematic/Metadata/WorldEdit/Origin"),
        &ints(&[98, 64, 195])
    );
    assert_eq!(schem_cells(&tree)[1..3], ["structure_void", "air"]);
    for subject in [
        "armor_stand",
        "pending tick",
        "snow_layer",
        "`structure.palette.winter`",
    ] {
        assert!(left_out.iter().any(|it| it == subject), "{left_out:?}");
    }
}

#[test]
fn a_dot_in_a_file_from_before_dots_is_reported() {
    let old = Build::open(fixture("sponge1_lone_dust.schem")).unwrap();
    assert_eq!(old.export(Schem).unwrap().omissions, []);
    let (mut circuit, catalog) = pasted(&old, BlockPos::default());
    circuit.set(BlockPos::new(0, 0, 5), Block::DustDot);
    let omissions = Build::capture_all(&circuit, &catalog)
        .export(Schem)
        .unwrap()
        .omissions;
    let kinds: Vec<_> = omissions.iter().map(|it| (it.kind(), it.count())).collect();
    assert_eq!(kinds, [(OmissionKind::GameVersion, 1)]);
}

#[test]
fn an_odd_name_is_written_so_that_it_is_read_or_is_refused_by_name() {
    let named = |name: &str| {
        let mut tree = sample(JavaStructure);
        fields(&mut tree, "palettes/0/2").insert("Name".into(), nbt!(name));
        open(&tree, JavaStructure)
    };
    let from_bedrock = Build::open(fixture("odd-name.mcstructure")).unwrap();
    let builds =
        ["demo:two words", "demo:a[b", "demo:a=b,c", "demo:歯車"].map(|it| (it, named(it)));
    for (name, build) in builds.into_iter().chain([("demo:café", from_bedrock)]) {
        for format in FORMATS {
            let again = Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap();
            let (_, last) = again.cells().last().unwrap();
            assert_eq!(again.catalog().describe(last), name, "{format}");
        }
    }

    let message = named("demo:a[b=c]").export(Schem).unwrap_err().to_string();
    assert!(message.contains("`demo:a[b=c]`"), "{message}");
}

#[test]
fn a_box_too_large_for_its_format_names_the_limit_and_the_way_out() {
    let mut circuit = Circuit::default();
    circuit.set(BlockPos::new(0, 0, 0), Block::SOLID);
    circuit.set(BlockPos::new(999, 33, 999), Block::SOLID);
    let build = Build::capture_all(&circuit, &BlockCatalog::default());
    for (format, limit) in [(Mcstructure, "33 million"), (JavaStructure, "3 million")] {
        let message = build.export(format).unwrap_err().to_string();
        let wanted =
            format!("34000000 cells, and a `{format}` holds {limit}; a `.schem` holds 268");
        assert!(message.contains(&wanted), "{message}");
    }
}

/// A box of one block, with block entities and entities that are given as NBT payloads.
fn schem_with(size: [i16; 3], list: &str, count: usize, records: &[u8]) -> Vec<u8> {
    let cells = size.iter().map(|&side| side as usize).product();
    let mut bytes = fastnbt::to_bytes(&nbt!({
        "Version": 2, "DataVersion": 4189, "Width": size[0], "Height": size[1], "Length": size[2],
        "Palette": { "gears:screen": 0 }, "BlockData": ByteArray::new(vec![0; cells]),
    }))
    .unwrap();
    bytes.pop();
    bytes.extend([9, 0, list.len() as u8]);
    bytes.extend(list.bytes().chain([10]).chain((count as u32).to_be_bytes()));
    bytes.extend(records.iter().chain(&[0]));
    gzip(&bytes)
}

#[test]
fn one_block_more_than_a_file_may_have_is_refused_and_replaces_nothing() {
    let count = 1 << 18;
    let mut records = Vec::new();
    for index in 0..count {
        records.extend(b"\x0b\0\x03Pos");
        records.extend(
            [3, index % 512, 0, index / 512]
                .map(i32::to_be_bytes)
                .as_flattened(),
        );
        records.extend(b"\x03\0\x01n");
        records.extend(index.to_be_bytes().into_iter().chain([0]));
    }
    let full = schem_with([512, 1, 512], "BlockEntities", count as usize, &records);
    let full = Build::from_bytes(&full).unwrap();
    let mut circuit = full.to_circuit();
    circuit.set(BlockPos::new(0, 1, 0), Block::SOLID);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("full.schem");
    fs::write(&path, "precious").unwrap();
    let error = Build::capture_all(&circuit, full.catalog())
        .save(&path)
        .unwrap_err();
    assert!(
        error.to_string().contains("over 262144 blocks that differ"),
        "{error}"
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "precious");
}

#[test]
fn entities_beyond_the_limit_are_refused() {
    let count = (1 << 20) + 1;
    let crowd = schem_with([1; 3], "Entities", count, &vec![0; count]);
    let message = Build::from_bytes(&crowd).unwrap_err().to_string();
    assert!(message.contains("over 1048576 entities"), "{message}");
}

#[test]
fn copies_of_large_data_are_refused_before_they_are_made() {
    let mut tree = sample(JavaStructure);
    let ballast = Value::ByteArray(ByteArray::new(vec![0; 1 << 20]));
    fields(&mut tree, "blocks/2/nbt").insert("ballast".into(), ballast);
    let build = Build::from_bytes(&encode(&tree, JavaStructure)).unwrap();
    let mut circuit = build.to_circuit();
    let barrel = build.get(BlockPos::default());
    circuit.paste((1..50_000).map(|z| (BlockPos::new(0, 0, z), barrel)));
    let result = Build::capture_all(&circuit, build.catalog()).export(Schem);
    assert!(matches!(result, Err(BuildError::TooLarge(cause)) if cause.contains("512 MiB")));
}
