//! The fields for the two sides of a sign.

use bevy_egui::egui::{Align, Color32, Frame, Key, TextEdit, Ui, WidgetInfo, WidgetType};
use bevy_tickwork_redstone::{Adjustment, SignText};

use super::Changes;

const BOARD: Color32 = Color32::from_rgb(0x6d, 0x55, 0x33);
const LINE: Color32 = Color32::from_rgb(0x56, 0x42, 0x27);
const WORDS: Color32 = Color32::from_rgb(0xff, 0xf4, 0xdc);

/// Enter goes to the next line, as in the game, and after the last one gives the keyboard back.
pub(super) fn show(ui: &mut Ui, mut text: SignText, takes_focus: bool, changes: &mut Changes) {
    let id = ui.id();
    let field_id = |side: &str, line: usize| id.with((side, line));
    if takes_focus {
        ui.memory_mut(|memory| memory.request_focus(field_id("Front", 0)));
    }
    let (mut changed, mut next) = (None, None);
    ui.separator();
    ui.columns(2, |columns| {
        let sides = [("Front", &mut text.front), ("Back", &mut text.back)];
        for (ui, (side, lines)) in columns.iter_mut().zip(sides) {
            ui.weak(side);
            let board = Frame::new().fill(BOARD).corner_radius(4).inner_margin(4);
            board.show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                let count = lines.len();
                for (index, line) in lines.iter_mut().enumerate() {
                    let field = TextEdit::singleline(line)
                        .id(field_id(side, index))
                        .char_limit(SignText::MAX_LINE)
                        .horizontal_align(Align::Center)
                        .background_color(LINE)
                        .text_color(WORDS)
                        .desired_width(f32::INFINITY);
                    let field = ui.add(field);
                    let label = || format!("{side} line {}", index + 1);
                    field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, label()));
                    if field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)) {
                        next = (index + 1 < count).then(|| field_id(side, index + 1));
                    }
                    if field.changed() {
                        changed = Some(field);
                    }
                }
            });
        }
    });
    if let Some(field) = changed {
        changes.send(&field, Adjustment::Sign(text));
    }
    // Only now, or that field would get the same Enter.
    if let Some(next) = next {
        ui.memory_mut(|memory| memory.request_focus(next));
    }
}
