//! When a dimension's game ticks run.

use std::{hash::Hash, mem, time::Duration};

use bevy::{platform::time::Instant, prelude::*};
use bevy_tickwork_core::{Checksummer, GameTick, TickTime, Wake, WakeRequests};
use serde::{Deserialize, Serialize};

use crate::Circuit;

/// The length of a game tick at normal speed.
pub const GAME_TICK: Duration = Duration::from_millis(50);

/// A faster clock could make each frame longer than the last. Beyond this, run flat out.
pub(crate) const MAX_SPEED: f32 = 1000.0;

/// How fast a dimension runs.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
#[type_path = "bevy_tickwork_redstone::clock"]
#[non_exhaustive]
pub enum RedstonePace {
    /// This many times the game's 20 ticks a second, from 0 to 1000, by [`Fixed`] time.
    Scaled(f32),
    /// As many ticks as fit in this much real time, in each frame. How many that is depends on
    /// the machine.
    FlatOut(Duration),
}

impl Default for RedstonePace {
    fn default() -> Self {
        Self::Scaled(1.0)
    }
}

/// Decides when the [`Circuit`] on the same entity ticks.
///
/// By default that is once for every [`GAME_TICK`] of [`Fixed`] time, whatever the app's timestep.
/// While the entity is [`Disabled`](bevy::ecs::entity_disabling::Disabled), no time passes for it.
#[derive(Component, Reflect, Serialize, Deserialize, Debug, Default, Clone)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_redstone::clock"]
pub struct RedstoneClock {
    pace: RedstonePace,
    is_paused: bool,
    /// Scaled time since the last tick. The circuit has a copy for its snapshots, which wins.
    overstep: Duration,
    queued_steps: u64,
    #[serde(skip)]
    ticks_this_frame: u64,
    #[serde(skip)]
    ticks_last_frame: u64,
}

/// A debugger runs this dimension's ticks. A rewind leaves its clock and its catalog to the user.
#[derive(Component, Default)]
pub(crate) struct Debugged;

impl RedstoneClock {
    /// Stops all ticks but [steps](Self::step).
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.is_paused = false;
    }

    /// Whether it is paused. Pausing [`Virtual`] time stops it too, without showing here.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Runs that many more game ticks within this fixed tick, or else this frame, even while paused.
    pub fn step(&mut self, ticks: u64) {
        self.queued_steps = self.queued_steps.saturating_add(ticks);
    }

    /// How fast it runs when it is not paused.
    pub fn pace(&self) -> RedstonePace {
        self.pace
    }

    /// Sets how fast it runs. A speed that is out of range is clamped, and NaN counts as 0.
    pub fn set_pace(&mut self, pace: RedstonePace) {
        self.pace = pace;
        if let RedstonePace::Scaled(_) = pace {
            self.pace = RedstonePace::Scaled(self.speed() as f32);
        }
    }

    /// How many game ticks the last whole frame ran.
    pub fn ticks_last_frame(&self) -> u64 {
        self.ticks_last_frame
    }

    /// Takes all from `earlier` but the counts of ticks, which belong to frames.
    pub(super) fn rewind(&mut self, earlier: &Self) {
        *self = Self {
            ticks_this_frame: self.ticks_this_frame,
            ticks_last_frame: self.ticks_last_frame,
            ..*earlier
        };
    }

    pub(super) fn checksum(&self, sum: &mut Checksummer) {
        match self.pace {
            RedstonePace::Scaled(_) => sum.write_float(self.speed()),
            RedstonePace::FlatOut(budget) => budget.hash(sum),
        }
        (self.is_paused, self.overstep, self.queued_steps).hash(sum);
    }

    fn speed(&self) -> f64 {
        match self.pace {
            RedstonePace::Scaled(speed) if speed > 0.0 => speed.min(MAX_SPEED).into(),
            _ => 0.0,
        }
    }

    fn phase(&self, circuit: &Circuit) -> Duration {
        circuit.phase.unwrap_or(self.overstep).min(GAME_TICK)
    }

    /// Lets `delta` pass, and returns how many ticks have come due.
    pub(crate) fn advance(&mut self, circuit: &mut Circuit, delta: Duration) -> u64 {
        if self.is_paused {
            return 0;
        }
        let nanos =
            self.phase(circuit).as_nanos() + (delta.as_nanos() as f64 * self.speed()) as u128;
        self.overstep = Duration::from_nanos((nanos % GAME_TICK.as_nanos()) as u64);
        circuit.phase = Some(self.overstep);
        (nanos / GAME_TICK.as_nanos()) as u64
    }

    pub(crate) fn take_steps(&mut self) -> u64 {
        mem::take(&mut self.queued_steps)
    }

    pub(crate) fn count_ticks(&mut self, ticks: u64) {
        self.ticks_this_frame = self.ticks_this_frame.saturating_add(ticks);
    }

    fn run(&mut self, circuit: &mut Mut<Circuit>, ticks: u64) {
        if ticks == 0 {
            return;
        }
        self.count_ticks(ticks);
        // The mere passing of time is no change.
        if circuit.is_settled() {
            circuit.bypass_change_detection().run(ticks);
        } else {
            circuit.run(ticks);
        }
    }

    fn run_flat_out(&mut self, circuit: &mut Mut<Circuit>, budget: Duration) {
        fill_budget(budget, |batch| {
            let is_busy = !circuit.is_settled();
            if is_busy {
                self.run(circuit, batch);
            }
            is_busy
        });
    }
}

/// Calls `run` with as many ticks at a time as should fit in `budget`, for as long as it says yes.
pub(crate) fn fill_budget(budget: Duration, mut run: impl FnMut(u64) -> bool) {
    let start = Instant::now();
    let mut done = 0;
    let mut batch = 1;
    while batch > 0 && run(batch) {
        done += batch;
        // Aim at half of what is left, as the next ticks may be heavier than these.
        let spent = start.elapsed();
        let fitting = done as f64 * budget.saturating_sub(spent).div_duration_f64(spent);
        batch = done.min((fitting / 2.0).ceil() as u64);
    }
}

/// The [`GameTick`] in which time last passed. It falls behind while a run condition holds that.
#[derive(Resource, Default)]
pub(crate) struct LastRun(u64);

impl LastRun {
    /// Whether running flat out has to wait.
    pub fn is_held(&self, tick: &GameTick, time: &Time<Virtual>) -> bool {
        time.is_paused() || self.0 != tick.get()
    }
}

pub(crate) fn run_due_ticks(
    mut dimensions: Query<(&mut Circuit, &mut RedstoneClock), Without<Debugged>>,
    time: TickTime,
    tick: Res<GameTick>,
    mut last_run: ResMut<LastRun>,
) {
    last_run.0 = tick.get();
    for (mut circuit, mut clock) in &mut dimensions {
        let clock = clock.bypass_change_detection();
        let due = clock.advance(circuit.bypass_change_detection(), time.delta());
        let ticks = due.saturating_add(clock.take_steps());
        clock.run(&mut circuit, ticks);
    }
}

pub(crate) fn run_steps(
    mut dimensions: Query<(&mut Circuit, &mut RedstoneClock), Without<Debugged>>,
) {
    for (mut circuit, mut clock) in &mut dimensions {
        let clock = clock.bypass_change_detection();
        let steps = clock.take_steps();
        clock.run(&mut circuit, steps);
    }
}

/// Running flat out belongs to frames, not to the fixed clock.
pub(crate) fn run_frame_ticks(
    mut dimensions: Query<(&mut Circuit, &mut RedstoneClock, Has<Debugged>)>,
    time: Res<Time<Virtual>>,
    tick: Res<GameTick>,
    last_run: Res<LastRun>,
) {
    let is_held = last_run.is_held(&tick, &time);
    for (mut circuit, mut clock, is_debugged) in &mut dimensions {
        let clock = clock.bypass_change_detection();
        if let RedstonePace::FlatOut(budget) = clock.pace
            && !clock.is_paused
            && !is_held
            && !is_debugged
        {
            clock.run_flat_out(&mut circuit, budget);
        }
        clock.ticks_last_frame = mem::take(&mut clock.ticks_this_frame);
    }
}

pub(crate) fn request_wakes(
    dimensions: Query<(&Circuit, &RedstoneClock)>,
    virtual_time: Res<Time<Virtual>>,
    fixed_time: Res<Time<Fixed>>,
    requests: Res<WakeRequests>,
) {
    for (circuit, clock) in &dimensions {
        if clock.queued_steps > 0 {
            requests.request("redstone step", Wake::NextFrame);
        }
        if clock.is_paused || circuit.is_settled() {
            continue;
        }
        let wake = match clock.pace {
            RedstonePace::FlatOut(_) if !virtual_time.is_paused() => Wake::NextFrame,
            RedstonePace::Scaled(_) if clock.speed() > 0.0 => {
                let until_tick = (GAME_TICK - clock.phase(circuit)).as_nanos() as f64;
                let per_timestep = fixed_time.timestep().as_nanos() as f64 * clock.speed();
                Wake::AfterTicks(((until_tick / per_timestep).ceil() as u64).max(1))
            }
            _ => continue,
        };
        requests.request("unsettled circuit", wake);
    }
}
