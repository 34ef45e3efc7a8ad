//! Outlines the selected block, its sources and its targets.

use bevy::prelude::*;

use super::{CircuitView, center, corner};
use crate::{Block, BlockPos, Circuit, block::model::Outline};

const SELECTED: Color = Color::srgb_u8(0xf2, 0xb4, 0x41);
const SOURCE: Color = Color::srgb_u8(0x5a, 0xa9, 0xe6);
const TARGET: Color = Color::srgb_u8(0x5f, 0xd3, 0x8d);

/// Lines that show through blocks, since most of a circuit is buried.
#[derive(GizmoConfigGroup, Reflect, Default)]
struct ThroughBlocks;

pub(super) fn plugin(app: &mut App) {
    let config = GizmoConfig {
        depth_bias: -1.0,
        ..default()
    };
    app.insert_gizmo_config(ThroughBlocks, config).add_systems(
        PostUpdate,
        draw_selection.after(TransformSystems::Propagate),
    );
}

fn draw_selection(
    mut gizmos: Gizmos<ThroughBlocks>,
    views: Query<(
        &Circuit,
        &CircuitView,
        &GlobalTransform,
        &InheritedVisibility,
    )>,
) {
    for (circuit, view, transform, visible) in &views {
        let Some(selected) = view.selected.filter(|_| visible.get()) else {
            continue;
        };
        let frame = |pos| *transform * frame_of(pos, circuit.block(pos));
        let sources = circuit.sources(selected).into_iter();
        let targets = circuit.targets(selected).into_iter();
        let sources = sources.map(|link| (link.pos, [link.pos, selected], SOURCE));
        let targets = targets.map(|link| (link.pos, [selected, link.pos], TARGET));
        for (other, ends, color) in sources.chain(targets) {
            gizmos.cube(frame(other), color);
            // An arrow to every piece of dust would hide those that matter.
            if !circuit.block(other).is_dust() {
                let [from, to] = ends.map(|pos| transform.transform_point(center(pos)));
                let tip = 0.25 * transform.scale().x;
                gizmos.arrow(from, to, color).with_tip_length(tip);
            }
        }
        gizmos.cube(frame(selected), SELECTED);
    }
}

/// Fits the unit cube just around a block.
pub(crate) fn frame_of(pos: BlockPos, block: Block) -> Transform {
    let Outline { min, max } = block.outline().unwrap_or(Outline::FULL);
    Transform::from_translation(corner(pos) + min.midpoint(max)).with_scale(max - min + 0.02)
}
