//! The `game` tab: *Left Luggage*, a short game that joins all five plugins.
//!
//! The script, `assets/game.adv`, is in charge. `do arcade` and `do repair` each run a system that
//! opens a mini-game and holds the script. The mini-game leaves its result in the script's
//! variables, and lets it go on. Read this file, then [`arcade`], [`repair`] and [`saving`].
//!
//! Nothing here mentions pacing. While the player reads, no plugin asks for a frame, so the app
//! sleeps. And what is saved can be rewound: the systems that decide things between ticks need only
//! wait while [`game_is_held`].

mod arcade;
mod lock;
mod repair;
mod saving;

use bevy::prelude::*;
use bevy_tickwork::prelude::*;

use crate::{Tab, shell::FillsContent};

pub const CONTROLS: &str = "Click or Space: go on    Arrows, Enter or 1-9: choose    Backspace: back    \
    F8: save, at any moment    F9: load";

/// The entity that runs and shows the script.
#[derive(Component)]
struct GameScript;

/// The state of the mini-game that is open.
#[derive(Component, Reflect)]
#[type_path = "left_luggage"]
#[require(Respawnable)]
struct MiniGame {
    /// Names the command that the script waits for.
    token: CommandToken,
    is_over: bool,
}

impl MiniGame {
    fn new(token: CommandToken) -> Self {
        let is_over = false;
        Self { token, is_over }
    }

    /// Ends it, and gives the timer that lets the script go on after `seconds`.
    fn end_after(&mut self, seconds: f64) -> TimedEvent {
        self.is_over = true;
        let token = self.token;
        TimedEvent::after(seconds).trigger(move |_| FinishCommand(token))
    }
}

/// Shows a [`MiniGame`], and goes with it. It is built whenever one is spawned, by a load too.
#[derive(Component)]
#[relationship(relationship_target = Scenery)]
#[require(Unsaved, FillsContent)]
struct SceneryOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = SceneryOf, linked_spawn)]
struct Scenery(Vec<Entity>);

pub fn plugin(app: &mut App) {
    app.save_component::<MiniGame>()
        .add_plugins((arcade::plugin, repair::plugin, saving::plugin))
        .add_systems(OnEnter(Tab::Game), (start_story, saving::resume).chain())
        .add_systems(
            OnExit(Tab::Game),
            (saving::suspend, close_mini_game, end_story).chain(),
        )
        .add_systems(Update, follow_script.after(ScriptSystems::Run));
}

fn start_story(mut commands: Commands, assets: Res<AssetServer>, mut kept: Local<Handle<Script>>) {
    // Kept loaded, so that the game is back at once when its tab is.
    *kept = assets.load("game.adv");
    commands.spawn((
        Name::new("Left Luggage"),
        SaveId::new("story"),
        GameScript,
        ScriptRunner::new(kept.clone()),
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

fn close_mini_game(mut commands: Commands, games: Query<Entity, With<MiniGame>>) {
    commands.trigger(SnakeCommand::Stop);
    for game in &games {
        commands.entity(game).despawn();
    }
}

/// Grows and shrinks once, to draw the eye to a UI node.
fn pulse() -> Tween {
    let grow = Tween::ui_scale().from(Vec2::ONE).to(Vec2::splat(1.15), 0.1);
    grow.ease(EaseFunction::QuadraticOut).yoyo()
}
