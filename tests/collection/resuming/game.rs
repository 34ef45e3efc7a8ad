//! A small game with random parts: gates on levers, a walker that shoots, a shopkeeper and a snake.

use bevy::{
    ecs::{entity_disabling::Disabled, schedule::SingleThreadedExecutor},
    prelude::*,
};
use bevy_tickwork::{
    HeadlessTickworkPlugins, TickSystems,
    prelude::*,
    redstone::Rules,
    script::ScriptWait,
    snake::{Pilot, SnakeMap},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::observers::{self, Transcript};

const STORY: &str = "
*round
set price = dice(6)
Keeper: A sword is {price}. You have bought {swords}.
choose
-> Buy
    do fetch price
    set swords += 1
-> Wait
    wait 0.23
endchoose
goto round
";

const WEATHER: Clock = Clock::game("weather");

#[derive(Resource, Clone, Copy)]
struct Seed(u64);

#[derive(Resource, Reflect, Default)]
pub struct Coins(pub i64);

#[derive(Component, Reflect)]
pub struct Walker {
    speed: f32,
}

#[derive(Component, Reflect)]
pub struct Bullet(pub u64);

#[derive(Component, Reflect, Clone)]
#[reflect(Component)]
pub struct Burning(pub u8);

/// On a sink: the gate that follows it.
#[derive(Component)]
pub struct Opens(pub Entity);

/// Stands for a sprite, which no save holds.
#[derive(Component)]
struct Picture;

#[derive(EntityEvent, Reflect)]
#[reflect(Event)]
pub struct Burn(pub Entity);

pub fn new(seed: u64) -> App {
    let rules = [Rules::Bedrock, Rules::Java][seed as usize % 2];
    let plugins = HeadlessTickworkPlugins
        .set(ScriptPlugin::default().in_schedule(FixedUpdate))
        .set(RedstonePlugin::default().with_rules(rules));
    let mut app = crate::app(plugins);
    app.insert_resource(Seed(seed))
        .init_resource::<Coins>()
        .save_resource::<Coins>()
        .save_component::<Walker>()
        .save_component::<Bullet>()
        .save_component::<Burning>()
        .register_type::<Burn>()
        .add_timer_action("shoot", shoot)
        .add_timer_action("hand_over", hand_over)
        .add_script_command("fetch", fetch)
        .add_plugins(observers::plugin)
        .add_systems(Startup, (build_gates, spawn_walker, open_shop).chain())
        .add_systems(
            FixedUpdate,
            (walk, play).chain().before(TickSystems::Timers),
        );
    // Faster, for so few systems.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

fn random(seed: &Seed, purpose: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.0 << 20 | purpose)
}

fn build_gates(mut commands: Commands, seed: Res<Seed>) {
    let mut random = random(&seed, 0);
    for row in 0..random.random_range(1..=3) {
        let at = |x| BlockPos::new(x, 0, 3 * row);
        let (support, output) = (Facing::Down, Heading::East);
        let pull = TimedEvent::every(random.random_range(0.1..0.9))
            .with_jitter(0.05, random.random())
            .trigger(|entity| UseBlock { entity });
        let id = SaveId::new(format!("lever {row}"));
        commands.spawn((id, Block::Lever { support }, at(0), pull, Picture));

        let length = random.random_range(1..=4);
        for x in 1..=length {
            let delay = random.random_range(0..=4);
            let block = match delay {
                0 => Block::Dust,
                _ => Block::Repeater { output, delay },
            };
            commands.spawn((block, at(x), Picture));
        }
        let id = SaveId::new(format!("gate {row}"));
        let gate = commands.spawn((id, Transform::default(), Picture)).id();
        commands.spawn((Block::Sink, at(length + 1), Opens(gate)));
    }
}

fn spawn_walker(mut commands: Commands, seed: Res<Seed>) {
    let mut random = random(&seed, 1);
    let speed = random.random_range(-20.0..20.0);
    let dash = TimedEvent::cooldown(random.random_range(0.1..0.8));
    let bob = Tween::translation()
        .by(Vec3::Y, random.random_range(0.1..1.0))
        .ease(EaseFunction::QuadraticInOut);
    let gun = TimedEvent::every(Ticks(random.random_range(5..40)));

    let id = SaveId::new("walker");
    let mut walker = commands.spawn((id, Walker { speed }, Transform::default(), dash, Picture));
    walker.start_tween(bob.yoyo().repeat_forever().on_clock(WEATHER));
    walker.start_timer(gun.run_named("shoot"));
}

fn open_shop(mut commands: Commands, mut scripts: ResMut<Assets<Script>>, seed: Res<Seed>) {
    let story = scripts.add(Script::compile([("keeper.adv", STORY)]));
    let runner = ScriptRunner::new(story).with_seed(seed.0);
    commands.spawn((SaveId::new("keeper"), runner));

    let mut rules = SnakeRules::modern();
    rules.map = SnakeMap::open(6, 6);
    let pilot = [Pilot::GREEDY, Pilot::CHAMPION][random(&seed, 2).random_range(0..2)].clone();
    let mut settings = SnakeSettings::new(rules).with_pilots([pilot]);
    settings.speed_percent = 700;
    commands.insert_resource(settings.with_seed(seed.0));
    commands.spawn(TimedEvent::after(0.2).trigger(|_| SnakeCommand::Start));
}

fn walk(mut walkers: Query<(&Walker, &mut Transform)>, time: Res<Time>) {
    for (walker, mut transform) in &mut walkers {
        transform.translation.x += walker.speed * time.delta_secs();
    }
}

fn shoot(In(walker): In<Entity>, mut commands: Commands, seed: Res<Seed>, tick: Res<GameTick>) {
    let mut random = random(&seed, 1 << 16 | tick.get());
    let flight = Tween::translation().to(Vec3::Z * 9.0, random.random_range(0.05..0.6));
    let mut bullet = commands.spawn((Bullet(tick.get()), Transform::default(), flight));
    bullet.insert_after(random.random_range(0.0..0.3), Burning(random.random()));
    bullet.remove_after::<Burning>(random.random_range(0.3..0.6));
    bullet.start_timer(TimedEvent::every(0.2).times(2).trigger(Burn));
    bullet.despawn_after(random.random_range(0.2..1.0));

    let recoil = Tween::translation().shake(Vec3::splat(0.2), 0.15, random.random());
    commands.entity(walker).start_tween(recoil);
    commands.queue(|world: &mut World| Transcript::add(world, "shot"));
}

fn fetch(In(price): In<u8>, mut commands: Commands, mut coins: ResMut<Coins>) -> CommandProgress {
    coins.0 -= i64::from(price);
    let errand = TimedEvent::after(0.05 * f64::from(price)).run_named("hand_over");
    commands.spawn(errand.despawn_when_done());
    CommandProgress::Running
}

fn hand_over(_: In<Entity>, mut commands: Commands, mut keeper: Single<&mut ScriptRunner>) {
    keeper.finish_command();
    commands.queue(|world: &mut World| Transcript::add(world, "fetched"));
}

/// Does at random what a player might.
fn play(
    mut commands: Commands,
    mut keeper: Single<&mut ScriptRunner>,
    walker: Single<Entity, (With<Walker>, Allow<Disabled>)>,
    mut timers: ResMut<Timers>,
    seed: Res<Seed>,
    tick: Res<GameTick>,
) {
    let mut random = random(&seed, 2 << 16 | tick.get());
    match random.random_range(0..100) {
        0..25 if keeper.wait() == ScriptWait::Menu => {
            keeper.choose(random.random_range(0..2)).unwrap();
        }
        0..25 if keeper.line().is_some() => keeper.advance(),
        25..35 if timers.try_use(*walker) => {
            let dash = Tween::translation().by(Vec3::X * 4.0, 0.3);
            let turn = Tween::angle().by(1.0, 0.2);
            commands.entity(*walker).start_tween(dash.then(turn));
            commands.queue(|world: &mut World| Transcript::add(world, "dashed"));
        }
        35..37 => {
            let speed = random.random_range(0.0..3.0);
            timers.clock_mut(WEATHER).set_speed(speed);
        }
        37 => _ = commands.entity(*walker).insert(Disabled),
        38..45 => _ = commands.entity(*walker).remove::<Disabled>(),
        45 => commands.trigger(SnakeCommand::Pause),
        46..55 => commands.trigger(SnakeCommand::Resume),
        _ => {}
    }
}
