//! Which part of the circuit the editor shows.

use bevy::prelude::*;

use super::RedstoneEditor;
use crate::{Circuit, CircuitView};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act);
}

/// Trigger it to change what the [`RedstoneEditor`]'s view shows.
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewAction {
    /// Moves the cut by that many layers.
    MoveSlice(i32),
}

fn act(
    action: On<ViewAction>,
    dimension: Single<(&mut CircuitView, &Circuit), With<RedstoneEditor>>,
) {
    let (mut view, circuit) = dimension.into_inner();
    let ViewAction::MoveSlice(change) = *action;
    let (bottom, top) = circuit.bounds().unwrap_or_default();
    let layer = view.top_layer.unwrap_or(top.y).saturating_add(change);
    view.top_layer = (layer < top.y).then_some(layer.max(bottom.y));
}
