//! Reads the state of the windows.

use bevy::{
    ecs::entity::EntityHashSet,
    prelude::*,
    window::{Monitor, OnMonitor, WindowOccluded},
};

use crate::{FrameRate, ecs::settings::WindowState};

pub(super) fn read_state(
    windows: Query<(Entity, &Window, Option<&OnMonitor>)>,
    monitors: Query<&Monitor>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut covered: Local<EntityHashSet>,
) -> WindowState {
    for change in occlusions.read() {
        if change.occluded {
            covered.insert(change.window);
        } else {
            covered.remove(&change.window);
        }
    }
    let is_shown = |entity, window: &Window| {
        // Windows reports a minimised window by its size alone.
        window.visible && window.physical_width() > 0 && !covered.contains(&entity)
    };
    let fastest_millihertz = windows
        .iter()
        .filter_map(|(.., monitor)| monitors.get(monitor?.0).ok()?.refresh_rate_millihertz)
        .max();
    WindowState {
        refresh_rate: fastest_millihertz
            .and_then(|rate| FrameRate::try_hz(f64::from(rate) / 1000.0).ok()),
        unfocused: !windows.iter().any(|(_, window, _)| window.focused),
        hidden: !windows
            .iter()
            .any(|(entity, window, _)| is_shown(entity, window)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_monitor_focus_and_occlusion() {
        let mut world = World::new();
        world.init_resource::<Messages<WindowOccluded>>();
        let monitor = world.spawn(Monitor {
            name: None,
            physical_height: 1080,
            physical_width: 1920,
            physical_position: IVec2::ZERO,
            refresh_rate_millihertz: Some(143_856),
            scale_factor: 1.0,
            video_modes: Vec::new(),
        });
        let monitor = monitor.id();
        let window = world.spawn((Window::default(), OnMonitor(monitor))).id();
        let mut expected = WindowState {
            refresh_rate: Some(FrameRate::hz(143.856)),
            ..default()
        };
        assert_eq!(world.run_system_cached(read_state).unwrap(), expected);

        world.get_mut::<Window>(window).unwrap().focused = false;
        expected.unfocused = true;
        for occluded in [true, false] {
            world.write_message(WindowOccluded { window, occluded });
            expected.hidden = occluded;
            assert_eq!(world.run_system_cached(read_state).unwrap(), expected);
        }
    }
}
