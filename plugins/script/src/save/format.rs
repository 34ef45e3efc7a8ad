//! What a save holds. It has no address, only places in an outline of the script.

use std::{collections::BTreeMap, mem, sync::Arc, time::Duration};

use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::version1::{self, TakenItem};
use crate::{
    diff::{EntryId, Outline},
    program::{CounterKind, Program, StatementId},
    source::hash_words,
    stage::{StageState, StageTransition},
    value::ScriptValue,
    vm::{CallId, CounterTable, Deeds, HostCall, MAX_CALL_DEPTH, SavedChange, VmStatus},
};

/// A position in [`SaveData::places`].
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub(super) struct PlaceId(pub usize);

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SaveData {
    pub preview: String,
    pub variables: BTreeMap<Arc<str>, ScriptValue>,
    #[serde(rename = "now")]
    pub current: SavedState,
    pub history: Vec<SavedCheckpoint>,
    /// What version 1 had for the next two. Reading turns it into them.
    #[serde(default)]
    pub anchors: Vec<version1::Anchor>,
    /// The statements and sections that the states refer to, in the outline of the first of
    /// `scripts`.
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

    pub fn entry(&self, place: PlaceId) -> EntryId {
        self.places[place.0]
    }

    /// Turns the anchors of version 1 into an outline and places. If they are damaged, the save is
    /// left without a script, and so is not well formed.
    pub fn upgrade_version_1(&mut self) {
        let anchors = mem::take(&mut self.anchors);
        if self.scripts.is_empty()
            && let Some((counters, places)) =
                version1::upgrade(&anchors, &self.taken_items(), &self.variables)
        {
            self.scripts = vec![counters];
            self.places = places;
        }
    }

    fn taken_items(&self) -> Vec<TakenItem<'_>> {
        self.history
            .iter()
            .filter_map(SavedCheckpoint::taken_item)
            .collect()
    }

    pub fn is_well_formed(&self) -> bool {
        let is_valid = |state: &SavedState| {
            state.calls.len() <= MAX_CALL_DEPTH
                && state.places().all(|place| place.0 < self.places.len())
        };
        !self.scripts.is_empty()
            && self.scripts.iter().all(CounterTable::is_well_formed)
            && self.places.iter().all(|&id| self.outline().contains(id))
            && is_valid(&self.current)
            && self.history.iter().all(|past| is_valid(&past.state))
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedCheckpoint {
    #[serde(rename = "moment")]
    pub state: SavedState,
    pub chosen: Option<usize>,
    pub changes: Vec<SavedChange>,
    /// Versions 1 and 2 did not record them.
    #[serde(default, skip_serializing_if = "Deeds::is_empty")]
    pub deeds: Deeds,
}

impl SavedCheckpoint {
    /// The item that was chosen here, if just one `once` flag was set before the next checkpoint.
    fn taken_item(&self) -> Option<TakenItem<'_>> {
        let names = self.changes.iter().map(|(name, _)| &**name);
        let mut flags = names.filter(|name| CounterKind::of(name) == Some(CounterKind::Once));
        let flag = flags.next()?;
        if flags.next().is_some() {
            return None;
        }
        Some(TakenItem {
            menu: self.state.position.place()?.0,
            index: self.chosen?,
            flag,
        })
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedState {
    #[serde(rename = "at")]
    pub position: Position,
    /// Where each call returns to. That is [`Position::After`] it, unless an edit has removed it.
    pub calls: Vec<Position>,
    pub random: Xoshiro256PlusPlus,
    /// The line in the message window, and its values.
    #[serde(rename = "message")]
    pub line: Option<(PlaceId, Vec<ScriptValue>)>,
    pub stage: StageState,
    pub choices: Vec<SavedChoice>,
}

impl SavedState {
    fn places(&self) -> impl Iterator<Item = PlaceId> {
        let calls = self.calls.iter().filter_map(Position::place);
        let line = self.line.iter().map(|&(place, _)| place);
        let choices = self.choices.iter().filter_map(|choice| choice.item);
        calls
            .chain(self.position.place())
            .chain(line)
            .chain(choices)
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) enum Position {
    /// Its values are those of the state's line.
    Line(PlaceId),
    Menu(PlaceId, Vec<SavedOption>),
    /// A line or menu that is to be worked out afresh.
    #[serde(rename = "Again")]
    Reevaluate(PlaceId),
    Before(PlaceId),
    /// The statement has begun, and must not begin again.
    During(PlaceId, Box<SavedWait>),
    After(PlaceId),
    /// At the top of a section, or past the condition of an item or a branch. In a menu, no item
    /// was chosen.
    Within(PlaceId),
    Finished,
}

/// A wait that is under way.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum SavedWait {
    Time {
        duration: Duration,
        elapsed: Duration,
    },
    Transition {
        transition: StageTransition,
        elapsed: Duration,
    },
    Sound(Arc<str>),
    Command {
        call: HostCall,
        /// `None` unless a runner has handed it to the host.
        id: Option<CallId>,
    },
}

impl SavedWait {
    /// The wait that `status` is, at its beginning.
    pub fn of(status: &VmStatus) -> Option<Self> {
        let elapsed = Duration::ZERO;
        Some(match status.clone() {
            VmStatus::Time(duration) => Self::Time { duration, elapsed },
            VmStatus::Transition(transition) => Self::Transition {
                transition: *transition,
                elapsed,
            },
            VmStatus::Sound(name) => Self::Sound(name),
            VmStatus::Command(call) => Self::Command { call, id: None },
            _ => return None,
        })
    }

    pub fn status(&self) -> VmStatus {
        match self.clone() {
            Self::Time { duration, .. } => VmStatus::Time(duration),
            Self::Transition { transition, .. } => VmStatus::Transition(Box::new(transition)),
            Self::Sound(name) => VmStatus::Sound(name),
            Self::Command { call, .. } => VmStatus::Command(call),
        }
    }
}

impl Position {
    pub fn place(&self) -> Option<PlaceId> {
        match *self {
            Self::Line(place)
            | Self::Menu(place, _)
            | Self::Reevaluate(place)
            | Self::Before(place)
            | Self::During(place, _)
            | Self::After(place)
            | Self::Within(place) => Some(place),
            Self::Finished => None,
        }
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedOption {
    /// See [`item_fingerprint`].
    #[serde(rename = "source")]
    pub fingerprint: u64,
    pub values: Vec<ScriptValue>,
    #[serde(rename = "available")]
    pub is_available: bool,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) struct SavedChoice {
    pub variable: Arc<str>,
    pub number: f64,
    pub item: Option<PlaceId>,
}

/// Changes when an item's text or condition does.
pub(super) fn item_fingerprint(program: &Program, item: StatementId) -> u64 {
    let from_item = &program.file_of(item).text[program.statement(item).span.start as usize..];
    hash_words(0, from_item.lines().next().unwrap_or_default())
}
