//! The translucent blocks of the preview.
//!
//! A clipboard's mesh is made once, in the background. Moving, turning and mirroring it only change
//! its transform, so they cost the same at any size.

use bevy::{
    prelude::*,
    render::render_resource::Face,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_tickwork_core::{Unsaved, Wake, WakeRequests};

use super::state::EditorSelection;
use crate::{
    BlockBox, Circuit, Clipboard,
    editor::EditorSystems,
    view::{
        corner,
        layers::{BlockMaterials, quad_mesh_bundle},
        still::still_mesh,
    },
};

/// In blocks. It keeps the ghost from flickering on blocks that are in the same cells.
const LIFT: Vec3 = Vec3::new(0.004, 0.008, 0.004);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (start_mesh, finish_mesh, place)
            .chain()
            .in_set(EditorSystems::Show),
    );
}

#[derive(Component)]
#[require(Transform, Visibility::Hidden, Unsaved)]
struct Ghost {
    clipboard: Clipboard,
    mesh: Option<Task<Mesh>>,
}

fn start_mesh(
    mut commands: Commands,
    editor: Single<(Entity, &EditorSelection)>,
    ghost: Option<Single<(Entity, &Ghost)>>,
) {
    let (editor, state) = *editor;
    let Some(clipboard) = state.clipboard().filter(|_| state.is_pasting()) else {
        return;
    };
    if let Some((entity, ghost)) = ghost.map(Single::into_inner) {
        if ghost.clipboard.is_same_copy(clipboard) {
            return;
        }
        commands.entity(entity).despawn();
    }
    let copy = clipboard.clone();
    let ghost = Ghost {
        clipboard: clipboard.clone(),
        mesh: Some(AsyncComputeTaskPool::get().spawn(async move { mesh_of(&copy) })),
    };
    commands.spawn((ghost, ChildOf(editor)));
}

/// Measured from the lowest corner of the box that it was copied from.
fn mesh_of(clipboard: &Clipboard) -> Mesh {
    let ((pieces, catalog), low) = (clipboard.as_copied(), clipboard.source().low());
    let mut circuit = Circuit::default();
    circuit.paste(pieces.iter().map(|it| ((it.pos - low).into(), it.cell)));
    still_mesh(&circuit, catalog)
}

fn finish_mesh(
    mut commands: Commands,
    ghost: Single<(Entity, &mut Ghost)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    shared: Res<BlockMaterials>,
    requests: Res<WakeRequests>,
) {
    let (entity, mut ghost) = ghost.into_inner();
    let Some(task) = &mut ghost.mesh else {
        return;
    };
    requests.request("drawing the redstone clipboard", Wake::NextFrame);
    if let Some(mesh) = check_ready(task) {
        ghost.mesh = None;
        let material = materials.get(&shared.ghost).cloned().unwrap_or_default();
        let bundle = quad_mesh_bundle(meshes.add(mesh), materials.add(material));
        commands.entity(entity).insert(bundle);
    }
}

fn place(
    state: Single<&EditorSelection>,
    ghost: Single<
        (
            &mut Transform,
            &mut Visibility,
            &MeshMaterial3d<StandardMaterial>,
        ),
        With<Ghost>,
    >,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (mut transform, mut visibility, material) = ghost.into_inner();
    let Some((clipboard, target)) = state.clipboard().zip(state.paste_target()) else {
        visibility.set_if_neq(Visibility::Hidden);
        return;
    };
    visibility.set_if_neq(Visibility::Inherited);
    transform.set_if_neq(transform_of(clipboard, target));
    // A mirror turns the quads inside out.
    let is_mirrored = clipboard.orientation().is_mirrored();
    let hidden = Some(if is_mirrored { Face::Front } else { Face::Back });
    if let Some(mut material) = materials.get_mut(material)
        && material.cull_mode != hidden
    {
        material.cull_mode = hidden;
    }
}

fn transform_of(clipboard: &Clipboard, target: BlockBox) -> Transform {
    let [x, y, z] = IVec3::AXES.map(|axis| clipboard.orientation().offset(axis).as_vec3());
    let turn = Mat3::from_cols(x, y, z);
    let middle = corner(target.low()) + target.size().as_vec3() / 2.0;
    let origin = middle - turn * clipboard.source().size().as_vec3() / 2.0;
    Transform::from_matrix(Mat4::from_mat3_translation(turn, origin + LIFT))
}
