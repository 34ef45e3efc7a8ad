//! The selection, the clipboard, and all that is done with them.

mod forms;
mod operations;

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Button, Color32, DragValue, Grid, RichText, TextStyle, Ui};
use bevy_tickwork_redstone::{
    BlockPos, EditAction, EditorSelection, RedstoneEditor, SelectionAction, Tool,
};
use egui_phosphor::regular as icon;

use self::{
    forms::Forms,
    operations::{CLIPBOARD, PASTING, SELECTING, TURNING},
};
use super::picker::FilePicker;
use crate::{numbers::with_commas, theme};

/// The corners and the size of the selection, and a button or a form for each operation.
pub fn selection_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&RedstoneEditor, &EditorSelection)>,
    mut picker: ResMut<FilePicker>,
    mut forms: Local<Forms>,
) {
    let (editor, state) = *editor;
    let mut actions = Vec::new();
    corners(ui, state, &mut actions);
    ui.horizontal(|ui| {
        let wand = Button::selectable(editor.tool() == Tool::Wand, (icon::MAGIC_WAND, "Wand"));
        let hint = "Left-click a block for one corner, and right-click another for the other";
        if ui
            .add(wand.frame_when_inactive(true))
            .on_hover_text(hint)
            .clicked()
        {
            commands.trigger(EditAction::ChooseTool(Tool::Wand));
        }
        actions.extend(SELECTING.iter().filter_map(|it| it.button(ui, state)));
    });

    ui.separator();
    ui.strong("Clipboard");
    ui.horizontal(|ui| {
        actions.extend(CLIPBOARD.iter().filter_map(|it| it.button(ui, state)));
    });
    ui.horizontal(|ui| {
        let from_file = ui.button("From file...");
        if from_file.on_hover_text("Paste another build").clicked() {
            picker.open_to_paste();
        }
        ui.weak(match state.clipboard() {
            _ if state.is_reading() => "Reading...".to_owned(),
            Some(clipboard) => format!("{} copied", blocks(clipboard.len())),
            None => "Nothing copied".to_owned(),
        });
    });
    if let Some(mut air) = state.paste_air() {
        ui.horizontal(|ui| {
            actions.extend(PASTING.iter().filter_map(|it| it.button(ui, state)));
            if forms::edit_air(ui, &mut air) {
                actions.push(SelectionAction::SetPasteAir(air));
            }
        });
    }

    ui.separator();
    ui.horizontal(|ui| {
        ui.strong("Turn");
        actions.extend(TURNING.iter().filter_map(|it| it.icon_button(ui, state)));
        ui.weak(if state.is_pasting() {
            "the preview"
        } else {
            "in place"
        });
    });

    ui.separator();
    ui.add_enabled_ui(state.region().is_some(), |ui| {
        actions.extend(forms.show(ui).map(SelectionAction::Run));
    });
    for action in actions {
        commands.trigger(action);
    }
}

/// The items of the Edit menu.
pub fn edit_menu(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&RedstoneEditor, &EditorSelection)>,
) {
    let (editor, state) = *editor;
    ui.set_min_width(230.0);
    for (label, keys, is_possible, action) in [
        (
            "Undo",
            "Ctrl+Z",
            editor.history().can_undo(),
            EditAction::Undo,
        ),
        (
            "Redo",
            "Ctrl+Y",
            editor.history().can_redo(),
            EditAction::Redo,
        ),
    ] {
        if ui
            .add_enabled(is_possible, Button::new(label).shortcut_text(keys))
            .clicked()
        {
            commands.trigger(action);
        }
    }
    for group in [&CLIPBOARD[..], &TURNING, &SELECTING] {
        ui.separator();
        for action in group.iter().filter_map(|it| it.menu_item(ui, state)) {
            commands.trigger(action);
        }
    }
}

fn corners(ui: &mut Ui, state: &EditorSelection, actions: &mut Vec<SelectionAction>) {
    let [first, second] = EditorSelection::CORNER_COLORS.map(|color| {
        let [red, green, blue] = color.to_srgba().to_u8_array_no_alpha();
        Color32::from_rgb(red, green, blue)
    });
    Grid::new("corners").spacing([4.0, 4.0]).show(ui, |ui| {
        let label = RichText::new("First").color(first);
        let pos = edit_corner(ui, label, state.first(), state.second());
        actions.extend(pos.map(SelectionAction::SetFirst));
        let label = RichText::new("Second").color(second);
        let pos = edit_corner(ui, label, state.second(), state.first());
        actions.extend(pos.map(SelectionAction::SetSecond));
    });
    match state.region().map(|it| it.size().to_array()) {
        Some([x, y, z]) => ui.label(format!("{x} × {y} × {z}, {}", blocks(state.block_count()))),
        None => ui.colored_label(theme::MUTED, "Nothing is selected."),
    };
}

/// Returns the position if the user has changed it. One that is not set starts from the `other`.
fn edit_corner(
    ui: &mut Ui,
    label: RichText,
    pos: Option<BlockPos>,
    other: Option<BlockPos>,
) -> Option<BlockPos> {
    let (name, mut edited) = (label.text().to_owned(), pos.or(other).unwrap_or_default());
    let mut has_changed = false;
    ui.label(label);
    for (axis, value) in [
        ("X", &mut edited.x),
        ("Y", &mut edited.y),
        ("Z", &mut edited.z),
    ] {
        let field = DragValue::new(value).speed(0.1).update_while_editing(false);
        let field = field.custom_formatter(move |value, _| match pos {
            Some(_) => value.to_string(),
            None => String::new(),
        });
        let field = ui.add_sized([54.0, ui.spacing().interact_size.y], field);
        if pos.is_none() && !field.has_focus() {
            let (middle, font) = (field.rect.center(), TextStyle::Body.resolve(ui.style()));
            let hint = axis.to_lowercase();
            ui.painter()
                .text(middle, Align2::CENTER_CENTER, hint, font, theme::MUTED);
        }
        let label = format!("{name} {axis}");
        ui.ctx()
            .accesskit_node_builder(field.id, |node| node.set_label(&*label));
        has_changed |= field.on_hover_text(label).changed();
    }
    ui.end_row();
    has_changed.then_some(edited)
}

fn blocks(count: usize) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} block{plural}", with_commas(count as u64))
}
