//! The arrows on the faces of the selected box, which are dragged to resize it.

use bevy::{
    ecs::system::SystemParam,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits, ray::RayMap},
        hover::Hovered,
    },
    prelude::*,
};
use bevy_tickwork_core::Unsaved;

use super::{actions::SelectionAction, frame::transform_of, state::EditorSelection};
use crate::{
    BlockBox, EditorCamera, Facing, RedstoneEditor, Tool,
    edit::movement::{grown, length},
    editor::EditorSystems,
};

/// Of X, Y and Z.
const COLORS: [Color; 3] = [
    Color::srgb_u8(0xef, 0x64, 0x61),
    Color::srgb_u8(0x5f, 0xd3, 0x8d),
    Color::srgb_u8(0x5a, 0xa9, 0xe6),
];
/// As shares of its distance from the camera, so that it always looks as large.
const LENGTH: f32 = 0.06;
const REACH: f32 = 0.02;
/// How far one drag can move a face, in cells. Towards the horizon there is no end otherwise.
const MAX_DRAG: f32 = 1024.0;

pub(super) fn plugin(app: &mut App) {
    let mut config = GizmoConfig {
        depth_bias: -1.0,
        ..default()
    };
    (config.line.width, config.line.joints) = (4.0, GizmoLineJoint::Round(4));
    app.insert_gizmo_config(HandleLines, config)
        .add_observer(spawn_handles)
        .add_observer(start_drag)
        .add_observer(drag)
        .add_observer(end_drag)
        .add_systems(PreUpdate, pick.in_set(PickingSystems::Backend))
        .add_systems(Update, draw.in_set(EditorSystems::Show));
}

#[derive(GizmoConfigGroup, Reflect, Default)]
struct HandleLines;

#[derive(Component)]
#[require(Hovered, Pickable, Unsaved)]
struct FaceHandle {
    side: Facing,
    /// While it is dragged, the box as it was before.
    grabbed: Option<BlockBox>,
}

#[derive(SystemParam)]
struct Stage<'w, 's> {
    editor: Single<
        'w,
        's,
        (
            &'static EditorSelection,
            &'static RedstoneEditor,
            (&'static GlobalTransform, &'static InheritedVisibility),
        ),
    >,
    camera: Single<'w, 's, (Entity, &'static Camera, &'static GlobalTransform), With<EditorCamera>>,
}

impl Stage<'_, '_> {
    /// The box, unless handles would be in the way: of the second corner, a paste or building.
    fn region(&self) -> Option<BlockBox> {
        let (state, editor, (_, is_shown)) = *self.editor;
        let is_whole = state.first().and(state.second()).is_some();
        let is_free = !state.is_pasting() && editor.tool() != Tool::Build;
        state
            .region()
            .filter(|_| is_whole && is_free && is_shown.get())
    }

    /// The middle of that face in the world, and one cell outwards from it.
    fn axis(&self, region: BlockBox, side: Facing) -> (Vec3, Vec3) {
        let (_, _, (&transform, _)) = *self.editor;
        let outwards = side.offset().as_vec3();
        let middle = (transform * transform_of(region)).transform_point(outwards / 2.0);
        (middle, transform.affine().transform_vector3(outwards))
    }

    /// The ends of that face's arrow.
    fn arrow(&self, side: Facing) -> Option<Segment3d> {
        let (start, step) = self.axis(self.region()?, side);
        let length = LENGTH * start.distance(self.camera.2.translation());
        Some(Segment3d::new(
            start,
            start + step.try_normalize()? * length,
        ))
    }
}

fn spawn_handles(added: On<Add, EditorSelection>, mut commands: Commands) {
    for side in Facing::ALL {
        let grabbed = None;
        commands.spawn((FaceHandle { side, grabbed }, ChildOf(added.entity)));
    }
}

fn draw(mut gizmos: Gizmos<HandleLines>, stage: Stage, handles: Query<(&FaceHandle, &Hovered)>) {
    for (handle, hovered) in &handles {
        let Some(arrow) = stage.arrow(handle.side) else {
            continue;
        };
        let color = if hovered.get() || handle.grabbed.is_some() {
            Color::WHITE
        } else {
            COLORS[handle.side.offset().abs().max_position()]
        };
        let line = gizmos.arrow(arrow.point1(), arrow.point2(), color);
        line.with_tip_length(0.35 * arrow.length());
    }
}

/// Handles are drawn over the blocks, and so they are picked before them.
fn pick(
    rays: Res<RayMap>,
    stage: Stage,
    handles: Query<(Entity, &FaceHandle)>,
    mut hits: MessageWriter<PointerHits>,
) {
    let (camera, &Camera { order, .. }, _) = *stage.camera;
    for (id, ray) in rays.iter().filter(|(id, _)| id.camera == camera) {
        let picks = handles.iter().filter_map(|(entity, handle)| {
            let arrow = stage.arrow(handle.side)?;
            let along = nearest_step(*ray, arrow.point1(), arrow.scaled_direction());
            let point = arrow
                .point1()
                .lerp(arrow.point2(), along.unwrap_or(1.0).clamp(0.4, 1.0));
            let depth = (point - ray.origin).dot(*ray.direction);
            let miss = point.distance(ray.get_point(depth));
            // Of two that overlap, the one that the pointer is closer to is in front.
            (miss < REACH * depth).then(|| (entity, HitData::new(camera, miss / depth, None, None)))
        });
        let picks: Vec<_> = picks.collect();
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, order as f32 + 0.25));
        }
    }
}

fn start_drag(event: On<Pointer<DragStart>>, stage: Stage, mut handles: Query<&mut FaceHandle>) {
    if let Ok(mut handle) = handles.get_mut(event.entity)
        && event.button == PointerButton::Primary
    {
        handle.grabbed = stage.region();
    }
}

fn drag(
    event: On<Pointer<Drag>>,
    mut commands: Commands,
    stage: Stage,
    handles: Query<&FaceHandle>,
) {
    let Ok(&FaceHandle {
        side,
        grabbed: Some(region),
    }) = handles.get(event.entity)
    else {
        return;
    };
    let ((_, camera, eye), (start, step)) = (*stage.camera, stage.axis(region, side));
    let cells_at = |pixel| nearest_step(camera.viewport_to_world(eye, pixel).ok()?, start, step);
    let now = event.pointer_location.position;
    if let (Some(from), Some(to)) = (cells_at(now - event.distance), cells_at(now))
        && let distance = (to - from).round().clamp(-MAX_DRAG, MAX_DRAG)
        && let Ok(resized) = grown(
            region,
            side,
            (distance as i64).max(1 - length(region, side)),
        )
        && stage.region().is_some_and(|it| it != resized)
    {
        commands.trigger(SelectionAction::Select(resized));
    }
}

fn end_drag(event: On<Pointer<DragEnd>>, mut handles: Query<&mut FaceHandle>) {
    if let Ok(mut handle) = handles.get_mut(event.entity) {
        handle.grabbed = None;
    }
}

/// After how many `step`s from `start` a line is nearest to the ray, unless that is behind the ray's
/// origin or the two run side by side.
fn nearest_step(ray: Ray3d, start: Vec3, step: Vec3) -> Option<f32> {
    let across = step.reject_from_normalized(*ray.direction);
    let steps = (ray.origin - start).dot(across) / across.length_squared();
    let is_ahead = (start + step * steps - ray.origin).dot(*ray.direction) > 0.0;
    (across.length() > 0.02 * step.length() && is_ahead).then_some(steps)
}
