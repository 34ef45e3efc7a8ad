//! The orbit camera.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use super::{EditorSystems, RedstoneEditor};
use crate::{BlockBox, BlockPos, BuildOpened, Circuit, CircuitView, Facing, Heading, view::corner};

/// From the south-east and above, in radians.
const YAW: f32 = 0.55;
const PITCH: f32 = 0.65;
/// The share of the viewport that a framed circuit fills, which leaves room for the buttons.
const FILL: Vec2 = Vec2::new(0.9, 0.72);
/// What is framed when there is nothing to frame.
const EMPTY_PLOT: (BlockPos, BlockPos) = (BlockPos::new(0, 0, 0), BlockPos::new(11, 0, 11));

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<PanOrbitCameraPlugin>() {
        app.add_plugins(PanOrbitCameraPlugin);
    }
    app.register_type::<EditorCamera>()
        .add_observer(frame_on_request)
        .add_observer(frame_on_opening)
        .add_systems(Update, frame.in_set(EditorSystems::Show))
        .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
}

/// A camera for the [`RedstoneEditor`]: drag to orbit, drag with the right button to pan, and
/// scroll to zoom. It frames each build that is opened, and keeps it framed through a resize unless
/// you have panned or zoomed.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[require(Camera3d, Tonemapping::None, PanOrbitCamera = orbit())]
pub struct EditorCamera {
    /// The lowest and highest block when the circuit was last framed.
    framed: Option<(BlockPos, BlockPos)>,
    /// The size of the viewport that they were fitted to.
    viewport: Vec2,
    /// The focus and radius that fitted them.
    fit: (Vec3, f32),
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
}

impl EditorCamera {
    /// The direction that is nearest to where it looks, up and down included.
    pub fn facing(&self) -> Facing {
        self.heading().into()
    }

    /// The point of the compass that is nearest to where it looks.
    pub fn heading(&self) -> Heading {
        Heading::North
    }
}

fn orbit() -> PanOrbitCamera {
    PanOrbitCamera {
        yaw: Some(YAW),
        pitch: Some(PITCH),
        target_yaw: YAW,
        target_pitch: PITCH,
        zoom_lower_limit: 1.5,
        // The camera must still move while the game is paused.
        use_real_time: true,
        ..default()
    }
}

fn frame_on_request(action: On<CameraAction>, mut camera: Single<&mut EditorCamera>) {
    if *action == CameraAction::Fit {
        camera.framed = None;
    }
}

fn frame_on_opening(
    opened: On<BuildOpened>,
    editors: Query<(), With<RedstoneEditor>>,
    mut camera: Single<&mut EditorCamera>,
) {
    if editors.contains(opened.entity) {
        camera.framed = None;
    }
}

fn frame(
    camera: Single<(
        &mut EditorCamera,
        &mut PanOrbitCamera,
        &mut Projection,
        &Camera,
    )>,
    dimension: Single<(&Circuit, &mut CircuitView, &GlobalTransform), With<RedstoneEditor>>,
) {
    let (mut state, mut orbit, mut projection, camera) = camera.into_inner();
    let Some(viewport) = camera.logical_viewport_size() else {
        return;
    };
    let was_moved = state.fit != (orbit.target_focus, orbit.target_radius);
    if state.framed.is_some() && (was_moved || state.viewport == viewport) {
        return;
    }
    let Projection::Perspective(lens) = &mut *projection else {
        return;
    };
    let (circuit, mut view, transform) = dimension.into_inner();
    let (lowest, highest) = *state.framed.get_or_insert_with(|| {
        let bounds = circuit.bounds().unwrap_or(EMPTY_PLOT);
        view.floor = Some(bounds.0.y);
        bounds
    });

    let (low, high) = (corner(lowest) - 0.5, corner(highest) + 1.5);
    let focus = transform.transform_point(low.midpoint(high));
    let eye = Quat::from_rotation_y(orbit.target_yaw) * Quat::from_rotation_x(-orbit.target_pitch);
    let slope = (lens.fov / 2.0).tan() * Vec2::new(viewport.x / viewport.y, 1.0) * FILL;
    let distance_for = |bits: u8| {
        let point = Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), high, low);
        let seen = eye.inverse() * (transform.transform_point(point) - focus);
        seen.z + (seen.xy().abs() / slope).max_element()
    };
    let radius = (0..8).map(distance_for).fold(0.0, f32::max);

    lens.far = lens.far.max(4.0 * radius);
    (orbit.focus, orbit.target_focus) = (focus, focus);
    (orbit.radius, orbit.target_radius) = (Some(radius), radius);
    orbit.force_update = true;
    (state.viewport, state.fit) = (viewport, (focus, radius));
}

fn stay_awake(orbit: Single<&PanOrbitCamera, With<EditorCamera>>, requests: Res<WakeRequests>) {
    let now = (orbit.yaw, orbit.pitch, orbit.radius, orbit.focus);
    let (yaw, pitch, radius) = (orbit.target_yaw, orbit.target_pitch, orbit.target_radius);
    if now != (Some(yaw), Some(pitch), Some(radius), orbit.target_focus) {
        requests.request("moving the redstone camera", Wake::NextFrame);
    }
}
