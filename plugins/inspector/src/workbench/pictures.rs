//! The pictures of blocks and items, and the slots that show them.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Response, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use bevy_tickwork_redstone::{ItemStack, LooseBlock};

use crate::theme;

/// The rest wait for the next frame, so that scrolling never stalls.
const DRAWN_PER_FRAME: u32 = 12;
const WHOLE: egui::Rect = egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
const CORNER: f32 = 4.0;
pub(super) const ROW_HEIGHT: f32 = 24.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pictures>();
}

/// The pictures of blocks and items that the panels have shown so far.
#[derive(Resource, Default)]
pub struct Pictures {
    textures: HashMap<String, TextureHandle>,
    /// The one that has the textures. A workbench that is opened again has another.
    context: Option<egui::Context>,
    /// A frame, and how many were drawn in it.
    drawn: (u64, u32),
}

impl Pictures {
    /// A barrel shows its strength too.
    pub(super) fn paint_block(&mut self, ui: &Ui, rect: egui::Rect, block: &LooseBlock) {
        self.paint(ui, rect, format!("block {block}"), || block.icon());
        if let Some(level @ 1..) = block.level() {
            paint_number(ui, rect, level);
        }
    }

    pub(super) fn paint_stack(&mut self, ui: &Ui, rect: egui::Rect, stack: &ItemStack) {
        self.paint(ui, rect, format!("item {}", stack.name()), || stack.icon());
        if stack.count() > 1 {
            paint_number(ui, rect, stack.count());
        }
    }

    fn paint(&mut self, ui: &Ui, rect: egui::Rect, key: String, draw: impl FnOnce() -> Image) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        if self.context.as_ref() != Some(ui.ctx()) {
            self.context = Some(ui.ctx().clone());
            self.textures.clear();
        }
        let frame = ui.ctx().cumulative_frame_nr();
        if self.drawn.0 != frame {
            self.drawn = (frame, 0);
        }
        if self.drawn.1 >= DRAWN_PER_FRAME && !self.textures.contains_key(&key) {
            return ui.ctx().request_repaint();
        }
        let texture = self.textures.entry(key).or_insert_with_key(|key| {
            self.drawn.1 += 1;
            let image = draw();
            let size = image.size().to_array().map(|side| side as usize);
            let pixels = ColorImage::from_rgba_unmultiplied(size, &image.data.unwrap_or_default());
            ui.ctx().load_texture(key, pixels, TextureOptions::LINEAR)
        });
        let inside = rect.shrink(rect.height() / 10.0);
        ui.painter()
            .image(texture.id(), inside, WHOLE, Color32::WHITE);
    }
}

/// Draws the square or the row that a picture lies on, and gives it its label.
pub(super) fn paint_slot(ui: &Ui, slot: &Response, label: &str, is_chosen: bool) {
    slot.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, label));
    let (fill, stroke) = match (is_chosen, slot.hovered() || slot.has_focus()) {
        (true, _) => (theme::BORDER, Stroke::new(1.5, theme::ACCENT)),
        (_, true) => (theme::BORDER, Stroke::new(1.0, theme::MUTED)),
        _ => (theme::BACKGROUND, Stroke::NONE),
    };
    ui.painter()
        .rect(slot.rect, CORNER, fill, stroke, StrokeKind::Inside);
}

/// A row of a list of results. Also returns the place for its picture.
pub(super) fn result_row(ui: &mut Ui, label: &str, is_chosen: bool) -> (Response, egui::Rect) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, row) = ui.allocate_exact_size(size, egui::Sense::click());
    paint_slot(ui, &row, label, is_chosen);
    let (picture, words) = rect.split_left_right_at_x(rect.left() + ROW_HEIGHT);
    let (start, font) = (
        words.left_center() + vec2(4.0, 0.0),
        FontId::proportional(13.0),
    );
    ui.painter_at(words)
        .text(start, Align2::LEFT_CENTER, label, font, theme::TEXT);
    (row, picture)
}

/// In the lower right corner, with a shadow, as in the game.
fn paint_number(ui: &Ui, rect: egui::Rect, number: u8) {
    for (offset, color) in [(1.0, Color32::BLACK), (2.0, Color32::WHITE)] {
        let corner = rect.right_bottom() - vec2(offset, offset - 1.0);
        let font = FontId::proportional(11.0);
        ui.painter()
            .text(corner, Align2::RIGHT_BOTTOM, number, font, color);
    }
}
