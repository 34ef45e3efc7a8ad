//! Taking up a save, or the running script, in a program that may have been edited.

use std::{mem, sync::Arc};

use bevy::platform::collections::HashMap;

use super::{
    AnchorId, CannotSave, Contents, Position, SavedMoment, SavedOffer, ScriptSave,
    item_fingerprint,
    locate::{Found, Locator},
    resume_place::ResumePlace,
};
use crate::{
    diff::{EntryId, Matching},
    program::{Block, Program, StatementKind},
    text::Phrase,
    value::ScriptValue,
    vm::{
        Checkpoint, Moment, NumberedChoice, Offer, Pose, ScriptVariables, ScriptVm, Setting,
        VmStatus, item_number,
    },
};

impl ScriptVm {
    /// Goes on from `save`, replacing all of `variables`, and says how well its place was found.
    pub fn load(&mut self, save: &ScriptSave, variables: &mut ScriptVariables) -> ResumePlace {
        let (contents, program) = (&save.0, self.program.clone());
        let matching = Matching::new(contents.outline(), &program.outline().outline);
        let is_guessed =
            variables.restore(&contents.variables, &contents.scripts, &matching, &program);
        let place = self.take_up(contents, &matching, variables);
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
        let place = self.take_up(&contents, &matching, variables);
        if matches!(contents.now.at, Position::After(_)) && place < ResumePlace::Nearby {
            self.machine.is_past_instruction = true;
            self.status = status;
        }
        Ok(place.with_guess(is_guessed))
    }

    fn take_up(
        &mut self,
        contents: &Contents,
        matching: &Matching,
        variables: &mut ScriptVariables,
    ) -> ResumePlace {
        variables.take_changes(|_, _| {});
        let program = self.program.clone();
        let mut reader = Reader {
            program: &program,
            locator: Locator {
                program: &program,
                matching,
            },
            places: &contents.places,
            found: HashMap::default(),
        };
        let now = reader.moment(&contents.now);
        // A rollback gives no warning, so it may be approximate only if this resume is.
        let is_warned = now
            .as_ref()
            .is_none_or(|(.., place)| place.is_approximate());
        self.history.clear();
        for past in &contents.history {
            let changes = past.changes.iter().cloned();
            match reader.moment(&past.moment) {
                Some((moment, pose @ (Pose::Line | Pose::Menu(_) | Pose::Again(_)), place))
                    if is_warned || !place.is_approximate() =>
                {
                    let chosen = chosen_now(&program, &past.moment.at, past.chosen, &pose);
                    self.history.push(|| Checkpoint {
                        moment,
                        pose,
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

        if let Some((moment, pose, place)) = now {
            self.enter(moment, pose, variables);
            return place;
        }
        let last = self.history.checkpoints.len().checked_sub(1);
        if last.is_some_and(|last| self.roll_back_to(last, variables)) {
            return ResumePlace::Earlier;
        }
        self.machine.now.random = contents.now.random.clone();
        self.restart();
        ResumePlace::Restarted
    }
}

/// The index that the chosen item has now.
fn chosen_now(
    program: &Program,
    then: &Position,
    chosen: Option<usize>,
    now: &Pose,
) -> Option<usize> {
    let (Position::Menu(_, saved), Pose::Menu(offers)) = (then, now) else {
        return None;
    };
    let source = saved.get(chosen?)?.source;
    let item = |offer: &Offer| program.text(offer.phrase.text).statement;
    offers
        .iter()
        .position(|offer| item_fingerprint(program, item(offer)) == source)
}

struct Reader<'a> {
    program: &'a Program,
    locator: Locator<'a>,
    places: &'a [EntryId],
    found: HashMap<AnchorId, Found>,
}

impl Reader<'_> {
    fn locate(&mut self, anchor: AnchorId) -> Found {
        let found = self.found.entry(anchor);
        *found.or_insert_with(|| self.locator.locate(self.places[anchor]))
    }

    /// `None` if its place is gone, with all that was around it.
    fn moment(&mut self, saved: &SavedMoment) -> Option<(Moment, Pose, ResumePlace)> {
        let mut place = ResumePlace::Exact;
        let choices = self.choices(saved, &mut place);
        let message = saved.message.as_ref();
        let message = message.and_then(|(line, values)| self.phrase(*line, values));
        let (address, pose) = self.position(&saved.at, message.as_ref(), &mut place)?;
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
                .filter(|(_, pose)| matches!(pose, Pose::Running))
                .map(|(address, _)| address)
        });
        let moment = Moment {
            address,
            calls: calls.collect(),
            random: saved.random.clone(),
            message,
            setting: Arc::new(Setting {
                stage: saved.stage.clone(),
                choices,
            }),
        };
        Some((moment, pose, place))
    }

    fn position(
        &mut self,
        position: &Position,
        message: Option<&Phrase>,
        place: &mut ResumePlace,
    ) -> Option<(u32, Pose)> {
        let Some(anchor) = position.anchor() else {
            return Some((0, Pose::Finished));
        };
        let index = match self.locate(anchor) {
            Found::Same(statement, how) => {
                *place = how.max(*place);
                statement
            }
            Found::Near { address, .. } => {
                *place = ResumePlace::Nearby;
                return Some((address, Pose::Running));
            }
            Found::Lost => return None,
        };
        let statement = self.program.statement(index);
        Some(match (position, statement.kind) {
            // Only a damaged save waits at one of these.
            (_, StatementKind::Item | StatementKind::Branch) => return None,
            (Position::After(_), _) => (statement.end, Pose::Running),
            (Position::Line(_), StatementKind::Line)
                if message.is_some_and(|m| statement.text == Some(m.text)) =>
            {
                (statement.end, Pose::Line)
            }
            (Position::Line(_) | Position::Again(_), StatementKind::Line) => {
                (statement.body, Pose::Again(index))
            }
            (Position::Menu(_, offers), StatementKind::Menu) => (self.offers(index, offers))
                .map_or((statement.start, Pose::Again(index)), |offers| {
                    (statement.body, Pose::Menu(offers))
                }),
            (Position::Again(_), StatementKind::Menu) => (statement.start, Pose::Again(index)),
            _ => (statement.start, Pose::Running),
        })
    }

    /// The saved values are kept, so that dice are not rolled again, unless other ones are asked for now.
    fn phrase(&mut self, anchor: AnchorId, values: &[ScriptValue]) -> Option<Phrase> {
        let Found::Same(line, _) = self.locate(anchor) else {
            return None;
        };
        let text = self.program.statement(line).text?;
        let source = &self.locator.matching.old.entry(self.places[anchor]).text;
        let is_verbatim = values.is_empty() && self.program.text(text).values == 0;
        (is_verbatim || braced(source).eq(braced(self.program.source_of(line)))).then(|| Phrase {
            text,
            values: values.into(),
        })
    }

    /// The saved offers in the menu's present order, if it has just those items still.
    fn offers(&self, menu: u32, saved: &[SavedOffer]) -> Option<Vec<Offer>> {
        let mut by_source = HashMap::<u64, Vec<&SavedOffer>>::default();
        for offer in saved.iter().rev() {
            by_source.entry(offer.source).or_default().push(offer);
        }
        let offers = self.program.children(Block::Statement(menu)).map(|item| {
            let saved = by_source
                .get_mut(&item_fingerprint(self.program, item))?
                .pop()?;
            Some(Offer {
                phrase: Phrase {
                    text: self.program.statement(item).text?,
                    values: saved.values.as_slice().into(),
                },
                is_available: saved.available,
            })
        });
        offers
            .collect::<Option<Vec<_>>>()
            .filter(|offers| offers.len() == saved.len())
    }

    fn choices(&mut self, saved: &SavedMoment, place: &mut ResumePlace) -> Vec<NumberedChoice> {
        let variables = &self.program.variables;
        let choices = saved.choices.iter().filter_map(|choice| {
            let variable = variables.iter().position(|it| it.name == choice.variable)? as u32;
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
