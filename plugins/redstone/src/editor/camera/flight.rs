//! Flying as a player does: the camera orbits its own eye, and the mouse turns it.

use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    input::mouse::AccumulatedMouseMotion,
    picking::{
        backend::ray::RayMap,
        pointer::{Location, PointerId, PointerInput, PointerLocation},
    },
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowFocused},
};
use bevy_panorbit_camera::PanOrbitCamera;

use super::{CameraAction, EditorCamera, MIN_RADIUS, rotation};
use crate::{
    CircuitView,
    editor::{EditorSystems, RedstoneEditor},
    view::center,
};

/// [`PanOrbitCamera`] needs some radius.
const EYE_RADIUS: f32 = 0.05;
/// What is orbited after a flight that ends looking at nothing, in blocks ahead.
const LANDING_RADIUS: f32 = 12.0;
/// In radians for each pixel, which is the game's default.
const SENSITIVITY: f32 = 0.0026;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_off_or_land)
        .add_observer(release_mouse)
        .add_systems(
            PreUpdate,
            aim.after(PointerInput::receive).before(RayMap::repopulate),
        )
        .add_systems(Update, (look, land_on_blur).in_set(EditorSystems::Input))
        .add_systems(
            PostUpdate,
            draw_crosshair.after(TransformSystems::Propagate),
        );
}

/// Marks the window whose mouse a flying camera has.
#[derive(Component)]
struct Captured;

fn take_off_or_land(
    action: On<CameraAction>,
    mut commands: Commands,
    camera: Single<(&mut EditorCamera, &mut PanOrbitCamera, &RenderTarget)>,
    dimension: Single<(&CircuitView, &GlobalTransform), With<RedstoneEditor>>,
    mut windows: Query<&mut CursorOptions>,
    primary: Query<Entity, With<PrimaryWindow>>,
) {
    let (mut camera, mut orbit, target) = camera.into_inner();
    let (view, transform) = *dimension;
    let backwards = rotation(&orbit) * Vec3::Z;
    let eye = orbit.target_focus + backwards * orbit.target_radius;
    let radius = match (*action, camera.is_flying) {
        (CameraAction::Fly, false) => EYE_RADIUS,
        (CameraAction::Orbit, true) => view.hovered.map_or(LANDING_RADIUS, |hit| {
            let distance = transform.transform_point(center(hit.pos)).distance(eye);
            distance.clamp(MIN_RADIUS, 10.0 * LANDING_RADIUS)
        }),
        _ => return,
    };
    camera.is_flying = !camera.is_flying;
    orbit.zoom_lower_limit = radius.min(MIN_RADIUS);
    (orbit.focus, orbit.radius) = (eye - backwards * radius, Some(radius));
    (orbit.target_focus, orbit.target_radius) = (orbit.focus, radius);
    orbit.force_update = true;

    if let Some(NormalizedRenderTarget::Window(window)) = target.normalize(primary.single().ok())
        && let Ok(mut cursor) = windows.get_mut(window.entity())
    {
        capture(&mut cursor, camera.is_flying);
        commands.entity(window.entity()).insert(Captured);
    }
}

fn capture(cursor: &mut CursorOptions, is_captured: bool) {
    cursor.visible = !is_captured;
    cursor.grab_mode = if is_captured {
        CursorGrabMode::Locked
    } else {
        CursorGrabMode::None
    };
}

fn release_mouse(
    removed: On<Remove, EditorCamera>,
    cameras: Query<&EditorCamera>,
    mut windows: Query<&mut CursorOptions, With<Captured>>,
) {
    if cameras.get(removed.entity).is_ok_and(|it| it.is_flying) {
        for mut cursor in &mut windows {
            capture(&mut cursor, false);
        }
    }
}

/// Holds the pointer on the crosshair. Not every system can lock it in place.
fn aim(
    camera: Single<(&EditorCamera, &Camera)>,
    mut windows: Query<&mut Window, With<Captured>>,
    mut pointers: Query<(&PointerId, &mut PointerLocation)>,
) {
    let (state, camera) = *camera;
    let Some(viewport) = camera.logical_viewport_rect().filter(|_| state.is_flying) else {
        return;
    };
    let middle = viewport.center();
    for (_, mut pointer) in pointers.iter_mut().filter(|(id, _)| id.is_mouse()) {
        if let Some(Location { position, .. }) = &mut pointer.location {
            *position = middle;
        }
    }
    for mut window in &mut windows {
        if window
            .cursor_position()
            .is_none_or(|at| at.distance(middle) > 2.0)
        {
            window.set_cursor_position(Some(middle));
        }
    }
}

fn look(camera: Single<(&EditorCamera, &mut PanOrbitCamera)>, motion: Res<AccumulatedMouseMotion>) {
    let (camera, mut orbit) = camera.into_inner();
    if camera.is_flying && motion.delta != Vec2::ZERO {
        let limit = std::f32::consts::FRAC_PI_2;
        orbit.target_yaw -= SENSITIVITY * motion.delta.x;
        orbit.target_pitch =
            (orbit.target_pitch + SENSITIVITY * motion.delta.y).clamp(-limit, limit);
        // Aiming must not lag.
        (orbit.yaw, orbit.pitch) = (Some(orbit.target_yaw), Some(orbit.target_pitch));
        orbit.force_update = true;
    }
}

fn land_on_blur(mut commands: Commands, mut changes: MessageReader<WindowFocused>) {
    if changes.read().last().is_some_and(|change| !change.focused) {
        commands.trigger(CameraAction::Orbit);
    }
}

fn draw_crosshair(mut gizmos: Gizmos, camera: Single<(&EditorCamera, &GlobalTransform)>) {
    let (camera, transform) = *camera;
    if camera.is_flying {
        let middle = transform.translation() + transform.forward() * 0.2;
        let (right, up) = (transform.right() * 0.002, transform.up() * 0.002);
        for arm in [right, -right, up, -up] {
            // In two colours, so that it shows on any block.
            gizmos.line(middle, middle + arm, Color::BLACK);
            gizmos.line(middle + arm, middle + 2.0 * arm, Color::WHITE);
        }
    }
}
