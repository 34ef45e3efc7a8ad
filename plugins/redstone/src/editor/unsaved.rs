//! Notices unsaved changes, and asks before a closing window or another build would lose them.

use bevy::{
    camera::{NormalizedRenderTarget, RenderTarget},
    ecs::message::MessageCursor,
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested, close_when_requested},
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    EditorSystems, RedstoneEditor,
    camera::EditorCamera,
    files::{Answer, FileAction},
    past::Past,
};
use crate::{
    Circuit, OpenBuild, OpenStage, RedstoneSystems,
    ecs::open_build::{self, NeedsConfirmation},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(answer)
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
        .add_systems(Last, hold_closing.before(close_when_requested));
}

/// What the user is being asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Question {
    pub request: Request,
    step: Step,
}

/// Something that would lose unsaved changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Close {
        window: Entity,
    },
    /// The build that the editor's [`OpenBuild`] has ready.
    Open,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Step {
    Asking,
    /// A save that is under way may be of older blocks, so it has to end first.
    WaitingToSave,
    Saving,
    Agreed,
}

impl RedstoneEditor {
    fn may_lose_circuit(&self) -> bool {
        self.may_discard || !self.has_unsaved_edits()
    }

    fn ask(&mut self, request: Request) {
        if self
            .question
            .is_none_or(|question| question.request != request)
        {
            let step = Step::Asking;
            self.question = Some(Question { request, step });
            self.notice = None;
        }
    }
}

fn note_changes(
    editor: Single<(&mut RedstoneEditor, &mut Circuit, Option<&mut Past>)>,
    requests: Res<WakeRequests>,
) {
    let (mut editor, mut circuit, past) = editor.into_inner();
    let circuit = circuit.bypass_change_detection();
    let differs = match past {
        Some(mut past) => past.differs_from_saved(circuit),
        None => circuit.differs_from_saved(),
    };
    if editor.differs_from_saved != differs {
        editor.differs_from_saved = differs;
        requests.request("marking unsaved redstone", Wake::NextFrame);
    }
}

/// Takes back the request to close a window that the editor cannot do without.
fn hold_closing(
    mut editor: Single<&mut RedstoneEditor>,
    mut messages: ResMut<Messages<WindowCloseRequested>>,
    mut cursor: Local<MessageCursor<WindowCloseRequested>>,
    windows: Query<(), With<Window>>,
    primary: Query<Entity, With<PrimaryWindow>>,
    targets: Query<&RenderTarget, With<EditorCamera>>,
    requests: Res<WakeRequests>,
) {
    let primary = primary.single().ok();
    let is_vital = |window: Entity| {
        let shows_editor = targets.iter().any(|target| {
            matches!(target.normalize(primary), Some(NormalizedRenderTarget::Window(it)) if it.entity() == window)
        });
        shows_editor || primary == Some(window) || windows.count() == 1 && windows.contains(window)
    };
    let closing = cursor.read(&messages).map(|message| message.window);
    let vital = closing.filter(|&window| is_vital(window)).last();
    let Some(window) = vital.filter(|_| !editor.may_lose_circuit()) else {
        return;
    };
    let others: Vec<_> = messages.drain().filter(|it| !is_vital(it.window)).collect();
    messages.write_batch(others);
    editor.ask(Request::Close { window });
    requests.request("asking about unsaved redstone", Wake::NextFrame);
}

/// The question waits until the build is ready, so that it covers edits made while that loaded, and
/// is not asked for a file that cannot be read.
fn hold_opening(
    mut commands: Commands,
    editor: Single<(Entity, &mut RedstoneEditor, Option<&mut OpenBuild>)>,
) {
    let (entity, mut editor, open) = editor.into_inner();
    match open.filter(|open| open.stage() == OpenStage::Ready) {
        Some(mut open) if editor.may_lose_circuit() => open.replace_circuit(entity, &mut commands),
        Some(_) if editor.question.is_none() => editor.ask(Request::Open),
        None if editor
            .question
            .is_some_and(|it| it.request == Request::Open) =>
        {
            editor.question = None;
        }
        _ => {}
    }
}

fn answer(action: On<FileAction>, editor: Single<(&mut RedstoneEditor, Option<&mut OpenBuild>)>) {
    let (mut editor, open) = editor.into_inner();
    let (&FileAction::Answer(answer), Some(question)) = (&*action, &mut editor.question) else {
        return;
    };
    match answer {
        Answer::Save => question.step = Step::WaitingToSave,
        Answer::Discard => question.step = Step::Agreed,
        Answer::Cancel => {
            if let Some(mut open) = open.filter(|_| question.request == Request::Open) {
                open.cancel();
            }
            editor.question = None;
        }
    }
}

/// Saves if that was the answer, and then does what was asked about.
fn go_ahead(
    mut commands: Commands,
    editor: Single<(Entity, &mut RedstoneEditor, Option<&mut OpenBuild>)>,
    requests: Res<WakeRequests>,
) {
    let (entity, mut editor, open) = editor.into_inner();
    let Some(Question { request, step }) = editor.question else {
        return;
    };
    if step != Step::Asking {
        requests.request("answering about unsaved redstone", Wake::NextFrame);
    }
    // Even an older save is let finish, as the app may be about to end.
    if editor.saving.is_under_way() {
        return;
    }
    let step = match step {
        Step::WaitingToSave => {
            commands.trigger(FileAction::SaveCopy);
            Step::Saving
        }
        Step::Saving if editor.saving.is_behind => Step::Asking,
        Step::Asking if editor.has_unsaved_edits() => return,
        Step::Asking | Step::Saving | Step::Agreed => {
            (editor.question, editor.may_discard) = (None, true);
            match (request, open) {
                (Request::Close { window }, _) => {
                    commands.write_message(WindowCloseRequested { window });
                }
                (Request::Open, Some(mut open)) => open.replace_circuit(entity, &mut commands),
                (Request::Open, None) => {}
            }
            return;
        }
    };
    editor.question = Some(Question { request, step });
}

fn stop_guarding(removed: On<Remove, RedstoneEditor>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .try_remove::<NeedsConfirmation>();
}
