//! The reader's input. `devices` turns keys and clicks into [`StageInput`](crate::StageInput), and
//! `actions` carries that out.
//!
//! To add an action, give [`StageAction`](crate::StageAction) a variant and handle it in `actions`.

mod actions;
mod devices;

use bevy::prelude::*;
pub(super) use devices::{let_pointer_pass, read_keys};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(devices::read_click)
        .add_observer(devices::read_wheel)
        .add_observer(actions::apply_action);
}
