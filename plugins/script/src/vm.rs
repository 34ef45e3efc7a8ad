//! The virtual machine, in plain Rust. [`ScriptRunner`](crate::ScriptRunner) wraps one.
//!
//! Start at [`ScriptVm::run`], which drives the [`interpreter`] and turns each of its exits into a
//! [`VmStatus`]. [`history`] keeps a [`VmState`] at each line and menu, for rollback.

mod context;
mod crossings;
mod debug;
mod fuel;
mod history;
mod interpreter;
mod line;
mod operators;
mod saliency;
mod snapshot;
mod state;
mod status;
mod upcoming;
mod variables;

use std::sync::Arc;

use rand::SeedableRng;

use self::{
    context::CommandContext,
    history::History,
    interpreter::{Exit, Interpreter},
    line::Languages,
};
pub(crate) use self::{
    crossings::Crossing,
    history::{Activity, Checkpoint, Deeds, item_number},
    interpreter::MAX_CALL_DEPTH,
    line::RawLine,
    state::{MenuOption, NumberedChoice, SharedState, VmState},
    status::CallId,
    variables::{Change, CounterTable, SavedChange, VariablesImage},
};
pub use self::{
    history::HistoryEntry,
    line::{MenuItem, ScriptLine},
    saliency::Saliency,
    status::{ChoiceError, HostCall, ScriptFault, UnknownSection, VmStatus},
    variables::ScriptVariables,
};
use crate::{
    builtins::{BuiltinCommand, CommandEffect, EffectWait},
    program::{Program, SectionId},
    source::closest_name,
    stage::StageState,
    text::MarkupError,
    translation::StringTable,
    value::ScriptValue,
};

/// After this many instructions with no wait, a script is taken to be in an endless loop.
const MAX_WORK_WITHOUT_WAIT: u32 = 10_000_000;

/// Runs a [`Program`] without Bevy: for tools, tests and servers.
///
/// ```
/// # use bevy_tickwork_script::*;
/// let script = Script::compile([("hello.adv", "set coins = 2\nMira: {coins + 1} coins!")]);
/// let mut vm = ScriptVm::new(script.program().unwrap().clone());
/// let mut variables = ScriptVariables::default();
///
/// assert_eq!(vm.run(&mut variables, &mut 1000), &VmStatus::Line);
/// assert_eq!(vm.line().unwrap().text(), "3 coins!");
/// vm.advance();
/// assert_eq!(vm.run(&mut variables, &mut 1000), &VmStatus::Finished);
/// ```
#[derive(Debug, Clone)]
pub struct ScriptVm {
    pub(crate) program: Arc<Program>,
    pub(crate) interpreter: Interpreter,
    pub(crate) status: VmStatus,
    pub(crate) history: History,
    languages: Languages,
    pub(crate) work_since_wait: u32,
}

/// One with nothing to run.
impl Default for ScriptVm {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl ScriptVm {
    /// Ready at the node `Start`, the file `main.adv`, or else the first node or file.
    ///
    /// Its random numbers are those of the seed 0 until you call [`seed`](Self::seed).
    pub fn new(program: Arc<Program>) -> Self {
        let mut vm = Self {
            program,
            interpreter: Interpreter::default(),
            status: VmStatus::Finished,
            history: History::default(),
            languages: Languages::default(),
            work_since_wait: 0,
        };
        vm.go_to(vm.program.default_section());
        vm
    }

    /// What it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Restarts the random numbers.
    pub fn seed(&mut self, seed: u64) {
        self.interpreter.state.random = SeedableRng::seed_from_u64(seed);
    }

    /// Sets how Yarn's line groups and node groups choose.
    pub fn set_saliency(&mut self, saliency: Saliency) {
        self.interpreter.saliency = saliency;
    }

    /// Sets the language that the scripts are written in, for its plural rules. The default is
    /// `en`.
    pub fn set_source_language(&mut self, language: &str) {
        self.languages.source = language.into();
    }

    /// Shows lines in the language of `table` where it has them, from this line on.
    pub fn set_translation(&mut self, table: Option<StringTable>) {
        self.languages.translation = table;
    }

    /// Abandons whatever is running and goes on at a node, a file or a label. The stage stays.
    pub fn jump_to(&mut self, name: &str) -> Result<(), UnknownSection> {
        let section = self.find_section(name)?;
        self.leave_all();
        self.go_to(Some(section));
        Ok(())
    }

    /// Goes back to where [`new`](Self::new) starts, with an empty stage and no history.
    pub fn restart(&mut self) {
        self.leave_all();
        self.history.clear();
        self.interpreter.state.shared = Arc::default();
        self.go_to(self.program.default_section());
    }

    /// Ends the script here.
    pub fn stop(&mut self) {
        self.leave_all();
        self.finish();
    }

    /// Runs until the script has to wait or has used up `budget`, which counts instructions. Work
    /// on strings counts for as many instructions as it is worth.
    pub fn run(&mut self, variables: &mut ScriptVariables, budget: &mut u32) -> &VmStatus {
        while self.status == VmStatus::Ready {
            let interpreter = &mut self.interpreter;
            // However large the budget, an endless loop is noticed as soon.
            interpreter.fuel.grant(MAX_WORK_WITHOUT_WAIT.min(*budget));
            let exit = interpreter.run(&self.program, &mut variables.bind(&self.program));
            if matches!(exit, Ok(Exit::CommandEffect(_) | Exit::Host(_))) {
                interpreter.fuel.charge_host_call();
            }
            let spent = u32::try_from(interpreter.fuel.settle()).unwrap_or(u32::MAX);
            *budget = budget.saturating_sub(spent);
            self.work_since_wait = self.work_since_wait.saturating_add(spent.max(1));
            let is_endless = self.work_since_wait >= MAX_WORK_WITHOUT_WAIT;
            self.history.record_changes(variables);
            match exit {
                Ok(Exit::Line | Exit::Menu) if let Err(error) = self.check_growth() => {
                    // As with any instruction that fails, the fault is at that one.
                    let state = &mut self.interpreter.state;
                    state.address = state.address.previous();
                    self.interpreter.is_past_instruction = false;
                    self.fail(error.to_string());
                }
                Ok(Exit::Line) => self.begin_wait(Activity::Line),
                Ok(Exit::Menu) => self.begin_wait(Activity::Menu(self.interpreter.options.clone())),
                Ok(Exit::CommandEffect(_)) if is_endless => self.fail_as_endless(),
                Ok(Exit::CommandEffect(effect)) => self.apply_effect(effect, variables),
                Ok(Exit::Host(status))
                    if is_endless && matches!(*status, VmStatus::Function(_)) =>
                {
                    self.fail_as_endless();
                }
                Ok(Exit::Host(status)) => self.status = *status,
                Ok(Exit::Entered) => break,
                Ok(Exit::Paused) => self.status = VmStatus::Paused,
                Ok(Exit::Finished) => self.finish(),
                Ok(Exit::OutOfBudget) if !is_endless => break,
                Ok(Exit::OutOfBudget) => self.fail_as_endless(),
                Err(message) => self.fail(message),
            }
        }
        &self.status
    }

    /// What it is waiting for.
    pub fn status(&self) -> &VmStatus {
        &self.status
    }

    /// Ends any wait that needs no answer: not a menu or a function.
    pub fn advance(&mut self) {
        match self.status {
            VmStatus::Ready
            | VmStatus::Menu
            | VmStatus::Function(_)
            | VmStatus::Finished
            | VmStatus::Failed(_) => return,
            // The host may answer these at once, so they do not prove that a loop is not endless.
            VmStatus::Command(_) | VmStatus::Sound(_) => {}
            _ => self.reset_loop_guard(),
        }
        self.status = VmStatus::Ready;
    }

    /// Answers the menu with the item at `index`, from 0. With `None`, the script goes on below it.
    pub fn choose(&mut self, index: Option<usize>) -> Result<(), ChoiceError> {
        self.check_choice(index)?;
        if let Some(index) = index {
            let line = &self.interpreter.options[index].line;
            let item = self.program.text(line.text).statement;
            self.interpreter.state.address = self.program.statement(item).body;
            self.history.record_choice(index);
        }
        self.interpreter.options.clear();
        self.reset_loop_guard();
        self.status = VmStatus::Ready;
        Ok(())
    }

    /// Gives the result of the function that it is waiting for, if it is waiting for one.
    pub fn answer(&mut self, result: ScriptValue) {
        if let VmStatus::Function(_) = self.status {
            self.interpreter.fuel.charge_conversion(&result);
            self.interpreter.stack.push(result);
            self.status = VmStatus::Ready;
        }
    }

    /// Carries out the command that it is waiting on as a stage direction, such as `<<fadein>>`.
    /// Says whether it was one. If so, the status is now that of the direction.
    pub fn perform_command(&mut self, variables: &mut ScriptVariables) -> bool {
        let VmStatus::Command(call) = &self.status else {
            return false;
        };
        let Some(command) = BuiltinCommand::named(call.name()) else {
            return false;
        };
        let words: Vec<_> = call.arguments().iter().map(ScriptValue::to_text).collect();
        let Ok(effect) = command.parse(&words) else {
            return false;
        };
        self.apply_effect(effect, variables);
        true
    }

    /// Stops the script with an error at the current statement.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.status = VmStatus::Failed(ScriptFault::new(self.place(), message.into()));
    }

    /// What the message window holds. It stays through menus and other waits.
    pub fn line(&self) -> Option<ScriptLine> {
        Some(self.render(self.interpreter.state.line.as_ref()?))
    }

    /// The items of the menu that it is waiting on.
    pub fn menu(&self) -> impl ExactSizeIterator<Item = MenuItem> {
        let options = if self.status == VmStatus::Menu {
            &self.interpreter.options[..]
        } else {
            &[]
        };
        options.iter().map(|option| MenuItem {
            line: self.render(&option.line),
            is_available: option.is_available,
        })
    }

    /// The pictures and music.
    pub fn stage(&self) -> &StageState {
        &self.interpreter.state.shared.stage
    }

    pub(crate) fn find_section(&self, name: &str) -> Result<SectionId, UnknownSection> {
        self.program.find_section(name).ok_or_else(|| {
            let labels = self
                .program
                .sections()
                .filter_map(|name| name.rsplit('.').next());
            UnknownSection::new(
                name,
                closest_name(name, self.program.sections().chain(labels)),
            )
        })
    }

    pub(crate) fn check_choice(&self, index: Option<usize>) -> Result<(), ChoiceError> {
        if self.status != VmStatus::Menu {
            return Err(ChoiceError::NoMenu);
        }
        let Some(index) = index else {
            return Ok(());
        };
        match self.interpreter.options.get(index) {
            None => Err(ChoiceError::NoSuchItem),
            Some(option) if !option.is_available => Err(ChoiceError::Unavailable),
            Some(_) => Ok(()),
        }
    }

    pub(crate) fn translation(&self) -> Option<&StringTable> {
        self.languages.translation.as_ref()
    }

    /// Starts on another program, with the same settings and random numbers.
    pub(crate) fn replace_program(&mut self, program: Arc<Program>) {
        self.program = program;
        self.status = VmStatus::Finished;
        self.restart();
    }

    /// Notes that time has passed outside the script.
    pub(crate) fn reset_loop_guard(&mut self) {
        self.work_since_wait = 0;
    }

    fn fail_as_endless(&mut self) {
        self.fail(format!(
            "this looks like an endless loop: the work of {MAX_WORK_WITHOUT_WAIT} instructions with no wait"
        ));
    }

    fn finish(&mut self) {
        self.interpreter.clear();
        self.interpreter.state.line = None;
        if self.stage().music().is_some() {
            self.interpreter.state.stage_mut().set_music(None);
        }
        self.status = VmStatus::Finished;
    }

    /// Notes the end of the sections that the host is taking it out of. That counts as no visit.
    fn leave_all(&mut self) {
        if self.status == VmStatus::Finished || self.program.sections.is_empty() {
            return;
        }
        let Interpreter {
            state,
            formulas,
            crossings,
            ..
        } = &mut self.interpreter;
        let address = *formulas.first().unwrap_or(&state.address);
        let section = self.program.section_at(address);
        if address != self.program.section(section).address {
            crossings.note(Crossing::End, &self.program, section);
        }
        crossings.note_callers(&self.program, &state.calls);
    }

    fn go_to(&mut self, section: Option<SectionId>) {
        let Some(section) = section else {
            return self.finish();
        };
        self.interpreter.clear();
        self.interpreter.state.line = None;
        self.interpreter.state.address = self.program.section(section).address;
        self.reset_loop_guard();
        self.status = VmStatus::Ready;
    }

    /// Checks the line or menu that is about to be shown, which is rendered only on demand.
    fn check_growth(&self) -> Result<(), MarkupError> {
        let options = self.interpreter.options.iter().map(|option| &option.line);
        let language = &self.languages.source;
        RawLine::check_growth(self.interpreter.state.line.iter(), &self.program, language)?;
        RawLine::check_growth(options, &self.program, language)
    }

    fn render(&self, line: &RawLine) -> ScriptLine {
        ScriptLine::new(&self.program, line, &self.languages)
    }

    fn apply_effect(&mut self, effect: CommandEffect, variables: &mut ScriptVariables) {
        let state = &mut self.interpreter.state;
        let wait = effect.apply(&mut CommandContext { state, variables });
        self.history.record_changes(variables);
        self.status = match wait {
            None => VmStatus::Ready,
            Some(EffectWait::Frame) => VmStatus::Frame,
            Some(EffectWait::Time(duration)) => VmStatus::Time(duration),
            Some(EffectWait::Transition(transition)) => VmStatus::Transition(Box::new(transition)),
            Some(EffectWait::Sound(name)) => VmStatus::Sound(name),
            Some(EffectWait::System(request)) => VmStatus::System(request),
        };
    }
}
