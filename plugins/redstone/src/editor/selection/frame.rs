//! Draws the selected box, its two corners, and the box of the preview.

use bevy::{
    light::{NotShadowCaster, NotShadowReceiver},
    prelude::*,
};
use bevy_tickwork_core::Unsaved;

use super::state::EditorSelection;
use crate::{BlockBox, editor::EditorSystems, view::corner};

const SELECTION: Color = Color::srgb_u8(0x00, 0x9d, 0xb8);
const PREVIEW: Color = Color::srgb_u8(0x9a, 0x5c, 0xf5);
/// The opacity of the faces, and of the edges that are behind blocks.
const FACES: f32 = 0.11;
const BURIED: f32 = 0.45;
/// In blocks. It keeps the box from flickering on the faces of those that it holds.
const MARGIN: f32 = 0.02;

pub(super) fn plugin(app: &mut App) {
    let through_blocks = GizmoConfig {
        depth_bias: -1.0,
        ..default()
    };
    app.insert_gizmo_config(BuriedEdges, through_blocks)
        .add_observer(spawn_faces)
        .add_systems(Update, (draw_edges, fit_faces).in_set(EditorSystems::Show));
}

#[derive(GizmoConfigGroup, Reflect, Default)]
struct BuriedEdges;

#[derive(Component)]
#[require(
    Visibility::Hidden,
    Pickable::IGNORE,
    Unsaved,
    NotShadowCaster,
    NotShadowReceiver
)]
struct Faces;

/// Fits the unit cube around the box.
pub(super) fn transform_of(region: BlockBox) -> Transform {
    let (low, size) = (corner(region.low()), region.size().as_vec3());
    Transform::from_translation(low + size / 2.0).with_scale(size + 2.0 * MARGIN)
}

fn spawn_faces(
    added: On<Add, EditorSelection>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let material = StandardMaterial {
        unlit: true,
        cull_mode: None,
        ..SELECTION.with_alpha(FACES).into()
    };
    commands.spawn((
        Faces,
        Mesh3d(meshes.add(Cuboid::default())),
        MeshMaterial3d(materials.add(material)),
        ChildOf(added.entity),
    ));
}

fn fit_faces(
    mut faces: Query<(&ChildOf, &mut Transform, &mut Visibility), With<Faces>>,
    editors: Query<&EditorSelection>,
) {
    for (editor, mut transform, mut visibility) in &mut faces {
        let state = editors.get(editor.parent()).ok();
        let region = state
            .filter(|it| !it.is_pasting())
            .and_then(EditorSelection::region);
        visibility.set_if_neq(region.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        if let Some(region) = region {
            transform.set_if_neq(transform_of(region));
        }
    }
}

fn draw_edges(
    mut visible: Gizmos,
    mut buried: Gizmos<BuriedEdges>,
    editor: Single<(&EditorSelection, &GlobalTransform, &InheritedVisibility)>,
) {
    let (state, &transform, is_shown) = *editor;
    let [first, second] = EditorSelection::CORNER_COLORS;
    let boxes = [
        (state.region(), SELECTION),
        (state.first().map(BlockBox::from), first),
        (state.second().map(BlockBox::from), second),
        (state.paste_target(), PREVIEW),
    ];
    for (region, color) in boxes {
        if let Some(region) = region.filter(|_| is_shown.get()) {
            let frame = transform * transform_of(region);
            visible.cube(frame, color);
            buried.cube(frame, color.with_alpha(BURIED));
        }
    }
}
