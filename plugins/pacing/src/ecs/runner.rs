//! The loop of an app without a window.

use bevy::{
    app::{PluginsState, RunMode, ScheduleRunnerPlugin},
    prelude::*,
};

use super::{
    clock::{Clock, IdleEnd},
    frame_loop::{FrameLoop, LoopIsPaced},
    settings::WindowState,
};
use crate::{
    PacingWaker,
    model::pacer::{Alarm, NextFrame},
};

pub(crate) fn plugin(app: &mut App) {
    let runners = app.get_added_plugins::<ScheduleRunnerPlugin>();
    let loops = runners
        .iter()
        .any(|runner| matches!(runner.run_mode, RunMode::Loop { .. }));
    // A browser's thread must not block.
    if loops && !cfg!(target_family = "wasm") {
        app.insert_resource(LoopIsPaced).set_runner(run);
    }
}

fn run(mut app: App) -> AppExit {
    if app.plugins_state() != PluginsState::Cleaned {
        while app.plugins_state() == PluginsState::Adding {
            #[cfg(not(target_family = "wasm"))]
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
    }

    let mut frame_loop = app
        .world_mut()
        .remove_resource::<FrameLoop>()
        .expect("`PacingPlugin` should have added it along with this runner");
    loop {
        frame_loop.begin(app.world_mut());
        app.update();
        let next = frame_loop.end(app.world_mut(), WindowState::default());
        if let Some(exit) = app.should_exit() {
            return exit;
        }
        if let NextFrame::Idle { .. } = next
            && let Some(alarm) = next.alarm()
        {
            idle(&frame_loop.clock, &frame_loop.waker, alarm);
        }
    }
}

fn idle(clock: &Clock, waker: &PacingWaker, alarm: Alarm) {
    match clock {
        Clock::System => {
            waker.set_alarm(Some(alarm));
            waker.wait_for_alarm();
        }
        Clock::Simulated(_) if waker.is_signalled() => {}
        Clock::Simulated(clock) => match clock.idle(alarm.at) {
            IdleEnd::Deadline => {}
            IdleEnd::Interrupted => waker.wake(),
            IdleEnd::Never => waker.exit(AppExit::Success),
        },
    }
}
