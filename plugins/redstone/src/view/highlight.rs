//! Outlines the picked block and the one that is pointed at, with what feeds them and what they feed.

use bevy::prelude::*;

use super::{CircuitView, corner};
use crate::{Block, BlockPos, ChunkChanged, Circuit, Feed, RedstoneSystems, block::model::Outline};

pub(crate) const SELECTED: Color = Color::srgb_u8(0xf2, 0xb4, 0x41);
pub(crate) const SOURCE: Color = Color::srgb_u8(0x5a, 0xa9, 0xe6);
pub(crate) const TARGET: Color = Color::srgb_u8(0x5f, 0xd3, 0x8d);
const CASING: Color = Color::srgba(0.03, 0.04, 0.06, 0.9);
/// The opacity of the picked block's feeds, while those of another block are shown too.
const DIMMED: f32 = 0.3;
/// In blocks. No feed begins or ends further from a block than this, even along rails.
const REACH: i32 = 48;
/// Of an arrow, in blocks.
const TIP: f32 = 0.3;

/// Lines that show through blocks, since most of a circuit is buried.
#[derive(GizmoConfigGroup, Reflect, Default)]
struct ThroughBlocks;

/// Wider ones behind those, which set them off from pale blocks and from live dust.
#[derive(GizmoConfigGroup, Reflect, Default)]
struct Casing;

/// Brings [`Highlights`] up to date, in [`PostUpdate`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HighlightSystems;

pub(super) fn plugin(app: &mut App) {
    let config = |width, depth_bias| GizmoConfig {
        line: GizmoLineConfig { width, ..default() },
        depth_bias,
        ..default()
    };
    app.insert_gizmo_config(ThroughBlocks, config(2.0, -1.0))
        .insert_gizmo_config(Casing, config(4.5, -0.98))
        .register_required_components::<CircuitView, Highlights>()
        .add_systems(
            PostUpdate,
            (
                find_feeds
                    .in_set(HighlightSystems)
                    .after(RedstoneSystems::Publish),
                draw.after(TransformSystems::Propagate),
            )
                .chain(),
        );
}

/// The blocks of a view whose feeds are drawn.
#[derive(Component, Debug, Default)]
pub(crate) struct Highlights {
    /// Whether the hovered block is among them.
    pub follows_pointer: bool,
    picked: Option<Highlight>,
    pointed: Option<Highlight>,
}

#[derive(Debug)]
pub(crate) struct Highlight {
    pub pos: BlockPos,
    pub inputs: Vec<Feed>,
    pub outputs: Vec<Feed>,
}

impl Highlights {
    /// The one that the user is looking at: the hovered block if it has feeds, or else the picked one.
    pub fn foremost(&self) -> Option<&Highlight> {
        let pointed = self.pointed.as_ref();
        let pointed = pointed.filter(|it| !it.inputs.is_empty() || !it.outputs.is_empty());
        pointed.or(self.picked.as_ref())
    }
}

fn find_feeds(
    mut changes: MessageReader<ChunkChanged>,
    mut views: Query<(Entity, &Circuit, &CircuitView, &mut Highlights)>,
) {
    let changes: Vec<_> = changes.read().collect();
    for (entity, circuit, view, highlights) in &mut views {
        let highlights = highlights.into_inner();
        let hovered = view.hovered.filter(|_| highlights.follows_pointer);
        let hovered = hovered.and_then(|hit| match circuit.block(hit.pos) {
            Block::Air => None,
            Block::PistonHead { facing, .. } => Some(hit.pos.step(facing.opposite())),
            _ => Some(hit.pos),
        });
        let hovered = hovered.filter(|&pos| Some(pos) != view.selected);
        let has_changed = |pos: BlockPos| {
            let mut own = changes.iter().filter(|change| change.dimension == entity);
            let center = pos.chunk().origin();
            own.any(|change| {
                (change.chunk.origin() - center)
                    .as_i64vec3()
                    .abs()
                    .max_element()
                    <= REACH.into()
            })
        };
        for (highlight, wanted) in [
            (&mut highlights.picked, view.selected),
            (&mut highlights.pointed, hovered),
        ] {
            if highlight.as_ref().map(|it| it.pos) != wanted || wanted.is_some_and(has_changed) {
                *highlight = wanted.map(|pos| Highlight {
                    pos,
                    inputs: circuit.feeds_into(pos),
                    outputs: circuit.feeds_from(pos),
                });
            }
        }
    }
}

fn draw(
    mut gizmos: Gizmos<ThroughBlocks>,
    mut casing: Gizmos<Casing>,
    views: Query<
        (
            &Circuit,
            &Highlights,
            &GlobalTransform,
            &InheritedVisibility,
        ),
        With<CircuitView>,
    >,
) {
    for (circuit, highlights, transform, _) in views.iter().filter(|it| it.3.get()) {
        let frame = |pos| *transform * frame_of(pos, circuit.block(pos));
        let foremost = highlights.foremost().map(|it| it.pos);
        for highlight in highlights.picked.iter().chain(&highlights.pointed) {
            let alpha = if Some(highlight.pos) == foremost {
                1.0
            } else {
                DIMMED
            };
            let inputs = highlight.inputs.iter().map(|it| (it, it.from, SOURCE));
            let outputs = highlight.outputs.iter().map(|it| (it, it.to, TARGET));
            for (feed, other, color) in inputs.chain(outputs) {
                let color = color.with_alpha(alpha);
                let points: Vec<_> = feed
                    .path
                    .iter()
                    .map(|&it| frame(it).translation())
                    .collect();
                gizmos.cube(frame(other), color);
                if Some(highlight.pos) == foremost {
                    casing.linestrip(points.iter().copied(), CASING);
                }
                if let [.., before, end] = points[..] {
                    gizmos.linestrip(points[..points.len() - 1].iter().copied(), color);
                    let tip = TIP * transform.scale().x;
                    gizmos.arrow(before, end, color).with_tip_length(tip);
                }
            }
        }
        if let Some(picked) = &highlights.picked {
            gizmos.cube(frame(picked.pos), SELECTED);
        }
    }
}

/// Fits the unit cube just around a block.
pub(crate) fn frame_of(pos: BlockPos, block: Block) -> Transform {
    let Outline { min, max } = block.outline().unwrap_or(Outline::FULL);
    Transform::from_translation(corner(pos) + min.midpoint(max)).with_scale(max - min + 0.02)
}
