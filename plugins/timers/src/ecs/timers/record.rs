//! The stored form of a [`TimedEvent`], in saves and in scenes. These names are the file format.

use std::sync::Arc;

use bevy::reflect::{
    TypeRegistry,
    serde::{DeserializeWithRegistry, SerializeWithRegistry},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    progress::{Progress, is_running, running},
    timed_event::{TimedEvent, TimerOptions, TimerState, WhenDone},
};
use crate::{
    Clock, MissedPeriods, TimeSpan,
    ecs::action::{
        Action,
        record::{ActionError, ActionRecord},
    },
    model::{
        is_default,
        span::{NEVER, Unit},
        timers::recurrence::{FOREVER, Jitter},
    },
};

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct EventRecord {
    pub(crate) period: SpanRecord,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) times: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first: Option<SpanRecord>,
    /// The bound and the seed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) jitter: Option<(SpanRecord, u64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) clock: Clock,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) missed: MissedPeriods,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) when_done: WhenDone,
    /// The state that it has on being inserted.
    #[serde(default = "running", skip_serializing_if = "is_running")]
    pub(crate) begins: TimerState,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) actions: Vec<ActionRecord>,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub(crate) enum SpanRecord {
    Nanos(u64),
    TickFractions(u64),
}

impl SpanRecord {
    pub(crate) fn new(length: u64, unit: Unit) -> Self {
        match unit {
            Unit::Nanos => Self::Nanos(length),
            Unit::TickFractions => Self::TickFractions(length),
        }
    }

    fn span(self) -> TimeSpan {
        let (length, unit) = match self {
            Self::Nanos(length) => (length, Unit::Nanos),
            Self::TickFractions(length) => (length, Unit::TickFractions),
        };
        let length = length.try_into().unwrap_or(NEVER);
        TimeSpan { length, unit }
    }
}

impl From<TimeSpan> for SpanRecord {
    fn from(span: TimeSpan) -> Self {
        Self::new(span.length.unsigned_abs(), span.unit)
    }
}

impl EventRecord {
    pub(crate) fn new(
        event: &TimedEvent,
        write: impl FnMut(&Action) -> Result<ActionRecord, ActionError>,
    ) -> Result<Self, ActionError> {
        let no_options = TimerOptions::default();
        let options = event.options.as_deref().unwrap_or(&no_options);
        Ok(Self {
            period: SpanRecord::new(event.period.unsigned_abs(), event.unit),
            times: Some(event.times).filter(|&times| times != FOREVER),
            first: options.first.map(SpanRecord::from),
            jitter: options.jitter.map(|it| (it.max.into(), it.seed)),
            clock: options.clock,
            missed: event.missed,
            when_done: event.when_done,
            begins: event.initial_state,
            actions: options
                .actions
                .iter()
                .map(write)
                .collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn to_event(
        &self,
        read: impl FnMut(&ActionRecord) -> Result<Action, ActionError>,
    ) -> Result<TimedEvent, ActionError> {
        let options = TimerOptions {
            clock: self.clock,
            first: self.first.map(SpanRecord::span),
            jitter: self.jitter.map(|(max, seed)| Jitter {
                max: max.span(),
                seed,
            }),
            actions: self.actions.iter().map(read).collect::<Result<_, _>>()?,
        };
        let is_plain = self.clock == Clock::GAME
            && self.first.is_none()
            && self.jitter.is_none()
            && self.actions.is_empty();
        Ok(TimedEvent {
            times: self.times.unwrap_or(FOREVER),
            missed: self.missed,
            when_done: self.when_done,
            initial_state: self.begins,
            options: (!is_plain).then(|| Arc::new(options)),
            ..TimedEvent::every(self.period.span())
        })
    }

    /// Why this timer cannot have come to `progress`.
    pub(crate) fn fault(&self, progress: Progress) -> Option<&'static str> {
        progress.fault(self.times.unwrap_or(FOREVER), self.when_done)
    }
}

impl SerializeWithRegistry for TimedEvent {
    fn serialize<S: Serializer>(
        &self,
        serializer: S,
        registry: &TypeRegistry,
    ) -> Result<S::Ok, S::Error> {
        EventRecord::new(self, |action| ActionRecord::new(action, registry))
            .map_err(|error| ser::Error::custom(format!("a timer cannot be stored: {error}")))?
            .serialize(serializer)
    }
}

impl<'de> DeserializeWithRegistry<'de> for TimedEvent {
    fn deserialize<D: Deserializer<'de>>(
        deserializer: D,
        registry: &TypeRegistry,
    ) -> Result<Self, D::Error> {
        EventRecord::deserialize(deserializer)?
            .to_event(|action| action.to_action(registry))
            .map_err(|error| de::Error::custom(format!("a timer cannot be read: {error}")))
    }
}
