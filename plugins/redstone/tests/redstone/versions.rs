//! Files from old and new versions of the games and of the formats.

use bevy_tickwork_redstone::{
    Block, BlockPos, Build, BuildError,
    BuildFormat::{self, JavaStructure, Litematic, Mcstructure, Schem},
    Omission, Scenario,
};
use fastnbt::{ByteArray, LongArray, Value, nbt};

use crate::{
    keeping::{fixture, pasted, written},
    samples::{open, sample},
    trees::{assert_same, at, decode, encode, fields, ints, schem_cells},
};

const JAVA_FORMATS: [BuildFormat; 3] = [Schem, Litematic, JavaStructure];

/// A file of one block, which is given in Java's notation.
fn one_block(format: BuildFormat, version: Option<i32>, block: &str) -> Result<Build, BuildError> {
    let mut words = block.split(['[', ',', ']']);
    let name = words.next().unwrap();
    let pairs = words.filter_map(|pair| pair.split_once('='));
    let properties = Value::Compound(pairs.map(|(key, to)| (key.to_owned(), nbt!(to))).collect());
    let palette = nbt!([{ "Name": name, "Properties": properties }]);
    let (mut tree, version_key) = match format {
        Schem => {
            let palette = Value::Compound([(block.to_owned(), nbt!(0))].into());
            let tree = nbt!({
                "Version": 1 + i32::from(version.is_some()),
                "Width": 1_i16, "Height": 1_i16, "Length": 1_i16,
                "Palette": palette, "BlockData": ByteArray::new(vec![0]),
            });
            (tree, "DataVersion")
        }
        Litematic => {
            let tree = nbt!({ "Version": 5, "Regions": { "main": {
                "Position": { "x": 0, "y": 0, "z": 0 }, "Size": { "x": 1, "y": 1, "z": 1 },
                "BlockStatePalette": palette, "BlockStates": LongArray::new(vec![0]),
            }}});
            (tree, "MinecraftDataVersion")
        }
        _ => {
            let blocks = nbt!([{ "pos": [0, 0, 0], "state": 0 }]);
            (
                nbt!({ "size": [1, 1, 1], "palette": palette, "blocks": blocks }),
                "DataVersion",
            )
        }
    };
    fields(&mut tree, "").extend(version.map(|it| (version_key.to_owned(), nbt!(it))));
    Build::from_bytes(&encode(&tree, format))
}

#[test]
fn old_and_new_files_work_as_in_the_game() {
    for name in [
        "format2",
        "palette_26_3",
        "sponge1_lone_dust",
        "sponge2_tile_entities",
    ] {
        let scenario = Scenario::open(fixture(&format!("{name}.scenario"))).unwrap();
        let report = scenario.run().unwrap();
        assert_eq!(report.failures(), [], "{name}");
        assert!(report.met() > 0, "{name}");
    }
}

#[test]
fn lone_dust_is_a_cross_before_1_16_in_every_format_and_after_converting() {
    let lone = "redstone_wire[east=none,north=none,south=none,west=none]";
    for format in JAVA_FORMATS {
        let unstated = if format == JavaStructure {
            Block::DustDot
        } else {
            Block::Dust
        };
        for (version, wanted) in [
            (None, unstated),
            (Some(2230), Block::Dust),
            (Some(2566), Block::DustDot),
        ] {
            let build = one_block(format, version, lone).unwrap();
            for to in JAVA_FORMATS {
                let again = Build::from_bytes(&build.to_bytes(to).unwrap()).unwrap();
                let found = [&build, &again].map(|it| it.get(BlockPos::default()).block);
                assert_eq!(found, [wanted; 2], "{format} of {version:?} to {to}");
            }
        }
    }
}

#[test]
fn a_block_that_was_renamed_is_known_and_is_written_as_it_came() {
    for (version, old, new) in [
        (1631, "wall_sign[facing=east]", "oak_wall_sign[facing=east]"),
        (1631, "sign", "oak_sign"),
        (1631, "stone_slab[type=top]", "smooth_stone_slab[type=top]"),
        (1976, "stone_slab[type=top]", "stone_slab[type=top]"),
        (2586, "grass_path", "dirt_path"),
        (2586, "cauldron[level=2]", "water_cauldron[level=2]"),
    ] {
        for format in JAVA_FORMATS {
            let build = one_block(format, Some(version), old).unwrap();
            let cell = build.get(BlockPos::default());
            assert_eq!(build.catalog().describe(cell), new);
            assert!(!cell.block.is_conductor(), "{old}");
            assert_eq!(build.warnings(), []);

            let mut circuit = build.to_circuit();
            circuit.set(BlockPos::new(1, 0, 0), cell);
            let bytes = Build::capture_all(&circuit, build.catalog()).to_bytes(Schem);
            assert_eq!(schem_cells(&decode(&bytes.unwrap(), Schem)), [old; 2]);
        }
    }
}

#[test]
fn files_from_1_12_are_refused_as_too_old() {
    let mut results = vec![Build::open(fixture("litematic_1_12.litematic"))];
    for format in JAVA_FORMATS {
        results.push(one_block(format, Some(1343), "stone"));
        for block in [
            "redstone_torch[facing=east]",
            "unpowered_repeater",
            "lever[facing=up_x]",
        ] {
            results.push(one_block(format, None, block));
        }
    }
    let mut unversioned = sample(Litematic);
    fields(&mut unversioned, "").remove("MinecraftDataVersion");
    fields(&mut unversioned, "").insert("Version".into(), nbt!(3));
    results.push(Build::from_bytes(&encode(&unversioned, Litematic)));
    for result in results {
        let message = result.unwrap_err().to_string();
        assert!(
            message.contains("too old, from Minecraft 1.12"),
            "{message}"
        );
    }
}

#[test]
fn a_palette_of_26_3_may_hold_bare_names_and_grows_in_its_own_style() {
    let lamp = nbt!({ "id": "minecraft:redstone_lamp", "properties": { "lit": "false" } });
    let wrapped = nbt!({ "": "minecraft:redstone_wire" });
    for palette in [nbt!(["minecraft:redstone_wire"]), nbt!([wrapped.clone()])] {
        let tree = nbt!({
            "DataVersion": 5006, "size": [2, 1, 1], "palette": palette,
            "blocks": [{ "pos": [0, 0, 0], "state": 0 }],
        });
        let build = open(&tree, JavaStructure);
        assert_eq!(build.get(BlockPos::default()).block, Block::DustDot);
        assert_same(&tree, &written(&build, JavaStructure), "the bare name");

        let (mut circuit, catalog) = pasted(&build, BlockPos::default());
        circuit.set(BlockPos::new(1, 0, 0), Block::Lamp);
        let grown = written(&Build::capture_all(&circuit, &catalog), JavaStructure);
        assert_eq!(
            at(&grown, "palette"),
            &nbt!([wrapped.clone(), lamp.clone()])
        );
    }
}

#[test]
fn builds_from_two_versions_are_written_for_the_older_and_that_is_reported() {
    let new = Build::open(fixture("palette_26_3.nbt")).unwrap();
    let (mut circuit, mut catalog) = pasted(&new, BlockPos::default());
    let old = one_block(JavaStructure, Some(3465), "glass").unwrap();
    old.paste(&mut circuit, &mut catalog, BlockPos::new(0, 0, 1));

    let export = Build::capture_all(&circuit, &catalog)
        .export(JavaStructure)
        .unwrap();
    let tree = decode(&export.bytes, JavaStructure);
    assert_eq!(at(&tree, "DataVersion"), 3465);
    assert_eq!(at(&tree, "palette/0"), &nbt!({ "Name": "minecraft:stone" }));
    let subjects: Vec<_> = export.omissions.iter().map(Omission::subject).collect();
    assert_eq!(subjects, ["data version 5006"]);
}

#[test]
fn an_mcstructure_of_version_2_stays_so_and_gains_a_second_layer_for_water() {
    let build = Build::open(fixture("format2.mcstructure")).unwrap();
    let (mut circuit, mut catalog) = pasted(&build, BlockPos::default());
    let slab = catalog
        .parse("oak_slab[type=top,waterlogged=true]")
        .unwrap();
    circuit.set(BlockPos::new(2, 0, 0), slab);
    let tree = written(&Build::capture_all(&circuit, &catalog), Mcstructure);
    assert_eq!(at(&tree, "format_version"), 2);
    let layers = nbt!([ints(&[1, 2, 1, 3, 5, 4]), ints(&[-1, -1, -1, -1, 6, -1])]);
    assert_eq!(at(&tree, "structure/block_indices"), &layers);

    let wet = open(&tree, Mcstructure);
    let described = wet.catalog().describe(wet.get(BlockPos::new(2, 0, 0)));
    assert_eq!(described, "oak_slab[type=top,waterlogged=true]");
}

#[test]
fn a_schem_of_version_2_keeps_its_biomes_and_entities_however_they_are_measured() {
    for pos in [[0.5, 1.0, 0.5], [98.5, 65.0, 195.5]] {
        let tree = nbt!({
            "Version": 2, "DataVersion": 3465, "Width": 2_i16, "Height": 2_i16, "Length": 1_i16,
            "Offset": ints(&[98, 64, 195]),
            "Palette": { "minecraft:stone": 0 }, "BlockData": ByteArray::new(vec![0; 4]),
            "BiomePalette": { "minecraft:plains": 0, "minecraft:desert": 1 },
            "BiomePaletteMax": 2, "BiomeData": ByteArray::new(vec![1, 0]),
            "Entities": [{ "Id": "minecraft:pig", "Pos": pos, "Saddle": 1_i8 }],
        });
        let after = written(&open(&tree, Schem), Schem);
        let pig =
            nbt!({ "Id": "minecraft:pig", "Pos": [0.5, 1.0, 0.5], "Data": { "Saddle": 1_i8 } });
        assert_eq!(at(&after, "Schematic/Entities/0"), &pig);
        let biomes = nbt!({
            "Palette": at(&tree, "BiomePalette"), "Data": ByteArray::new(vec![1, 0, 1, 0]),
        });
        assert_eq!(at(&after, "Schematic/Biomes"), &biomes);
    }
}
