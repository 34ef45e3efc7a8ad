//! The dialogs about files, of which one shows at a time.

use bevy::prelude::*;
use bevy_egui::egui::{Context, Key, Ui};
use bevy_tickwork_redstone::{
    Answer, BuildFormat, Circuit, CustomFileDialogs, EditorFile, EditorStorage, FileAction,
    FilePrompt, FileQuestion, Rules,
};

use super::{
    progress,
    recovery::{self, Reply},
    welcome,
};
use crate::workbench::{
    modal::{self, Choice},
    picker::{FileKind, FilePicker},
};

const FORMATS: [(BuildFormat, FileKind); 4] = [
    (BuildFormat::Schem, FileKind::new("WorldEdit", &["schem"])),
    (
        BuildFormat::Litematic,
        FileKind::new("Litematica", &["litematic"]),
    ),
    (
        BuildFormat::JavaStructure,
        FileKind::new("Java structure", &["nbt"]),
    ),
    (
        BuildFormat::Mcstructure,
        FileKind::new("Bedrock structure", &["mcstructure"]),
    ),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_observer(prompt);
}

#[derive(Resource, Debug, Default)]
pub(super) struct Dialogs {
    /// The user has answered the offer to recover work.
    pub has_offered: bool,
    is_choosing_edition: bool,
    /// The picker is up because a save wants a name.
    is_naming: bool,
}

fn prompt(
    prompt: On<FilePrompt>,
    file: Single<&EditorFile, With<CustomFileDialogs>>,
    mut dialogs: ResMut<Dialogs>,
    mut picker: ResMut<FilePicker>,
) {
    match *prompt {
        FilePrompt::New => dialogs.is_choosing_edition = true,
        FilePrompt::Open => {
            if let Some(folder) = file.path().and_then(|it| it.parent()) {
                picker.folder = Some(folder.to_owned());
            }
            picker.open("Open a build", &[FileKind::BUILD], |path, commands| {
                commands.trigger(FileAction::Open(path));
            });
        }
        _ => {}
    }
}

/// The editor's questions about files, the [`FilePicker`], the progress of an opening, and the welcome
/// card. Show it in every frame, in a `Ui` that covers the viewport.
///
/// It gives the editor [`CustomFileDialogs`], so that this shows none of its own.
pub fn file_dialogs(InMut(ui): InMut<Ui>, world: &mut World) {
    // These fail only while there is no editor, and so nothing to show.
    world.run_system_cached_with(progress::bar, &mut *ui).ok();
    if matches!(world.run_system_cached_with(show, &mut *ui), Ok(false)) {
        world.run_system_cached_with(welcome::card, ui).ok();
    }
}

/// Says whether there is a dialog.
fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    editor: Single<(Entity, &EditorFile, &Circuit, Has<CustomFileDialogs>)>,
    mut dialogs: ResMut<Dialogs>,
    mut picker: ResMut<FilePicker>,
    storage: Option<Res<EditorStorage>>,
) -> bool {
    let (entity, file, circuit, is_custom) = *editor;
    let context = ui.ctx();
    let recoverable = storage
        .as_deref()
        .map_or(&[][..], EditorStorage::recoverable);
    if !is_custom {
        commands.entity(entity).insert(CustomFileDialogs);
    }
    match (file.wants_name(), dialogs.is_naming) {
        (true, false) => ask_for_name(&mut picker, file, circuit.rules()),
        (false, true) => picker.close(),
        _ => {}
    }
    dialogs.is_naming = file.wants_name();

    if let Some(question) = file.question() {
        if let Some(answer) = ask(context, &question) {
            commands.trigger(FileAction::Answer(answer));
        }
    } else if picker.is_open() {
        let was_picked = picker.show(context, &mut commands);
        if dialogs.is_naming && !picker.is_open() {
            dialogs.is_naming = false;
            if !was_picked {
                commands.trigger(FileAction::Answer(Answer::Cancel));
            }
        }
    } else if dialogs.is_choosing_edition {
        let chosen = choose_edition(context, circuit.rules());
        dialogs.is_choosing_edition = chosen.is_none();
        if let Some(Some(rules)) = chosen {
            commands.trigger(FileAction::New(rules));
        }
    } else if !dialogs.has_offered && !recoverable.is_empty() {
        let reply = recovery::offer(context, recoverable);
        dialogs.has_offered = matches!(
            reply,
            Some(Reply::Later | Reply::Act(FileAction::Recover(_)))
        );
        if let Some(Reply::Act(action)) = reply {
            commands.trigger(action);
        }
    } else {
        return false;
    }
    true
}

fn ask_for_name(picker: &mut FilePicker, file: &EditorFile, rules: Rules) {
    let suggestion = file.suggested_path(rules);
    let own = BuildFormat::of_path(&suggestion);
    let mut formats = FORMATS;
    formats.sort_by_key(|&(format, _)| (Some(format) != own, format.rules() != rules));
    let kinds = formats.map(|(_, kind)| kind);
    picker.save("Save the build as", &kinds, suggestion, |path, commands| {
        commands.trigger(FileAction::SaveOver(path));
    });
}

fn ask(context: &Context, question: &FileQuestion) -> Option<Answer> {
    let choice = |&(answer, label)| match answer {
        Answer::Cancel => Choice::cancel(answer, label),
        Answer::Discard => Choice::discard(answer, label),
        _ => Choice::new(answer, label),
    };
    let choices = question.answers().iter().map(choice);
    modal::ask(context, question.title(), choices, |ui| {
        for detail in question.details() {
            ui.label(detail);
        }
    })
}

/// The usual choice is the edition that is being worked in.
fn choose_edition(context: &Context, current: Rules) -> Option<Option<Rules>> {
    let java = Choice::new(Some(Rules::Java), "Java Edition").with_key(Key::J);
    let bedrock = Choice::new(Some(Rules::Bedrock), "Bedrock Edition").with_key(Key::B);
    let cancel = Choice::cancel(None, "Cancel");
    let choices = match current {
        Rules::Java => [cancel, bedrock, java],
        _ => [cancel, java, bedrock],
    };
    modal::ask(context, "New circuit", choices, |ui| {
        ui.label("Whose redstone should it follow? Press J for Java's, or B for Bedrock's.");
    })
}
