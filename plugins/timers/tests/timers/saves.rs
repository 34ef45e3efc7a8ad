//! Saving timers alone, and resuming them.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_tickwork_core::prelude::*;
use bevy_tickwork_timers::{OwnedTimers, TimerSaveError, prelude::*};

use crate::test_app::{MS, TestApp, Tick};

const FIXTURE: &str = include_str!("fixtures/timers-v1.ron");
const FIXTURE_2: &str = include_str!("fixtures/timers-v2.ron");
const ENEMIES: Clock = Clock::game("enemies");

#[derive(Component)]
struct Dashing;

#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<(u64, String)>);

/// An app with the entities that saves refer to, and a log of firings by name.
fn scene() -> TestApp {
    let mut app = TestApp::new();
    app.init_resource::<Log>()
        .add_timer_action(
            "burn",
            |In(target): In<Entity>, names: Query<&Name>, mut log: ResMut<Log>| {
                log.push((0, format!("{} burns", names.get(target).unwrap())));
            },
        )
        .add_observer(
            |fired: On<TimerFired>, names: Query<&Name>, tick: Res<Tick>, mut log: ResMut<Log>| {
                let name = names.get(fired.entity).map_or("?", Name::as_str);
                log.push((tick.0, format!("{name} {} {}", fired.count, fired.periods)));
            },
        );
    app.spawn((Name::new("troll"), SaveId::new("boss")));
    app.spawn((Name::new("dash"), SaveId::new("skill"), Dashing));
    app
}

fn named(app: &mut TestApp, name: &str) -> Entity {
    let mut names = app.world_mut().query::<(Entity, &Name)>();
    names
        .iter(app.world())
        .find(|(_, found)| found.as_str() == name)
        .unwrap()
        .0
}

/// Thirteen ticks into a game with every kind of timer that can be saved.
fn midway() -> TestApp {
    let mut app = scene();
    let [troll, dash] = ["troll", "dash"].map(|name| named(&mut app, name));
    app.timers().clock_mut(ENEMIES).set_speed(0.5);
    let recycled = app.spawn(TimedEvent::after(1.0));
    app.spawn((Name::new("older"), TimedEvent::every(0.2)));
    app.world_mut().despawn(recycled);
    app.spawn((Name::new("younger \"twin\""), TimedEvent::every(0.2)));
    let burn = TimedEvent::every(Ticks(5))
        .times(4)
        .on_clock(ENEMIES)
        .run_named("burn");
    app.spawn((Name::new("burn"), burn, TimerOf(troll)));
    let drip = TimedEvent::every(0.17)
        .first_after(0.01)
        .with_jitter(0.1, 42);
    app.spawn((
        Name::new("drip"),
        drip.with_missed_periods(MissedPeriods::Once),
    ));
    app.spawn((
        Name::new("held"),
        TimedEvent::after(0.3).paused().despawn_when_done(),
    ));
    app.spawn((
        Name::new("menu"),
        TimedEvent::after(0.25).on_clock(Clock::REAL),
    ));
    app.world_mut()
        .entity_mut(dash)
        .insert(TimedEvent::cooldown(0.3));
    app.command(|commands| commands.entity(troll).despawn_after(0.5));
    app.ticks(13);
    app
}

fn play_on(app: &mut TestApp) -> Vec<(u64, String)> {
    app.insert_resource(Tick(0)).insert_resource(Log::default());
    let [held, dash] = ["held", "dash"].map(|name| named(app, name));
    assert!(app.timers().try_use(dash));
    app.ticks(5);
    app.timers().resume(held);
    app.ticks(55);
    assert!(!app.exists(held));
    app.world().resource::<Log>().to_vec()
}

#[test]
fn a_resumed_game_goes_on_as_the_original_does() {
    let mut original = midway();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("timers.ron");
    SavedTimers::capture(original.world())
        .unwrap()
        .save(&path)
        .unwrap();
    let expected = play_on(&mut original);
    assert!(expected.contains(&(17, "burn 3 1".into())));

    // The fixtures hold the same moment, as each version wrote it.
    let typed = format!("\u{feff}{}", FIXTURE.replace('\n', " \r\n"));
    for saved in [
        SavedTimers::load(&path),
        SavedTimers::from_text(FIXTURE),
        SavedTimers::from_text(&typed),
        SavedTimers::from_text(FIXTURE_2),
        SavedTimers::from_text(&SavedTimers::from_text(FIXTURE).unwrap().to_text().unwrap()),
    ] {
        let mut resumed = scene();
        resumed.ticks(77);
        let saved = saved.unwrap();
        for _ in 0..2 {
            saved.restore(resumed.world_mut()).unwrap();
        }
        assert_eq!(play_on(&mut resumed), expected);
    }
}

#[test]
fn closures_are_refused_unless_left_out() {
    let mut app = midway();
    let closure = app.spawn((Name::new("confetti"), TimedEvent::after(1.0).run(|_, _| {})));
    let error = SavedTimers::capture(app.world()).unwrap_err();
    assert!(matches!(&error, TimerSaveError::Closures { timers, .. } if *timers == [closure]));
    assert!(error.to_string().contains("`confetti`"), "{error}");
    SavedTimers::capture_where(app.world(), |entity| entity.id() != closure).unwrap();
}

#[test]
fn a_save_from_inside_a_firing_keeps_those_still_due() {
    #[derive(Resource)]
    struct Autosave(SavedTimers);

    let mut app = TestApp::new();
    app.spawn(TimedEvent::after(MS).run(|world, _| {
        world.insert_resource(Autosave(SavedTimers::capture(world).unwrap()));
    }));
    app.spawn(TimedEvent::every(8 * MS).times(3));
    app.ticks(1);
    let mut resumed = TestApp::new();
    app.world()
        .resource::<Autosave>()
        .0
        .restore(resumed.world_mut())
        .unwrap();
    resumed.ticks(3);
    assert_eq!(resumed.fired_ticks(), [1, 1, 2]);
}

#[test]
fn a_failed_restore_says_why_and_changes_nothing() {
    let saved = SavedTimers::from_text(FIXTURE).unwrap();
    let refusal = |mut app: TestApp| {
        let message = saved.restore(app.world_mut()).unwrap_err().to_string();
        assert!(app.timers().is_empty() && app.timers().clock(ENEMIES).is_none());
        message
    };
    assert!(refusal(TestApp::new()).contains("the action `burn`"));

    let mut app = scene();
    let dash = named(&mut app, "dash");
    app.world_mut().despawn(dash);
    assert!(refusal(app).contains("needs the entity `dash`"));

    let mut app = scene();
    app.spawn(Name::new("troll"));
    assert!(refusal(app).contains("cannot be told from another"));
}

#[test]
fn a_timer_is_not_parted_from_its_observers() {
    let mut app = TestApp::new();
    let alarm = (Name::new("alarm"), TimedEvent::after(0.05));
    let mut entity = app.world_mut().spawn(alarm);
    let old = entity.observe(|_: On<TimerFired>| {}).id();
    let error = SavedTimers::capture(app.world()).unwrap_err().to_string();
    assert!(
        error.contains("`alarm`") && error.contains("observer"),
        "{error}"
    );

    app.world_mut().entity_mut(old).insert(SaveId::new("alarm"));
    let saved = SavedTimers::capture(app.world()).unwrap();
    let mut resumed = TestApp::new();
    let new = resumed.spawn(SaveId::new("alarm"));
    saved.restore(resumed.world_mut()).unwrap();
    resumed.ticks(9);
    assert_eq!(resumed.fired(), [(5, new)]);
}

#[test]
fn a_map_leads_to_entities_before_anything_else() {
    let mut app = TestApp::new();
    let old = app.spawn((SaveId::new("alarm"), TimedEvent::after(0.05)));
    let saved = SavedTimers::capture(app.world()).unwrap();

    let mut resumed = TestApp::new();
    resumed.spawn(SaveId::new("alarm"));
    let new = resumed.spawn(());
    let mut map = EntityHashMap::from([(old, new)]);
    saved.restore_mapped(resumed.world_mut(), &mut map).unwrap();
    resumed.ticks(9);
    assert_eq!(resumed.fired(), [(5, new)]);
}

#[test]
fn an_owner_needs_no_name() {
    let mut app = TestApp::new();
    let bullet = app.spawn(Dashing);
    app.command(|commands| commands.entity(bullet).despawn_after(0.08));
    let saved = SavedTimers::capture(app.world()).unwrap();
    app.ticks(5);
    saved.restore(app.world_mut()).unwrap();
    app.ticks(7);
    assert!(app.exists(bullet));
    app.ticks(1);
    assert!(!app.exists(bullet));

    // It loads even where the owner is gone, and then leaves nothing behind.
    for mut app in [app, TestApp::new()] {
        let count = app.world().entity_count();
        saved.restore(app.world_mut()).unwrap();
        assert_eq!(app.timers().len(), 1);
        app.ticks(8);
        assert_eq!(app.world().entity_count(), count);
    }
}

#[test]
fn owners_that_share_a_name_keep_their_own_timers() {
    let mut app = TestApp::new();
    let crates = [0.01, 0.02, 0.03].map(|delay| {
        let owner = app.spawn((Name::new("crate"), Dashing));
        let timer = TimedEvent::every(delay);
        (owner, app.command(|it| it.entity(owner).start_timer(timer)))
    });
    let saved = SavedTimers::capture(app.world()).unwrap();
    app.world_mut().despawn(crates[1].1);
    saved.restore(app.world_mut()).unwrap();

    let periods = crates.map(|(owner, _)| {
        let owned = app.world().get::<OwnedTimers>(owner).unwrap();
        let [timer] = owned.collection()[..] else {
            panic!("{owned:?}");
        };
        app.timers().get(timer).unwrap().period()
    });
    assert_eq!(periods, [10 * MS, 20 * MS, 30 * MS]);
}

#[test]
fn restoring_again_replaces() {
    let mut app = scene();
    let first = app.spawn((Name::new("drum"), TimedEvent::every(0.25).run_named("burn")));
    let older = SavedTimers::capture(app.world()).unwrap();
    let restore = |app: &mut TestApp, saved: &SavedTimers| {
        saved.restore(app.world_mut()).unwrap();
        app.ticks(100);
        assert_eq!(app.firings().len(), 4);
    };
    restore(&mut app, &older);
    restore(&mut app, &older);

    // Two saves know one timer by different entities, which are both gone.
    app.world_mut().despawn(first);
    restore(&mut app, &older);
    let newer = SavedTimers::capture(app.world()).unwrap();
    let second = named(&mut app, "drum");
    app.world_mut().despawn(second);
    for mut app in [app, scene()] {
        for saved in [&newer, &older, &newer] {
            restore(&mut app, saved);
        }
    }
}

#[test]
fn what_would_not_load_is_refused_at_capture() {
    let refusal = |app: &TestApp| SavedTimers::capture(app.world()).unwrap_err().to_string();
    let mut app = scene();
    let typo = app.spawn(TimedEvent::after(1.0).run_named("brun"));
    assert!(refusal(&app).contains("`brun`"));
    app.world_mut().entity_mut(typo).insert(Unsaved);
    SavedTimers::capture(app.world()).unwrap();

    app.spawn((SaveId::new("boss"), TimedEvent::after(1.0)));
    assert!(refusal(&app).contains("`boss`"));
}

#[test]
fn impossible_files_are_refused() {
    for (from, to, cause) in [
        ("clock: 2", "clock: 9", "a clock that is not listed"),
        ("speed: 0.5", "speed: NaN", "has the speed NaN"),
        ("times: Some(4)", "times: Some(0)", "more often than it may"),
        ("when_done: Keep", "when_done: Remove", "has finished"),
        ("period: 200000000", "period: -1", "damaged"),
        ("jitter: Some", "jiter: Some", "jiter"),
    ] {
        assert!(FIXTURE.contains(from), "{from}");
        let message = SavedTimers::from_text(&FIXTURE.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn extreme_numbers_in_a_file_neither_panic_nor_hang() {
    for (from, to) in [
        ("left: 70000000", format!("left: {}", i64::MIN)),
        ("left: 70000000", format!("left: {}", i64::MAX)),
        ("period: 200000000", format!("period: {}", u64::MAX)),
        ("wait: 200000000", "wait: 0".to_owned()),
    ] {
        assert!(FIXTURE.contains(from), "{from}");
        let mut app = scene();
        let saved = SavedTimers::from_text(&FIXTURE.replace(from, &to)).unwrap();
        saved.restore(app.world_mut()).unwrap();
        app.ticks(20);
        assert!(
            app.timers()
                .iter()
                .all(|timer| (0.0..=1.0).contains(&timer.progress()))
        );
        assert!(app.firings().len() < 3000, "{to}");
    }
}
