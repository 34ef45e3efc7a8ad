//! Paces the loop that winit runs.
//!
//! The long part of each wait is spent in winit, which gathers input meanwhile. A helper thread
//! wakes it just ahead of the deadline, and the frame sleeps the last millisecond itself.

use std::{thread, time::Duration};

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
    winit::{EventLoopProxyWrapper, UpdateMode, WinitPlugin, WinitSettings, WinitUserEvent},
};
use bevy_tickwork_core::WakeSystems;

use super::{activity, windows};
use crate::{
    PacingPlugin, PacingSettings, PacingWaker,
    ecs::frame_loop::{FrameLoop, LoopIsPaced},
    model::pacer::NextFrame,
};

/// winit's own timeout, which is never meant to pass. `Duration::MAX` would overflow and spin.
const NO_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// Paces an app with a window. It takes charge of [`WinitSettings`].
///
/// Add it after `DefaultPlugins` and [`PacingPlugin`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PacingViewPlugin {}

/// Runs before [`First`], so that every system sees the clocks as they are after the wait.
#[derive(ScheduleLabel, Debug, Clone, PartialEq, Eq, Hash)]
struct BeginFrame;

impl Plugin for PacingViewPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.is_plugin_added::<PacingPlugin>() && app.is_plugin_added::<WinitPlugin>(),
            "`PacingViewPlugin` should be added after `DefaultPlugins` and `PacingPlugin`"
        );
        app.insert_resource(LoopIsPaced);
        if cfg!(target_family = "wasm") {
            app.add_systems(Last, limit_in_browser.in_set(WakeSystems::Read));
            return;
        }

        let mut begin = Schedule::new(BeginFrame);
        begin
            .set_executor(SingleThreadedExecutor::new())
            .add_systems(begin_frame);
        app.world_mut()
            .resource_mut::<MainScheduleOrder>()
            .insert_before(First, BeginFrame);
        app.add_schedule(begin)
            .add_plugins(activity::plugin)
            // It must come last, and reads nothing that other systems in `Last` still change.
            .add_systems(
                Last,
                end_frame.in_set(WakeSystems::Read).ambiguous_with_all(),
            );

        let waker = app.world().resource::<PacingWaker>().clone();
        let event_loop = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
        thread::spawn(move || {
            while waker.wait_for_alarm() {
                if event_loop.send_event(WinitUserEvent::WakeUp).is_err() {
                    break;
                }
            }
        });
    }
}

fn begin_frame(world: &mut World) {
    // If something else started this frame, the alarm would start the next one early, and so on.
    world.resource::<PacingWaker>().set_alarm(None);
    world.resource_scope(|world, mut frame_loop: Mut<FrameLoop>| frame_loop.begin(world));
}

fn end_frame(world: &mut World) -> Result {
    let windows = world.run_system_cached(windows::read_state)?;
    let next = world
        .resource_scope(|world, mut frame_loop: Mut<FrameLoop>| frame_loop.end(world, windows));
    world.resource::<PacingWaker>().set_alarm(next.alarm());
    // Any change of mode costs a redraw, so the deadline is kept out of it.
    let mode = match next {
        NextFrame::Now => UpdateMode::Continuous,
        NextFrame::At(_) => ignoring_input(NO_TIMEOUT),
        NextFrame::Idle { .. } => UpdateMode::reactive_low_power(NO_TIMEOUT),
    };
    *world.resource_mut::<WinitSettings>() = winit_settings(mode);
    Ok(())
}

/// A browser can neither block nor start a thread, so there winit's timeout is the only limit.
fn limit_in_browser(world: &mut World) -> Result {
    let windows = world.run_system_cached(windows::read_state)?;
    let rate = world.resource::<PacingSettings>().rate(windows);
    let mode = rate.map_or(UpdateMode::Continuous, |rate| ignoring_input(rate.period()));
    *world.resource_mut::<WinitSettings>() = winit_settings(mode);
    Ok(())
}

fn ignoring_input(wait: Duration) -> UpdateMode {
    UpdateMode::Reactive {
        wait,
        react_to_device_events: false,
        react_to_user_events: true,
        react_to_window_events: false,
    }
}

fn winit_settings(mode: UpdateMode) -> WinitSettings {
    WinitSettings {
        focused_mode: mode,
        unfocused_mode: mode,
    }
}
