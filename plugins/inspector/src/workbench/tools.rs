//! The buttons that choose a tool, and those that move the camera.

use bevy::prelude::*;
use bevy_egui::egui::{Button, DragValue, Ui};
use bevy_tickwork_redstone::{
    BlockPos, CameraAction, EditAction, EditorCamera, Facing, RedstoneEditor, Tool,
};
use egui_phosphor::regular as icon;

use super::icon_button::icon_button;

const TOOLS: [(Tool, &str, &str, &str); 3] = [
    (
        Tool::Point,
        icon::CURSOR,
        "Point",
        "Pick and use blocks (Q)",
    ),
    (
        Tool::Build,
        icon::CUBE,
        "Build",
        "Place and break blocks (1 to 9)",
    ),
    (
        Tool::Wand,
        icon::MAGIC_WAND,
        "Wand",
        "Select a box by its corners (X)",
    ),
];

/// A row of buttons for the tools, undo and redo, and flying.
pub fn tool_buttons(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<&RedstoneEditor>,
    camera: Single<&EditorCamera>,
) {
    for (tool, picture, name, hint) in TOOLS {
        let button = Button::new((picture, name)).selected(editor.tool() == tool);
        if ui.add(button).on_hover_text(hint).clicked() {
            commands.trigger(EditAction::ChooseTool(tool));
        }
    }
    let fly = Button::new((icon::PAPER_PLANE_TILT, "Fly")).selected(camera.is_flying());
    if ui
        .add(fly)
        .on_hover_text("Move as in the game (V). Esc ends it")
        .clicked()
    {
        commands.trigger(CameraAction::Fly);
    }
    ui.separator();
    let history = editor.history();
    for (can, action, picture, hint) in [
        (
            history.can_undo(),
            EditAction::Undo,
            icon::ARROW_U_UP_LEFT,
            "Undo (Ctrl+Z)",
        ),
        (
            history.can_redo(),
            EditAction::Redo,
            icon::ARROW_U_UP_RIGHT,
            "Redo (Ctrl+Y)",
        ),
    ] {
        if icon_button(ui, picture, hint, can).clicked() {
            commands.trigger(action);
        }
    }
}

/// Turns the camera to a direction, and takes it to a position.
pub fn camera_controls(InMut(ui): InMut<Ui>, mut commands: Commands, mut goal: Local<BlockPos>) {
    ui.strong("Camera");
    ui.horizontal_wrapped(|ui| {
        for (action, name, hint) in [
            (CameraAction::Fit, "Fit", "Show the whole build (F)"),
            (
                CameraAction::Tilt,
                "Tilt",
                "Look from the south-east and above",
            ),
            (
                CameraAction::Face(Facing::Down),
                "Top",
                "Look down, with north at the top",
            ),
            (CameraAction::Face(Facing::North), "N", "Look north"),
            (CameraAction::Face(Facing::East), "E", "Look east"),
            (CameraAction::Face(Facing::South), "S", "Look south"),
            (CameraAction::Face(Facing::West), "W", "Look west"),
        ] {
            if ui.button(name).on_hover_text(hint).clicked() {
                commands.trigger(action);
            }
        }
    });
    ui.horizontal(|ui| {
        let BlockPos { x, y, z } = &mut *goal;
        for (value, prefix) in [(x, "x "), (y, "y "), (z, "z ")] {
            ui.add(DragValue::new(value).prefix(prefix));
        }
        if ui.button("Go to").clicked() {
            commands.trigger(CameraAction::GoTo(*goal));
            commands.trigger(EditAction::Pick(*goal));
        }
    });
}
