//! A button that shows only an icon.

use bevy_egui::egui::{Button, Response, Ui, WidgetInfo, WidgetType};

/// `label` is its name for screen readers, and heads its tooltip.
pub(super) fn icon_button(ui: &mut Ui, icon: &str, label: &str, is_enabled: bool) -> Response {
    let button = Button::new(icon).min_size([24.0, 0.0].into());
    let response = ui.add_enabled(is_enabled, button);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_enabled, label));
    response.on_hover_text(label).on_disabled_hover_text(label)
}
