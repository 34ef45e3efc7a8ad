//! Making a save.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;

use super::{
    CannotSave, ScriptSave,
    format::{
        PlaceId, Position, SaveData, SavedCheckpoint, SavedChoice, SavedOption, SavedState,
        SavedWait, item_fingerprint,
    },
};
use crate::{
    diff::EntryId,
    program::{Address, Program, StatementId, StatementKind},
    vm::{Activity, Change, CounterTable, ScriptVariables, ScriptVm, VmState, VmStatus},
};

/// How many earlier lines and menus a save keeps, to roll back to after loading.
const SAVED_HISTORY: usize = 20;

impl ScriptVm {
    /// A save of where it is. This works at every wait but that for a function.
    pub fn save(&self, variables: &ScriptVariables) -> Result<ScriptSave, CannotSave> {
        let mut data = self.capture(Some(variables), SAVED_HISTORY)?;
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
            .extend(variables.counter_tables_except(Some(&self.program)));
        Ok(ScriptSave(Box::new(data)))
    }

    /// A save with the whole history, and without the variables, which are stored apart.
    pub(crate) fn save_progress(
        &self,
        variables: Option<&ScriptVariables>,
    ) -> Result<ScriptSave, CannotSave> {
        let mut data = self.capture(variables, usize::MAX)?;
        data.scripts = vec![CounterTable::empty(&self.program).pruned(&mut data.places)];
        Ok(ScriptSave(Box::new(data)))
    }

    /// The current state and the last `history_len` checkpoints, with their places in the program's
    /// whole outline. It leaves out the changes that can no longer be undone.
    pub(super) fn capture(
        &self,
        variables: Option<&ScriptVariables>,
        history_len: usize,
    ) -> Result<SaveData, CannotSave> {
        let mut writer = StateWriter {
            program: &self.program,
            places: Vec::new(),
            ids: HashMap::default(),
        };
        let position = self.position(&mut writer).ok_or(CannotSave::Busy)?;
        let current = writer.state(&self.interpreter.state, position);

        let checkpoints = &self.history.checkpoints;
        let past = self.past_len();
        // Even without the variables, a later change shows that somebody else came between.
        let changes = checkpoints
            .iter()
            .flat_map(|checkpoint| &checkpoint.changes);
        let latest: HashMap<_, _> = changes.map(|it| (&it.name, it.handovers)).collect();
        let can_undo = |change: &&Change| match variables {
            Some(variables) => variables.can_undo(self.history.author, change),
            None => latest[&change.name] == change.handovers,
        };
        let mut history = Vec::new();
        for checkpoint in checkpoints.range(past.saturating_sub(history_len)..past) {
            let position = writer.activity(&checkpoint.state, &checkpoint.activity);
            history.push(SavedCheckpoint {
                state: writer.state(&checkpoint.state, position),
                chosen: checkpoint.chosen,
                changes: checkpoint
                    .changes
                    .iter()
                    .filter(can_undo)
                    .map(Change::to_saved)
                    .collect(),
                deeds: checkpoint.deeds.clone(),
            });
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

    fn position(&self, writer: &mut StateWriter) -> Option<Position> {
        let state = &self.interpreter.state;
        Some(match self.status {
            VmStatus::Finished => Position::Finished,
            VmStatus::Line => writer.activity(state, &Activity::Line),
            VmStatus::Menu => {
                writer.activity(state, &Activity::Menu(self.interpreter.options.clone()))
            }
            VmStatus::Ready | VmStatus::Paused
                if self.interpreter.is_between_statements(&self.program) =>
            {
                writer.before(self.statement()?)
            }
            VmStatus::Ready | VmStatus::Paused if self.interpreter.is_at_rest() => {
                writer.boundary(state.address)?
            }
            VmStatus::Ready | VmStatus::Paused | VmStatus::Function(_) => return None,
            VmStatus::Failed(_) => self
                .statement()
                .map_or(Position::Finished, |failed| writer.before(failed)),
            _ => {
                let place = writer.place_of(self.statement()?);
                match SavedWait::of(&self.status) {
                    Some(wait) => Position::During(place, Box::new(wait)),
                    None => Position::After(place),
                }
            }
        })
    }
}

struct StateWriter<'a> {
    program: &'a Program,
    places: Vec<EntryId>,
    ids: HashMap<EntryId, PlaceId>,
}

impl StateWriter<'_> {
    fn place_of(&mut self, statement: StatementId) -> PlaceId {
        self.place_of_entry(self.program.outline().entry_of(statement))
    }

    fn place_of_entry(&mut self, entry: EntryId) -> PlaceId {
        *self.ids.entry(entry).or_insert_with(|| {
            self.places.push(entry);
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

    /// That is after a call, unless an edit has removed the call.
    fn return_point(&mut self, address: Address) -> Option<Position> {
        let program = self.program;
        let before = address
            .checked_previous()
            .and_then(|last| program.statement_at(last));
        if let Some(call) = before.filter(|&call| program.statement(call).end == address) {
            return Some(Position::After(self.place_of(call)));
        }
        match program.statement_starting_at(address) {
            Some(next) => Some(self.before(next)),
            None => self.boundary(address),
        }
    }

    /// An `address` at which no statement begins, but which an answer or a jump leads to.
    fn boundary(&mut self, address: Address) -> Option<Position> {
        let program = self.program;
        let id = program.section_at(address);
        if address == program.section(id).address {
            let place = self.place_of_entry(program.outline().entry_of_section(id));
            return Some(Position::Within(place));
        }
        let near = [address.previous(), address];
        let near = near.into_iter().filter_map(|it| program.statement_at(it));
        near.flat_map(|inner| program.ancestors(inner))
            .find_map(|id| {
                let statement = program.statement(id);
                let is_alternative = statement.kind.is_alternative();
                let is_entered = is_alternative || statement.kind == StatementKind::Menu;
                if is_entered && statement.body == address {
                    Some(Position::Within(self.place_of(id)))
                } else if !is_alternative && statement.end == address {
                    Some(Position::After(self.place_of(id)))
                } else {
                    None
                }
            })
    }

    fn before(&mut self, statement: StatementId) -> Position {
        Position::Before(self.place_of(self.program.whole_of(statement)))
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
