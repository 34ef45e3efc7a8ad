//! Keeps a debugged circuit, its past, its traces and the game's clock in step.

use std::sync::Arc;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_tickwork_core::{GameTick, Timeline};

use super::Debugger;
use crate::{
    Breakpoint, Circuit, Notice, RedstoneClock, RedstoneEditor, Signals,
    ecs::changes::Outbox,
    editor::past::{Past, Reset},
    sim::LAST_TICK,
};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Parts {
    pub debugger: &'static mut Debugger,
    pub past: &'static mut Past,
    pub circuit: &'static mut Circuit,
    pub clock: &'static mut RedstoneClock,
    pub editor: &'static mut RedstoneEditor,
    pub signals: Ref<'static, Signals>,
    pub outbox: &'static mut Outbox,
}

/// A system that has it is skipped while no editor has a [`Debugger`].
#[derive(SystemParam)]
pub(super) struct Session<'w, 's> {
    pub parts: Single<'w, 's, Parts>,
    pub time: ResMut<'w, Time<Virtual>>,
    pub timeline: ResMut<'w, Timeline>,
    pub tick: Res<'w, GameTick>,
}

impl Session<'_, '_> {
    /// Has the past begin with the circuit as it is.
    pub fn begin(&mut self) {
        let it = &mut *self.parts;
        *it.past = Past::new(&mut it.circuit);
        self.forget_past();
    }

    /// See [`DebugAction::Reset`](crate::DebugAction::Reset).
    pub fn reset(&mut self) -> Reset {
        let it = &mut *self.parts;
        let history = Arc::make_mut(&mut it.editor.history);
        let reset = it.past.reset(&mut it.circuit, history);
        it.outbox.was_rewound = true;
        it.clock.pause();
        self.forget_past();
        reset
    }

    fn forget_past(&mut self) {
        self.timeline.clear();
        let it = &mut *self.parts;
        let debugger = &mut *it.debugger;
        (debugger.goal, debugger.arriving, debugger.hit) = default();
        (debugger.edited_ticks, debugger.fixed_ticks) = default();
        debugger.traces.forget_all();
        debugger.traces.sample(&it.circuit);
        it.publish();
    }

    /// Takes in what others have done to the circuit, its signals and the clocks. It comes before
    /// all else that a system does.
    pub fn catch_up(&mut self) {
        self.parts.publish();
        let circuit = &self.parts.circuit;
        // Another circuit has been assigned in its place.
        if !circuit.is_announced() && self.parts.past.is_changed_by_app(circuit) {
            self.begin();
        }
        let it = &mut *self.parts;
        match (it.debugger.pauses_game, self.time.is_paused()) {
            (false, true) => it.clock.pause(),
            (true, false) => it.clock.resume(),
            _ => {}
        }
        it.debugger.pauses_game = self.time.is_paused();
        it.follow_circuit();
        if it.signals.is_changed() {
            it.follow_signals();
        }
        it.debugger.traces.take_finished();
        let steps = it.clock.bypass_change_detection().take_steps();
        if steps > 0 {
            it.step(steps);
        }
    }

    /// Holds the game while the circuit is not running new ticks. It comes after all else.
    ///
    /// The timeline then records nothing, so it neither drops the future nor ages the past.
    pub fn hold_game(&mut self) {
        let it = &mut *self.parts;
        let is_held = it.clock.is_paused() || !it.past.is_at_latest();
        if self.time.is_paused() != is_held {
            self.time.toggle();
        }
        it.debugger.pauses_game = is_held;
        it.publish();
    }

    /// Forgets the ticks that the timeline has dropped.
    ///
    /// It pays for each tick, even one in which the circuit rests. That must not cost the circuit its
    /// past, which therefore stays for as long as it fits in the timeline's memory by itself.
    pub fn trim(&mut self) {
        let oldest = self.timeline.ticks().map(|ticks| *ticks.start());
        let oldest = oldest.unwrap_or(self.tick.get());
        let limits = self.timeline.limits;
        let is_for_memory = self.timeline.is_recording() && limits.ticks == usize::MAX;
        let spare = if is_for_memory { limits.bytes } else { 0 };
        let it = &mut *self.parts;
        if let Some(first) = it.debugger.fixed_ticks.forget_before(oldest, spare) {
            it.past.forget_before(first);
            it.debugger.traces.forget_before(first);
        }
    }
}

impl PartsItem<'_, '_> {
    fn follow_circuit(&mut self) {
        let (now, expected) = (self.circuit.now(), self.past.now());
        if now < expected || now > expected && !self.past.is_at_latest() {
            self.go_to(now);
        } else if self.past.is_at_latest() && self.past.is_behind(&self.circuit) {
            self.past.keep(&mut self.circuit);
            let hit = self.debugger.traces.sample(&self.circuit);
            if let Some(hit) = hit.filter(|_| !self.clock.is_paused()) {
                self.stop_at(hit);
            }
        }
    }

    pub fn follow_signals(&mut self) {
        let traces = &mut self.debugger.traces;
        traces.follow(&self.signals, || self.past.replay());
        if self.past.is_at_latest() {
            traces.sample(&self.circuit);
        }
    }

    /// Runs new ticks, and returns whether it got through them with no breakpoint hit.
    pub fn run(&mut self, ticks: u64) -> bool {
        let before = self.circuit.now();
        // The mere passing of time is no change.
        let circuit = if self.circuit.is_settled() {
            self.circuit.bypass_change_detection()
        } else {
            &mut *self.circuit
        };
        let hit = self.debugger.traces.run(circuit, ticks);
        self.past.follow(&self.circuit);
        let clock = self.clock.bypass_change_detection();
        clock.count_ticks(self.circuit.now() - before);
        self.debugger.hit = None;
        if let Some(hit) = hit {
            self.stop_at(hit);
        }
        hit.is_none()
    }

    /// Goes to a recorded tick at once, and leaves the rest of the game where it is.
    pub fn go_to(&mut self, tick: u64) {
        if tick != self.past.now() && self.debugger.arriving.is_none() {
            self.debugger.hit = None;
        }
        self.past.go_to(&mut self.circuit, tick);
        self.outbox.was_rewound = true;
        self.debugger.arriving = None;
    }

    /// The tick that the circuit is at, or will be at by the end of the frame.
    pub fn position(&self) -> u64 {
        let recorded = self
            .debugger
            .goal
            .filter(|it| self.past.ticks().contains(it));
        recorded.unwrap_or(self.past.now())
    }

    /// Asks to go on by `ticks`, or to the first recorded hit among them.
    pub fn step(&mut self, ticks: u64) {
        let from = self.debugger.goal.unwrap_or(self.past.now());
        let goal = from.saturating_add(ticks).min(LAST_TICK);
        if !self.past.is_at_latest() {
            self.debugger.traces.finish_for_breakpoints();
        }
        (self.debugger.goal, self.debugger.hit) = (Some(goal), None);
        if let Some((tick, hit)) = self
            .debugger
            .traces
            .first_hit(from.saturating_add(1)..=goal)
        {
            self.stop_at_recorded(tick, hit);
        }
    }

    pub fn stop_at_recorded(&mut self, tick: u64, hit: Breakpoint) {
        self.clock.pause();
        (self.debugger.goal, self.debugger.hit) = (Some(tick), Some(hit));
        let trace = self.debugger.trace(hit.signal);
        let value = trace.and_then(|trace| trace.value_at(tick));
        if let Some((signal, value)) = self.signals.by_id(hit.signal).zip(value) {
            let (name, value) = (signal.name(), signal.format(value));
            let message = format!("Breakpoint: `{name}` became {value} at tick {tick}");
            self.editor.report(Notice::Done(message));
        }
    }

    fn stop_at(&mut self, hit: Breakpoint) {
        self.stop_at_recorded(self.past.now(), hit);
        self.debugger.goal = None;
    }

    fn publish(&mut self) {
        let debugger = &mut *self.debugger;
        let (first, latest) = self.past.ticks().into_inner();
        // A change in the past has dropped the ticks that had followed.
        if latest < debugger.latest {
            debugger.edited_ticks.split_off(&(latest + 1));
            (debugger.goal, debugger.hit) = default();
        }
        (debugger.first, debugger.latest) = (first, latest);
        debugger.now = self.past.now();
        debugger.size_of_edits = self.past.size_of_edits();
        debugger.is_paused = self.clock.is_paused();
    }
}
