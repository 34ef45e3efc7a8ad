//! The `game` tab: *Left Luggage*, a short game that joins all five plugins.
//!
//! The script, `assets/game.adv`, is in charge. `do arcade` and `do repair` each run a system that
//! opens a mini-game and holds the script. The mini-game leaves its result in the script's
//! variables, and lets it go on. Read this file, then [`arcade`], [`repair`] and [`saving`].
//!
//! Nothing here mentions pacing. While the player reads, no plugin asks for a frame, so the app
//! sleeps.

mod arcade;
mod lock;
mod repair;
mod saving;

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, redstone::CircuitSnapshot, snake::SnakeSave};
use serde::{Deserialize, Serialize};

use crate::{Tab, shell::FillsContent};

pub const CONTROLS: &str = "Click or Space: go on    Arrows, Enter or 1-9: choose    Backspace: back    \
    F8: save, at any moment    F9: load";

/// The entity that runs and shows the script.
#[derive(Component)]
struct GameScript;

/// Part of the mini-game that is open.
#[derive(Component, Default)]
struct MiniGame;

/// The state of a mini-game. A script that was saved during a command resumes that command,
/// which takes its state from here.
#[derive(Resource, Serialize, Deserialize, Clone, Default)]
struct MiniGameSave {
    snake: Option<SnakeSave>,
    circuit: Option<CircuitSnapshot>,
    timers: Option<SavedTimers>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<MiniGameSave>()
        .add_plugins((arcade::plugin, repair::plugin, saving::plugin))
        .add_systems(OnEnter(Tab::Game), (start_story, saving::resume).chain())
        .add_systems(
            OnExit(Tab::Game),
            (saving::suspend, close_mini_game, end_story).chain(),
        )
        .add_systems(Update, follow_script.after(ScriptSystems::Run));
}

fn start_story(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Name::new("Left Luggage"),
        GameScript,
        ScriptRunner::new(assets.load("game.adv")),
        ScriptStage::Full,
        FillsContent,
    ));
}

fn end_story(mut commands: Commands, story: Single<Entity, With<GameScript>>) {
    commands.entity(*story).despawn();
}

/// A mini-game lasts as long as the script waits for it, however that wait ends.
fn follow_script(
    mut commands: Commands,
    story: Single<(&ScriptRunner, &mut Visibility), With<GameScript>>,
    mut inspector: ResMut<Inspector>,
) {
    let (runner, mut visibility) = story.into_inner();
    if runner.wait() == ScriptWait::Host {
        // A hidden stage takes no keys.
        visibility.set_if_neq(Visibility::Hidden);
    } else if visibility.set_if_neq(Visibility::Inherited) {
        commands.run_system_cached(close_mini_game);
        inspector.select("Script");
    }
}

fn close_mini_game(mut commands: Commands, parts: Query<Entity, With<MiniGame>>) {
    commands.trigger(SnakeCommand::Stop);
    for part in &parts {
        commands.entity(part).despawn();
    }
}

/// The last step of a mini-game's closing effect.
fn return_to_story() -> Tween {
    fn finish_command(mut runner: Single<&mut ScriptRunner, With<GameScript>>) {
        // A mini-game that was closed early never gets here.
        runner.forget_unfinished_commands();
        runner.finish_command();
    }
    Tween::run(|world, _| world.commands().run_system_cached(finish_command))
}

/// Grows and shrinks once, to draw the eye to a UI node.
fn pulse() -> Tween {
    let grow = Tween::ui_scale().from(Vec2::ONE).to(Vec2::splat(1.15), 0.1);
    grow.ease(EaseFunction::QuadraticOut).yoyo()
}
