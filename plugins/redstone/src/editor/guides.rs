//! What the editor draws to find one's way by: the ground, the origin, north, and the slice's plane.

use bevy::{camera::visibility::VisibilitySystems, prelude::*};

use super::{RedstoneEditor, camera::EditorCamera};
use crate::{
    CircuitView, SliceMode,
    block::model::{Brush, Paint, Quads, Tile},
    view::{
        corner,
        highlight::{HighlightSystems, Highlights},
        layers::{BlockMaterials, quad_mesh_bundle},
        mesh::to_mesh,
    },
};

/// The grids, by the blocks from one line to the next: one for great heights, chunks, and cells.
const GRIDS: [(f32, Color); 3] = [
    (256.0, Color::srgba(0.55, 0.65, 0.85, 0.085)),
    (16.0, Color::srgba(0.55, 0.65, 0.85, 0.085)),
    (1.0, Color::srgba(0.55, 0.65, 0.85, 0.045)),
];
/// How many lines of a grid there are for each of the next.
const COARSER: f32 = 16.0;
/// How far a grid reaches at most, in its own cells. Further off its lines would shimmer.
const GRID_REACH: f32 = 110.0;
/// Seen at a slant, lines close up with the square of their distance over the height of the eye.
const SLANT_REACH: f32 = 260.0;
/// The pieces in which a line fades out.
const FADE_STEPS: u8 = 8;
/// Keeps the lines out of the undersides of blocks.
const SINK: f32 = 0.01;

const X_AXIS: Color = Color::srgba(0.94, 0.39, 0.38, 0.4);
const Z_AXIS: Color = Color::srgba(0.35, 0.66, 0.9, 0.4);
const NORTH: Color = Color::srgba(0.84, 0.86, 0.9, 0.7);
const CUT: u32 = 0x7fb8ff;
const CUT_EDGE: Color = Color::srgba(0.5, 0.72, 1.0, 0.45);
/// How far the slice's plane stands out around the blocks, and off their faces.
const CUT_MARGIN: f32 = 1.0;
const CUT_GAP: f32 = 0.02;

/// Thinner than other lines.
#[derive(GizmoConfigGroup, Reflect, Default)]
struct Hairlines;

pub(super) fn plugin(app: &mut App) {
    let mut config = GizmoConfig::default();
    config.line.width = 1.25;
    app.register_type::<EditorGuides>()
        .insert_gizmo_config(Hairlines, config)
        .add_systems(
            PostUpdate,
            (
                follow_pointer.before(HighlightSystems),
                place_cut
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::VisibilityPropagate),
                (draw_ground, outline_cut).after(TransformSystems::Propagate),
            ),
        );
}

/// What a [`RedstoneEditor`] shows beside the blocks. All of it is on by default.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct EditorGuides {
    /// What feeds the block under the pointer and what it feeds, with the delays.
    pub feeds: bool,
    /// The text of the signs that are near.
    pub signs: bool,
    /// The ground, with the origin and north.
    pub grid: bool,
    /// That of the labels. Bevy's own, which is the default, has only ASCII.
    #[reflect(ignore)]
    pub font: Handle<Font>,
}

impl Default for EditorGuides {
    fn default() -> Self {
        Self {
            feeds: true,
            signs: true,
            grid: true,
            font: default(),
        }
    }
}

fn follow_pointer(editor: Single<(&EditorGuides, &mut Highlights)>) {
    let (guides, mut highlights) = editor.into_inner();
    highlights.follows_pointer = guides.feeds;
}

fn draw_ground(
    mut gizmos: Gizmos<Hairlines>,
    camera: Single<&GlobalTransform, With<EditorCamera>>,
    editor: Single<(
        &EditorGuides,
        &CircuitView,
        &GlobalTransform,
        &InheritedVisibility,
    )>,
) {
    let (guides, view, transform, visible) = *editor;
    let Some(floor) = view.floor.filter(|_| guides.grid && visible.get()) else {
        return;
    };
    let floor = floor as f32 - SINK;
    let eye = transform
        .affine()
        .inverse()
        .transform_point3(camera.translation());
    let height = (eye.y - floor).abs();
    let on_floor = |at: Vec2| transform.transform_point(Vec3::new(at.x, floor, at.y));
    let reach_of =
        |spacing: f32| (GRID_REACH * spacing).min((SLANT_REACH * spacing * height).sqrt());

    draw_north(&mut gizmos, on_floor);

    // The line along one axis that crosses the other `at` that coordinate.
    let mut line = |along: Vec2, at: f32, reach: f32, color: Color| {
        let across = along.yx();
        let aside = at - eye.xz().dot(across);
        let half_squared = reach * reach - height * height - aside * aside;
        if half_squared > 0.0 {
            gizmos.linestrip_gradient((0..=FADE_STEPS).map(|step| {
                let ahead =
                    half_squared.sqrt() * (2.0 * f32::from(step) / f32::from(FADE_STEPS) - 1.0);
                let nearness = (half_squared - ahead * ahead).max(0.0) / (reach * reach);
                let point = eye.xz() + along * ahead + across * aside;
                (
                    on_floor(point),
                    color.with_alpha(color.alpha() * nearness * nearness),
                )
            }));
        }
    };
    // Where lines cross, the one that is drawn first wins, however faint it is.
    line(Vec2::X, 0.0, reach_of(COARSER), X_AXIS);
    line(Vec2::Y, 0.0, reach_of(COARSER), Z_AXIS);
    for (spacing, color) in GRIDS {
        let reach = reach_of(spacing);
        let lines = (reach / spacing) as i32;
        for along in Vec2::AXES {
            let nearest = (eye.xz().dot(along.yx()) / spacing).round();
            let places = (-lines..=lines).map(|index| (nearest + index as f32) * spacing);
            // Two lines in one place would flicker, so that is left to the coarser grid, or the axis.
            for at in places.filter(|at| at % (spacing * COARSER) != 0.0) {
                line(along, at, reach, color);
            }
        }
    }
}

/// An arrow and an N, north of the origin.
fn draw_north(gizmos: &mut Gizmos<Hairlines>, on_floor: impl Fn(Vec2) -> Vec3) {
    let strokes = [
        &[
            (-0.6, -1.2),
            (0.0, -2.2),
            (0.6, -1.2),
            (0.0, -1.5),
            (-0.6, -1.2),
        ][..],
        &[(-0.35, -2.6), (-0.35, -3.6), (0.35, -2.6), (0.35, -3.6)],
    ];
    for stroke in strokes {
        gizmos.linestrip(
            stroke
                .iter()
                .map(|&point| on_floor(Vec2::from(point) * 1.5)),
            NORTH,
        );
    }
}

/// The faint plane where the slice cuts. For a single layer it is a box around that.
#[derive(Component)]
struct Cut;

/// Fits the unit cube around the origin to the cut.
fn cut_of(view: &CircuitView) -> Option<Transform> {
    let (slice, bounds) = view.slice.zip(view.bounds())?;
    let mut low = corner(bounds.low()) - CUT_MARGIN;
    let mut high = corner(bounds.high()) + 1.0 + CUT_MARGIN;
    let (from, to) = match slice.mode {
        SliceMode::UpTo => (1.0, 1.0),
        SliceMode::Only => (0.0, 1.0),
        SliceMode::From => (0.0, 0.0),
    };
    low[slice.axis as usize] = slice.layer as f32 + from - CUT_GAP;
    high[slice.axis as usize] = slice.layer as f32 + to + CUT_GAP;
    Some(Transform::from_translation(low.midpoint(high)).with_scale(high - low))
}

fn place_cut(
    mut commands: Commands,
    editor: Option<Single<(Entity, &CircuitView), With<RedstoneEditor>>>,
    cut: Option<Single<(Entity, &mut Transform), With<Cut>>>,
    materials: Res<BlockMaterials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let wanted = editor.and_then(|editor| Some((editor.0, cut_of(editor.1)?)));
    match (wanted, cut.map(Single::into_inner)) {
        (Some((_, wanted)), Some((_, mut transform))) => _ = transform.set_if_neq(wanted),
        (Some((editor, transform)), None) => {
            let mut quads = Quads::default();
            let paint = Paint::new(Tile::Flat, CUT).glowing(true).with_alpha(0.02);
            Brush::new(&mut quads, Vec3::splat(-0.5)).cuboid([0; 3], [16; 3], paint);
            let mesh = meshes.add(to_mesh(&quads.translucent));
            let bundle = quad_mesh_bundle(mesh, materials.ghost.clone());
            commands.spawn((Cut, bundle, transform, ChildOf(editor)));
        }
        (None, Some((entity, _))) => commands.entity(entity).despawn(),
        (None, None) => {}
    }
}

fn outline_cut(
    mut gizmos: Gizmos<Hairlines>,
    cut: Single<(&GlobalTransform, &InheritedVisibility), With<Cut>>,
) {
    let (transform, visible) = *cut;
    if visible.get() {
        gizmos.cube(*transform, CUT_EDGE);
    }
}
