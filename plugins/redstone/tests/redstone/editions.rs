//! Saving for the other edition.

use bevy_tickwork_redstone::{Build, BuildFormat, OmissionKind};
use fastnbt::{ByteArray, nbt};

use crate::writing::build_of;

fn open(name: &str) -> Build {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/redstone/fixtures/editions"
    );
    Build::open(format!("{folder}/{name}")).unwrap()
}

/// The blocks as a `.schem` names them.
fn java_states(build: &Build) -> Vec<String> {
    let export = build.export(BuildFormat::Schem).unwrap();
    assert_eq!(export.omissions, []);
    let java = Build::from_bytes(&export.bytes).unwrap();
    java.cells()
        .map(|(_, cell)| java.catalog().describe(cell))
        .collect()
}

#[test]
fn javas_names_become_bedrocks() {
    let export = open("save_names_to_bedrock.schem")
        .export(BuildFormat::Mcstructure)
        .unwrap();
    // A `.mcstructure` is not packed, so its names can be found in its bytes.
    let text = String::from_utf8_lossy(&export.bytes);
    for name in [
        "melon_block",
        "end_bricks",
        "quartz_ore",
        "dirt_with_roots",
        "stone_stairs",
    ] {
        assert!(text.contains(&format!("minecraft:{name}")), "{name}");
    }
}

#[test]
fn bedrocks_names_become_javas() {
    let states = java_states(&open("save_names_to_java.mcstructure"));
    let names: Vec<_> = states
        .iter()
        .filter_map(|it| it.split('[').next())
        .collect();
    let wanted = [
        "melon",
        "end_stone_bricks",
        "nether_quartz_ore",
        "rooted_dirt",
        "stone_stairs",
    ];
    assert_eq!(names, wanted);
    assert_eq!(
        java_states(&open("cauldron.mcstructure")),
        ["cauldron", "lava_cauldron"]
    );
}

#[test]
fn what_bedrock_keeps_in_block_entities_comes_back() {
    let blocks = [
        "cyan_banner[rotation=3]",
        "potted_cherry_sapling",
        "zombie_head[powered=false,rotation=13]",
        "chest[facing=north,type=left,waterlogged=true]",
        "chest[facing=north,type=right,waterlogged=false]",
        "kelp[age=4]",
    ];
    let bedrock = build_of(&blocks)
        .to_bytes(BuildFormat::Mcstructure)
        .unwrap();
    assert_eq!(java_states(&Build::from_bytes(&bedrock).unwrap()), blocks);
}

#[test]
fn what_is_not_translated_is_listed_with_its_count() {
    let source = nbt!({ "Schematic": {
        "Version": 3, "Width": 5_i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": {
            "Palette": {
                "gears:clutch": 0, "test_block": 1, "stone": 2,
                "copper_golem_statue[copper_golem_pose=star]": 3,
            },
            "Data": ByteArray::new(vec![0, 0, 1, 2, 3]),
        },
    }});
    let build = Build::from_bytes(&fastnbt::to_bytes(&source).unwrap()).unwrap();
    let omissions = build.export(BuildFormat::Mcstructure).unwrap().omissions;
    let listed: Vec<_> = omissions
        .iter()
        .map(|it| (it.kind(), it.subject(), it.count()))
        .collect();
    let wanted = [
        (OmissionKind::UnknownBlock, "gears:clutch", 2),
        (OmissionKind::MissingBlock, "test_block", 1),
        (
            OmissionKind::BlockProperty,
            "copper_golem_statue[copper_golem_pose=star]",
            1,
        ),
    ];
    assert_eq!(listed, wanted);
    assert_eq!(build.export(BuildFormat::Schem).unwrap().omissions, []);
}
