//! The `script` tab: the story in `assets/story`, or the script named on the command line.

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, script::StageLanguages};
use example_common::Story;

use crate::{Tab, shell::FillsContent};

pub const CONTROLS: &str = "Click or Space: go on    Arrows, Enter or 1-9: choose    Backspace: back    \
    B backlog    A auto    K skip    S save    L load    T language    Esc: hide text";

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Tab::Script), start_story)
        .add_systems(OnExit(Tab::Script), |mut commands: Commands| {
            commands.remove_resource::<SaveSlots>();
        });
}

fn start_story(mut commands: Commands, story: Res<Story>, assets: Res<AssetServer>) {
    if let Some(slots) = story.save_slots() {
        commands.insert_resource(slots);
    }
    let tables = story.translations.iter().map(|table| assets.load(table));
    commands.spawn((
        Name::new("Story"),
        ScriptRunner::new(assets.load_scripts([story.scripts.clone()])),
        ScriptStage::Full,
        StageLanguages(tables.collect()),
        FillsContent,
        DespawnOnExit(Tab::Script),
    ));
}
