//! Which part of the circuit the editor shows.

use bevy::prelude::*;

use super::{
    Notice, RedstoneEditor,
    editing::{Deed, Edited},
    guides::EditorGuides,
};
use crate::{
    Block, BlockPos, Circuit, CircuitView, Slice,
    view::{DrawnChunks, Look},
};

/// Whether a building block plays a part is slow to tell, so an edit is judged by this many.
const MOST_JUDGED: usize = 2048;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act).add_observer(show_edit);
}

/// Trigger it to change what the [`RedstoneEditor`]'s view shows.
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewAction {
    /// Cuts the circuit, or shows all its layers.
    SetSlice(Option<Slice>),
    /// Moves the cut by that many layers, within the circuit. With no slice, it cuts from the top,
    /// and a slice that is moved to keep everything is taken away.
    MoveSlice(i32),
    /// Switches [`CircuitView::redstone_only`].
    ToggleRedstoneOnly,
    /// Switches [`EditorGuides::feeds`].
    ToggleFeeds,
    /// Switches [`EditorGuides::signs`].
    ToggleSigns,
    /// Switches [`EditorGuides::grid`].
    ToggleGrid,
}

fn act(
    action: On<ViewAction>,
    dimension: Single<(&mut CircuitView, &mut EditorGuides), With<RedstoneEditor>>,
) {
    let (mut view, mut guides) = dimension.into_inner();
    match *action {
        ViewAction::SetSlice(slice) => view.slice = slice,
        ViewAction::MoveSlice(layers) => view.slice = moved(&view, layers),
        ViewAction::ToggleRedstoneOnly => view.redstone_only ^= true,
        ViewAction::ToggleFeeds => guides.feeds ^= true,
        ViewAction::ToggleSigns => guides.signs ^= true,
        ViewAction::ToggleGrid => guides.grid ^= true,
    }
}

fn moved(view: &CircuitView, layers: i32) -> Option<Slice> {
    let bounds = view.bounds()?;
    let slice = view.slice.unwrap_or(Slice::up_to(bounds.high().y));
    let [low, high] = [bounds.low(), bounds.high()].map(|pos| slice.axis.layer_of(pos));
    let from = slice.layer.clamp(low, high);
    let layer = from.saturating_add(layers).clamp(low, high);
    // Other slices stay, or the next step would forget their axis and mode.
    let keeps_all = slice == Slice::up_to(slice.layer) && layer == high;
    (!keeps_all).then_some(Slice { layer, ..slice })
}

/// Has an edit drawn first, and keeps what it has placed from being hidden altogether.
fn show_edit(
    edited: On<Edited>,
    mut editors: Query<(
        &mut RedstoneEditor,
        &mut CircuitView,
        &mut DrawnChunks,
        &Circuit,
    )>,
) {
    let Ok((mut editor, mut view, mut chunks, circuit)) = editors.get_mut(edited.entity) else {
        return;
    };
    let changes = match &edited.deed {
        Deed::Changed(changes) => changes,
        &Deed::Used(pos) => return chunks.note_edit([pos].into_iter()),
    };
    chunks.note_edit(changes.iter().map(|change| change.pos));

    let placed = changes
        .iter()
        .filter(|it| it.cell.is_some_and(|cell| cell.block != Block::Air));
    let placed = placed.map(|change| change.pos);
    let Some(first) = placed.clone().next() else {
        return;
    };
    if !placed.clone().any(|pos| view.shows(pos)) {
        view.slice = view.slice.map(|slice| slice.moved_to_show(first));
    }
    let is_seen = |pos: BlockPos| view.look(circuit, pos) == Look::Whole;
    let shown = placed.filter(|&pos| view.shows(pos));
    let components = shown
        .clone()
        .filter(|&pos| circuit.block(pos).substance().is_none());
    if view.redstone_only && !components.chain(shown.take(MOST_JUDGED)).any(is_seen) {
        view.redstone_only = false;
        let why = "All blocks are shown again, as that one plays no part yet.";
        editor.report(Notice::Done(why.to_owned()));
    }
}
