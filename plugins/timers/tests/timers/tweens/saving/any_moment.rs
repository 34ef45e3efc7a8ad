//! Random tweens, saved and loaded at any moment of a frame, against a run with no load.

use bevy::{app::FixedMainScheduleOrder, ecs::schedule::ScheduleLabel};
use bevy_tickwork_timers::Additive;
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};

use super::*;

const TICKS: u64 = 24;

/// Durations are in milliseconds.
#[derive(Debug, Clone)]
enum Spec {
    /// A field, a way to move it, an amount and a duration.
    Track(u8, u8, f32, u32),
    Wait(u32),
    Ring,
    Nudge,
    Then(Vec<Spec>),
    With(Vec<Spec>),
    Yoyo(Box<Spec>),
    Repeat(Box<Spec>, u32),
    Ease(Box<Spec>),
}

impl Spec {
    fn tween(&self) -> Tween {
        match *self {
            Self::Track(field, way, amount, millis) => {
                let vector = vec3(amount, 1.0, -0.3 * amount);
                match field {
                    0 => track(Tween::translation().y(), way, amount, millis),
                    1 => track(Tween::angle(), way, amount, millis),
                    2 => track(charge(), way, amount, millis),
                    #[cfg(feature = "view")]
                    3 => track(Tween::sprite_alpha(), way, amount, millis),
                    _ => track(Tween::translation(), way, vector, millis),
                }
            }
            Self::Wait(millis) => Tween::wait(millis * MS),
            Self::Ring => ring(None),
            Self::Nudge => Tween::run_named("nudge"),
            Self::Then(ref parts) => Tween::sequence(parts.iter().map(Self::tween)),
            Self::With(ref parts) => Tween::parallel(parts.iter().map(Self::tween)),
            Self::Yoyo(ref part) => part.tween().yoyo(),
            Self::Repeat(ref part, times) => part.tween().repeat(times),
            Self::Ease(ref part) => part.tween().ease(EaseFunction::BackInOut),
        }
    }
}

fn track<V: Additive>(field: TweenField<V>, way: u8, amount: V, millis: u32) -> Tween {
    match way {
        0 => field.shake(amount, millis * MS, 1),
        1 => field.from(V::from_axes(default())).to(amount, millis * MS),
        2 | 3 => field.to(amount, millis * MS),
        _ => field.by(amount, millis * MS),
    }
}

fn spec() -> impl Strategy<Value = Spec> {
    let leaf = prop_oneof![
        9 => (0_u8..7, 0_u8..7, -9.0_f32..9.0, 0_u32..70)
            .prop_map(|(field, way, amount, millis)| Spec::Track(field, way, amount, millis)),
        1 => (0_u32..60).prop_map(Spec::Wait),
        1 => Just(Spec::Ring),
        1 => Just(Spec::Nudge),
    ];
    leaf.prop_recursive(3, 12, 3, |part| {
        prop_oneof![
            vec(part.clone(), 2..4).prop_map(Spec::Then),
            vec(part.clone(), 2..4).prop_map(Spec::With),
            part.clone().prop_map(|part| Spec::Yoyo(part.into())),
            part.clone().prop_map(|part| Spec::Ease(part.into())),
            (part, 2_u32..5).prop_map(|(part, times)| Spec::Repeat(part.into(), times)),
        ]
    })
}

/// What a fixed system does on some tick. The controls are of the actor's own tween.
#[derive(Debug, Clone)]
enum Deed {
    Insert(Spec),
    Start(Spec),
    Pause,
    Resume,
    Seek(u32),
    Hurry,
    Finish,
}

impl Deed {
    fn carry_out(&self, world: &mut World, actor: Entity) {
        match (self, world.get_mut::<Tween>(actor)) {
            (Self::Insert(spec), _) => _ = world.entity_mut(actor).insert(spec.tween()),
            (Self::Start(spec), _) => _ = world.spawn((spec.tween(), TweenOf(actor))),
            (_, None) => {}
            (Self::Pause, Some(mut tween)) => tween.pause(),
            (Self::Resume, Some(mut tween)) => tween.resume(),
            (Self::Seek(millis), Some(mut tween)) => tween.seek(*millis * MS),
            (Self::Hurry, Some(mut tween)) => tween.set_speed(1.7),
            (Self::Finish, Some(mut tween)) => tween.finish(),
        }
    }
}

fn deed() -> impl Strategy<Value = Deed> {
    prop_oneof![
        3 => spec().prop_map(Deed::Insert),
        5 => spec().prop_map(Deed::Start),
        1 => (0_u32..90).prop_map(Deed::Seek),
        2 => select(vec![Deed::Pause, Deed::Resume, Deed::Hurry, Deed::Finish]),
    ]
}

#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Moment {
    Update,
    Last,
    TickEnd,
}

fn moment() -> impl Strategy<Value = Moment> {
    select(vec![Moment::Update, Moment::Last, Moment::TickEnd])
}

/// What to do at the first such moment from that tick on.
#[derive(Resource)]
struct Plan(Moment, u64, Box<dyn FnOnce(&mut World) + Send + Sync>);

#[derive(Resource)]
struct Slot(SavedGame);

fn follow_plan(now: Moment) -> impl Fn(&mut World) {
    move |world| {
        let tick = world.resource::<GameTick>().get();
        let plan = world.get_resource::<Plan>();
        if plan.is_some_and(|plan| plan.0 == now && plan.1 <= tick) {
            world.remove_resource::<Plan>().unwrap().2(world);
        }
    }
}

fn level(deeds: &[(u64, Deed)], drift: f32) -> TestApp {
    let mut app = game();
    let hero = actor(&mut app, "hero");
    // Turns depend on their order, and so have a target to themselves.
    let turn = |axis| Tween::rotation().by(Quat::from_scaled_axis(axis), 23 * MS);
    let turns = turn(Vec3::Y).then(turn(Vec3::Z)).yoyo().repeat_forever();
    let wheel = app.spawn((SaveId::new("wheel"), Transform::default(), turns));
    let deeds = deeds.to_vec();
    let each_tick = move |world: &mut World| {
        note(world, looks(world, hero));
        note(world, looks(world, wheel));
        world.get_mut::<Transform>(wheel).unwrap().rotate_x(drift);
        world.get_mut::<Transform>(hero).unwrap().translation.x += drift;
        world.get_mut::<Shield>(hero).unwrap().charge += drift;
        let tick = world.resource::<GameTick>().get();
        for (_, deed) in deeds.iter().filter(|(due, _)| *due == tick) {
            deed.carry_out(world, hero);
        }
    };
    app.add_systems(FixedUpdate, each_tick)
        .add_systems(Update, follow_plan(Moment::Update))
        .add_systems(Last, follow_plan(Moment::Last))
        .add_systems(Moment::TickEnd, follow_plan(Moment::TickEnd));
    let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
    order.labels.push(Moment::TickEnd.intern());
    app
}

/// Plays until the plan is done and the last tick is past, and returns the ticks after `from`.
fn play_out(app: &mut TestApp, frames: &[u32], from: u64) -> Vec<(u64, String)> {
    let mut frames = frames.iter().cycle();
    while app.world().contains_resource::<Plan>()
        || app.world().resource::<GameTick>().get() < TICKS
    {
        app.frame(*frames.next().unwrap() * MS);
    }
    let log = app.world().resource::<Log>().0.iter();
    let later = log.filter(|(tick, _)| (from + 1..=TICKS).contains(tick));
    later.cloned().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ticks_after_a_load_see_what_they_would_have(
        deeds in vec((1_u64..12, deed()), 1..6),
        last_deed in option::weighted(0.6, deed()),
        drift in select(vec![0.0, 0.37]),
        (save_moment, save_tick) in (moment(), 1_u64..14),
        (load_moment, load_tick) in (moment(), 0_u64..14),
        frames in [vec(2_u32..35, 1..4), vec(2_u32..35, 1..4)],
    ) {
        let plan = |saves: bool| {
            let deed = last_deed.clone();
            let save = move |world: &mut World| {
                let hero = world.query_filtered::<Entity, With<Shield>>().single(world).unwrap();
                if let Some(deed) = deed {
                    deed.carry_out(world, hero);
                }
                if saves {
                    let saved = capture(world);
                    world.insert_resource(Slot(saved));
                }
            };
            Plan(save_moment, save_tick, Box::new(save))
        };
        let mut app = level(&deeds, drift);
        app.insert_resource(plan(false));
        let mut expected = play_out(&mut app, &frames[0], 0);

        let mut app = level(&deeds, drift);
        app.insert_resource(plan(true));
        prop_assert_eq!(&play_out(&mut app, &frames[0], 0), &expected, "saving changed the game");
        let Slot(saved) = app.world_mut().remove_resource().unwrap();
        expected.retain(|(tick, _)| *tick > saved.tick());

        // The second has come to another tick, with other tweens under way.
        for mut app in [app, level(&deeds, drift)] {
            let copy = saved.clone();
            let load = move |world: &mut World| {
                copy.restore(world).unwrap();
                world.insert_resource(Log::default());
            };
            app.insert_resource(Plan(load_moment, load_tick, Box::new(load)));
            let found = play_out(&mut app, &frames[1], saved.tick());
            for (found, expected) in found.iter().zip(&expected) {
                prop_assert_eq!(found, expected);
            }
            prop_assert_eq!(found.len(), expected.len());
        }
    }
}
