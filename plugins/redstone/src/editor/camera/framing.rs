//! Fits the circuit, or a part of it, in view.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;

use super::{CameraAction, EditorCamera, rotation};
use crate::{
    BlockBox, BlockPos, BuildOpened, Circuit, CircuitView,
    editor::{EditorSystems, RedstoneEditor},
    view::corner,
};

/// The share of the viewport that a framed box fills, which leaves room for a HUD.
const FILL: Vec2 = Vec2::new(0.92, 0.8);
/// What is framed when there is nothing to frame.
const EMPTY_PLOT: (BlockPos, BlockPos) = (BlockPos::new(0, 0, 0), BlockPos::new(11, 0, 11));
/// How much is shown on each side of a cell that is gone to, in blocks.
const SURROUNDINGS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(frame_on_request)
        .add_observer(frame_on_opening)
        .add_systems(Update, frame.in_set(EditorSystems::Show));
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) enum Framing {
    #[default]
    WantsCircuit,
    Wants(Shot),
    /// For as long as the focus and the radius are these, the user has not moved the camera.
    Holds {
        shot: Shot,
        viewport: Vec2,
        fit: (Vec3, f32),
    },
    Free,
}

/// The lowest and highest point of what is to be seen, in the circuit's space.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shot(Vec3, Vec3);

impl Shot {
    fn of(region: BlockBox, margin: f32) -> Self {
        Self(
            corner(region.low()) - margin,
            corner(region.high()) + 1.0 + margin,
        )
    }

    fn corners(self) -> impl Iterator<Item = Vec3> {
        let is_high = |bits: u8| BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
        (0..8).map(move |bits| Vec3::select(is_high(bits), self.1, self.0))
    }
}

fn frame_on_request(
    action: On<CameraAction>,
    mut commands: Commands,
    mut camera: Single<&mut EditorCamera>,
) {
    camera.framing = match *action {
        CameraAction::Fit => Framing::WantsCircuit,
        CameraAction::Frame(region) => Framing::Wants(Shot::of(region, 1.0)),
        CameraAction::GoTo(pos) => Framing::Wants(Shot::of(pos.into(), SURROUNDINGS)),
        CameraAction::Face(_) | CameraAction::Tilt => match camera.framing {
            Framing::Holds { shot, .. } => Framing::Wants(shot),
            _ => return,
        },
        _ => return,
    };
    commands.trigger(CameraAction::Orbit);
}

fn frame_on_opening(
    opened: On<BuildOpened>,
    mut commands: Commands,
    editors: Query<(), With<RedstoneEditor>>,
) {
    if editors.contains(opened.entity) {
        commands.trigger(CameraAction::Fit);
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
    let (circuit, mut view, transform) = dimension.into_inner();
    let Some(size) = camera.logical_viewport_size() else {
        return;
    };
    let shot = match state.framing {
        Framing::WantsCircuit => {
            let bounds = circuit.bounds().unwrap_or(EMPTY_PLOT);
            view.floor = Some(bounds.0.y);
            Shot::of(bounds.into(), 0.5)
        }
        Framing::Wants(shot) => shot,
        Framing::Holds { fit, .. } if fit != (orbit.target_focus, orbit.target_radius) => {
            state.framing = Framing::Free;
            return;
        }
        Framing::Holds { shot, viewport, .. } if viewport != size => shot,
        Framing::Holds { .. } | Framing::Free => return,
    };
    let Projection::Perspective(lens) = &mut *projection else {
        return;
    };

    let focus = transform.transform_point(shot.0.midpoint(shot.1));
    let slope = (lens.fov / 2.0).tan() * Vec2::new(size.x / size.y, 1.0) * FILL;
    let distance_for = |point| {
        let seen = rotation(&orbit).inverse() * (transform.transform_point(point) - focus);
        seen.z + (seen.xy().abs() / slope).max_element()
    };
    let radius = shot.corners().map(distance_for).fold(0.0, f32::max);

    lens.far = lens.far.max(4.0 * radius);
    (orbit.target_focus, orbit.target_radius) = (focus, radius);
    // The way to a part of the circuit shows where that is. A whole one is there at once.
    if !matches!(state.framing, Framing::Wants(_)) {
        (orbit.focus, orbit.radius, orbit.force_update) = (focus, Some(radius), true);
    }
    state.framing = Framing::Holds {
        shot,
        viewport: size,
        fit: (focus, radius),
    };
}
