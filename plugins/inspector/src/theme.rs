//! The inspector's look. It is applied to our window only, never to the user's own egui.

use bevy_egui::egui::{Color32, CornerRadius, Frame, Stroke, Style, Ui, Visuals, vec2};

pub(crate) const BACKGROUND: Color32 = Color32::from_rgb(0x12, 0x15, 0x1c);
pub(crate) const SURFACE: Color32 = Color32::from_rgb(0x1b, 0x20, 0x2b);
pub(crate) const BORDER: Color32 = Color32::from_rgb(0x2c, 0x34, 0x44);
const HOVERED: Color32 = Color32::from_rgb(0x3b, 0x46, 0x5c);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xd5, 0xda, 0xe4);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0x8b, 0x94, 0xa7);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xf2, 0xb4, 0x41);
const SELECTED: Color32 = Color32::from_rgb(0x55, 0x43, 0x20);
pub(crate) const RED: Color32 = Color32::from_rgb(0xef, 0x64, 0x61);

/// Tells apart the clocks in a chart, or the tracks of the timeline.
pub(crate) fn series_color(index: usize) -> Color32 {
    const COLORS: [Color32; 6] = [
        Color32::from_rgb(0x5f, 0xd3, 0x8d),
        Color32::from_rgb(0xb7, 0x94, 0xf4),
        ACCENT,
        Color32::from_rgb(0x5a, 0xa9, 0xe6),
        RED,
        Color32::from_rgb(0x4f, 0xd1, 0xc5),
    ];
    COLORS[index % COLORS.len()]
}

pub(crate) fn frame() -> Frame {
    Frame::new()
        .fill(SURFACE)
        .stroke(Stroke::new(1.0, BORDER))
        .inner_margin(10)
}

pub(crate) fn apply(ui: &mut Ui) {
    restyle(ui.style_mut());
}

pub(crate) fn restyle(style: &mut Style) {
    let mut visuals = Visuals::dark();
    visuals.extreme_bg_color = BACKGROUND;
    visuals.code_bg_color = BACKGROUND;
    visuals.faint_bg_color = BORDER.gamma_multiply(0.4);
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke.color = ACCENT;

    visuals.window_fill = SURFACE;
    visuals.panel_fill = SURFACE;
    visuals.window_stroke.color = BORDER;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = BORDER;
    widgets.inactive.fg_stroke.color = TEXT;
    for (widget, fill) in [
        (&mut widgets.inactive, BORDER),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(4);
    }

    style.visuals = visuals;
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(6.0, 2.0);
    style.interaction.selectable_labels = false;
}
