//! The component that runs a script.
//!
//! The [`scheduler`] knows which runners have something to do, and [`update`] runs each of those.
//! [`resuming`] loads and rolls back one script. A [`record`] is all of a runner, for a scene or
//! for the [`save_part`] of a whole game. A [`snapshot`] is an exact copy.

mod assets;
mod calls;
mod debug;
mod handlers;
mod lifecycle;
mod record;
mod resuming;
mod save_part;
mod scheduler;
mod snapshot;
mod timing;
mod update;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::SaveAppExt;
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    assets::{is_any_loading, wake_for_assets},
    scheduler::{Scheduler, note_hold, request_wake},
    update::run_scripts,
};
use self::{
    calls::Calls,
    record::{AssetSources, SavedProgress},
    resuming::Resumption,
    timing::Timing,
};
use super::{events::ResumeCause, script::Script};
use crate::{
    compile::Compiled,
    program::Program,
    save::{ResumePlace, ScriptSave},
    source::ScriptDiagnostic,
    stage::{StageState, StageTransition},
    translation::StringTable,
    vm::{
        ChoiceError, MenuItem, Saliency, ScriptFault, ScriptLine, ScriptVariables, ScriptVm,
        UnknownSection, VmStatus,
    },
};

const DEFAULT_BUDGET: u32 = 100_000;

pub(super) fn runner_plugin(app: &mut App) {
    app.register_type::<(AwaitsSounds, ScriptRunner)>()
        .init_resource::<lifecycle::ReplacedCalls>()
        .add_save_part::<save_part::SavedScripts>()
        .add_observer(calls::finish_on_event)
        .add_observer(lifecycle::hold_disabled_runner)
        .add_observer(lifecycle::release_enabled_runner)
        .add_observer(save_part::announce_restored);
}

/// Runs a [`Script`] until it has to wait, each time that [`ScriptPlugin`](crate::ScriptPlugin)'s
/// schedule runs.
///
/// Observe [`LineShown`](crate::LineShown) and [`MenuShown`](crate::MenuShown), or read
/// [`line`](Self::line) and [`menu`](Self::menu), and answer with [`advance`](Self::advance) and
/// [`choose`](Self::choose). The script goes on at the next
/// [`ScriptSystems::Run`](crate::ScriptSystems::Run). A waiting runner is not looked at, and a
/// disabled one stands still. Runners take their turns in the order that they were inserted.
///
/// It is saved and rewound with the game, and can be copied and written to a scene file.
#[derive(Component, Reflect, Debug)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Serialize, Deserialize)]
#[require(ScriptVariables)]
#[component(
    on_insert = lifecycle::schedule_new_runner,
    on_discard = lifecycle::keep_calls,
    on_remove = lifecycle::drop_calls
)]
pub struct ScriptRunner {
    script: Handle<Script>,
    translation: Option<Handle<StringTable>>,
    start: Option<String>,
    source_language: Option<String>,
    budget: u32,
    line_duration: Option<Duration>,
    /// Until it is, it takes a seed from the game when it is inserted.
    is_seeded: bool,
    state: RunnerState,
}

/// The copy goes on from the same place, as one from a scene does.
impl Clone for ScriptRunner {
    fn clone(&self) -> Self {
        let mut copy = self.copy();
        if copy.state.has_started {
            copy.state.resumed(ResumePlace::Exact, ResumeCause::Restore);
        }
        copy
    }
}

#[derive(Debug, Clone, Default)]
struct RunnerState {
    vm: ScriptVm,
    has_started: bool,
    /// The version of the asset that was last applied, or refused for its errors.
    compiled: Option<Arc<Compiled>>,
    errors: Vec<ScriptDiagnostic>,
    sources: AssetSources,
    /// Where it starts once the script is there, if it comes from a record.
    saved: Option<Box<SavedProgress>>,
    /// A load or a rollback needs the variables, so it waits for the runner's update.
    request: Option<PendingRequest>,
    /// One that the world has yet to be told of.
    resumption: Option<Resumption>,
    /// The item that was chosen since its last update, for the timeline.
    chosen: Option<ScriptLine>,
    /// Whether the world has been told of the VM's present status.
    is_reported: bool,
    timing: Timing,
    calls: Calls,
    line: Option<ScriptLine>,
    menu: Vec<MenuItem>,
}

#[derive(Serialize, Deserialize, Debug, Clone)]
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
    /// The end of a [`ScriptRunner::command`].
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
        Self {
            script,
            translation: None,
            start: None,
            source_language: None,
            budget: DEFAULT_BUDGET,
            line_duration: None,
            is_seeded: false,
            state: RunnerState::default(),
        }
    }

    /// Starts at a node, a file or a label instead.
    #[must_use]
    pub fn starting_at(mut self, name: impl Into<String>) -> Self {
        self.start = Some(name.into());
        self
    }

    /// Seeds the random numbers, so that every run is the same. By default each runner gets a new
    /// seed, and those differ from run to run, except under rollback networking. A save holds its
    /// own random numbers, whatever the seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.vm.seed(seed);
        self.is_seeded = true;
        self
    }

    /// Goes on from each line by itself after this much game time, in any language.
    /// [`advance`](Self::advance) still goes on sooner, and a menu still waits for its answer.
    #[must_use]
    pub fn with_line_duration(mut self, duration: Duration) -> Self {
        self.line_duration = Some(duration);
        self
    }

    /// Sets how many instructions it may run in one update, 100,000 by default.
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
        self.state.sources.table = None;
        self.state.timing.wake();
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

    /// The lines and menu items that may be shown within the next `steps` lines or menus, so that
    /// their voices can be loaded ahead. See [`ScriptVm::upcoming_lines`].
    pub fn upcoming_lines(&self, steps: usize) -> Vec<ScriptLine> {
        self.state.vm.upcoming_lines(steps)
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

    /// How far a timed wait or a transition has come, from 0 to 1. It moves on between ticks, so
    /// it is for drawing.
    pub fn wait_progress(&self, time: &Time<Virtual>) -> Option<f32> {
        self.state.timing.progress(time.elapsed())
    }

    /// What was left of a timed wait or a transition when scripts last ran.
    pub fn wait_remaining(&self) -> Option<Duration> {
        self.state.timing.remaining()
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
            self.state.forget_saved();
        }
        Ok(())
    }

    /// Goes back to its start, with an empty stage and no history. The variables stay, and the
    /// random numbers go on.
    pub fn restart(&mut self) {
        if self.state.has_started {
            self.go_to_start();
            self.state.jumped();
        } else {
            self.state.forget_saved();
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

    /// The sound that it has requested, and waits for.
    #[cfg(feature = "audio")]
    pub(crate) fn awaited_sound(&self) -> Option<&str> {
        match self.state.vm.status() {
            VmStatus::Sound(name) if self.state.is_reported => Some(name),
            _ => None,
        }
    }

    /// Unlike a clone, it does not know that it is a copy.
    fn copy(&self) -> Self {
        Self {
            script: self.script.clone(),
            translation: self.translation.clone(),
            start: self.start.clone(),
            source_language: self.source_language.clone(),
            state: self.state.clone(),
            ..*self
        }
    }

    fn end_wait(&mut self, waits: &[ScriptWait]) {
        if waits.contains(&self.wait()) {
            self.state.vm.advance();
            self.state.status_changed();
            self.state.timing.wake();
        }
    }

    fn answer_menu(&mut self, index: Option<usize>) -> Result<(), ChoiceError> {
        if self.wait() != ScriptWait::Menu {
            return Err(ChoiceError::NoMenu);
        }
        self.state.vm.choose(index)?;
        self.state.chosen = index.map(|index| self.state.menu.swap_remove(index).line);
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
    /// Whether its status is one that a load does not announce a second time.
    fn is_at_news(&self) -> bool {
        matches!(
            self.vm.status(),
            VmStatus::Line | VmStatus::Menu | VmStatus::Finished | VmStatus::Failed(_)
        )
    }

    /// Notes that the VM has a new status.
    fn status_changed(&mut self) {
        self.is_reported = false;
        self.timing.clear_wait();
    }

    /// Notes that the app has sent the VM elsewhere.
    fn jumped(&mut self) {
        self.request = None;
        self.calls.abandon();
        self.status_changed();
        self.render();
        self.timing.wake();
    }

    fn forget_saved(&mut self) {
        if self.saved.take().is_some() {
            self.jumped();
        }
    }

    fn render(&mut self) {
        self.line = self.vm.line();
        self.menu = self.vm.menu().collect();
    }
}
