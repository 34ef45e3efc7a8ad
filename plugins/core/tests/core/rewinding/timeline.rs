//! Recording, seeking and marks.

use super::*;

#[derive(Event)]
struct Paid(u32);

fn timeline(app: &mut App) -> Mut<'_, Timeline> {
    app.world_mut().resource_mut()
}

fn set_paused(app: &mut App, is_paused: bool) {
    let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
    if is_paused {
        time.pause();
    } else {
        time.unpause();
    }
}

/// It has recorded the ticks from 1 to 20, and is paused. Every fifth tick has a mark.
fn recorded_game() -> App {
    let mut app = earning_game();
    app.mark_event("Pay", |paid: &Paid, _| Some(format!("paid {}", paid.0)))
        .add_systems(FixedLast, |mut commands: Commands, purse: Res<Purse>| {
            if purse.0.is_multiple_of(5) {
                commands.trigger(Paid(purse.0));
            }
        });
    timeline(&mut app).start_recording();
    run(&mut app, 20);
    set_paused(&mut app, true);
    app
}

fn marks(app: &mut App) -> Vec<(u64, String)> {
    let timeline = timeline(app);
    let marks = timeline.marks(0..=u64::MAX);
    marks.map(|mark| (mark.tick, mark.text.clone())).collect()
}

#[test]
fn a_paused_game_goes_to_any_recorded_tick() {
    let mut app = recorded_game();
    for (wanted, reached) in [(7, 7), (0, 1), (19, 19), (99, 20), (3, 3)] {
        timeline(&mut app).seek(wanted);
        run(&mut app, 2);
        assert_eq!((tick(&app), u64::from(purse(&app))), (reached, reached));
        assert_eq!(timeline(&mut app).ticks(), Some(1..=20));
        assert_eq!(timeline(&mut app).is_in_past(), reached < 20);
    }
}

#[test]
fn steps_add_up_within_a_frame_and_stop_at_both_ends() {
    let mut app = recorded_game();
    assert!(!timeline(&mut app).step_forward());
    let steps = (0..30).filter(|_| timeline(&mut app).step_back()).count();
    assert_eq!(steps, 19);
    assert!(timeline(&mut app).step_forward());
    app.update();
    assert_eq!(purse(&app), 2);
}

#[test]
fn going_on_from_the_past_replaces_the_future_and_its_marks() {
    let mut app = recorded_game();
    assert_eq!(marks(&mut app).len(), 4);
    timeline(&mut app).seek(7);
    app.update();
    app.insert_resource(Purse(98));
    set_paused(&mut app, false);
    run(&mut app, 3);

    assert_eq!(timeline(&mut app).ticks(), Some(1..=10));
    let expected = [(5, "paid 5".to_owned()), (9, "paid 100".to_owned())];
    assert_eq!(marks(&mut app), expected);
}

#[test]
fn what_was_done_after_the_latest_tick_is_there_again_on_coming_back() {
    let mut app = recorded_game();
    app.insert_resource(Purse(500));
    for (tick, coins) in [(4, 4), (20, 500)] {
        timeline(&mut app).seek(tick);
        app.update();
        assert_eq!(purse(&app), coins);
    }
}

#[test]
fn a_recorded_tick_can_be_kept_as_a_checkpoint() {
    let mut app = recorded_game();
    assert!(timeline(&mut app).snapshot(21).is_none());
    let checkpoint = timeline(&mut app).snapshot(6).unwrap().clone();
    timeline(&mut app).stop_recording();
    run(&mut app, 100);
    restore(&mut app, &checkpoint);
    assert_eq!(purse(&app), 6);
}

#[test]
fn a_snapshot_that_is_restored_by_hand_moves_the_timeline_too() {
    let mut app = recorded_game();
    let recorded = timeline(&mut app).snapshot(6).unwrap().clone();
    timeline(&mut app).seek(12);
    app.update();
    restore(&mut app, &recorded);
    assert_eq!(timeline(&mut app).position(), Some(6));
    assert_eq!(timeline(&mut app).ticks(), Some(1..=20));

    // The recorded ticks did not lead up to this one.
    app.insert_resource(Purse(500));
    let other = capture(&mut app);
    timeline(&mut app).seek(20);
    app.update();
    restore(&mut app, &other);
    app.update();
    assert_eq!(timeline(&mut app).ticks(), Some(1..=6));
    for (tick, coins) in [(5, 5), (6, 500)] {
        timeline(&mut app).seek(tick);
        app.update();
        assert_eq!(purse(&app), coins);
    }
}

#[test]
fn a_tick_can_ask_for_a_seek() {
    let mut app = recorded_game();
    app.add_systems(
        FixedUpdate,
        |mut timeline: ResMut<Timeline>, tick: Res<GameTick>| {
            if tick.get() == 22 {
                timeline.seek(10);
            }
        },
    );
    set_paused(&mut app, false);
    run(&mut app, 3);
    assert_eq!((tick(&app), purse(&app)), (11, 11));
}

#[test]
fn the_oldest_ticks_go_beyond_either_limit() {
    let mut app = recorded_game();
    set_paused(&mut app, false);
    timeline(&mut app).limits.ticks = 10;
    app.update();
    assert_eq!(timeline(&mut app).ticks(), Some(12..=21));

    let limit = timeline(&mut app).bytes() / 2;
    timeline(&mut app).limits.bytes = limit;
    run(&mut app, 20);
    let timeline = timeline(&mut app);
    assert!(timeline.bytes() <= limit);
    assert!((4..=6).contains(&timeline.ticks().unwrap().count()));
}

#[test]
fn memory_counts_though_the_game_takes_snapshots_of_its_own() {
    let [alone, shared] = [false, true].map(|takes_its_own| {
        let mut app = recorded_game();
        app.world_mut().spawn_batch((0..1000).map(Health));
        if takes_its_own {
            capture(&mut app);
        }
        set_paused(&mut app, false);
        app.update();
        timeline(&mut app).bytes()
    });
    assert!(alone > 100_000 && shared >= alone, "{alone}, {shared}");
}

#[test]
fn looking_around_does_not_count_as_memory() {
    let [brief, long] = [1, 50].map(|looks| {
        let mut app = recorded_game();
        app.add_systems(Update, |mut purse: ResMut<Purse>| purse.set_changed());
        for tick in [5, 20].repeat(looks) {
            timeline(&mut app).seek(tick);
            app.update();
        }
        run(&mut app, looks as u32);
        set_paused(&mut app, false);
        app.update();
        timeline(&mut app).bytes()
    });
    assert_eq!(brief, long);
}

#[test]
fn a_busy_tick_counts_the_marks_that_it_has_no_room_for() {
    let mut app = recorded_game();
    for coins in 0..100 {
        app.world_mut().trigger(Paid(coins));
    }
    set_paused(&mut app, false);
    app.update();
    let timeline = timeline(&mut app);
    let others: Vec<_> = timeline.marks(21..=21).map(|it| it.others).collect();
    assert_eq!(others, [0, 0, 0, 96]);
}

#[test]
fn a_load_begins_a_new_recording() {
    let mut app = recorded_game();
    let saved = SavedGame::capture(app.world_mut()).unwrap();
    saved.restore(app.world_mut()).unwrap();
    app.update();
    assert_eq!(timeline(&mut app).ticks(), Some(20..=20));
}

#[test]
fn a_refused_seek_keeps_its_reason_and_the_game() {
    let mut app = recorded_game();
    let rat = spawn(&mut app, (Health(1), Sprite));
    set_paused(&mut app, false);
    app.update();
    app.world_mut().despawn(rat);
    app.update();
    set_paused(&mut app, true);

    timeline(&mut app).seek(21);
    app.update();
    assert!(timeline(&mut app).error().is_some());
    assert_eq!(timeline(&mut app).position(), Some(22));
    assert_eq!(purse(&app), 22);
}

#[test]
fn stopping_leaves_nothing_behind() {
    let mut app = recorded_game();
    timeline(&mut app).stop_recording();
    app.update();
    let [left, usual] = [&mut app, &mut game()].map(|app| {
        let world = app.world_mut();
        world.query::<&Observer>().iter(world).count()
    });
    assert_eq!(left, usual);
    assert_eq!(timeline(&mut app).ticks(), None);
}
