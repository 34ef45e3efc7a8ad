//! The File menu, its dialogs, and the window's title.

mod demos;
mod dialogs;
mod menu;
mod progress;
mod recent;
mod recovery;
mod title;
mod welcome;

use bevy::prelude::*;

pub use self::{
    demos::{DemoBuild, DemoBuilds},
    dialogs::file_dialogs,
    menu::file_menu,
};
use super::picker::FilePicker;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FilePicker>()
        .init_resource::<DemoBuilds>()
        .add_plugins((dialogs::plugin, title::plugin));
}
