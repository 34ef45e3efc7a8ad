//! Reads the signals after every game tick, and notices breakpoints.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, BufWriter},
    mem,
    ops::RangeInclusive,
    path::Path,
};

use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use bevy_tickwork_core::AtomicFile;

use crate::{
    Breakpoint, Circuit, Signal, SignalId, Signals, Trace, VcdWriter, editor::past::Replay,
};

/// The most values that one trace keeps, which is 1 MiB.
const MAX_VALUES: usize = 1 << 16;
/// The most that all keep together, in equal shares, which is 64 MiB.
const MAX_TOTAL_VALUES: usize = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Traces {
    signals: BTreeMap<SignalId, (Signal, Trace)>,
    /// With whether each is enabled.
    pub breakpoints: BTreeMap<Breakpoint, bool>,
    fills: Vec<Fill>,
    /// No trace begins before this tick.
    first: u64,
}

/// The past of some signals, which is being run again.
#[derive(Debug)]
struct Fill {
    /// Those for which it is still wanted.
    signals: BTreeSet<SignalId>,
    task: Task<BTreeMap<SignalId, (Signal, Trace)>>,
}

impl Traces {
    pub fn get(&self, signal: SignalId) -> Option<&Trace> {
        Some(&self.signals.get(&signal)?.1)
    }

    pub fn is_filling(&self) -> bool {
        !self.fills.is_empty()
    }

    /// Traces `signals` from now on. Those that are new, or have other cells, get the ticks of the
    /// `replay` in the background.
    pub fn follow(&mut self, signals: &Signals, replay: impl FnOnce() -> Option<Replay>) {
        let (mut known, mut new) = (mem::take(&mut self.signals), Self::default());
        for (id, signal) in signals.iter() {
            let is_whole = !self.fills.iter().any(|it| it.signals.contains(&id));
            let trace = match known.remove(&id) {
                Some((old, trace)) if old.cells() == signal.cells() => trace,
                Some((old, trace)) if is_whole && old.cells().iter().rev().eq(signal.cells()) => {
                    reversed(&trace, signal.width())
                }
                _ => {
                    new.signals.insert(id, (signal.clone(), Trace::default()));
                    Trace::default()
                }
            };
            self.signals.insert(id, (signal.clone(), trace));
        }
        self.fills.retain_mut(|fill| {
            let is_wanted = |id: &_| self.signals.contains_key(id) && !new.signals.contains_key(id);
            fill.signals.retain(is_wanted);
            !fill.signals.is_empty()
        });
        if !new.signals.is_empty()
            && let Some(replay) = replay()
        {
            let signals = new.signals.keys().copied().collect();
            let task = AsyncComputeTaskPool::get().spawn(async move {
                replay.run(|circuit, ticks| {
                    new.sample(circuit);
                    new.run(circuit, ticks);
                });
                new.signals
            });
            self.fills.push(Fill { signals, task });
        }
        let signals = &self.signals;
        self.breakpoints
            .retain(|it, _| signals.contains_key(&it.signal));
    }

    /// For when signals have gone with their blocks. Each is the same signal, and keeps its trace.
    pub fn follow_move(&mut self, signals: &Signals) {
        for (&id, (signal, _)) in &mut self.signals {
            if let Some(moved) = signals.by_id(id) {
                signal.clone_from(moved);
            }
        }
    }

    /// Takes in the pasts that have been worked out.
    pub fn take_finished(&mut self) {
        self.take_fills(|fill| fill.task.is_finished());
    }

    /// Waits for the pasts of the signals with breakpoints, without which a hit would be missed.
    pub fn finish_for_breakpoints(&mut self) {
        if self.is_filling() {
            let enabled = self.breakpoints.iter().filter(|it| *it.1);
            let wanted = enabled.map(|it| it.0.signal).collect();
            self.take_fills(|fill| !fill.signals.is_disjoint(&wanted));
        }
    }

    fn take_fills(&mut self, mut is_due: impl FnMut(&Fill) -> bool) {
        let limit = self.limit();
        for fill in self.fills.extract_if(.., |fill| is_due(fill)) {
            for (id, (_, mut whole)) in block_on(fill.task) {
                let Some((_, live)) = self
                    .signals
                    .get_mut(&id)
                    .filter(|_| fill.signals.contains(&id))
                else {
                    continue;
                };
                // This also drops the ticks that a change in the past has dropped meanwhile.
                for (tick, value) in values(live) {
                    whole.record(tick, value);
                }
                whole.forget_before(self.first);
                whole.keep_latest(limit);
                *live = whole;
            }
        }
    }

    fn limit(&self) -> usize {
        MAX_VALUES.min(MAX_TOTAL_VALUES / self.signals.len().max(1))
    }

    /// Records the values that the signals have now. Returns a breakpoint that their changes hit.
    pub fn sample(&mut self, circuit: &Circuit) -> Option<Breakpoint> {
        let (limit, mut hit) = (self.limit(), None);
        for (&id, (signal, trace)) in &mut self.signals {
            let value = signal.read(circuit);
            if trace.record(circuit.now(), value) {
                trace.keep_latest(limit);
                let mut enabled = self.breakpoints.iter().filter(|it| *it.1).map(|it| *it.0);
                hit = hit.or_else(|| enabled.find(|it| it.signal == id && it.is_hit_by(value)));
            }
        }
        hit
    }

    /// Runs that many ticks, or up to the one in which a breakpoint is hit.
    pub fn run(&mut self, circuit: &mut Circuit, mut ticks: u64) -> Option<Breakpoint> {
        // A signal that was named in the past may have no value yet to change from.
        if self.is_filling() {
            self.sample(circuit);
        }
        while ticks > 0 && !self.signals.is_empty() && !circuit.is_settled() {
            circuit.tick();
            ticks -= 1;
            if let Some(hit) = self.sample(circuit) {
                return Some(hit);
            }
        }
        circuit.run(ticks);
        None
    }

    /// The first of `ticks` at which an enabled breakpoint was hit, or would have been.
    pub fn first_hit(&self, ticks: RangeInclusive<u64>) -> Option<(u64, Breakpoint)> {
        let hits = self.hits(ticks);
        hits.filter_map(|(it, mut hits)| Some((hits.next()?, it)))
            .min()
    }

    pub fn last_hit(&self, ticks: RangeInclusive<u64>) -> Option<(u64, Breakpoint)> {
        let hits = self.hits(ticks);
        hits.filter_map(|(it, mut hits)| Some((hits.next_back()?, it)))
            .max()
    }

    fn hits(
        &self,
        ticks: RangeInclusive<u64>,
    ) -> impl Iterator<Item = (Breakpoint, impl DoubleEndedIterator<Item = u64>)> {
        let enabled = self.breakpoints.iter().filter(|it| *it.1);
        enabled.filter_map(move |(&it, _)| Some((it, it.hits(self.get(it.signal)?, ticks.clone()))))
    }

    pub fn forget_before(&mut self, tick: u64) {
        self.first = tick;
        for (_, trace) in self.signals.values_mut() {
            trace.forget_before(tick);
        }
    }

    pub fn forget_all(&mut self) {
        (self.fills, self.first) = (Vec::new(), 0);
        for (_, trace) in self.signals.values_mut() {
            *trace = Trace::default();
        }
    }

    /// Writes all traces, which end at the tick `latest`.
    pub fn write_vcd(&mut self, path: &Path, latest: u64) -> io::Result<()> {
        self.take_fills(|_| true);
        let mut all = Vec::new();
        for (index, (_, trace)) in self.signals.values().enumerate() {
            all.extend(values(trace).map(|(tick, value)| (tick, index, value)));
        }
        all.sort();
        let file = BufWriter::new(AtomicFile::create(path)?);
        let mut vcd = VcdWriter::new(file, self.signals.values().map(|(signal, _)| signal))?;
        for (tick, index, value) in all {
            vcd.change(tick, index, value)?;
        }
        vcd.finish(latest)?.into_inner()?.commit()
    }
}

/// Each value with the tick from which it held.
fn values(trace: &Trace) -> impl Iterator<Item = (u64, u64)> {
    let first = trace.start().and_then(|it| Some((it, trace.value_at(it)?)));
    first.into_iter().chain(trace.changes(0..=u64::MAX))
}

/// The trace of a bus of that `width`, with its bits in the other order.
fn reversed(trace: &Trace, width: usize) -> Trace {
    let mut reversed = Trace::default();
    for (tick, value) in values(trace) {
        reversed.record(tick, value.reverse_bits() >> (64 - width));
    }
    reversed
}
