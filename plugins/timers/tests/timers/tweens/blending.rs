//! Tweens that share a field, with each other and with the game's own systems.

use std::{slice, time::Duration};

use bevy::{
    ecs::{entity_disabling::Disabled, schedule::ScheduleLabel},
    math::DVec4,
    prelude::*,
};
use bevy_tickwork_timers::{Additive, Tweenable, prelude::*};

use crate::test_app::{MS, TestApp, slide};

const FRAME_RATES: [u32; 4] = [24, 30, 120, 144];

fn bob() -> Tween {
    Tween::translation()
        .by(Vec3::Y * 0.5, 0.4)
        .yoyo()
        .repeat_forever()
}

fn shake(seed: u64) -> Tween {
    Tween::translation().shake(Vec3::splat(0.5), 1.0, seed)
}

/// Where tweens that are started together leave an entity. Playing them as parts of one tween, or
/// the other way round, or finishing that at once, must give the same at each frame rate.
#[track_caller]
fn end_of(start: Vec3, tweens: &[Tween]) -> Vec3 {
    let mut ends = Vec::new();
    for fps in FRAME_RATES {
        let mut app = TestApp::new();
        let mut movers = Vec::new();
        for tweens in [tweens.to_vec(), tweens.iter().rev().cloned().collect()] {
            let at_start = Transform::from_translation(start);
            let whole = Tween::parallel(tweens.clone());
            let mut finished = whole.clone();
            finished.finish();
            let owner = app.spawn(at_start);
            for tween in tweens {
                app.start_tween(owner, tween);
            }
            movers.extend([
                owner,
                app.spawn((at_start, whole)),
                app.spawn((at_start, finished)),
            ]);
        }
        app.play(3.0, fps);
        ends.extend(movers.iter().map(|&mover| app.position(mover)));
    }
    assert!(ends.iter().all(|&end| end == ends[0]), "{ends:?}");
    ends[0]
}

/// Moves every transform by `velocity`.
fn drive(app: &mut TestApp, schedule: impl ScheduleLabel, velocity: Vec3) {
    app.add_systems(
        schedule,
        move |mut movers: Query<&mut Transform>, time: Res<Time>| {
            for mut mover in &mut movers {
                mover.translation += velocity * time.delta_secs();
            }
        },
    );
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 1e-3),
        "{found} is not {expected}"
    );
}

#[test]
fn relative_moves_add_up() {
    let by = |offset, seconds| Tween::translation().by(offset, seconds);
    let across = [by(Vec3::X * 40.0, 2.0), by(Vec3::Y * -90.0, 2.0)];
    assert_eq!(
        end_of(vec3(10.0, 10.0, 0.0), &across),
        vec3(50.0, -80.0, 0.0)
    );

    let along = [
        by(Vec3::X * 40.0, 2.0).ease(EaseFunction::ElasticOut),
        by(Vec3::X * 2.0, 0.37).delayed(0.5),
        by(Vec3::ONE * 1e4, 0.33).yoyo().repeat(3),
    ];
    assert_eq!(end_of(vec3(1.0, 0.1, 1e-7), &along), vec3(43.0, 0.1, 1e-7));
}

#[test]
fn relative_moves_ride_on_a_move_to_a_value() {
    let goal = vec3(100.0, 0.1, 7.0);
    let walk = Tween::translation().to(goal, 1.0);
    for seconds in [0.0, 0.001, 0.5, 1.0, 2.0] {
        let rise = Tween::translation()
            .by(Vec3::X * 50.0, seconds)
            .delayed(0.005);
        assert_eq!(
            end_of(Vec3::ONE, &[walk.clone(), rise]),
            goal + Vec3::X * 50.0
        );
    }
    assert_eq!(
        end_of(Vec3::ONE, &[walk.clone(), slide(1.0)]),
        goal + Vec3::X * 100.0
    );
    assert_eq!(end_of(Vec3::ONE, &[walk, shake(1)]), goal);
}

#[test]
fn a_move_to_a_value_takes_over_only_from_what_is_over() {
    let goal = vec3(3.0, 0.1, 7.0);
    let walk = |delay: f64| Tween::translation().to(goal, 0.5).delayed(delay);
    let rise = |height: f32| Tween::translation().by(Vec3::Y * height, 0.3);
    let earlier = [
        slide(0.2),
        slide(0.2).then(Tween::wait(2.0)),
        slide(0.1).then(rise(1.0).yoyo().repeat(3)),
        rise(2.0).then(rise(-2.0)),
        rise(2.0).then(Tween::wait(1.0)).yoyo(),
    ];
    for tween in earlier {
        for delay in [0.2, 0.3, 0.45] {
            assert_eq!(end_of(Vec3::ONE, &[tween.clone(), walk(delay)]), goal);
        }
    }
    let errand = slide(0.2).then(walk(0.0)).then(slide(0.2));
    assert_eq!(
        end_of(Vec3::ONE, slice::from_ref(&errand)),
        goal + Vec3::X * 100.0
    );
    assert_eq!(end_of(Vec3::ONE, &[errand.yoyo()]), Vec3::ONE);
}

#[test]
fn a_walk_and_a_bob_are_both_seen() {
    let mut app = TestApp::new();
    let walker = app.spawn((Transform::default(), bob()));
    app.ticks(20);
    app.start_tween(walker, Tween::translation().to(vec3(12.0, 6.0, 0.0), 1.2));
    app.ticks(20);
    assert_near(app.position(walker), vec3(2.0, 1.5, 0.0));
    app.ticks(120);
    assert_eq!(app.position(walker), vec3(12.0, 6.0, 0.0));
}

#[test]
fn a_move_that_was_stopped_stays_and_is_over() {
    let mut app = TestApp::new();
    let mover = app.spawn((Transform::default(), slide(0.2)));
    app.ticks(10);
    app.world_mut().entity_mut(mover).insert(slide(0.1));
    app.ticks(5);
    app.assert_x(mover, 100.0);
    *app.tween(mover) = Tween::translation().to(Vec3::ONE, 0.1);
    app.ticks(20);
    assert_eq!(app.position(mover), Vec3::ONE);
}

#[test]
fn the_games_own_systems_move_the_field_too() {
    for fps in FRAME_RATES {
        for schedule in [FixedUpdate.intern(), Update.intern(), PostUpdate.intern()] {
            let mut app = TestApp::new();
            drive(&mut app, schedule, vec3(3.0, 1.0, 0.0));
            let tweens = [
                bob(),
                shake(9),
                Tween::translation().by(Vec3::X * 10.0, 1.3),
            ];
            let movers = tweens.map(|tween| app.spawn((Transform::default(), tween)));
            app.play(4.0, fps);
            for (mover, x) in movers.into_iter().zip([12.0, 12.0, 22.0]) {
                assert_near(app.position(mover), vec3(x, 4.0, 0.0));
            }
        }
    }
}

#[test]
fn an_axis_leaves_the_others_alone() {
    let mut app = TestApp::new();
    drive(&mut app, FixedUpdate, Vec3::X);
    let axes = Tween::parallel([
        Tween::translation().y().to(5.0, 1.0),
        Tween::translation().z().from(10.0).by(2.0, 1.0),
        Tween::scale().x().to(3.0, 1.0),
    ]);
    let mover = app.spawn((Transform::default(), axes));
    app.ticks(50);
    assert_near(app.position(mover), vec3(0.5, 2.5, 11.0));
    app.ticks(50);
    assert_near(app.position(mover), vec3(1.0, 5.0, 12.0));
    assert_eq!(app.transform(mover).scale, vec3(3.0, 1.0, 1.0));
}

#[test]
fn shakes_that_overlap_or_are_cut_short_leave_no_trace() {
    let home = vec3(0.0, 4.1, 10.0);
    for fps in FRAME_RATES {
        let mut app = TestApp::new();
        let [overlapped, replaced, removed] =
            [(); 3].map(|()| app.spawn((Transform::from_translation(home), shake(0))));
        for seed in 1..4 {
            app.play(0.25, fps);
            for camera in [overlapped, replaced, removed] {
                let away = app.position(camera).distance(home);
                assert!(0.0 < away && away < 2.0, "{away}");
            }
            app.start_tween(overlapped, shake(seed));
            app.world_mut().entity_mut(replaced).insert(shake(seed));
        }
        app.world_mut().entity_mut(removed).remove::<Tween>();
        app.play(1.5, fps);
        for camera in [overlapped, replaced, removed] {
            assert_eq!(app.position(camera), home);
        }
    }
}

#[test]
fn a_camera_that_is_put_on_the_player_each_frame_still_shakes() {
    let player = vec3(70.0, 3.0, 0.0);
    for schedule in [FixedUpdate.intern(), Update.intern()] {
        let mut app = TestApp::new();
        let follow = move |mut camera: Single<&mut Transform>| camera.translation = player;
        app.add_systems(schedule, follow);
        let camera = app.spawn((Transform::default(), shake(1)));
        let mut still = TestApp::new();
        let reference = still.spawn((Transform::from_translation(player), shake(1)));
        for _ in 0..110 {
            app.frame(11 * MS);
            still.frame(11 * MS);
            assert_eq!(app.position(camera), still.position(reference));
        }
        assert_eq!(app.position(camera), player);
    }
}

#[test]
fn a_shake_of_the_users_own_field_is_seen_by_their_systems() {
    #[derive(Component)]
    struct Sway(Vec2);
    #[derive(Resource, Default)]
    struct Widest(f32);

    let mut app = TestApp::new();
    app.init_resource::<Widest>().add_systems(
        Update,
        |mut sway: Single<&mut Sway>, mut widest: ResMut<Widest>| {
            widest.0 = widest.0.max(sway.0.x.abs());
            sway.0.y += 1.0;
        },
    );
    let tween = Tween::component(|sway: &mut Sway| &mut sway.0).shake(Vec2::ONE, 0.5, 1);
    let entity = app.spawn((Sway(Vec2::ZERO), tween));
    app.ticks(60);
    assert!(app.world().resource::<Widest>().0 > 0.1);
    let sway = app.world().get::<Sway>(entity).unwrap().0;
    assert_near(sway.extend(0.0), vec3(0.0, 60.0, 0.0));
}

#[test]
fn a_shake_through_a_setter_that_clamps_leaves_no_trace() {
    #[derive(Component)]
    struct Gauge(f32);

    let mut app = TestApp::new();
    let level = Tween::property(
        |gauge: &Gauge| gauge.0,
        |gauge, level| gauge.0 = level.clamp(0.0, 1.0),
    );
    let gauge = app.spawn((Gauge(0.5), level.shake(10.0, 0.5, 1)));
    app.ticks(10);
    assert_ne!(app.world().get::<Gauge>(gauge).unwrap().0, 0.5);
    app.ticks(50);
    assert_eq!(app.world().get::<Gauge>(gauge).unwrap().0, 0.5);
}

#[test]
fn a_field_is_the_same_whichever_closure_picks_it() {
    #[derive(Resource, Default)]
    struct Weather {
        wind: f32,
        rain: f32,
    }

    let mut app = TestApp::new();
    app.init_resource::<Weather>();
    for tween in [
        Tween::resource(|weather: &mut Weather| &mut weather.wind).to(10.0, 1.0),
        Tween::resource(|weather: &mut Weather| &mut weather.wind).by(2.0, 0.3),
        Tween::resource(|weather: &mut Weather| &mut weather.wind).by(4.0, 1.3),
        Tween::resource(|weather: &mut Weather| &mut weather.rain).by(1.0, 0.5),
    ] {
        app.spawn(tween);
    }
    app.play(2.0, 144);
    let weather = app.world().resource::<Weather>();
    assert_eq!((weather.wind, weather.rain), (16.0, 1.0));
}

#[test]
fn whole_numbers_lose_nothing_to_rounding() {
    #[derive(Component, Default)]
    struct Purse {
        coins: u32,
        gems: i32,
    }

    let mut app = TestApp::new();
    app.add_systems(FixedUpdate, |mut purse: Single<&mut Purse>| {
        purse.coins += 1;
    });
    let coins = Tween::component(|purse: &mut Purse| &mut purse.coins);
    let gems = Tween::property(
        |purse: &Purse| purse.gems as f32,
        |purse, gems| purse.gems = gems as i32,
    );
    let tween = Tween::parallel([
        coins.clone().by(7, 1.0),
        coins.by(3, 0.9),
        gems.by(5.0, 1.0),
    ]);
    let entity = app.spawn((Purse::default(), tween));
    app.play(2.0, 144);
    let purse = app.world().get::<Purse>(entity).unwrap();
    assert_eq!((purse.coins, purse.gems), (210, 5));
}

#[test]
fn a_type_of_the_users_own_adds_up() {
    #[derive(Component, Clone)]
    struct Depth(f64);

    impl Tweenable for Depth {
        fn tween_to(&self, end: &Self, t: f32) -> Self {
            Self(self.0.tween_to(&end.0, t))
        }
    }

    impl Additive for Depth {
        fn to_axes(&self) -> DVec4 {
            self.0.to_axes()
        }

        fn from_axes(axes: DVec4) -> Self {
            Self(axes.x)
        }
    }

    let mut app = TestApp::new();
    let depth = Tween::component(|depth: &mut Depth| depth);
    let dive = depth
        .clone()
        .to(Depth(30.0), 1.0)
        .with(depth.by(Depth(0.5), 0.2));
    let diver = app.spawn((Depth(1.0), dive));
    app.play(1.5, 30);
    assert_eq!(app.world().get::<Depth>(diver).unwrap().0, 30.5);
}

#[test]
fn a_disabled_entity_stands_still_and_goes_on_from_there() {
    for clock in [Clock::GAME, Clock::REAL] {
        let grow = Tween::scale().to(Vec3::splat(5.0), 4.0).on_clock(clock);
        let mut app = TestApp::new();
        let pooled = [
            app.spawn((Transform::default(), grow.clone())),
            app.spawn(Transform::default()),
        ];
        app.start_tween(pooled[1], grow);
        let assert_scales = |app: &TestApp, scale| {
            for entity in pooled {
                assert_near(app.transform(entity).scale, Vec3::splat(scale));
            }
        };

        app.play(1.0, 125);
        for entity in pooled {
            app.world_mut().entity_mut(entity).insert(Disabled);
        }
        app.play(2.0, 125);
        assert_scales(&app, 2.0);
        assert_eq!(app.wakes(), []);
        for entity in pooled {
            app.world_mut().entity_mut(entity).remove::<Disabled>();
        }
        app.frame(Duration::ZERO);
        assert_scales(&app, 2.0);
        app.play(1.0, 125);
        assert_scales(&app, 3.0);
    }
}
