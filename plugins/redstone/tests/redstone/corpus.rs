//! Other people's builds and scenarios, found through `TICKWORK_CORPUS`.

mod exactness;
mod labels;
mod mojang;
mod recordings;
mod round_trip;
mod signs;
mod turning;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use bevy_tickwork_redstone::{
    Block, BlockClass, BlockPos, Build, BuildFormat, Circuit, Rules, Scenario, WarningKind,
};

use crate::warnings::{counted, surveyed};

fn corpus(path: &str) -> PathBuf {
    let root = env::var_os("TICKWORK_CORPUS").expect("TICKWORK_CORPUS should be set");
    Path::new(&root).join("redstone").join(path)
}

fn open(name: &str) -> Build {
    Build::open(corpus("builds").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = entries.flat_map(|path| {
        if path.is_dir() {
            files_under(&path)
        } else {
            vec![path]
        }
    });
    files.collect()
}

fn every_build() -> impl Iterator<Item = (String, Build)> {
    let mut files = files_under(&corpus("builds"));
    files.retain(|path| BuildFormat::of_path(path).is_some());
    assert!(files.len() >= 38, "only {} builds were found", files.len());
    files.into_iter().map(|path| {
        let name = path.display().to_string();
        let build = open(&name);
        (name, build)
    })
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_build_loads_and_is_written_back_whole() {
    for (name, build) in every_build() {
        let is_unknown = |kind| kind == WarningKind::Unknown;
        let unknown = build
            .warnings()
            .into_iter()
            .find(|it| is_unknown(it.kind()));
        assert_eq!(unknown, None, "{name}");

        let format = match build.rules() {
            Rules::Bedrock => BuildFormat::Mcstructure,
            _ => BuildFormat::Schem,
        };
        let again = Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap();
        assert_eq!(again.size(), build.size(), "{name}");
        assert_eq!(again.cells().len(), build.cells().len(), "{name}");
        let mut compared = std::collections::HashSet::new();
        for ((pos, was), (at, is)) in build.cells().zip(again.cells()) {
            assert_eq!(at, pos, "{name}");
            // Whether dust that connects to something would be a dot without it is not stored.
            if compared.insert((was, is)) {
                let (old, new) = (build.catalog().describe(was), again.catalog().describe(is));
                assert_eq!(is.state, was.state, "{name} at {pos}");
                assert!(
                    is.block == was.block || is.block.is_dust(),
                    "{name} at {pos}"
                );
                // Properties that a file left out are written with their defaults.
                let mut words = old.split(['[', ',', ']']);
                assert!(
                    words.all(|it| new.contains(it)),
                    "{name}: {old} became {new}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn sizes_and_counts_are_the_published_ones() {
    for (name, size, blocks) in [
        ("community/16-bit_divider.mcstructure", [10, 38, 20], 3_423),
        ("community/and.schem", [3, 2, 3], 9),
        ("community/multiplier8.schem", [62, 35, 24], 9_839),
        ("community/gol.litematic", [66, 133, 133], 570_906),
        ("java-structures/alu.nbt", [10, 14, 29], 943),
        ("java-structures/full-adder.nbt", [10, 5, 10], 59),
    ] {
        let build = open(name);
        assert_eq!(
            (build.size().to_array(), build.cells().len()),
            (size, blocks),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn saved_states_hold_for_a_hundred_ticks() {
    for (name, count) in [
        ("community/16-bit_divider.mcstructure", 1_584),
        ("community/8-bit_alu.mcstructure", 886),
        ("community/flip-flop.mcstructure", 6),
        ("java-structures/alu.nbt", 327),
    ] {
        let build = open(name);
        let saved: Vec<_> = build
            .cells()
            .filter(|(_, cell)| {
                let is_capacitor = cell.block.class() == Some(BlockClass::Capacitor);
                is_capacitor || cell.block.is_dust() || cell.block == Block::Lamp
            })
            .collect();
        assert_eq!(saved.len(), count, "{name}");

        let mut circuit = build.to_circuit();
        circuit.run(100);
        for (pos, cell) in saved {
            let found = circuit.get(pos).state;
            assert_eq!(found.active, cell.state.active, "{name} at {pos}");
            // No file holds the strength that reaches a lamp.
            if cell.block != Block::Lamp {
                assert_eq!(found.power, cell.state.power, "{name} at {pos}");
            }
        }
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn each_lever_of_the_divider_changes_it() {
    let mut resting = open("community/16-bit_divider.mcstructure").to_circuit();
    resting.run(100);
    let is_lever = |block| matches!(block, Block::Lever { .. });
    let levers: Vec<_> = resting.cells().filter(|it| is_lever(it.1.block)).collect();
    assert_eq!(levers.len(), 32);
    for (lever, _) in levers {
        let mut circuit = resting.clone();
        circuit.use_block(lever);
        circuit.run(20);
        let mut pairs = circuit.cells().zip(resting.cells());
        assert!(pairs.any(|(is, was)| is.0 != lever && is != was), "{lever}");
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn small_java_gates_meet_their_truth_tables() {
    let output = |name, levers: [(i32, i32, i32); 2], (x, y, z)| {
        let mut circuit: Circuit = open(name).to_circuit();
        [0, 1, 2, 3].map(|inputs: u8| {
            for (bit, (x, y, z)) in levers.into_iter().enumerate() {
                assert!(circuit.set_power(BlockPos::new(x, y, z), inputs >> bit & 1));
            }
            circuit.run(40);
            circuit.get(BlockPos::new(x, y, z)).state.power
        })
    };
    let and = output("community/and.schem", [(0, 0, 0), (2, 0, 0)], (1, 0, 2));
    assert_eq!(and, [0, 0, 0, 15]);
    let xor = output("java-structures/xor.nbt", [(0, 1, 0), (2, 1, 0)], (1, 1, 5));
    assert_eq!(xor, [0, 14, 14, 0]);
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn truth_and_timing_scenarios_pass() {
    for build in ["adder8", "multiplier8", "divider8", "cpu_fib"] {
        for kind in ["truth", "timing"] {
            let path = corpus(&format!("scenarios/{build}.{kind}.scenario"));
            let report = Scenario::open(&path).unwrap().run().unwrap();
            assert_eq!(report.failures().first(), None, "{}", path.display());
            assert!(report.met() > 0, "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn a_survey_of_every_build_finds_the_warnings_of_its_file() {
    for (name, build) in every_build() {
        let found = surveyed(&build.to_circuit(), build.catalog(), Some(&build));
        assert_eq!(found, counted(&build.warnings()), "{name}");
    }
}
