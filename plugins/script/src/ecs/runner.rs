//! The component that runs a script.
//!
//! The [`scheduler`] knows which runners have something to do, and [`update`] runs each of those.

mod assets;
mod debug;
mod scheduler;
mod update;

use std::{ops::Range, sync::Arc, time::Duration};

use bevy::prelude::*;
use rand::{Rng, rngs::Xoshiro256PlusPlus};

use self::scheduler::Waker;
pub(crate) use self::{
    scheduler::{Scheduler, request_wake, wake_for_assets},
    update::run_scripts,
};
use super::script::Script;
use crate::{
    compile::Compiled,
    program::Program,
    save::{CannotSave, ResumePlace, ScriptSave},
    source::ScriptDiagnostic,
    stage::{StageState, StageTransition},
    translation::StringTable,
    vm::{
        ChoiceError, HistoryEntry, MenuItem, Saliency, ScriptFault, ScriptLine, ScriptVariables,
        ScriptVm, UnknownSection, VmStatus,
    },
};

const DEFAULT_BUDGET: u32 = 100_000;

/// Runs a [`Script`]: each frame, until it has to wait.
///
/// Observe [`LineShown`](crate::LineShown) and [`MenuShown`](crate::MenuShown), or read
/// [`line`](Self::line) and [`menu`](Self::menu), and answer with [`advance`](Self::advance) and
/// [`choose`](Self::choose). The script goes on at the next
/// [`ScriptSystems::Run`](crate::ScriptSystems::Run). A waiting runner is not looked at.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, from_reflect = false)]
#[require(ScriptVariables)]
#[component(on_insert = scheduler::schedule_new_runner)]
pub struct ScriptRunner {
    script: Handle<Script>,
    translation: Option<Handle<StringTable>>,
    start: Option<String>,
    source_language: Option<String>,
    budget: u32,
    #[reflect(ignore)]
    state: RunnerState,
}

#[derive(Debug, Default)]
struct RunnerState {
    vm: ScriptVm,
    has_started: bool,
    /// The version of the asset that was last applied, or refused for its errors.
    compiled: Option<Arc<Compiled>>,
    errors: Vec<ScriptDiagnostic>,
    /// A load or a rollback needs the variables, so it waits for the runner's update.
    request: Option<PendingRequest>,
    /// Whether the world has been told of the VM's present status.
    is_reported: bool,
    /// The game times that a timed wait or a transition lasts between.
    timer: Option<Range<Duration>>,
    line: Option<ScriptLine>,
    menu: Vec<MenuItem>,
    waker: Option<Waker>,
}

#[derive(Debug)]
enum PendingRequest {
    Load(ScriptSave),
    RollBackTo(usize),
}

/// Makes `sound` wait for [`ScriptRunner::finish_sound`]. Add it if you play
/// [`SoundRequested`](crate::SoundRequested).
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default)]
pub struct AwaitsSounds;

/// What a [`ScriptRunner`] is waiting for.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScriptWait {
    /// Its script.
    Loading,
    /// Its next update.
    Frame,
    /// [`ScriptRunner::advance`].
    Line,
    /// [`ScriptRunner::choose`].
    Menu,
    /// Game time to pass.
    Time,
    /// The end of a [`ScriptRunner::transition`].
    Transition,
    /// [`ScriptRunner::finish_sound`].
    Sound,
    /// [`ScriptRunner::finish_command`].
    Host,
    /// [`ScriptRunner::resume`] or [`ScriptRunner::step`].
    Debugger,
    /// Nothing more: the script has ended.
    Finished,
    /// An edit: see [`ScriptRunner::fault`] and [`ScriptRunner::errors`].
    Failed,
}

impl ScriptRunner {
    /// Starts once `script` has loaded: at the `.adv` file that was named, or else at the node
    /// `Start`, the file `main.adv`, or the first node or file.
    pub fn new(script: Handle<Script>) -> Self {
        let runner = Self {
            script,
            translation: None,
            start: None,
            source_language: None,
            budget: DEFAULT_BUDGET,
            state: RunnerState::default(),
        };
        runner.with_seed(rand::make_rng::<Xoshiro256PlusPlus>().next_u64())
    }

    /// Starts at a node, a file or a label instead.
    #[must_use]
    pub fn starting_at(mut self, name: impl Into<String>) -> Self {
        self.start = Some(name.into());
        self
    }

    /// Seeds the random numbers, so that every run is the same. By default each runner gets a new
    /// seed from the operating system. A save holds its own random numbers, whatever the seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.vm.seed(seed);
        self
    }

    /// Sets how many instructions it may run in one frame, 100,000 by default.
    #[must_use]
    pub fn with_budget(mut self, instructions: u32) -> Self {
        self.budget = instructions.max(1);
        self
    }

    /// Sets how many lines and menus it can roll back through, 500 by default.
    #[must_use]
    pub fn with_history_limit(mut self, limit: usize) -> Self {
        self.state.vm.set_history_limit(limit);
        self
    }

    /// Sets how Yarn's line groups and node groups choose.
    #[must_use]
    pub fn with_saliency(mut self, saliency: Saliency) -> Self {
        self.state.vm.set_saliency(saliency);
        self
    }

    /// Sets the language that the script is written in, for its plural rules. The default is the
    /// [project's](Script::source_language), or else `en`.
    #[must_use]
    pub fn with_source_language(mut self, language: &str) -> Self {
        self.source_language = Some(language.to_owned());
        self
    }

    /// Shows lines from `table` once it has loaded, the current one too. `None` shows the source.
    pub fn set_translation(&mut self, table: Option<Handle<StringTable>>) {
        self.translation = table;
        self.state.wake();
    }

    /// The table that was last given to [`set_translation`](Self::set_translation).
    pub fn translation(&self) -> Option<&Handle<StringTable>> {
        self.translation.as_ref()
    }

    /// The asset that it runs.
    pub fn script(&self) -> &Handle<Script> {
        &self.script
    }

    /// The bytecode that it runs, once it has started.
    pub fn program(&self) -> Option<&Arc<Program>> {
        self.state.has_started.then(|| self.state.vm.program())
    }

    /// What it is waiting for.
    pub fn wait(&self) -> ScriptWait {
        match self.state.vm.status() {
            VmStatus::Finished if !self.state.has_started => ScriptWait::Loading,
            _ if self.state.request.is_some() && self.state.has_started => ScriptWait::Frame,
            VmStatus::Ready | VmStatus::Frame | VmStatus::System(_) => ScriptWait::Frame,
            VmStatus::Line => ScriptWait::Line,
            VmStatus::Menu => ScriptWait::Menu,
            VmStatus::Time(_) => ScriptWait::Time,
            VmStatus::Transition(_) => ScriptWait::Transition,
            VmStatus::Sound(_) => ScriptWait::Sound,
            VmStatus::Command(_) | VmStatus::Function(_) => ScriptWait::Host,
            VmStatus::Paused => ScriptWait::Debugger,
            VmStatus::Finished => ScriptWait::Finished,
            VmStatus::Failed(_) => ScriptWait::Failed,
        }
    }

    /// What the message window holds. It stays through menus and other waits.
    pub fn line(&self) -> Option<&ScriptLine> {
        self.state.line.as_ref()
    }

    /// The items of the menu that it is waiting on, if any.
    pub fn menu(&self) -> &[MenuItem] {
        &self.state.menu
    }

    /// The pictures and music.
    pub fn stage(&self) -> &StageState {
        self.state.vm.stage()
    }

    /// The transition that it is waiting on.
    pub fn transition(&self) -> Option<&StageTransition> {
        match self.state.vm.status() {
            VmStatus::Transition(transition) => Some(transition),
            _ => None,
        }
    }

    /// How far a timed wait or a transition has come, from 0 to 1.
    pub fn wait_progress(&self, time: &Time<Virtual>) -> Option<f32> {
        let Range { start, end } = self.state.timer.clone()?;
        let elapsed = time.elapsed().saturating_sub(start);
        Some(elapsed.div_duration_f32(end - start).min(1.0))
    }

    /// What stopped it, if it has failed.
    pub fn fault(&self) -> Option<&ScriptFault> {
        match self.state.vm.status() {
            VmStatus::Failed(fault) => Some(fault),
            _ => None,
        }
    }

    /// The errors in the latest version of the script. After a broken edit, the old one runs on.
    pub fn errors(&self) -> &[ScriptDiagnostic] {
        &self.state.errors
    }

    /// Goes on from a line. At any other wait it does nothing.
    pub fn advance(&mut self) {
        self.end_wait(&[ScriptWait::Line]);
    }

    /// Cuts short a timed wait, a transition or a sound.
    pub fn skip_wait(&mut self) {
        self.end_wait(&[ScriptWait::Time, ScriptWait::Transition, ScriptWait::Sound]);
    }

    /// Goes on after a sound. See [`AwaitsSounds`].
    pub fn finish_sound(&mut self) {
        self.end_wait(&[ScriptWait::Sound]);
    }

    /// Goes on after a command that returned [`Running`](crate::CommandProgress::Running).
    pub fn finish_command(&mut self) {
        self.end_wait(&[ScriptWait::Host]);
    }

    /// Answers the menu with the item at `index` of [`menu`](Self::menu).
    pub fn choose(&mut self, index: usize) -> Result<(), ChoiceError> {
        self.answer_menu(Some(index))
    }

    /// Answers the menu with no item, so that the script goes on below it.
    pub fn choose_nothing(&mut self) -> Result<(), ChoiceError> {
        self.answer_menu(None)
    }

    /// Abandons whatever is running and goes on at a node, a file or a label. The stage stays.
    /// Before the script has loaded, this is [`starting_at`](Self::starting_at).
    pub fn jump_to(&mut self, name: &str) -> Result<(), UnknownSection> {
        if self.state.has_started {
            self.state.vm.jump_to(name)?;
            self.state.jumped();
        } else {
            self.start = Some(name.to_owned());
        }
        Ok(())
    }

    /// Goes back to its start, with an empty stage and no history. The variables stay, and the
    /// random numbers go on.
    pub fn restart(&mut self) {
        if self.state.has_started {
            self.go_to_start();
            self.state.jumped();
        }
    }

    /// Ends the script here, if it has started.
    pub fn stop(&mut self) {
        if self.state.has_started && self.wait() != ScriptWait::Finished {
            self.state.vm.stop();
            self.state.jumped();
        }
    }

    /// Stops the script with an error at the current line, as a host command may want to.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.state.vm.fail(message);
        self.state.jumped();
    }

    /// The lines and menus shown so far, oldest first, up to and including the current one.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = HistoryEntry<'_>> + ExactSizeIterator {
        self.state.vm.history()
    }

    /// Whether there is an earlier line or menu.
    pub fn can_roll_back(&self) -> bool {
        self.previous_entry().is_some()
    }

    /// Returns to the previous line or menu, and says whether there is one.
    pub fn roll_back(&mut self) -> bool {
        self.previous_entry()
            .is_some_and(|index| self.roll_back_to(index))
    }

    /// Returns to the entry of [`history`](Self::history) at `index`, with the variables, stage and
    /// random numbers as they were. Says whether there is such an entry.
    pub fn roll_back_to(&mut self, index: usize) -> bool {
        let exists = index < self.history().len();
        if exists {
            self.request(PendingRequest::RollBackTo(index));
        }
        exists
    }

    /// A save of where it is, with the `variables` that it uses. This works at every wait.
    pub fn save(&self, variables: &ScriptVariables) -> Result<ScriptSave, CannotSave> {
        match &self.state.request {
            Some(PendingRequest::Load(save)) => Ok(save.clone()),
            Some(PendingRequest::RollBackTo(_)) => Err(CannotSave::Busy),
            None if !self.state.has_started => Err(CannotSave::NotStarted),
            None => self.state.vm.save(variables),
        }
    }

    /// Goes on from `save` once the script has loaded, replacing all of its variables.
    /// [`ScriptResumed`](crate::ScriptResumed) tells how well the place was found.
    pub fn load(&mut self, save: ScriptSave) {
        self.request(PendingRequest::Load(save));
    }

    fn request(&mut self, request: PendingRequest) {
        self.state.request = Some(request);
        self.state.wake();
    }

    fn previous_entry(&self) -> Option<usize> {
        match self.state.request {
            Some(PendingRequest::Load(_)) => None,
            Some(PendingRequest::RollBackTo(index)) => index.checked_sub(1),
            None => self.state.vm.past_len().checked_sub(1),
        }
    }

    fn end_wait(&mut self, waits: &[ScriptWait]) {
        if waits.contains(&self.wait()) {
            self.state.vm.advance();
            self.state.status_changed();
            self.state.wake();
        }
    }

    fn answer_menu(&mut self, index: Option<usize>) -> Result<(), ChoiceError> {
        if self.wait() != ScriptWait::Menu {
            return Err(ChoiceError::NoMenu);
        }
        self.state.vm.choose(index)?;
        self.state.jumped();
        Ok(())
    }

    fn fail_once(&mut self, message: String) {
        if self.fault().is_none() {
            self.state.vm.fail(message);
            self.state.status_changed();
        }
    }

    fn go_to_start(&mut self) {
        let vm = &mut self.state.vm;
        vm.restart();
        if let Some(start) = &self.start
            && let Err(error) = vm.jump_to(start)
        {
            vm.stop();
            vm.fail(error.to_string());
        }
    }
}

impl RunnerState {
    fn apply_request(&mut self, variables: &mut ScriptVariables) -> Option<ResumePlace> {
        if !self.has_started {
            return None;
        }
        let place = match self.request.take()? {
            PendingRequest::Load(save) => self.vm.load(&save, variables),
            PendingRequest::RollBackTo(index) => {
                if !self.vm.roll_back_to(index, variables) {
                    return None;
                }
                ResumePlace::Exact
            }
        };
        self.status_changed();
        self.render();
        Some(place)
    }

    fn wake(&self) {
        if let Some(waker) = &self.waker {
            waker.wake();
        }
    }

    /// Notes that the VM has a new status.
    fn status_changed(&mut self) {
        self.is_reported = false;
        self.timer = None;
    }

    /// Notes that the app has sent the VM elsewhere.
    fn jumped(&mut self) {
        self.request = None;
        self.status_changed();
        self.render();
        self.wake();
    }

    fn render(&mut self) {
        self.line = self.vm.line();
        self.menu = self.vm.menu().collect();
    }
}
