//! Starts the tracker with the first snapshot, and stops it when there is none any more.

use std::sync::Arc;

use bevy::prelude::*;

use super::{error::SnapshotError, registry::Registry, tracker::Tracker, watch::Changes};
use crate::GameTick;

/// For how many frames the tracker waits for another snapshot once the last has been dropped.
const PATIENCE: u32 = 64;

/// How many changes may pile up while a snapshot is kept and no other is taken.
const MAX_CHANGES: usize = 1 << 16;

#[derive(Resource, Default)]
pub(super) struct Tracking {
    /// It is taken out while it works.
    tracker: Option<Box<Tracker>>,
    is_busy: bool,
    unused_frames: u32,
}

pub(super) fn with_tracker<T>(
    world: &mut World,
    work: impl FnOnce(&mut Tracker, &mut World) -> T,
) -> Result<T, SnapshotError> {
    let is_in_tick = world.get_resource().is_some_and(GameTick::is_under_way);
    let tracking = world.get_resource_mut::<Tracking>();
    let mut tracking = tracking.ok_or(SnapshotError::NoPlugin)?;
    if is_in_tick || tracking.is_busy {
        return Err(SnapshotError::DuringTick);
    }
    tracking.is_busy = true;
    let tracker = tracking.tracker.take();
    let mut tracker = tracker.unwrap_or_else(|| Box::new(Tracker::start(world)));

    let result = work(&mut tracker, world);
    tracker.resume(world);
    *world.resource_mut() = Tracking {
        tracker: Some(tracker),
        ..default()
    };
    Ok(result)
}

/// Has `entity` join the game before a plugin first changes it, as a tween does its target.
///
/// Earlier snapshots then put it back as it is now, rather than as the next snapshot finds it.
pub fn enlist_entity(world: &mut World, entity: Entity) {
    let Some(mut tracking) = world.get_resource_mut::<Tracking>() else {
        return;
    };
    let is_new = |tracker: &mut Box<Tracker>| tracker.mirror.members.get(entity).is_none();
    if let Some(mut tracker) = tracking.tracker.take_if(is_new) {
        tracker.enlist(world, entity);
        world.resource_mut::<Tracking>().tracker = Some(tracker);
    }
}

pub(super) fn tracker(world: &World) -> Option<&Tracker> {
    world.get_resource::<Tracking>()?.tracker.as_deref()
}

/// Each entity that has been spawned anew, with what it has become.
#[cfg(feature = "ggrs")]
pub(crate) fn successors(world: &World) -> impl Iterator<Item = (Entity, Entity)> {
    let trackers = tracker(world).into_iter();
    trackers.flat_map(|tracker| tracker.mirror.members.successors())
}

/// Whether the snapshots with `registry` are not those of this world's tracker.
pub(super) fn is_foreign(world: &World, registry: &Arc<Registry>) -> bool {
    let is_busy = world
        .get_resource::<Tracking>()
        .is_some_and(|it| it.is_busy);
    !is_busy && tracker(world).is_none_or(|tracker| !Arc::ptr_eq(&tracker.registry, registry))
}

pub(super) fn stop(world: &mut World) {
    if let Some(tracker) = world.resource_mut::<Tracking>().tracker.take() {
        tracker.stop(world);
    }
}

/// Stops the tracker now if no snapshot is left.
pub(crate) fn stop_if_unused(world: &mut World) {
    if is_unused(world) {
        stop(world);
    }
}

fn is_unused(world: &World) -> bool {
    tracker(world).is_some_and(|tracker| Arc::strong_count(&tracker.registry) == 1)
}

pub(crate) fn end_frame(world: &mut World) {
    if is_unused(world) {
        let mut tracking = world.resource_mut::<Tracking>();
        tracking.unused_frames += 1;
        if tracking.unused_frames > PATIENCE {
            stop(world);
        }
    } else if let Some(changes) = world.get_resource::<Changes>()
        && changes.touched.len() > MAX_CHANGES
    {
        _ = with_tracker(world, Tracker::update);
    }
}
