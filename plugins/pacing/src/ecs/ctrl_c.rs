//! Bevy's Ctrl+C handler only raises a flag for the next frame to see, and an idle app has none.

use std::{thread, time::Duration};

use bevy::{app::TerminalCtrlCHandlerPlugin, prelude::*};

use crate::PacingWaker;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) fn wake_when_pressed(app: &App) {
    if !app.is_plugin_added::<TerminalCtrlCHandlerPlugin>() {
        return;
    }
    let waker = app.world().resource::<PacingWaker>().clone();
    thread::spawn(move || {
        // The flag is private. Its only reader is a system, so run that in a world of its own.
        let mut world = World::new();
        world.init_resource::<Messages<AppExit>>();
        while !waker.is_closed() {
            thread::sleep(POLL_INTERVAL);
            world
                .run_system_cached(TerminalCtrlCHandlerPlugin::exit_on_flag)
                .expect("the system should need only the exit messages");
            if let Some(exit) = world.resource_mut::<Messages<AppExit>>().drain().next() {
                waker.exit(exit);
                return;
            }
        }
    });
}
