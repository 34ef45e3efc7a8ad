//! The forms that blocks take in a player's hand.

use crate::block::{
    Block, BlockCell, Facing, Heading, Storage,
    form::{Form, Hand},
};

impl BlockCell {
    /// What it becomes when it is turned in the editor.
    pub(crate) fn turned(self) -> Self {
        match self.form() {
            Form::Chest { facing, .. } => {
                let (facing, half) = (facing.clockwise(), None);
                self.with_form(Form::Chest { facing, half })
            }
            Form::ShulkerBox { color, facing } => {
                let facing = facing.turned();
                self.with_form(Form::ShulkerBox { color, facing })
            }
            _ => Self {
                block: self.block.turned(),
                ..self
            },
        }
    }

    /// A barrel or a chest in place of a container that is only a level and has no name.
    pub(crate) fn with_slots(self) -> Option<Self> {
        let (Block::Container { body, .. }, None, 0) = (self.block, self.traits, self.tag) else {
            return None;
        };
        Some(self.with_form(if body.conducts() {
            Form::Holder(Storage::Barrel)
        } else {
            let (facing, half) = (Heading::North, None);
            Form::Chest { facing, half }
        }))
    }

    /// The same block as a player places it between those neighbours: a fence joins them, and a
    /// chest pairs with one that is single and faces the same way.
    pub(crate) fn placed_among(self, neighbor: impl Fn(Facing) -> Self) -> Self {
        let Form::Chest { facing, .. } = self.form() else {
            let sides = Facing::ALL.into_iter();
            return sides.fold(self, |cell, side| cell.reshaped(side, &neighbor));
        };
        let chest = |half| self.with_form(Form::Chest { facing, half });
        let half = [Hand::Left, Hand::Right].into_iter().find(|half| {
            let other = neighbor(half.other().of(facing).into());
            other.traits == chest(None).traits
        });
        chest(half)
    }
}
