//! The selection, the clipboard, and the preview of a paste.

mod actions;
mod frame;
mod ghost;
mod handles;
mod state;

use bevy::prelude::*;

pub use self::{actions::SelectionAction, state::EditorSelection};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        actions::plugin,
        frame::plugin,
        ghost::plugin,
        handles::plugin,
        state::plugin,
    ));
}
