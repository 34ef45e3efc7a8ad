//! The list of what is not simulated, which leads to each block.

use bevy::prelude::*;
use bevy_egui::egui::{Align, Button, Frame, Label, Layout, RichText, Ui};
use bevy_tickwork_redstone::{
    BlockPos, BuildWarning, CameraAction, CircuitView, EditAction, EditorWarnings,
};
use egui_phosphor::regular as icon;

use super::icon_button::icon_button;
use crate::theme;

/// A file can name any number of unknown blocks.
const MAX_ROWS: usize = 200;

/// What the build needs that is not simulated. A click picks a warning's block and goes there, and
/// the arrows go through the others.
pub fn warnings_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&EditorWarnings, &CircuitView)>,
    mut visited: Local<Option<BlockPos>>,
) {
    let (warnings, view) = *editor;
    if warnings.iter().len() == 0 {
        ui.add_space(8.0);
        ui.weak("No warnings. Whatever in this build can affect redstone is simulated.");
        return;
    }
    ui.weak("In the game these do more than they do here.");
    // An entity's cell may be empty, and so not picked.
    let here = view.selected.or(*visited);
    for (warning, places) in warnings.iter().take(MAX_ROWS) {
        let index = here.and_then(|here| places.iter().rposition(|&it| it == here));
        if let Some(next) = row(ui, warning, index) {
            let pos = places[next];
            *visited = Some(pos);
            commands.trigger(EditAction::Pick(pos));
            commands.trigger(CameraAction::GoTo(pos));
        }
    }
    if let Some(more @ 1..) = warnings.iter().len().checked_sub(MAX_ROWS) {
        ui.weak(format!("And {more} more."));
    }
}

/// Returns which of its blocks to go to. `index` is the one that the user is at.
fn row(ui: &mut Ui, warning: &BuildWarning, index: Option<usize>) -> Option<usize> {
    let (subject, count) = (warning.subject(), warning.count());
    let (previous, next) = (format!("Previous {subject}"), format!("Next {subject}"));
    let outline = index.map_or(theme::BORDER, |_| theme::ACCENT);
    let frame = Frame::new().stroke((1.0, outline)).corner_radius(5);
    let mut chosen = None;
    frame.inner_margin(6).show(ui, |ui| {
        ui.allocate_ui_with_layout(
            [ui.available_width(), 20.0].into(),
            Layout::right_to_left(Align::Center),
            |ui| {
                if count > 1 && icon_button(ui, icon::CARET_RIGHT, &next, true).clicked() {
                    chosen = Some(index.map_or(0, |it| (it + 1) % count));
                }
                ui.weak(index.map_or(count.to_string(), |it| format!("{} of {count}", it + 1)));
                if count > 1 && icon_button(ui, icon::CARET_LEFT, &previous, true).clicked() {
                    chosen = Some((index.unwrap_or(0) + count - 1) % count);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.colored_label(theme::ACCENT, icon::WARNING);
                    let name = Button::new(RichText::new(subject).strong()).truncate();
                    if ui.add(name).on_hover_text("Go to it").clicked() {
                        chosen = Some(index.unwrap_or(0));
                    }
                });
            },
        );
        ui.add(Label::new(RichText::new(sentence(warning.effect())).weak()).wrap());
    });
    chosen
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let first = letters.next().unwrap_or_default().to_uppercase();
    format!("{first}{}.", letters.as_str())
}
