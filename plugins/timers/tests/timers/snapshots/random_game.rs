//! A game that does random things with timers and tweens, the same for a seed and a tick.

use std::mem;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::{prelude::*, present_entity};
use bevy_tickwork_timers::{Additive, TweenField, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::test_app::MS;

const CLOCKS: [Clock; 3] = [Clock::GAME, Clock::game("slow"), Clock::game("fast")];

/// Its number is the same in every app.
#[derive(Component, Reflect)]
#[require(Respawnable, Transform, Shield, Glow)]
#[cfg_attr(feature = "view", require(Sprite))]
struct Actor(u64);

#[derive(Component, Reflect, Debug, Default)]
struct Shield {
    charge: f32,
}

#[derive(Component, Reflect)]
struct Chasing(Entity);

/// It is not registered.
#[derive(Component, Debug, Default)]
struct Glow(Vec2);

/// Nor is this.
#[derive(Resource, Debug, Default)]
struct Volume(f32);

#[derive(EntityEvent, Reflect)]
struct Hit {
    entity: Entity,
    by: Entity,
}

#[derive(Resource, Default)]
struct Log(Vec<String>);

#[derive(Resource, Clone, Copy)]
pub struct Rules {
    pub seed: u64,
    /// Whether it has closures, which keep it from being saved.
    pub has_closures: bool,
}

pub fn add(app: &mut App, rules: Rules) {
    let nudge = |In(target): In<Entity>, mut transforms: Query<&mut Transform>| {
        if let Ok(mut transform) = transforms.get_mut(target) {
            transform.translation *= 1.1;
        }
    };
    app.insert_resource(rules)
        .init_resource::<Log>()
        .init_resource::<Volume>()
        .save_component::<Actor>()
        .save_component::<Shield>()
        .save_component::<Chasing>()
        .save_event::<Hit>()
        .add_timer_action("nudge", nudge)
        .add_observer(|it: On<Hit>, commands: Commands| {
            note(commands, "hit".to_owned(), [it.entity, it.by]);
        })
        .add_observer(|it: On<TweenFinished>, commands: Commands| {
            note(commands, "ended".to_owned(), [it.target]);
        })
        .add_observer(|it: On<TimerFired>, commands: Commands| {
            note(commands, format!("fired {}", it.count), [it.entity]);
        });
}

/// A run condition that holds all timers for a tick now and then.
pub fn timers_run(tick: Res<GameTick>) -> bool {
    tick.get() % 17 != 9
}

fn note<const N: usize>(mut commands: Commands, what: String, entities: [Entity; N]) {
    commands.queue(move |world: &mut World| {
        if world.get::<Unsaved>(entities[0]).is_none() {
            let line = format!("{what} {:?}", entities.map(|it| number(world, it)));
            world.resource_mut::<Log>().0.push(line);
        }
    });
}

/// Of an actor, or of the one that owns `entity`.
fn number(world: &World, entity: Entity) -> Option<u64> {
    let actor = world.get::<TimerOf>(entity).map_or(entity, |owner| owner.0);
    world.get::<Actor>(actor).map(|actor| actor.0)
}

fn actors(world: &mut World) -> Vec<Entity> {
    let mut query = world.query_filtered::<(Entity, &Actor), Allow<Disabled>>();
    let mut actors: Vec<_> = query.iter(world).collect();
    actors.sort_by_key(|(_, actor)| actor.0);
    actors.into_iter().map(|(entity, _)| entity).collect()
}

/// What has happened since the last call, and how everything is now.
pub fn describe(world: &mut World) -> Vec<String> {
    let mut lines = mem::take(&mut world.resource_mut::<Log>().0);
    lines.push(format!("{:?}", world.resource::<Volume>()));
    for id in actors(world) {
        let (actor, timers) = (world.entity(id), world.resource::<Timers>());
        let owned = actor.get::<bevy_tickwork_timers::OwnedTimers>().into_iter();
        let owned = owned.flat_map(RelationshipTarget::iter).chain([id]);
        let left: Vec<_> = owned.map(|timer| timers.remaining(timer)).collect();
        let prey = actor.get::<Chasing>().map(|prey| number(world, prey.0));
        let values = actor.components::<(&Transform, &Shield, &Glow)>();
        #[cfg(feature = "view")]
        let values = (values, actor.get::<Sprite>().map(|sprite| sprite.color));
        let number = number(world, id);
        lines.push(format!("{number:?} {left:?} {prey:?} {values:?}"));
    }
    lines
}

pub fn play_tick(world: &mut World) {
    let (rules, tick) = (
        *world.resource::<Rules>(),
        world.resource::<GameTick>().get(),
    );
    let mut dice = Dice {
        rng: Xoshiro256PlusPlus::seed_from_u64(rules.seed << 32 | tick),
        has_closures: rules.has_closures,
    };
    if tick < 3 || dice.roll(5) == 0 {
        world.spawn(Actor(tick));
    }
    for _ in 0..3 {
        let actors = actors(world);
        if let [Some(&actor), Some(&other)] = [(); 2].map(|()| actors.choose(&mut dice.rng)) {
            act(world, actor, other, &mut dice);
            world.flush();
        }
    }
}

fn act(world: &mut World, actor: Entity, other: Entity, dice: &mut Dice) {
    let delay = dice.roll(90) * MS;
    let mut commands = world.commands();
    let mut commands = commands.entity(actor);
    match dice.roll(40) {
        0..4 => _ = commands.insert(dice.timer(other)),
        4..9 => _ = commands.start_timer(dice.timer(other)),
        9 => _ = commands.insert(TimedEvent::cooldown(delay)),
        10 => _ = commands.insert_after(delay, Chasing(other)),
        11 => _ = commands.remove_after::<Chasing>(delay),
        12 => _ = commands.despawn_after(delay),
        13 => commands.cancel_timer(),
        14 => _ = commands.insert(Disabled),
        15..18 => _ = commands.remove::<Disabled>(),
        18..21 => _ = commands.insert(dice.whole_tween(other)),
        21..25 => _ = commands.start_tween(dice.whole_tween(other)),
        25 => commands.append_tween(dice.tween(other, 1)),
        26 => _ = commands.remove::<Tween>(),
        27..31 => {
            let mut timers = world.resource_mut::<Timers>();
            match dice.roll(5) {
                0 => timers.pause(actor),
                1 => timers.resume(actor),
                2 => timers.reset(actor),
                3 => timers.try_use(actor),
                _ => timers.reschedule(actor, delay),
            };
        }
        31..34 => {
            let mut timers = world.resource_mut::<Timers>();
            let clock = timers.clock_mut(dice.clock());
            match dice.roll(5) {
                0 => clock.pause(),
                1 | 2 => clock.resume(),
                _ => clock.set_speed(dice.rng.random_range(0.3..3.0)),
            }
        }
        34..38 => match (world.get_mut::<Tween>(actor), dice.roll(5)) {
            (None, _) => {}
            (Some(mut tween), 0) => tween.pause(),
            (Some(mut tween), 1) => tween.resume(),
            (Some(mut tween), 2) => tween.seek(delay),
            (Some(mut tween), 3) => tween.set_speed(1.7),
            (Some(mut tween), _) => tween.finish(),
        },
        _ => world.get_mut::<Transform>(actor).unwrap().translation.x += 0.37,
    }
}

struct Dice {
    rng: Xoshiro256PlusPlus,
    has_closures: bool,
}

impl Dice {
    fn roll(&mut self, sides: u32) -> u32 {
        self.rng.random_range(0..sides)
    }

    fn clock(&mut self) -> Clock {
        *CLOCKS.choose(&mut self.rng).unwrap()
    }

    /// Many fall due together.
    fn timer(&mut self, other: Entity) -> TimedEvent {
        let timer = match self.roll(3) {
            0 => TimedEvent::every(Ticks(self.roll(4).into())),
            _ => TimedEvent::every(self.roll(8) * 5 * MS),
        };
        let timer = timer.on_clock(self.clock()).times(self.roll(9));
        let timer = match self.roll(8) {
            0 => timer.first_after(Ticks(2)),
            1 => timer.with_jitter(7 * MS, 1),
            2 => timer.keep_when_done(),
            3 => timer.with_missed_periods(MissedPeriods::Once),
            _ => timer,
        };
        match self.roll(4) {
            0 => timer.trigger(move |entity| Hit { entity, by: other }),
            1 => timer.run_named("nudge"),
            2 if self.has_closures => timer.run(move |world, entity| {
                let by = present_entity(world, other);
                world.trigger(Hit { entity, by });
            }),
            _ => timer,
        }
    }

    fn whole_tween(&mut self, other: Entity) -> Tween {
        let tween = self.tween(other, 2).on_clock(self.clock());
        match self.roll(12) {
            0 => tween.then_despawn(),
            1 => tween.delayed(MS).repeat_forever(),
            _ => tween,
        }
    }

    fn tween(&mut self, other: Entity, depth: u32) -> Tween {
        let part = |dice: &mut Self| dice.tween(other, depth - 1);
        match self.roll(if depth == 0 { 12 } else { 24 }) {
            0 => Tween::wait(self.roll(60) * MS),
            1 => Tween::trigger(move |entity| Hit { entity, by: other }),
            2 => self.track(Tween::translation().y()),
            3 => self.track(Tween::angle()),
            4 => self.track(Tween::field::<Shield, f32>("charge")),
            #[cfg(feature = "view")]
            5 => self.track(Tween::sprite_alpha()),
            6 if self.has_closures => self.track(Tween::component(|it: &mut Glow| &mut it.0)),
            7 if self.has_closures => self.track(Tween::resource(|it: &mut Volume| &mut it.0)),
            8 if self.has_closures => {
                self.track(Tween::component(|it: &mut Transform| &mut it.scale))
            }
            ..12 => self.track(Tween::translation()),
            12..17 => part(self).then(part(self)),
            17..20 => part(self).with(part(self)),
            20 | 21 => part(self).yoyo(),
            22 => part(self).repeat(3),
            _ => part(self).ease(EaseFunction::BackInOut),
        }
    }

    fn track<V: Additive>(&mut self, field: TweenField<V>) -> Tween {
        let amount = [(); 4].map(|()| self.rng.random_range(-9.0..9.0));
        let (amount, time) = (V::from_axes(amount.into()), self.roll(70) * MS);
        match self.roll(7) {
            0 => field.shake(amount, time, 1),
            1 => field.from(V::from_axes(default())).to(amount, time),
            2 | 3 => field.to(amount, time),
            _ => field.by(amount, time),
        }
    }
}
