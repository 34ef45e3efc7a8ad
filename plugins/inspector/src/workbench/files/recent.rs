//! The buttons for recent files.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Ui};
use bevy_tickwork_redstone::FileAction;

/// Files of one name are told apart by their folders.
pub(super) fn buttons(ui: &mut Ui, commands: &mut Commands, paths: &[PathBuf]) {
    for path in paths {
        let name = path.file_name().unwrap_or_default();
        let mut button = Button::new(name.to_string_lossy());
        if paths.iter().any(|it| it != path && it.ends_with(name))
            && let Some(folder) = path.parent().and_then(|it| it.file_name())
        {
            button = button.shortcut_text(folder.to_string_lossy());
        }
        let button = ui.add(button.truncate().frame_when_inactive(false));
        if button.on_hover_text(path.to_string_lossy()).clicked() {
            commands.trigger(FileAction::Open(path.clone()));
        }
    }
}
