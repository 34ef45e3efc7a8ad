//! What the viewport shows, and which way it looks.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Button, DragValue, FontDefinitions, FontFamily, FontId, Sense, Shape, Slider,
    SliderClamping, Stroke, Ui, WidgetInfo, WidgetType,
};
use bevy_tickwork_redstone::{
    BlockBox, BlockPos, CircuitView, EditorCamera, EditorGuides, RedstoneEditor, Slice, SliceAxis,
    SliceMode, ViewAction,
};
use egui_phosphor::regular as icon;

use crate::theme;

const AXES: [(SliceAxis, &str, &str); 3] = [
    (SliceAxis::X, "X", "Cut across the way from west to east"),
    (SliceAxis::Y, "Y", "Cut into layers by height"),
    (SliceAxis::Z, "Z", "Cut across the way from north to south"),
];
const MODES: [(SliceMode, &str, &str); 3] = [
    (
        SliceMode::UpTo,
        "Up to",
        "Show this layer and all with lower numbers",
    ),
    (SliceMode::Only, "Only", "Show this layer alone"),
    (
        SliceMode::From,
        "From",
        "Show this layer and all with higher numbers",
    ),
];

/// Of the compass, in points.
const RADIUS: f32 = 27.0;
const MARGIN: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(share_font);
}

/// Has signs written in the font of the panels, which knows more than ASCII.
fn share_font(
    added: On<Add, EditorGuides>,
    mut guides: Query<&mut EditorGuides>,
    mut fonts: ResMut<Assets<Font>>,
) {
    let known = FontDefinitions::default();
    if let Ok(mut guides) = guides.get_mut(added.entity)
        && guides.font == Handle::default()
        && let Some(name) = known.families[&FontFamily::Proportional].first()
    {
        guides.font = fonts.add(Font::from_bytes(known.font_data[name].font.to_vec()));
    }
}

/// The slice, and what is shown of the blocks and beside them.
pub fn view_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&CircuitView, &EditorGuides)>,
) {
    let (view, guides) = *editor;
    ui.strong("Slice");
    let slice = edit_slice(ui, view);
    if slice != view.slice {
        commands.trigger(ViewAction::SetSlice(slice));
    }

    ui.separator();
    ui.strong("Show");
    for (mut is_on, action, label, hint) in [
        (
            view.redstone_only,
            ViewAction::ToggleRedstoneOnly,
            "Only redstone",
            "Hide the building blocks that play no part (H)",
        ),
        (
            guides.feeds,
            ViewAction::ToggleFeeds,
            "Feeds under the pointer",
            "What feeds a block in blue, and what it feeds in green, with delays in game ticks",
        ),
        (
            guides.signs,
            ViewAction::ToggleSigns,
            "Text of signs",
            "Of those that are near and in sight",
        ),
        (
            guides.grid,
            ViewAction::ToggleGrid,
            "Ground grid",
            "With the origin, and an arrow to the north",
        ),
    ] {
        if ui.checkbox(&mut is_on, label).on_hover_text(hint).changed() {
            commands.trigger(action);
        }
    }
}

/// Returns the slice that the user wants.
fn edit_slice(ui: &mut Ui, view: &CircuitView) -> Option<Slice> {
    let bounds = view.bounds().unwrap_or(BlockPos::default().into());
    let before = view.slice.unwrap_or(Slice::up_to(bounds.high().y));
    let (mut slice, mut is_on) = (before, view.slice.is_some());
    ui.horizontal(|ui| {
        let off = ui.selectable_label(!is_on, "Off");
        is_on &= !off.on_hover_text("Show all layers").clicked();
        for (axis, label, hint) in AXES {
            let is_chosen = view.slice.is_some_and(|it| it.axis == axis);
            if ui
                .selectable_label(is_chosen, label)
                .on_hover_text(hint)
                .clicked()
                && !is_chosen
            {
                (slice.axis, slice.layer, is_on) = (axis, first_layer(view, bounds, axis), true);
            }
        }
    });
    ui.horizontal(|ui| {
        for (mode, label, hint) in MODES {
            let is_chosen = view.slice.is_some_and(|it| it.mode == mode);
            if ui
                .selectable_label(is_chosen, label)
                .on_hover_text(hint)
                .clicked()
            {
                (slice.mode, is_on) = (mode, true);
            }
        }
    });
    let [low, high] = [bounds.low(), bounds.high()].map(|pos| slice.axis.layer_of(pos));
    ui.horizontal(|ui| {
        let layer = &mut slice.layer;
        if stepper(ui, icon::MINUS, "Previous layer", "Page Down", *layer > low) {
            *layer -= 1;
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 84.0).max(40.0);
        let slider = Slider::new(layer, low..=high).clamping(SliderClamping::Edits);
        ui.add(
            slider
                .show_value(false)
                .smart_aim(false)
                .trailing_fill(true),
        );
        if stepper(ui, icon::PLUS, "Next layer", "Page Up", *layer < high) {
            *layer += 1;
        }
        let number = ui.add(DragValue::new(layer).speed(0.1));
        number.on_hover_text("The layer at the cut");
    });
    (is_on || slice != before).then_some(slice)
}

/// A new cut goes through the picked block, or else through the middle.
fn first_layer(view: &CircuitView, bounds: BlockBox, axis: SliceAxis) -> i32 {
    let middle = || {
        axis.layer_of(bounds.low())
            .midpoint(axis.layer_of(bounds.high()))
    };
    view.selected.map_or_else(middle, |pos| axis.layer_of(pos))
}

fn stepper(ui: &mut Ui, icon: &str, label: &str, key: &str, is_enabled: bool) -> bool {
    let button = ui.add_enabled(is_enabled, Button::new(icon));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_enabled, label));
    button.on_hover_text(format!("{label} ({key})")).clicked()
}

/// A compass in the top right corner of the room that is left, which should be the viewport. It takes
/// up none of that room, and no clicks.
pub fn compass(
    InMut(ui): InMut<Ui>,
    camera: Single<&GlobalTransform, With<EditorCamera>>,
    editor: Single<&GlobalTransform, With<RedstoneEditor>>,
) {
    // Unlike its front, the camera's right has a heading even when it looks straight down.
    let right = (editor.rotation().inverse() * *camera.right())
        .xz()
        .normalize_or(Vec2::X);
    let on_dial = |way: Vec2| egui::vec2(way.dot(right), way.dot(right.perp()));
    let corner = ui.available_rect_before_wrap().right_top();
    let center = corner + egui::vec2(-1.0, 1.0) * (RADIUS + MARGIN);
    let painter = ui.painter();
    let face = theme::BACKGROUND.gamma_multiply(0.95);
    painter.circle(center, RADIUS, face, Stroke::new(1.0, theme::BORDER));

    let (north, east) = (on_dial(Vec2::NEG_Y), on_dial(Vec2::X));
    for (tip, color) in [(north, theme::RED), (-north, theme::MUTED)] {
        let points = [tip * 11.0, east * 3.5, east * -3.5].map(|it| center + it);
        painter.add(Shape::convex_polygon(points.into(), color, Stroke::NONE));
    }
    let points = [
        (north, "N", "north, -z", theme::RED),
        (east, "E", "east, +x", theme::TEXT),
        (-north, "S", "south, +z", theme::TEXT),
        (-east, "W", "west, -x", theme::TEXT),
    ];
    let font = FontId::proportional(11.0);
    for (way, letter, _, color) in points {
        let at = center + way * (RADIUS - 8.0);
        painter.text(at, Align2::CENTER_CENTER, letter, font.clone(), color);
    }
    if let Some((_, _, ahead, _)) = points.into_iter().min_by(|a, b| a.0.y.total_cmp(&b.0.y)) {
        let below = center + egui::vec2(0.0, RADIUS + 3.0);
        let words = painter.layout_no_wrap(ahead.to_owned(), font, theme::TEXT);
        let area = Align2::CENTER_TOP.anchor_size(below, words.size());
        painter.rect_filled(area.expand2(egui::vec2(3.0, 1.0)), 3.0, face);
        painter.galley(area.min, words, theme::TEXT);
        let caption = ui.interact(area, ui.id().with("compass"), Sense::hover());
        caption.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("Facing {ahead}"))
        });
    }
}
