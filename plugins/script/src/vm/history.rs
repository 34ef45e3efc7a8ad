//! Rollback: a checkpoint at each line and menu, and what the script did between them.

mod checkpoints;

use std::sync::Arc;

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::checkpoints::Checkpoints;
use super::{
    ScriptVm,
    line::ScriptLine,
    state::{MenuOption, VmState},
    status::{HostCall, VmStatus},
    variables::{Author, Change, ScriptVariables},
};
use crate::program::{Program, StatementId};

const DEFAULT_LIMIT: usize = 500;

/// The most commands that are kept for undoing between two checkpoints, which bounds a loop that
/// shows no line.
const MAX_UNDOABLE_COMMANDS: usize = 1000;

/// What the VM is doing in a [`VmState`].
#[derive(Debug, Clone)]
pub(crate) enum Activity {
    /// Shows the state's line.
    Line,
    Menu(Vec<MenuOption>),
    /// Works out this line or menu afresh, as an edit has changed it.
    Reevaluate(StatementId),
    Running,
    Finished,
}

impl Activity {
    /// Whether it is at a line or a menu, and so can be rolled back to.
    pub fn is_checkpoint(&self) -> bool {
        matches!(self, Self::Line | Self::Menu(_) | Self::Reevaluate(_))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Checkpoint {
    pub state: VmState,
    pub activity: Activity,
    pub chosen: Option<usize>,
    /// From this checkpoint up to the next.
    pub changes: SmallVec<[Change; 2]>,
    /// Likewise.
    pub deeds: Deeds,
}

/// The host commands that a script has run.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum Deeds {
    /// The host can undo these, which are in the order that they ran.
    Undoable(Vec<HostCall>),
    /// One of them cannot be undone.
    Final,
}

impl Default for Deeds {
    fn default() -> Self {
        Self::Undoable(Vec::new())
    }
}

impl Deeds {
    pub fn is_empty(&self) -> bool {
        self.to_undo().is_some_and(<[_]>::is_empty)
    }

    pub fn add(&mut self, later: Self) {
        match (&mut *self, later) {
            (Self::Undoable(calls), Self::Undoable(later))
                if calls.len() + later.len() <= MAX_UNDOABLE_COMMANDS =>
            {
                calls.extend(later);
            }
            _ => *self = Self::Final,
        }
    }

    fn to_undo(&self) -> Option<&[HostCall]> {
        match self {
            Self::Undoable(calls) => Some(calls),
            Self::Final => None,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct History {
    pub checkpoints: Checkpoints,
    pub limit: usize,
    /// Of the changes.
    pub author: Author,
}

impl Default for History {
    fn default() -> Self {
        Self {
            checkpoints: Checkpoints::default(),
            limit: DEFAULT_LIMIT,
            author: Author::unique(),
        }
    }
}

impl History {
    pub fn clear(&mut self) {
        self.checkpoints = Checkpoints::default();
    }

    #[inline]
    pub fn push(&mut self, checkpoint: impl FnOnce() -> Checkpoint) {
        if self.limit > 0 {
            if self.checkpoints.len() == self.limit {
                self.checkpoints.drop_front();
            }
            self.checkpoints.push_back(checkpoint());
        }
    }

    pub fn record_choice(&mut self, index: usize) {
        if let Some(menu) = self.checkpoints.back_mut() {
            menu.chosen = Some(index);
        }
    }

    pub fn record_deeds(&mut self, deeds: Deeds) {
        if let Some(last) = self.checkpoints.back_mut() {
            last.deeds.add(deeds);
        }
    }

    /// The commands that have run since the checkpoint at `index` and can be undone, latest first.
    pub fn commands_since(&self, index: usize) -> impl Iterator<Item = &HostCall> {
        let since = self.checkpoints.tail(index).rev();
        let calls = since.filter_map(|checkpoint| checkpoint.deeds.to_undo());
        calls.flat_map(|calls| calls.iter().rev())
    }

    /// Files what has happened to the variables under the last checkpoint.
    #[inline]
    pub fn record_changes(&mut self, variables: &mut ScriptVariables) {
        let author = self.author;
        let Some(Checkpoint { changes, .. }) = self.checkpoints.back_mut() else {
            return variables.take_changes(author, drop);
        };
        variables.take_changes(author, |change| changes.push(change));
        // Only a variable's first change matters, which bounds a loop that shows no line.
        if changes.len() > 2 * variables.count() {
            let mut seen = HashSet::<Arc<str>>::default();
            changes.retain(|change| {
                variables.can_undo(author, change) && seen.insert(change.name.clone())
            });
        }
    }
}

/// A line or menu that the reader has seen.
#[derive(Debug, Clone, Copy)]
pub struct HistoryEntry<'a> {
    vm: &'a ScriptVm,
    checkpoint: &'a Checkpoint,
}

impl HistoryEntry<'_> {
    /// The line, or the item that was chosen. `None` for a menu that has no answer yet, and for
    /// what has been edited since so that it must be worked out again.
    pub fn line(&self) -> Option<ScriptLine> {
        let line = match &self.checkpoint.activity {
            Activity::Line => self.checkpoint.state.line.as_ref()?,
            Activity::Menu(options) => &options.get(self.checkpoint.chosen?)?.line,
            _ => return None,
        };
        Some(self.vm.render(line))
    }

    /// Whether it is a menu.
    pub fn is_choice(&self) -> bool {
        match self.checkpoint.activity {
            Activity::Reevaluate(statement) => self.vm.program.statement(statement).text.is_none(),
            ref activity => matches!(activity, Activity::Menu(_)),
        }
    }
}

impl ScriptVm {
    /// Sets how many lines and menus it remembers, 500 by default. With 0 there is no rollback.
    pub fn set_history_limit(&mut self, limit: usize) {
        let checkpoints = &mut self.history.checkpoints;
        while checkpoints.len() > limit {
            checkpoints.drop_front();
        }
        self.history.limit = limit;
    }

    /// The lines and menus shown so far, oldest first, up to and including the current one.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = HistoryEntry<'_>> + ExactSizeIterator {
        self.history
            .checkpoints
            .iter()
            .map(|checkpoint| HistoryEntry {
                vm: self,
                checkpoint,
            })
    }

    /// Keeps any rollback from passing the command that it is waiting on. Call it when you carry
    /// out one that cannot be taken back.
    pub fn block_roll_back(&mut self) {
        if let VmStatus::Command(_) = self.status {
            self.history.record_deeds(Deeds::Final);
        }
    }

    /// Whether [`history`](Self::history) has an entry at `index`, and nothing has
    /// [blocked](Self::block_roll_back) the way back to it.
    pub fn can_roll_back_to(&self, index: usize) -> bool {
        let checkpoints = &self.history.checkpoints;
        let is_open = |checkpoint: &Checkpoint| checkpoint.deeds != Deeds::Final;
        index < checkpoints.len() && checkpoints.tail(index).rev().all(is_open)
    }

    /// Returns to the entry of [`history`](Self::history) at `index` if it
    /// [can](Self::can_roll_back_to), and says so.
    ///
    /// The stage, the random numbers and the variables are as they were, but for any variable that
    /// the host or another script has written since.
    pub fn roll_back_to(&mut self, index: usize, variables: &mut ScriptVariables) -> bool {
        if !self.can_roll_back_to(index) {
            return false;
        }
        let checkpoints = &mut self.history.checkpoints;
        let target = loop {
            let last = checkpoints.pop_back().expect("the index is in range");
            variables.undo(self.history.author, &last.changes);
            if checkpoints.len() == index {
                break last;
            }
        };
        self.enter(target.state, target.activity, variables);
        true
    }

    /// How many entries of the history lie before the current line, menu or other wait.
    pub(crate) fn past_len(&self) -> usize {
        let is_at_last = matches!(self.status, VmStatus::Line | VmStatus::Menu);
        self.history
            .checkpoints
            .len()
            .saturating_sub(is_at_last.into())
    }

    /// Takes up an earlier or a saved state, whose variables are in place.
    pub(crate) fn enter(
        &mut self,
        state: VmState,
        activity: Activity,
        variables: &mut ScriptVariables,
    ) {
        self.interpreter.clear();
        self.interpreter.state = state;
        self.renumber_choices(variables);
        self.history.record_changes(variables);
        self.reset_loop_guard();
        if let Activity::Menu(options) = &activity {
            self.interpreter.options.clone_from(options);
        }
        match activity {
            Activity::Line | Activity::Menu(_) => {
                self.interpreter.is_past_instruction = true;
                self.begin_wait(activity);
            }
            Activity::Reevaluate(_) | Activity::Running => self.status = VmStatus::Ready,
            Activity::Finished => self.status = VmStatus::Finished,
        }
    }

    /// Begins to wait at a line or a menu.
    #[inline]
    pub(crate) fn begin_wait(&mut self, activity: Activity) {
        self.status = if matches!(activity, Activity::Line) {
            VmStatus::Line
        } else {
            VmStatus::Menu
        };
        self.history.push(|| Checkpoint {
            state: self.interpreter.state.clone(),
            activity,
            chosen: None,
            changes: SmallVec::new(),
            deeds: Deeds::default(),
        });
    }

    /// Gives each variable that holds the number of a menu item the number that the item has now.
    fn renumber_choices(&mut self, variables: &mut ScriptVariables) {
        let mut variables = variables.bind(&self.program);
        for choice in &mut Arc::make_mut(&mut self.interpreter.state.shared).choices {
            let number = choice
                .item
                .map_or(0.0, |item| item_number(&self.program, item));
            if number != choice.number
                && variables.get(choice.variable).as_number() == Some(choice.number)
            {
                variables.set(choice.variable, number.into());
            }
            choice.number = number;
        }
    }
}

/// The position of an item in its menu, from 1.
pub(crate) fn item_number(program: &Program, item: StatementId) -> f64 {
    program
        .children(program.block_of(item))
        .take_while(|&other| other <= item)
        .count() as f64
}
