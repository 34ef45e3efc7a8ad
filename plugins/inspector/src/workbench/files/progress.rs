//! How far an opening or a save has come.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Area, Id, Label, ProgressBar, Ui, vec2};
use bevy_tickwork_redstone::{CircuitView, EditorFile, OpenBuild, OpenStage};

use crate::{numbers::with_commas, theme};

pub(super) fn bar(
    InMut(ui): InMut<Ui>,
    editor: Single<(&EditorFile, &CircuitView, Option<&OpenBuild>)>,
    mut is_opening: Local<bool>,
) {
    let (file, view, open) = *editor;
    // Edits are drawn too, and need no bar.
    *is_opening = open.is_some_and(OpenBuild::is_busy) || *is_opening && view.progress() < 1.0;
    let name = open
        .and_then(|it| it.path()?.file_name())
        .unwrap_or_default();
    let (words, done) = match (open.map(OpenBuild::stage), open.and_then(OpenBuild::build)) {
        (Some(OpenStage::Reading), _) => (format!("Reading {}...", name.display()), Some(0.05)),
        (Some(OpenStage::Wiring), Some(build)) => {
            let blocks = with_commas(build.cells().len() as u64);
            (format!("Wiring {blocks} blocks..."), Some(0.2))
        }
        _ if file.is_saving() => ("Saving...".to_owned(), None),
        _ if *is_opening => ("Drawing...".to_owned(), Some(0.4 + 0.6 * view.progress())),
        _ => return,
    };
    let top = ui.available_rect_before_wrap().center_top() + vec2(0.0, 12.0);
    let area = Area::new(Id::new("file progress")).pivot(Align2::CENTER_TOP);
    let area = area.fixed_pos(top).interactable(false);
    area.show(ui.ctx(), |ui| {
        theme::apply(ui);
        theme::frame().corner_radius(6).show(ui, |ui| {
            ui.set_width(220.0);
            ui.add(Label::new(words).truncate());
            if let Some(done) = done {
                let bar = ProgressBar::new(done).fill(theme::ACCENT);
                ui.add(bar.desired_height(5.0));
            }
        });
    });
}
