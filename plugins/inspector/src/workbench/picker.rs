//! The dialog in which the user chooses a file.

use std::{
    collections::VecDeque,
    env, fmt,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Context, Event, Key, LayerId, Modifiers, TextEdit,
    text::{CCursor, CCursorRange},
};
use bevy_tickwork_redstone::SelectionAction;
use egui_file_dialog::{DialogMode, DialogState, FileDialog, Filter, KeyBinding};
use egui_phosphor::regular as icon;

use super::modal::{self, Choice};

/// Opens the field for a path, as in a browser.
const EDIT_PATH: Key = Key::L;

/// A sort of file that a [`FilePicker`] offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileKind {
    name: &'static str,
    extensions: &'static [&'static str],
}

impl FileKind {
    /// A build, in any of the formats.
    pub const BUILD: Self = Self::new("Builds", &["litematic", "schem", "mcstructure", "nbt"]);

    /// The extensions have no dots. A file is saved with the first.
    pub const fn new(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { name, extensions }
    }

    fn matches(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let mut known = self.extensions.iter();
        known.any(|it| extension.eq_ignore_ascii_case(it))
    }
}

/// Asks the user for a file, in a dialog that [`file_dialogs`](super::file_dialogs) shows.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_inspector::workbench::{FileKind, FilePicker};
/// # use bevy_tickwork_redstone::FileAction;
/// fn choose_level(mut picker: ResMut<FilePicker>) {
///     picker.open("Open a level", &[FileKind::BUILD], |path, commands| {
///         commands.trigger(FileAction::Open(path));
///     });
/// }
/// # bevy::ecs::system::assert_is_system(choose_level);
/// ```
#[derive(Resource, Default)]
pub struct FilePicker {
    request: Option<Request>,
    /// Where the next dialog starts.
    pub(super) folder: Option<PathBuf>,
}

struct Request {
    dialog: FileDialog,
    kinds: Vec<FileKind>,
    then: Box<dyn FnOnce(PathBuf, &mut Commands) + Send + Sync>,
    /// A file that is there already, under a name that was completed after the dialog had looked.
    taken: Option<PathBuf>,
    /// Keys that the dialog is not ready for.
    typed: VecDeque<Event>,
    /// What is typed next is to replace the text of the field that gets the focus.
    selects_all: bool,
}

impl FilePicker {
    /// Asks for a file to read, and calls `then` unless the user cancels.
    pub fn open(
        &mut self,
        title: &str,
        kinds: &[FileKind],
        then: impl FnOnce(PathBuf, &mut Commands) + Send + Sync + 'static,
    ) {
        let mut dialog = self.dialog(title);
        for &kind in kinds {
            let filter = Filter::new(move |path: &Path| kind.matches(path));
            dialog = dialog.add_file_filter(kind.name, filter);
        }
        dialog.config_mut().default_file_filter = kinds.first().map(|it| it.name.to_owned());
        dialog.pick_file();
        self.request = Some(Request::new(dialog, kinds, then));
    }

    /// Asks for a file to write, and calls `then` unless the user cancels. `suggestion` is a name or
    /// a whole path.
    ///
    /// A name with none of the kinds' extensions is given that of the first. The user is asked
    /// before a file that is there already is chosen.
    pub fn save(
        &mut self,
        title: &str,
        kinds: &[FileKind],
        suggestion: impl AsRef<Path>,
        then: impl FnOnce(PathBuf, &mut Commands) + Send + Sync + 'static,
    ) {
        let suggestion = suggestion.as_ref();
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = self.dialog(title).default_file_name(&name);
        if let Some(folder) = suggestion.parent().filter(|it| it.is_dir()) {
            dialog = dialog.initial_directory(folder.to_owned());
        }
        for (kind, extension) in kinds
            .iter()
            .flat_map(|it| Some((it, it.extensions.first()?)))
        {
            dialog = dialog.add_save_extension(kind.name, extension);
            if kind.matches(suggestion) {
                dialog = dialog.default_save_extension(kind.name);
            }
        }
        dialog.save_file();
        self.request = Some(Request::new(dialog, kinds, then));
    }

    /// Whether the dialog is up.
    pub fn is_open(&self) -> bool {
        self.request.is_some()
    }

    /// Asks for a build, and starts to paste it.
    pub(super) fn open_to_paste(&mut self) {
        self.open("Paste a build", &[FileKind::BUILD], |path, commands| {
            commands.trigger(SelectionAction::PasteFile(path));
        });
    }

    pub(super) fn close(&mut self) {
        self.request = None;
    }

    fn dialog(&self, title: &str) -> FileDialog {
        let mut dialog = FileDialog::new()
            .title(title)
            .id("file picker")
            .anchor(Align2::CENTER_CENTER, egui::Vec2::ZERO)
            .default_size([700.0, 400.0])
            .modal_overlay_color(modal::SHADE)
            .default_file_icon(icon::FILE)
            .default_folder_icon(icon::FOLDER);
        let config = dialog.config_mut();
        config.labels.open_button = "Open".to_owned();
        config.labels.save_button = "Save".to_owned();
        config.labels.cancel_button = "Cancel".to_owned();
        config.keybindings.edit_path =
            vec![KeyBinding::keyboard_shortcut(Modifiers::COMMAND, EDIT_PATH)];
        match &self.folder {
            Some(folder) if folder.is_dir() => dialog.initial_directory(folder.clone()),
            _ => dialog,
        }
    }

    /// Says whether a file has just been chosen.
    pub(super) fn show(&mut self, context: &Context, commands: &mut Commands) -> bool {
        let Some(mut request) = self.request.take() else {
            return false;
        };
        let state = request.show(context);
        if state == DialogState::Open {
            self.request = Some(request);
            return false;
        }
        context.request_repaint();
        let DialogState::Picked(path) = state else {
            return false;
        };
        self.folder = path.parent().map(Path::to_owned);
        (request.then)(path, commands);
        true
    }
}

impl fmt::Debug for FilePicker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FilePicker")
            .field("is_open", &self.is_open())
            .finish_non_exhaustive()
    }
}

impl Request {
    fn new(
        dialog: FileDialog,
        kinds: &[FileKind],
        then: impl FnOnce(PathBuf, &mut Commands) + Send + Sync + 'static,
    ) -> Self {
        Self {
            selects_all: dialog.mode() == DialogMode::SaveFile,
            dialog,
            kinds: kinds.to_vec(),
            then: Box::new(then),
            taken: None,
            typed: VecDeque::new(),
        }
    }

    fn show(&mut self, context: &Context) -> DialogState {
        if let Some(path) = &self.taken {
            return confirm_replacing(context, path);
        }
        if context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            return DialogState::Cancelled;
        }
        let layer = LayerId::new(egui::Order::Middle, self.dialog.get_window_id());
        context.memory_mut(|memory| memory.set_modal_layer(layer));
        self.pace_keys(context, modal::was_up(context, layer));
        self.dialog.update(context);
        if self.selects_all {
            self.selects_all = !select_all(context);
        }
        match self.dialog.state() {
            DialogState::Picked(typed) if self.dialog.mode() == DialogMode::SaveFile => {
                let path = complete(typed, &self.kinds);
                if path == *typed || !path.exists() {
                    return DialogState::Picked(path);
                }
                self.taken = Some(path);
                context.request_repaint();
                DialogState::Open
            }
            state => state.clone(),
        }
    }

    /// Lets a whole path be typed at any speed. The dialog would lose what comes before its field has
    /// the focus, and would act on an Enter before the letters of the same frame.
    fn pace_keys(&mut self, context: &Context, was_up: bool) {
        let has_focus = context.memory(|memory| memory.focused().is_some());
        let lacks_field = !has_focus && self.dialog.mode() == DialogMode::PickFile;
        let is_typed = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
        };
        context.input_mut(|input| {
            let typed = input.events.extract_if(.., is_typed);
            self.typed.extend(typed.filter(|_| was_up));
            if self.selects_all {
                return;
            }
            let text = self.typed.iter().find_map(|event| match event {
                Event::Text(text) | Event::Paste(text) => Some(text),
                _ => None,
            });
            if lacks_field && text.is_some_and(|it| Path::new(it).has_root()) {
                self.selects_all = true;
                return input.events.push(press(EDIT_PATH, Modifiers::COMMAND));
            }
            let is_enter = |it: &Event| {
                matches!(
                    it,
                    Event::Key {
                        key: Key::Enter,
                        ..
                    }
                )
            };
            let enter = self.typed.iter().position(is_enter);
            let ready = enter.map_or(self.typed.len(), |at| at.max(1));
            input.events.extend(self.typed.drain(..ready));
        });
        if self.selects_all || !self.typed.is_empty() {
            context.request_repaint();
        }
    }
}

fn press(key: Key, modifiers: Modifiers) -> Event {
    Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    }
}

/// Selects the text of the field that has the focus, and says whether there is one.
fn select_all(context: &Context) -> bool {
    let Some(field) = context.memory(egui::Memory::focused) else {
        return false;
    };
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX));
    state.cursor.set_char_range(Some(all));
    state.store(context, field);
    true
}

/// Takes `~` for the home folder, and adds the extension that the name lacks.
fn complete(typed: &Path, kinds: &[FileKind]) -> PathBuf {
    let mut path = PathBuf::new();
    for part in typed {
        let home = env::home_dir().filter(|_| part == "~");
        path.push(home.as_deref().unwrap_or(part.as_ref()));
    }
    if let Some(name) = path.file_name().and_then(|it| it.to_str()) {
        path = path.with_file_name(name.trim().trim_end_matches('.'));
    }
    if !kinds.iter().any(|kind| kind.matches(&path))
        && let Some(extension) = kinds.first().and_then(|it| it.extensions.first())
    {
        path.add_extension(extension);
    }
    path
}

fn confirm_replacing(context: &Context, path: &Path) -> DialogState {
    let choices = [
        Choice::cancel(DialogState::Cancelled, "Cancel"),
        Choice::new(DialogState::Picked(path.to_owned()), "Replace"),
    ];
    let chosen = modal::ask(context, "Replace the file?", choices, |ui| {
        ui.label(format!("There is already a file at {}.", path.display()));
    });
    chosen.unwrap_or(DialogState::Open)
}
