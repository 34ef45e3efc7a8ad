//! What a snapshot needs of the VM: a cheap copy, its size, and a checksum.
//!
//! The checksum covers what decides how a script goes on. It leaves out the language, the debugger,
//! and whatever a save of the whole game does not bring back as it was.

use std::{
    hash::{Hash, Hasher},
    mem,
    sync::Arc,
};

use bevy_tickwork_core::Checksummer;

use super::{
    ScriptVm,
    history::{Activity, Checkpoint, Deeds},
    line::RawLine,
    state::{MenuOption, SharedState, VmState},
    status::{HostCall, VmStatus},
};
use crate::{program::Id, value::ScriptValue};

impl ScriptVm {
    /// Has later clones share its history. Returns about how many bytes the next one takes beyond
    /// `earlier`.
    pub(crate) fn share(&mut self, earlier: Option<&Self>) -> usize {
        let Self { interpreter, .. } = self;
        let shared = &interpreter.state.shared;
        let has_stage = earlier.is_some_and(|it| Arc::ptr_eq(&it.interpreter.state.shared, shared));
        let stage = if has_stage {
            0
        } else {
            size_of::<SharedState>()
        };
        stage
            + interpreter.state.heap_size()
            + size_of_val(&*interpreter.stack)
            + size_of_val(&*interpreter.options)
            + self.history.checkpoints.share()
    }

    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        let interpreter = &self.interpreter;
        sum.write_u64(self.program.checksum().0);
        sum.write_serde(&(interpreter.saliency, self.history.limit));
        sum.write_u64(self.history.checkpoints.checksum().0);
        interpreter.state.checksum(sum);
        let status = match &self.status {
            // These end with the next update, and a load goes on past them.
            VmStatus::Frame | VmStatus::System(_) => &VmStatus::Ready,
            status => status,
        };
        mem::discriminant(status).hash(sum);
        match status {
            VmStatus::Finished => return,
            // Its message may be the operating system's.
            VmStatus::Failed(fault) => return fault.place().map(|it| it.line).hash(sum),
            VmStatus::Time(duration) => duration.hash(sum),
            VmStatus::Transition(transition) => sum.write_serde(transition),
            VmStatus::Sound(name) => name.hash(sum),
            VmStatus::Command(call) | VmStatus::Function(call) => write_call(call, sum),
            VmStatus::Ready
            | VmStatus::Line
            | VmStatus::Menu
            | VmStatus::Frame
            | VmStatus::System(_)
            | VmStatus::Paused => {}
        }
        interpreter.state.address.hash(sum);
        write_ids(&interpreter.state.calls, sum);
        write_values(&interpreter.stack, sum);
        write_ids(&interpreter.formulas, sum);
        write_ids(&interpreter.candidates, sum);
        write_options(&interpreter.options, sum);
    }
}

impl VmState {
    /// Without its address and calls, which mean nothing once the script has stopped.
    fn checksum(&self, sum: &mut Checksummer) {
        sum.write_serde(&(&self.random, &self.shared.stage));
        self.line.is_some().hash(sum);
        if let Some(line) = &self.line {
            write_line(line, sum);
        }
    }

    fn heap_size(&self) -> usize {
        let values = self.line.iter().map(|line| &line.values);
        let values = values.filter(|values| values.spilled());
        let calls = self.calls.spilled().then(|| size_of_val(&*self.calls));
        values.map(|it| size_of_val(&**it)).chain(calls).sum()
    }
}

impl Checkpoint {
    /// Without its changes. Their values were those of variables, which have a checksum of their own.
    pub(super) fn checksum(&self, sum: &mut Checksummer) {
        self.state.checksum(sum);
        self.state.address.hash(sum);
        write_ids(&self.state.calls, sum);
        self.chosen.hash(sum);
        mem::discriminant(&self.activity).hash(sum);
        if let Activity::Menu(options) = &self.activity {
            write_options(options, sum);
        }
        match &self.deeds {
            Deeds::Undoable(calls) => calls.iter().for_each(|call| write_call(call, sum)),
            Deeds::Final => sum.write_u8(1),
        }
    }

    pub(super) fn heap_size(&self) -> usize {
        let mut bytes = self.state.heap_size();
        if let Activity::Menu(options) = &self.activity {
            bytes += size_of_val(&**options);
        }
        if self.changes.spilled() {
            bytes += size_of_val(&*self.changes);
        }
        if let Deeds::Undoable(calls) = &self.deeds {
            let size = |call: &HostCall| size_of_val(call) + size_of_val(call.arguments());
            bytes += calls.iter().map(size).sum::<usize>();
        }
        bytes
    }
}

fn write_ids(ids: &[impl Id], sum: &mut Checksummer) {
    sum.write_usize(ids.len());
    for id in ids {
        sum.write_usize(id.index());
    }
}

fn write_values(values: &[ScriptValue], sum: &mut Checksummer) {
    sum.write_usize(values.len());
    for value in values {
        value.checksum(sum);
    }
}

fn write_line(line: &RawLine, sum: &mut Checksummer) {
    line.text.hash(sum);
    write_values(&line.values, sum);
}

fn write_options(options: &[MenuOption], sum: &mut Checksummer) {
    sum.write_usize(options.len());
    for option in options {
        write_line(&option.line, sum);
        option.is_available.hash(sum);
    }
}

fn write_call(call: &HostCall, sum: &mut Checksummer) {
    call.name().hash(sum);
    write_values(call.arguments(), sum);
}
