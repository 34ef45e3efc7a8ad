//! The editor's camera, which orbits a point or flies.

mod flight;
mod framing;
mod steering;

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use self::framing::Framing;
use super::{EditorSystems, RedstoneEditor};
use crate::{BlockBox, BlockPos, Facing, Heading};

/// From the south-east and above, in radians.
const YAW: f32 = 0.55;
const PITCH: f32 = 0.65;
/// How close the camera comes to the point that it orbits, in blocks.
const MIN_RADIUS: f32 = 1.5;
const NO_BUTTON: MouseButton = MouseButton::Other(u16::MAX);

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<PanOrbitCameraPlugin>() {
        app.add_plugins(PanOrbitCameraPlugin);
    }
    app.register_type::<EditorCamera>()
        .add_plugins((flight::plugin, framing::plugin, steering::plugin))
        .add_observer(look_towards)
        .add_systems(Update, note_direction.before(EditorSystems::Input))
        .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
}

/// A camera for the [`RedstoneEditor`]. Drag to orbit, drag with the right button to pan, and
/// scroll to zoom. W, A, S and D move it, and it can fly as a player does in the game.
///
/// It frames each build that is opened, and keeps it framed through a resize until you move it.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Camera3d, Tonemapping::None, PanOrbitCamera = orbit())]
pub struct EditorCamera {
    #[reflect(ignore)]
    framing: Framing,
    /// Where it looks, in the circuit's space.
    forward: Vec3,
    /// The level part of that, which is known even when it looks straight down.
    ahead: Vec3,
    is_flying: bool,
}

impl Default for EditorCamera {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            forward: Vec3::NEG_Z,
            ahead: Vec3::NEG_Z,
            is_flying: false,
        }
    }
}

/// Trigger it to move the [`EditorCamera`].
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CameraAction {
    /// Fits the whole circuit in view.
    Fit,
    /// Fits a box in view.
    Frame(BlockBox),
    /// Looks at a cell from close by.
    GoTo(BlockPos),
    /// Looks straight that way. From above or below, north is at the top.
    Face(Facing),
    /// Looks from the south-east and above, as at first.
    Tilt,
    /// Takes the mouse, which then turns the view. Clicks go to the middle of it.
    Fly,
    /// Gives the mouse back.
    Orbit,
}

impl EditorCamera {
    /// The direction that is nearest to where it looks, up and down included.
    pub fn facing(&self) -> Facing {
        nearest(Facing::ALL, self.forward)
    }

    /// The point of the compass that is nearest to where it looks.
    pub fn heading(&self) -> Heading {
        nearest(Heading::ALL, self.ahead)
    }

    /// Whether it has the mouse, after [`CameraAction::Fly`].
    pub fn is_flying(&self) -> bool {
        self.is_flying
    }
}

fn nearest<D: Into<Facing> + Copy, const N: usize>(directions: [D; N], to: Vec3) -> D {
    let closeness = |direction: &D| (*direction).into().offset().as_vec3().dot(to);
    directions
        .into_iter()
        .max_by(|a, b| closeness(a).total_cmp(&closeness(b)))
        .expect("there should be directions")
}

fn orbit() -> PanOrbitCamera {
    PanOrbitCamera {
        yaw: Some(YAW),
        pitch: Some(PITCH),
        target_yaw: YAW,
        target_pitch: PITCH,
        zoom_lower_limit: MIN_RADIUS,
        // Its own drags need raw motion, which a pen, a virtual machine or a remote desktop lacks.
        button_orbit: NO_BUTTON,
        button_pan: NO_BUTTON,
        // Alike, so that what is zoomed towards stays under the pointer.
        pan_smoothness: 0.02,
        zoom_smoothness: 0.02,
        // The camera must still move while the game is paused.
        use_real_time: true,
        ..default()
    }
}

/// How the camera is turned once it has come to rest.
fn rotation(orbit: &PanOrbitCamera) -> Quat {
    Quat::from_rotation_y(orbit.target_yaw) * Quat::from_rotation_x(-orbit.target_pitch)
}

fn note_direction(
    camera: Single<(&mut EditorCamera, &PanOrbitCamera)>,
    dimension: Single<&GlobalTransform, With<RedstoneEditor>>,
) {
    let (mut camera, orbit) = camera.into_inner();
    let camera = camera.bypass_change_detection();
    let to_circuit = dimension.rotation().inverse();
    camera.forward = to_circuit * rotation(orbit) * Vec3::NEG_Z;
    camera.ahead = to_circuit * Quat::from_rotation_y(orbit.target_yaw) * Vec3::NEG_Z;
}

fn look_towards(
    action: On<CameraAction>,
    mut orbit: Single<&mut PanOrbitCamera, With<EditorCamera>>,
) {
    use std::f32::consts::{FRAC_PI_2, PI, TAU};

    let (yaw, pitch) = match *action {
        CameraAction::Face(Facing::North) => (0.0, 0.0),
        CameraAction::Face(Facing::West) => (FRAC_PI_2, 0.0),
        CameraAction::Face(Facing::South) => (PI, 0.0),
        CameraAction::Face(Facing::East) => (-FRAC_PI_2, 0.0),
        CameraAction::Face(Facing::Down) => (0.0, FRAC_PI_2),
        CameraAction::Face(Facing::Up) => (0.0, -FRAC_PI_2),
        CameraAction::Tilt => (YAW, PITCH),
        _ => return,
    };
    // The short way round, however often it has been turned.
    orbit.target_yaw = yaw + TAU * ((orbit.target_yaw - yaw) / TAU).round();
    orbit.target_pitch = pitch;
}

fn stay_awake(orbit: Single<&PanOrbitCamera, With<EditorCamera>>, requests: Res<WakeRequests>) {
    let now = (orbit.yaw, orbit.pitch, orbit.radius, orbit.focus);
    let (yaw, pitch, radius) = (orbit.target_yaw, orbit.target_pitch, orbit.target_radius);
    if now != (Some(yaw), Some(pitch), Some(radius), orbit.target_focus) {
        requests.request("moving the redstone camera", Wake::NextFrame);
    }
}
