//! Taking up a save, or the running script, in a program that may have been edited.

use std::{mem, sync::Arc};

use bevy::platform::collections::HashMap;

use super::{
    CannotSave, PlaceId, Position, SaveData, SavedOption, SavedState, ScriptSave, item_fingerprint,
    locate::{Found, Locator},
    resume_place::ResumePlace,
};
use crate::{
    diff::{EntryId, Matching},
    program::{Address, Block, Program, StatementId, StatementKind},
    text::RawLine,
    value::ScriptValue,
    vm::{
        Activity, Checkpoint, MenuOption, NumberedChoice, ScriptVariables, ScriptVm, SharedState,
        VmState, VmStatus, item_number,
    },
};

impl ScriptVm {
    /// Goes on from `save`, replacing all of `variables`, and says how well its place was found.
    pub fn load(&mut self, save: &ScriptSave, variables: &mut ScriptVariables) -> ResumePlace {
        let (contents, program) = (&save.0, self.program.clone());
        let matching = Matching::new(contents.outline(), &program.outline().outline);
        let is_guessed =
            variables.restore(&contents.variables, &contents.scripts, &matching, &program);
        let place = self.restore_states(contents, &matching, variables);
        place.with_guess(is_guessed)
    }

    /// Goes on in an edited `program`, and says how well the place was found. A timed wait, a
    /// transition or a host command that is under way is not disturbed.
    ///
    /// In the middle of a statement it changes nothing: [`run`](Self::run) it and try again.
    pub fn reload(
        &mut self,
        program: Arc<Program>,
        variables: &mut ScriptVariables,
    ) -> Result<ResumePlace, CannotSave> {
        let contents = self.describe(variables, usize::MAX, true)?;
        let status = mem::replace(&mut self.status, VmStatus::Finished);
        let old = mem::replace(&mut self.program, program.clone());
        let matching = Matching::new(&old.outline().outline, &program.outline().outline);
        let is_guessed = variables.follow_edit(&old, &matching, &program);
        let place = self.restore_states(&contents, &matching, variables);
        if matches!(contents.now.at, Position::After(_)) && place < ResumePlace::Nearby {
            self.interpreter.is_past_instruction = true;
            self.status = status;
        }
        Ok(place.with_guess(is_guessed))
    }

    fn restore_states(
        &mut self,
        contents: &SaveData,
        matching: &Matching,
        variables: &mut ScriptVariables,
    ) -> ResumePlace {
        variables.take_changes(|_, _| {});
        let program = self.program.clone();
        let mut reader = StateReader {
            program: &program,
            locator: Locator {
                program: &program,
                matching,
            },
            places: &contents.places,
            found: HashMap::default(),
        };
        let now = reader.state(&contents.now);
        // A rollback gives no warning, so it may be approximate only if this resume is.
        let is_warned = now
            .as_ref()
            .is_none_or(|(.., place)| place.is_approximate());
        self.history.clear();
        for past in &contents.history {
            let changes = past.changes.iter().cloned();
            match reader.state(&past.state) {
                Some((
                    state,
                    activity @ (Activity::Line | Activity::Menu(_) | Activity::Reevaluate(_)),
                    place,
                )) if is_warned || !place.is_approximate() => {
                    let chosen = chosen_now(&program, &past.state.at, past.chosen, &activity);
                    self.history.push(|| Checkpoint {
                        state,
                        activity,
                        chosen,
                        changes: changes.collect(),
                    });
                }
                _ => {
                    if let Some(earlier) = self.history.checkpoints.back_mut() {
                        earlier.changes.extend(changes);
                    }
                }
            }
        }

        if let Some((state, activity, place)) = now {
            self.enter(state, activity, variables);
            return place;
        }
        let last = self.history.checkpoints.len().checked_sub(1);
        if last.is_some_and(|last| self.roll_back_to(last, variables)) {
            return ResumePlace::Earlier;
        }
        self.interpreter.state.random = contents.now.random.clone();
        self.restart();
        ResumePlace::Restarted
    }
}

/// The index that the chosen item has now.
fn chosen_now(
    program: &Program,
    then: &Position,
    chosen: Option<usize>,
    now: &Activity,
) -> Option<usize> {
    let (Position::Menu(_, saved), Activity::Menu(options)) = (then, now) else {
        return None;
    };
    let source = saved.get(chosen?)?.source;
    let item = |option: &MenuOption| program.text(option.line.text).statement;
    options
        .iter()
        .position(|option| item_fingerprint(program, item(option)) == source)
}

struct StateReader<'a> {
    program: &'a Program,
    locator: Locator<'a>,
    places: &'a [EntryId],
    found: HashMap<PlaceId, Found>,
}

impl StateReader<'_> {
    fn locate(&mut self, anchor: PlaceId) -> Found {
        let found = self.found.entry(anchor);
        *found.or_insert_with(|| self.locator.locate(self.places[anchor]))
    }

    /// `None` if its place is gone, with all that was around it.
    fn state(&mut self, saved: &SavedState) -> Option<(VmState, Activity, ResumePlace)> {
        let mut place = ResumePlace::Exact;
        let choices = self.choices(saved, &mut place);
        let message = saved.message.as_ref();
        let message = message.and_then(|(line, values)| self.line(*line, values));
        let (address, activity) = self.position(&saved.at, message.as_ref(), &mut place)?;
        let calls = saved.calls.iter().filter_map(|call| {
            let mut call_place = ResumePlace::Exact;
            let found = self.position(call, None, &mut call_place);
            // The reader does not see a call's words, but does see what follows its return.
            if found.is_none() {
                place = ResumePlace::Nearby;
            } else if call_place > ResumePlace::Reworded {
                place = place.max(call_place);
            }
            found
                .filter(|(_, activity)| matches!(activity, Activity::Running))
                .map(|(address, _)| address)
        });
        let state = VmState {
            address,
            calls: calls.collect(),
            random: saved.random.clone(),
            line: message,
            shared: Arc::new(SharedState {
                stage: saved.stage.clone(),
                choices,
            }),
        };
        Some((state, activity, place))
    }

    fn position(
        &mut self,
        position: &Position,
        message: Option<&RawLine>,
        place: &mut ResumePlace,
    ) -> Option<(Address, Activity)> {
        let Some(anchor) = position.anchor() else {
            return Some((Address::default(), Activity::Finished));
        };
        let index = match self.locate(anchor) {
            Found::Same(statement, how) => {
                *place = how.max(*place);
                statement
            }
            Found::Near { address, .. } => {
                *place = ResumePlace::Nearby;
                return Some((address, Activity::Running));
            }
            Found::Lost => return None,
        };
        let statement = self.program.statement(index);
        Some(match (position, statement.kind) {
            // Only a damaged save waits at one of these.
            (_, StatementKind::Item | StatementKind::Branch) => return None,
            (Position::After(_), _) => (statement.end, Activity::Running),
            (Position::Line(_), StatementKind::Line)
                if message.is_some_and(|m| statement.text == Some(m.text)) =>
            {
                (statement.end, Activity::Line)
            }
            (Position::Line(_) | Position::Reevaluate(_), StatementKind::Line) => {
                (statement.body, Activity::Reevaluate(index))
            }
            (Position::Menu(_, options), StatementKind::Menu) => (self.options(index, options))
                .map_or((statement.start, Activity::Reevaluate(index)), |options| {
                    (statement.body, Activity::Menu(options))
                }),
            (Position::Reevaluate(_), StatementKind::Menu) => {
                (statement.start, Activity::Reevaluate(index))
            }
            _ => (statement.start, Activity::Running),
        })
    }

    /// The saved values are kept, so that dice are not rolled again, unless other ones are asked for now.
    fn line(&mut self, anchor: PlaceId, values: &[ScriptValue]) -> Option<RawLine> {
        let Found::Same(line, _) = self.locate(anchor) else {
            return None;
        };
        let text = self.program.statement(line).text?;
        let source = &self.locator.matching.old.entry(self.places[anchor]).text;
        let is_verbatim = values.is_empty() && self.program.text(text).values == 0;
        (is_verbatim || braced(source).eq(braced(self.program.source_of(line)))).then(|| RawLine {
            text,
            values: values.into(),
        })
    }

    /// The saved offers in the menu's present order, if it has just those items still.
    fn options(&self, menu: StatementId, saved: &[SavedOption]) -> Option<Vec<MenuOption>> {
        let mut by_source = HashMap::<u64, Vec<&SavedOption>>::default();
        for option in saved.iter().rev() {
            by_source.entry(option.source).or_default().push(option);
        }
        let options = self.program.children(Block::Statement(menu)).map(|item| {
            let saved = by_source
                .get_mut(&item_fingerprint(self.program, item))?
                .pop()?;
            Some(MenuOption {
                line: RawLine {
                    text: self.program.statement(item).text?,
                    values: saved.values.as_slice().into(),
                },
                is_available: saved.available,
            })
        });
        options
            .collect::<Option<Vec<_>>>()
            .filter(|options| options.len() == saved.len())
    }

    fn choices(&mut self, saved: &SavedState, place: &mut ResumePlace) -> Vec<NumberedChoice> {
        let variables = &self.program.variables;
        let choices = saved.choices.iter().filter_map(|choice| {
            let (variable, _) = variables
                .iter_with_ids()
                .find(|(_, variable)| variable.name == choice.variable)?;
            let (item, is_approximate) = match choice.item.map(|item| self.locate(item)) {
                Some(Found::Same(item, how)) => {
                    let is_renumbered = item_number(self.program, item) != choice.number;
                    (Some(item), how.is_approximate() && is_renumbered)
                }
                Some(Found::Near {
                    replacement: Some(item),
                    ..
                }) => (Some(item), true),
                // The number would now stand for another item.
                None
                | Some(Found::Near {
                    is_in_same_block: true,
                    ..
                }) => (None, choice.number != 0.0),
                Some(_) => return None,
            };
            if is_approximate {
                *place = ResumePlace::Nearby;
            }
            Some(NumberedChoice {
                variable,
                number: choice.number,
                item,
            })
        });
        choices.collect()
    }
}

fn braced(source: &str) -> impl Iterator<Item = &str> {
    source
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next())
}
