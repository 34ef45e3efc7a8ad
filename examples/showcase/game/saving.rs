//! Saving and loading the whole game, and keeping it while another tab is shown.

mod notice;
mod version_1;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tickwork::{data_dir, prelude::*};

use crate::Tab;

#[derive(Resource)]
struct Suspended(SavedGame);

pub fn plugin(app: &mut App) {
    app.add_plugins((notice::plugin, version_1::plugin))
        .add_systems(Update, save_or_load.run_if(in_state(Tab::Game)));
}

fn folder() -> PathBuf {
    data_dir("bevy_tickwork").unwrap_or_default()
}

fn save_or_load(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>) {
    let path = || folder().join("left-luggage.game.ron");
    if keys.just_pressed(KeyCode::F8) {
        commands.save_game(path());
    } else if keys.just_pressed(KeyCode::F9) {
        commands.load_game(path());
    }
}

pub fn suspend(world: &mut World) -> Result {
    let saved = SavedGame::capture(world).with_severity(Severity::Error)?;
    world.insert_resource(Suspended(saved));
    Ok(())
}

pub fn resume(world: &mut World) {
    if let Some(Suspended(saved)) = world.remove_resource() {
        world.commands().restore_game(saved);
    }
}
