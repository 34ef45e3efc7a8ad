//! What the editor draws at the pointer: an outline of the block, and a ghost of what a click would
//! place.

use bevy::prelude::*;

use super::{EditorSystems, RedstoneEditor, hand::EditorHand, placing};
use crate::{
    Block, BlockCatalog, BlockChange, Circuit, CircuitView,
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
struct Ghost(Vec<BlockChange>);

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
    dimension: Single<(Entity, &EditorHand, &CircuitView, &Circuit, &BlockCatalog)>,
    ghost: Option<Single<(Entity, &Ghost)>>,
    materials: Res<BlockMaterials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (dimension, hand, view, circuit, catalog) = *dimension;
    let wanted = hand
        .held
        .zip(view.hovered)
        .and_then(|(held, hit)| placing::place(circuit, held, None, hit).ok());
    if let Some((entity, Ghost(shown))) = ghost.map(Single::into_inner) {
        if wanted.as_ref() == Some(shown) {
            return;
        }
        commands.entity(entity).despawn();
    }
    let Some(changes) = wanted else {
        return;
    };
    let (mut quads, origin) = (Quads::default(), changes[0].pos);
    for (pos, cell) in changes.iter().filter_map(|it| Some((it.pos, it.cell?))) {
        // The other half of a chest is there already.
        if circuit.block(pos) != Block::Air {
            continue;
        }
        let brush = &mut Brush::new(&mut quads, (pos - origin).as_vec3());
        cell.draw(
            brush,
            Skin::new(cell.block, &catalog.java_state(cell)),
            Detail::Full,
        );
    }
    let mesh = meshes.add(to_mesh(&[quads.opaque, quads.translucent].concat()));
    commands.spawn((
        Ghost(changes),
        quad_mesh_bundle(mesh, materials.ghost.clone()),
        Transform::from_translation(corner(origin)),
        ChildOf(dimension),
    ));
}
