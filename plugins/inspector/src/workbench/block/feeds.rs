//! What feeds the picked block, and what it feeds.

use bevy_egui::egui::{Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use bevy_tickwork_redstone::{BlockCatalog, BlockPos, Circuit, Delay, Feed};

use crate::theme;

const ROW_HEIGHT: f32 = 17.0;

/// Returns the block that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    circuit: &Circuit,
    catalog: &BlockCatalog,
    pos: BlockPos,
) -> Option<BlockPos> {
    let lists = [
        ("Fed by", theme::series_color(3), circuit.feeds_into(pos)),
        ("Feeds", theme::series_color(0), circuit.feeds_from(pos)),
    ];
    let is_wired = lists.iter().any(|(.., feeds)| !feeds.is_empty());
    if !is_wired && circuit.block(pos).class().is_none() {
        return None;
    }
    let mut clicked = None;
    ui.separator();
    ui.spacing_mut().item_spacing.y = 2.0;
    for (title, color, mut feeds) in lists {
        ui.horizontal(|ui| {
            ui.colored_label(color, title);
            ui.weak(match feeds.len() {
                0 => "nothing".to_owned(),
                count => count.to_string(),
            });
        });
        feeds.sort_by_key(|feed| feed.loss);
        for feed in feeds {
            let other = if feed.to == pos { feed.from } else { feed.to };
            let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
            if ui.is_rect_visible(rect) {
                let name = format!("{}  {other}", catalog.label(circuit.get(other)));
                let (row, figures) = (ui.interact(rect, id, Sense::click()), figures(&feed));
                let label = format!("{name}: {figures}");
                row.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
                if row.hovered() || row.has_focus() {
                    ui.painter().rect_filled(rect, 3, theme::BORDER);
                }
                paint_row(ui, rect.shrink2(vec2(4.0, 0.0)), &name, &figures);
                clicked = clicked.or(row.on_hover_text(label).clicked().then_some(other));
            }
        }
    }
    clicked
}

/// Such as `side, loss 3, 2 gt`.
fn figures(feed: &Feed) -> String {
    let mut parts = Vec::from_iter(feed.kind.label().map(str::to_owned));
    parts.push(format!("loss {}", feed.loss));
    parts.extend((feed.delay != Delay::NONE).then(|| feed.delay.to_string()));
    parts.join(", ")
}

/// The name gets the room that the figures leave.
fn paint_row(ui: &Ui, rect: Rect, name: &str, figures: &str) {
    let (font, end) = (FontId::proportional(12.0), rect.right_center());
    let taken = ui.painter().text(
        end,
        Align2::RIGHT_CENTER,
        figures,
        font.clone(),
        theme::MUTED,
    );
    let rest = ui.painter_at(rect.with_max_x(taken.left() - 6.0));
    rest.text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        name,
        font,
        theme::TEXT,
    );
}
