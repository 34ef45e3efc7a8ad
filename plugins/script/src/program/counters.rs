//! The internal variables that count visits and picks, and remember which `once` is spent.

use serde::{Deserialize, Serialize};

use crate::diff::EntryId;

/// Begins the name of each variable that a script keeps for itself, and the host does not see.
pub(crate) const INTERNAL_PREFIX: char = '#';

/// What an internal variable keeps track of.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CounterKind {
    /// Whether a `once` is spent.
    Once,
    /// How often a member of a group was picked.
    Picks,
    Visits,
}

impl CounterKind {
    /// The name of a variable of this kind. Saves of version 1 know counters only by these names.
    pub fn variable_name(self, key: &str) -> String {
        let kind = match self {
            Self::Once => "once",
            Self::Picks => "picks",
            Self::Visits => "visits",
        };
        format!("{INTERNAL_PREFIX}{kind}:{key}")
    }

    /// The kind of the variable called `name`, if it is a counter.
    pub fn of(name: &str) -> Option<Self> {
        match name.strip_prefix(INTERNAL_PREFIX)?.split_once(':')?.0 {
            "once" => Some(Self::Once),
            "picks" => Some(Self::Picks),
            "visits" => Some(Self::Visits),
            _ => None,
        }
    }
}

/// An internal variable, known by the entry that it is about.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Counter(pub CounterKind, pub EntryId);
