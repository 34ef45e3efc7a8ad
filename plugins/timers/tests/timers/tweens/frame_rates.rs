//! Random tweens on one entity, which the ticks must see alike to the bit at any frame rate.

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::test_app::{MS, TestApp, Tick};

const TICKS: usize = 25;

/// Durations are in milliseconds.
#[derive(Debug, Clone)]
enum TweenSpec {
    To(Vec3, u32),
    ToY(f32, u32),
    By(Vec3, u32),
    Shake(u32),
    AngleTo(f32, u32),
    AngleBy(f32, u32),
    Wait(u32),
    Nudge,
    Then(Vec<TweenSpec>),
    With(Vec<TweenSpec>),
    Yoyo(Box<TweenSpec>),
    Repeat(Box<TweenSpec>, u32),
}

impl TweenSpec {
    fn tween(&self) -> Tween {
        match *self {
            Self::To(end, millis) => Tween::translation().to(end, millis * MS),
            Self::ToY(end, millis) => Tween::translation().y().to(end, millis * MS),
            Self::By(offset, millis) => Tween::translation().by(offset, millis * MS),
            Self::Shake(millis) => Tween::translation().shake(Vec3::ONE, millis * MS, 1),
            Self::AngleTo(end, millis) => Tween::angle().to(end, millis * MS),
            Self::AngleBy(offset, millis) => Tween::angle().by(offset, millis * MS),
            Self::Wait(millis) => Tween::wait(millis * MS),
            Self::Nudge => Tween::run(|world, target| {
                world.get_mut::<Transform>(target).unwrap().translation *= 1.1;
            }),
            Self::Then(ref parts) => Tween::sequence(parts.iter().map(Self::tween)),
            Self::With(ref parts) => Tween::parallel(parts.iter().map(Self::tween)),
            Self::Yoyo(ref part) => part.tween().yoyo(),
            Self::Repeat(ref part, times) => part.tween().repeat(times),
        }
    }
}

fn spec() -> impl Strategy<Value = TweenSpec> {
    let number = || -9.0_f32..9.0;
    let vector = || [number(), number(), number()].prop_map(Vec3::from_array);
    let millis = || 0_u32..60;
    let track = prop_oneof![
        3 => (vector(), millis()).prop_map(|(end, millis)| TweenSpec::To(end, millis)),
        1 => (number(), millis()).prop_map(|(end, millis)| TweenSpec::ToY(end, millis)),
        4 => (vector(), millis()).prop_map(|(offset, millis)| TweenSpec::By(offset, millis)),
        1 => millis().prop_map(TweenSpec::Shake),
        1 => (number(), millis()).prop_map(|(end, millis)| TweenSpec::AngleTo(end, millis)),
        1 => (number(), millis()).prop_map(|(offset, millis)| TweenSpec::AngleBy(offset, millis)),
        2 => millis().prop_map(TweenSpec::Wait),
        1 => Just(TweenSpec::Nudge),
    ];
    track.prop_recursive(3, 12, 3, |part| {
        prop_oneof![
            vec(part.clone(), 2..4).prop_map(TweenSpec::Then),
            vec(part.clone(), 2..4).prop_map(TweenSpec::With),
            part.clone().prop_map(|part| TweenSpec::Yoyo(part.into())),
            (part, 2_u32..5).prop_map(|(part, times)| TweenSpec::Repeat(part.into(), times)),
        ]
    })
}

#[derive(Resource, Default)]
struct Seen(Vec<Transform>);

/// Starts each spec on its tick: the first on the entity itself, and the others beside it.
fn seen_by_ticks(specs: &[(u64, TweenSpec)], drift: f32, frames: &[u32]) -> Vec<Transform> {
    let mut app = TestApp::new();
    let mover = app.spawn(Transform::from_xyz(0.1, 0.2, 0.3));
    let specs = specs.to_vec();
    let each_tick = move |mut commands: Commands,
                          mut transform: Single<&mut Transform>,
                          mut seen: ResMut<Seen>,
                          tick: Res<Tick>| {
        seen.0.push(**transform);
        transform.translation.x += drift;
        for (index, (start, spec)) in specs.iter().enumerate() {
            if *start != tick.0 {
                continue;
            }
            if index == 0 {
                commands.entity(mover).insert(spec.tween());
            } else {
                commands.entity(mover).start_tween(spec.tween());
            }
        }
    };
    app.init_resource::<Seen>()
        .add_systems(FixedUpdate, each_tick);
    let mut frames = frames.iter().cycle();
    while app.world().resource::<Seen>().0.len() < TICKS {
        app.frame(*frames.next().unwrap() * MS);
    }
    app.world().resource::<Seen>().0[..TICKS].to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ticks_see_the_same_values(
        specs in vec((1_u64..8, spec()), 1..4),
        drift in prop_oneof![Just(0.0), Just(0.37)],
        frames in vec(2_u32..25, 1..4),
    ) {
        let between_frames = seen_by_ticks(&specs, drift, &frames);
        let in_long_frames = seen_by_ticks(&specs, drift, &[200]);
        for (tick, (found, expected)) in between_frames.iter().zip(&in_long_frames).enumerate() {
            prop_assert_eq!(found, expected, "on tick {}", tick + 1);
        }
    }
}

#[test]
fn a_jump_wins_over_a_move_that_ended_earlier_in_the_same_tick() {
    let jump = TweenSpec::Then(vec![TweenSpec::Wait(16), TweenSpec::To(Vec3::ONE, 0)]);
    let specs = [(1, TweenSpec::With(vec![jump, TweenSpec::To(Vec3::X, 14)]))];
    for frames in [2, 200] {
        let seen = seen_by_ticks(&specs, 0.0, &[frames]);
        assert_eq!(seen[TICKS - 1].translation, Vec3::ONE);
    }
}

#[test]
fn a_jump_between_ticks_has_one_result_whether_or_not_a_frame_comes_first() {
    let seen = |frames_between| {
        let mut app = TestApp::new();
        let mover = app.spawn(Transform::default());
        app.start_tween(mover, Tween::translation().to(Vec3::X, 1.0));
        let later = app.start_tween(mover, Tween::translation().to(Vec3::Y, 1.0));
        app.init_resource::<Seen>().add_systems(
            FixedUpdate,
            |transform: Single<&Transform>, mut seen: ResMut<Seen>| seen.0.push(**transform),
        );
        app.ticks(2);
        app.tween(later).finish();
        app.frames(frames_between, MS);
        app.ticks(1);
        app.world().resource::<Seen>().0.clone()
    };
    assert_eq!(seen(0), seen(1));
}
