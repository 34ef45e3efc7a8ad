//! The game ticks that a debugged circuit can go back to, and the edits that must survive that.
//!
//! The [`Timeline`](bevy_tickwork_core::Timeline) has the game after each fixed tick. That is too
//! coarse for a circuit, which may run thousands of game ticks in one and is edited between them.
//! So this notes the circuit as each run of ticks began, with checkpoints that share their memory
//! with the timeline's, and reaches any other tick by running on from one.

mod edits;

use std::{collections::VecDeque, ops::RangeInclusive};

use bevy::{ecs::change_detection::Tick, platform::collections::HashSet, prelude::*};

pub(super) use self::edits::Edit;
use crate::{BlockPos, Circuit, CircuitCheckpoint, ecs::clock::Debugged};

/// The most game ticks that [`Past::replay`] runs again: two minutes at the usual speed.
const MAX_REPLAY: u64 = 2_400;

/// It is there while the editor has a [`Debugger`](crate::Debugger).
///
/// Only the circuit goes back. Its catalog, the undo history and the file stay as they are at the
/// latest tick, since a change in the past first [brings the later edits along](Self::branch).
#[derive(Component, Default)]
#[require(Debugged)]
pub(super) struct Past {
    /// In order, and never two of one tick.
    moments: VecDeque<Moment>,
    first: u64,
    now: u64,
    latest: u64,
    /// When the circuit last changed in a way that the moments account for.
    accounted: Option<Tick>,
    /// Each with its game tick, in order.
    edits: VecDeque<(u64, Edit)>,
    /// The circuit as it was opened or last saved.
    saved: Option<CircuitCheckpoint>,
    edits_since_saved: Vec<Edit>,
    latest_differs_from_saved: bool,
}

/// The circuit with all that was done to it before its next tick.
struct Moment {
    circuit: CircuitCheckpoint,
    is_settled: bool,
    /// Running on from the moment before does not lead to it.
    was_edited: bool,
}

impl Past {
    /// One that begins with `circuit`, which is as it was saved.
    pub fn new(circuit: &mut Mut<Circuit>) -> Self {
        let mut past = Self::default();
        past.begin(circuit);
        past.mark_saved(circuit.bypass_change_detection());
        past
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.first..=self.latest
    }

    pub fn is_at_latest(&self) -> bool {
        self.now == self.latest
    }

    /// Whether the circuit has been settled since the last moment.
    pub fn is_resting(&self) -> bool {
        self.moments.back().is_some_and(|it| it.is_settled)
    }

    /// Whether something was done to the circuit that no moment has.
    pub fn is_behind(&self, circuit: &Mut<Circuit>) -> bool {
        self.accounted != Some(circuit.last_changed())
    }

    /// Like [`is_behind`](Self::is_behind), if it was not the user who did it.
    pub fn is_changed_by_app(&self, circuit: &Mut<Circuit>) -> bool {
        self.accounted.is_some() && self.is_behind(circuit)
    }

    /// Notes the circuit at the latest tick, unless that follows from the last note at no cost.
    pub fn keep(&mut self, circuit: &mut Mut<Circuit>) {
        let (now, mut was_edited) = (circuit.now(), self.is_behind(circuit));
        let suffices = |last: &Moment| last.is_settled || last.circuit.now() == now;
        if !was_edited && self.moments.back().is_some_and(suffices) {
            return;
        }
        let replaced = self.moments.pop_back_if(|it| it.circuit.now() == now);
        was_edited |= replaced.is_some_and(|it| it.was_edited);
        self.moments.push_back(Moment {
            circuit: circuit.bypass_change_detection().checkpoint(),
            is_settled: circuit.is_settled(),
            was_edited,
        });
        self.follow(circuit);
    }

    /// For when the circuit has run on from the latest tick, and nothing else was done to it.
    pub fn follow(&mut self, circuit: &Mut<Circuit>) {
        (self.now, self.latest) = (circuit.now(), circuit.now());
        self.accounted = Some(circuit.last_changed());
    }

    /// Makes the circuit what it was at the nearest tick to `tick`, with all that was done then.
    pub fn go_to(&mut self, circuit: &mut Mut<Circuit>, tick: u64) {
        self.now = tick.clamp(self.first, self.latest);
        self.restore(circuit, self.now);
        self.accounted = Some(circuit.last_changed());
    }

    /// Lends the circuit as it is at the latest tick, which has all of the user's work. That is the
    /// one to write to any file, wherever the user is looking. An editor with no past is always there.
    pub fn at_latest<T>(
        past: Option<&Self>,
        circuit: &mut Circuit,
        visit: impl FnOnce(&mut Circuit) -> T,
    ) -> T {
        let Some(past) = past.filter(|past| !past.is_at_latest()) else {
            return visit(circuit);
        };
        let here = circuit.checkpoint();
        past.restore(circuit, past.latest);
        let result = visit(circuit);
        circuit.rewind(&here);
        result
    }

    /// Whether the circuit at the latest tick [does](Circuit::differs_from_saved).
    pub fn differs_from_saved(&mut self, circuit: &mut Circuit) -> bool {
        if self.is_at_latest() {
            self.latest_differs_from_saved = circuit.differs_from_saved();
        }
        self.latest_differs_from_saved
    }

    /// For when the circuit at the latest tick has been saved. A reset then goes back to that.
    pub fn mark_saved(&mut self, circuit: &mut Circuit) {
        self.saved = Some(Self::at_latest(Some(self), circuit, Circuit::checkpoint));
        self.edits_since_saved.clear();
        self.latest_differs_from_saved = false;
    }

    /// For each thing that the user does to the circuit, with its `edit` if it changed blocks.
    pub fn record(&mut self, edit: Option<Edit>) {
        self.accounted = None;
        self.edits_since_saved.extend(edit.clone());
        self.edits.extend(edit.map(|edit| (self.now, edit)));
    }

    /// Makes the present tick the latest, before the user changes something in it. The edits of the
    /// ticks that had followed are made now. Returns what they come to, if anything.
    pub fn branch(&mut self, circuit: &mut Circuit) -> Option<Edit> {
        if self.is_at_latest() {
            return None;
        }
        (self.latest, self.accounted) = (self.now, None);
        self.moments.truncate(self.count_through(self.now));
        let kept = self.edits.partition_point(|&(tick, _)| tick <= self.now);
        let later = self.edits.split_off(kept);
        let edit = Edit::redo_all(later.iter().map(|(_, edit)| edit), circuit)?;
        self.edits.push_back((self.now, edit.clone()));
        Some(edit)
    }

    /// Begins anew with the circuit as it was saved, and the edits since. Returns whether those come
    /// to anything.
    pub fn reset(&mut self, circuit: &mut Mut<Circuit>) -> bool {
        let wanted = watched(circuit);
        if let Some(saved) = &self.saved {
            rewind(circuit, saved);
        }
        for &pos in watched(circuit).difference(&wanted) {
            circuit.unwatch(pos);
        }
        let edit = Edit::redo_all(&self.edits_since_saved, circuit);
        self.edits_since_saved = edit.into_iter().collect();
        self.begin(circuit);
        !self.edits_since_saved.is_empty()
    }

    /// Forgets the ticks before `tick`, as far as they are before the present one.
    pub fn forget_before(&mut self, tick: u64) {
        self.first = tick.clamp(self.first, self.now);
        self.moments
            .drain(..self.count_through(self.first).saturating_sub(1));
        while self.edits.pop_front_if(|it| it.0 < self.first).is_some() {}
    }

    /// Takes a copy of the circuit through the last [`MAX_REPLAY`] ticks in which it was busy. Each
    /// call of `run` is to run the copy for so many ticks, and the copy may be edited in between.
    pub fn replay(&self, circuit: &Circuit, mut run: impl FnMut(&mut Circuit, u64)) {
        let (mut from, mut left) = (self.latest, MAX_REPLAY);
        for moment in self.moments.iter().rev() {
            let start = moment.circuit.now().max(self.first);
            let cost = if moment.is_settled { 1 } else { from - start };
            if cost > left {
                from -= left;
                break;
            }
            (from, left) = (start, left - cost);
        }
        if from == self.latest && self.is_at_latest() {
            return;
        }
        let mut copy = circuit.clone();
        self.restore(&mut copy, from);
        let later = self.moments.range(self.count_through(from)..);
        for moment in later.filter(|moment| moment.was_edited) {
            let ticks = moment.circuit.now() - copy.now();
            run(&mut copy, ticks);
            copy.rewind(&moment.circuit);
        }
        let ticks = self.latest - copy.now();
        run(&mut copy, ticks);
    }

    fn begin(&mut self, circuit: &mut Mut<Circuit>) {
        self.moments.clear();
        self.edits.clear();
        self.first = circuit.now();
        self.keep(circuit);
    }

    fn restore(&self, circuit: &mut Circuit, tick: u64) {
        let index = self.count_through(tick).checked_sub(1);
        if let Some(moment) = index.and_then(|index| self.moments.get(index)) {
            rewind(circuit, &moment.circuit);
            circuit.run(tick - circuit.now());
        }
    }

    fn count_through(&self, tick: u64) -> usize {
        self.moments.partition_point(|it| it.circuit.now() <= tick)
    }
}

/// The watched cells are the game's and the inspector's, so none is lost.
fn rewind(circuit: &mut Circuit, checkpoint: &CircuitCheckpoint) {
    let before = watched(circuit);
    circuit.rewind(checkpoint);
    for &pos in before.difference(&watched(circuit)) {
        circuit.watch(pos);
    }
}

fn watched(circuit: &Circuit) -> HashSet<BlockPos> {
    circuit.watched_states().map(|(pos, _)| pos).collect()
}
