//! Notices unsaved changes, and asks before a closing window or another build would lose them.

use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    ecs::message::MessageCursor,
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested, close_when_requested},
};
use bevy_tickwork_core::WakeSystems;

use super::{
    CustomFileDialogs, EditorFile, FileAction,
    question::{Answer, Doubt, Threat},
    saving::Target,
};
use crate::{
    Circuit, OpenBuild, OpenStage, RedstoneSystems, Signals,
    ecs::open_build::{self, NeedsConfirmation},
    editor::{
        EditorSystems, RedstoneEditor,
        camera::EditorCamera,
        editing::Edited,
        file_events::Amended,
        past::Past,
        recorder::{Recorder, RecorderStage},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(answer)
        .add_observer(note_edit)
        .add_observer(note_amendment)
        .add_observer(open_at_once)
        .add_observer(stop_guarding)
        .add_systems(
            PreUpdate,
            (note_changes, hold_closing, hold_opening)
                .chain()
                .after(open_build::poll_builds),
        )
        .add_systems(
            Update,
            (note_changes, go_ahead)
                .chain()
                .after(EditorSystems::Input)
                .before(EditorSystems::Show),
        )
        .add_systems(PostUpdate, note_changes.after(RedstoneSystems::Publish))
        // Again, for a request that the app itself wrote in this frame.
        .add_systems(
            Last,
            (note_changes, hold_closing)
                .chain()
                .before(close_when_requested)
                .before(WakeSystems::Request),
        );
}

/// Something that has been held up, as it would lose unsaved changes.
#[derive(Debug)]
pub(super) struct Leaving {
    pub threat: Threat,
    /// The window that is to close. With none, it is the build that the [`OpenBuild`] has ready.
    window: Option<Entity>,
    step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Step {
    Asking,
    Saving,
    Agreed,
}

impl Leaving {
    pub fn is_asking(&self) -> bool {
        self.step == Step::Asking
    }

    fn is_opening(&self) -> bool {
        self.window.is_none()
    }
}

impl EditorFile {
    /// Even a save of no changes is let finish, as the app may be about to end.
    fn may_lose_circuit(&self) -> bool {
        !self.has_work() && !self.is_saving()
    }

    /// Whether there are unsaved changes that the user has not given up.
    pub(super) fn has_work(&self) -> bool {
        self.has_unsaved_edits() && !self.may_discard
    }

    fn note_user_change(&mut self) {
        (self.revision, self.may_discard) = (self.revision + 1, false);
    }

    fn ask(&mut self, threat: Threat, window: Option<Entity>, editor: &mut RedstoneEditor) {
        if self.leaving.as_ref().is_none_or(|it| it.window != window) {
            let step = Step::Asking;
            self.leaving = Some(Leaving {
                threat,
                window,
                step,
            });
            editor.notice = None;
        }
    }
}

fn note_edit(edited: On<Edited>, mut files: Query<&mut EditorFile>) {
    if let Ok(mut file) = files.get_mut(edited.entity) {
        file.note_user_change();
    }
}

fn note_amendment(amended: On<Amended>, mut files: Query<(&mut EditorFile, &Signals)>) {
    if let Ok((mut file, names)) = files.get_mut(amended.entity) {
        file.is_amended = *names != file.saved_names;
        file.note_user_change();
    }
}

fn note_changes(
    editor: Single<(&mut EditorFile, &mut Circuit, Option<&mut Past>), With<RedstoneEditor>>,
) {
    let (file, mut circuit, past) = editor.into_inner();
    let circuit = circuit.bypass_change_detection();
    let differs = match past {
        Some(mut past) => past.differs_from_saved(circuit),
        None => circuit.differs_from_saved(),
    };
    file.map_unchanged(|it| &mut it.differs).set_if_neq(differs);
}

/// Takes back the request to close a window that the editor cannot do without.
fn hold_closing(
    editor: Single<(&mut RedstoneEditor, &mut EditorFile, &Recorder)>,
    mut messages: ResMut<Messages<WindowCloseRequested>>,
    mut cursor: Local<MessageCursor<WindowCloseRequested>>,
    windows: Query<(), With<Window>>,
    primary: Query<Entity, With<PrimaryWindow>>,
    targets: Query<&RenderTarget, With<EditorCamera>>,
) {
    let (mut editor, mut file, recorder) = editor.into_inner();
    let primary = primary.single().ok();
    let is_vital = |window: Entity| {
        let shows_editor = targets.iter().any(|target| {
            matches!(target.normalize(primary), Some(NormalizedRenderTarget::Window(it)) if it.entity() == window)
        });
        shows_editor || primary == Some(window) || windows.count() == 1 && windows.contains(window)
    };
    let closing = cursor.read(&messages).map(|message| message.window);
    let vital = closing.filter(|&window| is_vital(window)).last();
    let has_recording = !matches!(
        recorder.stage(),
        RecorderStage::Idle | RecorderStage::Saving
    );
    let threat = match vital {
        Some(_) if has_recording && !file.may_discard_recording => Threat::Recording,
        Some(_) if !file.may_lose_circuit() => Threat::Close,
        _ => return,
    };
    let others: Vec<_> = messages.drain().filter(|it| !is_vital(it.window)).collect();
    messages.write_batch(others);
    file.ask(threat, vital, &mut editor);
}

/// A new circuit is ready from the start, and takes the old one's place before the next action.
fn open_at_once(
    inserted: On<Insert, OpenBuild>,
    mut commands: Commands,
    editor: Single<Entity, With<RedstoneEditor>>,
) {
    if inserted.entity == *editor {
        commands.run_system_cached(note_changes);
        commands.run_system_cached(hold_opening);
    }
}

/// The question waits until the build is ready, so that it covers edits made while that loaded, and
/// is not asked for a file that cannot be read.
fn hold_opening(
    mut commands: Commands,
    editor: Single<(
        (Entity, &mut RedstoneEditor, &mut EditorFile),
        Option<&mut OpenBuild>,
    )>,
) {
    let ((entity, mut editor, mut file), open) = editor.into_inner();
    let Some(mut open) = open.filter(|open| open.stage() == OpenStage::Ready) else {
        if file.leaving.as_ref().is_some_and(Leaving::is_opening) {
            file.leaving = None;
        }
        return;
    };
    let threat = file.threat_of(&open);
    let is_about_another = |it: &Leaving| it.is_opening() && it.threat != threat;
    if file.leaving.as_ref().is_some_and(is_about_another) {
        file.leaving = None;
    }
    if file.leaving.is_some() {
        return;
    }
    if file.may_lose_circuit() {
        open.replace_circuit(entity, &mut commands);
    } else {
        file.ask(threat, None, &mut editor);
    }
}

fn answer(
    action: On<FileAction>,
    editor: Single<
        (
            &mut EditorFile,
            Option<&mut OpenBuild>,
            Has<CustomFileDialogs>,
        ),
        With<RedstoneEditor>,
    >,
) {
    let (mut file, open, has_dialogs) = editor.into_inner();
    let FileAction::Answer(answer) = *action else {
        return;
    };
    let offered = file.question().map_or(&[][..], |it| it.answers());
    if answer != Answer::Cancel && offered.iter().all(|it| it.0 != answer) {
        return;
    }
    let order = file.dismiss_doubt().and_then(Doubt::into_order);
    let target = match (answer, order) {
        (Answer::Save, Some(order)) => Some(Target::Again(order)),
        (Answer::Save, None) if has_dialogs => Some(Target::Own),
        (Answer::Save | Answer::SaveAs, _) => Some(Target::Unnamed),
        (Answer::Discard, _) => None,
        (Answer::Cancel, _) => {
            let was_opening = file.leaving.take().is_some_and(|it| it.is_opening());
            if let Some(mut open) = open.filter(|_| was_opening) {
                open.cancel();
                file.opening = None;
            }
            file.may_discard_recording = false;
            return;
        }
    };
    if let Some(leaving) = &mut file.leaving {
        leaving.step = target.as_ref().map_or(Step::Agreed, |_| Step::Saving);
    }
    if let Some(target) = target {
        file.request_save(target);
    }
}

/// Does what was asked about, once nothing stands in its way.
fn go_ahead(
    mut commands: Commands,
    editor: Single<(Entity, &mut EditorFile, Option<&mut OpenBuild>), With<RedstoneEditor>>,
) {
    let (entity, mut file, open) = editor.into_inner();
    let Some(&Leaving {
        window,
        step,
        ref threat,
    }) = file.leaving.as_ref()
    else {
        return;
    };
    if *threat == Threat::Recording {
        if let (Step::Agreed, Some(window)) = (step, window) {
            (file.leaving, file.may_discard_recording) = (None, true);
            commands.write_message(WindowCloseRequested { window });
        }
        return;
    }
    if file.is_saving() || file.doubt.is_some() {
        return;
    }
    // What pistons have done during the save is no reason to ask again.
    let is_saved = step == Step::Saving && file.saves.revision == Some(file.revision);
    if step != Step::Agreed && !is_saved && file.has_unsaved_edits() {
        if step == Step::Saving
            && let Some(leaving) = &mut file.leaving
        {
            leaving.step = Step::Asking;
        }
        return;
    }
    (file.leaving, file.may_discard) = (None, true);
    match (window, open) {
        (Some(window), _) => _ = commands.write_message(WindowCloseRequested { window }),
        (None, Some(mut open)) => open.replace_circuit(entity, &mut commands),
        (None, None) => {}
    }
}

fn stop_guarding(removed: On<Remove, RedstoneEditor>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .try_remove::<NeedsConfirmation>();
}
