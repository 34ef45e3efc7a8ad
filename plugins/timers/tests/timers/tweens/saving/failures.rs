//! What a save refuses, and what a load does with a file that has been edited.

use super::*;

const FIXTURE: &str = include_str!("../../fixtures/tweens-v1.ron");

#[test]
fn what_could_not_be_loaded_is_refused_by_name() {
    #[derive(Component, Reflect)]
    struct Stranger(f32);

    #[derive(Event)]
    struct Secret;

    let nested = (0..300).fold(slide(1.0), |whole, _| whole.delayed(0.1));
    let property = Tween::property(|it: &Shield| it.charge, |it, to| it.charge = to);
    let closure = Tween::component(|it: &mut Shield| &mut it.charge);
    for (tween, advice) in [
        (closure.to(1.0, 1.0), "Shield` that a closure picks"),
        (property.by(1.0, 1.0), "Use `Tween::field`"),
        (Tween::run(|_, _| {}), "Use `run_named`"),
        (Tween::run_named("explode"), "add_timer_action"),
        (Tween::trigger(|_| Secret), "save_event::<Secret>"),
        (
            Tween::field::<Stranger, f32>("0").set(1.0),
            "save_component",
        ),
        (nested, "nested"),
    ] {
        let mut app = game();
        let holder = app.spawn((Name::new("spark"), tween));
        let refusal = SavedGame::capture(app.world_mut()).unwrap_err().to_string();
        assert!(
            refusal.contains("`spark`") && refusal.contains(advice),
            "{refusal}"
        );

        app.world_mut().entity_mut(holder).insert(Unsaved);
        capture(app.world_mut());
    }
}

#[test]
fn a_tween_that_is_nested_deeply_is_saved() {
    let (mut app, actors @ [hero, _]) = stage();
    let nested = (0..200).fold(slide(0.1), |whole, _| whole.delayed(0.001));
    app.start_tween(hero, nested);
    assert_resumes(app, actors);
}

#[test]
fn a_path_that_leads_to_no_such_value_moves_nothing() {
    let (mut app, [hero, _]) = stage();
    let before = looks(app.world(), hero);
    app.start_tween(hero, Tween::field::<Shield, f32>("chrage").to(1.0, 0.02));
    app.start_tween(
        hero,
        Tween::field::<Shield, Vec3>("charge").by(Vec3::ONE, 0.02),
    );
    assert_eq!(future(&mut app, &[hero], 2)[..2], [before.clone(), before]);
}

#[test]
fn a_load_that_fails_changes_nothing() {
    for (from, to, cause) in [
        ("Sequence(6)", "Sequence(9)", "one whole"),
        ("Sequence(6)", "Sequence(0)", "one whole"),
        ("F32(0.5)", "U8(5)", "does not suit"),
        ("F32(0.5)),Some(1)", "F32(0.5)),Some(4)", "does not suit"),
        ("Rotation,Rotate", "Scale,Rotate", "does not suit"),
        ("Translation,By", "Rotation,By", "does not suit"),
        ("Scale,", r#"Named(\"glow\"),"#, "feature `view`"),
        ("nudge", "shove", "add_timer_action"),
    ] {
        assert!(FIXTURE.contains(from), "{from}");
        let (mut app, [hero, _]) = stage();
        app.start_tween(hero, slide(1.0));
        app.ticks(1);
        let before = capture(app.world_mut());
        let edited = SavedGame::from_text(&FIXTURE.replace(from, to)).unwrap();
        let error = edited.restore(app.world_mut()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(capture(app.world_mut()), before);
    }
}

#[test]
fn no_edit_of_a_number_panics() {
    let part = FIXTURE.find("\"tweens\"").unwrap();
    let is_digit = |at: usize| FIXTURE.as_bytes()[at].is_ascii_digit();
    let starts = (part..FIXTURE.len()).filter(|&at| is_digit(at) && !is_digit(at - 1));
    let is_fraction = |&at: &usize| FIXTURE[..at].ends_with('.');
    let (mut app, _) = stage();
    let mut loads = 0;
    for start in starts.filter(|at| !is_fraction(at)) {
        let rest = FIXTURE[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        for number in [0, i64::MIN.into(), i64::MAX.into(), i128::MAX] {
            let text = format!("{}{number}{rest}", &FIXTURE[..start]);
            if SavedGame::from_text(&text).is_ok_and(|it| it.restore(app.world_mut()).is_ok()) {
                loads += 1;
                app.frame(15 * MS);
            }
        }
    }
    assert!(loads > 100);
}

#[test]
fn a_save_amid_the_events_of_a_saved_tween_is_refused() {
    let mut app = game();
    app.add_timer_action("save", |_: In<Entity>, world: &mut World| {
        let refusal = SavedGame::capture(world).unwrap_err();
        note(world, refusal.to_string());
    });
    app.spawn(Tween::run_named("save").on_clock(Clock::REAL));
    assert!(future(&mut app, &[], 1)[0].contains("Commands::save_game"));
}
