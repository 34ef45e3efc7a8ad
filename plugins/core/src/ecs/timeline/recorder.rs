//! Does between ticks what the [`Timeline`] has been asked for.

use std::mem;

use bevy::prelude::*;

use super::{Mark, MarkSources, Timeline, history::History, marks::NewMarks};
use crate::{GameRestored, GameTick, Snapshot, Wake, WakeRequests, ecs::snapshot::tracking};

pub(crate) fn end_tick(world: &mut World) {
    let timeline = world.get_resource::<Timeline>();
    if timeline.is_some_and(|it| it.is_recording && it.observers.is_some()) {
        record(world, History::push);
    }
    follow_requests(world);
}

pub(crate) fn follow_requests(world: &mut World) {
    let Some(timeline) = world.get_resource::<Timeline>() else {
        return;
    };
    if timeline.is_recording != timeline.observers.is_some() {
        start_or_stop(world);
    }
    let timeline = world.resource::<Timeline>();
    if let Some(tick) = timeline.request {
        seek(world, tick);
    } else if timeline.is_recording && timeline.ticks().is_none() {
        record(world, History::push);
    }
    hold_or_release(world);
}

/// Holds a paused game at the tick that it has sought, until somebody changes it there.
fn hold_or_release(world: &mut World) {
    let is_paused = world.get_resource().is_some_and(Time::<Virtual>::is_paused);
    let sought = world.resource::<Timeline>().sought;
    let mut is_held = false;
    if let Some(mut sought) = sought.filter(|sought| is_paused && !sought.is_edited) {
        let present = Snapshot::capture(world).ok();
        let mut timeline = world.resource_mut::<Timeline>();
        if let Some(present) = present.filter(|it| it.checksum() == sought.checksum) {
            is_held = true;
            timeline
                .bypass_change_detection()
                .history
                .discount(&present);
        } else {
            sought.is_edited = true;
            // At the latest tick there is no future to differ from, so the change is kept.
            timeline.sought = timeline.is_in_past().then_some(sought);
        }
    }
    if world.resource::<GameTick>().is_held() != is_held {
        world.resource_mut::<GameTick>().set_held(is_held);
        let wakes = world.resource::<WakeRequests>();
        wakes.request("holding or releasing the game", Wake::NextFrame);
    }
}

fn start_or_stop(world: &mut World) {
    world.resource_mut::<NewMarks>().0.clear();
    if let Some(observers) = world.resource_mut::<Timeline>().observers.take() {
        for observer in observers {
            world.despawn(observer);
        }
        tracking::stop_if_unused(world);
    } else {
        let sources = world.resource::<MarkSources>().0.clone();
        let observers = sources.iter().map(|it| world.spawn((it.observer)()).id());
        let mut observers: Vec<_> = observers.collect();
        let on_restored = |_: On<GameRestored>, mut commands: Commands| {
            commands.queue(follow_restore);
        };
        observers.push(world.add_observer(on_restored).id());
        world.resource_mut::<Timeline>().observers = Some(observers);
    }
}

fn record(world: &mut World, add: fn(&mut History, Snapshot, Vec<Mark>)) {
    let snapshot = Snapshot::capture(world);
    let marks = mem::take(&mut world.resource_mut::<NewMarks>().0);
    let timeline = world.resource_mut::<Timeline>().into_inner();
    match snapshot {
        Ok(snapshot) => add(&mut timeline.history, snapshot, marks),
        Err(error) => timeline.error = Some(error),
    }
    timeline.sought = None;
    timeline.history.trim(timeline.limits);
}

/// Keeps up with a snapshot that the game has restored by itself.
fn follow_restore(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    if timeline.request.is_some() || timeline.ticks().is_none() {
        return;
    }
    let Ok(present) = Snapshot::capture(world) else {
        return;
    };
    world.resource_mut::<NewMarks>().0.clear();
    let mut timeline = world.resource_mut::<Timeline>();
    let recorded = timeline.snapshot(present.tick());
    if recorded.is_some_and(|it| it.checksum() == present.checksum()) {
        timeline.arrive(&present);
    } else {
        record(world, History::push);
    }
}

fn seek(world: &mut World, tick: u64) {
    let now = world.resource::<GameTick>().get();
    let timeline = world.resource::<Timeline>();
    // What frames have done since the latest tick is there again when the user comes back.
    if timeline.sought.is_none() && timeline.ticks().is_some_and(|it| *it.end() == now) {
        record(world, History::amend);
    }
    let mut timeline = world.resource_mut::<Timeline>();
    let Some(snapshot) = timeline.history.at(tick).cloned() else {
        timeline.request = None;
        return;
    };

    let result = snapshot.restore(world);
    // Observers of the restore may have changed the game, and that is no edit.
    let present = Snapshot::capture(world).unwrap_or(snapshot);
    let mut timeline = world.resource_mut::<Timeline>();
    timeline.request = None;
    match &result {
        Ok(()) => timeline.arrive(&present),
        Err(error) if timeline.error.as_ref() == Some(error) => {}
        Err(error) => warn!("the game cannot go to tick {tick}: {error}"),
    }
    timeline.error = result.err();
    world.resource_mut::<NewMarks>().0.clear();
    let wakes = world.resource::<WakeRequests>();
    wakes.request("showing another tick", Wake::NextFrame);
}
