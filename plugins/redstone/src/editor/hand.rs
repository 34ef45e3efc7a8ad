//! The block that the user holds.

use bevy::prelude::*;

use super::{
    PALETTE, Tool,
    editing::Editing,
    placing,
    stacks::{self, SlotClick},
};
use crate::{Block, BlockCatalog, BlockCell, BlockHit, BlockPos, CircuitView, Inventory};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_observer(click_slot)
        .add_observer(drop_held_block);
}

/// What the user of a [`RedstoneEditor`](crate::RedstoneEditor) holds.
#[derive(Component, Debug, Default)]
pub struct EditorHand {
    /// What a click places.
    pub(super) held: Option<BlockCell>,
    /// What is in the held block, if it is a container.
    held_stacks: Option<Inventory>,
    /// The palette's slot that it came from.
    pub(super) slot: Option<usize>,
}

/// Trigger it to work the [`EditorHand`].
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum HandAction {
    /// Holds the block in a slot, counted from 0.
    Select(usize),
    /// Holds nothing.
    Empty,
    /// Holds a copy of a block in the circuit.
    Take(BlockPos),
    /// Turns what is held.
    Turn,
    /// Places what is held against that side.
    Place(BlockHit),
}

fn act(action: On<HandAction>, mut editing: Editing, hand: Single<&mut EditorHand>) {
    let mut hand = hand.into_inner();
    match *action {
        HandAction::Select(slot) => {
            (hand.slot, hand.held_stacks) = (Some(slot), None);
            hand.held = PALETTE.get(slot).map(|it| it.cell(editing.catalog_mut()));
        }
        HandAction::Empty => *hand = default(),
        HandAction::Take(pos) => {
            let cell @ BlockCell { block, .. } = editing.circuit().get(pos);
            if !matches!(block, Block::Air | Block::Moving | Block::PistonHead { .. }) {
                let as_placed = cell.with_state(BlockCell::from(block).state);
                (hand.held, hand.slot) = (Some(as_placed), None);
                hand.held_stacks = editing.circuit().contents(pos).map(|it| it.inventory);
            }
        }
        HandAction::Turn => {
            if let Some(held) = hand.held.map(BlockCell::turned) {
                hand.held = Some(held);
                hand.held_stacks = stacks::for_level(held).or(hand.held_stacks.take());
            }
        }
        HandAction::Place(hit) => {
            if let Some(held) = hand.held {
                let stacks = hand.held_stacks.as_ref();
                editing.attempt(placing::place(editing.circuit(), held, stacks, hit));
            }
        }
    }
    editing.editor().tool = hand.held.map_or(Tool::Point, |_| Tool::Build);
}

/// Puts items into the picked container, or takes them out.
fn click_slot(
    click: On<SlotClick>,
    mut editing: Editing,
    dimension: Single<(&EditorHand, &CircuitView)>,
) {
    let (hand, view) = *dimension;
    if let Some(pos) = view.selected {
        let item = hand.held.map(|it| stacks::item_of(it, editing.catalog()));
        editing.attempt(stacks::click(editing.circuit(), pos, *click, item));
    }
}

/// Its tag was given by the catalog before.
fn drop_held_block(replaced: On<Insert, BlockCatalog>, mut hands: Query<&mut EditorHand>) {
    if let Ok(mut hand) = hands.get_mut(replaced.entity)
        && hand.held.is_some_and(|held| held.tag != 0)
    {
        *hand = default();
    }
}
