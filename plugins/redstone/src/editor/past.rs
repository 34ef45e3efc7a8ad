//! The game ticks that a debugged circuit can go back to, and the edits that must survive that.
//!
//! The [`Timeline`](bevy_tickwork_core::Timeline) has the game after each fixed tick. That is too
//! coarse for a circuit, which may run thousands of game ticks in one and is edited between them.
//! So this notes the circuit as each run of ticks began, with checkpoints that share their memory
//! with the timeline's, and reaches any other tick by running on from one.

mod journal;
mod replay;

use std::{collections::VecDeque, mem, ops::RangeInclusive, sync::Arc};

use bevy::{ecs::change_detection::Tick, platform::collections::HashSet, prelude::*};

use self::journal::{Entry, Journal};
pub(super) use self::replay::Replay;
use crate::{
    AppliedEdit, BlockPos, Circuit, CircuitCheckpoint, EditHistory,
    ecs::clock::Debugged,
    edit::{history::Sequel, net::NetEdit},
};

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
    /// Those of the recorded ticks.
    edits: Journal,
    /// What the checkpoints of edits have taken, since that was last asked.
    unpaid_bytes: usize,
    reset_point: Option<ResetPoint>,
    /// What takes its place if the last save that was begun succeeds.
    saving: Option<ResetPoint>,
    latest_differs_from_saved: bool,
}

struct ResetPoint {
    /// As it was opened or last saved, or else just after an edit that cannot be carried further.
    circuit: CircuitCheckpoint,
    is_at_edit: bool,
    later_edits: Journal,
}

impl ResetPoint {
    fn at(circuit: CircuitCheckpoint) -> Self {
        Self {
            circuit,
            is_at_edit: false,
            later_edits: default(),
        }
    }
}

/// What [`Past::reset`] has done.
pub(super) struct Reset {
    /// Whether it went back only as far as an edit.
    pub is_at_edit: bool,
    /// Whether it took any edit back with it.
    pub has_edits: bool,
    /// Whether it changed any block or item, and so is a step of the history.
    pub is_step: bool,
}

/// What [`Past::branch`] has done.
pub(super) struct Branch {
    /// Whether it first had to go forward, to an edit that cannot be carried back.
    pub is_at_edit: bool,
    /// What the edits of the ticks that it dropped come to.
    pub edit: Option<AppliedEdit>,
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
        past.begin_saving(circuit.bypass_change_detection());
        past.finish_saving();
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

    /// For when the circuit at the latest tick is taken to be saved.
    pub fn begin_saving(&mut self, circuit: &mut Circuit) {
        let latest = Self::at_latest(Some(self), circuit, Circuit::checkpoint);
        self.saving = Some(ResetPoint::at(latest));
        self.latest_differs_from_saved = false;
    }

    /// For when that has been written. A reset then goes back to it.
    pub fn finish_saving(&mut self) {
        self.reset_point = self.saving.take().or(self.reset_point.take());
    }

    /// For each thing that the user does to the circuit, with its `edit` if it changed blocks.
    pub fn record(&mut self, circuit: &mut Circuit, edit: Option<&AppliedEdit>) {
        self.accounted = None;
        let Some(edit) = edit else {
            return;
        };
        let entry = self.entry(NetEdit::of(edit, circuit), circuit);
        if edit.swap.sequel != Sequel::OfReset {
            for point in self.reset_point.iter_mut().chain(&mut self.saving) {
                point.later_edits.push(entry.clone());
            }
        }
        self.edits.push(entry);
    }

    /// What edits have added to the moments since the last call. The timeline does not see it.
    pub fn take_unpaid_bytes(&mut self) -> usize {
        mem::take(&mut self.unpaid_bytes)
    }

    /// About how many bytes it takes to be able to make the edits again.
    pub fn size_of_edits(&self) -> usize {
        let points = self.reset_point.iter().chain(&self.saving);
        self.edits.size() + points.map(|it| it.later_edits.size()).sum::<usize>()
    }

    /// Makes the present tick the latest, before the user changes something in it. The edits of the
    /// ticks that had followed are made now. If one cannot be, its tick becomes the present first.
    ///
    /// `look` is given the circuit at the tick that it goes on from, without those edits.
    pub fn branch(&mut self, circuit: &mut Circuit, look: impl FnOnce(&mut Circuit)) -> Branch {
        let asked = self.now;
        let (without, (net, edit)) = loop {
            let without = circuit.checkpoint();
            let later = self.edits.split_after(self.now);
            let carried = match later.end_of_entry_at(self.now) {
                Some(tick) => Err(tick),
                None => later
                    .carry_into(circuit)
                    .map_err(|it| later.after(it).now()),
            };
            match carried {
                Ok(carried) => break (without, carried),
                Err(tick) => self.now = tick,
            }
            self.edits.append(later);
            self.restore(circuit, self.now);
        };
        (self.latest, self.accounted) = (self.now, None);
        self.moments.truncate(self.count_through(self.now));
        if edit.is_some() {
            let entry = self.entry(net, circuit);
            circuit.rewind(&without);
            look(circuit);
            circuit.rewind(&entry.after);
            self.edits.push(entry);
        } else {
            look(circuit);
        }
        let is_at_edit = self.now != asked;
        Branch { is_at_edit, edit }
    }

    /// Begins anew from the reset point, with the edits since. If one of them cannot be made there,
    /// the point moves to just after it.
    pub fn reset(&mut self, circuit: &mut Mut<Circuit>, history: &mut EditHistory) -> Reset {
        let wanted = watched(circuit);
        let before = Self::at_latest(Some(self), circuit, Circuit::checkpoint);
        let point = self
            .reset_point
            .get_or_insert_with(|| ResetPoint::at(before.clone()));
        let has_edits = loop {
            rewind(circuit, &point.circuit);
            match point.later_edits.carry_into(circuit) {
                Ok((_, edit)) => break edit.is_some(),
                Err(index) => {
                    point.circuit = point.later_edits.after(index).clone();
                    point.later_edits.forget_through(index);
                    point.is_at_edit = true;
                }
            }
        };
        let is_at_edit = point.is_at_edit;
        for &pos in watched(circuit).difference(&wanted) {
            circuit.unwatch(pos);
        }
        let is_step = history.note_reset(circuit, &before);
        self.begin(circuit);
        Reset {
            is_at_edit,
            has_edits,
            is_step,
        }
    }

    /// Forgets the ticks before `tick`, as far as they are before the present one.
    pub fn forget_before(&mut self, tick: u64) {
        self.first = tick.clamp(self.first, self.now);
        self.moments
            .drain(..self.count_through(self.first).saturating_sub(1));
        self.edits = self.edits.split_after(self.first);
    }

    /// The last [`MAX_REPLAY`] ticks in which the circuit was busy, if there is more than this one.
    pub fn replay(&self) -> Option<Replay> {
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
            return None;
        }
        let count = self.count_through(from);
        let edited = self.moments.range(count..).filter(|it| it.was_edited);
        Some(Replay {
            start: self.moments[count.checked_sub(1)?].circuit.clone(),
            from,
            edited: edited.map(|it| it.circuit.clone()).collect(),
            until: self.latest,
        })
    }

    fn entry(&mut self, net: NetEdit, circuit: &mut Circuit) -> Entry {
        let after = circuit.checkpoint();
        self.unpaid_bytes += after.heap_size();
        Entry {
            net: Arc::new(net),
            began: after.now(),
            after,
        }
    }

    fn begin(&mut self, circuit: &mut Mut<Circuit>) {
        self.moments.clear();
        self.edits = default();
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
