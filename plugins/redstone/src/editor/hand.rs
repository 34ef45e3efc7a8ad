//! The nine blocks that the user has at hand, and placing one.

use std::array;

use bevy::prelude::*;

use super::{
    PALETTE, Tool,
    camera::EditorCamera,
    editing::Editing,
    placing::Placement,
    stacks::{self, SlotClick},
};
use crate::{
    Aim, BlockCatalog, BlockHit, BlockPos, Circuit, CircuitView, DyeColor, Heading, LooseBlock,
    MAX_POWER, SignText, block::named_state::NamedState,
};

/// Every block that turns has come round after so many turns.
const FULL_ROUND: u8 = 60;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act).add_observer(click_slot);
}

/// The hotbar of a [`RedstoneEditor`](crate::RedstoneEditor). The block in its selected slot is held
/// while the tool is [`Tool::Build`]. It stays as it is when another build is opened.
#[derive(Component, Debug, Clone)]
pub struct EditorHand {
    slots: [LooseBlock; Self::SLOTS],
    selected: usize,
    /// How often the block was turned since it came into the hand.
    turns: u8,
}

/// Trigger it to work the [`EditorHand`]. All that take up a block choose [`Tool::Build`].
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum HandAction {
    /// Holds the block in a slot, counted from 0.
    Select(usize),
    /// Puts a block into the selected slot, and holds it.
    Hold(LooseBlock),
    /// Holds a copy of a block in the circuit: from the slot that has it, or else in the selected one.
    Take(BlockPos),
    /// Gives the block a colour. If it cannot have one, the first block in the hotbar that can is
    /// held instead, or else concrete.
    Dye(DyeColor),
    /// Holds nothing, and chooses [`Tool::Point`].
    Empty,
    /// Turns what is held, from the way that it would face. A barrel is filled to its next level.
    Turn,
    /// Places the block of the selected slot against that side.
    Place(BlockHit),
}

/// The user has placed a blank sign, which is now the picked block and waits for its text.
#[derive(EntityEvent, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct SignPlaced {
    /// The dimension.
    pub entity: Entity,
    /// The sign.
    pub pos: BlockPos,
}

impl Default for EditorHand {
    fn default() -> Self {
        Self {
            slots: array::from_fn(|slot| PALETTE[slot].block()),
            selected: 0,
            turns: 0,
        }
    }
}

impl EditorHand {
    /// How many slots the hotbar has.
    pub const SLOTS: usize = 9;

    /// The blocks in the hotbar, from the left.
    pub fn slots(&self) -> &[LooseBlock] {
        &self.slots
    }

    /// The slot that is selected, counted from 0.
    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The block in that slot.
    pub fn block(&self) -> &LooseBlock {
        &self.slots[self.selected]
    }

    /// What a click on `hit` would place. With no camera, the user looks north.
    pub(super) fn placement(
        &self,
        circuit: &Circuit,
        catalog: &BlockCatalog,
        hit: BlockHit,
        camera: Option<&EditorCamera>,
    ) -> Placement {
        let ahead = Aim::new(
            hit.side,
            camera.map_or(Heading::North, EditorCamera::heading),
        );
        let aim = Aim {
            half: hit.half,
            look: camera.map_or(ahead.look, EditorCamera::facing),
            turns: self.turns,
            ..ahead
        };
        Placement::new(circuit, catalog, self.block(), hit.pos, aim)
    }

    fn select(&mut self, slot: usize) {
        (self.selected, self.turns) = (slot, 0);
    }

    fn hold(&mut self, block: LooseBlock) {
        (self.slots[self.selected], self.turns) = (block, 0);
    }

    fn take(&mut self, block: LooseBlock) {
        match self.slots.iter().position(|it| *it == block) {
            Some(slot) => self.select(slot),
            None => self.hold(block),
        }
    }

    fn dye(&mut self, color: DyeColor) {
        let mut slots = [self.selected].into_iter().chain(0..Self::SLOTS);
        let dyed = slots.find_map(|slot| Some((slot, self.slots[slot].dyed(color)?)));
        let (slot, block) = dyed.unwrap_or_else(|| {
            let concrete = NamedState::new(&format!("{}_concrete", color.name()));
            (self.selected, LooseBlock::new(concrete))
        });
        self.select(slot);
        self.hold(block);
    }

    fn turn(&mut self) {
        match self.block().level() {
            Some(level) if stacks::are_filler(self.block().stacks()) => {
                self.hold(LooseBlock::barrel((level + 1) % (MAX_POWER + 1)));
            }
            _ => self.turns = (self.turns + 1) % FULL_ROUND,
        }
    }
}

fn act(
    action: On<HandAction>,
    mut commands: Commands,
    mut editing: Editing,
    dimension: Single<(Entity, &mut EditorHand, &mut CircuitView)>,
    camera: Query<&EditorCamera>,
) {
    let (entity, mut hand, mut view) = dimension.into_inner();
    let (circuit, catalog) = (editing.circuit(), editing.catalog());
    match *action {
        HandAction::Select(slot) if slot < EditorHand::SLOTS => hand.select(slot),
        HandAction::Select(_) => return,
        HandAction::Hold(ref block) => hand.hold(block.clone()),
        HandAction::Take(pos) => match LooseBlock::copy_of(circuit, catalog, pos) {
            Some(block) => hand.take(block),
            None => return,
        },
        HandAction::Dye(color) => hand.dye(color),
        HandAction::Empty => return editing.editor().tool = Tool::Point,
        HandAction::Turn => return hand.turn(),
        HandAction::Place(hit) => {
            let mut blank_sign = None;
            editing.attempt(|circuit, catalog| {
                let placement = hand.placement(circuit, catalog, hit, camera.iter().next());
                let plan = placement.plan(circuit, catalog);
                let placed = plan.as_ref().ok().and_then(|changes| changes[0].cell);
                let text = placed.and_then(|cell| catalog.sign(cell));
                blank_sign = text.filter(SignText::is_blank).map(|_| placement.pos);
                plan
            });
            if let Some(pos) = blank_sign {
                view.selected = Some(pos);
                commands.trigger(SignPlaced { entity, pos });
            }
            return;
        }
    }
    editing.editor().tool = Tool::Build;
}

/// Puts items into the picked container, or takes them out.
fn click_slot(
    click: On<SlotClick>,
    mut editing: Editing,
    dimension: Single<(&EditorHand, &CircuitView)>,
) {
    let (hand, view) = *dimension;
    if let Some(pos) = view.selected {
        let is_held = editing.editor().tool == Tool::Build;
        let item = is_held.then(|| stacks::item_of(hand.block()));
        editing.attempt(|circuit, _| stacks::click(circuit, pos, *click, item.clone()));
    }
}
