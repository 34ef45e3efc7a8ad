//! Random operations, between ticks and from inside firings, against a sorted list.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tickwork_timers::{TimeSpan, prelude::*};
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};

use crate::test_app::TestApp;

const TIMERS: usize = 8;
const CLOCKS: [Clock; 2] = [Clock::GAME, Clock::game("other")];

/// The model counts microseconds, also for timers in ticks: the rate does not change here.
const TICK: i64 = 10_000;

#[derive(Debug, Clone)]
struct TimerSpec {
    clock: usize,
    in_ticks: bool,
    /// Milliseconds or ticks, as are all lengths in operations.
    period: u32,
    first: Option<u32>,
    times: u32,
    missed: MissedPeriods,
    on_firing: Option<Box<Op>>,
}

#[derive(Debug, Clone)]
enum Op {
    Start(usize, TimerSpec),
    Cancel(usize),
    Pause(usize),
    Resume(usize),
    Reset(usize),
    /// By a number of whole ticks.
    Reschedule(usize, u32),
    PauseClock(usize, bool),
    Speed(usize, f64),
}

fn span(length: u32, in_ticks: bool) -> TimeSpan {
    if in_ticks {
        Ticks(length.into()).into()
    } else {
        Duration::from_millis(length.into()).into()
    }
}

fn apply(op: &Op, world: &mut World, entities: [Entity; TIMERS]) {
    let mut timers = world.resource_mut::<Timers>();
    match *op {
        Op::Start(index, ref spec) => {
            let mut timer = TimedEvent::every(span(spec.period, spec.in_ticks))
                .times(spec.times)
                .with_missed_periods(spec.missed)
                .on_clock(CLOCKS[spec.clock]);
            if let Some(first) = spec.first {
                timer = timer.first_after(span(first, spec.in_ticks));
            }
            if let Some(op) = spec.on_firing.clone() {
                timer = timer.run(move |world, _| apply(&op, world, entities));
            }
            world.entity_mut(entities[index]).insert(timer);
        }
        Op::Cancel(index) => {
            world.entity_mut(entities[index]).remove::<TimedEvent>();
        }
        Op::Pause(index) => {
            timers.pause(entities[index]);
        }
        Op::Resume(index) => {
            timers.resume(entities[index]);
        }
        Op::Reset(index) => {
            timers.reset(entities[index]);
        }
        Op::Reschedule(index, ticks) => {
            timers.reschedule(entities[index], span(ticks, true));
        }
        Op::PauseClock(clock, true) => timers.clock_mut(CLOCKS[clock]).pause(),
        Op::PauseClock(clock, false) => timers.clock_mut(CLOCKS[clock]).resume(),
        Op::Speed(clock, speed) => timers.clock_mut(CLOCKS[clock]).set_speed(speed),
    }
}

#[derive(Clone)]
struct ModelTimer {
    index: usize,
    spec: TimerSpec,
    order: u32,
    /// Counts down, unless the timer is paused.
    left: i64,
    state: TimerState,
    count: u32,
    /// Whatever is changed during a tick waits for the next.
    may_fire: bool,
}

impl ModelTimer {
    fn micros(&self, length: u32) -> i64 {
        i64::from(length) * if self.spec.in_ticks { TICK } else { 1000 }
    }

    fn wait(&mut self, micros: i64) {
        self.left = micros.max(1);
        self.may_fire = false;
        if self.state == TimerState::Finished {
            self.state = TimerState::Running;
        }
    }

    fn reset(&mut self) {
        self.count = 0;
        self.wait(self.micros(self.spec.first.unwrap_or(self.spec.period)));
    }

    fn fire(&mut self) -> u32 {
        let (period, before) = (self.micros(self.spec.period), self.count);
        self.count += 1;
        self.left = if period == 0 { 1 } else { self.left + period };
        while self.left <= 0 && self.spec.missed != MissedPeriods::All {
            self.left += period;
            if self.spec.missed == MissedPeriods::Once && self.count < self.spec.times {
                self.count += 1;
            }
        }
        if self.count == self.spec.times {
            self.state = TimerState::Finished;
        }
        self.count - before
    }
}

#[derive(Default)]
struct Model {
    timers: Vec<ModelTimer>,
    paused: [bool; 2],
    speeds: [Option<f64>; 2],
    started: u32,
}

impl Model {
    fn edit(&mut self, index: usize, edit: impl FnOnce(&mut ModelTimer)) {
        if let Some(timer) = self.timers.iter_mut().find(|timer| timer.index == index) {
            edit(timer);
        }
    }

    fn switch(&mut self, index: usize, from: TimerState, to: TimerState) {
        self.edit(index, |timer| {
            if timer.state == from {
                timer.state = to;
                timer.may_fire = false;
            }
        });
    }

    fn apply(&mut self, op: &Op) {
        match *op {
            Op::Start(index, ref spec) => {
                self.apply(&Op::Cancel(index));
                self.started += 1;
                self.timers.push(ModelTimer {
                    index,
                    spec: spec.clone(),
                    order: self.started,
                    left: 0,
                    state: TimerState::Running,
                    count: 0,
                    may_fire: false,
                });
                self.edit(index, ModelTimer::reset);
            }
            Op::Cancel(index) => self.timers.retain(|timer| timer.index != index),
            Op::Pause(index) => self.switch(index, TimerState::Running, TimerState::Paused),
            Op::Resume(index) => self.switch(index, TimerState::Paused, TimerState::Running),
            Op::Reset(index) => self.edit(index, ModelTimer::reset),
            Op::Reschedule(index, ticks) => self.edit(index, |timer| {
                timer.count = timer.count.min(timer.spec.times - 1);
                timer.wait(i64::from(ticks) * TICK);
            }),
            Op::PauseClock(clock, is_paused) => self.paused[clock] = is_paused,
            Op::Speed(clock, speed) => self.speeds[clock] = Some(speed),
        }
    }

    /// Returns each firing's timer, count and periods.
    fn pass(&mut self, ticks: u64) -> Vec<(usize, u32, u32)> {
        for timer in &mut self.timers {
            let clock = timer.spec.clock;
            timer.may_fire = timer.state == TimerState::Running && !self.paused[clock];
            if timer.may_fire {
                timer.left -=
                    (ticks as f64 * TICK as f64 * self.speeds[clock].unwrap_or(1.0)) as i64;
            }
        }
        let mut firings = Vec::new();
        loop {
            self.timers.sort_by_key(|timer| {
                (
                    timer.spec.clock,
                    timer.spec.in_ticks,
                    timer.left,
                    timer.order,
                )
            });
            let Some(timer) = self
                .timers
                .iter_mut()
                .find(|timer| timer.may_fire && timer.left <= 0)
            else {
                return firings;
            };
            if self.paused[timer.spec.clock] {
                timer.may_fire = false;
                continue;
            }
            let periods = timer.fire();
            firings.push((timer.index, timer.count, periods));
            if let Some(op) = timer.spec.on_firing.clone() {
                self.apply(&op);
            }
            self.timers
                .retain(|timer| timer.state != TimerState::Finished);
        }
    }
}

fn op(on_firing: BoxedStrategy<Option<Op>>) -> BoxedStrategy<Op> {
    let length = || prop_oneof![1 => Just(0), 6 => 3..40_u32, 2 => 40..6000_u32];
    let missed = select(vec![
        MissedPeriods::All,
        MissedPeriods::Once,
        MissedPeriods::Skip,
    ]);
    let times = prop_oneof![1..6_u32, Just(u32::MAX)];
    let spec = (
        0..2_usize,
        any::<bool>(),
        length(),
        option::of(length()),
        times,
        missed,
        on_firing,
    )
        .prop_map(
            |(clock, in_ticks, period, first, times, missed, on_firing)| TimerSpec {
                clock,
                in_ticks,
                period,
                first,
                times,
                missed,
                on_firing: on_firing.map(Box::new),
            },
        );
    prop_oneof![
        6 => (0..TIMERS, spec).prop_map(|(index, spec)| Op::Start(index, spec)),
        1 => (0..TIMERS).prop_map(Op::Cancel),
        2 => (0..TIMERS).prop_map(Op::Pause),
        3 => (0..TIMERS).prop_map(Op::Resume),
        2 => (0..TIMERS).prop_map(Op::Reset),
        2 => (0..TIMERS, length()).prop_map(|(index, ticks)| Op::Reschedule(index, ticks)),
        2 => (0..2_usize, proptest::bool::weighted(0.3)).prop_map(|(clock, pause)| Op::PauseClock(clock, pause)),
        1 => (0..2_usize, select(vec![0.0, 0.25, 1.0, 2.0])).prop_map(|(clock, speed)| Op::Speed(clock, speed)),
    ]
    .boxed()
}

/// Operations, each followed by some ticks that pass at once.
fn script() -> impl Strategy<Value = Vec<(Op, u64)>> {
    let op = op(option::of(op(Just(None).boxed())).boxed());
    vec((op, prop_oneof![6 => 0..3_u64, 1 => 3..100_u64]), 1..120)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_a_sorted_list(script in script()) {
        let (mut app, mut model) = (TestApp::new(), Model::default());
        let entities = [(); TIMERS].map(|()| app.spawn(()));
        app.timers().clock_mut(CLOCKS[1]);
        for (op, ticks) in script {
            apply(&op, app.world_mut(), entities);
            model.apply(&op);
            if ticks > 0 {
                app.sleep(ticks);
                let firings = app.firings().into_iter();
                let actual: Vec<_> = firings.map(|(_, fired)| (fired.entity, fired.count, fired.periods)).collect();
                let expected = model.pass(ticks).into_iter();
                let expected: Vec<_> = expected.map(|(index, count, periods)| (entities[index], count, periods)).collect();
                prop_assert_eq!(actual, expected);
            }
            prop_assert_eq!(app.timers().len(), model.timers.len());
            for timer in &model.timers {
                let status = app.timers().get(entities[timer.index]).unwrap();
                prop_assert_eq!(status.state(), timer.state);
                // "As soon as possible" is a nanosecond there and a microsecond here.
                prop_assert!((status.remaining().as_micros() as i64 - timer.left.max(0)).abs() <= 1);
            }
        }
    }
}
