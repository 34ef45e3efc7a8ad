//! The font of the panels' icons.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use egui_phosphor::Variant;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, add_font);
}

/// On every frame, as the app may replace the fonts at any time.
fn add_font(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    let lacking = context.fonts(|fonts| {
        let definitions = fonts.definitions();
        let has_icons = definitions.font_data.contains_key("phosphor");
        (!has_icons).then(|| definitions.clone())
    });
    if let Some(mut definitions) = lacking {
        egui_phosphor::add_to_fonts(&mut definitions, Variant::Regular);
        context.set_fonts(definitions);
        context.request_repaint();
    }
    Ok(())
}
