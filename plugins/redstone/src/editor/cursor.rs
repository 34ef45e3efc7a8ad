//! What the editor draws at the pointer: an outline of the block, and a ghost of what a click would
//! place.

use bevy::prelude::*;

use super::{EditorSystems, RedstoneEditor, Tool, camera::EditorCamera, hand::EditorHand};
use crate::{
    Block, BlockCatalog, BlockCell, BlockPos, Circuit, CircuitView, EditorSelection,
    block::model::{Brush, Detail, Quads, Skin},
    view::{
        corner,
        highlight::frame_of,
        layers::{BlockMaterials, quad_mesh_bundle},
        mesh::to_mesh,
    },
};

const OUTLINE: Color = Color::srgb_u8(0xe6, 0xe9, 0xef);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (outline_hovered, show_ghost).in_set(EditorSystems::Show),
    );
}

#[derive(Component)]
struct Ghost(Vec<(BlockPos, BlockCell, Skin)>);

fn outline_hovered(
    mut gizmos: Gizmos,
    dimension: Single<(&Circuit, &CircuitView, &GlobalTransform), With<RedstoneEditor>>,
) {
    let (circuit, view, transform) = *dimension;
    if let Some(hit) = view.hovered
        && let block = circuit.block(hit.pos)
        && block != Block::Air
    {
        gizmos.cube(*transform * frame_of(hit.pos, block), OUTLINE);
    }
}

fn show_ghost(
    mut commands: Commands,
    dimension: Single<(
        Entity,
        (&RedstoneEditor, &EditorHand, &EditorSelection, &CircuitView),
        (&Circuit, &BlockCatalog),
    )>,
    camera: Query<&EditorCamera>,
    ghost: Option<Single<(Entity, &Ghost)>>,
    materials: Res<BlockMaterials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (dimension, (editor, hand, selection, view), (circuit, catalog)) = *dimension;
    let would_place = editor.tool == Tool::Build && !selection.is_pasting();
    let hit = view.hovered.filter(|_| would_place);
    let placement = hit.map(|hit| hand.placement(circuit, catalog, hit, camera.iter().next()));
    let wanted = placement.map_or_else(Vec::new, |it| it.preview(circuit));
    if let Some((entity, Ghost(shown))) = ghost.map(Single::into_inner) {
        if wanted == *shown {
            return;
        }
        commands.entity(entity).despawn();
    }
    let Some(&(origin, ..)) = wanted.first() else {
        return;
    };
    let mut quads = Quads::default();
    for &(pos, cell, skin) in &wanted {
        let brush = &mut Brush::new(&mut quads, (pos - origin).as_vec3());
        cell.draw(brush, skin, Detail::Full);
    }
    let mesh = meshes.add(to_mesh(&[quads.opaque, quads.translucent].concat()));
    commands.spawn((
        Ghost(wanted),
        quad_mesh_bundle(mesh, materials.ghost.clone()),
        Transform::from_translation(corner(origin)),
        ChildOf(dimension),
    ));
}
