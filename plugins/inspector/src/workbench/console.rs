//! The command line, which takes `WorldEdit`'s commands and the workbench's own.

mod commands;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Area, Frame, Key, Modifiers, Order, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

pub(super) use self::commands::usages;
use crate::theme;

const MAX_SUGGESTIONS: usize = 8;
/// In characters.
const MAX_LENGTH: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CommandLine>()
        .add_observer(|_: On<FocusCommandLine>, mut line: ResMut<CommandLine>| {
            line.wants_focus = true;
        })
        .add_observer(run);
}

/// Trigger it to start typing in the [`command_line`], when that is next shown.
#[derive(Event, Debug, Default, Clone, Copy)]
pub struct FocusCommandLine;

/// Trigger it to run a command, such as `//stack 7 east`, as if it had been typed. What comes of it
/// is the editor's [`notice`](bevy_tickwork_redstone::RedstoneEditor::notice).
#[derive(Event, Debug, Clone)]
pub struct RunCommand(pub String);

/// What is being typed into the [`command_line`], and what has been.
#[derive(Resource, Debug, Default)]
pub struct CommandLine {
    text: String,
    history: Vec<String>,
    /// How many commands back the arrow keys have gone.
    recalled: usize,
    wants_focus: bool,
}

fn run(command: On<RunCommand>, mut commands: Commands) {
    commands::run(&command.0, &mut commands);
}

/// A field for commands. Up and Down recall earlier ones, and Tab completes a name.
pub fn command_line(InMut(ui): InMut<Ui>, mut commands: Commands, mut line: ResMut<CommandLine>) {
    let id = ui.make_persistent_id("command line");
    if std::mem::take(&mut line.wants_focus) {
        line.text.clear();
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    if has_focus && line.rewrite_by_keys(ui) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let end = CCursor::new(line.text.chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(end)));
        state.store(ui.ctx(), id);
    }
    let field = TextEdit::singleline(&mut line.text)
        .id(id)
        .font(egui::TextStyle::Monospace)
        .hint_text("T or / to type a command")
        .char_limit(MAX_LENGTH)
        .lock_focus(true);
    let field = ui.add(field);

    if has_focus && ui.input(|input| input.key_pressed(Key::Enter)) {
        let text = std::mem::take(&mut line.text);
        line.recalled = 0;
        if !text.trim_matches([' ', '/']).is_empty() {
            line.history.retain(|earlier| *earlier != text);
            line.history.push(text.clone());
            commands.trigger(RunCommand(text));
        }
    } else if field.has_focus() {
        suggest(ui, field.rect, &line.text);
    }
}

impl CommandLine {
    /// Returns whether it has replaced the text.
    fn rewrite_by_keys(&mut self, ui: &Ui) -> bool {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if is_pressed(Key::Tab) {
            let completed = commands::matching(&self.text).next();
            if let Some(usage) = completed.filter(|_| !self.text.trim_start().contains(' ')) {
                self.text = format!("{} ", usage.name);
            }
            return true;
        }
        self.recalled = if is_pressed(Key::ArrowUp) {
            self.history.len().min(self.recalled + 1)
        } else if is_pressed(Key::ArrowDown) {
            self.recalled.saturating_sub(1)
        } else {
            return false;
        };
        let earlier = self.history.get(self.history.len() - self.recalled);
        self.text = earlier.cloned().unwrap_or_default();
        true
    }
}

/// Lists, above the field, the commands that the text may become.
fn suggest(ui: &Ui, field: egui::Rect, text: &str) {
    let matching: Vec<_> = commands::matching(text).collect();
    if matching.is_empty() {
        return;
    }
    let list = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for usage in matching.iter().take(MAX_SUGGESTIONS) {
            ui.horizontal(|ui| {
                ui.colored_label(theme::ACCENT, usage.synopsis());
                ui.weak(usage.summary);
            });
        }
        if let Some(more @ 1..) = matching.len().checked_sub(MAX_SUGGESTIONS) {
            ui.weak(format!("The Keys tab lists {more} more."));
        }
    };
    Area::new(ui.id().with("suggestions"))
        .order(Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(field.left_top() - egui::vec2(0.0, 8.0))
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, list));
}
