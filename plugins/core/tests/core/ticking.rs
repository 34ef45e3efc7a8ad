//! Counting ticks, in the fixed schedules or in one of the app's own, and through a sleep.

use bevy::ecs::schedule::ScheduleLabel;
use bevy_tickwork_core::{TickEnded, TickPlugin, skip_game_time};

use super::*;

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
    #[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
    struct Turn;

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
