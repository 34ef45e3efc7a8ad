//! A field to search in, whose results can be chosen by keys.

use bevy_egui::egui::{Key, Modifiers, Response, RichText, TextEdit, Ui, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

/// Longer than any block state.
const MAX_LENGTH: usize = 200;

#[derive(Debug, Default)]
pub(super) struct SearchField {
    pub text: String,
    /// The result that Enter takes.
    pub marked: usize,
    wants_focus: bool,
    /// Whether Enter has ended the typing in this frame.
    is_entered: bool,
}

impl SearchField {
    /// Up and Down move the mark, and Escape clears the field.
    pub fn show(&mut self, ui: &mut Ui, label: &'static str) -> Response {
        let id = ui.id().with(label);
        if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        if had_focus {
            let [down, up] = [Key::ArrowDown, Key::ArrowUp]
                .map(|key| ui.input_mut(|it| it.count_and_consume_key(Modifiers::NONE, key)));
            self.marked = (self.marked + down).saturating_sub(up);
        }
        let field = TextEdit::singleline(&mut self.text)
            .id(id)
            .prefix(RichText::new(icon::MAGNIFYING_GLASS).weak())
            .hint_text(label)
            .char_limit(MAX_LENGTH)
            .desired_width(f32::INFINITY);
        let field = ui.add(field);
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, label));
        // `lost_focus` would miss a search that is begun and ended within one slow frame.
        self.is_entered = had_focus && ui.input(|input| input.key_pressed(Key::Enter));
        if field.changed() {
            self.marked = 0;
        }
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.clear();
        }
        field
    }

    /// The result that Enter has taken, which ends the search. With none, the typing goes on.
    pub fn entered<'a, T>(&mut self, field: &Response, results: &'a [T]) -> Option<&'a T> {
        self.marked = self.marked.min(results.len().saturating_sub(1));
        if !self.is_entered || self.is_blank() {
            return None;
        }
        let result = results.get(self.marked);
        match result {
            Some(_) => self.clear(),
            None => field.request_focus(),
        }
        result
    }

    /// Clears it, and has it take the keyboard when it is next shown.
    pub fn start(&mut self) {
        self.clear();
        self.wants_focus = true;
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
