//! The stored form of timers and clocks. These names are the file format.

use std::{fmt, sync::Arc};

use bevy::{
    ecs::{entity::EntityHashSet, intern::Interner},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    Clock, ClockSource, ClockState, MissedPeriods, TimeSpan, TimedEvent, TimerState, TimerStatus,
    ecs::{
        action::Action,
        timers::{
            TimerProgress,
            timed_event::{TimerOptions, WhenDone},
        },
    },
    model::{
        span::{NEVER, Unit},
        timers::recurrence::{FOREVER, Jitter},
    },
};

/// The most clocks that a save may hold.
const MAX_CLOCKS: usize = 4096;

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct Records {
    pub(super) clocks: Vec<ClockRecord>,
    /// In the order that they were started.
    pub(super) timers: Vec<TimerRecord>,
}

impl Records {
    /// Refuses what the types alone let through.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.clocks.len() > MAX_CLOCKS {
            return Err(format!("there are more than {MAX_CLOCKS} clocks"));
        }
        let speeds = 0.0..=ClockState::MAX_SPEED;
        if let Some(clock) = self
            .clocks
            .iter()
            .find(|clock| !speeds.contains(&clock.speed))
        {
            return Err(format!(
                "the clock `{}` has the speed {}",
                clock.name, clock.speed
            ));
        }
        let mut seen = EntityHashSet::new();
        for timer in &self.timers {
            let fault = if usize::from(timer.clock) >= self.clocks.len() {
                "is on a clock that is not listed"
            } else if !seen.insert(timer.entity.id) {
                "is listed twice"
            } else if timer
                .owner
                .as_ref()
                .is_some_and(|owner| owner.id == timer.entity.id)
            {
                "owns itself"
            } else if timer.times.is_some_and(|times| timer.count > times) {
                "has fired more often than it may"
            } else if timer.state == TimerState::Finished && timer.when_done != WhenDone::Keep {
                "has finished but is not one that is kept"
            } else {
                continue;
            };
            return Err(format!("the timer {} {fault}", timer.entity));
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct ClockRecord {
    name: String,
    source: ClockSource,
    paused: bool,
    speed: f64,
}

impl ClockRecord {
    pub(super) fn new(state: &ClockState) -> Self {
        Self {
            name: state.clock().name().to_owned(),
            source: state.clock().source(),
            paused: state.is_paused(),
            speed: state.speed(),
        }
    }

    pub(super) fn clock(&self) -> Clock {
        static NAMES: Interner<str> = Interner::new();
        Clock::new(NAMES.intern(&self.name).0, self.source)
    }

    pub(super) fn apply(&self, state: &mut ClockState) {
        state.set_speed(self.speed);
        if self.paused {
            state.pause();
        } else {
            state.resume();
        }
    }
}

/// An entity as it was when saved.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct EntityRecord {
    pub(super) id: Entity,
    pub(super) name: Option<String>,
}

impl EntityRecord {
    pub(super) fn new(world: &World, id: Entity) -> Self {
        let name = world.get::<Name>(id).map(ToString::to_string);
        Self { id, name }
    }
}

impl fmt::Display for EntityRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "`{name}` ({})", self.id),
            None => write!(f, "{}", self.id),
        }
    }
}

/// Lengths are in `unit`.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct TimerRecord {
    pub(super) entity: EntityRecord,
    /// Whether the entity held nothing but this timer, so that a new one will do.
    pub(super) alone: bool,
    pub(super) owner: Option<EntityRecord>,
    /// An index into the clocks.
    pub(super) clock: u16,
    unit: Unit,
    period: u64,
    first: Option<u64>,
    /// The bound and the seed.
    jitter: Option<(u64, u64)>,
    times: Option<u32>,
    missed: MissedPeriods,
    when_done: WhenDone,
    pub(super) actions: Vec<ActionRecord>,
    state: TimerState,
    count: u32,
    wait: u64,
    left: i64,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(super) enum ActionRecord {
    Despawn,
    Named(String),
}

impl TimerRecord {
    /// Returns `None` if the timer holds a closure.
    pub(super) fn new(
        status: TimerStatus,
        entity: EntityRecord,
        owner: Option<EntityRecord>,
        alone: bool,
    ) -> Option<Self> {
        let timer = status.timer;
        let event = &timer.event;
        let no_options = TimerOptions::default();
        let options = event.options.as_deref().unwrap_or(&no_options);
        let actions = options.actions.iter().map(|action| match action {
            Action::Despawn => Some(ActionRecord::Despawn),
            Action::Named(name) => Some(ActionRecord::Named(name.to_string())),
            _ => None,
        });
        Some(Self {
            entity,
            alone,
            owner,
            clock: timer.clock.index() as u16,
            unit: event.unit,
            period: event.period.unsigned_abs(),
            first: options.first.map(|first| first.length.unsigned_abs()),
            jitter: options
                .jitter
                .map(|jitter| (jitter.max.length.unsigned_abs(), jitter.seed)),
            times: status.times(),
            missed: event.missed,
            when_done: event.when_done,
            actions: actions.collect::<Option<_>>()?,
            state: status.state(),
            count: timer.count,
            wait: timer.wait.unsigned_abs(),
            left: status.left(),
        })
    }

    pub(super) fn progress(&self) -> TimerProgress {
        TimerProgress {
            state: self.state,
            left: self.left,
            wait: self.span(self.wait).length,
            count: self.count,
        }
    }

    pub(super) fn event(&self, clock: Clock) -> TimedEvent {
        let actions = self.actions.iter().map(|action| match action {
            ActionRecord::Despawn => Action::Despawn,
            ActionRecord::Named(name) => Action::Named(name.clone().into()),
        });
        let options = TimerOptions {
            clock,
            first: self.first.map(|first| self.span(first)),
            jitter: self.jitter.map(|(max, seed)| Jitter {
                max: self.span(max),
                seed,
            }),
            actions: actions.collect(),
        };
        let is_plain = clock == Clock::GAME
            && self.first.is_none()
            && self.jitter.is_none()
            && self.actions.is_empty();
        TimedEvent {
            times: self.times.unwrap_or(FOREVER),
            missed: self.missed,
            when_done: self.when_done,
            options: (!is_plain).then(|| Arc::new(options)),
            ..TimedEvent::every(self.span(self.period))
        }
    }

    fn span(&self, length: u64) -> TimeSpan {
        TimeSpan {
            length: length.try_into().unwrap_or(NEVER),
            unit: self.unit,
        }
    }
}
