//! Saving timers and resuming them in another app.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_tickwork_core::SaveFile;
use bevy_tickwork_timers::{TimerSaveError, prelude::*};

use crate::game::{Game, MS, Tick};

const FIXTURE: &str = include_str!("fixtures/timers-v1.ron");
const ENEMIES: Clock = Clock::game("enemies");

#[derive(Component)]
struct Dashing;

#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<(u64, String)>);

/// An app with the entities that saves refer to, and a log of firings by name.
fn scene() -> Game {
    let mut game = Game::new();
    game.init_resource::<Log>()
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
    game.spawn(Name::new("troll"));
    game.spawn((Name::new("dash"), Dashing));
    game
}

fn named(game: &mut Game, name: &str) -> Entity {
    let mut names = game.world_mut().query::<(Entity, &Name)>();
    names
        .iter(game.world())
        .find(|(_, found)| found.as_str() == name)
        .unwrap()
        .0
}

/// Thirteen ticks into a game with every kind of timer that can be saved.
fn midway() -> Game {
    let mut game = scene();
    let [troll, dash] = ["troll", "dash"].map(|name| named(&mut game, name));
    game.timers().clock_mut(ENEMIES).set_speed(0.5);
    let recycled = game.spawn(TimedEvent::after(1.0));
    game.spawn((Name::new("older"), TimedEvent::every(0.2)));
    game.world_mut().despawn(recycled);
    game.spawn((Name::new("younger \"twin\""), TimedEvent::every(0.2)));
    let burn = TimedEvent::every(Ticks(5))
        .times(4)
        .on_clock(ENEMIES)
        .run_named("burn");
    game.spawn((Name::new("burn"), burn, TimerOf(troll)));
    let drip = TimedEvent::every(0.17)
        .first_after(0.01)
        .with_jitter(0.1, 42);
    game.spawn((
        Name::new("drip"),
        drip.with_missed_periods(MissedPeriods::Once),
    ));
    game.spawn((
        Name::new("held"),
        TimedEvent::after(0.3).paused().despawn_when_done(),
    ));
    game.spawn((
        Name::new("menu"),
        TimedEvent::after(0.25).on_clock(Clock::REAL),
    ));
    game.world_mut()
        .entity_mut(dash)
        .insert(TimedEvent::cooldown(0.3));
    game.command(|commands| commands.entity(troll).despawn_after(0.5));
    game.ticks(13);
    game
}

fn play_on(game: &mut Game) -> Vec<(u64, String)> {
    game.insert_resource(Tick(0))
        .insert_resource(Log::default());
    let [held, dash] = ["held", "dash"].map(|name| named(game, name));
    assert!(game.timers().try_use(dash));
    game.ticks(5);
    game.timers().resume(held);
    game.ticks(55);
    assert!(!game.exists(held));
    game.world().resource::<Log>().to_vec()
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

    // The fixture holds the same moment, as the first release wrote it.
    let typed = format!("\u{feff}{}", FIXTURE.replace('\n', " \r\n"));
    for saved in [
        SavedTimers::load(&path),
        SavedTimers::from_text(FIXTURE),
        SavedTimers::from_text(&typed),
    ] {
        let mut resumed = scene();
        resumed.ticks(77);
        saved.unwrap().restore(resumed.world_mut()).unwrap();
        assert_eq!(play_on(&mut resumed), expected);
    }
}

#[test]
fn closures_are_refused_unless_left_out() {
    let mut game = midway();
    let closure = game.spawn((Name::new("confetti"), TimedEvent::after(1.0).run(|_, _| {})));
    let error = SavedTimers::capture(game.world()).unwrap_err();
    assert!(matches!(&error, TimerSaveError::Closures { timers, .. } if *timers == [closure]));
    assert!(error.to_string().contains("`confetti`"), "{error}");
    SavedTimers::capture_where(game.world(), |entity| entity.id() != closure).unwrap();
}

#[test]
fn a_save_from_inside_a_firing_keeps_those_still_due() {
    #[derive(Resource)]
    struct Autosave(SavedTimers);

    let mut game = Game::new();
    game.spawn(TimedEvent::after(MS).run(|world, _| {
        world.insert_resource(Autosave(SavedTimers::capture(world).unwrap()));
    }));
    game.spawn(TimedEvent::every(8 * MS).times(3));
    game.ticks(1);
    let mut resumed = Game::new();
    game.world()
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
    let refusal = |mut game: Game| {
        let message = saved.restore(game.world_mut()).unwrap_err().to_string();
        assert!(game.timers().is_empty() && game.timers().clock(ENEMIES).is_none());
        message
    };
    assert!(refusal(Game::new()).contains("the action `burn`"));

    let mut game = scene();
    let dash = named(&mut game, "dash");
    game.world_mut().despawn(dash);
    assert!(refusal(game).contains("needs the entity `dash`"));

    let mut game = scene();
    game.spawn(Name::new("troll"));
    assert!(refusal(game).contains("cannot be told from another"));
}

#[test]
fn a_timer_is_not_parted_from_its_observers() {
    let mut game = Game::new();
    let old = game
        .world_mut()
        .spawn(TimedEvent::after(0.05))
        .observe(|_: On<TimerFired>| {})
        .id();
    game.world_mut().flush();
    let saved = SavedTimers::capture(game.world()).unwrap();

    let mut resumed = Game::new();
    assert!(matches!(
        saved.restore(resumed.world_mut()),
        Err(TimerSaveError::MissingEntity(_))
    ));
    let new = resumed.spawn(());
    saved
        .restore_mapped(resumed.world_mut(), &mut EntityHashMap::from([(old, new)]))
        .unwrap();
    resumed.ticks(9);
    assert_eq!(resumed.fired(), [(5, new)]);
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
        let mut game = scene();
        let saved = SavedTimers::from_text(&FIXTURE.replace(from, &to)).unwrap();
        saved.restore(game.world_mut()).unwrap();
        game.ticks(20);
        assert!(
            game.timers()
                .iter()
                .all(|timer| (0.0..=1.0).contains(&timer.progress()))
        );
        assert!(game.firings().len() < 3000, "{to}");
    }
}
