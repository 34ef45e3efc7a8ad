//! Reads version 1 of `timers`. These names are that format.

use std::hash::BuildHasher;

use bevy::{ecs::entity::EntityIndexMap, platform::hash::FixedHasher};
use serde::Deserialize;

use super::entities::{Entities, EntityRecord, Source};
use crate::{
    MissedPeriods, TimerState,
    ecs::{
        action::record::ActionRecord,
        save::state::{State, TimerRecord},
        timers::{
            clock_record::ClockRecords,
            progress::Progress,
            record::{EventRecord, SpanRecord},
            timed_event::WhenDone,
        },
    },
    model::span::Unit,
};

/// Lengths are in `unit`.
#[derive(Deserialize, Debug)]
#[serde(rename = "TimerRecord", deny_unknown_fields)]
pub(super) struct Timer {
    entity: EntityRecord,
    alone: bool,
    owner: Option<EntityRecord>,
    /// An index into the clocks.
    clock: u16,
    unit: Unit,
    period: u64,
    first: Option<u64>,
    jitter: Option<(u64, u64)>,
    times: Option<u32>,
    missed: MissedPeriods,
    when_done: WhenDone,
    actions: Vec<ActionRecord>,
    state: TimerState,
    count: u32,
    wait: u64,
    left: i64,
}

pub(super) fn upgrade(
    clocks: ClockRecords,
    timers: Vec<Timer>,
) -> Result<(Entities, State), String> {
    let source = Source::OldFile(FixedHasher.hash_one(format!("{timers:?}")));
    let names: Vec<_> = clocks.iter().collect();
    let mut entities = EntityIndexMap::<EntityRecord>::new();
    let mut owners = EntityIndexMap::<Vec<_>>::new();
    let mut records = Vec::with_capacity(timers.len());
    for mut timer in timers {
        let id = timer.entity.id;
        let clock = names.get(usize::from(timer.clock));
        let not_listed = || {
            format!(
                "the timer {} is on a clock that is not listed",
                timer.entity
            )
        };
        let span = |length| SpanRecord::new(length, timer.unit);
        let event = EventRecord {
            period: span(timer.period),
            times: timer.times,
            first: timer.first.map(span),
            jitter: timer.jitter.map(|(max, seed)| (span(max), seed)),
            clock: *clock.ok_or_else(not_listed)?,
            missed: timer.missed,
            when_done: timer.when_done,
            begins: TimerState::Running,
            actions: timer.actions,
        };
        let progress = Progress {
            state: timer.state,
            count: timer.count,
            wait: timer.wait,
            left: timer.left,
        };
        records.push(TimerRecord(id, event, progress));

        timer.entity.alone = timer.alone;
        entities.entry(id).or_insert(timer.entity);
        if let Some(owner) = timer.owner {
            owners.entry(owner.id).or_default().push(id);
            entities.insert(owner.id, owner);
        }
    }

    let list = entities.into_iter().map(|(_, record)| record).collect();
    let state = State {
        clocks,
        timers: records,
        owners: owners.into_iter().collect(),
    };
    Ok((Entities { source, list }, state))
}
