//! One signal in the list: its name, its value and its bits.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, Button, Color32, FontId, Id, Key, Layout, Rect, Response, RichText, Sense,
    Stroke, StrokeKind, TextEdit, Ui, UiBuilder, WidgetInfo, WidgetType,
    text::{CCursor, CCursorRange},
    vec2,
};
use bevy_tickwork_redstone::{
    BlockBox, BlockPos, CameraAction, Circuit, EditAction, Notice, Radix, RedstoneEditor, Signal,
    SignalAction, SignalId,
};
use egui_phosphor::regular as icon;

use crate::theme;

// In points.
const LINE: f32 = 20.0;
const PADDING: f32 = 4.0;
const BIT: f32 = 14.0;
const BIT_GAP: f32 = 1.0;
/// After every fourth bit.
const NIBBLE_GAP: f32 = 4.0;
const VALUE_WIDTHS: (f32, f32) = (52.0, 130.0);
const BITS_IN_LINE: usize = 16;

/// What is being typed into a row.
#[derive(Debug)]
pub(super) struct Entry {
    signal: SignalId,
    field: Field,
    text: String,
    /// It has just been opened from the menu.
    wants_focus: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    Name,
    Value,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub id: SignalId,
    pub signal: &'a Signal,
    pub circuit: &'a Circuit,
}

impl Row<'_> {
    pub fn show(self, ui: &mut Ui, entry: &mut Option<Entry>, commands: &mut Commands) {
        let is_bus = self.signal.width() > 1;
        let lines = usize::from(is_bus) * self.signal.width().div_ceil(BITS_IN_LINE);
        let height = LINE + lines as f32 * (BIT + 3.0) + 2.0 * PADDING;
        let (_, card) = ui.allocate_space(vec2(ui.available_width(), height));
        if !ui.is_rect_visible(card) {
            return;
        }
        let fill = theme::BORDER.gamma_multiply(0.55);
        ui.painter().rect_filled(card, 4.0, fill);
        let inner = card.shrink(PADDING);
        let heading = UiBuilder::new()
            .id(ui.id().with(self.id))
            .max_rect(inner.with_max_y(inner.top() + LINE))
            .layout(Layout::right_to_left(Align::Center));
        let ui = &mut ui.new_child(heading);
        ui.spacing_mut().item_spacing.x = 4.0;

        let value = self.signal.read(self.circuit);
        let missing: Vec<_> = self.signal.missing_cells(self.circuit).collect();
        self.menu(ui, entry, commands);
        if is_bus {
            self.radix(ui, commands);
            self.value(ui, value, entry, commands);
            for bit in 0..self.signal.width() {
                let area = bit_area(inner, bit, lines);
                self.bit(ui, area, bit, value, &missing, commands);
            }
        } else {
            let (_, area) = ui.allocate_space(vec2(2.0 * BIT, BIT + 2.0));
            self.bit(ui, area, 0, value, &missing, commands);
        }
        if let [first, ..] = missing[..] {
            let cause = match missing.len() {
                1 => format!("The component at {first} is gone"),
                count => format!("{count} components are gone, the first at {first}"),
            };
            let warning = ui.colored_label(theme::RED, icon::WARNING);
            warning.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &cause));
            warning.on_hover_text(cause);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            self.name(ui, entry, commands);
        });
    }

    fn name(self, ui: &mut Ui, entry: &mut Option<Entry>, commands: &mut Commands) {
        let name = self.signal.name();
        if self.is_typing(entry, Field::Name) {
            let width = ui.available_width();
            if let Some(to) = self.edit(ui, Field::Name, name, width, entry) {
                let name = name.to_owned();
                commands.trigger(SignalAction::Rename { name, to });
            }
            return;
        }
        let button = Button::new(RichText::new(name).color(theme::ACCENT));
        let button = ui.add(button.frame(false).truncate());
        if button.on_hover_text(format!("Go to {name}")).clicked() {
            self.go_to(commands);
        }
    }

    fn value(self, ui: &mut Ui, value: u64, entry: &mut Option<Entry>, commands: &mut Commands) {
        let text = self.signal.format(value);
        let (least, most) = VALUE_WIDTHS;
        let width = (7.3 * text.len() as f32 + 10.0).clamp(least, most);
        if !self.signal.is_settable(self.circuit) {
            let label = egui::Label::new(RichText::new(&text).monospace().color(Color32::WHITE));
            let layout = Layout::right_to_left(Align::Center);
            ui.allocate_ui_with_layout(vec2(width, LINE), layout, |ui| {
                ui.add_space(PADDING);
                let label = ui.add(label.truncate());
                let reading = format!("{} reads {text}", self.signal.name());
                label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &reading));
            });
            return;
        }
        let Some(typed) = self.edit(ui, Field::Value, &text, width, entry) else {
            return;
        };
        let name = self.signal.name().to_owned();
        match self.signal.radix().parse(&typed) {
            Ok(value) => commands.trigger(SignalAction::Set { name, value }),
            Err(cause) => {
                let problem = format!("Cannot set `{name}`: {cause}");
                commands.run_system_cached_with(report, Notice::Problem(problem));
            }
        }
    }

    /// A field that shows `shown` until it has the focus. Returns what was typed, on Enter.
    fn edit(
        self,
        ui: &mut Ui,
        field: Field,
        shown: &str,
        width: f32,
        entry: &mut Option<Entry>,
    ) -> Option<String> {
        let own = entry.take_if(|it| (it.signal, it.field) == (self.id, field));
        let wants_focus = own.as_ref().is_some_and(|it| it.wants_focus);
        let mut text = own.map_or_else(|| shown.to_owned(), |it| it.text);
        let (label, widget) = match field {
            Field::Name => ("Name", TextEdit::singleline(&mut text)),
            Field::Value => ("Value", TextEdit::singleline(&mut text).code_editor()),
        };
        let widget = widget.id(Id::new((self.id, field))).lock_focus(false);
        let align = if field == Field::Value {
            Align::Max
        } else {
            Align::Min
        };
        let response = ui.add_sized(vec2(width, LINE), widget.horizontal_align(align));
        let label = format!("{label} of {}", self.signal.name());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, &label));
        if wants_focus || response.gained_focus() {
            response.request_focus();
            select_all(&response, &text);
        }
        if response.has_focus() {
            *entry = Some(Entry {
                signal: self.id,
                field,
                text,
                wants_focus: false,
            });
            return None;
        }
        (response.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter))).then_some(text)
    }

    fn radix(self, ui: &mut Ui, commands: &mut Commands) {
        let (short, radix) = match self.signal.radix() {
            Radix::Decimal => ("dec", Radix::Hex),
            Radix::Hex => ("hex", Radix::Binary),
            Radix::Binary => ("bin", Radix::Decimal),
        };
        let name = self.signal.name().to_owned();
        let button = ui.add(Button::new(RichText::new(short).monospace().size(10.0)));
        let label = format!("Show {name} in {radix}");
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if button.on_hover_text(label).clicked() {
            commands.trigger(SignalAction::SetRadix { name, radix });
        }
    }

    fn menu(self, ui: &mut Ui, entry: &mut Option<Entry>, commands: &mut Commands) {
        let name = || self.signal.name().to_owned();
        let button = ui.add(Button::new(icon::DOTS_THREE_VERTICAL).frame(false));
        let label = format!("More for {}", name());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        egui::Popup::menu(&button).show(|ui| {
            if ui.button((icon::CROSSHAIR, "Go to")).clicked() {
                self.go_to(commands);
            }
            if ui.button((icon::PENCIL_SIMPLE, "Rename")).clicked() {
                *entry = Some(Entry {
                    signal: self.id,
                    field: Field::Name,
                    text: name(),
                    wants_focus: true,
                });
            }
            let reverse = Button::new((icon::ARROWS_LEFT_RIGHT, "Reverse the bits"));
            if ui.add_enabled(self.signal.width() > 1, reverse).clicked() {
                commands.trigger(SignalAction::Reverse(name()));
            }
            if ui.button((icon::TRASH, "Remove the name")).clicked() {
                commands.trigger(SignalAction::Remove(name()));
            }
        });
    }

    /// A click works an input, and goes to any other block.
    fn bit(
        self,
        ui: &mut Ui,
        area: Rect,
        bit: usize,
        value: u64,
        missing: &[BlockPos],
        commands: &mut Commands,
    ) {
        let pos = self.signal.cells()[bit];
        let (is_on, is_input) = (value >> bit & 1 == 1, self.signal.is_input(self.circuit));
        let response = ui.interact(area, ui.id().with(bit), Sense::click());
        response.widget_info(|| {
            let label = format!("Bit {bit} of {}", self.signal.name());
            WidgetInfo::selected(WidgetType::Checkbox, true, is_on, label)
        });
        let (digit, ink, fill) = match (missing.contains(&pos), is_on) {
            (true, _) => ("×", theme::RED, Color32::TRANSPARENT),
            (false, true) => ("1", theme::BACKGROUND, theme::ACCENT),
            (false, false) if is_input => ("0", theme::TEXT, theme::BORDER),
            (false, false) => ("0", theme::MUTED, theme::BACKGROUND),
        };
        let outline = if response.hovered() {
            Stroke::new(1.0, theme::TEXT)
        } else {
            Stroke::NONE
        };
        let painter = ui.painter();
        painter.rect(area, 2.0, fill, outline, StrokeKind::Inside);
        let font = FontId::monospace(10.0);
        painter.text(area.center(), Align2::CENTER_CENTER, digit, font, ink);

        let verb = if is_input { "work it" } else { "go there" };
        let hint = |ui: &mut Ui| _ = ui.label(format!("Bit {bit}, at {pos}. Click to {verb}"));
        if response.on_hover_ui(hint).clicked() {
            if is_input {
                commands.trigger(EditAction::Use(pos));
            } else {
                commands.trigger(EditAction::Pick(pos));
                commands.trigger(CameraAction::GoTo(pos));
            }
        }
    }

    fn go_to(self, commands: &mut Commands) {
        let cells = self.signal.cells().iter().map(|&pos| IVec3::from(pos));
        let bounds = cells.map(|pos| (pos, pos));
        let bounds = bounds.reduce(|(low, high), (pos, _)| (low.min(pos), high.max(pos)));
        commands.trigger(match bounds.unwrap_or_default() {
            (low, high) if low == high => CameraAction::GoTo(low.into()),
            (low, high) => CameraAction::Frame(BlockBox::between(low.into(), high.into())),
        });
    }

    fn is_typing(self, entry: &Option<Entry>, field: Field) -> bool {
        matches!(entry, Some(it) if (it.signal, it.field) == (self.id, field))
    }
}

/// As in a number, the lowest bit is at the right of the last line.
fn bit_area(card: Rect, bit: usize, lines: usize) -> Rect {
    let (line, place) = (lines - 1 - bit / BITS_IN_LINE, bit % BITS_IN_LINE);
    let from_right = place as f32 * (BIT + BIT_GAP) + (place / 4) as f32 * NIBBLE_GAP;
    let down = LINE + 3.0 + line as f32 * (BIT + 3.0);
    let corner = card.right_top() + vec2(-from_right - BIT, down);
    Rect::from_min_size(corner, vec2(BIT, BIT))
}

fn select_all(field: &Response, text: &str) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}

fn report(In(notice): In<Notice>, mut editor: Single<&mut RedstoneEditor>) {
    editor.report(notice);
}
