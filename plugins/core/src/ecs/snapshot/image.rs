//! The states of a whole game at one moment. Copies share all that has not changed.

use std::{any::Any, hash::Hasher, ops::Range, sync::Arc};

use smallvec::SmallVec;

use super::{
    deadlines::{ClockReading, Deadlines},
    members::{Member, MemberKey},
    registry::State,
    watch::KindId,
};
use crate::{Checksum, Checksummer, SharedMap};

/// Sorted by kind.
pub(super) type States = SmallVec<[Arc<State>; 2]>;

/// The states of one member.
pub(super) struct Row {
    pub member: Arc<Member>,
    pub states: States,
    /// What it goes back to in a snapshot from before it joined: the passive states that it had
    /// on joining.
    pub as_bystander: Option<Arc<[Arc<State>]>>,
    /// Those of the states that the checksum covers.
    pub counted: Range<usize>,
    /// Zero if none of its states makes it a member, so that a game's checksum does not depend on
    /// which entities once belonged to it.
    pub checksum: Checksum,
}

impl Row {
    pub fn get(&self, kind: KindId) -> Option<&Arc<State>> {
        self.states.iter().find(|state| state.kind == kind)
    }

    pub fn find<S: Any>(&self) -> Option<&S> {
        self.states.iter().find_map(|state| state.try_value())
    }

    pub fn refers_to(&self) -> impl Iterator<Item = MemberKey> {
        let states = self.states.iter();
        states.flat_map(|state| state.refers_to.iter().copied())
    }

    fn deadlines(&self) -> impl Iterator<Item = ClockReading> {
        let states = self.states.iter();
        states.flat_map(|state| state.times.iter().copied())
    }
}

/// Ties the states together, so that it shows when two entities have swapped one.
pub(super) fn checksum_of(states: &[Arc<State>]) -> Checksum {
    let mut sum = Checksummer::default();
    for checksum in states.iter().filter_map(|state| state.checksum) {
        sum.write_u64(checksum.0);
    }
    sum.checksum()
}

#[derive(Default, Clone)]
pub(super) struct Image {
    pub rows: SharedMap<Row>,
    /// One of each kind.
    pub globals: Arc<[Arc<State>]>,
    /// The sum over all rows.
    rows_checksum: Checksum,
    deadlines: Deadlines,
}

impl Image {
    pub fn set_row(&mut self, key: MemberKey, row: Option<Arc<Row>>) -> Option<Arc<Row>> {
        if let Some(row) = &row {
            self.rows_checksum.add(row.checksum);
            for deadline in row.deadlines() {
                self.deadlines.add(deadline, row.checksum);
            }
        }
        let before = self.rows.set(key, row)?;
        self.rows_checksum.subtract(before.checksum);
        for deadline in before.deadlines() {
            self.deadlines.subtract(deadline, before.checksum);
        }
        Some(before)
    }

    pub fn checksum(&self) -> Checksum {
        let mut total = self.rows_checksum;
        for checksum in self.globals.iter().filter_map(|state| state.checksum) {
            total.add(checksum);
        }
        total.add(self.at_present(&self.deadlines));
        total
    }

    /// What one deadline, in a row with the checksum `owner`, adds to that of the whole.
    pub fn time_left(&self, deadline: ClockReading, owner: Checksum) -> Checksum {
        let mut alone = Deadlines::default();
        alone.add(deadline, owner);
        self.at_present(&alone)
    }

    fn at_present(&self, deadlines: &Deadlines) -> Checksum {
        let mut total = Checksum::default();
        for &now in self.globals.iter().flat_map(|state| &state.times) {
            total.add(deadlines.checksum_at(now));
        }
        total
    }
}
