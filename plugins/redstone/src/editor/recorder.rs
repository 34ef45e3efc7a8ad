//! The editor's recording, and what [`Editing`](super::editing::Editing) tells it.

use std::path::PathBuf;

use bevy::{prelude::*, tasks::Task};

use crate::{AppliedEdit, BlockCatalog, BlockPos, Circuit, Recording, RecordingError, Signals};

/// Records what the user does in a [`RedstoneEditor`](crate::RedstoneEditor), to be saved as a
/// scenario. [`SignalAction`](crate::SignalAction) works it.
#[derive(Component, Debug, Default)]
pub struct Recorder {
    pub(super) take: Option<Take>,
    /// Whether only [`SignalAction::Expect`](crate::SignalAction::Expect) adds expectations.
    pub(super) is_manual: bool,
}

/// A recording that has been neither saved nor discarded.
#[derive(Debug)]
pub(super) struct Take {
    pub recording: Recording,
    /// Those of the editor, kept here as it may go on to another build.
    pub signals: Signals,
    pub catalog: BlockCatalog,
    pub is_stopped: bool,
    pub script: String,
    pub saving: Option<Saving>,
}

impl Take {
    pub fn stop(&mut self) {
        self.is_stopped = true;
        self.script = self.recording.final_preview(&self.catalog);
    }
}

#[derive(Debug)]
pub(super) struct Saving {
    pub path: PathBuf,
    pub task: Task<Result<Vec<PathBuf>, RecordingError>>,
}

/// How far a [`Recorder`] has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecorderStage {
    /// It has no recording.
    Idle,
    /// It is recording.
    Recording,
    /// It has a recording that is yet to be saved or discarded.
    Stopped,
    /// It is replaying its recording, to write it.
    Saving,
}

impl Recorder {
    /// How far it has come.
    pub fn stage(&self) -> RecorderStage {
        match &self.take {
            None => RecorderStage::Idle,
            Some(take) if take.saving.is_some() => RecorderStage::Saving,
            Some(take) if take.is_stopped => RecorderStage::Stopped,
            Some(_) => RecorderStage::Recording,
        }
    }

    /// The recording so far.
    pub fn recording(&self) -> Option<&Recording> {
        Some(&self.take.as_ref()?.recording)
    }

    /// Its [preview](Recording::preview).
    pub fn script(&self) -> &str {
        self.take.as_ref().map_or("", |take| &take.script)
    }

    /// Whether the outputs are expected before each new input, and at the end. They are by default.
    pub fn expects_outputs(&self) -> bool {
        !self.is_manual
    }

    /// The one that is being recorded.
    pub(super) fn running(&mut self) -> Option<&mut Take> {
        self.take.as_mut().filter(|take| !take.is_stopped)
    }

    pub(super) fn start(&mut self, circuit: &mut Circuit, signals: Signals, catalog: BlockCatalog) {
        let mut recording = Recording::start(circuit, &signals);
        recording.set_expects_outputs(!self.is_manual);
        recording.look(circuit);
        self.take = Some(Take {
            recording,
            signals,
            catalog,
            is_stopped: false,
            script: String::new(),
            saving: None,
        });
    }

    /// A deed drops all that had followed. If that is the whole recording, it begins again.
    pub(super) fn before_deed(&mut self, circuit: &mut Circuit) {
        let is_undone = |it: &mut Take| !it.is_stopped && circuit.now() < it.recording.first_tick();
        if let Some(undone) = self.take.take_if(is_undone) {
            self.start(circuit, undone.signals, undone.catalog);
        } else if let Some(take) = self.running() {
            take.recording.look(circuit);
            take.recording.forget_later();
        }
    }

    pub(super) fn used(&mut self, circuit: &Circuit, pos: BlockPos) {
        if let Some(take) = self.running() {
            take.recording.used(circuit, pos);
            take.recording.look(circuit);
        }
    }

    pub(super) fn edited(
        &mut self,
        circuit: &mut Circuit,
        catalog: &BlockCatalog,
        edit: &AppliedEdit,
    ) {
        if let Some(take) = self.running() {
            take.recording
                .changed(circuit, edit.changes.clone(), edit.is_bulk);
            take.recording.look(circuit);
            if !take.catalog.is_copy_of(catalog) {
                take.catalog = catalog.clone();
            }
        }
    }
}
