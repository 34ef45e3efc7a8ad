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
    program::{CounterKind, Op, Program},
    source::hash_words,
    stage::StageState,
    value::ScriptValue,
    vm::{Change, Ledger, MAX_DEPTH, Moment, Pose, ScriptVariables, ScriptVm, VmStatus},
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
pub struct ScriptSave(pub(super) Box<Contents>);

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
        let mut contents = Box::<Contents>::deserialize(deserializer)?;
        let anchors = mem::take(&mut contents.anchors);
        if contents.scripts.is_empty()
            && let Some((ledger, places)) =
                version1::upgrade(&anchors, &contents.taken_items(), &contents.variables)
        {
            (contents.scripts, contents.places) = (vec![ledger], places);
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

/// An index into [`Contents::places`].
pub(super) type AnchorId = usize;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct Contents {
    preview: String,
    pub variables: BTreeMap<Arc<str>, ScriptValue>,
    pub now: SavedMoment,
    pub history: Vec<SavedCheckpoint>,
    /// What version 1 had for the next two. Reading turns it into them.
    #[serde(default)]
    anchors: Vec<version1::Anchor>,
    /// The statements that the moments refer to, in the outline of the first of `scripts`.
    #[serde(default)]
    pub places: Vec<EntryId>,
    /// The script that was running, then any others that share its variables.
    #[serde(default)]
    pub scripts: Vec<Ledger>,
}

impl Contents {
    pub fn outline(&self) -> &Outline {
        &self.scripts[0].outline
    }

    fn taken_items(&self) -> Vec<TakenItem<'_>> {
        let taken = self.history.iter().filter_map(|past| {
            let names = past.changes.iter().map(|(name, _)| &**name);
            let mut flags = names.filter(|name| CounterKind::of(name) == Some(CounterKind::Once));
            Some(TakenItem {
                menu: past.moment.at.anchor()?,
                index: past.chosen?,
                flag: flags.next().filter(|_| flags.next().is_none())?,
            })
        });
        taken.collect()
    }

    fn is_well_formed(&self) -> bool {
        let is_sound = |moment: &SavedMoment| {
            moment.calls.len() <= MAX_DEPTH && moment.anchors().all(|a| a < self.places.len())
        };
        !self.scripts.is_empty()
            && self.scripts.iter().all(Ledger::is_well_formed)
            && self.places.iter().all(|&id| self.outline().contains(id))
            && is_sound(&self.now)
            && self.history.iter().all(|past| is_sound(&past.moment))
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedCheckpoint {
    pub moment: SavedMoment,
    pub chosen: Option<usize>,
    pub changes: Vec<Change>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedMoment {
    pub at: Position,
    /// Where each call returns to: [`Position::After`] or [`Position::Before`].
    pub calls: Vec<Position>,
    pub random: Xoshiro256PlusPlus,
    pub message: Option<(AnchorId, Vec<ScriptValue>)>,
    pub stage: StageState,
    pub choices: Vec<SavedChoice>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) enum Position {
    /// Its values are the message's.
    Line(AnchorId),
    Menu(AnchorId, Vec<SavedOffer>),
    /// A line or menu that is to be worked out afresh.
    Again(AnchorId),
    Before(AnchorId),
    After(AnchorId),
    Finished,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedOffer {
    /// See [`item_fingerprint`].
    pub source: u64,
    pub values: Vec<ScriptValue>,
    pub available: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedChoice {
    pub variable: Arc<str>,
    pub number: f64,
    pub item: Option<AnchorId>,
}

impl Position {
    pub fn anchor(&self) -> Option<AnchorId> {
        match *self {
            Self::Line(anchor)
            | Self::Menu(anchor, _)
            | Self::Again(anchor)
            | Self::Before(anchor)
            | Self::After(anchor) => Some(anchor),
            Self::Finished => None,
        }
    }
}

impl SavedMoment {
    fn anchors(&self) -> impl Iterator<Item = AnchorId> {
        (self.at.anchor().into_iter())
            .chain(self.calls.iter().filter_map(Position::anchor))
            .chain(self.message.iter().map(|&(anchor, _)| anchor))
            .chain(self.choices.iter().filter_map(|choice| choice.item))
    }
}

/// Changes when an item's text or condition does.
pub(super) fn item_fingerprint(program: &Program, item: u32) -> u64 {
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
        let own = variables.ledger(&self.program);
        contents.scripts = vec![own.cut_down(&mut contents.places)];
        contents
            .scripts
            .extend(variables.other_ledgers(&self.program));
        Ok(ScriptSave(Box::new(contents)))
    }

    /// The moments of a save, with their places in the program's whole outline. With `wait_goes_on`,
    /// a wait is not to begin again.
    pub(super) fn describe(
        &self,
        variables: &ScriptVariables,
        history_len: usize,
        wait_goes_on: bool,
    ) -> Result<Contents, CannotSave> {
        let mut writer = Writer {
            program: &self.program,
            places: Vec::new(),
            ids: HashMap::default(),
        };
        let at = self
            .position(&mut writer, wait_goes_on)
            .ok_or(CannotSave::Busy)?;
        let now = writer.moment(&self.machine.now, at);

        let (checkpoints, past) = (&self.history.checkpoints, self.past_len());
        let mut history = Vec::new();
        for checkpoint in checkpoints.range(past.saturating_sub(history_len)..past) {
            let at = writer.pose(&checkpoint.moment, &checkpoint.pose);
            history.push(SavedCheckpoint {
                moment: writer.moment(&checkpoint.moment, at),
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
        Ok(Contents {
            preview: String::new(),
            variables: BTreeMap::new(),
            now,
            history,
            anchors: Vec::new(),
            places: writer.places,
            scripts: Vec::new(),
        })
    }

    fn position(&self, writer: &mut Writer, wait_goes_on: bool) -> Option<Position> {
        let now = &self.machine.now;
        Some(match self.status {
            VmStatus::Finished => Position::Finished,
            VmStatus::Line => writer.pose(now, &Pose::Line),
            VmStatus::Menu => writer.pose(now, &Pose::Menu(self.machine.offers.clone())),
            VmStatus::Function(_) => return None,
            VmStatus::Ready if !self.machine.is_between_statements(&self.program) => return None,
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

struct Writer<'a> {
    program: &'a Program,
    places: Vec<EntryId>,
    ids: HashMap<u32, AnchorId>,
}

impl Writer<'_> {
    fn anchor(&mut self, statement: u32) -> AnchorId {
        *self.ids.entry(statement).or_insert_with(|| {
            self.places.push(self.program.outline().entry_of(statement));
            self.places.len() - 1
        })
    }

    fn pose(&mut self, moment: &Moment, pose: &Pose) -> Position {
        let program = self.program;
        let waiting = || {
            program
                .statement_at(moment.address - 1)
                .expect("only statements wait")
        };
        match pose {
            Pose::Line => Position::Line(self.anchor(waiting())),
            Pose::Menu(offers) => {
                let offers = offers.iter().map(|offer| SavedOffer {
                    source: item_fingerprint(program, program.text(offer.phrase.text).statement),
                    values: offer.phrase.values.to_vec(),
                    available: offer.is_available,
                });
                Position::Menu(self.anchor(waiting()), offers.collect())
            }
            Pose::Again(statement) => Position::Again(self.anchor(*statement)),
            Pose::Running | Pose::Finished => Position::Finished,
        }
    }

    /// That is after a call, unless an edit has removed the call. `None` if nothing is left to run there.
    fn return_point(&mut self, mut address: u32) -> Option<Position> {
        let program = self.program;
        let before = address
            .checked_sub(1)
            .and_then(|last| program.statement_at(last));
        if let Some(call) = before.filter(|&call| program.statement(call).end == address) {
            return Some(Position::After(self.anchor(call)));
        }
        while program.statement_starting_at(address).is_none() {
            match program.code[address as usize] {
                Op::Jump(past_block) if past_block > address => address = past_block,
                _ => return None,
            }
        }
        let next = program.statement_starting_at(address)?;
        Some(self.before(next))
    }

    /// An alternative cannot run without those before it, so its whole menu or fork does.
    fn before(&mut self, statement: u32) -> Position {
        let inner = self.program.statement(statement);
        let whole = inner.parent.filter(|_| inner.kind.is_alternative());
        Position::Before(self.anchor(whole.unwrap_or(statement)))
    }

    fn moment(&mut self, moment: &Moment, at: Position) -> SavedMoment {
        let program = self.program;
        let calls = moment
            .calls
            .iter()
            .filter_map(|&address| self.return_point(address))
            .collect();
        SavedMoment {
            at,
            calls,
            random: moment.random.clone(),
            message: moment.message.as_ref().map(|message| {
                (
                    self.anchor(program.text(message.text).statement),
                    message.values.to_vec(),
                )
            }),
            stage: moment.setting.stage.clone(),
            choices: (moment.setting.choices.iter())
                .map(|choice| SavedChoice {
                    variable: program.variables[choice.variable as usize].name.clone(),
                    number: choice.number,
                    item: choice.item.map(|item| self.anchor(item)),
                })
                .collect(),
        }
    }
}
