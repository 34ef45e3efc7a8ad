//! The snake panel.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::InspectorAppExt;

pub(crate) fn plugin(app: &mut App) {
    app.add_inspector_panel("Snake", panel);
}

fn panel(InMut(ui): InMut<Ui>) {
    ui.label("Snake");
}
