//! Random tweens on one entity, which the ticks must see alike to the bit at any frame rate.

use bevy::prelude::*;
use bevy_tickwork_timers::prelude::*;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::game::{Game, MS, Tick};

const TICKS: usize = 25;

/// Durations are in milliseconds.
#[derive(Debug, Clone)]
enum Plan {
    To(Vec3, u32),
    ToY(f32, u32),
    By(Vec3, u32),
    Shake(u32),
    AngleTo(f32, u32),
    AngleBy(f32, u32),
    Wait(u32),
    Nudge,
    Then(Vec<Plan>),
    With(Vec<Plan>),
    Yoyo(Box<Plan>),
    Repeat(Box<Plan>, u32),
}

impl Plan {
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

fn plan() -> impl Strategy<Value = Plan> {
    let number = || -9.0_f32..9.0;
    let vector = || [number(), number(), number()].prop_map(Vec3::from_array);
    let millis = || 0_u32..60;
    let track = prop_oneof![
        3 => (vector(), millis()).prop_map(|(end, millis)| Plan::To(end, millis)),
        1 => (number(), millis()).prop_map(|(end, millis)| Plan::ToY(end, millis)),
        4 => (vector(), millis()).prop_map(|(offset, millis)| Plan::By(offset, millis)),
        1 => millis().prop_map(Plan::Shake),
        1 => (number(), millis()).prop_map(|(end, millis)| Plan::AngleTo(end, millis)),
        1 => (number(), millis()).prop_map(|(offset, millis)| Plan::AngleBy(offset, millis)),
        2 => millis().prop_map(Plan::Wait),
        1 => Just(Plan::Nudge),
    ];
    track.prop_recursive(3, 12, 3, |part| {
        prop_oneof![
            vec(part.clone(), 2..4).prop_map(Plan::Then),
            vec(part.clone(), 2..4).prop_map(Plan::With),
            part.clone().prop_map(|part| Plan::Yoyo(part.into())),
            (part, 2_u32..5).prop_map(|(part, times)| Plan::Repeat(part.into(), times)),
        ]
    })
}

#[derive(Resource, Default)]
struct Seen(Vec<Transform>);

/// Starts each plan on its tick: the first on the entity itself, and the others beside it.
fn seen_by_ticks(plans: &[(u64, Plan)], drift: f32, frames: &[u32]) -> Vec<Transform> {
    let mut game = Game::new();
    let mover = game.spawn(Transform::from_xyz(0.1, 0.2, 0.3));
    let plans = plans.to_vec();
    let each_tick = move |mut commands: Commands,
                          mut transform: Single<&mut Transform>,
                          mut seen: ResMut<Seen>,
                          tick: Res<Tick>| {
        seen.0.push(**transform);
        transform.translation.x += drift;
        for (index, (start, plan)) in plans.iter().enumerate() {
            if *start != tick.0 {
                continue;
            }
            if index == 0 {
                commands.entity(mover).insert(plan.tween());
            } else {
                commands.entity(mover).start_tween(plan.tween());
            }
        }
    };
    game.init_resource::<Seen>()
        .add_systems(FixedUpdate, each_tick);
    let mut frames = frames.iter().cycle();
    while game.world().resource::<Seen>().0.len() < TICKS {
        game.frame(*frames.next().unwrap() * MS);
    }
    game.world().resource::<Seen>().0[..TICKS].to_vec()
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
        plans in vec((1_u64..8, plan()), 1..4),
        drift in prop_oneof![Just(0.0), Just(0.37)],
        frames in vec(2_u32..25, 1..4),
    ) {
        let between_frames = seen_by_ticks(&plans, drift, &frames);
        let in_long_frames = seen_by_ticks(&plans, drift, &[200]);
        for (tick, (found, expected)) in between_frames.iter().zip(&in_long_frames).enumerate() {
            prop_assert_eq!(found, expected, "on tick {}", tick + 1);
        }
    }
}

#[test]
fn a_jump_wins_over_a_move_that_ended_earlier_in_the_same_tick() {
    let jump = Plan::Then(vec![Plan::Wait(16), Plan::To(Vec3::ONE, 0)]);
    let plans = [(1, Plan::With(vec![jump, Plan::To(Vec3::X, 14)]))];
    for frames in [2, 200] {
        let seen = seen_by_ticks(&plans, 0.0, &[frames]);
        assert_eq!(seen[TICKS - 1].translation, Vec3::ONE);
    }
}
