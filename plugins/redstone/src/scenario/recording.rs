//! Keeps what a user does to a circuit, to write it as a scenario.
//!
//! This file has the list of deeds. `script` puts them into words, and `saving` makes sure that those
//! replay before it writes them.

mod saving;
mod script;

use std::{mem, sync::Arc};

pub use saving::RecordingError;

use crate::{
    AppliedEdit, Block, BlockCatalog, BlockChange, BlockPos, Circuit, CircuitCheckpoint, Signal,
    SignalId, Signals,
};

/// What was done to a circuit and what its signals then read, to be [saved](Self::save) as a
/// [`Scenario`](crate::Scenario).
///
/// Call [`look`](Self::look) before each deed, and tell it of the deed afterwards. It reads the ticks
/// that have run from the circuit. While that is rewound, the deeds of later ticks are left out, and
/// a new deed drops them.
///
/// ```
/// # use bevy_tickwork_redstone::{BlockCatalog, Recording, Signal, Signals, prelude::*};
/// let (lever, lamp) = (BlockPos::new(0, 0, 0), BlockPos::new(1, 0, 0));
/// let (mut circuit, mut signals) = (Circuit::default(), Signals::default());
/// circuit.set(lever, Block::Lever { support: Facing::Down });
/// circuit.set(lamp, Block::Lamp);
/// signals.add(Signal::new("switch", [lever])?)?;
/// signals.add(Signal::new("lamp", [lamp])?)?;
///
/// let mut recording = Recording::start(&mut circuit, &signals);
/// recording.look(&circuit);
/// circuit.use_block(lever);
/// recording.used(&circuit, lever);
/// circuit.run(4);
/// recording.expect(&circuit);
/// let text = recording.preview(&BlockCatalog::default());
/// assert_eq!(text, "set switch 1\ntick 4\nexpect lamp 1\n");
/// # Ok::<(), bevy_tickwork_redstone::SignalError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Recording {
    /// In the order of their ticks. The first is the start.
    entries: Vec<Arc<Entry>>,
    /// Every signal that there has been. One whose cells have changed is here once for each.
    ports: Vec<Signal>,
    /// The signals that there are now.
    named: Vec<(SignalId, PortIndex)>,
    /// The outputs at the last look, unless something has been done since.
    seen: Vec<Reading>,
    /// The game tick of the last look or deed.
    now: u64,
    expects_outputs: bool,
}

type PortIndex = usize;
type Reading = (PortIndex, u64);

#[derive(Debug)]
struct Entry {
    tick: u64,
    /// What was read just before the deed.
    expected: Vec<Reading>,
    deed: Deed,
}

#[derive(Debug)]
enum Deed {
    Start(Box<CircuitCheckpoint>),
    Use(BlockPos),
    /// The lever of that bit was used, and gave the port this value.
    Flip {
        port: PortIndex,
        bit: usize,
        value: u64,
    },
    Edit {
        changes: Arc<[BlockChange]>,
        is_bulk: bool,
        /// For when words cannot say it all.
        after: Box<CircuitCheckpoint>,
    },
    Nothing,
}

impl Recording {
    /// Begins with the circuit as it is, in mid-pulse or at rest.
    pub fn start(circuit: &mut Circuit, signals: &Signals) -> Self {
        circuit.apply_edits();
        let start = Entry {
            tick: circuit.now(),
            expected: Vec::new(),
            deed: Deed::Start(Box::new(circuit.checkpoint())),
        };
        let mut recording = Self {
            entries: vec![Arc::new(start)],
            ports: Vec::new(),
            named: Vec::new(),
            seen: Vec::new(),
            now: circuit.now(),
            expects_outputs: true,
        };
        recording.set_signals(signals);
        recording
    }

    /// Says whether the outputs are expected before each deed that follows a tick, and at the end.
    /// By default they are.
    pub fn set_expects_outputs(&mut self, expects_outputs: bool) {
        self.expects_outputs = expects_outputs;
    }

    /// Takes note of the signals as they are now. A new name holds for the whole recording, and new
    /// cells from here on.
    pub fn set_signals(&mut self, signals: &Signals) {
        let before = mem::take(&mut self.named);
        for (id, signal) in signals.iter() {
            let known = before.binary_search_by_key(&id, |it| it.0).ok();
            let known = known.map(|index| before[index].1);
            let port = match known.filter(|&it| self.ports[it].cells() == signal.cells()) {
                Some(port) => port,
                None => self.ports.len(),
            };
            match self.ports.get_mut(port) {
                Some(own) => own.clone_from(signal),
                None => self.ports.push(signal.clone()),
            }
            self.named.push((id, port));
        }
    }

    /// Reads the time and the outputs, which are the signals that are not
    /// [inputs](Signal::is_input).
    pub fn look(&mut self, circuit: &Circuit) {
        self.now = circuit.now();
        let outputs = self.named_ports().filter(|(_, it)| !it.is_input(circuit));
        let readings = outputs.map(|(port, signal)| (port, signal.read(circuit)));
        self.seen = readings.collect();
    }

    /// Records that the block at `pos` has just been [used](Circuit::use_block).
    pub fn used(&mut self, circuit: &Circuit, pos: BlockPos) {
        let is_lever = |&pos: &BlockPos| matches!(circuit.block(pos), Block::Lever { .. });
        let flip = self.named_ports().find_map(|(port, signal)| {
            let bit = signal.cells().iter().position(|&cell| cell == pos)?;
            let value = signal.read(circuit);
            let flip = Deed::Flip { port, bit, value };
            signal.cells().iter().all(is_lever).then_some(flip)
        });
        self.record(circuit.now(), flip.unwrap_or(Deed::Use(pos)));
    }

    /// Records an edit that has just been made, and has the circuit [take it in](Circuit::apply_edits).
    pub fn edited(&mut self, circuit: &mut Circuit, edit: &AppliedEdit) {
        self.changed(circuit, edit.changes.clone(), edit.is_bulk);
    }

    pub(crate) fn changed(
        &mut self,
        circuit: &mut Circuit,
        changes: Arc<[BlockChange]>,
        is_bulk: bool,
    ) {
        circuit.apply_edits();
        let after = Box::new(circuit.checkpoint());
        self.record(
            circuit.now(),
            Deed::Edit {
                changes,
                is_bulk,
                after,
            },
        );
    }

    /// Expects each output to read what it does now, and returns how many there are.
    pub fn expect(&mut self, circuit: &Circuit) -> usize {
        self.look(circuit);
        let (seen, count) = (self.seen.clone(), self.seen.len());
        if count > 0 && !self.ends_by_expecting(&seen) {
            self.insert(seen, Deed::Nothing);
        }
        count
    }

    /// The game tick at which it began. It cannot follow a circuit to before that.
    pub(crate) fn first_tick(&self) -> u64 {
        self.entries[0].tick
    }

    /// How many game ticks it spans, up to the last look or deed.
    pub fn ticks(&self) -> u64 {
        self.now.saturating_sub(self.first_tick())
    }

    /// Whether nothing has been done or expected, at any tick.
    pub fn is_empty(&self) -> bool {
        self.entries.len() == 1
    }

    /// Drops the deeds after the last look, for a rewound circuit that is to go on without them.
    pub fn forget_later(&mut self) {
        self.entries.truncate(self.entries().len());
    }

    /// The last lines of its script, to show while it is made. Long edits are cut short.
    pub fn preview(&self, catalog: &BlockCatalog) -> String {
        script::preview(self, catalog, &[])
    }

    /// The same, with what is expected at its end.
    #[cfg(feature = "view")]
    pub(crate) fn final_preview(&self, catalog: &BlockCatalog) -> String {
        script::preview(self, catalog, self.final_readings())
    }

    /// Those that the circuit has come to.
    fn entries(&self) -> &[Arc<Entry>] {
        let count = self.entries.partition_point(|it| it.tick <= self.now);
        &self.entries[..count.max(1)]
    }

    fn last(&self) -> &Entry {
        &self.entries[self.entries().len() - 1]
    }

    fn named_ports(&self) -> impl Iterator<Item = (PortIndex, &Signal)> {
        self.named
            .iter()
            .map(|&(_, port)| (port, &self.ports[port]))
    }

    fn ends_by_expecting(&self, readings: &[Reading]) -> bool {
        let last = self.last();
        matches!(last.deed, Deed::Nothing) && last.tick == self.now && last.expected == readings
    }

    /// What is expected after the last entry.
    fn final_readings(&self) -> &[Reading] {
        let is_wanted = self.expects_outputs && !self.ends_by_expecting(&self.seen);
        if is_wanted { &self.seen } else { &[] }
    }

    fn record(&mut self, tick: u64, deed: Deed) {
        let mut seen = mem::take(&mut self.seen);
        let is_fresh = mem::replace(&mut self.now, tick) == tick;
        if !(self.expects_outputs && is_fresh && tick > self.last().tick) {
            seen.clear();
        }
        self.forget_later();
        self.insert(seen, deed);
    }

    fn insert(&mut self, expected: Vec<Reading>, deed: Deed) {
        let entry = Entry {
            tick: self.now.max(self.first_tick()),
            expected,
            deed,
        };
        self.entries.insert(self.entries().len(), Arc::new(entry));
    }
}
