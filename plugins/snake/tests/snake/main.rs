//! The rules, bots and files on their own, then the plugin in a headless app.

mod bots;
mod commands;
mod files;
mod playing;
mod recordings;
mod reference;
mod rules;
mod saving;
mod scenes;
mod scores;
mod snapshots;
#[cfg(feature = "view")]
mod view;

use std::{iter, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{Wake, WakeRequests};
use bevy_tickwork_snake::{prelude::*, *};
use proptest::test_runner::{Config, RngSeed};

const TICK: Duration = Duration::from_millis(10);

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default()
    }
}

fn squares(places: &[(u16, u16)]) -> Vec<Square> {
    places.iter().map(|&(x, y)| Square::new(x, y)).collect()
}

/// A body as Battlesnake lists it, with the stacked segments repeated.
fn segments(board: &Board, snake: usize) -> Vec<Square> {
    let state = &board.snakes()[snake];
    let stacked = iter::repeat_n(state.tail(), state.pending_growth());
    board.body(snake).chain(stacked).collect()
}

fn modern_on(width: u16, height: u16) -> SnakeRules {
    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(width, height);
    rules
}

/// Records `bot` steering every snake, for that many moves or to the end of the game.
fn record(replay: &mut Replay, mut bot: impl SnakeBot, moves: usize) {
    for _ in 0..moves {
        let board = replay.board();
        if board.outcome().is_some() {
            break;
        }
        let headings: Vec<_> = board
            .snakes()
            .iter()
            .enumerate()
            .map(|(index, snake)| {
                if snake.is_alive() {
                    bot.choose(board, index)
                } else {
                    snake.heading()
                }
            })
            .collect();
        replay.record(&headings);
    }
}

/// A headless app in which every update is one tick.
#[derive(Deref, DerefMut)]
struct TestApp(App);

impl TestApp {
    fn new(settings: SnakeSettings) -> Self {
        Self::with(settings, ())
    }

    fn with<M>(settings: SnakeSettings, plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, SnakePlugin::default()))
            .add_plugins(plugins)
            .insert_resource(settings)
            .insert_resource(Time::<Fixed>::from_duration(TICK))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        app.finish();
        app.update();
        Self(app)
    }

    fn started(settings: SnakeSettings) -> Self {
        let mut app = Self::new(settings);
        app.command(SnakeCommand::Start);
        app
    }

    fn command(&mut self, command: SnakeCommand) {
        self.world_mut().trigger(command);
        self.world_mut().flush();
    }

    fn steer(&mut self, heading: Heading) {
        self.command(SnakeCommand::Steer { snake: 0, heading });
    }

    fn tick(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.update();
        }
    }

    fn tick_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..5000 {
            self.update();
            if is_done(self) {
                return;
            }
        }
        panic!("it never happened");
    }

    fn next_move(&mut self) -> Heading {
        let moves = self.board().moves();
        self.tick_until(|app| app.board().moves() > moves);
        self.board().snakes()[0].heading()
    }

    fn state(&self) -> SnakeState {
        **self.world().resource::<State<SnakeState>>()
    }

    fn session(&self) -> &SnakeSession {
        self.world().resource()
    }

    fn board(&self) -> &Board {
        self.session().board()
    }

    fn scores(&self) -> &SnakeScores {
        self.world().resource()
    }

    fn settings(&mut self) -> Mut<'_, SnakeSettings> {
        self.world_mut().resource_mut()
    }

    fn wakes(&self) -> Vec<Wake> {
        let requests = self.world().resource::<WakeRequests>().to_vec();
        requests.iter().map(|request| request.wake).collect()
    }

    fn log_events<E: Event + Clone>(&mut self) {
        self.insert_resource(EventLog::<E>(Vec::new()))
            .add_observer(|event: On<E>, mut events: ResMut<EventLog<E>>| {
                events.0.push(E::clone(&event));
            });
    }

    fn events<E: Event>(&self) -> &[E] {
        &self.world().resource::<EventLog<E>>().0
    }
}

#[derive(Resource)]
struct EventLog<E: Event>(Vec<E>);

/// One row, full of food: a snake that just goes on eats all five pieces, and so fills the board.
fn corridor() -> SnakeSettings {
    let mut rules = SnakeRules::modern();
    rules.map = "########\n########\n........\n########".parse().unwrap();
    rules.start = Start::At {
        head: Square::new(2, 2),
        heading: Heading::Right,
    };
    rules.food = 5;
    SnakeSettings::new(rules).with_seed(1)
}
