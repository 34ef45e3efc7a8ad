//! A random game of all the plugins is saved at a random tick. Loaded into a fresh app or into the
//! running one, at any frame rate, it goes on exactly as if it had never been interrupted.

mod game;
mod observers;
mod rewinding;
mod scenes;

use std::{env, ops::Range, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use self::observers::Transcript;

const TICKS: u64 = 240;

/// Where in a frame, or a tick, a game is saved or loaded.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Moment {
    BetweenFrames,
    Update,
    Last,
}

/// What a test has asked the app to do next.
#[derive(Resource, Default)]
struct Errand {
    moment: Option<Moment>,
    /// A save's text: what to load if there is one, and else where to put one.
    text: Option<String>,
}

struct Run(App);

impl Run {
    fn new(mut app: App, frames_per_second: f64) -> Self {
        let frame = Duration::from_secs_f64(1.0 / frames_per_second);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .init_resource::<Errand>()
            .add_systems(Update, |world: &mut World| {
                run_errand(world, Moment::Update);
            })
            .add_systems(Last, |world: &mut World| run_errand(world, Moment::Last));
        app.finish();
        app.update();
        Self(app)
    }

    fn tick(&self) -> u64 {
        self.0.world().resource::<GameTick>().get()
    }

    fn run_until(&mut self, tick: u64) {
        while self.tick() < tick {
            self.0.update();
        }
    }

    fn errand(&mut self, moment: Moment, text: Option<String>) -> Option<String> {
        let moment = Some(moment);
        self.0.insert_resource(Errand { moment, text });
        run_errand(self.0.world_mut(), Moment::BetweenFrames);
        if self.0.world().resource::<Errand>().moment.is_some() {
            self.0.update();
        }
        self.0.world_mut().resource_mut::<Errand>().text.take()
    }

    /// The lines of the ticks after `start`, up to the end of the game.
    fn finish(&mut self, start: u64) -> Vec<(u64, String)> {
        self.run_until(TICKS);
        let transcript = self.0.world().resource::<Transcript>();
        transcript.between(start, TICKS)
    }
}

fn run_errand(world: &mut World, now: Moment) {
    let mut errand = world.resource_mut::<Errand>();
    if errand.moment.take_if(|moment| *moment == now).is_none() {
        return;
    }
    if let Some(text) = errand.text.take() {
        SavedGame::from_text(&text).unwrap().restore(world).unwrap();
        world.insert_resource(Transcript::default());
    } else {
        let text = SavedGame::capture(world).unwrap().to_text().unwrap();
        world.resource_mut::<Errand>().text = Some(text);
    }
}

/// `TICKWORK_CASES` asks for another number of games than the `usual` one.
fn seeds(usual: u64) -> Range<u64> {
    0..env::var("TICKWORK_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

#[track_caller]
fn assert_same(found: &[(u64, String)], expected: &[(u64, String)], case: &str) {
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found, expected, "{case}");
    }
    assert_eq!(found.len(), expected.len(), "{case}");
}

fn check(seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut rates = [30.0, 60.0, 144.0];
    rates.shuffle(&mut random);
    let moments = [Moment::BetweenFrames, Moment::Update, Moment::Last];
    let [saving, loading] = [(); 2].map(|()| moments[random.random_range(0..moments.len())]);

    let mut running = Run::new(game::new(seed), rates[0]);
    running.run_until(random.random_range(0..TICKS - 40));
    let text = running.errand(saving, None).unwrap();
    let tick = SavedGame::from_text(&text).unwrap().tick();
    let case = |name| format!("seed {seed}, saved after tick {tick}: {name}");

    let mut uninterrupted = Run::new(game::new(seed), rates[1]);
    assert_same(&running.finish(0), &uninterrupted.finish(0), &case("saved"));
    let expected = uninterrupted.finish(tick);

    for _ in 0..random.random_range(1..=3) {
        running.errand(loading, Some(text.clone()));
    }
    assert_same(&running.finish(tick), &expected, &case("running app"));

    let mut fresh = Run::new(game::new(seed), rates[2]);
    fresh.run_until(random.random_range(0..2) * 20);
    fresh.errand(loading, Some(text));
    assert_same(&fresh.finish(tick), &expected, &case("fresh app"));
}

#[test]
fn a_saved_game_goes_on_as_if_it_had_not_been_interrupted() {
    for seed in seeds(12) {
        check(seed);
    }
}

#[test]
fn a_save_of_version_1_goes_on_as_its_game_did() {
    const SEED: u64 = 2;
    let text = include_str!("../fixtures/game-1.ron");
    let tick = SavedGame::from_text(text).unwrap().tick();
    let mut loaded = Run::new(game::new(SEED), 60.0);
    loaded.errand(Moment::BetweenFrames, Some(text.to_owned()));
    let expected = Run::new(game::new(SEED), 60.0).finish(tick);
    assert_same(&loaded.finish(tick), &expected, "version 1");
}

#[test]
fn the_games_use_every_plugin() {
    let lines: Vec<_> = (0..4)
        .flat_map(|seed| Run::new(game::new(seed), 60.0).finish(0))
        .collect();
    for event in [
        "fired",
        "tween ended",
        "burnt",
        "shot",
        "dashed",
        "power",
        "ate",
        "said",
        "fetched",
    ] {
        let count = lines.iter().filter(|line| line.1.contains(event)).count();
        assert!(count >= 3, "`{event}` happened {count} times");
    }
}

#[test]
fn an_entity_that_only_owns_a_timer_is_replaced_like_any_other() {
    let spawn_spark = |app: &mut App| {
        let mut commands = app.world_mut().commands();
        commands.spawn(Transform::default()).despawn_after(8.0);
        app.world_mut().flush();
    };
    let [mut running, mut fresh] = [(); 2].map(|()| crate::app(TimersPlugin::default()));
    spawn_spark(&mut running);
    let saved = SavedGame::capture(running.world_mut()).unwrap();

    for app in [&mut running, &mut fresh] {
        for _ in 0..2 {
            spawn_spark(app);
            let world = app.world_mut();
            saved.restore(world).unwrap();
            assert_eq!(world.query::<&Transform>().iter(world).count(), 1);
            assert_eq!(world.resource::<Timers>().len(), 1);
        }
    }
}
