//! The screens that cover the story: backlog, save slots, questions and the end.
//!
//! Read `navigation.rs` first. To add a screen, give `Screen` a variant and draw it in
//! `draw_screen`, from the parts in `page.rs`.

mod backlog;
mod navigation;
mod page;
mod slots;

use bevy::prelude::*;
pub(super) use navigation::{DrawnScreen, draw_screen};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(navigation::open_requested_screen)
        .add_observer(navigation::close_on_restore)
        .add_observer(navigation::apply_button)
        .add_observer(slots::save_or_load);
}
