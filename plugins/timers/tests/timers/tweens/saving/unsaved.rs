//! Tweens that are left out of a save, and play on through a load.

use super::*;

fn bob() -> Tween {
    Tween::translation()
        .y()
        .by(5.0, 0.13)
        .yoyo()
        .repeat_forever()
}

#[test]
fn a_menu_plays_on_as_if_nothing_were_loaded() {
    let run = |loads: bool| {
        let (mut app, actors) = stage();
        start_every_kind(&mut app, actors);
        let shake = Tween::component(|it: &mut Transform| &mut it.scale).shake(Vec3::ONE, 1.0, 1);
        let menu = app.spawn((Unsaved, Transform::default(), slide(1.0)));
        app.start_tween(menu, bob().with(shake).on_clock(Clock::REAL));
        app.ticks(4);
        let saved = loads.then(|| capture(app.world_mut()));
        app.frames(9, 7 * MS);
        if let Some(saved) = saved {
            load(&mut app, &saved);
        }
        let step = |_| {
            let seen = app.transform(menu);
            app.frame(7 * MS);
            seen
        };
        (0..20).map(step).collect::<Vec<_>>()
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_bob_and_a_shake_for_show_leave_no_trace_in_a_saved_boat() {
    let (mut app, [boat, _]) = stage();
    app.start_tween(boat, Tween::translation().by(Vec3::Y * 40.0, 0.4));
    let shake = Tween::translation().shake(Vec3::ONE, 0.3, 1);
    app.spawn((Unsaved, TweenOf(boat), bob().with(shake)));
    app.ticks(5);
    let saved = capture(app.world_mut());
    app.ticks(7);
    load(&mut app, &saved);
    // The bob is back at its start.
    app.ticks(40);
    assert_eq!(app.position(boat), vec3(0.1, 40.2, 0.3));

    let (mut app, [boat, _]) = stage();
    load(&mut app, &saved);
    app.ticks(40);
    assert_eq!(app.position(boat), vec3(0.1, 40.2, 0.3));
}

#[test]
fn a_move_for_show_ends_on_its_goal_whatever_sums_a_load_brings() {
    let (mut app, [boat, _]) = stage();
    let saved = capture(app.world_mut());
    app.start_tween(boat, slide(0.02));
    app.ticks(3);
    app.spawn((
        Unsaved,
        TweenOf(boat),
        Tween::translation().to(Vec3::ONE, 0.1),
    ));
    app.ticks(3);
    load(&mut app, &saved);
    app.start_tween(boat, Tween::translation().by(Vec3::Z, 0.01));
    app.ticks(10);
    assert_eq!(app.position(boat), vec3(1.0, 1.0, 2.0));
}

#[cfg(feature = "view")]
#[test]
fn a_flash_for_show_is_not_saved_halfway() {
    let (mut app, [hero, _]) = stage();
    let flash = Tween::sprite_alpha().to(0.0, 0.1).yoyo();
    app.spawn((Unsaved, TweenOf(hero), flash));
    app.ticks(5);
    let saved = capture(app.world_mut());
    let (mut app, [hero, _]) = stage();
    load(&mut app, &saved);
    assert_eq!(app.world().get::<Sprite>(hero).unwrap().color.alpha(), 1.0);
}
