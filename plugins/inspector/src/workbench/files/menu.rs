//! The File menu.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::egui::{Button, Ui};
use bevy_tickwork_redstone::{EditorFile, FileAction, FilePrompt, Rules};

/// The items of the File menu.
pub fn file_menu(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    file: Single<&EditorFile>,
    window: Query<Entity, With<PrimaryWindow>>,
) {
    ui.set_min_width(230.0);
    if item(ui, "New...", "Ctrl+N") {
        commands.trigger(FilePrompt::New);
    }
    for rules in [Rules::Java, Rules::Bedrock] {
        if item(ui, &format!("New {rules:?} circuit"), "") {
            commands.trigger(FileAction::New(rules));
        }
    }
    ui.separator();
    if item(ui, "Open...", "Ctrl+O") {
        commands.trigger(FilePrompt::Open);
    }
    ui.separator();
    if item(ui, "Save", "Ctrl+S") {
        commands.trigger(FilePrompt::Save);
    }
    if item(ui, "Save as...", "Ctrl+Shift+S") {
        commands.trigger(FilePrompt::SaveAs);
    }
    let revert = ui
        .add_enabled(file.path().is_some(), Button::new("Revert"))
        .on_hover_text("Opens the file again, as it was saved");
    if revert.clicked() {
        commands.trigger(FileAction::Revert);
    }
    ui.separator();
    if item(ui, "Quit", "")
        && let Ok(window) = window.single()
    {
        commands.write_message(WindowCloseRequested { window });
    }
}

fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    let button = match keys {
        "" => Button::new(label),
        keys => Button::new(label).shortcut_text(keys),
    };
    ui.add(button).clicked()
}
