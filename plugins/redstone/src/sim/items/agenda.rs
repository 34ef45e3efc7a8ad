//! Which hoppers are to be looked at in which tick.

use std::{collections::BTreeMap, mem};

use super::Id;

/// A hopper's place in a tick. Turns run in their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    pub age: u64,
    pub id: Id,
}

/// Turns are never withdrawn, so whoever takes one checks that it still stands.
#[derive(Debug, Default, Clone)]
pub(super) struct Agenda {
    /// The rest of the round that is under way, last first.
    round: Vec<Turn>,
    /// The age of the hopper that is acting, while a round is under way.
    acting: Option<u64>,
    next_round: Vec<Turn>,
    later: BTreeMap<u64, Vec<Turn>>,
}

impl Agenda {
    /// Whether the round that is under way is past that age.
    #[inline]
    pub fn has_passed(&self, age: u64) -> bool {
        self.acting.is_some_and(|acting| age <= acting)
    }

    /// Adds a turn in the round of that `tick`, or else in the first that has not passed it.
    #[inline]
    pub fn add(&mut self, turn: Turn, tick: Option<u64>) {
        if let Some(tick) = tick {
            self.later.entry(tick).or_default().push(turn);
        } else if self.acting.is_none_or(|acting| turn.age <= acting) {
            self.next_round.push(turn);
        } else if let Err(index) = self.round.binary_search_by(|it| turn.cmp(it)) {
            self.round.insert(index, turn);
        }
    }

    /// The next turn in the round of tick `now`, which the first call begins and `None` ends.
    #[inline]
    pub fn next(&mut self, now: u64) -> Option<Turn> {
        if self.acting.is_none() {
            self.begin_round(now);
        }
        let turn = self.round.pop();
        self.acting = turn.map(|turn| turn.age);
        turn
    }

    /// Removes all turns, and returns each once.
    pub fn take_all(&mut self) -> Vec<Turn> {
        self.begin_round(u64::MAX);
        self.acting = None;
        mem::take(&mut self.round)
    }

    fn begin_round(&mut self, now: u64) {
        self.round.append(&mut self.next_round);
        while let Some(due) = self.later.first_entry().filter(|it| *it.key() <= now) {
            self.round.append(&mut due.remove());
        }
        // They were added in a few runs that are in order, which a stable sort makes use of.
        self.round.sort();
        self.round.dedup();
        self.round.reverse();
    }
}
