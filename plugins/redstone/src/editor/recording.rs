//! Starts, follows, stops and saves the [`Recorder`]'s recording.

use std::{
    mem,
    path::{Path, PathBuf},
};

use bevy::{
    ecs::query::QueryData,
    prelude::*,
    tasks::{AsyncComputeTaskPool, block_on, futures::check_ready},
    window::ExitSystems,
};
use bevy_tickwork_core::{GameRestored, Wake, WakeRequests, WakeSystems};

use super::{
    Notice, RedstoneEditor,
    debugger::{Debugger, WasReset},
    editing::Editing,
    recorder::{Recorder, RecorderStage, Saving},
    signals::SignalAction,
};
use crate::{BlockCatalog, Circuit, Signals};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act)
        .add_observer(stop_for_new_circuit)
        .add_observer(stop_for_reset)
        .add_observer(stop_for_restore)
        .add_systems(
            Last,
            (follow, finish_saving)
                .chain()
                .after(ExitSystems)
                .in_set(WakeSystems::Request),
        );
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Studio {
    editor: &'static mut RedstoneEditor,
    recorder: &'static mut Recorder,
    circuit: &'static mut Circuit,
    catalog: &'static BlockCatalog,
    signals: Ref<'static, Signals>,
}

/// What an action has done, or why it has not.
type Outcome = Result<String, String>;

const NOT_RECORDING: &str = "Nothing is being recorded";

fn act(action: On<SignalAction>, mut commands: Commands, mut studio: Single<Studio>) {
    studio.follow();
    let outcome = match &*action {
        SignalAction::Record => match studio.recorder.stage() {
            RecorderStage::Idle => return commands.run_system_cached(start),
            RecorderStage::Recording => Err("It is recording already".to_owned()),
            _ => Err("Save the last recording first, or discard it".to_owned()),
        },
        SignalAction::Expect => studio.expect(),
        SignalAction::StopRecording => studio.stop(),
        SignalAction::SaveRecording(path) => studio.save(path),
        SignalAction::DiscardRecording => studio.discard(),
        &SignalAction::SetExpectsOutputs(expects_outputs) => {
            studio.recorder.is_manual = !expects_outputs;
            if let Some(take) = &mut studio.recorder.take {
                take.recording.set_expects_outputs(expects_outputs);
            }
            return;
        }
        _ => return,
    };
    studio.follow();
    let notice = outcome.map_or_else(Notice::Problem, Notice::Done);
    studio.editor.report(notice);
}

impl StudioItem<'_, '_> {
    /// Takes in the signals, the time and the outputs. Returns whether the script has changed.
    fn follow(&mut self) -> bool {
        let Some(take) = self.recorder.bypass_change_detection().running() else {
            return false;
        };
        if self.signals.is_changed() {
            take.recording.set_signals(&self.signals);
            take.signals.clone_from(&self.signals);
        }
        take.recording.look(&self.circuit);
        let script = take.recording.preview(self.catalog);
        mem::replace(&mut take.script, script) != take.script
    }

    fn expect(&mut self) -> Outcome {
        self.check_time()?;
        let take = self.recorder.running().ok_or(NOT_RECORDING)?;
        let now = self.circuit.now();
        match take.recording.expect(&self.circuit) {
            0 => Err("There is nothing to expect: name a lamp or another output first".to_owned()),
            1 => Ok(format!("Expecting 1 output at tick {now}")),
            count => Ok(format!("Expecting {count} outputs at tick {now}")),
        }
    }

    fn stop(&mut self) -> Outcome {
        self.check_time()?;
        let take = self.recorder.running().ok_or(NOT_RECORDING)?;
        take.stop();
        Ok("The recording has stopped, and is not saved yet".to_owned())
    }

    fn save(&mut self, path: &Path) -> Outcome {
        let extension = path.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("scenario") {
            let path = path.display();
            return Err(format!(
                "Cannot save {path}: its name should end in .scenario"
            ));
        }
        self.check_not_saving()?;
        self.check_time()?;
        let take = self.recorder.take.as_mut().ok_or(NOT_RECORDING)?;
        let (recording, catalog) = (take.recording.clone(), take.catalog.clone());
        let (path, file) = (path.to_owned(), path.to_owned());
        let task = AsyncComputeTaskPool::get().spawn(async move { recording.save(file, &catalog) });
        take.stop();
        take.saving = Some(Saving { path, task });
        Ok("Replaying the recording, to save it".to_owned())
    }

    fn discard(&mut self) -> Outcome {
        self.check_not_saving()?;
        self.recorder.take.take().ok_or(NOT_RECORDING)?;
        Ok("Discarded the recording".to_owned())
    }

    fn check_not_saving(&self) -> Result<(), String> {
        match self.recorder.stage() {
            RecorderStage::Saving => Err("The recording is being saved".to_owned()),
            _ => Ok(()),
        }
    }

    fn check_time(&mut self) -> Result<(), String> {
        let first = self.recorder.running().map(|it| it.recording.first_tick());
        match first.filter(|&first| self.circuit.now() < first) {
            Some(first) => Err(format!("The recording begins later, at tick {first}")),
            None => Ok(()),
        }
    }

    /// For when the circuit has become one that does not follow from the recording. That ends with
    /// its last look at the circuit before.
    fn break_off(&mut self, commands: &mut Commands) {
        let Some(take) = self.recorder.running() else {
            return;
        };
        if take.recording.is_empty() {
            self.recorder.take = None;
            return commands.run_system_cached(start);
        }
        take.stop();
        commands.run_system_cached(|mut editor: Single<&mut RedstoneEditor>| {
            let message =
                "The circuit has begun anew, so the recording has stopped. It is not saved yet";
            editor.report(Notice::Done(message.to_owned()));
        });
    }
}

/// In the past, a step forward would repeat deeds that the recording has not seen.
fn start(mut commands: Commands, mut editing: Editing) {
    let gone = if editing.go_on_from_here() {
        ". The later ticks are gone, but none of your edits"
    } else {
        ""
    };
    let begin = |In(gone): In<&'static str>, mut studio: Single<Studio>| {
        let it = &mut *studio;
        let circuit = &mut *it.circuit;
        it.recorder
            .start(circuit, Signals::clone(&it.signals), it.catalog.clone());
        let message = format!("Recording from tick {}{gone}", circuit.now());
        it.editor.report(Notice::Done(message));
    };
    commands.run_system_cached_with(begin, gone);
}

fn follow(mut studio: Single<Studio>, wakes: Res<WakeRequests>) {
    if studio.follow() {
        wakes.request("showing a recording", Wake::NextFrame);
    }
}

fn stop_for_new_circuit(
    inserted: On<Insert, Circuit>,
    mut commands: Commands,
    mut studios: Query<Studio>,
) {
    if let Ok(mut studio) = studios.get_mut(inserted.entity) {
        studio.break_off(&mut commands);
    }
}

fn stop_for_reset(_: On<WasReset>, mut commands: Commands, mut studio: Single<Studio>) {
    studio.break_off(&mut commands);
}

/// Only a debugger takes the circuit to the very point that a tick stands for in a recording.
fn stop_for_restore(
    _: On<GameRestored>,
    mut commands: Commands,
    mut studio: Single<Studio, Without<Debugger>>,
) {
    studio.break_off(&mut commands);
}

fn finish_saving(
    editor: Single<(&mut RedstoneEditor, &mut Recorder)>,
    exits: Res<Messages<AppExit>>,
    wakes: Res<WakeRequests>,
) {
    let (mut editor, mut recorder) = editor.into_inner();
    if recorder.stage() != RecorderStage::Saving {
        return;
    }
    wakes.request("saving a recording", Wake::NextFrame);
    let Some(take) = &mut recorder.take else {
        return;
    };
    let Some(Saving { path, task }) = &mut take.saving else {
        return;
    };
    let result = if exits.is_empty() {
        check_ready(task)
    } else {
        Some(block_on(task))
    };
    match result {
        None => {}
        Some(Ok(files)) => {
            editor.report(Notice::Done(saved_message(path, &files)));
            recorder.take = None;
        }
        Some(Err(cause)) => {
            editor.report(Notice::Problem(format!(
                "Cannot save the recording: {cause}"
            )));
            take.saving = None;
        }
    }
}

fn saved_message(path: &Path, files: &[PathBuf]) -> String {
    let path = path.display();
    let names = files.iter().filter_map(|file| file.file_name());
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    match names.len() {
        0 => format!("Saved {path}"),
        1 | 2 => format!("Saved {path}, with {} beside it", names.join(" and ")),
        count => format!("Saved {path}, with {count} files beside it"),
    }
}
