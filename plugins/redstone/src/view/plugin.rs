//! Sets up drawing and picking. `RedstoneViewPlugin` adds this together with the editor.

use bevy::prelude::*;

use super::{CircuitView, chunks, highlight, picking};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<CircuitView>().add_plugins((
        chunks::plugin,
        picking::plugin,
        highlight::plugin,
    ));
}
