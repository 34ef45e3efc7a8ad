//! The source and the disassembly, each following the runner. Only visible rows are laid out.

use std::{ops::Range, sync::Arc};

use bevy::prelude::*;
use bevy_egui::egui::{
    Color32, ComboBox, Frame, Label, RichText, ScrollArea, Sense, TextStyle, TextWrapMode, Ui, vec2,
};
use bevy_tickwork_script::{ScriptRunner, SourcePlace};

const VISIBLE_ROWS: usize = 12;

#[derive(Default)]
pub(super) struct SourceView {
    file: Arc<str>,
    /// Where the runner was when last seen. The view scrolls only when that changes.
    followed: Option<SourcePlace>,
    scroll_to: Option<usize>,
}

impl SourceView {
    pub fn go_to(&mut self, place: SourcePlace) {
        self.file = place.file;
        self.scroll_to = Some((place.line as usize).saturating_sub(1));
    }

    pub fn show(&mut self, ui: &mut Ui, runner: &mut Mut<ScriptRunner>) {
        let Some(program) = runner.program().cloned() else {
            return;
        };
        let place = runner.place();
        if place != self.followed {
            self.followed.clone_from(&place);
            if let Some(place) = &place {
                self.go_to(place.clone());
            }
        }
        let shown = program.files().find(|&(name, _)| name == &*self.file);
        let Some((file, text)) = shown.or(program.files().next()) else {
            return;
        };
        ui.horizontal(|ui| {
            let files = ComboBox::from_id_salt("file").selected_text(file);
            files.truncate().show_ui(ui, |ui| {
                for (name, _) in program.files() {
                    if ui.selectable_label(name == file, name).clicked() {
                        self.file = name.into();
                    }
                }
            });
            ui.weak("Click a number to break there");
        });

        let current = place.filter(|place| &*place.file == file);
        let count = text.lines().count();
        let digits = count.to_string().len();
        listing(ui, "source", count, self.scroll_to.take(), |ui, rows| {
            for (number, line) in (1..).zip(text.lines()).take(rows.end).skip(rows.start) {
                ui.horizontal(|ui| {
                    let has_breakpoint = runner.has_breakpoint(file, number);
                    if gutter(ui, &format!("{number:digits$}"), has_breakpoint) {
                        runner.set_breakpoint(file, number, !has_breakpoint);
                    }
                    let is_current = current.as_ref().is_some_and(|place| place.line == number);
                    ui.label(code(ui, line, is_current));
                });
            }
        });
    }
}

/// A line's number and breakpoint. Returns whether it was clicked.
fn gutter(ui: &mut Ui, number: &str, has_breakpoint: bool) -> bool {
    let (spot, dot) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::click());
    let number = RichText::new(number).monospace().weak();
    let gutter = dot | ui.add(Label::new(number).selectable(false).sense(Sense::click()));
    let color = if has_breakpoint {
        ui.visuals().error_fg_color
    } else if gutter.hovered() {
        ui.visuals().weak_text_color()
    } else {
        Color32::TRANSPARENT
    };
    ui.painter().circle_filled(spot.center(), 4.5, color);
    gutter.clicked()
}

#[derive(Default)]
pub(super) struct Disassembly {
    followed: Option<usize>,
}

impl Disassembly {
    pub fn show(&mut self, ui: &mut Ui, runner: &ScriptRunner) {
        let Some(program) = runner.program() else {
            return;
        };
        let current = runner.address();
        let moved_to = current.filter(|_| current != self.followed);
        self.followed = current;
        listing(ui, "code", program.code_len(), moved_to, |ui, rows| {
            for (address, instruction) in rows.clone().zip(program.disassemble(rows)) {
                ui.label(code(ui, &instruction, Some(address) == current));
            }
        });
    }
}

fn code(ui: &Ui, text: &str, is_current: bool) -> RichText {
    let text = RichText::new(text).monospace();
    let selection = ui.visuals().selection;
    if is_current {
        text.background_color(selection.bg_fill)
            .color(selection.stroke.color)
    } else {
        text
    }
}

/// A box of `count` rows of code, scrolled so that the row `centred` is in its middle.
fn listing(
    ui: &mut Ui,
    id: &str,
    count: usize,
    centred: Option<usize>,
    rows: impl FnOnce(&mut Ui, Range<usize>),
) {
    let frame = Frame::new()
        .fill(ui.visuals().extreme_bg_color)
        .inner_margin(4);
    frame.show(ui, |ui| {
        let height = ui.text_style_height(&TextStyle::Monospace).ceil();
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.spacing_mut().item_spacing = vec2(7.0, 1.0);
        ui.spacing_mut().interact_size.y = height;
        let pitch = height + 1.0;
        let mut area = ScrollArea::both()
            .id_salt(id)
            .auto_shrink([false, true])
            .min_scrolled_height(pitch * VISIBLE_ROWS as f32)
            .max_height(pitch * VISIBLE_ROWS as f32);
        if let Some(row) = centred {
            area = area.vertical_scroll_offset(row.saturating_sub(VISIBLE_ROWS / 2) as f32 * pitch);
        }
        area.show_rows(ui, height, count, rows);
    });
}
