//! The File menu.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::egui::{Button, Ui};
use bevy_tickwork_redstone::{EditorFile, EditorStorage, FileAction, FilePrompt};

use super::{demos::DemoBuilds, dialogs::Dialogs, recent};
use crate::workbench::picker::FilePicker;

/// The items of the File menu.
pub fn file_menu(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    file: Single<&EditorFile>,
    storage: Option<Res<EditorStorage>>,
    demos: Res<DemoBuilds>,
    mut picker: ResMut<FilePicker>,
    window: Query<Entity, With<PrimaryWindow>>,
) {
    ui.set_min_width(230.0);
    if item(ui, "New...", "Ctrl+N") {
        commands.trigger(FilePrompt::New);
    }
    if item(ui, "Open...", "Ctrl+O") {
        commands.trigger(FilePrompt::Open);
    }
    if let Some(storage) = &storage {
        stored_items(ui, &mut commands, storage);
    }
    if !demos.0.is_empty() {
        ui.menu_button("Open a demo", |ui| {
            for demo in &demos.0 {
                demo.button(ui, &mut commands);
            }
        });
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
    if item(ui, "Paste from file...", "") {
        picker.open_to_paste();
    }
    ui.separator();
    if item(ui, "Quit", "Ctrl+Q")
        && let Ok(window) = window.single()
    {
        commands.write_message(WindowCloseRequested { window });
    }
}

fn stored_items(ui: &mut Ui, commands: &mut Commands, storage: &EditorStorage) {
    ui.add_enabled_ui(!storage.recent().is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            ui.set_width(260.0);
            recent::buttons(ui, commands, storage.recent());
            ui.separator();
            if item(ui, "Clear the list", "") {
                commands.trigger(FileAction::ClearRecent);
            }
        });
    });
    if !storage.recoverable().is_empty() && item(ui, "Recover unsaved work...", "") {
        commands.run_system_cached(|mut dialogs: ResMut<Dialogs>| dialogs.has_offered = false);
    }
}

fn item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    let button = match keys {
        "" => Button::new(label),
        keys => Button::new(label).shortcut_text(keys),
    };
    ui.add(button).clicked()
}
