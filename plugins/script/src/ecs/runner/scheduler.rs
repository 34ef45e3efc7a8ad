//! Which runners need an update, and when. The others are never visited.
//!
//! A run has the same outcome as if it visited every runner, oldest first, so a needless update
//! changes nothing.

use std::{
    collections::BTreeSet,
    mem,
    ops::Bound,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::prelude::*;
use bevy_tickwork_core::{TickTime, Wake, WakeRequests};
use rand::{Rng, rngs::Xoshiro256PlusPlus};

use crate::ecs::pace::Pace;

/// A runner's place in the order of updates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    rank: u64,
    pub entity: Entity,
}

#[derive(Resource, Debug)]
pub(crate) struct Scheduler {
    agenda: SharedAgenda,
    next_rank: u64,
    pace: Pace,
    first_seed: u64,
    /// To runners that had none.
    pub(super) seeds_given: u64,
    /// Since [`note_hold`] last looked.
    has_run: bool,
}

/// What is due, by a clock that counts only the time in which scripts ran.
#[derive(Debug, Default)]
pub(super) struct Agenda {
    pub ready: BTreeSet<Turn>,
    pub alarms: BTreeSet<(Duration, Turn)>,
    pub now: Duration,
    /// What the latest run added to `now`.
    pub step: Duration,
    /// The [`Time::elapsed`] of that run.
    pub ran_at: Duration,
    /// Whether a run condition kept scripts from their latest chance to run.
    pub is_held: bool,
}

/// Shared with the runners, whose methods cannot reach the world.
#[derive(Debug, Clone, Default)]
pub(super) struct SharedAgenda(Arc<Mutex<Agenda>>);

impl SharedAgenda {
    pub fn lock(&self) -> MutexGuard<'_, Agenda> {
        // A panic cannot leave sets of plain values half written.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scheduler {
    pub fn new(pace: Pace) -> Self {
        Self {
            agenda: SharedAgenda::default(),
            next_rank: 0,
            pace,
            first_seed: match pace {
                Pace::Rollback => 0,
                _ => random_seed(),
            },
            seeds_given: 0,
            has_run: false,
        }
    }

    pub(super) fn agenda(&self) -> &SharedAgenda {
        &self.agenda
    }

    pub(super) fn next_seed(&mut self) -> u64 {
        self.seeds_given = self.seeds_given.wrapping_add(1);
        self.first_seed.wrapping_add(self.seeds_given)
    }

    /// A turn after all others.
    pub(super) fn new_turn(&mut self, entity: Entity) -> Turn {
        self.next_rank += 1;
        Turn {
            rank: self.next_rank - 1,
            entity,
        }
    }

    /// The runners that have asked for an update, in order.
    pub(super) fn ready(&self) -> Vec<Turn> {
        self.agenda.lock().ready.iter().copied().collect()
    }

    /// Moves the clock on, and begins a run unless there is nothing to do.
    pub(super) fn begin_run(&mut self, time: &Time, tick_time: &TickTime) -> Option<Run> {
        self.has_run = true;
        let mut agenda = self.agenda.lock();
        // If the app has slept since, it slept while scripts were held.
        agenda.step = if agenda.is_held {
            time.delta()
        } else {
            tick_time.delta()
        };
        agenda.now = agenda.now.saturating_add(agenda.step);
        agenda.ran_at = time.elapsed();
        while let Some(&(due, turn)) = agenda.alarms.first()
            && due <= agenda.now
        {
            agenda.alarms.pop_first();
            agenda.ready.insert(turn);
        }
        (!agenda.ready.is_empty()).then(|| Run {
            agenda: self.agenda.clone(),
            last: Bound::Unbounded,
            end_rank: self.next_rank,
        })
    }
}

/// From the operating system.
pub(super) fn random_seed() -> u64 {
    rand::make_rng::<Xoshiro256PlusPlus>().next_u64()
}

/// The turns of one run. A runner that is woken after its turn, or is spawned, waits for the next.
pub(super) struct Run {
    agenda: SharedAgenda,
    last: Bound<Turn>,
    end_rank: u64,
}

impl Iterator for Run {
    type Item = Turn;

    fn next(&mut self) -> Option<Turn> {
        let ready = &mut self.agenda.lock().ready;
        let next = ready.range((self.last, Bound::Unbounded)).next();
        let turn = *next.filter(|turn| turn.rank < self.end_rank)?;
        ready.remove(&turn);
        self.last = Bound::Excluded(turn);
        Some(turn)
    }
}

/// Runs after the scripts, whether or not they ran.
pub(crate) fn note_hold(mut scheduler: ResMut<Scheduler>) {
    let has_run = mem::take(&mut scheduler.has_run);
    scheduler.agenda.lock().is_held = !has_run;
}

pub(crate) fn request_wake(
    scheduler: Res<Scheduler>,
    fixed: Res<Time<Fixed>>,
    requests: Res<WakeRequests>,
) {
    let agenda = scheduler.agenda.lock();
    if agenda.is_held {
        return;
    }
    let is_fixed = scheduler.pace == Pace::FixedTicks;
    if !agenda.ready.is_empty() {
        let wake = if is_fixed {
            Wake::AfterTicks(1)
        } else {
            Wake::NextFrame
        };
        requests.request("running a script", wake);
    }
    if let Some((due, _)) = agenda.alarms.first() {
        let delay = due.saturating_sub(agenda.now);
        let wake = if is_fixed {
            let ticks = delay.as_nanos().div_ceil(fixed.timestep().as_nanos());
            Wake::AfterTicks(u64::try_from(ticks).unwrap_or(u64::MAX).max(1))
        } else {
            Wake::AfterGameTime(delay)
        };
        requests.request("a script's wait", wake);
    }
}
