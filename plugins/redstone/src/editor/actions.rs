//! What can be done to single blocks, whatever the hand holds.

use bevy::prelude::*;

use super::{Tool, editing::Editing, placing};
use crate::{Block, BlockChange, BlockPos, CircuitView, RedstoneEditor};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Trigger it to work the [`RedstoneEditor`], as its keys and clicks do.
#[derive(Event, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EditAction {
    /// Decides what clicks do.
    ChooseTool(Tool),
    /// Makes a block the view's [`selected`](CircuitView::selected) one.
    Pick(BlockPos),
    /// Leaves no block picked.
    Unpick,
    /// Flips a lever, presses a button, or the like.
    Use(BlockPos),
    /// Breaks a block, with its other half if it has one.
    Break(BlockPos),
    /// Turns a block to its next direction.
    Turn(BlockPos),
    /// Makes any changes, as one step of the history.
    Apply(Vec<BlockChange>),
    /// Takes back the last edit.
    Undo,
    /// Makes the last edit that was taken back again.
    Redo,
}

fn act(
    action: On<EditAction>,
    mut editing: Editing,
    mut view: Single<&mut CircuitView, With<RedstoneEditor>>,
) {
    match *action {
        EditAction::ChooseTool(tool) => editing.editor().tool = tool,
        EditAction::Pick(pos) => {
            view.selected = (editing.circuit().block(pos) != Block::Air).then_some(pos);
        }
        EditAction::Unpick => view.selected = None,
        EditAction::Use(pos) => editing.use_block(pos),
        EditAction::Break(pos) => {
            editing.attempt(|circuit, _| placing::remove(circuit, pos));
            view.selected.take_if(|selected| *selected == pos);
        }
        EditAction::Turn(pos) => {
            editing.attempt(|circuit, catalog| placing::turn(circuit, catalog, pos));
        }
        EditAction::Apply(ref changes) => editing.apply(changes.clone()),
        EditAction::Undo => _ = editing.undo(),
        EditAction::Redo => _ = editing.redo(),
    }
}
