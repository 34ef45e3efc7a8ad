//! The plugins together in one app.

#![cfg(all(
    feature = "timers",
    feature = "pacing",
    feature = "snake",
    feature = "script",
    feature = "redstone"
))]

mod determinism;
mod idling;
mod layers;
mod order;
mod resuming;

use bevy::{app::Plugins, prelude::*};

fn app<M>(plugins: impl Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), plugins));
    app
}
