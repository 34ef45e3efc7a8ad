//! What a debugger asks of a runner.

use super::{ScriptRunner, ScriptWait};
use crate::{program::Id, source::SourcePlace};

impl ScriptRunner {
    /// The line that it is waiting at, or about to run.
    pub fn place(&self) -> Option<SourcePlace> {
        self.state.vm.place()
    }

    /// [`place`](Self::place), then each call that waits to be returned to, innermost first.
    pub fn call_stack(&self) -> Vec<SourcePlace> {
        self.state.vm.call_stack()
    }

    /// The current instruction, for [`Program::disassemble`](crate::Program::disassemble).
    pub fn address(&self) -> Option<usize> {
        if !self.state.has_started {
            return None;
        }
        self.state.vm.address().map(Id::index)
    }

    /// Stops before the next statement, and each one after, until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.state.vm.debugger_mut().is_pausing = true;
    }

    /// Runs on, up to a breakpoint.
    pub fn resume(&mut self) {
        self.state.vm.debugger_mut().is_pausing = false;
        self.end_wait(&[ScriptWait::Debugger]);
    }

    /// Runs one statement.
    pub fn step(&mut self) {
        self.pause();
        self.end_wait(&[ScriptWait::Debugger]);
    }

    /// Whether it stops before each statement.
    pub fn is_paused(&self) -> bool {
        self.state.vm.debugger().is_pausing
    }

    /// Sets or clears a breakpoint. `file` is as in [`SourcePlace`], and `line` counts from 1.
    pub fn set_breakpoint(&mut self, file: &str, line: u32, is_set: bool) {
        self.state
            .vm
            .debugger_mut()
            .set_breakpoint(file, line, is_set);
    }

    /// Whether that line has a breakpoint.
    pub fn has_breakpoint(&self, file: &str, line: u32) -> bool {
        self.state.vm.debugger().has_breakpoint(file, line)
    }
}
