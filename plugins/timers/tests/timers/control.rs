//! Cancelling and changing timers, from outside and from within.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp};

#[test]
fn every_way_to_cancel() {
    let mut app = TestApp::new();
    let [removed, despawned, cancelled, replaced] =
        [(); 4].map(|()| app.spawn(TimedEvent::after(0.05)));
    let [owner, survivor] = [(); 2].map(|()| app.spawn(()));
    app.spawn((TimedEvent::after(0.05), TimerOf(owner)));
    let owned = app.spawn((TimedEvent::after(0.05), TimerOf(survivor)));
    app.command(|commands| {
        commands.entity(removed).remove::<TimedEvent>();
        commands.entity(despawned).despawn();
        commands.entity(cancelled).cancel_timer();
        commands.entity(replaced).insert(TimedEvent::after(0.08));
        commands.entity(owner).despawn();
        commands.entity(owned).cancel_timer();
    });
    assert!(!app.timers().pause(removed));
    app.ticks(10);
    assert_eq!(app.fired(), [(8, replaced)]);
    assert_eq!(
        [cancelled, survivor, owned].map(|entity| app.exists(entity)),
        [true, true, false]
    );
}

#[test]
fn pause_keeps_the_time_left() {
    let mut app = TestApp::new();
    let timer = app.spawn(TimedEvent::after(0.1).paused());
    app.ticks(20);
    app.timers().resume(timer);
    app.ticks(4);
    app.timers().pause(timer);
    app.ticks(20);
    let status = app.timers().get(timer).unwrap();
    assert_eq!(
        (status.state(), status.remaining(), status.progress()),
        (TimerState::Paused, 60 * MS, 0.4)
    );
    app.timers().resume(timer);
    app.ticks(20);
    assert_eq!(app.fired_ticks(), [50]);
}

#[test]
fn reset_starts_over_and_reschedule_moves_the_grid() {
    let mut app = TestApp::new();
    let timer = app.spawn(TimedEvent::every(0.1).first_after(0.02).times(3));
    app.ticks(15);
    app.timers().reset(timer);
    app.ticks(5);
    app.timers().reschedule(timer, Ticks(1));
    app.ticks(30);
    assert_eq!(app.fired_ticks(), [2, 12, 17, 21, 31]);
}

#[test]
fn cooldown() {
    let mut app = TestApp::new();
    let dash = app.spawn(TimedEvent::cooldown(0.05));
    assert_eq!(app.timers().progress(dash), Some(1.0));
    let mut used = Vec::new();
    for tick in 0..12 {
        if app.timers().try_use(dash) {
            used.push(tick);
        }
        app.ticks(1);
    }
    assert_eq!(used, [0, 5, 10]);
    assert_eq!(app.fired_ticks(), [5, 10]);
    assert!(!app.timers().is_ready(dash));
    assert_eq!(app.timers().remaining(dash), Some(30 * MS));
}

#[test]
fn an_observer_can_stop_a_timer_that_is_due_in_the_same_tick() {
    let mut app = TestApp::new();
    let [first, despawned, paused] = [(); 3].map(|()| app.spawn(TimedEvent::after(0.01)));
    app.world_mut().entity_mut(first).observe(
        move |_: On<TimerFired>, mut commands: Commands, mut timers: ResMut<Timers>| {
            commands.entity(despawned).despawn();
            // It takes the slot that was just freed, and must not take its turn.
            commands.spawn(TimedEvent::after(9.0));
            timers.pause(paused);
        },
    );
    app.ticks(3);
    app.timers().resume(paused);
    app.ticks(3);
    assert_eq!(app.fired(), [(1, first), (4, paused)]);
}

#[test]
fn a_last_firing_can_restart_or_replace_its_timer() {
    let mut app = TestApp::new();
    let again = app.spawn(TimedEvent::after(0.0).run(|world, entity| {
        world
            .resource_mut::<Timers>()
            .reschedule(entity, Duration::ZERO);
    }));
    let replaced = app.spawn(
        TimedEvent::after(0.005)
            .despawn_when_done()
            .run(|world, entity| {
                world.entity_mut(entity).insert(TimedEvent::after(0.015));
            }),
    );
    app.ticks(3);
    assert_eq!(
        app.fired(),
        [
            (1, again),
            (1, replaced),
            (2, again),
            (3, again),
            (3, replaced)
        ]
    );
    assert!(app.exists(replaced));
}

#[test]
fn a_timer_can_despawn_itself_while_catching_up() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::every(MS).run(|world, entity| {
        world.despawn(entity);
    }));
    app.ticks(2);
    assert_eq!(app.fired_ticks(), [1]);
}

#[test]
fn forecast_counts_next_firings() {
    let mut app = TestApp::new();
    app.spawn(TimedEvent::after(0.5));
    app.spawn(TimedEvent::every(Ticks(250)));
    app.spawn(TimedEvent::after(0.5).paused());
    app.spawn(TimedEvent::after(99.0));
    app.world_mut()
        .spawn_batch((0..6400).map(|_| TimedEvent::after(3.5)));
    let counts = app
        .timers()
        .forecast(Clock::GAME, Duration::from_secs(4), 4);
    assert_eq!(counts, [1.0, 0.0, 1.0, 6400.0]);
}

#[test]
fn a_firing_can_replace_hundreds_that_are_due_after_it() {
    const CROWD: usize = 300;
    let mut app = TestApp::new();
    let first = app.spawn(());
    let crowd: Vec<_> = (0..CROWD)
        .map(|_| app.spawn(TimedEvent::after(0.02)))
        .collect();
    let replaced = crowd.clone();
    let replace = TimedEvent::after(0.015).run(move |world, _| {
        for &entity in &replaced {
            world.entity_mut(entity).insert(TimedEvent::after(0.01));
        }
        let timers = world.resource::<Timers>();
        assert_eq!(timers.len(), CROWD + 1);
    });
    app.world_mut().entity_mut(first).insert(replace);
    app.ticks(5);
    let later = crowd.into_iter().map(|entity| (3, entity));
    let expected: Vec<_> = [(2, first)].into_iter().chain(later).collect();
    assert_eq!(app.fired(), expected);
}

#[test]
fn a_cancelled_timer_leaves_the_count_and_the_forecast_at_once() {
    let mut app = TestApp::new();
    let [cancelled, _] = [0.25, 0.75].map(|delay| app.spawn(TimedEvent::after(delay)));
    app.command(|commands| commands.entity(cancelled).despawn());
    let forecast = app.timers().forecast(Clock::GAME, 1000 * MS, 2);
    assert_eq!((app.timers().len(), forecast), (1, vec![0.0, 1.0]));
}
