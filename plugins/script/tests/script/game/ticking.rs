//! Schedules, and the ways to hold a script.

use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{prelude::*, skip_game_time};
use bevy_tickwork_script::prelude::*;

use super::{FRAME, Game};

const WAIT: &str = "<<wait 3>>\nLate.";

#[derive(Resource)]
struct Held;

/// One game whose scripts run each frame, and one in which they run each tick, of the same length.
fn games() -> [Game; 2] {
    let mut in_frames = Game::new();
    in_frames.configure_sets(
        Update,
        ScriptSystems::Run.run_if(not(resource_exists::<Held>)),
    );
    let mut in_ticks = Game::with(ScriptPlugin::default().in_schedule(FixedUpdate), default());
    in_ticks
        .insert_resource(Time::<Fixed>::from_duration(FRAME))
        .configure_sets(
            FixedUpdate,
            ScriptSystems::Run.run_if(not(resource_exists::<Held>)),
        );
    [in_frames, in_ticks]
}

#[test]
fn a_wait_is_held_by_disabling_a_run_condition_or_a_paused_clock() {
    let holds: [fn(&mut World, Entity, bool); 3] = [
        |world, story, is_held| {
            let mut story = world.entity_mut(story);
            if is_held {
                story.insert(Disabled);
            } else {
                story.remove::<Disabled>();
            }
        },
        |world, _, is_held| {
            if is_held {
                world.insert_resource(Held);
            } else {
                world.remove_resource::<Held>();
            }
        },
        |world, _, is_held| {
            let mut time = world.resource_mut::<Time<Virtual>>();
            if is_held {
                time.pause();
            } else {
                time.unpause();
            }
        },
    ];
    for hold in holds {
        for mut game in games() {
            let story = game.start(WAIT);
            game.after(10, story);
            hold(game.world_mut(), story, true);
            assert_eq!(game.after(50, story), ScriptWait::Time);
            let world = game.world();
            let delay = |wake: &Wake| wake.real_delay(world.resource(), world.resource());
            assert_eq!(game.wakes().iter().find_map(delay), None);

            hold(game.world_mut(), story, false);
            assert_eq!(game.frames_left(story), 20);
        }
    }
}

#[test]
fn a_disabled_runner_that_is_answered_goes_on_when_it_is_enabled() {
    let mut game = Game::new();
    let story = game.start("One.\nTwo.");
    game.world_mut().entity_mut(story).insert(Disabled);
    game.advance(story);
    assert_eq!(game.after(3, story), ScriptWait::Frame);
    assert_eq!(game.wakes(), []);
    game.world_mut().entity_mut(story).remove::<Disabled>();
    assert_eq!(game.after(1, story), ScriptWait::Line);
}

#[test]
fn a_wait_asks_to_be_woken_and_counts_the_sleep() {
    let expected = [Wake::AfterGameTime(29 * FRAME), Wake::AfterTicks(29)];
    for (mut game, wake) in games().into_iter().zip(expected) {
        let story = game.start(WAIT);
        game.update();
        assert_eq!(game.wakes(), [wake]);
        let changed = game.runner(story).last_changed();
        game.after(4, story);
        assert_eq!(game.runner(story).last_changed(), changed);

        skip_game_time(game.world_mut(), Duration::from_secs(2));
        assert_eq!(game.frames_left(story), 5);
    }
}

#[test]
fn a_sleep_while_scripts_are_held_does_not_count() {
    for mut game in games() {
        let story = game.start(WAIT);
        game.insert_resource(Held).update();
        skip_game_time(game.world_mut(), Duration::from_secs(30));
        game.world_mut().remove_resource::<Held>();
        assert_eq!(game.frames_left(story), 30);
    }
}

#[test]
fn a_wait_that_is_cut_short_wakes_nothing() {
    let mut game = Game::new();
    let story = game.start(WAIT);
    game.runner(story).skip_wait();
    game.after(2, story);
    assert_eq!(game.wakes(), []);
}

#[test]
fn progress_moves_on_between_ticks() {
    let [_, mut game] = games();
    let story = game.start("<<wait 1>>");
    game.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME / 2));
    game.after(3, story);
    let world = game.world();
    let runner = world.get::<ScriptRunner>(story).unwrap();
    assert_eq!(runner.wait_remaining(), Some(9 * FRAME));
    assert!((runner.wait_progress(world.resource()).unwrap() - 0.15).abs() < 1e-6);
}

#[test]
fn runners_take_turns_oldest_first_whoever_was_answered_first() {
    let mut game = Game::new();
    let [a, b, c] = ["A", "B", "C"].map(|name| {
        let runner = game.compile("main.adv", &format!("say Ready.\nsay {name}"));
        game.world_mut().spawn((SaveId::new(name), runner)).id()
    });
    game.update();
    for story in [c, a, b] {
        game.runner(story).advance();
    }
    let saved = game.save();

    let mut game = Game::new();
    for name in ["B", "C", "A"] {
        game.world_mut().spawn(SaveId::new(name));
    }
    game.load(&saved);
    game.update();
    assert_eq!(game.take_log(), ["A", "B", "C"]);
}
