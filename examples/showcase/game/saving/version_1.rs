//! Opens the file that release 0.1 saved, if there is no later one.
//!
//! Its script opens its mini-game afresh, and the saved state is then put into that.

use bevy::prelude::*;
use bevy_tickwork::{
    GameLoadFailed, prelude::*, redstone::CircuitSnapshot, script::ScriptSave, snake::SnakeSave,
};
use serde::{Deserialize, Serialize};

use super::{folder, notice::Notice};
use crate::game::{GameScript, MiniGame, close_mini_game};

#[derive(Serialize, Deserialize)]
struct GameSave {
    script: ScriptSave,
    mini_game: MiniGameSave,
}

#[derive(Resource, Serialize, Deserialize)]
struct MiniGameSave {
    snake: Option<SnakeSave>,
    circuit: Option<CircuitSnapshot>,
    /// The countdown, on an entity named `Countdown`.
    timers: Option<SavedTimers>,
}

impl SaveFile for GameSave {
    const KIND: &str = "left-luggage";
    const VERSION: u32 = 1;
}

pub fn plugin(app: &mut App) {
    app.add_observer(load).add_observer(fill_mini_game);
}

fn load(
    failed: On<GameLoadFailed>,
    mut commands: Commands,
    mut runner: Single<&mut ScriptRunner, With<GameScript>>,
) {
    if !failed.error.is_missing_file() {
        return;
    }
    let notice = match GameSave::load(folder().join("left-luggage.ron")) {
        Ok(GameSave { script, mini_game }) => {
            commands.run_system_cached(close_mini_game);
            if mini_game.snake.is_some() || mini_game.circuit.is_some() {
                commands.insert_resource(mini_game);
            }
            runner.load(script);
            Notice::Done("Loaded")
        }
        Err(error) if error.is_missing_file() => Notice::Done("Nothing is saved yet"),
        Err(error) => Notice::Problem(format!("left-luggage.ron: {error}")),
    };
    commands.trigger(notice);
}

fn fill_mini_game(added: On<Add, MiniGame>, mut commands: Commands) {
    let game = added.entity;
    commands.queue(move |world: &mut World| -> Result {
        let Some(saved) = world.remove_resource::<MiniGameSave>() else {
            return Ok(());
        };
        if let Some(snake) = saved.snake {
            world.trigger(SnakeCommand::Load(Box::new(snake)));
        }
        if let Some(snapshot) = saved.circuit {
            let parts = (Circuit::restore(&snapshot), Name::new("Countdown"));
            world.entity_mut(game).insert(parts);
        }
        match saved.timers {
            Some(timers) => timers.restore(world).with_severity(Severity::Error),
            None => Ok(()),
        }
    });
}
