//! What the workbench says of its own accord: notices, the block under the pointer, what clicks do.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, Color32, FontId, Label, Layout, TextFormat, Ui, text::LayoutJob,
};
use bevy_tickwork_redstone::{
    Block, BlockCatalog, Circuit, CircuitView, EditorCamera, EditorSelection, Notice,
    RedstoneEditor, Tool,
};

use crate::theme;

/// Between the edge of the viewport and the text over it, in points.
const INSET: f32 = 12.0;
/// What the compass takes of the viewport's width.
const COMPASS_WIDTH: f32 = 80.0;

/// The editor's latest notice, and the size and edition of its circuit. It fills the row.
pub fn status_line(InMut(ui): InMut<Ui>, editor: Single<(&RedstoneEditor, &Circuit)>) {
    let (editor, circuit) = *editor;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let blocks = match circuit.len() {
            1 => "1 block".to_owned(),
            count => format!("{count} blocks"),
        };
        ui.weak(format!("{blocks}, {:?} Edition", circuit.rules()));
        let notice = match editor.notice() {
            Some(Notice::Done(words)) => with_code(words, theme::series_color(0)),
            Some(Notice::Problem(words)) => with_code(words, theme::RED),
            None => return,
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(notice).wrap());
        });
    });
}

/// Notices put what the user has typed between backticks.
fn with_code(words: &str, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let colors = [color, theme::TEXT].into_iter().cycle();
    for (part, color) in words.split('`').zip(colors) {
        job.append(
            part,
            0.0,
            TextFormat::simple(FontId::proportional(13.0), color),
        );
    }
    job
}

/// Writes over the viewport, which is the space that `ui` has left: the block under the pointer at
/// the top, and what clicks do at the bottom. It takes no input.
pub fn viewport_hints(
    InMut(ui): InMut<Ui>,
    editor: Single<(
        (&RedstoneEditor, &EditorSelection, &CircuitView),
        (&Circuit, &BlockCatalog),
    )>,
    camera: Single<&EditorCamera>,
) {
    let ((editor, selection, view), (circuit, catalog)) = *editor;
    if let Some(hit) = view.hovered() {
        let cell = circuit.get(hit.pos);
        let words = match cell.block {
            Block::Air => hit.pos.step(hit.side).to_string(),
            _ => format!("{}   {}", hit.pos, catalog.describe(cell)),
        };
        caption(ui, Align2::LEFT_TOP, words, theme::TEXT);
    }
    let clicks = match editor.tool() {
        _ if selection.is_pasting() => "Click: paste    R: turn    M: mirror    Arrows: nudge",
        Tool::Build => "Right-click: place    Click: break    Middle-click: take    R: turn",
        Tool::Wand => "Click: first corner    Right-click: second    Drag a handle: resize",
        _ => "Click: pick    Right-click: use    Drag: orbit    Right-drag: pan",
    };
    let escape = if selection.is_pasting() {
        "    Esc: cancel"
    } else if camera.is_flying() {
        "    Esc: stop flying"
    } else {
        ""
    };
    caption(
        ui,
        Align2::CENTER_BOTTOM,
        format!("{clicks}{escape}"),
        theme::MUTED,
    );
}

fn caption(ui: &Ui, anchor: Align2, words: String, color: Color32) {
    let area = ui.available_rect_before_wrap().shrink(INSET);
    let painter = ui.painter_at(area.expand(INSET));
    let width = area.width()
        - if anchor.y() == Align::Min {
            COMPASS_WIDTH
        } else {
            0.0
        };
    let text = painter.layout(words, FontId::proportional(12.5), color, width);
    let place = anchor.align_size_within_rect(text.size(), area);
    painter.rect_filled(place.expand2(egui::vec2(6.0, 3.0)), 4, theme::BACKGROUND);
    painter.galley(place.min, text, color);
}
