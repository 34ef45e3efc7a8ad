//! What the plain engine keeps about a cell.

use std::{
    mem,
    ops::{Deref, DerefMut},
};

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::block::{
    Behavior, Block, BlockCell, BlockState, Facing, RailKind, Rules, dust::DustSides,
};

/// A block with all of its state in the game.
#[derive(Serialize, Deserialize, Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub inner: BlockCell,
    /// Dust keeps its sides until a shape update changes them.
    pub sides: DustSides,
    /// A program placed it with nothing to hold it, so it stays until it has had something.
    pub floats: bool,
    /// Likewise, it was placed without the other half of its door, or a head without its piston.
    pub is_lone: bool,
}

bitflags! {
    /// What most updates need to know of a cell, in one byte.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub(super) struct Roles: u8 {
        const TAKES_NEIGHBOR_UPDATES = 1;
        const TAKES_SHAPE_UPDATES = 1 << 1;
        const CONDUCTS = 1 << 2;
        /// It is not dust, and gives power now.
        const EMITS = 1 << 3;
        const DUST = 1 << 4;
        /// See [`is_live`].
        const LIVE = 1 << 5;
        /// See [`is_machine_part`].
        const MACHINE_PART = 1 << 6;
        /// It was copied from the graph, and what follows from its neighbors is still missing.
        const INCOMPLETE = 1 << 7;
    }
}

impl Cell {
    pub fn with_state(mut self, state: BlockState) -> Self {
        self.state = state;
        self
    }

    pub fn with_active(self, active: bool) -> Self {
        self.with_state(self.state.with_active(active))
    }

    /// Dust with these sides.
    pub fn with_sides(mut self, sides: DustSides) -> Self {
        self.sides = sides;
        self.block = if sides == DustSides::DOT {
            Block::DustDot
        } else {
            Block::Dust
        };
        self
    }

    /// Whether the game counts both as one block, whose hooks a change between them skips.
    #[inline]
    pub fn is_same_kind(&self, other: &Self) -> bool {
        match (self.block, other.block) {
            (Block::Dust | Block::DustDot, other) => other.is_dust(),
            (Block::Torch { support: own }, Block::Torch { support }) => {
                (own == Facing::Down) == (support == Facing::Down)
            }
            (Block::Piston { sticky: own, .. }, Block::Piston { sticky, .. }) => own == sticky,
            (Block::Rail { kind: own, .. }, Block::Rail { kind, .. }) => own == kind,
            (own, others) => {
                mem::discriminant(&own) == mem::discriminant(&others) && self.tag == other.tag
            }
        }
    }

    #[inline]
    pub(super) fn roles(&self) -> Roles {
        let block = self.block;
        let reacts = match block.behavior() {
            Behavior::None => matches!(block, Block::PistonHead { .. } | Block::Rail { .. }),
            Behavior::Observer => false,
            _ => !block.is_source() || block.is_diode() || matches!(block, Block::Torch { .. }),
        };
        let reshapes = matches!(block, Block::Observer { .. } | Block::PistonHead { .. })
            || self.needs_support(Rules::Java).is_some()
            || self.can_reshape()
            || self.falls()
            || self.leaf_distance().is_some()
            || matches!(block, Block::Door { .. });
        let emits = block.is_source() && self.state.active && self.state.power > 0;

        let mut roles = Roles::empty();
        roles.set(Roles::TAKES_NEIGHBOR_UPDATES, reacts);
        roles.set(Roles::TAKES_SHAPE_UPDATES, reshapes);
        roles.set(Roles::CONDUCTS, block.is_conductor());
        roles.set(Roles::EMITS, emits);
        roles.set(Roles::DUST, block.is_dust());
        roles.set(Roles::LIVE, is_live(self));
        roles.set(Roles::MACHINE_PART, is_machine_part(block));
        roles
    }
}

impl From<BlockCell> for Cell {
    #[inline]
    fn from(inner: BlockCell) -> Self {
        Self {
            inner,
            ..Self::default()
        }
    }
}

impl Deref for Cell {
    type Target = BlockCell;

    #[inline]
    fn deref(&self) -> &BlockCell {
        &self.inner
    }
}

impl DerefMut for Cell {
    #[inline]
    fn deref_mut(&mut self) -> &mut BlockCell {
        &mut self.inner
    }
}

/// Whether a block depends on its neighbors for more than its looks. Such a block and those near it
/// must be in the same engine.
#[inline]
pub(in crate::sim) fn is_live(cell: &BlockCell) -> bool {
    cell.block.behavior() != Behavior::None
        || matches!(cell.block, Block::PistonHead { .. } | Block::Moving)
        || cell.needs_support(Rules::Java).is_some()
        || cell.falls()
}

/// Whether a block sees, or sends, updates that the graph has no edges for, wherever it stands.
#[inline]
pub(super) fn is_machine_part(block: Block) -> bool {
    match block {
        Block::Rail { kind, .. } => matches!(kind, RailKind::Powered | RailKind::Activator),
        _ => matches!(
            block,
            Block::Piston { .. }
                | Block::PistonHead { .. }
                | Block::Moving
                | Block::Observer { .. }
                | Block::CopperBulb
                | Block::NoteBlock { .. }
                | Block::Dropper { .. }
                | Block::Dispenser { .. }
                | Block::Crafter { .. }
        ),
    }
}
