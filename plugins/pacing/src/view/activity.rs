//! What keeps a window awake besides the plugins' own requests.

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
    window::{RequestRedraw, WindowEvent},
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::PacingWaker;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        (wake_on_input, wake_on_redraw_request).in_set(WakeSystems::Request),
    );

    let waker = app.world().resource::<PacingWaker>().clone();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        // Whatever lacks its pipeline is left out of the picture until a later frame.
        let wake_while_compiling = move |pipelines: Res<PipelineCache>| {
            if pipelines.waiting_pipelines().next().is_some() {
                waker.wake();
            }
        };
        render_app.add_systems(Render, wake_while_compiling.in_set(RenderSystems::Cleanup));
    }
}

fn wake_on_input(
    mut events: MessageReader<WindowEvent>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    gamepads: Query<(), With<Gamepad>>,
    requests: Res<WakeRequests>,
) {
    // Raw motion also comes while the pointer is over other programs.
    let had_event = events
        .read()
        .any(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    events.clear();

    let is_held = keys.get_pressed().len() > 0 || buttons.get_pressed().len() > 0;
    if had_event || is_held {
        requests.request("input", Wake::NextFrame);
    }
    // Gamepads are polled each frame, and so cannot wake the loop themselves.
    if !gamepads.is_empty() {
        requests.request("gamepad", Wake::NextFrame);
    }
}

/// winit would act on each of these messages until it is dropped, which a paused game never does.
fn wake_on_redraw_request(
    mut redraws: ResMut<Messages<RequestRedraw>>,
    requests: Res<WakeRequests>,
) {
    if !redraws.is_empty() {
        redraws.clear();
        requests.request("redraw", Wake::NextFrame);
    }
}
