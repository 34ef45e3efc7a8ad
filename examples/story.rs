//! Plays any `.adv` or `.yarn` script, a `.yarnproject` or a folder: a visual novel with no Rust.
//!
//! Edit the script while it runs, and the story keeps its place. F12 opens the debugger.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    script::{StageLanguages, StageTheme},
};
use clap::Parser;
use example_common::{ExamplePlugins, Story};

/// Plays a story
#[derive(Parser, Resource, Clone)]
struct Args {
    /// A script, a .yarnproject, or a folder of scripts [default: the story in assets/]
    #[arg(value_parser = existing_path)]
    path: Option<PathBuf>,
    /// The label or node to start at
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// The font of the text; your system's fonts supply what it lacks
    #[arg(long, value_name = "FILE", value_parser = existing_path)]
    font: Option<PathBuf>,
    /// The folder of the save slots [default: one for this story, in your data folder]
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    #[command(flatten)]
    example: ExamplePlugins,
}

fn existing_path(path: &str) -> io::Result<PathBuf> {
    Path::new(path).canonicalize()
}

fn main() -> AppExit {
    let args = Args::parse();
    let mut app = App::new();
    Story::open(&mut app, args.path.as_deref());
    let pacing = PacingPlugin::new(PacingSettings::default().with_idle());
    app.add_plugins((args.example.clone(), TickworkPlugins.set(pacing)))
        .insert_resource(args)
        .add_systems(Startup, start_story)
        .run()
}

fn start_story(
    mut commands: Commands,
    args: Res<Args>,
    story: Res<Story>,
    assets: Res<AssetServer>,
    mut inspector: ResMut<Inspector>,
) {
    inspector.visible = false;
    inspector.select("Script");

    let chosen_slots = args.saves.as_ref().map(SaveSlots::new);
    if let Some(slots) = chosen_slots.or_else(|| story.save_slots()) {
        commands.insert_resource(slots);
    }
    let mut runner = ScriptRunner::new(assets.load_scripts([story.scripts.clone()]));
    if let Some(start) = &args.start {
        runner = runner.starting_at(start);
    }
    let tables = story.translations.iter().map(|table| assets.load(table));
    let languages = StageLanguages(tables.collect());
    let mut theme = StageTheme::default();
    if let Some(font) = args.font.clone() {
        theme = theme.with_font(assets.load::<Font>(font));
    }
    commands.spawn(Camera2d);
    commands.spawn((runner, ScriptStage::Full, theme, languages));
}
