//! Which blocks a piston would move and break.

use std::collections::BTreeSet;

use crate::{
    block::{Block, BlockPos, Facing, PushReaction, Rules, Substance},
    sim::{circuit::Circuit, moving::PUSH_LIMIT},
};

/// How a block comes to be moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Force {
    Push,
    /// By a sticky piston, slime or honey.
    Pull,
}

/// The outcome of one stroke.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub moved: BTreeSet<BlockPos>,
    pub broken: Vec<BlockPos>,
    /// Every cell that the outcome depends on.
    pub examined: Vec<BlockPos>,
    pub is_jammed: bool,
}

impl Plan {
    /// Follows a `force` on the block at `first` to all that it moves in that direction.
    pub fn new(
        circuit: &Circuit,
        piston: BlockPos,
        first: BlockPos,
        direction: Facing,
        force: Force,
    ) -> Self {
        let mut plan = Self::default();
        let mut to_visit = vec![(first, force)];
        while !plan.is_jammed
            && let Some((pos, force)) = to_visit.pop()
        {
            if plan.moved.contains(&pos) {
                continue;
            }
            plan.examined.push(pos);
            let cell = circuit.cell(pos);
            let (block, mut reaction) = (cell.block, cell.push_reaction(Rules::Bedrock));
            if let Block::Piston { facing, .. } = block {
                plan.examined.push(pos.step(facing));
                if circuit.is_extended(pos, facing) || circuit.pistons.strokes.contains_key(&pos) {
                    reaction = PushReaction::Stays;
                }
            }
            if pos == piston {
                reaction = PushReaction::Stays;
            }
            match (reaction, force) {
                (PushReaction::Moves, _) | (PushReaction::PushOnly, Force::Push) => {
                    plan.moved.insert(pos);
                    to_visit.push((pos.step(direction), Force::Push));
                    for next in Facing::ALL.map(|side| pos.step(side)) {
                        if sticks_to(block, circuit.block(next)) {
                            to_visit.push((next, Force::Pull));
                        }
                    }
                }
                (PushReaction::Breaks, Force::Push) => plan.broken.push(pos),
                (PushReaction::Stays, Force::Push) => plan.is_jammed = true,
                _ => {}
            }
            plan.is_jammed |= plan.moved.len() > PUSH_LIMIT;
        }
        plan
    }
}

/// Slime and honey take anything along but each other.
fn sticks_to(block: Block, neighbor: Block) -> bool {
    match block.substance() {
        Some(Substance::Slime) => neighbor.substance() != Some(Substance::Honey),
        Some(Substance::Honey) => neighbor.substance() != Some(Substance::Slime),
        _ => false,
    }
}
