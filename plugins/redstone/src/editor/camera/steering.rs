//! Moves the camera by keys, and decides which drags and scrolls are meant for it.

use std::time::Duration;

use bevy::{input::mouse::MouseScrollUnit, picking::hover::HoverMap, prelude::*};
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::EditorCamera;
use crate::editor::{EditorSystems, RedstoneEditor};

/// In blocks a second, as in the game's creative mode.
const FLYING_SPEED: f32 = 11.0;
const SPRINT: f32 = 3.0;
/// The first frame after an idle spell is as long as that spell.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// The share of the distance that [`PanOrbitCamera`] zooms by for one line of scrolling.
const ZOOM_STEP: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(zoom_towards_pointer).add_systems(
        Update,
        (yield_to_widgets, move_by_keys)
            .chain()
            .in_set(EditorSystems::Input),
    );
}

/// A drag that begins on a button or a handle belongs to that.
fn yield_to_widgets(
    camera: Single<(&EditorCamera, &mut PanOrbitCamera)>,
    scenery: Query<(), Or<(With<RedstoneEditor>, With<Window>)>>,
    hovers: Res<HoverMap>,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    let (camera, mut orbit) = camera.into_inner();
    let is_dragging = buttons.get_pressed().any(|&it| !buttons.just_pressed(it));
    if camera.is_flying {
        orbit.enabled = false;
    } else if !is_dragging {
        let mut hovered = hovers.values().flat_map(|hits| hits.keys());
        orbit.enabled = hovered.all(|&entity| scenery.contains(entity));
    }
}

fn zoom_towards_pointer(
    scroll: On<Pointer<Scroll>>,
    editors: Query<(), With<RedstoneEditor>>,
    mut orbit: Single<&mut PanOrbitCamera, With<EditorCamera>>,
) {
    let lines = match scroll.unit {
        MouseScrollUnit::Line => scroll.y,
        MouseScrollUnit::Pixel => scroll.y * 0.005,
    };
    if editors.contains(scroll.entity)
        && orbit.enabled
        && let Some(point) = scroll.hit.position
        // The floor near the horizon is no place to go to.
        && point.distance(orbit.target_focus) < 2.0 * orbit.target_radius
    {
        let share = (ZOOM_STEP * lines).clamp(0.0, 1.0);
        orbit.target_focus = orbit.target_focus.lerp(point, share);
    }
}

fn move_by_keys(
    camera: Single<(&EditorCamera, &mut PanOrbitCamera)>,
    _: Single<&RedstoneEditor>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    use KeyCode::{ControlLeft, ControlRight, KeyA, KeyD, KeyS, KeyW, SuperLeft, SuperRight};

    let (camera, mut orbit) = camera.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let mut step = Vec3::new(axis(KeyA, KeyD), 0.0, axis(KeyW, KeyS));
    let is_control = keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight]);
    let speed = if camera.is_flying {
        step.y = axis(KeyCode::ShiftLeft, KeyCode::Space);
        FLYING_SPEED * if is_control { SPRINT } else { 1.0 }
    } else if is_control {
        return;
    } else {
        orbit.target_radius.max(FLYING_SPEED)
    };
    if step != Vec3::ZERO {
        let distance = speed * time.delta().min(LONGEST_STEP).as_secs_f32();
        let level = Quat::from_rotation_y(orbit.target_yaw);
        orbit.target_focus += level * step.normalize() * distance;
        requests.request("steering the redstone camera", Wake::NextFrame);
    }
}
