//! An app whose ticks are run by hand, as a rollback library runs them.

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_tickwork::prelude::*;

const TIMESTEP: Duration = Duration::from_micros(15_625);

#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tick;

pub struct Game(pub App);

impl Game {
    /// It has every plugin that simulates, whether or not a workload uses it.
    pub fn new(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            TimersPlugin::default().in_schedule(Tick),
            ScriptPlugin::default().in_schedule(Tick),
            SnakePlugin::default().in_schedule(Tick),
            RedstonePlugin::default().in_schedule(Tick),
        ))
        .edit_schedule(Tick, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
        set_up(&mut app);
        app.finish();
        app.update();
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn tick(&mut self) {
        self.world().resource_mut::<Time>().advance_by(TIMESTEP);
        self.world().run_schedule(Tick);
    }

    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.world()).expect("no tick should be under way")
    }
}
