//! The menus, the tool bar and the status bar.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};
use bevy_tickwork_redstone::{EditorFile, Signals};
use egui_phosphor::regular as icon;

use super::{Workbench, show};
use crate::workbench::{
    command_line, edit_menu, file_menu, status_line, tool_buttons, transport_bar,
};

/// In points.
const COMMAND_WIDTH: f32 = 330.0;

pub(super) fn menus(world: &mut World, ui: &mut Ui) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| show(world, ui, file_menu));
        ui.menu_button("Edit", |ui| show(world, ui, edit_menu));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show(world, ui, panel_switches);
            ui.centered_and_justified(|ui| show(world, ui, title));
        });
    });
}

pub(super) fn tools(world: &mut World, ui: &mut Ui) {
    ui.horizontal(|ui| {
        show(world, ui, tool_buttons);
        ui.separator();
        show(world, ui, transport_bar);
    });
}

pub(super) fn status(world: &mut World, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().text_edit_width = COMMAND_WIDTH;
        show(world, ui, command_line);
        show(world, ui, status_line);
    });
}

fn title(InMut(ui): InMut<Ui>, file: Single<&EditorFile>) {
    let mark = if file.has_unsaved_edits() { " *" } else { "" };
    let title = RichText::new(format!("{}{mark}", file.name())).strong();
    ui.add(Label::new(title).truncate());
}

/// From right to left.
fn panel_switches(InMut(ui): InMut<Ui>, editor: Single<(&mut Workbench, &Signals)>) {
    let (mut workbench, signals) = editor.into_inner();
    let mut switch = |is_on: bool, picture, hint| {
        let button = Button::selectable(is_on, RichText::new(picture).size(15.0));
        ui.add(button).on_hover_text(hint).clicked()
    };
    workbench.shows_right ^= switch(workbench.shows_right, icon::SQUARE_HALF, "The right panel");
    let shows_waveforms = workbench.shows_waveforms.unwrap_or(!signals.is_empty());
    if switch(shows_waveforms, icon::WAVE_SQUARE, "The waveforms") {
        workbench.shows_waveforms = Some(!shows_waveforms);
    }
    workbench.shows_left ^= switch(workbench.shows_left, icon::SIDEBAR_SIMPLE, "The left panel");
}
