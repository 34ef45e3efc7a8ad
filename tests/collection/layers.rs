//! The folders of each crate are its layers, and imports run one way.

mod cycles;
mod source;
mod style;

use std::path::{Path, PathBuf};

use source::{Crate, Segments, Target};

const PLUGINS: [&str; 5] = ["timers", "pacing", "snake", "script", "redstone"];

/// The crates whose modules are not layers, but must not form cycles either.
const OTHER_CRATES: [&str; 6] = [
    "plugins/core/src/lib.rs",
    "plugins/inspector/src/lib.rs",
    "plugins/redstone/src/bin/tickwork-redstone/main.rs",
    "plugins/script/src/bin/tickwork-script/main.rs",
    "examples/multiplayer/main.rs",
    "examples/showcase/main.rs",
];

/// The parts of Bevy that know nothing of a `World`.
const PLAIN_BEVY: [&str; 7] = [
    "color", "log", "math", "platform", "reflect", "tasks", "utils",
];

/// It reads the wall clock only to report how long a scenario took.
const TIMED_MODULE: &str = "scenario::run";

/// A layer uses only itself and those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Layer {
    Model,
    Ecs,
    View,
    Editor,
    /// The crate root and its prelude, which gather all the others.
    Root,
}

impl Layer {
    fn of(module: &[String]) -> Self {
        match module.first().map(String::as_str) {
            None | Some("prelude") => Self::Root,
            Some("editor") => Self::Editor,
            Some("view") => Self::View,
            Some("ecs") => Self::Ecs,
            Some(_) => Self::Model,
        }
    }

    /// The layer of something outside the crate.
    fn of_external(path: &Segments, core: &Crate) -> Self {
        let segments: Vec<_> = path.iter().map(String::as_str).collect();
        match segments[..] {
            [.., "Instant" | "SystemTime", "now"] => Self::Ecs,
            ["bevy", part, ..] if PLAIN_BEVY.contains(&part) => Self::Model,
            ["bevy", ..] => Self::Ecs,
            ["bevy_tickwork_core", _, ..] => match core.resolve(&[], &path[1..]) {
                Target::Module(module) if Self::of(&module) != Self::Model => Self::Ecs,
                _ => Self::Model,
            },
            _ => Self::Model,
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn library_root(name: &str) -> PathBuf {
    repository().join(format!("plugins/{name}/src/lib.rs"))
}

/// Describes each use of a later layer by an earlier one.
fn backward_uses(source: &Crate) -> Vec<String> {
    let core = Crate::read(&library_root("core"));
    let mut found = Vec::new();
    for (user, target) in source.dependencies() {
        let (layer, used) = match &target {
            Target::Module(module) if module.is_empty() => (Layer::Root, "lib.rs".to_owned()),
            Target::Module(module) => (Layer::of(module), module.join("::")),
            Target::External(path) => (Layer::of_external(path, &core), path.join("::")),
        };
        let is_stopwatch = user.join("::") == TIMED_MODULE && used.ends_with("Instant::now");
        if layer > Layer::of(user) && !is_stopwatch {
            found.push(format!("`{}` uses `{used}`", user.join("::")));
        }
    }
    found
}

/// Fails with what `check` finds in the crates at `roots`.
fn assert_none(roots: impl Iterator<Item = PathBuf>, check: fn(&Crate) -> Vec<String>) {
    let mut report = Vec::new();
    for root in roots {
        let name = root.strip_prefix(repository()).unwrap().display();
        for finding in check(&Crate::read(&root)) {
            report.push(format!("{name}: {finding}"));
        }
    }
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}

#[test]
fn no_layer_uses_a_later_one() {
    assert_none(PLUGINS.into_iter().map(library_root), backward_uses);
}

#[test]
fn no_modules_form_a_cycle() {
    let plugins = PLUGINS.into_iter().map(library_root);
    let others = OTHER_CRATES.into_iter().map(|root| repository().join(root));
    assert_none(plugins.chain(others), cycles::find);
}

#[test]
fn the_minimal_examples_use_only_published_crates() {
    for plugin in PLUGINS {
        let file = repository().join(format!("examples/minimal_{plugin}.rs"));
        for (_, target) in Crate::read(&file).dependencies() {
            let Target::External(path) = target else {
                continue;
            };
            let root = path[0].as_str();
            let is_crate =
                root.starts_with(char::is_lowercase) && !root.ends_with(char::is_numeric);
            assert!(
                !is_crate || ["bevy", "bevy_tickwork", "clippy", "std"].contains(&root),
                "minimal_{plugin} uses `{root}`, which a new project lacks"
            );
        }
    }
}

#[test]
fn a_model_that_uses_the_ecs_or_a_view_is_found() {
    let cases = [
        ("use bevy::prelude::*;", "bevy::prelude"),
        (
            "use bevy::{math::Vec3, ecs::world::World};",
            "bevy::ecs::world::World",
        ),
        (
            "#[derive(bevy::prelude::Component)] struct Board;",
            "bevy::prelude::Component",
        ),
        (
            "use bevy_tickwork_core::WakeRequests;",
            "bevy_tickwork_core::WakeRequests",
        ),
        (
            "use std::time::Instant; fn seed() { Instant::now(); }",
            "std::time::Instant::now",
        ),
        ("use crate::Settings;", "ecs"),
        (
            "fn draw() { println!(\"{}\", super::view::WIDTH); }",
            "view",
        ),
    ];
    for (model, used) in cases {
        let source = Crate::from_text(&format!(
            "mod model {{ {model} }}
            mod ecs {{ use bevy::prelude::*; use crate::model; pub struct Settings; }}
            mod view {{ use crate::Settings; pub const WIDTH: u32 = 1; }}
            pub use ecs::Settings;"
        ));
        assert_eq!(backward_uses(&source), [format!("`model` uses `{used}`")]);
    }
}

#[test]
fn a_cycle_is_found_at_any_depth_and_through_re_exports() {
    let source = Crate::from_text(
        "mod sim {
            pub struct Circuit;
            pub use graph::Graph;
            mod graph { use super::{Circuit, wiring::trace}; pub struct Graph; }
            mod wiring { pub mod trace { use crate::sim::Graph; } }
        }",
    );
    assert_eq!(
        cycles::find(&source),
        ["`sim::graph` uses `sim::wiring::trace`, `sim::wiring::trace` uses `sim::graph`"]
    );
}
