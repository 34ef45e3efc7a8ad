//! An app that ticks at 100 Hz when told to, and keeps a log of firings.

use std::{mem, time::Duration};

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
    time::TimeUpdateStrategy,
};
use bevy_tickwork_core::{GameTick, Wake, WakeRequests, skip_game_time};
use bevy_tickwork_timers::prelude::*;

pub const MS: Duration = Duration::from_millis(1);
pub const TICK: Duration = Duration::from_millis(10);

#[derive(Resource, Default)]
pub struct Tick(pub u64);

#[derive(Resource, Default)]
struct Firings(Vec<(u64, TimerFired)>);

#[derive(Deref, DerefMut)]
pub struct TestApp(App);

impl TestApp {
    pub fn new() -> Self {
        Self::with_plugin(TimersPlugin::default())
    }

    pub fn with_plugin(plugin: TimersPlugin) -> Self {
        // So that many tweens are played in parallel, however few cores there are.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, plugin))
            .insert_resource(Time::<Fixed>::from_duration(TICK))
            .init_resource::<Tick>()
            .init_resource::<Firings>()
            .add_systems(FixedFirst, count_ticks.before(TimerSystems::Advance))
            .add_observer(
                |fired: On<TimerFired>, tick: Res<Tick>, mut log: ResMut<Firings>| {
                    log.0.push((tick.0, *fired));
                },
            );
        // Waking threads for so few systems would take most of the tests' time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }

        let mut app = Self(app);
        app.frame(Duration::ZERO);
        app
    }

    pub fn frame(&mut self, length: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(length))
            .update();
    }

    pub fn frames(&mut self, count: u32, length: Duration) {
        for _ in 0..count {
            self.frame(length);
        }
    }

    /// Runs a frame for each tick.
    pub fn ticks(&mut self, count: u64) {
        for _ in 0..count {
            let timestep = self.world().resource::<Time<Fixed>>().timestep();
            self.frame(timestep);
        }
    }

    /// Passes exactly `seconds`, in frames as even as whole nanoseconds allow.
    pub fn play(&mut self, seconds: f64, fps: u32) {
        let time = Duration::from_secs_f64(seconds);
        let frames = (seconds * f64::from(fps)).round() as u32;
        for frame in 0..frames {
            self.frame(time * (frame + 1) / frames - time * frame / frames);
        }
    }

    /// Passes `ticks` in one run of the fixed loop, as a pacer does after a sleep.
    pub fn sleep(&mut self, ticks: u64) {
        let world = self.world_mut();
        let time = TICK * u32::try_from(ticks).unwrap();
        skip_game_time(world, time);
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn command<T>(&mut self, queue: impl FnOnce(&mut Commands) -> T) -> T {
        let result = queue(&mut self.world_mut().commands());
        self.world_mut().flush();
        result
    }

    pub fn start_tween(&mut self, target: Entity, tween: Tween) -> Entity {
        self.command(|commands| commands.entity(target).start_tween(tween))
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().get::<C>(entity).is_some()
    }

    pub fn timers(&mut self) -> &mut Timers {
        self.world_mut().resource_mut::<Timers>().into_inner()
    }

    pub fn time(&mut self) -> &mut Time<Virtual> {
        self.world_mut()
            .resource_mut::<Time<Virtual>>()
            .into_inner()
    }

    pub fn tween(&mut self, entity: Entity) -> &mut Tween {
        self.world_mut()
            .get_mut::<Tween>(entity)
            .unwrap()
            .into_inner()
    }

    pub fn transform(&self, entity: Entity) -> Transform {
        *self.world().get::<Transform>(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.transform(entity).translation
    }

    #[track_caller]
    pub fn assert_x(&self, entity: Entity, expected: f32) {
        let x = self.position(entity).x;
        assert!((x - expected).abs() < 1e-3, "x is {x}, not {expected}");
    }

    /// The firings since the last call, each with its tick.
    pub fn firings(&mut self) -> Vec<(u64, TimerFired)> {
        mem::take(&mut self.world_mut().resource_mut::<Firings>().0)
    }

    pub fn fired_ticks(&mut self) -> Vec<u64> {
        self.firings().iter().map(|(tick, _)| *tick).collect()
    }

    pub fn fired(&mut self) -> Vec<(u64, Entity)> {
        self.firings()
            .iter()
            .map(|(tick, fired)| (*tick, fired.entity))
            .collect()
    }

    /// What a frame in which no time passes asks for.
    pub fn wakes(&mut self) -> Vec<Wake> {
        self.frame(Duration::ZERO);
        let requests = self.world().resource::<WakeRequests>().to_vec();
        requests.iter().map(|request| request.wake).collect()
    }
}

fn count_ticks(mut tick: ResMut<Tick>, game: Res<GameTick>) {
    tick.0 += game.covered();
}

/// A tween of 100 units along X, from wherever it is.
pub fn slide(seconds: f64) -> Tween {
    Tween::translation().by(Vec3::X * 100.0, seconds)
}
