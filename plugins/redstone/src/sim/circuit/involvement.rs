//! Which building blocks matter to a circuit.

use bevy::reflect::Reflect;

use super::Circuit;
use crate::{
    block::{Block, BlockClass, BlockPos, Facing, Heading, PushReaction, Substance},
    sim::{
        moving::PUSH_LIMIT,
        wiring::{Charge, Layout, feeds_component},
    },
};

/// How much a block has to do with the redstone around it.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Involvement {
    /// Nothing.
    Scenery,
    /// It only holds up what lies on it.
    Support,
    /// It is a component, or it carries power, cuts dust, is read, watched, filled or moved.
    Working,
}

impl Circuit {
    /// What the block at `pos` has to do with the circuit. That follows from the blocks less than a
    /// chunk away, and not from their states.
    pub fn involvement(&self, pos: BlockPos) -> Involvement {
        let block = self.block(pos);
        let is_working = match block.substance() {
            None => block != Block::Air,
            Some(Substance::Slime | Substance::Honey | Substance::Sensor) => true,
            Some(_) => {
                block.is_conductor() && self.conducts_to_effect(pos)
                    || self.is_attended(pos, block)
                    || self.can_be_moved(pos)
            }
        };
        let above = self.block(pos.step(Facing::Up));
        let is_laid = above.is_dust() || above.is_diode() || above.support() == Some(Facing::Down);
        if is_working {
            Involvement::Working
        } else if block != Block::Air && is_laid {
            Involvement::Support
        } else {
            Involvement::Scenery
        }
    }

    /// Whether it matters that the block at `pos` is a conductor.
    fn conducts_to_effect(&self, pos: BlockPos) -> bool {
        let layout = self.layout();
        let around = || Facing::ALL.into_iter().map(|side| pos.step(side));
        let is_gate = |pos| self.block(pos).class() == Some(BlockClass::Capacitor);
        let is_above_machine = |side: BlockPos| {
            side.y <= pos.y && self.takes_quasi_power(self.block(side.step(Facing::Down)))
        };
        let carries = match Charge::of(&layout, pos) {
            Some(Charge::Strong) => true,
            Some(Charge::Weak) => feeds_component(&layout, pos) || around().any(is_above_machine),
            // It holds a torch, or a comparator may read through it.
            None => around().any(is_gate) && feeds_component(&layout, pos),
        };
        let has_dust = |pos| self.block(pos).is_dust();
        let cuts = || Heading::ALL.into_iter().any(|way| has_dust(pos.step(way)));
        carries || has_dust(pos.step(Facing::Down)) && cuts()
    }

    /// Whether a component watches or reads the `block` at `pos`, or moves its items.
    fn is_attended(&self, pos: BlockPos, block: Block) -> bool {
        let moves_items = |side: Facing| match self.block(pos.step(side)) {
            Block::Hopper { output } => side == Facing::Down || output == side.opposite(),
            Block::Dropper { facing } | Block::Crafter { facing } => facing == side.opposite(),
            _ => false,
        };
        let is_used =
            || self.readers_of(pos).next().is_some() || Facing::ALL.into_iter().any(moves_items);
        self.layout().observers_of(pos).next().is_some()
            || matches!(block, Block::Container { .. }) && is_used()
    }

    /// Whether the block at `pos` is in a row before a piston, or sticks to slime or honey.
    fn can_be_moved(&self, pos: BlockPos) -> bool {
        let reaction = |pos| self.cell(pos).push_reaction(self.rules());
        let is_dragged = |side| {
            let neighbor = self.block(pos.step(side)).substance();
            matches!(neighbor, Some(Substance::Slime | Substance::Honey))
        };
        let is_pushed = |way: Facing| {
            let behind = (1..=PUSH_LIMIT as i32).map(|it| self.block(pos + way.offset() * -it));
            let mut row = behind.take_while(|&block| block != Block::Air);
            row.any(|block| {
                matches!(block, Block::Piston { facing, .. } | Block::PistonHead { facing, .. }
                    if facing == way)
            })
        };
        let mut sides = Facing::ALL.into_iter();
        match reaction(pos) {
            PushReaction::Moves => sides.any(|side| is_dragged(side) || is_pushed(side)),
            PushReaction::PushOnly => sides.any(is_pushed),
            _ => false,
        }
    }
}
