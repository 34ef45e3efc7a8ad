//! The component that has a circuit drawn, and where a pointer meets it.

use bevy::prelude::*;

use crate::{BlockCatalog, BlockPos, Circuit, Facing};

/// Draws the [`Circuit`] on this entity, one unit to a block, wherever its `Transform` puts it.
///
/// The blocks are shaded without lights. A click on one triggers
/// [`BlockClicked`](crate::BlockClicked).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{BlockClicked, Circuit, CircuitView};
/// fn spawn_playable_circuit(mut commands: Commands) {
///     commands.spawn(CircuitView::default()).observe(
///         |click: On<BlockClicked>, mut circuits: Query<&mut Circuit>| -> Result {
///             circuits.get_mut(click.entity)?.use_block(click.hit.pos);
///             Ok(())
///         },
///     );
/// }
/// # bevy::ecs::system::assert_is_system(spawn_playable_circuit);
/// ```
#[derive(Component, Reflect, Debug, Default, Clone)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_redstone::view"]
#[require(Circuit, BlockCatalog, Transform, Visibility)]
pub struct CircuitView {
    /// The highest layer that is drawn and can be clicked, or `None` for all of them.
    pub top_layer: Option<i32>,
    /// The block that is outlined, with arrows from its sources and to its targets.
    pub selected: Option<BlockPos>,
    pub(crate) hovered: Option<BlockHit>,
    pub(super) pressed_at: Option<Vec2>,
    /// The height of a plane that can be clicked where there is no block.
    pub(crate) floor: Option<i32>,
    pub(super) progress: f32,
}

impl CircuitView {
    /// The block under the mouse, unless something else covers it.
    pub fn hovered(&self) -> Option<BlockHit> {
        self.hovered
    }

    /// The share of the circuit's chunks that have been drawn at least once, 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress
    }

    pub(crate) fn shows(&self, pos: BlockPos) -> bool {
        self.top_layer.is_none_or(|top| pos.y <= top)
    }
}

/// Where a pointer meets a circuit.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockHit {
    /// The block.
    pub pos: BlockPos,
    /// The side of it that the pointer is on.
    pub side: Facing,
}

/// The lowest corner of a cell, in the space of its view.
pub(crate) fn corner(pos: BlockPos) -> Vec3 {
    IVec3::from(pos).as_vec3()
}

pub(crate) fn center(pos: BlockPos) -> Vec3 {
    corner(pos) + 0.5
}
