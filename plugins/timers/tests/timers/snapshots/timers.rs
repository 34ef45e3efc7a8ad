//! What a restore does to timers that are not of the game, and to actions that run only once.

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, prelude::*};
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp};

#[derive(Component, Reflect, Debug, PartialEq)]
struct Stunned(u8);

/// One of each kind, due every 50 ms.
fn timers_for_show(app: &mut TestApp) -> [Entity; 4] {
    let timer = || TimedEvent::every(50 * MS);
    let menu = app.spawn(Unsaved);
    let button = app.spawn(ChildOf(menu));
    [
        app.spawn((Unsaved, timer())),
        app.spawn((TimerOf(button), timer())),
        app.spawn((Unsaved, timer().on_clock(Clock::game("new")))),
        app.spawn(timer().on_clock(Clock::REAL)),
    ]
}

#[test]
fn timers_for_show_keep_their_time_through_a_rewind() {
    let mut app = TestApp::new();
    let start = app.snapshot();
    app.ticks(300);
    let timers = timers_for_show(&mut app);
    app.ticks(2);
    let end = app.snapshot();
    for snapshot in [&start, &end] {
        app.rewind(snapshot);
        let left = timers.map(|timer| app.timers().remaining(timer));
        assert_eq!(left, [Some(30 * MS); 4]);
        for count in [0, 0, 4, 0, 0] {
            app.ticks(1);
            assert_eq!(app.firings().len(), count);
        }
    }
}

#[test]
fn timers_for_show_fire_once_and_on_time_through_a_rollback() {
    let mut app = TestApp::new();
    let start = app.snapshot();
    app.ticks(1);
    let timers = timers_for_show(&mut app);
    app.ticks(7);
    assert_eq!(app.firings().len(), 4);

    app.roll_back(&start);
    for _ in 0..8 {
        app.sleep(1);
    }
    assert_eq!(app.firings(), []);
    let left = timers.map(|timer| app.timers().remaining(timer));
    assert_eq!(left, [Some(30 * MS); 4]);
}

#[test]
fn a_real_timer_that_is_over_does_not_come_back() {
    let mut app = TestApp::new();
    let hero = app.spawn(SaveId::new("hero"));
    let timer = TimedEvent::after(20 * MS).on_clock(Clock::REAL);
    app.spawn((TimerOf(hero), timer));
    let waiting = app.snapshot();
    app.ticks(3);
    app.rewind(&waiting);
    app.ticks(3);
    assert_eq!(app.firings().len(), 1);
    assert_eq!(
        app.world_mut().query::<&TimerOf>().iter(app.world()).len(),
        0
    );
}

#[test]
fn a_bundle_is_inserted_again_after_each_rewind() {
    let mut app = TestApp::new();
    app.save_component::<Stunned>();
    let troll = app.spawn(SaveId::new("troll"));
    app.command(|commands| commands.entity(troll).insert_after(0.02, Stunned(3)));
    let waiting = app.snapshot();
    for _ in 0..3 {
        assert!(!app.has::<Stunned>(troll));
        app.ticks(2);
        assert_eq!(app.world().get(troll), Some(&Stunned(3)));
        app.rewind(&waiting);
    }
}

#[test]
fn a_wait_whose_action_is_used_up_is_refused() {
    #[derive(Component)]
    struct Unregistered;

    let starts: [(fn(&mut Commands) -> Entity, _); 2] = [
        (
            |it| it.run_after(0.02, |_| {}),
            "`TimedEvent::after(delay).run",
        ),
        (
            |it| it.spawn(Respawnable).insert_after(0.02, Unregistered),
            "`app.save_bundle::<Unregistered>()`",
        ),
    ];
    for (start, advice) in starts {
        let mut app = TestApp::new();
        let before = app.snapshot();
        app.command(start);
        let waiting = app.snapshot();
        app.ticks(1);
        app.rewind(&waiting);
        app.ticks(2);
        assert_eq!(app.firings().len(), 1);

        let refusal = waiting.restore(app.world_mut()).unwrap_err().to_string();
        assert!(refusal.contains(advice), "{refusal}");
        app.rewind(&before);
    }
}

#[test]
fn a_timer_that_rewinds_the_game_keeps_the_next_from_firing_early() {
    #[derive(Resource)]
    struct Checkpoint(Snapshot);

    let mut app = TestApp::with_plugin(TimersPlugin::default().in_schedule(Update));
    let rewind = TimedEvent::after(Ticks(3)).run(|world, _| {
        if let Some(Checkpoint(snapshot)) = world.remove_resource() {
            snapshot.restore(world).unwrap();
        }
    });
    app.spawn(rewind);
    app.spawn(TimedEvent::after(Ticks(3)));
    let checkpoint = Checkpoint(app.snapshot());
    app.insert_resource(checkpoint);
    for count in [0, 0, 1, 0, 0, 2] {
        app.frame(MS);
        assert_eq!(app.firings().len(), count);
    }
}

#[test]
fn after_a_long_rewind_the_app_is_woken_in_time() {
    let mut app = TestApp::new();
    for ticks in [3, 500, 501, 40_000] {
        app.spawn(TimedEvent::after(Ticks(ticks)));
    }
    let start = app.snapshot();
    for _ in 0..2 {
        let mut fired = Vec::new();
        while let [Wake::AfterTicks(ticks)] = app.wakes()[..] {
            app.sleep(ticks);
            let now = app.world().resource::<GameTick>().get();
            fired.extend(app.firings().iter().map(|_| now));
        }
        assert_eq!(fired, [3, 500, 501, 40_000]);
        app.rewind(&start);
    }
}

#[test]
fn waiting_timers_and_paused_tweens_add_nothing_to_a_snapshot() {
    let size = |count| {
        let mut app = TestApp::new();
        for _ in 0..count {
            app.spawn((TimedEvent::every(9.0), Tween::wait(1.0).paused()));
        }
        app.ticks(1);
        let _first = app.snapshot();
        app.ticks(1);
        app.snapshot().size()
    };
    assert_eq!(size(500), size(0));
}

#[test]
fn firings_of_the_game_are_marked_on_the_timeline() {
    let mut app = TestApp::new();
    app.world_mut().resource_mut::<Timeline>().start_recording();
    let troll = app.spawn(Name::new("troll"));
    app.spawn((Name::new("fuse"), TimedEvent::after(Ticks(1))));
    app.spawn(TimedEvent::after(Ticks(2)));
    app.command(|commands| commands.entity(troll).remove_after::<Stunned>(Ticks(3)));
    timers_for_show(&mut app);
    app.frame(default());
    app.ticks(6);

    let marks = app.world().resource::<Timeline>().marks(0..=6);
    let marks: Vec<_> = marks.map(|it| (it.tick, it.track, &*it.text)).collect();
    let expected = [(1, "fuse"), (2, "timer"), (3, "troll: Stunned")];
    assert_eq!(marks, expected.map(|(tick, text)| (tick, "Timers", text)));
}
