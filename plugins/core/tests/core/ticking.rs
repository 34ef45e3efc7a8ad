//! Counting ticks, in the fixed schedules or in one of the app's own, and through a sleep.

use bevy::ecs::schedule::ScheduleLabel;
use bevy_tickwork_core::{TickEnded, TickPlugin, skip_game_time};

use super::*;

#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
struct Turn;

fn run_turn(world: &mut World) {
    world.run_schedule(Turn);
}

fn wakes(app: &App) -> Vec<Wake> {
    let requests = app.world().resource::<WakeRequests>().to_vec();
    requests.iter().map(|request| request.wake).collect()
}

#[derive(Resource, Default)]
struct Deltas(Vec<(Duration, Duration)>);

fn record_deltas(bevy_time: Res<Time>, tick_time: TickTime, mut deltas: ResMut<Deltas>) {
    deltas.0.push((bevy_time.delta(), tick_time.delta()));
}

#[test]
fn a_sleep_is_counted_once_and_is_in_no_delta_of_bevys() {
    for schedule in [FixedUpdate.intern(), Update.intern()] {
        let mut app = app();
        app.init_resource::<Deltas>()
            .add_systems(schedule, record_deltas);
        skip_game_time(app.world_mut(), 500 * TICK);
        app.update();
        app.update();

        let deltas = &app.world().resource::<Deltas>().0;
        assert!(deltas.iter().all(|&(bevy, _)| bevy == TICK), "{deltas:?}");
        let total: Duration = deltas.iter().map(|&(_, ours)| ours).sum();
        assert_eq!(total, 502 * TICK);
        assert_eq!(app.world().resource::<Time<Fixed>>().elapsed(), total);
        assert_eq!(tick(&app), 502);
    }
}

#[test]
fn a_schedule_of_the_apps_own_is_counted_in_place_of_the_fixed_one() {
    let mut app = app();
    app.add_plugins((TickPlugin::new(Update), TickPlugin::new(Turn)))
        .add_plugins(TickPlugin::new(Turn));
    app.update();
    assert_eq!(tick(&app), 0);
    app.world_mut().run_schedule(Turn);
    app.world_mut().run_schedule(Turn);
    assert_eq!(tick(&app), 2);
}

#[test]
fn each_tick_ends_after_its_last_schedule() {
    #[derive(Resource, Default)]
    struct Log(String);

    let mut app = app();
    app.init_resource::<Log>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(2 * TICK))
        .add_systems(FixedLast, |mut log: ResMut<Log>| log.0 += "last ")
        .add_systems(TickEnded, |mut log: ResMut<Log>| log.0 += "ended ")
        .update();
    assert_eq!(app.world().resource::<Log>().0, "last ended last ended ");
}

#[test]
fn bevys_other_schedules_leave_the_count_to_the_fixed_clock() {
    for schedule in [PostUpdate.intern(), FixedPostUpdate.intern()] {
        let mut app = app();
        app.add_plugins(TickPlugin::new(schedule))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(3))
            .add_systems(FixedUpdate, |tick: Res<GameTick>| assert!(tick.get() > 0))
            .update();
        assert_eq!(tick(&app), 3);
    }
}

#[test]
fn an_own_schedule_follows_the_clock_through_a_sleep_a_pause_and_new_rates() {
    // From `Update` there are four runs. From `FixedUpdate` there are 500 + 1 + 0 + 2 + 4.
    for (host, ticks) in [(Update.intern(), 4), (FixedUpdate.intern(), 507)] {
        let mut app = app();
        app.add_plugins(TickPlugin::new(Turn))
            .init_resource::<Deltas>()
            .add_systems(Turn, record_deltas)
            .add_systems(host, run_turn);
        skip_game_time(app.world_mut(), 500 * TICK);
        app.update();
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        app.update();
        let mut game = app.world_mut().resource_mut::<Time<Virtual>>();
        game.unpause();
        game.set_relative_speed(2.0);
        app.update();
        let mut fixed = app.world_mut().resource_mut::<Time<Fixed>>();
        fixed.set_timestep(TICK / 2);
        app.update();

        let deltas = &app.world().resource::<Deltas>().0;
        let total: Duration = deltas.iter().map(|&(_, ours)| ours).sum();
        assert_eq!((total, tick(&app)), (505 * TICK, ticks), "{host:?}");
    }
}

#[test]
fn ticks_that_are_run_from_update_cannot_be_slept_through() {
    for (host, wake) in [
        (Update.intern(), Wake::AfterGameTime(Duration::ZERO)),
        (FixedUpdate.intern(), Wake::AfterTicks(50)),
    ] {
        let mut app = app();
        let ask = |requests: Res<WakeRequests>| requests.request("test", Wake::AfterTicks(50));
        app.add_plugins(TickPlugin::new(Turn))
            .add_systems(host, run_turn)
            .add_systems(Last, ask)
            .update();
        assert_eq!(wakes(&app), [wake]);
    }
}

#[test]
fn a_fixed_systems_request_lasts_until_the_next_tick() {
    let next_tick = Wake::AfterTicks(1);
    let real = |millis| Wake::AfterRealTime(Duration::from_millis(millis));
    for (asked, a_frame_later, when_paused) in [
        (Wake::NextFrame, Wake::NextFrame, next_tick),
        (next_tick, next_tick, next_tick),
        (Wake::AfterGameTime(TICK / 3), next_tick, next_tick),
        (real(7), real(2), next_tick),
    ] {
        let mut app = app();
        let ask = move |requests: Res<WakeRequests>| requests.request("test", asked);
        app.add_systems(FixedUpdate, ask.run_if(run_once)).update();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 2))
            .update();
        assert_eq!(wakes(&app), [a_frame_later]);

        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        app.update();
        assert_eq!(wakes(&app), [when_paused]);

        app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        app.update();
        assert_eq!(wakes(&app), []);
    }
}

#[test]
fn a_game_that_is_loaded_on_waking_has_not_slept() {
    let mut app = app();
    let saved = SavedGame::capture(app.world_mut()).unwrap();
    let load = move |world: &mut World| saved.restore(world).unwrap();
    app.init_resource::<Deltas>()
        .add_systems(Update, (load, record_deltas).chain());
    skip_game_time(app.world_mut(), 500 * TICK);
    app.update();
    assert_eq!(app.world().resource::<Deltas>().0, [(TICK, TICK)]);
}
