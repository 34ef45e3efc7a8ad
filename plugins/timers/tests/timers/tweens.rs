//! What tweens move, and how they combine.

mod angles;
mod blending;
mod control;
mod frame_rates;
mod holding;
mod saving;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;

use crate::test_app::{MS, TestApp, Tick, slide};

/// The X after each tick, of a tween on the entity itself. One on an entity of its own, which is
/// played by other code, must agree.
fn path(tween: Tween, ticks: u64) -> Vec<i32> {
    let mut app = TestApp::new();
    let direct = app.spawn((Transform::default(), tween.clone()));
    let owner = app.spawn(Transform::default());
    app.spawn((tween, TweenOf(owner)));
    let step = |_| {
        app.ticks(1);
        assert_eq!(app.position(direct), app.position(owner));
        app.position(direct).x.round() as i32
    };
    (0..ticks).map(step).collect()
}

#[test]
fn eases_and_ends_exactly() {
    let mut app = TestApp::new();
    let (start, end) = (vec3(1e6, 0.1, -7.3), vec3(0.1, 0.7, 1e-3));
    let tween = Tween::translation()
        .to(end, 0.095)
        .ease(EaseFunction::ElasticOut);
    let mover = app.spawn((Transform::from_translation(start), tween));
    app.ticks(9);
    assert!(app.has::<Tween>(mover));
    app.ticks(1);
    assert_eq!(app.position(mover), end);
    assert!(!app.has::<Tween>(mover));

    assert_eq!(
        path(slide(0.04).ease(EaseFunction::QuadraticIn), 4),
        [6, 25, 56, 100]
    );
}

#[test]
fn a_crowd_moves_as_one_tween_does_and_ends_in_order() {
    #[derive(Resource, Default)]
    struct Ended(Vec<Entity>);

    let tween = slide(0.037)
        .ease(EaseFunction::CubicIn)
        .delayed(0.01)
        .yoyo()
        .repeat(2);
    let mut app = TestApp::new();
    app.init_resource::<Ended>()
        .add_observer(|end: On<TweenFinished>, mut ended: ResMut<Ended>| ended.0.push(end.entity));
    let crowd: Vec<_> = (0..5000)
        .map(|_| app.spawn((Transform::default(), tween.clone())))
        .collect();
    let owner = app.spawn(Transform::default());
    app.spawn((tween, TweenOf(owner)));
    for _ in 0..30 {
        app.frame(7 * MS);
        assert!(
            crowd
                .iter()
                .all(|&one| app.position(one) == app.position(owner))
        );
    }
    assert_eq!(app.world().resource::<Ended>().0[..crowd.len()], crowd);
}

#[test]
fn an_inner_curve_wins() {
    let tween = slide(0.02).ease(EaseFunction::Linear).then(slide(0.02));
    assert_eq!(
        path(tween.ease(EaseFunction::QuadraticIn), 4),
        [50, 100, 125, 200]
    );
}

#[test]
fn sequences_carry_time_over_and_skip_nothing() {
    let parts = [slide(0.015), slide(0.001), Tween::wait(0.014), slide(0.02)];
    assert_eq!(
        path(Tween::sequence(parts), 6),
        [67, 200, 200, 250, 300, 300]
    );
}

#[test]
fn delay_repeat_and_yoyo() {
    assert_eq!(path(slide(0.02).delayed(0.02), 4), [0, 0, 50, 100]);
    assert_eq!(path(slide(0.025).repeat(2), 6), [40, 80, 20, 60, 100, 100]);
    assert_eq!(path(slide(0.025).yoyo(), 6), [40, 80, 80, 40, 0, 0]);
    let there_and_back = slide(0.01).then(slide(0.02)).yoyo().repeat_forever();
    assert_eq!(
        path(there_and_back, 8),
        [100, 150, 200, 150, 100, 0, 100, 150]
    );
    assert_eq!(path(slide(0.01).repeat(0).then(slide(0.02)), 2), [50, 100]);
}

#[test]
fn parallel_parts_that_take_turns_at_one_field_rewind_in_order() {
    let turns = slide(0.02).with(slide(0.02).delayed(0.02));
    let twice = path(turns.clone().repeat(2), 8);
    assert_eq!(twice, [50, 100, 150, 0, 50, 100, 150, 200]);
    let there_and_back = path(turns.yoyo().with_speed(2.5), 4);
    assert_eq!(there_and_back, [125, 150, 25, 0]);
}

#[test]
fn odd_durations() {
    for nothing in [0.0, -1.0, f64::NAN] {
        assert_eq!(path(slide(nothing).repeat_forever(), 1), [100]);
    }
    assert_eq!(path(slide(f64::INFINITY).yoyo().repeat(9), 2), [0, 0]);
    assert_eq!(
        path(Tween::sequence([]).with(Tween::parallel([])).yoyo(), 1),
        [0]
    );
}

#[test]
fn parallel_parts_and_several_tweens_share_an_entity() {
    let mut app = TestApp::new();
    let both = slide(0.1).with(Tween::scale().to(Vec3::splat(3.0), 0.2));
    let mover = app.spawn((Transform::default(), both));
    let spin = app.command(|commands| {
        commands
            .entity(mover)
            .start_tween(Tween::angle().by(TAU, 0.4))
    });
    app.ticks(10);
    let transform = *app.world().get::<Transform>(mover).unwrap();
    assert_eq!((transform.translation.x, transform.scale.x), (100.0, 2.0));
    assert!((transform.rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-5));
    app.ticks(10);
    assert!(!app.has::<Tween>(mover) && app.exists(spin));
    app.ticks(20);
    assert!(app.exists(mover) && !app.exists(spin));
}

#[test]
fn components_resources_and_assets() {
    #[derive(Component)]
    struct Score(u32);
    #[derive(Resource)]
    struct Volume(f32);
    #[derive(Asset, TypePath)]
    struct Paint(Color);

    let mut app = TestApp::new();
    let mut paints = Assets::<Paint>::default();
    let paint = paints.add(Paint(Color::srgb(0.0, 0.0, 0.0)));
    app.insert_resource(paints).insert_resource(Volume(1.0));
    let all = Tween::parallel([
        Tween::component(|score: &mut Score| &mut score.0)
            .from(100)
            .to(200, 0.04),
        Tween::resource(|volume: &mut Volume| &mut volume.0).to(0.0, 0.04),
        Tween::asset(paint.clone(), |paint| &mut paint.0).to(Color::srgb(1.0, 0.0, 0.0), 0.04),
        // There is no transform, which is worth a warning and no more.
        slide(0.04),
    ]);
    let entity = app.spawn((Score(0), all.then_despawn()));
    app.ticks(1);
    let world = app.world();
    assert_eq!(world.get::<Score>(entity).unwrap().0, 125);
    assert_eq!(world.resource::<Volume>().0, 0.75);
    assert_eq!(
        world.resource::<Assets<Paint>>().get(&paint).unwrap().0,
        Color::srgb(0.25, 0.0, 0.0)
    );
    app.ticks(3);
    assert!(!app.exists(entity));
}

#[cfg(feature = "view")]
#[test]
fn ready_made_fields_of_one_component_are_told_apart() {
    let mut app = TestApp::new();
    let tween = Tween::parallel([
        Tween::ui_offset().to(vec2(8.0, 4.0), 0.04),
        Tween::ui_offset().by(vec2(4.0, 0.0), 0.02),
        Tween::ui_scale().by(Vec2::ONE, 0.04),
        Tween::ui_width().from(px(10)).to(px(20), 0.08),
        Tween::text_alpha().to(0.0, 0.08),
    ]);
    let label = app.spawn((Node::default(), TextColor::WHITE, tween));
    app.ticks(4);

    let label = app.world().entity(label);
    let transform = label.get::<UiTransform>().unwrap();
    assert_eq!(transform.translation, Val2::px(12.0, 4.0));
    assert_eq!(transform.scale, Vec2::splat(2.0));
    assert_eq!(label.get::<Node>().unwrap().width, px(15));
    assert_eq!(label.get::<TextColor>().unwrap().alpha(), 0.5);
}

#[test]
fn shake_rides_on_a_move_and_leaves_no_trace() {
    let shake = |seed| Tween::translation().shake(Vec3::X * 20.0, 0.4, seed);
    let still = path(shake(1), 41);
    assert!(still.iter().all(|x| x.abs() <= 20));
    assert!(still.iter().any(|&x| x > 2) && still.iter().any(|&x| x < -2));
    assert_ne!(still, path(shake(2), 41));

    let moving = path(slide(0.25).with(shake(1)), 41);
    let expected = path(slide(0.25), 41)
        .into_iter()
        .zip(still)
        .map(|(x, offset)| x + offset);
    assert_eq!(moving, expected.collect::<Vec<_>>());

    let mut app = TestApp::new();
    let home = vec3(0.1, 1e-7, 3.3);
    let mover = app.spawn((Transform::from_translation(home), shake(1)));
    app.frames(60, 7 * MS);
    assert_eq!(app.position(mover), home);
}

#[test]
fn frames_between_ticks_are_smooth_across_parts() {
    let mut app = TestApp::new();
    app.frame(4 * MS);
    let tween = Tween::sequence(
        [0.013, 0.024, 0.063]
            .map(|seconds| Tween::translation().by(Vec3::X * 1000.0 * seconds, seconds)),
    );
    let mover = app.spawn((Transform::default(), tween));
    for frame in 1..=40 {
        app.frame(3 * MS);
        app.assert_x(mover, (frame as f32 * 3.0).min(100.0));
    }
}

#[test]
fn a_tween_started_in_update_shows_its_start_in_that_frame() {
    let mut app = TestApp::new();
    let mover = app.spawn(Transform::default());
    let start = move |mut commands: Commands| {
        commands.entity(mover).insert(
            Tween::translation()
                .from(Vec3::X * 50.0)
                .to(Vec3::ZERO, 0.1),
        );
    };
    app.add_systems(Update, start.run_if(run_once));
    app.frame(37 * MS);
    app.assert_x(mover, 50.0);
}

#[test]
fn ticks_see_the_same_values_at_any_frame_rate() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Transform>);

    fn start(mut commands: Commands, tick: Res<Tick>) {
        let teleport = Tween::run(|world, entity| {
            world.get_mut::<Transform>(entity).unwrap().translation.y += 5.0;
        });
        let tween = Tween::sequence([
            slide(0.033).ease(EaseFunction::BackInOut),
            teleport,
            Tween::translation()
                .to(Vec3::ZERO, 0.047)
                .with(Tween::angle().by(1.0, 0.021)),
            Tween::translation().shake(Vec3::ONE, 0.1, 3),
        ]);
        if tick.0 == 3 {
            commands.spawn((
                Transform::default(),
                tween.yoyo().repeat_forever().with_speed(0.7),
            ));
        }
    }

    let run = |frames: &[u32]| {
        let mut app = TestApp::new();
        let watch = |mover: Single<&Transform>, mut seen: ResMut<Seen>| seen.0.push(**mover);
        app.init_resource::<Seen>()
            .add_systems(FixedUpdate, (watch, start).chain());
        for &frame in frames.iter().cycle() {
            app.frame(frame * MS);
            if let Some(seen) = app.world().resource::<Seen>().0.get(..150) {
                return seen.to_vec();
            }
        }
        unreachable!()
    };
    let expected = run(&[10]);
    for frames in [&[33][..], &[7], &[1, 2], &[3, 120, 16, 9]] {
        assert_eq!(run(frames), expected, "frames of {frames:?} ms");
    }
}

#[test]
fn a_waiting_tween_marks_nothing_as_changed() {
    let mut app = TestApp::new();
    let mover = app.spawn((Transform::default(), slide(0.1).delayed(1.0)));
    let changed = |app: &TestApp| {
        app.world()
            .entity(mover)
            .get_ref::<Transform>()
            .unwrap()
            .last_changed()
    };
    let before = changed(&app);
    app.ticks(20);
    assert_eq!(changed(&app), before);
}
