//! The File menu, its dialogs, and the window's title.

mod dialogs;
mod menu;
mod title;

use bevy::prelude::*;

pub use self::{dialogs::file_dialogs, menu::file_menu};
use super::picker::FilePicker;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FilePicker>()
        .add_plugins((dialogs::plugin, title::plugin));
}
