//! Making a save.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;

use super::{
    CannotSave, ScriptSave,
    format::{
        PlaceId, Position, SaveData, SavedCheckpoint, SavedChoice, SavedOption, SavedState,
        item_fingerprint,
    },
};
use crate::{
    diff::EntryId,
    program::{Address, Op, Program, StatementId},
    vm::{Activity, ScriptVariables, ScriptVm, VmState, VmStatus},
};

/// How many earlier lines and menus a save keeps, to roll back to after loading.
const SAVED_HISTORY: usize = 20;

/// What becomes of a timed wait or a host command that is under way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OngoingWait {
    /// It begins again, as after loading a save.
    Restarts,
    /// It goes on, as through a hot reload.
    Continues,
}

impl ScriptVm {
    /// A save of where it is. This works at every wait; a timed wait or a host command that is
    /// under way begins again on loading.
    pub fn save(&self, variables: &ScriptVariables) -> Result<ScriptSave, CannotSave> {
        let mut data = self.capture(variables, SAVED_HISTORY, OngoingWait::Restarts)?;
        data.preview = self
            .line()
            .map(|line| line.full_text().to_owned())
            .unwrap_or_default();
        data.variables = variables
            .assigned()
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let own = variables.counter_table(&self.program);
        data.scripts = vec![own.pruned(&mut data.places)];
        data.scripts
            .extend(variables.other_counter_tables(&self.program));
        Ok(ScriptSave(Box::new(data)))
    }

    /// The current state and the last `history_len` checkpoints, with their places in the program's
    /// whole outline.
    pub(super) fn capture(
        &self,
        variables: &ScriptVariables,
        history_len: usize,
        wait: OngoingWait,
    ) -> Result<SaveData, CannotSave> {
        let mut writer = StateWriter {
            program: &self.program,
            places: Vec::new(),
            ids: HashMap::default(),
        };
        let position = self.position(&mut writer, wait).ok_or(CannotSave::Busy)?;
        let current = writer.state(&self.interpreter.state, position);

        let checkpoints = &self.history.checkpoints;
        let past = self.past_len();
        let mut history = Vec::new();
        for checkpoint in checkpoints.range(past.saturating_sub(history_len)..past) {
            let position = writer.activity(&checkpoint.state, &checkpoint.activity);
            history.push(SavedCheckpoint {
                state: writer.state(&checkpoint.state, position),
                chosen: checkpoint.chosen,
                changes: checkpoint.changes.to_vec(),
            });
        }
        if let Some(last) = history.last_mut() {
            let at_current = checkpoints
                .range(past..)
                .flat_map(|current| current.changes.clone());
            last.changes.extend(at_current.chain(variables.changes()));
        }
        Ok(SaveData {
            preview: String::new(),
            variables: BTreeMap::new(),
            current,
            history,
            anchors: Vec::new(),
            places: writer.places,
            scripts: Vec::new(),
        })
    }

    fn position(&self, writer: &mut StateWriter, wait: OngoingWait) -> Option<Position> {
        let state = &self.interpreter.state;
        Some(match self.status {
            VmStatus::Finished => Position::Finished,
            VmStatus::Line => writer.activity(state, &Activity::Line),
            VmStatus::Menu => {
                writer.activity(state, &Activity::Menu(self.interpreter.options.clone()))
            }
            VmStatus::Function(_) => return None,
            VmStatus::Ready if !self.interpreter.is_between_statements(&self.program) => {
                return None;
            }
            VmStatus::Ready | VmStatus::Paused | VmStatus::Failed(_) => {
                writer.before(self.statement()?)
            }
            VmStatus::Time(_) | VmStatus::Command(_) if wait == OngoingWait::Restarts => {
                writer.before(self.statement()?)
            }
            _ => Position::After(writer.place_of(self.statement()?)),
        })
    }
}

struct StateWriter<'a> {
    program: &'a Program,
    places: Vec<EntryId>,
    ids: HashMap<StatementId, PlaceId>,
}

impl StateWriter<'_> {
    fn place_of(&mut self, statement: StatementId) -> PlaceId {
        *self.ids.entry(statement).or_insert_with(|| {
            self.places.push(self.program.outline().entry_of(statement));
            PlaceId(self.places.len() - 1)
        })
    }

    fn activity(&mut self, state: &VmState, activity: &Activity) -> Position {
        let program = self.program;
        let waiting = || {
            program
                .statement_at(state.address.previous())
                .expect("only statements wait")
        };
        match activity {
            Activity::Line => Position::Line(self.place_of(waiting())),
            Activity::Menu(options) => {
                let options = options.iter().map(|option| SavedOption {
                    fingerprint: item_fingerprint(
                        program,
                        program.text(option.line.text).statement,
                    ),
                    values: option.line.values.to_vec(),
                    is_available: option.is_available,
                });
                Position::Menu(self.place_of(waiting()), options.collect())
            }
            Activity::Reevaluate(statement) => Position::Reevaluate(self.place_of(*statement)),
            Activity::Running | Activity::Finished => Position::Finished,
        }
    }

    /// That is after a call, unless an edit has removed the call. `None` if nothing is left to run
    /// there.
    fn return_point(&mut self, mut address: Address) -> Option<Position> {
        let program = self.program;
        let before = address
            .checked_previous()
            .and_then(|last| program.statement_at(last));
        if let Some(call) = before.filter(|&call| program.statement(call).end == address) {
            return Some(Position::After(self.place_of(call)));
        }
        while program.statement_starting_at(address).is_none() {
            match program.code[address] {
                Op::Jump(past_block) if past_block > address => address = past_block,
                _ => return None,
            }
        }
        let next = program.statement_starting_at(address)?;
        Some(self.before(next))
    }

    /// An alternative cannot run without those before it, so its whole menu or fork does.
    fn before(&mut self, statement: StatementId) -> Position {
        let inner = self.program.statement(statement);
        let whole = inner.parent.filter(|_| inner.kind.is_alternative());
        Position::Before(self.place_of(whole.unwrap_or(statement)))
    }

    fn state(&mut self, state: &VmState, position: Position) -> SavedState {
        let program = self.program;
        let calls = state
            .calls
            .iter()
            .filter_map(|&address| self.return_point(address))
            .collect();
        let line = state.line.as_ref().map(|line| {
            let place = self.place_of(program.text(line.text).statement);
            (place, line.values.to_vec())
        });
        let choices = state.shared.choices.iter().map(|choice| SavedChoice {
            variable: program.variables[choice.variable].name.clone(),
            number: choice.number,
            item: choice.item.map(|item| self.place_of(item)),
        });
        SavedState {
            position,
            calls,
            random: state.random.clone(),
            line,
            stage: state.shared.stage.clone(),
            choices: choices.collect(),
        }
    }
}
