//! Reads the signals after every game tick, and notices breakpoints.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter},
    mem,
    ops::RangeInclusive,
    path::Path,
};

use bevy_tickwork_core::AtomicFile;

use crate::{Breakpoint, Circuit, Signal, SignalId, Signals, Trace, VcdWriter};

/// The most values that one trace keeps, which is 1 MiB.
const MAX_VALUES: usize = 1 << 16;
/// The most that all keep together, in equal shares, which is 64 MiB.
const MAX_TOTAL_VALUES: usize = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Traces {
    signals: BTreeMap<SignalId, (Signal, Trace)>,
    /// With whether each is enabled.
    pub breakpoints: BTreeMap<Breakpoint, bool>,
}

impl Traces {
    pub fn get(&self, signal: SignalId) -> Option<&Trace> {
        Some(&self.signals.get(&signal)?.1)
    }

    /// Traces `signals` from now on. Those that are new, or have other cells, go to `fill` first.
    pub fn follow(&mut self, signals: &Signals, fill: impl FnOnce(&mut Self)) {
        let (mut known, mut new) = (mem::take(&mut self.signals), Self::default());
        for (id, signal) in signals.iter() {
            let known = known.remove(&id);
            match known.filter(|(old, _)| old.cells() == signal.cells()) {
                Some((_, trace)) => self.signals.insert(id, (signal.clone(), trace)),
                None => new.signals.insert(id, (signal.clone(), Trace::default())),
            };
        }
        if !new.signals.is_empty() {
            fill(&mut new);
            self.signals.append(&mut new.signals);
        }
        let signals = &self.signals;
        self.breakpoints
            .retain(|it, _| signals.contains_key(&it.signal));
    }

    /// Records the values that the signals have now. Returns a breakpoint that their changes hit.
    pub fn sample(&mut self, circuit: &Circuit) -> Option<Breakpoint> {
        let limit = MAX_VALUES.min(MAX_TOTAL_VALUES / self.signals.len().max(1));
        let mut hit = None;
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
        for (_, trace) in self.signals.values_mut() {
            trace.forget_before(tick);
        }
    }

    pub fn forget_all(&mut self) {
        for (_, trace) in self.signals.values_mut() {
            *trace = Trace::default();
        }
    }

    /// Writes all traces, which end at the tick `latest`.
    pub fn write_vcd(&self, path: &Path, latest: u64) -> io::Result<()> {
        let mut values = Vec::new();
        for (index, (_, trace)) in self.signals.values().enumerate() {
            let first = trace.start().and_then(|it| Some((it, trace.value_at(it)?)));
            let all = first.into_iter().chain(trace.changes(0..=latest));
            values.extend(all.map(|(tick, value)| (tick, index, value)));
        }
        values.sort();
        let file = BufWriter::new(AtomicFile::create(path)?);
        let mut vcd = VcdWriter::new(file, self.signals.values().map(|(signal, _)| signal))?;
        for (tick, index, value) in values {
            vcd.change(tick, index, value)?;
        }
        vcd.finish(latest)?.into_inner()?.commit()
    }
}
