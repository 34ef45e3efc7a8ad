//! Moves the camera by keys, and decides which drags and scrolls are meant for it.

use std::time::Duration;

use bevy::{
    input::mouse::MouseScrollUnit,
    picking::{
        hover::HoverMap,
        pointer::{PointerAction, PointerInput},
    },
    prelude::*,
};
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{EditorCamera, rotation};
use crate::{
    editor::{EditorSystems, RedstoneEditor},
    view::picking::DRAG_THRESHOLD,
};

/// In blocks a second, as in the game's creative mode.
const FLYING_SPEED: f32 = 11.0;
const SPRINT: f32 = 3.0;
/// The first frame after an idle spell is as long as that spell.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// The share of the distance that [`PanOrbitCamera`] zooms by for one line of scrolling.
const ZOOM_STEP: f32 = 0.2;
/// In radians for each logical pixel.
const ORBIT_STEP: f32 = 0.005;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(zoom_towards_pointer).add_systems(
        Update,
        (yield_to_widgets, drag, move_by_keys)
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

/// Goes through the events in order, so that only the moves between a press and its release count.
fn drag(
    camera: Single<(&mut PanOrbitCamera, &Camera, &Projection), With<EditorCamera>>,
    mut events: MessageReader<PointerInput>,
    mut held: Local<Option<Hold>>,
) {
    let (mut orbit, camera, projection) = camera.into_inner();
    let (Some(viewport), Projection::Perspective(lens)) =
        (camera.logical_viewport_rect(), projection)
    else {
        return;
    };
    for event in events.read().filter(|it| it.pointer_id.is_mouse()) {
        let at = event.location.position;
        match (event.action, &mut *held) {
            (PointerAction::Press(button), _) if orbit.enabled && viewport.contains(at) => {
                *held = Some(Hold {
                    button,
                    at,
                    is_drag: false,
                });
            }
            (PointerAction::Release(_) | PointerAction::Cancel, _) => *held = None,
            // A hand shakes a little in a click.
            (PointerAction::Move { .. }, Some(hold))
                if hold.is_drag || at.distance(hold.at) > DRAG_THRESHOLD =>
            {
                let moved = at - std::mem::replace(&mut hold.at, at);
                hold.is_drag = true;
                if hold.button == PointerButton::Primary {
                    orbit.target_yaw -= ORBIT_STEP * moved.x;
                    orbit.target_pitch += ORBIT_STEP * moved.y;
                } else {
                    let height = 2.0 * orbit.target_radius * (lens.fov / 2.0).tan();
                    let shift = rotation(&orbit) * Vec3::new(-moved.x, moved.y, 0.0);
                    orbit.target_focus += shift * height / viewport.height();
                }
            }
            _ => {}
        }
    }
}

/// A button that went down over the scene.
struct Hold {
    button: PointerButton,
    at: Vec2,
    is_drag: bool,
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
