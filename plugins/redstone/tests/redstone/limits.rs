//! Small files that would cost too much to wire are refused on every road in.

use std::fs;

use bevy::prelude::*;
use bevy_tickwork_redstone::{BuildError, BuildFormat, Scenario, prelude::*};
use fastnbt::{ByteArray, nbt};

use crate::opening::{app_with_assets_in, next_outcome};

const AIR: i8 = 0;
const DUST: i8 = 1;
const LAMP: i8 = 2;
const POWER: i8 = 3;
const OBSERVER: i8 = 4;
const STONE: i8 = 5;
const BARREL: i8 = 6;

fn schem([width, height, length]: [usize; 3], cells: Vec<i8>) -> Vec<u8> {
    let [width, height, length] = [width, height, length].map(|side| side as i16);
    let root = nbt!({ "Schematic": {
        "Version": 3, "DataVersion": 4189, "Width": width, "Height": height, "Length": length,
        "Blocks": {
            "Palette": {
                "air": 0, "redstone_wire": 1, "redstone_lamp": 2, "redstone_block": 3,
                "observer[facing=down]": 4, "stone": 5, "barrel": 6,
            },
            "Data": ByteArray::new(cells),
        },
    }});
    fastnbt::to_bytes(&root).unwrap()
}

fn sheets(side: usize, layers: &[i8]) -> Vec<u8> {
    let cells: Vec<_> = layers
        .iter()
        .map(|&block| vec![block; side * side])
        .collect();
    schem([side, layers.len(), side], cells.concat())
}

/// The block at every `step` cells each way.
fn scattered(block: i8, side: usize, height: usize, step: usize) -> Vec<u8> {
    let mut cells = vec![AIR; side * height * side];
    let each = |length| (0..length).step_by(step);
    for (y, z) in each(height).flat_map(|y| each(side).map(move |z| (y, z))) {
        for x in each(side) {
            cells[(y * side + z) * side + x] = block;
        }
    }
    schem([side, height, side], cells)
}

#[track_caller]
fn assert_names(error: impl ToString, cause: &str) {
    let message = error.to_string();
    assert!(
        message.contains("too large") && message.contains(cause),
        "{message}"
    );
}

#[test]
fn each_kind_of_cost_has_a_limit() {
    for (file, cause) in [
        (sheets(1420, &[OBSERVER]), "over 2000000 components"),
        (sheets(200, &[LAMP, DUST, POWER]), "over 8000000 edges"),
        (sheets(400, &[DUST, POWER]), "power over 50000000 blocks"),
        (sheets(250, &[DUST, OBSERVER]), "power over 50000000 blocks"),
        (scattered(STONE, 5808, 1, 16), "131072 chunks"),
        (scattered(STONE, 4100, 5, 4), "2097152 cubes"),
        (scattered(OBSERVER, 1500, 1, 12), "400000 cubes"),
        (sheets(501, &[BARREL]), "250000 blocks that hold items"),
    ] {
        assert_names(Build::from_bytes(&file).unwrap_err(), cause);
    }
    for file in [sheets(1000, &[OBSERVER]), sheets(120, &[LAMP, DUST, POWER])] {
        assert!(Build::from_bytes(&file).is_ok());
    }
}

#[test]
fn a_dimension_refuses_it_as_a_file_and_as_an_asset() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheets.schem");
    fs::write(&path, sheets(200, &[LAMP, DUST, POWER])).unwrap();
    let mut app = app_with_assets_in(folder.path());
    let asset = app.world().resource::<AssetServer>().load("sheets.schem");
    for open in [OpenBuild::file(path), OpenBuild::asset(asset)] {
        app.world_mut().spawn(open);
        assert_names(next_outcome(&mut app), "edges");
    }
}

#[test]
fn a_scenario_is_charged_for_all_that_it_loads() {
    let folder = tempfile::tempdir().unwrap();
    for (name, file) in [
        ("small", sheets(86, &[LAMP, DUST, POWER])),
        ("lamps", sheets(200, &[LAMP, DUST])),
        ("power", sheets(200, &[AIR, AIR, POWER])),
    ] {
        fs::write(folder.path().join(name).with_extension("schem"), file).unwrap();
    }
    let run = |text: &str| {
        Scenario::parse(text, folder.path().join("a"))
            .unwrap()
            .run()
    };

    let copies = "load small.schem\nload small.schem at 0,9,0\nload small.schem at 0,18,0";
    let error = run(copies).unwrap_err();
    assert_eq!(error.line(), Some(3));
    assert_names(error, "edges");
    for step in ["", "tick 1", "expect 0,0,0 redstone_lamp"] {
        let interleaved = format!("load lamps.schem\n{step}\nload power.schem\n{step}");
        assert_names(run(&interleaved).unwrap_err(), "edges");
    }
}

#[test]
fn what_would_be_refused_is_not_written() {
    let layers = [Block::Lamp, Block::Dust, Block::RedstoneBlock];
    let mut circuit = Circuit::default();
    for (y, block) in (0..).zip(layers) {
        for index in 0..200 * 200 {
            circuit.set(BlockPos::new(index / 200, y, index % 200), block);
        }
    }
    let build = Build::capture(&circuit, &default(), circuit.bounds().unwrap());
    let error = build.to_bytes(BuildFormat::Schem).unwrap_err();
    assert!(matches!(error, BuildError::TooLarge(_)), "{error}");
}
