//! Every tick that the debugger shows is the one that a circuit reaches by itself.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_tickwork_core::Timeline;
use bevy_tickwork_redstone::{
    Block, BlockChange, BlockPos, BulkEdit, Circuit, DebugAction, EditAction, EditHistory,
    RedstonePace, Rules, Signal, SignalAction, Signals, Trace,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{DELAY_LINE, EDITIONS, LAMP, LEVER, TORCH, cells, trace_alone};
use crate::app::Bench;

/// A plain circuit for each tick, and the edits of each.
struct Model {
    ticks: Vec<Circuit>,
    edits: Vec<(usize, BlockPos, Block)>,
}

impl Model {
    fn reach(&mut self, tick: u64) {
        while self.ticks.len() as u64 <= tick {
            let mut next = self.ticks.last().unwrap().clone();
            next.tick();
            self.ticks.push(next);
        }
    }

    /// Makes `now` the latest tick.
    fn branch(&mut self, now: usize) -> &mut Circuit {
        self.ticks.truncate(now + 1);
        let mut later = BTreeMap::new();
        for (tick, pos, block) in self.edits.iter_mut().filter(|it| it.0 > now) {
            *tick = now;
            later.insert(*pos, *block);
        }
        let circuit = &mut self.ticks[now];
        later.retain(|&pos, block| circuit.block(pos) != *block);
        let changes = later
            .into_iter()
            .map(|(pos, it)| BlockChange::cell(pos, it));
        let edit = BulkEdit::from_changes(circuit, &changes.collect::<Vec<_>>());
        EditHistory::default().rewrite(circuit, edit);
        circuit
    }

    fn trace(&self, pos: BlockPos) -> Trace {
        let mut trace = Trace::default();
        for circuit in &self.ticks {
            trace.record(circuit.now(), circuit.get(pos).state.active.into());
        }
        trace
    }
}

fn wander(mut bench: Bench, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (ticks, edits) = (vec![bench.get::<Circuit>().clone()], Vec::new());
    let mut model = Model { ticks, edits };
    let lamp = bench.name_cells("lamp", &[LAMP]);
    let mut went_back = 0;
    for turn in 0..120 {
        let (now, latest) = (bench.now(), *bench.debugger().ticks().end());
        match random.random_range(0..10) {
            0 => bench.act(DebugAction::TogglePause),
            1 => bench.act(DebugAction::Step(random.random_range(1..9))),
            2 => {
                bench.act(DebugAction::StepBack(1));
                assert_eq!(bench.now(), now.saturating_sub(1));
            }
            3 => {
                let tick = random.random_range(latest.saturating_sub(40)..=latest);
                bench.act(DebugAction::GoTo(tick));
                assert_eq!(bench.now(), tick);
            }
            4 => {
                let speed = [0.3, 1.0, 7.0][random.random_range(0..3)];
                bench.act(DebugAction::SetSpeed(RedstonePace::Scaled(speed)));
                bench.act(DebugAction::Run);
            }
            5 => {
                model.branch(now as usize).use_block(LEVER);
                bench.act(EditAction::Use(LEVER));
            }
            6 => {
                let pos = BlockPos::new(3, 0, random.random_range(0..2));
                let circuit = model.branch(now as usize);
                let is_empty = circuit.block(pos) == Block::Air;
                let block = if is_empty { Block::Lamp } else { Block::Air };
                circuit.set(pos, block);
                model.edits.push((now as usize, pos, block));
                bench.act(EditAction::Apply(vec![BlockChange::cell(pos, block)]));
            }
            _ => bench.pass_frames(2),
        }
        let (now, ticks) = (bench.now(), bench.debugger().ticks());
        model.reach(*ticks.end());
        went_back += u32::from(now < *ticks.end());
        let at = format!("seed {seed}, turn {turn}");
        assert_eq!(ticks, 0..=model.ticks.len() as u64 - 1, "{at}");
        assert_eq!(
            cells(bench.get()),
            cells(&model.ticks[now as usize]),
            "{at}"
        );
        assert_eq!(
            bench.debugger().trace(lamp),
            Some(&model.trace(LAMP)),
            "{at}"
        );
    }
    assert!(went_back > 10);
    bench.act(DebugAction::Pause);
    let late = bench.name_cells("named late", &[LAMP]);
    assert_eq!(bench.debugger().trace(late), Some(&model.trace(LAMP)));
}

#[test]
fn any_walk_through_time_agrees_with_a_plain_circuit() {
    for (seed, rules) in (0..).step_by(2).zip(EDITIONS) {
        wander(Bench::ticking(rules), seed);
        wander(Bench::ticking(rules).at_64_hz(), seed + 1);
    }
}

#[test]
fn a_step_back_is_one_tick_after_running_flat_out() {
    for rules in EDITIONS {
        let mut bench = Bench::ticking(rules);
        let mut alone = bench.get::<Circuit>().clone();
        let budget = std::time::Duration::from_millis(2);
        bench.act(DebugAction::SetSpeed(RedstonePace::FlatOut(budget)));
        bench.act(DebugAction::Run);
        while bench.now() < 200 {
            bench.update();
        }
        let latest = bench.now();
        alone.run(latest - 8);
        let mut states = Vec::new();
        for _ in 0..8 {
            states.push((alone.now(), cells(&alone)));
            alone.tick();
        }
        for state in states.into_iter().rev() {
            bench.act(DebugAction::StepBack(1));
            assert_eq!((bench.now(), cells(bench.get())), state);
        }
        bench.act(DebugAction::Latest);
        assert_eq!((bench.now(), cells(bench.get())), (latest, cells(&alone)));
    }
}

#[test]
fn steps_that_are_asked_for_in_one_frame_add_up() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.world_mut().trigger(DebugAction::Step(4));
    bench.act(DebugAction::Step(5));
    assert_eq!(bench.now(), 9);
    bench.world_mut().trigger(DebugAction::StepBack(4));
    bench.world_mut().trigger(DebugAction::StepBack(2));
    bench.act(DebugAction::Step(1));
    assert_eq!(bench.now(), 4);
    bench.act(DebugAction::StepBack(u64::MAX));
    assert_eq!((bench.now(), bench.debugger().ticks_back()), (0, 9));
}

#[test]
fn an_endless_step_is_refused_and_a_long_one_can_be_paused() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.act(DebugAction::Step(u64::MAX));
    assert_eq!(
        bench.told_text(),
        "A step can be of at most 1,000,000,000 ticks"
    );
    assert_eq!(bench.now(), 0);
    bench.act(DebugAction::Step(1_000_000_000));
    bench.act(DebugAction::Pause);
    let paused_at = bench.now();
    bench.pass_frames(2);
    assert!(paused_at >= 1_000);
    assert_eq!(bench.now(), paused_at);
}

#[test]
fn a_pause_records_nothing() {
    let mut bench = Bench::ticking(Rules::Java);
    let recorded = |bench: &Bench| bench.world().resource::<Timeline>().ticks();
    bench.act(DebugAction::Run);
    bench.pass_frames(9);
    for action in [DebugAction::Pause, DebugAction::StepBack(5)] {
        let before = recorded(&bench);
        bench.act(action);
        bench.pass_frames(5);
        assert_eq!(recorded(&bench), before);
        assert_eq!(bench.debugger().ticks(), 0..=10);
    }
}

#[test]
fn only_a_busy_circuit_uses_up_the_memory_for_its_past() {
    let run = |mut bench: Bench| {
        bench.world_mut().resource_mut::<Timeline>().limits.bytes = 60_000;
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Run);
        bench.pass_frames(79);
        let ticks = bench.world().resource::<Timeline>().ticks().unwrap();
        assert!(ticks.count() < 60);
        bench.act(DebugAction::GoTo(5));
        bench
    };
    let mut resting = run(Bench::debugging(Rules::Java, DELAY_LINE));
    assert_eq!((resting.now(), resting.is_lit(LAMP)), (5, false));
    resting.act(DebugAction::Step(1));
    assert_eq!((resting.now(), resting.is_lit(LAMP)), (6, true));
    assert!(run(Bench::ticking(Rules::Java)).now() > 20);
}

#[test]
fn the_past_ends_where_the_timeline_does() {
    let mut bench = Bench::ticking(Rules::Java);
    let mut alone = bench.get::<Circuit>().clone();
    let torch = bench.name_cells("torch", &[TORCH]);
    bench.world_mut().resource_mut::<Timeline>().limits.ticks = 10;
    bench.act(DebugAction::Run);
    bench.pass_frames(39);
    bench.act(DebugAction::GoTo(0));
    assert_eq!((bench.now(), bench.debugger().ticks()), (30, 30..=40));
    alone.run(30);
    assert_eq!(cells(bench.get()), cells(&alone));
    let trace = trace_alone(&alone, TORCH, 10);
    assert_eq!(bench.debugger().trace(torch), Some(&trace));
    bench.act(DebugAction::Reset);
    assert_eq!(bench.now(), 0);
}

#[test]
fn a_signal_that_is_named_late_gets_the_last_two_minutes() {
    let mut bench = Bench::ticking(Rules::Java);
    let mut alone = bench.get::<Circuit>().clone();
    for _ in 0..3 {
        bench.act(DebugAction::Step(1_000));
    }
    let torch = bench.name_cells("torch", &[TORCH]);
    alone.run(600);
    let trace = trace_alone(&alone, TORCH, 2_400);
    assert_eq!(bench.debugger().trace(torch), Some(&trace));
}

#[test]
fn the_past_of_a_new_signal_joins_what_has_happened_meanwhile() {
    let mut bench = Bench::ticking(Rules::Java);
    let alone = bench.get::<Circuit>().clone();
    bench.act(DebugAction::Step(1_000));
    bench.act(DebugAction::GoTo(500));
    let signal = Signal::new("torch", [TORCH]).unwrap();
    let torch = bench.get_mut::<Signals>().add(signal).unwrap();
    bench.world_mut().trigger(DebugAction::Pause);
    assert!(bench.debugger().is_tracing_past());
    bench.act(EditAction::Use(LEVER));
    bench.act(DebugAction::Step(30));
    while bench.debugger().is_tracing_past() {
        bench.update();
    }
    let trace = trace_alone(&alone, TORCH, 530);
    assert_eq!(bench.debugger().trace(torch), Some(&trace));
}

#[test]
fn a_signal_keeps_its_trace_when_it_is_moved_or_reversed() {
    for rules in EDITIONS {
        let mut bench = Bench::debugging(rules, DELAY_LINE);
        let both = bench.name_cells("both", &[LEVER, LAMP]);
        bench.act(DebugAction::Step(3));
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Step(20));
        let values = |bench: &Bench| {
            assert!(!bench.debugger().is_tracing_past());
            let trace = bench.debugger().trace(both).unwrap();
            [0, 3, 22, 23].map(|tick| trace.value_at(tick).unwrap())
        };
        bench.break_on("both", None);
        bench.type_lines("//pos1 0,0,6;//pos2 2,0,6;//move 1 up");
        assert_eq!(values(&bench), [0, 1, 3, 3]);
        bench.act(EditAction::Undo);
        assert_eq!(values(&bench), [0, 1, 3, 3]);
        bench.act(SignalAction::Reverse("both".into()));
        assert_eq!(values(&bench), [0, 2, 3, 3]);
    }
}
