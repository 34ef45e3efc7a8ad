//! Opening and saving loses nothing, whether or not the build has been in a circuit.

use std::path::{Path, PathBuf};

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockPos, Build, BuildFormat, Circuit, OmissionKind, Scenario,
};
use fastnbt::{ByteArray, Value, nbt};
use proptest::{prelude::*, sample::select};

use crate::{
    samples::{open, sample},
    trees::{FORMATS, assert_same, at, decode, fields, find, ints, schem_cells},
    writing::seeded,
};

pub fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/redstone/fixtures/files");
    folder.join(name)
}

pub fn pasted(build: &Build, at: BlockPos) -> (Circuit, BlockCatalog) {
    let (mut circuit, mut catalog) = (Circuit::new(build.rules()), BlockCatalog::default());
    build.paste(&mut circuit, &mut catalog, at);
    circuit.apply_edits();
    (circuit, catalog)
}

/// The tree of a file that must hold the whole build.
#[track_caller]
pub fn written(build: &Build, format: BuildFormat) -> Value {
    let export = build.export(format).unwrap();
    assert_eq!(export.omissions, []);
    decode(&export.bytes, format)
}

/// The tree after a scenario has loaded a file, as `test --save` writes it.
fn saved_by_scenario(file: &str, format: BuildFormat) -> Value {
    let scenario = Scenario::parse(&format!("load {file}"), fixture("save.scenario")).unwrap();
    let (circuit, catalog) = scenario.run().unwrap().into_circuit();
    let bytes = Build::capture_all(&circuit, &catalog).to_bytes(format);
    decode(&bytes.unwrap(), format)
}

fn edited(tree: &Value, format: BuildFormat, edits: &[((i32, i32, i32), &str)]) -> Value {
    let (mut circuit, mut catalog) = pasted(&open(tree, format), BlockPos::default());
    for &((x, y, z), block) in edits {
        circuit.set(BlockPos::new(x, y, z), catalog.parse(block).unwrap());
    }
    circuit.run(10);
    written(&Build::capture_all(&circuit, &catalog), format)
}

#[test]
fn every_format_comes_back_whole_by_every_road() {
    for format in FORMATS {
        let (tree, name) = (sample(format), format.extension());
        let build = open(&tree, format);
        assert_same(&tree, &written(&build, format), name);

        let (mut circuit, catalog) = pasted(&build, BlockPos::new(-7, 30, 11));
        circuit.run(10);
        let catalog = BlockCatalog::from_text(&catalog.to_text().unwrap()).unwrap();
        let captured = Build::capture_all(&circuit, &catalog);
        assert_same(&tree, &written(&captured, format), name);

        let (circuit, catalog) = pasted(&captured, BlockPos::new(1, 2, 3));
        let again = Build::capture(&circuit, &catalog, circuit.bounds().unwrap());
        assert_same(&tree, &written(&again, format), name);
    }
}

#[test]
fn a_scenario_saves_offsets_metadata_ids_entities_and_void() {
    let saved = |file| saved_by_scenario(file, BuildFormat::Schem);
    for file in ["save_offset.schem", "save_offset_v2.schem"] {
        let tree = saved(file);
        assert_eq!(at(&tree, "Schematic/Offset"), &ints(&[-2, 0, -5]));
        let origin = at(&tree, "Schematic/Metadata/WorldEdit/Origin");
        assert_eq!(origin, &ints(&[100, 64, 200]));
    }
    assert_eq!(
        at(&saved("save_offset.schem"), "Schematic/Metadata/Author"),
        "Ada"
    );

    let tree = saved("save_block_entity_id.litematic");
    assert_eq!(
        at(&tree, "Schematic/Blocks/BlockEntities/0/Id"),
        "minecraft:barrel"
    );

    let stand = nbt!([
        { "Id": "minecraft:armor_stand", "Pos": [0.5, 1.0, 0.5], "Data": { "ShowArms": 1_i8 } },
    ]);
    assert_eq!(
        at(&saved("save_entities.schem"), "Schematic/Entities"),
        &stand
    );

    let tree = saved("save_void_java.schem");
    assert_eq!(
        schem_cells(&tree),
        ["stone", "structure_void", "air", "stone"]
    );
}

#[test]
fn a_scenario_saves_bedrocks_void_and_pending_ticks() {
    let saved = |file| saved_by_scenario(file, BuildFormat::Mcstructure);
    let tree = saved("save_void.mcstructure");
    assert_eq!(
        at(&tree, "structure/block_indices/0"),
        &nbt!([1, (-1), 0, 1])
    );

    let tree = saved("save_pending_tick.mcstructure");
    let record = at(&tree, "structure/palette/default/block_position_data/1");
    assert_eq!(record, &nbt!({ "tick_queue_data": [{ "tick_delay": 3 }] }));
}

#[test]
fn a_schem_that_grows_keeps_everything_in_its_place() {
    let format = BuildFormat::Schem;
    let mut wanted = sample(format);
    let found = edited(
        &wanted,
        format,
        &[((-1, 0, 0), "glass"), ((3, 0, 0), "air")],
    );

    let body = fields(&mut wanted, "Schematic");
    body.insert("Width".into(), Value::Short(5));
    body.insert("Offset".into(), ints(&[-3, 0, -5]));
    let cells = |cells: [i8; 5]| Value::ByteArray(ByteArray::new(cells.into()));
    fields(&mut wanted, "Schematic/Biomes").insert("Data".into(), cells([0, 0, 0, 1, 1]));
    fields(&mut wanted, "Schematic/Blocks").insert("Data".into(), cells([6, 0, 1, 2, 5]));
    let palette = fields(&mut wanted, "Schematic/Blocks/Palette");
    palette.insert("minecraft:air".into(), Value::Int(5));
    palette.insert("minecraft:glass".into(), Value::Int(6));
    fields(&mut wanted, "Schematic/Blocks/BlockEntities/0").insert("Pos".into(), ints(&[1, 0, 0]));
    fields(&mut wanted, "Schematic/Entities/0").insert("Pos".into(), nbt!([3.5, 0.1, 0.5]));
    assert_same(&wanted, &found, "the grown file");
}

#[test]
fn an_mcstructure_that_grows_keeps_its_place_in_the_world() {
    let format = BuildFormat::Mcstructure;
    let before = sample(format);
    let after = edited(&before, format, &[((-1, 0, 0), "glass")]);

    assert_eq!(at(&after, "structure_world_origin"), &nbt!([97, 64, 195]));
    let layers = nbt!([[6, 0, (-1), 1, 2], [(-1), 3, (-1), 4, (-1)]]);
    assert_eq!(at(&after, "structure/block_indices"), &layers);
    assert_eq!(
        at(&after, "structure/entities"),
        at(&before, "structure/entities")
    );
    for (palette, old, new) in [("default", 0, 1), ("default", 3, 4), ("winter", 3, 4)] {
        let path = |rest| format!("structure/palette/{palette}/{rest}");
        let record = |index| path(format!("block_position_data/{index}"));
        assert_eq!(at(&after, &record(new)), at(&before, &record(old)));
        assert_eq!(
            at(&after, &path("block_palette/6/name".into())),
            "minecraft:glass"
        );
    }
}

#[test]
fn a_new_block_is_the_same_in_every_palette_of_a_structure() {
    let format = BuildFormat::JavaStructure;
    let after = edited(&sample(format), format, &[((-1, 0, 0), "composter")]);
    assert_eq!(at(&after, "blocks/0/pos"), &nbt!([4, 0, 0]));
    assert_eq!(
        at(&after, "blocks/3"),
        &nbt!({ "pos": [0, 0, 0], "state": 4 })
    );
    assert_eq!(at(&after, "palettes/1/2/Name"), "minecraft:cauldron");
    assert_eq!(at(&after, "palettes/1/4/Name"), "minecraft:composter");
    assert_eq!(at(&after, "entities/0/pos"), &nbt!([3.5, 0.1, 0.5]));
    assert_eq!(at(&after, "entities/0/blockPos"), &nbt!([2, 0, 0]));
}

#[test]
fn blocks_outside_every_region_get_regions_that_overlap_none() {
    let format = BuildFormat::Litematic;
    let before = sample(format);
    let mut after = edited(
        &before,
        format,
        &[((-1, 0, 0), "glass"), ((4, 0, 0), "glass")],
    );

    for (name, x) in [("Region 1", -3), ("Region 2", 2)] {
        let region = fields(&mut after, "Regions").remove(name).unwrap();
        assert_eq!(
            at(&region, "Position"),
            &nbt!({ "x": x, "y": 0, "z": (-5) })
        );
        assert_eq!(at(&region, "Size"), &nbt!({ "x": 1, "y": 1, "z": 1 }));
    }
    assert_same(
        at(&before, "Regions"),
        at(&after, "Regions"),
        "the old regions",
    );
    for (total, count) in [
        ("RegionCount", 5),
        ("TotalBlocks", 8),
        ("EnclosingSize/x", 6),
    ] {
        assert_eq!(at(&after, &format!("Metadata/{total}")), count);
    }
}

#[test]
fn a_replaced_block_takes_its_data_and_its_ticks_with_it() {
    let edits = [((0, 0, 0), "stone"), ((3, 0, 0), "stone")];
    let format = BuildFormat::Mcstructure;
    let after = edited(&sample(format), format, &edits);
    assert_eq!(
        at(&after, "structure/palette/default/block_position_data"),
        &nbt!({})
    );
    assert_eq!(at(&after, "structure/block_indices/1/0"), -1);

    let format = BuildFormat::Litematic;
    let after = edited(&sample(format), format, &edits);
    for list in ["TileEntities", "PendingBlockTicks", "PendingFluidTicks"] {
        assert_eq!(at(&after, &format!("Regions/main/{list}")), &nbt!([]));
    }
}

fn row(blocks: &[&str], block_entities: Value) -> Value {
    let palette = blocks
        .iter()
        .zip(0..)
        .map(|(name, n)| (name.to_string(), Value::Int(n)));
    nbt!({ "Schematic": {
        "Version": 3, "DataVersion": 4189,
        "Width": blocks.len() as i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": {
            "Palette": Value::Compound(palette.collect()),
            "Data": ByteArray::new((0..blocks.len() as i8).collect()),
            "BlockEntities": block_entities,
        },
    }})
}

#[test]
fn a_component_that_changes_keeps_what_the_circuit_does_not_know() {
    let data = |signal| nbt!({ "OutputSignal": signal, "gears:wear": 2 });
    let blocks = [
        "air",
        "comparator[facing=west,gears=oiled,mode=compare,powered=false]",
        "redstone_wire[east=up,north=none,power=0,south=none,west=side]",
    ];
    let comparator = nbt!([{ "Id": "comparator", "Pos": ints(&[1, 0, 0]), "Data": data(0) }]);
    let before = row(&blocks, comparator);
    let after = edited(
        &before,
        BuildFormat::Schem,
        &[((0, 0, 0), "redstone_block")],
    );
    let wanted = [
        "redstone_block",
        "comparator[facing=west,gears=oiled,mode=compare,powered=true]",
        "redstone_wire[east=up,north=none,power=15,south=none,west=side]",
    ];
    assert_eq!(schem_cells(&after), wanted);
    assert_eq!(
        at(&after, "Schematic/Blocks/BlockEntities/0/Data"),
        &data(15)
    );
}

#[test]
fn dust_turns_towards_a_new_neighbour() {
    let before = row(
        &["redstone_wire[east=none,north=none,power=0,south=none,west=none]"],
        nbt!([]),
    );
    let after = edited(&before, BuildFormat::Schem, &[((0, 0, 1), "target")]);
    let dust = "redstone_wire[east=none,north=side,power=0,south=side,west=none]";
    assert_eq!(schem_cells(&after), [dust, "target[power=0]"]);
}

#[test]
fn dust_keeps_power_from_a_source_that_is_not_simulated_until_time_passes() {
    let blocks = ["daylight_detector[power=9]", "redstone_wire[power=9]"];
    let format = BuildFormat::Schem;
    let (mut circuit, catalog) =
        pasted(&open(&row(&blocks, nbt!([])), format), BlockPos::default());
    for wanted in ["redstone_wire[power=9]", "redstone_wire[power=0]"] {
        let tree = written(&Build::capture_all(&circuit, &catalog), format);
        assert_eq!(schem_cells(&tree)[1], wanted);
        circuit.run(2);
    }
}

#[test]
fn each_paste_brings_its_entities_and_a_part_takes_only_its_own() {
    let format = BuildFormat::Schem;
    let (mut circuit, mut catalog) = pasted(&open(&sample(format), format), BlockPos::default());
    let other = BuildFormat::JavaStructure;
    open(&sample(other), other).paste(&mut circuit, &mut catalog, BlockPos::new(0, 0, 1));

    let export = Build::capture_all(&circuit, &catalog)
        .export(format)
        .unwrap();
    let tree = decode(&export.bytes, format);
    assert_eq!(
        at(&tree, "Schematic/Entities/0/Pos"),
        &nbt!([2.5, 0.1, 0.5])
    );
    assert_eq!(
        at(&tree, "Schematic/Entities/1/Pos"),
        &nbt!([2.5, 0.1, 1.5])
    );
    assert_eq!(
        schem_cells(&tree)[4..7],
        ["barrel[facing=up]", "structure_void", "air"]
    );
    assert!(
        export
            .omissions
            .iter()
            .any(|it| it.kind() == OmissionKind::Metadata)
    );

    for (x, count) in [(0, 0), (2, 1)] {
        let corners = (BlockPos::new(x, 0, 0), BlockPos::new(x + 1, 0, 0));
        let part = Build::capture(&circuit, &catalog, corners);
        let (circuit, catalog) = pasted(&part, BlockPos::new(9, 9, 9));
        let tree = written(&Build::capture_all(&circuit, &catalog), format);
        assert_eq!(at(&tree, "Schematic/Offset"), &ints(&[x - 2, 0, -5]));
        assert_eq!(
            find(&tree, "Schematic/Entities/0").into_iter().count(),
            count
        );
        assert_eq!(find(&tree, "Schematic/Entities/1"), None);
    }
}

#[test]
fn an_entity_above_the_blocks_is_captured_with_them() {
    let format = BuildFormat::JavaStructure;
    let mut tree = sample(format);
    fields(&mut tree, "").insert("size".into(), nbt!([4, 3, 1]));
    fields(&mut tree, "entities/0").insert("pos".into(), nbt!([0.5, 1.0, 0.5]));
    let (circuit, catalog) = pasted(&open(&tree, format), BlockPos::default());
    let tight = written(
        &Build::capture(&circuit, &catalog, circuit.bounds().unwrap()),
        format,
    );
    assert_eq!(at(&tight, "size"), &nbt!([4, 1, 1]));
    assert_eq!(at(&tight, "entities"), at(&tree, "entities"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_part_of_any_edited_pastes_is_written_as_it_is(
        pastes in prop::collection::vec((select(&FORMATS[..]), (-3..3, -1..2, -2..2)), 1..4),
        edits in prop::collection::vec(
            ((-4..7, -1..2, -2..4), select(&["air", "glass", "barrel", "target"][..])),
            0..12,
        ),
        corners in prop::option::of(((-4..7, -1..2, -2..4), (-4..7, -1..2, -2..4))),
        format in select(&FORMATS[..]),
    ) {
        let pos = |(x, y, z)| BlockPos::new(x, y, z);
        let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
        for (format, at) in pastes {
            open(&sample(format), format).paste(&mut circuit, &mut catalog, pos(at));
        }
        for (at, block) in edits {
            circuit.set(pos(at), catalog.parse(block)?);
        }
        let build = match corners {
            Some((a, b)) => Build::capture(&circuit, &catalog, (pos(a), pos(b))),
            None => Build::capture_all(&circuit, &catalog),
        };
        let again = Build::from_bytes(&build.to_bytes(format)?)?;

        // A `.litematic` is only as large as its regions, so positions count from the first block.
        let blocks = |build: &Build| -> Vec<(_, Block)> {
            let first = build.cells().next().unwrap_or_default().0;
            build.cells().map(|(pos, cell)| (pos - first, cell.block)).collect()
        };
        prop_assert_eq!(blocks(&again), blocks(&build));
        prop_assert!(again.size() == build.size() || format == BuildFormat::Litematic);
    }
}
