//! The showcase's game, played from end to end with no window: its script, its snake and its lock.

#[path = "../../../examples/showcase/game/lock.rs"]
#[expect(dead_code, reason = "nothing is drawn")]
mod lock;

use bevy::prelude::*;
use bevy_tickwork::{
    TickSystems,
    prelude::*,
    script::ScriptWait,
    snake::{Level, Pilot, SnakeMap},
};

use crate::game::{Game, Tick};

const SCRIPT: &str = include_str!("../../../assets/game.adv");

/// How many ticks a line stays, and a mini-game lasts.
const READING: u64 = 16;
const MINI_GAME: u64 = 640;

#[derive(Component, Reflect)]
#[require(Respawnable)]
struct MiniGame(CommandToken);

pub fn new() -> Game {
    let mut game = Game::new(|app| {
        app.save_component::<MiniGame>()
            .add_script_command("arcade", open_arcade)
            .add_script_command("repair", open_repair)
            .add_timer_action("close", close)
            .add_timer_action("press", press)
            .add_systems(
                Tick,
                read.after(TickSystems::Timers).before(TickSystems::Scripts),
            );
    });
    let script = Script::compile([("game.adv", SCRIPT)]);
    let script = game.world().resource_mut::<Assets<Script>>().add(script);
    let story = (SaveId::new("story"), ScriptRunner::new(script));
    game.world().spawn(story);
    game
}

pub fn has_ended(game: &mut Game) -> bool {
    let world = game.world();
    let runner = world.query::<&ScriptRunner>().single(world);
    runner.is_ok_and(|runner| runner.wait() == ScriptWait::Finished)
}

fn read(mut runner: Single<&mut ScriptRunner>, tick: Res<GameTick>) {
    if !tick.get().is_multiple_of(READING) {
        return;
    }
    if runner.wait() == ScriptWait::Menu {
        runner.choose(1).expect("each menu should have two options");
    } else if runner.line().is_some() {
        runner.advance();
    }
}

fn mini_game(token: CommandToken) -> impl Bundle {
    let end = TimedEvent::after(Ticks(MINI_GAME)).run_named("close");
    (MiniGame(token), end)
}

fn open_arcade(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(14, 10);
    rules.levels = vec![Level::new(1, 220)];
    let settings = SnakeSettings::new(rules).with_pilots([Pilot::GREEDY]);
    commands.insert_resource(settings.with_seed(1));
    commands.trigger(SnakeCommand::Start);
    commands.spawn(mini_game(token));
    CommandProgress::Running
}

fn open_repair(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
    let circuit = lock::broken().expect("the plan should name real blocks");
    let mut lock = commands.spawn((mini_game(token), circuit));
    lock.start_timer(TimedEvent::every(1.0).run_named("press"));
    CommandProgress::Running
}

fn press(In(lock): In<Entity>, mut circuits: Query<&mut Circuit>) {
    if let Ok(mut circuit) = circuits.get_mut(lock) {
        lock::click_block(&mut circuit, BlockPos::new(0, 1, 6));
    }
}

fn close(In(entity): In<Entity>, mut commands: Commands, game: Single<&MiniGame>) {
    commands.trigger(FinishCommand(game.0));
    commands.trigger(SnakeCommand::Stop);
    commands.entity(entity).despawn();
}
