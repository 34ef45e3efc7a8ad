//! Turning the places of a saved state into addresses of the program as it is now.

use std::sync::Arc;

use bevy::platform::collections::HashMap;

use crate::{
    diff::{EntryId, Matching},
    program::{Address, Block, Program, StatementId, StatementKind},
    save::{
        format::{PlaceId, Position, SavedOption, SavedState, item_fingerprint},
        locate::{Found, Locator},
        resume_place::ResumePlace,
    },
    value::ScriptValue,
    vm::{Activity, MenuOption, NumberedChoice, RawLine, SharedState, VmState, item_number},
};

/// A saved state in the terms of the present program.
pub(super) struct RestoredState {
    pub state: VmState,
    pub activity: Activity,
    /// How well it was found.
    pub place: ResumePlace,
}

pub(super) struct StateReader<'a> {
    program: &'a Program,
    locator: Locator<'a>,
    places: &'a [EntryId],
    found: HashMap<PlaceId, Found>,
}

impl<'a> StateReader<'a> {
    pub fn new(program: &'a Program, matching: &'a Matching<'a>, places: &'a [EntryId]) -> Self {
        Self {
            program,
            locator: Locator { program, matching },
            places,
            found: HashMap::default(),
        }
    }

    fn locate(&mut self, place_id: PlaceId) -> Found {
        let found = self.found.entry(place_id);
        *found.or_insert_with(|| self.locator.locate(self.places[place_id.0]))
    }

    /// `None` if its place is gone, with all that was around it.
    pub fn state(&mut self, saved: &SavedState) -> Option<RestoredState> {
        let mut place = ResumePlace::Exact;
        let choices = self.choices(saved, &mut place);
        let line = saved
            .line
            .as_ref()
            .and_then(|(place_id, values)| self.line(*place_id, values));
        let (address, activity) = self.position(&saved.position, line.as_ref(), &mut place)?;
        let calls = saved
            .calls
            .iter()
            .filter_map(|call| self.return_address(call, &mut place))
            .collect();
        let state = VmState {
            address,
            calls,
            random: saved.random.clone(),
            line,
            shared: Arc::new(SharedState {
                stage: saved.stage.clone(),
                choices,
            }),
        };
        Some(RestoredState {
            state,
            activity,
            place,
        })
    }

    /// Where a call returns to, unless nothing is left to run there.
    fn return_address(&mut self, call: &Position, place: &mut ResumePlace) -> Option<Address> {
        let mut call_place = ResumePlace::Exact;
        let Some((address, activity)) = self.position(call, None, &mut call_place) else {
            *place = ResumePlace::Nearby;
            return None;
        };
        // The reader does not see a call's words, but does see what follows its return.
        if call_place > ResumePlace::Reworded {
            *place = call_place.max(*place);
        }
        matches!(activity, Activity::Running).then_some(address)
    }

    fn position(
        &mut self,
        position: &Position,
        line: Option<&RawLine>,
        place: &mut ResumePlace,
    ) -> Option<(Address, Activity)> {
        let Some(place_id) = position.place() else {
            return Some((Address::default(), Activity::Finished));
        };
        if let Some(top) = self.locator.section_top(self.places[place_id.0]) {
            return Some((top, Activity::Running));
        }
        let id = match self.locate(place_id) {
            Found::Same(statement, how) => {
                *place = how.max(*place);
                statement
            }
            // A wait or a command that was rewritten beyond recognition has still begun.
            Found::Near {
                replacement: Some(new),
                ..
            } if matches!(position, Position::During(..))
                && self.program.statement(new).kind == StatementKind::Action =>
            {
                *place = ResumePlace::Nearby;
                return Some((self.program.statement(new).end, Activity::Running));
            }
            Found::Near { address, .. } => {
                *place = ResumePlace::Nearby;
                return Some((address, Activity::Running));
            }
            Found::Lost => return None,
        };
        let statement = self.program.statement(id);
        Some(match (position, statement.kind) {
            (
                Position::Within(_),
                StatementKind::Menu | StatementKind::Item | StatementKind::Branch,
            ) => (statement.body, Activity::Running),
            // Only a damaged save waits at one of these.
            (_, StatementKind::Item | StatementKind::Branch) => return None,
            (Position::After(_) | Position::During(..), _) => (statement.end, Activity::Running),
            (Position::Line(_), StatementKind::Line)
                if line.is_some_and(|line| statement.text == Some(line.text)) =>
            {
                (statement.end, Activity::Line)
            }
            (Position::Line(_) | Position::Reevaluate(_), StatementKind::Line) => {
                (statement.body, Activity::Reevaluate(id))
            }
            (Position::Menu(_, options), StatementKind::Menu) => match self.options(id, options) {
                Some(options) => (statement.body, Activity::Menu(options)),
                None => (statement.start, Activity::Reevaluate(id)),
            },
            (Position::Reevaluate(_), StatementKind::Menu) => {
                (statement.start, Activity::Reevaluate(id))
            }
            _ => (statement.start, Activity::Running),
        })
    }

    /// The saved values are kept, so that dice are not rolled again, unless other ones are asked
    /// for now.
    fn line(&mut self, place_id: PlaceId, values: &[ScriptValue]) -> Option<RawLine> {
        let Found::Same(line, _) = self.locate(place_id) else {
            return None;
        };
        let text = self.program.statement(line).text?;
        let source = &self
            .locator
            .matching
            .old
            .entry(self.places[place_id.0])
            .text;
        let is_verbatim = values.is_empty() && self.program.text(text).values == 0;
        let has_same_values =
            is_verbatim || braced(source).eq(braced(self.program.source_of(line)));
        has_same_values.then(|| RawLine {
            text,
            values: values.into(),
        })
    }

    /// The saved options in the menu's present order, if it has just those items still.
    fn options(&self, menu: StatementId, saved: &[SavedOption]) -> Option<Vec<MenuOption>> {
        let mut by_fingerprint = HashMap::<u64, Vec<&SavedOption>>::default();
        for option in saved.iter().rev() {
            by_fingerprint
                .entry(option.fingerprint)
                .or_default()
                .push(option);
        }
        let options = self.program.children(Block::Statement(menu)).map(|item| {
            let saved = by_fingerprint
                .get_mut(&item_fingerprint(self.program, item))?
                .pop()?;
            Some(MenuOption {
                line: RawLine {
                    text: self.program.statement(item).text?,
                    values: saved.values.as_slice().into(),
                },
                is_available: saved.is_available,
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

/// The source of each `{value}` in a line.
fn braced(source: &str) -> impl Iterator<Item = &str> {
    source
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next())
}
