//! The fields for the two sides of a sign.

use bevy_egui::egui::{Align, Color32, Event, Frame, Key, TextEdit, Ui, WidgetInfo, WidgetType};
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
    let mut changed = None;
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
                    let had_focus = ui.memory(|it| it.has_focus(field_id(side, index)));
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
                    if had_focus && index + 1 < count && take_through_enter(ui) {
                        ui.memory_mut(|it| it.request_focus(field_id(side, index + 1)));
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
}

/// If Enter was pressed, leaves only what was typed after it. A slow frame may have several lines.
fn take_through_enter(ui: &Ui) -> bool {
    let is_enter = |event: &Event| {
        matches!(
            event,
            Event::Key {
                key: Key::Enter,
                pressed: true,
                ..
            }
        )
    };
    ui.input_mut(|input| {
        let enter = input.events.iter().position(is_enter);
        enter.map(|index| input.events.drain(..=index)).is_some()
    })
}
