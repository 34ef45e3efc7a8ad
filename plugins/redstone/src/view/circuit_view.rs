//! The component that has a circuit drawn, and where a pointer meets it.

use bevy::prelude::*;

use super::slice::Slice;
use crate::{Block, BlockBox, BlockCatalog, BlockPos, Circuit, Facing, Involvement, Substance};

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
    /// The layers that are drawn and can be clicked, or `None` for all of them.
    pub slice: Option<Slice>,
    /// Hides the blocks that have no [`Involvement`] in the circuit, but for signs. Of a support
    /// only a faint top is left. Neither can be clicked.
    pub redstone_only: bool,
    /// The block that is outlined, with arrows from what feeds it and to what it feeds.
    pub selected: Option<BlockPos>,
    pub(crate) hovered: Option<BlockHit>,
    pub(super) pressed_at: Option<Vec2>,
    /// The height of a plane that can be clicked where there is no block.
    pub(crate) floor: Option<i32>,
    pub(super) progress: f32,
    #[reflect(ignore)]
    pub(super) bounds: Option<BlockBox>,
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

    /// The box around all blocks, hidden ones too, as they were last drawn. Unlike
    /// [`Circuit::bounds`], it costs nothing.
    pub fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }

    /// Whether the slice keeps the cell at `pos`.
    pub fn shows(&self, pos: BlockPos) -> bool {
        self.slice.is_none_or(|slice| slice.contains(pos))
    }

    /// How the block at `pos` is drawn.
    pub(crate) fn look(&self, circuit: &Circuit, pos: BlockPos) -> Look {
        if !self.shows(pos) {
            return Look::Hidden;
        }
        let is_sign = || {
            circuit.block(pos) == Block::Inert(Substance::Fragile) && circuit.get(pos).has_data()
        };
        match self.redstone_only.then(|| circuit.involvement(pos)) {
            None | Some(Involvement::Working) => Look::Whole,
            _ if is_sign() => Look::Whole,
            Some(Involvement::Support) => Look::Faint,
            Some(Involvement::Scenery) => Look::Hidden,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Hidden,
    Faint,
    Whole,
}

/// Where a pointer meets a circuit.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockHit {
    /// The block.
    pub pos: BlockPos,
    /// The side of it that the pointer is on.
    pub side: Facing,
    /// The half of the cell that the pointer is in, which decides where a slab goes.
    pub half: crate::Half,
}

impl BlockHit {
    /// A hit on that side of the block, in its lower half.
    pub fn new(pos: BlockPos, side: Facing) -> Self {
        let half = crate::Half::Lower;
        Self { pos, side, half }
    }
}

/// The lowest corner of a cell, in the space of its view.
pub(crate) fn corner(pos: BlockPos) -> Vec3 {
    IVec3::from(pos).as_vec3()
}

pub(crate) fn center(pos: BlockPos) -> Vec3 {
    corner(pos) + 0.5
}
