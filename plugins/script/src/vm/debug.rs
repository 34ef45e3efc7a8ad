//! Breakpoints, stepping, and where the VM is.

use std::{mem, sync::Arc};

use super::{ScriptVm, status::VmStatus};
use crate::{
    program::{Address, Program, StatementId},
    source::SourcePlace,
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Debugger {
    breakpoints: Vec<Breakpoint>,
    /// Whether it stops before every statement.
    pub is_pausing: bool,
    /// Whether it has stopped before the statement that comes next already.
    has_stopped: bool,
}

#[derive(Debug, Clone)]
struct Breakpoint {
    file: Arc<str>,
    line: u32,
}

impl Breakpoint {
    fn is_at(&self, file: &str, line: u32) -> bool {
        *self.file == *file && self.line == line
    }
}

impl Debugger {
    pub fn set_breakpoint(&mut self, file: &str, line: u32, is_set: bool) {
        self.breakpoints
            .retain(|breakpoint| !breakpoint.is_at(file, line));
        if is_set {
            self.breakpoints.push(Breakpoint {
                file: file.into(),
                line,
            });
        }
    }

    pub fn has_breakpoint(&self, file: &str, line: u32) -> bool {
        self.breakpoints
            .iter()
            .any(|breakpoint| breakpoint.is_at(file, line))
    }

    /// Takes the breakpoints of a runner that this one replaces, and pauses if that did.
    pub(crate) fn take_settings(&mut self, other: &Self) {
        self.breakpoints.clone_from(&other.breakpoints);
        self.is_pausing = other.is_pausing;
    }

    pub(crate) fn is_active(&self) -> bool {
        self.is_pausing || self.has_stopped || !self.breakpoints.is_empty()
    }

    pub(crate) fn forget_stop(&mut self) {
        self.has_stopped = false;
    }

    pub(super) fn stops_at(&mut self, program: &Program, address: Address) -> bool {
        if mem::take(&mut self.has_stopped) {
            return false;
        }
        if self.has_breakpoint_at(program, address) {
            self.is_pausing = true;
        }
        self.has_stopped = self.is_pausing;
        self.is_pausing
    }

    /// Whether any statement that begins at `address` has a breakpoint.
    fn has_breakpoint_at(&self, program: &Program, address: Address) -> bool {
        let Some(innermost) = program.statement_at(address) else {
            return false;
        };
        program
            .ancestors(innermost)
            .take_while(|&statement| program.statement(statement).start == address)
            .any(|statement| {
                let file = &program.file_of(statement).name;
                self.has_breakpoint(file, program.statement(statement).line)
            })
    }
}

impl ScriptVm {
    /// The line that it is waiting at, or about to run. `None` once it has finished.
    pub fn place(&self) -> Option<SourcePlace> {
        Some(self.program.place_of(self.statement()?))
    }

    /// [`place`](Self::place), then each call that waits to be returned to, innermost first.
    pub fn call_stack(&self) -> Vec<SourcePlace> {
        let return_addresses = self.interpreter.state.calls.iter().rev();
        let callers = return_addresses
            .filter_map(|address| self.program.statement_at(address.checked_previous()?));
        self.statement()
            .into_iter()
            .chain(callers)
            .map(|statement| self.program.place_of(statement))
            .collect()
    }

    pub(crate) fn debugger(&self) -> &Debugger {
        &self.interpreter.debugger
    }

    pub(crate) fn debugger_mut(&mut self) -> &mut Debugger {
        &mut self.interpreter.debugger
    }

    /// The address of the instruction that it is waiting at, or about to run.
    pub(crate) fn address(&self) -> Option<Address> {
        let next = self.interpreter.state.address;
        match self.status {
            VmStatus::Finished => None,
            VmStatus::Ready => Some(next),
            _ if self.interpreter.is_past_instruction => Some(next.previous()),
            _ => Some(next),
        }
    }

    /// The statement that it is waiting at, or about to run. Within a formula, the one that uses
    /// it.
    pub(crate) fn statement(&self) -> Option<StatementId> {
        let address = match self.interpreter.formulas.first() {
            Some(return_address) => return_address.previous(),
            None => self.address()?,
        };
        self.program.statement_at(address)
    }
}
