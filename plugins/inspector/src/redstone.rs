//! The redstone panel.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::InspectorAppExt;

pub(crate) fn plugin(app: &mut App) {
    app.add_inspector_panel("Redstone", panel);
}

fn panel(InMut(ui): InMut<Ui>) {
    ui.label("Redstone");
}
