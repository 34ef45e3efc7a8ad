//! The tick, the saved game and its snapshots, in apps that have none of the other plugins.

mod game;
mod rewinding;
mod saving;
mod ticking;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{SavePlugin, prelude::*};

const TICK: Duration = Duration::from_millis(10);

/// An app in which each update is one tick.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SavePlugin))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app.update();
    app
}

fn tick(app: &App) -> u64 {
    app.world().resource::<GameTick>().get()
}
