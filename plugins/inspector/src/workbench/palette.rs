//! All blocks, to look through or to search.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Color32, Id, Response, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    WidgetType, vec2,
};
use bevy_tickwork_redstone::{
    BlockPalette, DyeColor, EditorHand, HandAction, LooseBlock, RedstoneEditor, Tool,
};

use super::{
    pictures::{Pictures, ROW_HEIGHT, paint_slot, result_row},
    search_field::SearchField,
};
use crate::theme;

/// Each of the sixteen colours is then in the same place in every group.
const COLUMNS: usize = 8;
const GAP: f32 = 2.0;
const MAX_CELL: f32 = 40.0;
const SWATCH_HEIGHT: f32 = 18.0;

pub(super) static PALETTE: LazyLock<BlockPalette> = LazyLock::new(BlockPalette::default);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PaletteSearch>()
        .add_observer(|_: On<FocusPalette>, mut search: ResMut<PaletteSearch>| search.0.start());
}

/// Trigger it to start a search in the [`palette_panel`], when that is next shown. The field gets
/// all text that egui has for that frame, so take out the key that asked for it.
#[derive(Event, Debug, Default, Clone, Copy)]
pub struct FocusPalette;

/// What has been typed into the [`palette_panel`].
#[derive(Resource, Debug, Default)]
pub struct PaletteSearch(SearchField);

/// Every block, with a field to search them and the sixteen colours. It fills the height, and scrolls.
pub fn palette_panel(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(&RedstoneEditor, &EditorHand)>,
    mut search: ResMut<PaletteSearch>,
    mut pictures: ResMut<Pictures>,
) {
    let (editor, hand) = *editor;
    let held = (editor.tool() == Tool::Build).then(|| hand.block());
    let field = &mut search.0;
    let was_marked = field.marked;
    let response = field.show(ui, "Search blocks");
    if let Some(color) = show_swatches(ui, held.and_then(LooseBlock::color)) {
        commands.trigger(HandAction::Dye(color));
    }

    let chosen = if field.is_blank() {
        show_groups(ui, held, &mut pictures).cloned()
    } else {
        let found = PALETTE.search(&field.text);
        let results = found.as_deref().unwrap_or_default();
        let entered = field.entered(&response, results);
        match &found {
            Err(cause) => _ = ui.colored_label(theme::RED, cause.to_string()),
            Ok(_) if results.is_empty() => _ = ui.weak("No block has such a name."),
            Ok(_) => {}
        }
        let has_moved = response.changed() || field.marked != was_marked;
        let clicked = show_results(ui, results, field.marked, has_moved, &mut pictures);
        field.marked = clicked.unwrap_or(field.marked);
        entered.or(clicked.map(|it| &results[it])).cloned()
    };
    if let Some(block) = chosen {
        commands.trigger(HandAction::Hold(block));
    }
}

fn show_swatches(ui: &mut Ui, held: Option<DyeColor>) -> Option<DyeColor> {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), SWATCH_HEIGHT));
    let step = (row.width() + GAP) / DyeColor::all().len() as f32;
    let mut clicked = None;
    for (index, dye) in DyeColor::all().enumerate() {
        let corner = row.min + vec2(index as f32 * step, 0.0);
        let rect = egui::Rect::from_min_size(corner, vec2(step - GAP, SWATCH_HEIGHT));
        let swatch = ui.interact(rect, id.with(index), Sense::click());
        let (label, is_held) = (
            format!("Dye {}", dye.name().replace('_', " ")),
            held == Some(dye),
        );
        swatch.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_held, &label));
        let stroke = match (is_held, swatch.hovered() || swatch.has_focus()) {
            (true, _) => Stroke::new(1.5, theme::ACCENT),
            (_, true) => Stroke::new(1.0, theme::TEXT),
            _ => Stroke::NONE,
        };
        let [red, green, blue] = Color::from(dye).to_srgba().to_u8_array_no_alpha();
        let fill = Color32::from_rgb(red, green, blue);
        ui.painter()
            .rect(rect, 3, fill, stroke, StrokeKind::Outside);
        if swatch.on_hover_text(label).clicked() {
            clicked = Some(dye);
        }
    }
    clicked
}

/// Returns the block that was clicked.
fn show_groups(
    ui: &mut Ui,
    held: Option<&LooseBlock>,
    pictures: &mut Pictures,
) -> Option<&'static LooseBlock> {
    let mut clicked = None;
    scroll_area("groups").show(ui, |ui| {
        let step = ((ui.available_width() + GAP) / COLUMNS as f32).min(MAX_CELL);
        for group in PALETTE.groups() {
            ui.label(RichText::new(group.title).weak().size(11.5));
            let rows = group.blocks.len().div_ceil(COLUMNS);
            let (_, grid) =
                ui.allocate_space(vec2(COLUMNS as f32, rows as f32) * step - vec2(GAP, GAP));
            for (index, block) in group.blocks.iter().enumerate() {
                let place = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32);
                let size = egui::Vec2::splat(step - GAP);
                let rect = egui::Rect::from_min_size(grid.min + place * step, size);
                if ui.is_rect_visible(rect) {
                    let cell = ui.interact(rect, Id::new((group.title, index)), Sense::click());
                    paint_slot(ui, &cell, &block.label(), held == Some(block));
                    pictures.paint_block(ui, rect, block);
                    clicked = clicked.or(with_tooltip(cell, block).clicked().then_some(block));
                }
            }
        }
    });
    clicked
}

/// Returns the place of the result that was clicked.
fn show_results(
    ui: &mut Ui,
    results: &[LooseBlock],
    marked: usize,
    follows_mark: bool,
    pictures: &mut Pictures,
) -> Option<usize> {
    let (mut area, mut clicked) = (scroll_area("results"), None);
    ui.spacing_mut().item_spacing.y = GAP;
    if follows_mark {
        let bottom = (marked + 2) as f32 * (ROW_HEIGHT + GAP);
        area = area.vertical_scroll_offset((bottom - ui.available_height()).max(0.0));
    }
    area.show_rows(ui, ROW_HEIGHT, results.len(), |ui, rows| {
        for index in rows {
            let block = &results[index];
            let (row, picture) = result_row(ui, &block.label(), index == marked);
            pictures.paint_block(ui, picture, block);
            clicked = clicked.or(with_tooltip(row, block).clicked().then_some(index));
        }
    });
    clicked
}

pub(super) fn with_tooltip(slot: Response, block: &LooseBlock) -> Response {
    slot.on_hover_ui(|ui| {
        ui.label(block.label());
        ui.label(RichText::new(block.to_string()).weak().monospace());
    })
}

fn scroll_area(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).auto_shrink(false)
}
