//! What is on the stage while the story is read: the message window, the menu, the toolbar and
//! notices, and the auto and skip modes. Read `message.rs` first.

mod advance;
mod menu;
mod message;
mod notice;
mod read_lines;
mod toolbar;
mod typewriter;

pub(super) use advance::auto_advance;
use bevy::prelude::*;
pub(super) use menu::{DrawnMenu, draw_menu};
pub(super) use message::{MessageWindow, draw_message, type_message};
pub(super) use notice::{DrawnNotice, draw_notice};
pub(super) use read_lines::{ReadLines, open_read_lines};
pub(super) use toolbar::{DrawnToolbar, draw_toolbar};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        advance::plugin,
        menu::plugin,
        message::plugin,
        notice::plugin,
        read_lines::plugin,
    ));
}
