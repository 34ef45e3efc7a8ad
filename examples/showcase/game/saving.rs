//! One file for the whole game. Each plugin's save is a field of it.

use std::path::PathBuf;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_tickwork::{data_dir, prelude::*, script::ScriptSave};
use example_common::{palette, widgets::label};
use serde::{Deserialize, Serialize};

use super::{
    GameScript, MiniGameSave, close_mini_game,
    repair::{Countdown, Lock},
};
use crate::Tab;

#[derive(Resource, Serialize, Deserialize, Clone)]
pub struct GameSave {
    script: ScriptSave,
    mini_game: MiniGameSave,
}

impl SaveFile for GameSave {
    const KIND: &str = "left-luggage";
    const VERSION: u32 = 2;
    /// Each plugin's save reads its own earlier versions.
    const COMPATIBLE_SINCE: u32 = 1;
}

#[derive(Component)]
struct Notice;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            save.pipe(show_notice)
                .run_if(input_just_pressed(KeyCode::F8)),
            load.pipe(show_notice)
                .run_if(input_just_pressed(KeyCode::F9)),
        )
            .chain()
            .before(ScriptSystems::Run)
            .run_if(in_state(Tab::Game)),
    );
}

fn capture(world: &mut World) -> Result<GameSave> {
    let mut story = world.query_filtered::<(&ScriptRunner, &ScriptVariables), With<GameScript>>();
    let mut locks = world.query_filtered::<&Circuit, With<Lock>>();
    let (runner, variables) = story.single(world)?;
    let circuit = locks.single(world).ok().map(Circuit::snapshot);
    let timers = SavedTimers::capture_where(world, |timer| timer.contains::<Countdown>())?;
    Ok(GameSave {
        script: runner.save(variables)?,
        mini_game: MiniGameSave {
            snake: world.get_resource::<SnakeSession>().map(SnakeSession::save),
            timers: circuit.is_some().then_some(timers),
            circuit,
        },
    })
}

fn restore(world: &mut World, save: GameSave) -> Result {
    world.run_system_cached(close_mini_game)?;
    world.insert_resource(save.mini_game);
    let mut story = world.query_filtered::<&mut ScriptRunner, With<GameScript>>();
    story.single_mut(world)?.load(save.script);
    Ok(())
}

fn path() -> Result<PathBuf> {
    let folder = data_dir("bevy_tickwork").ok_or("there is no home folder")?;
    Ok(folder.join("left-luggage.ron"))
}

fn save(world: &mut World) -> Result<&'static str> {
    capture(world)?.save(path()?)?;
    Ok("Saved")
}

fn load(world: &mut World) -> Result<&'static str> {
    match GameSave::load(path()?) {
        Err(error) if error.is_missing_file() => Ok("Nothing is saved yet"),
        save => {
            restore(world, save?)?;
            Ok("Loaded")
        }
    }
}

/// Keeps the game in memory while another tab is shown.
pub fn suspend(world: &mut World) {
    if let Ok(save) = capture(world) {
        world.insert_resource(save);
    }
}

/// Goes on with the game that [`suspend`] kept, if there is one.
pub fn resume(world: &mut World) -> Result {
    match world.remove_resource::<GameSave>() {
        Some(save) => restore(world, save),
        None => Ok(()),
    }
}

fn show_notice(
    In(outcome): In<Result<&'static str>>,
    mut commands: Commands,
    notices: Query<Entity, With<Notice>>,
) {
    let (text, color, seconds) = match outcome {
        Ok(message) => (message.to_owned(), palette::GREEN, 1.5),
        Err(error) => (format!("left-luggage.ron: {error}"), palette::RED, 8.0),
    };
    for notice in &notices {
        commands.entity(notice).despawn();
    }
    commands.spawn((
        Notice,
        label(text.lines().next().unwrap_or_default(), 18.0, color),
        TextBackgroundColor(palette::SURFACE),
        Node {
            left: px(16),
            top: px(56),
            max_width: percent(50),
            ..default()
        },
        GlobalZIndex(100),
        Tween::text_alpha()
            .to(0.0, 0.3)
            .delayed(seconds)
            .then_despawn(),
        DespawnOnExit(Tab::Game),
    ));
}
