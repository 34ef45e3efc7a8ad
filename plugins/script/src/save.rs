//! The save format, and making a save. It holds no address, only an outline of the script.

mod locate;
mod restore;
mod resume_place;
mod version1;

use std::{collections::BTreeMap, mem, sync::Arc};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::SaveFile;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use thiserror::Error;

pub use self::resume_place::ResumePlace;
use self::version1::TakenItem;
use crate::{
    diff::{EntryId, Outline},
    program::{Address, CounterKind, Op, Program, StatementId},
    source::hash_words,
    stage::StageState,
    value::ScriptValue,
    vm::{
        Activity, Change, CounterTable, MAX_CALL_DEPTH, ScriptVariables, ScriptVm, VmState,
        VmStatus,
    },
};

/// How many earlier lines and menus a save keeps, to roll back to after loading.
const SAVED_HISTORY: usize = 20;

/// A script's place, calls, variables, random numbers, stage and recent history.
///
/// It can be loaded after the script has been edited: see [`ResumePlace`](crate::ResumePlace).
/// Store it by itself as a [`SaveFile`], in [`SaveSlots`](crate::SaveSlots), or inside a save of
/// your own.
#[derive(Serialize, Debug, Clone, PartialEq)]
#[serde(transparent)]
pub struct ScriptSave(pub(super) Box<SaveData>);

impl SaveFile for ScriptSave {
    const KIND: &str = "script";
    const VERSION: u32 = 2;
    /// Inside another save there is no version to go by, so deserialising takes either.
    const COMPATIBLE_SINCE: u32 = 1;
}

impl ScriptSave {
    /// The line that was on screen, as it was shown.
    pub fn preview(&self) -> &str {
        &self.0.preview
    }

    /// The node, or the file and label, that it was made in. Empty if the script had ended.
    pub fn section(&self) -> &str {
        let anchor = self.0.now.at.anchor();
        anchor.map_or("", |anchor| {
            self.0.outline().section_name(self.0.places[anchor])
        })
    }

    /// What was on stage.
    pub fn stage(&self) -> &StageState {
        &self.0.now.stage
    }
}

impl<'de> Deserialize<'de> for ScriptSave {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut contents = Box::<SaveData>::deserialize(deserializer)?;
        let anchors = mem::take(&mut contents.anchors);
        if contents.scripts.is_empty()
            && let Some((counter_table, places)) =
                version1::upgrade(&anchors, &contents.taken_items(), &contents.variables)
        {
            (contents.scripts, contents.places) = (vec![counter_table], places);
        }
        if contents.is_well_formed() {
            return Ok(Self(contents));
        }
        Err(D::Error::custom(
            "it names a place that it does not describe",
        ))
    }
}

/// Why there is nothing to save right now.
#[derive(Error, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CannotSave {
    /// The script is still loading, or does not compile.
    #[error("the script has not started")]
    NotStarted,
    /// It is in the middle of a statement. It will not be once it waits.
    #[error("the script is in the middle of a statement")]
    Busy,
}

/// An index into [`SaveData::places`].
pub(super) type PlaceId = usize;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SaveData {
    preview: String,
    pub variables: BTreeMap<Arc<str>, ScriptValue>,
    pub now: SavedState,
    pub history: Vec<SavedCheckpoint>,
    /// What version 1 had for the next two. Reading turns it into them.
    #[serde(default)]
    anchors: Vec<version1::Anchor>,
    /// The statements that the moments refer to, in the outline of the first of `scripts`.
    #[serde(default)]
    pub places: Vec<EntryId>,
    /// The script that was running, then any others that share its variables.
    #[serde(default)]
    pub scripts: Vec<CounterTable>,
}

impl SaveData {
    pub fn outline(&self) -> &Outline {
        &self.scripts[0].outline
    }

    fn taken_items(&self) -> Vec<TakenItem<'_>> {
        let taken = self.history.iter().filter_map(|past| {
            let names = past.changes.iter().map(|(name, _)| &**name);
            let mut flags = names.filter(|name| CounterKind::of(name) == Some(CounterKind::Once));
            Some(TakenItem {
                menu: past.state.at.anchor()?,
                index: past.chosen?,
                flag: flags.next().filter(|_| flags.next().is_none())?,
            })
        });
        taken.collect()
    }

    fn is_well_formed(&self) -> bool {
        let is_sound = |state: &SavedState| {
            state.calls.len() <= MAX_CALL_DEPTH && state.anchors().all(|a| a < self.places.len())
        };
        !self.scripts.is_empty()
            && self.scripts.iter().all(CounterTable::is_well_formed)
            && self.places.iter().all(|&id| self.outline().contains(id))
            && is_sound(&self.now)
            && self.history.iter().all(|past| is_sound(&past.state))
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedCheckpoint {
    #[serde(rename = "moment")]
    pub state: SavedState,
    pub chosen: Option<usize>,
    pub changes: Vec<Change>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedState {
    pub at: Position,
    /// Where each call returns to: [`Position::After`] or [`Position::Before`].
    pub calls: Vec<Position>,
    pub random: Xoshiro256PlusPlus,
    pub message: Option<(PlaceId, Vec<ScriptValue>)>,
    pub stage: StageState,
    pub choices: Vec<SavedChoice>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) enum Position {
    /// Its values are the message's.
    Line(PlaceId),
    Menu(PlaceId, Vec<SavedOption>),
    /// A line or menu that is to be worked out afresh.
    #[serde(rename = "Again")]
    Reevaluate(PlaceId),
    Before(PlaceId),
    After(PlaceId),
    Finished,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedOption {
    /// See [`item_fingerprint`].
    pub source: u64,
    pub values: Vec<ScriptValue>,
    pub available: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedChoice {
    pub variable: Arc<str>,
    pub number: f64,
    pub item: Option<PlaceId>,
}

impl Position {
    pub fn anchor(&self) -> Option<PlaceId> {
        match *self {
            Self::Line(anchor)
            | Self::Menu(anchor, _)
            | Self::Reevaluate(anchor)
            | Self::Before(anchor)
            | Self::After(anchor) => Some(anchor),
            Self::Finished => None,
        }
    }
}

impl SavedState {
    fn anchors(&self) -> impl Iterator<Item = PlaceId> {
        (self.at.anchor().into_iter())
            .chain(self.calls.iter().filter_map(Position::anchor))
            .chain(self.message.iter().map(|&(anchor, _)| anchor))
            .chain(self.choices.iter().filter_map(|choice| choice.item))
    }
}

/// Changes when an item's text or condition does.
pub(super) fn item_fingerprint(program: &Program, item: StatementId) -> u64 {
    let from_item = &program.file_of(item).text[program.statement(item).span.start as usize..];
    hash_words(0, from_item.lines().next().unwrap_or_default())
}

impl ScriptVm {
    /// A save of where it is. This works at every wait; a timed wait or a host command that is
    /// under way begins again on loading.
    pub fn save(&self, variables: &ScriptVariables) -> Result<ScriptSave, CannotSave> {
        let mut contents = self.describe(variables, SAVED_HISTORY, false)?;
        contents.preview = self
            .line()
            .map(|line| line.full_text().to_owned())
            .unwrap_or_default();
        contents.variables = (variables.assigned())
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let own = variables.counter_table(&self.program);
        contents.scripts = vec![own.pruned(&mut contents.places)];
        contents
            .scripts
            .extend(variables.other_counter_tables(&self.program));
        Ok(ScriptSave(Box::new(contents)))
    }

    /// The moments of a save, with their places in the program's whole outline. With `wait_goes_on`,
    /// a wait is not to begin again.
    pub(super) fn describe(
        &self,
        variables: &ScriptVariables,
        history_len: usize,
        wait_goes_on: bool,
    ) -> Result<SaveData, CannotSave> {
        let mut writer = StateWriter {
            program: &self.program,
            places: Vec::new(),
            ids: HashMap::default(),
        };
        let at = self
            .position(&mut writer, wait_goes_on)
            .ok_or(CannotSave::Busy)?;
        let now = writer.state(&self.interpreter.state, at);

        let (checkpoints, past) = (&self.history.checkpoints, self.past_len());
        let mut history = Vec::new();
        for checkpoint in checkpoints.range(past.saturating_sub(history_len)..past) {
            let at = writer.activity(&checkpoint.state, &checkpoint.activity);
            history.push(SavedCheckpoint {
                state: writer.state(&checkpoint.state, at),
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
            now,
            history,
            anchors: Vec::new(),
            places: writer.places,
            scripts: Vec::new(),
        })
    }

    fn position(&self, writer: &mut StateWriter, wait_goes_on: bool) -> Option<Position> {
        let now = &self.interpreter.state;
        Some(match self.status {
            VmStatus::Finished => Position::Finished,
            VmStatus::Line => writer.activity(now, &Activity::Line),
            VmStatus::Menu => {
                writer.activity(now, &Activity::Menu(self.interpreter.options.clone()))
            }
            VmStatus::Function(_) => return None,
            VmStatus::Ready if !self.interpreter.is_between_statements(&self.program) => {
                return None;
            }
            VmStatus::Ready | VmStatus::Paused | VmStatus::Failed(_) => {
                writer.before(self.statement()?)
            }
            VmStatus::Time(_) | VmStatus::Command(_) if !wait_goes_on => {
                writer.before(self.statement()?)
            }
            _ => Position::After(writer.anchor(self.statement()?)),
        })
    }
}

struct StateWriter<'a> {
    program: &'a Program,
    places: Vec<EntryId>,
    ids: HashMap<StatementId, PlaceId>,
}

impl StateWriter<'_> {
    fn anchor(&mut self, statement: StatementId) -> PlaceId {
        *self.ids.entry(statement).or_insert_with(|| {
            self.places.push(self.program.outline().entry_of(statement));
            self.places.len() - 1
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
            Activity::Line => Position::Line(self.anchor(waiting())),
            Activity::Menu(options) => {
                let options = options.iter().map(|option| SavedOption {
                    source: item_fingerprint(program, program.text(option.line.text).statement),
                    values: option.line.values.to_vec(),
                    available: option.is_available,
                });
                Position::Menu(self.anchor(waiting()), options.collect())
            }
            Activity::Reevaluate(statement) => Position::Reevaluate(self.anchor(*statement)),
            Activity::Running | Activity::Finished => Position::Finished,
        }
    }

    /// That is after a call, unless an edit has removed the call. `None` if nothing is left to run there.
    fn return_point(&mut self, mut address: Address) -> Option<Position> {
        let program = self.program;
        let before = address
            .checked_previous()
            .and_then(|last| program.statement_at(last));
        if let Some(call) = before.filter(|&call| program.statement(call).end == address) {
            return Some(Position::After(self.anchor(call)));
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
        Position::Before(self.anchor(whole.unwrap_or(statement)))
    }

    fn state(&mut self, state: &VmState, at: Position) -> SavedState {
        let program = self.program;
        let calls = state
            .calls
            .iter()
            .filter_map(|&address| self.return_point(address))
            .collect();
        SavedState {
            at,
            calls,
            random: state.random.clone(),
            message: state.line.as_ref().map(|message| {
                (
                    self.anchor(program.text(message.text).statement),
                    message.values.to_vec(),
                )
            }),
            stage: state.shared.stage.clone(),
            choices: (state.shared.choices.iter())
                .map(|choice| SavedChoice {
                    variable: program.variables[choice.variable].name.clone(),
                    number: choice.number,
                    item: choice.item.map(|item| self.anchor(item)),
                })
                .collect(),
        }
    }
}
