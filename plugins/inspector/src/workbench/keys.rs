//! The list of keys, clicks and commands.

use bevy::prelude::*;
use bevy_egui::egui::{Align, CollapsingHeader, Layout, RichText, Ui, vec2};
use bevy_tickwork_redstone::EditorShortcut;

use super::console::usages;
use crate::theme;

/// In points.
const KEY_WIDTH: f32 = 96.0;

/// What is not a key of the editor's, by the topic that it comes under.
const OTHERS: [(&str, &str, &str); 15] = [
    ("Building", "Right-click", "Place, or use"),
    ("Building", "Click", "Break, or else pick"),
    ("Building", "Middle-click", "Take that block"),
    ("Building", "Shift+click", "Pick; or place on a lever"),
    ("Building", "E", "Search the palette"),
    ("Building", "T, /", "Type a command"),
    ("Selection", "Click", "The wand's first corner"),
    ("Selection", "Right-click", "Its second corner"),
    ("Seeing", "Drag", "Orbit"),
    ("Seeing", "Right-drag", "Pan"),
    ("Seeing", "Wheel", "Zoom"),
    ("Seeing", "W, A, S, D", "Move"),
    ("Seeing", "Space, Shift", "Rise and sink in flight"),
    ("Seeing", "Ctrl", "Fly faster"),
    ("Files", "Ctrl+Q", "Quit"),
];

/// Every key, click and command.
pub fn keys_panel(InMut(ui): InMut<Ui>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    let shortcuts: Vec<_> = EditorShortcut::all().collect();
    for group in shortcuts.chunk_by(|a, b| a.topic == b.topic) {
        let topic = group[0].topic;
        section(topic).show_unindented(ui, |ui| {
            for (_, keys, effect) in OTHERS.iter().filter(|it| it.0 == topic) {
                row(ui, keys, effect);
            }
            for shortcut in group {
                row(ui, &shortcut.keys, shortcut.effect);
            }
        });
    }
    section("Commands").show_unindented(ui, |ui| {
        for usage in usages() {
            ui.add_space(3.0);
            ui.colored_label(theme::ACCENT, usage.synopsis());
            ui.label(usage.summary);
        }
    });
}

fn section(name: &str) -> CollapsingHeader {
    CollapsingHeader::new(RichText::new(name).strong()).default_open(true)
}

fn row(ui: &mut Ui, keys: &str, effect: &str) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(KEY_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(KEY_WIDTH);
            ui.colored_label(theme::ACCENT, keys);
        });
        ui.vertical(|ui| ui.label(effect));
    });
}
