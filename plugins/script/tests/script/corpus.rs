//! Yarn Spinner's own tests and two published games, found through `TICKWORK_CORPUS`.

mod failures;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use bevy_tickwork_script::{ResumePlace, Script, ScriptCompiler};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use yarnspinner::prelude::{DialogueEvent, YarnLibrary};

use crate::{
    peer,
    reader::{END, Reader, program},
};

const YARN_3_GAME: &str = "yarn-games/LWCoding+wild-space";
const YARN_2_GAME: &str = "yarn-games/Some-Bevy-Jam-7-Team+jam";
const WALKS: u64 = 1000;
const MAX_STEPS: usize = 300;

fn corpus(path: &str) -> PathBuf {
    let root = env::var_os("TICKWORK_CORPUS").expect("TICKWORK_CORPUS should be set");
    Path::new(&root).join("script").join(path)
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(corpus(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// A game, and the places that its walks start from.
struct Game {
    script: Script,
    nodes: Vec<String>,
    /// What its scripts compare `get_current_objective()` with.
    objectives: Vec<String>,
}

impl Game {
    fn open(folder: &str) -> Self {
        let script = ScriptCompiler::default().read([corpus(folder)]).unwrap();
        let program = program(&script);
        let uses = program
            .files()
            .flat_map(|(_, text)| text.split("objective() == \"").skip(1));
        let objectives = uses.filter_map(|rest| rest.split('"').next()).chain([""]);
        Self {
            nodes: program.sections().map(str::to_owned).collect(),
            objectives: objectives.map(str::to_owned).collect(),
            script,
        }
    }

    /// A reader at a random node, that node and objective, and the walk's choices to come.
    fn start(&self, seed: u64) -> (Reader, [&str; 2], Xoshiro256PlusPlus) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let start =
            [&self.nodes, &self.objectives].map(|names| names.choose(&mut rng).unwrap().as_str());
        let mut reader = Reader::of(&self.script);
        reader.vm.seed(seed);
        reader.vm.jump_to(start[0]).unwrap();
        reader.host_text = start[1].into();
        (reader, start, rng)
    }

    /// What a walk shows. With a `save_chance`, it now and then goes on from a save in a new VM.
    fn walk(&self, seed: u64, save_chance: f64) -> Vec<String> {
        let (mut reader, _, mut choices) = self.start(seed);
        let mut saves = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let mut seen = Vec::new();
        while seen.len() < MAX_STEPS && !reader.is_over() {
            reader.look();
            if saves.random_bool(save_chance) {
                let save = reader.save();
                reader = Reader {
                    host_text: reader.host_text,
                    ..Reader::of(&self.script)
                };
                assert_eq!(reader.load(&save), ResumePlace::Exact, "seed {seed}");
            }
            seen.push(reader.look());
            reader.pass(choices.random_range(0..840));
        }
        seen
    }
}

#[cfg(feature = "cli")]
#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn every_plan_passes() {
    let plans = [
        files("yarn-tests", "testplan"),
        files("yarn-tests/TestCases", "testplan"),
    ]
    .concat();
    let scripts: Vec<_> = plans
        .iter()
        .map(|plan| plan.with_extension("yarn"))
        .collect();
    let arguments = scripts.iter().map(|script| script.to_str().unwrap());
    let arguments: Vec<_> = ["test"].into_iter().chain(arguments).collect();
    let (code, printed) = crate::cli::run(Path::new("."), &arguments);
    assert!(
        code == 0 && printed.contains("33 passed, 0 failed"),
        "{printed}"
    );
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn saving_and_restoring_changes_no_walk() {
    for folder in [YARN_3_GAME, YARN_2_GAME] {
        let game = Game::open(folder);
        let mut steps = 0;
        for seed in 0..WALKS {
            let expected = game.walk(seed, 0.0);
            let chance = (2.0 / expected.len() as f64).min(1.0);
            assert_eq!(game.walk(seed, chance), expected, "{folder}, seed {seed}");
            steps += expected.len();
        }
        assert!(steps > 3000, "{folder} showed only {steps} steps");
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn the_yarn_2_game_reads_as_in_the_yarnspinner_crate() {
    let library = |objective: &str| {
        let mut library = YarnLibrary::standard_library();
        let objective = objective.to_owned();
        library.add_function("get_current_objective", move || objective.clone());
        library
    };
    let game = Game::open(YARN_2_GAME);
    let compiled = peer::compile(program(&game.script).files(), library(""));
    for seed in 0..WALKS {
        let (_, [node, objective], mut choices) = game.start(seed);
        let mut dialogue = peer::start(&compiled, library(objective), node);
        let mut seen = Vec::new();
        while seen.len() < MAX_STEPS && seen.last().is_none_or(|last| last != END) {
            for event in dialogue.continue_().unwrap() {
                let mut offered = Vec::new();
                seen.push(match event {
                    DialogueEvent::Line(line) => line.text,
                    DialogueEvent::Command(command) => format!("<<{}>>", command.raw),
                    DialogueEvent::DialogueComplete => END.into(),
                    DialogueEvent::Options(options) => {
                        offered.extend(
                            options
                                .iter()
                                .filter(|option| option.is_available)
                                .map(|option| option.id),
                        );
                        let items = options.iter().map(|option| {
                            format!(
                                "{}{}",
                                if option.is_available { "" } else { "~" },
                                option.line.text
                            )
                        });
                        format!("[{}]", items.collect::<Vec<_>>().join("|"))
                    }
                    _ => continue,
                });
                let roll = choices.random_range(0..840_usize);
                if !offered.is_empty() {
                    dialogue
                        .set_selected_option(offered[roll % offered.len()])
                        .unwrap();
                }
            }
        }
        seen.truncate(MAX_STEPS);
        assert_eq!(game.walk(seed, 0.0), seen, "from {node}, seed {seed}");
    }
}

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn valid_scripts_get_no_warning_from_the_compiler() {
    let plans = files("yarn-tests/TestCases", "testplan");
    let scripts = plans.iter().map(|plan| plan.with_extension("yarn"));
    for path in scripts.chain([YARN_3_GAME, YARN_2_GAME].map(corpus)) {
        let script = ScriptCompiler::default().read([&path]).unwrap();
        let mut found = script.diagnostics().to_vec();
        found.retain(|diagnostic| !diagnostic.message().starts_with("there is no node"));
        assert_eq!(found, [], "{}", path.display());
    }
}
