//! Writing builds and catalogs, and reading them back.

use std::fs;

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockCell, BlockPos, Build, BuildError, BuildFormat, Circuit, Rules,
    Scenario, Substance,
};
use fastnbt::{ByteArray, IntArray, nbt};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::{
    samples::{open, sample},
    trees::{FORMATS, assert_same, at, decode, schem_cells},
};

const ORIGIN: BlockPos = BlockPos::new(0, 0, 0);

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The blocks in a row along x.
pub fn build_of(blocks: &[&str]) -> Build {
    let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
    for (x, block) in (0..).zip(blocks) {
        circuit.set(BlockPos::new(x, 0, 0), catalog.parse(block).unwrap());
    }
    Build::capture(&circuit, &catalog, circuit.bounds().unwrap())
}

fn rewritten(build: &Build, format: BuildFormat) -> Build {
    Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap()
}

/// `{…}` stands for one of its choices.
const PATTERNS: &[&str] = &[
    "redstone_wire[power={0|7|15}]",
    "redstone_torch[lit={true|false}]",
    "redstone_wall_torch[facing={north|east|south|west},lit={true|false}]",
    "repeater[facing={north|east|south|west},delay={1|2|3|4},powered={true|false}]",
    "comparator[facing={north|east|south|west},mode={compare|subtract},powered={true|false}]",
    "observer[facing={north|east|south|west|up|down},powered={true|false}]",
    "{lever|stone_button|birch_button}[face={floor|wall|ceiling},facing={north|east|south|west},powered={true|false}]",
    "{oak|stone}_pressure_plate[powered={true|false}]",
    "{light|heavy}_weighted_pressure_plate[power={0|9}]",
    "{piston|sticky_piston}[facing={north|east|south|west|up|down}]",
    "{oak|iron}_{door|trapdoor}[facing={north|east|south|west},open={true|false}]",
    "spruce_trapdoor[half=top,waterlogged=true]",
    "{oak|jungle}_fence_gate[facing={north|east|south|west},open={true|false}]",
    "redstone_lamp[lit={true|false}]",
    "{waxed_|}copper_bulb[lit={true|false},powered={true|false}]",
    "note_block[note={0|13|24}]",
    "hopper[facing={down|north|east|south|west},enabled={true|false}]",
    "{dropper|dispenser}[facing={north|east|south|west|up|down},triggered={true|false}]",
    "crafter[orientation={west_up|north_up|up_east|down_south},triggered={true|false}]",
    "rail[shape={east_west|ascending_north|south_east|north_west},waterlogged={true|false}]",
    "{powered|activator|detector}_rail[shape={north_south|ascending_west},powered={true|false}]",
    "tickwork:{source|sink}[power={0|6}]",
    "{redstone_block|target|slime_block|honey_block|obsidian|glowstone|bricks|terracotta}",
    "{red|light_gray}_{wool|stained_glass|glazed_terracotta}",
    "{oak|stone|cut_copper}_slab[type={top|bottom|double}]",
    "{cake[bites=3]|composter[level=5]|water_cauldron[level=2]|gears:clutch}",
];

fn any_block() -> impl Strategy<Value = String> {
    (select(PATTERNS), any::<[u8; 8]>()).prop_map(|(pattern, dice)| {
        let parts = pattern.split(['{', '}']).zip(dice.into_iter().chain([0]));
        let choose = |(part, die): (&'static str, u8)| part.split('|').cycle().nth(die.into());
        parts.filter_map(choose).collect()
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn write_then_read_gives_the_same_build(
        blocks in prop::collection::vec(((-2..3, 0..3, 14..19), any_block()), 1..60),
        level in 0..=15_u8,
        formats in prop::collection::vec(select(&FORMATS[..]), 1..4),
    ) {
        let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
        for ((x, y, z), block) in &blocks {
            circuit.set(BlockPos::new(*x, *y, *z), catalog.parse(block)?);
        }
        let body = Substance::Solid;
        circuit.set(BlockPos::new(0, 0, 13), Block::Container { level, body });
        let original = Build::capture(&circuit, &catalog, circuit.bounds().unwrap());
        let again = formats.into_iter().fold(original.clone(), |it, to| rewritten(&it, to));

        let summary = |build: &Build| {
            let name = |cell| build.catalog().describe(cell).split('[').next().map(str::to_owned);
            let entry = |(pos, cell): (_, BlockCell)| (pos, cell.block, cell.state, name(cell));
            (build.size(), build.cells().map(entry).collect::<Vec<_>>())
        };
        prop_assert_eq!(summary(&again), summary(&original));
    }
}

#[test]
fn block_data_survives_a_paste_and_a_push() {
    let text = nbt!({ "front_text": { "messages": ["carry ⚡ \"in\""] }, "CustomName": "rom" });
    let source = nbt!({ "Schematic": {
        "Version": 3, "Width": 1_i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": {
            "Palette": { "gears:screen[colour=teal]": 0 },
            "Data": ByteArray::new(vec![0]),
            "BlockEntities": [{ "Id": "gears:screen", "Pos": IntArray::new(vec![0; 3]), "Data": text.clone() }],
        },
    }});
    let screen = Build::from_bytes(&fastnbt::to_bytes(&source).unwrap()).unwrap();

    let pusher = "place 0,0,0 redstone_block\nplace 1,0,0 piston[facing=east]";
    let report = Scenario::parse(pusher, "").unwrap().run().unwrap();
    let (mut circuit, mut catalog) = report.into_circuit();
    screen.paste(&mut circuit, &mut catalog, BlockPos::new(2, 0, 0));
    while circuit.moving_blocks().next().is_none() {
        circuit.tick();
    }
    let mid_push = Build::capture(&circuit, &catalog, (ORIGIN, BlockPos::new(3, 0, 0)));

    let packed = mid_push.to_bytes(BuildFormat::Schem).unwrap();
    let written = decode(&packed, BuildFormat::Schem);
    assert_eq!(schem_cells(&written)[3], "gears:screen[colour=teal]");
    let pos = IntArray::new(vec![3, 0, 0]);
    let wanted = nbt!([{ "Id": "gears:screen", "Pos": pos, "Data": text }]);
    assert_eq!(at(&written, "Schematic/Blocks/BlockEntities"), &wanted);
}

#[test]
fn saving_goes_by_the_extension_and_a_refusal_touches_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let build = build_of(&["lever", "redstone_lamp"]);
    for (name, rules) in [
        ("a.McStructure", Rules::Bedrock),
        ("a.schem", Rules::Java),
        ("a.litematic", Rules::Java),
        ("a.NBT", Rules::Java),
    ] {
        build.save(folder.path().join(name)).unwrap();
        assert_eq!(
            Build::open(folder.path().join(name)).unwrap().rules(),
            rules
        );
    }
    for name in ["a.schematic", "a.txt"] {
        let path = folder.path().join(name);
        fs::write(&path, "precious").unwrap();
        assert!(matches!(build.save(&path), Err(BuildError::NotWritable)));
        assert_eq!(fs::read_to_string(path).unwrap(), "precious");
    }
}

#[test]
fn a_version_1_catalog_is_read() {
    let fixture = include_str!("fixtures/catalog-1.ron");
    let catalog = BlockCatalog::from_text(fixture).unwrap();
    let describe = |block: Block, tag| catalog.describe(BlockCell::from(block).with_tag(tag));
    assert_eq!(describe(Block::SOLID, 1), "red_wool");
    assert_eq!(
        describe(Block::SLAB, 2),
        "oak_slab[type=top,waterlogged=true]"
    );
    let (level, body) = (0, Substance::Solid);
    assert_eq!(
        describe(Block::Container { level, body }, 3),
        "barrel[facing=up]"
    );
}

#[test]
fn a_version_2_catalog_is_read_with_its_files() {
    let fixture = include_str!("fixtures/catalog-2.ron");
    let catalog = BlockCatalog::from_text(fixture).unwrap();
    assert_eq!(catalog.to_text().unwrap(), fixture);

    let format = BuildFormat::Litematic;
    let circuit = open(&sample(format), format).to_circuit();
    let bytes = Build::capture_all(&circuit, &catalog)
        .to_bytes(format)
        .unwrap();
    assert_same(
        &sample(format),
        &decode(&bytes, format),
        "the file in the catalog",
    );
}

#[test]
fn a_catalog_of_either_version_is_read_as_a_field_of_a_games_save() {
    #[derive(serde::Deserialize)]
    struct GameSave {
        catalog: BlockCatalog,
    }

    for fixture in [
        include_str!("fixtures/catalog-1.ron"),
        include_str!("fixtures/catalog-2.ron"),
    ] {
        let save: GameSave = ron::from_str(&format!("(catalog: {fixture})")).unwrap();
        let alone = BlockCatalog::from_text(fixture).unwrap();
        assert_eq!(save.catalog.to_text().unwrap(), alone.to_text().unwrap());
        assert_ne!(
            save.catalog.to_text().unwrap(),
            BlockCatalog::default().to_text().unwrap()
        );
    }
}
