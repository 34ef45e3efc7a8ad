//! Steps in both directions, traces, breakpoints and Reset.

mod breakpoints;
mod conserving;
mod embedding;
mod keeping_work;
mod panels;
mod stepping;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_redstone::{
    BlockCatalog, BlockCell, BlockPos, Circuit, DebugAction, Debugger, GAME_TICK, Notice,
    RedstoneEditor, Rules, SelectionAction, Signal, SignalId, Signals, Trace,
};

use crate::app::Bench;

const EDITIONS: [Rules; 2] = [Rules::Java, Rules::Bedrock];
const TORCH: BlockPos = BlockPos::new(1, 0, 0);
const LEVER: BlockPos = BlockPos::new(0, 0, 6);
const REPEATER: BlockPos = BlockPos::new(1, 0, 6);
const LAMP: BlockPos = BlockPos::new(2, 0, 6);
/// Nothing is near it.
const SPARE: BlockPos = BlockPos::new(9, 0, 9);

/// A lever, a repeater and a lamp.
const DELAY_LINE: [(BlockPos, &str); 3] = [
    (LEVER, "lever[face=floor]"),
    (REPEATER, "repeater[facing=west,delay=3]"),
    (LAMP, "redstone_lamp"),
];

/// A torch that switches every six ticks.
const CLOCK: [(BlockPos, &str); 8] = [
    (BlockPos::new(0, 0, 0), "stone"),
    (TORCH, "redstone_wall_torch[facing=east]"),
    (BlockPos::new(2, 0, 0), "redstone_wire"),
    (BlockPos::new(2, 0, 1), "redstone_wire"),
    (BlockPos::new(2, 0, 2), "redstone_wire"),
    (BlockPos::new(1, 0, 2), "redstone_wire"),
    (BlockPos::new(0, 0, 2), "redstone_wire"),
    (BlockPos::new(0, 0, 1), "repeater[facing=south,delay=2]"),
];

/// Every block with its state, in order.
fn cells(circuit: &Circuit) -> Vec<(BlockPos, BlockCell)> {
    let mut cells: Vec<_> = circuit.cells().collect();
    cells.sort_by_key(|&(pos, _)| pos);
    cells
}

/// What a trace of the cell should hold, if the circuit is left alone for that many ticks.
fn trace_alone(circuit: &Circuit, pos: BlockPos, ticks: u64) -> Trace {
    let (mut circuit, mut trace) = (circuit.clone(), Trace::default());
    for _ in 0..=ticks {
        trace.record(circuit.now(), circuit.get(pos).state.active.into());
        circuit.tick();
    }
    trace
}

impl Bench {
    /// With a paused circuit at tick 0, and the program's timestep.
    fn debugging<'a>(rules: Rules, blocks: impl IntoIterator<Item = (BlockPos, &'a str)>) -> Self {
        let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
        for (pos, block) in blocks {
            circuit.set(pos, catalog.parse(block).unwrap());
        }
        circuit.apply_edits();
        let mut bench = Self::new();
        let editor = bench.editor;
        bench.insert_resource(Time::<Fixed>::from_duration(GAME_TICK));
        let mut editor = bench.world_mut().entity_mut(editor);
        editor.insert((circuit, catalog));
        bench.act(DebugAction::Pause);
        bench
    }

    /// With the [`CLOCK`] and the [`DELAY_LINE`].
    fn ticking(rules: Rules) -> Self {
        Self::debugging(rules, CLOCK.into_iter().chain(DELAY_LINE))
    }

    /// Becomes a game at 64 ticks and 50 frames a second.
    fn at_64_hz(mut self) -> Self {
        let frame = Duration::from_millis(20);
        self.insert_resource(Time::<Fixed>::from_hz(64.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        self
    }

    fn debugger(&self) -> &Debugger {
        self.get()
    }

    fn now(&self) -> u64 {
        let now = self.get::<Circuit>().now();
        assert_eq!(self.debugger().tick(), now);
        now
    }

    fn pass_frames(&mut self, count: usize) {
        for _ in 0..count {
            self.update();
        }
    }

    fn run_until_stopped(&mut self) {
        self.act(DebugAction::Run);
        for _ in 0..1_000 {
            if self.debugger().is_paused() {
                return;
            }
            self.update();
        }
        panic!("no breakpoint was hit");
    }

    fn name_cells(&mut self, name: &str, cells: &[BlockPos]) -> SignalId {
        let signal = Signal::new(name, cells.iter().copied()).unwrap();
        let id = self.get_mut::<Signals>().add(signal).unwrap();
        self.update();
        while self.debugger().is_tracing_past() {
            self.update();
        }
        id
    }

    /// Runs `//` commands, which have semicolons between them.
    fn type_lines(&mut self, lines: &str) {
        for line in lines.split(';') {
            self.act(SelectionAction::Run(line.parse().unwrap()));
        }
    }

    fn told_text(&self) -> &str {
        match self.told() {
            Some(Notice::Done(text) | Notice::Problem(text)) => text,
            _ => "",
        }
    }

    fn break_on(&mut self, signal: &str, value: Option<i128>) {
        let signal = signal.to_owned();
        self.act(DebugAction::Break { signal, value });
    }

    fn is_lit(&self, pos: BlockPos) -> bool {
        self.get::<Circuit>().get(pos).state.active
    }

    fn told(&self) -> Option<&Notice> {
        self.get::<RedstoneEditor>().notice()
    }
}
