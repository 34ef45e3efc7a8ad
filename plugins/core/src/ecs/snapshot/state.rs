//! How a plugin joins the snapshots of a game.

use std::iter;

use bevy::prelude::*;

use super::{deadlines::ClockReading, members::Restoration, watch::Watch};
use crate::Checksummer;

/// One kind of state that an entity may have, as a [`Snapshot`](crate::Snapshot) holds it.
///
/// It goes with a [`SavePart`](crate::SavePart), which declares the components. Add it with
/// [`add_entity_state`](crate::SnapshotAppExt::add_entity_state). It is captured only where it may
/// have changed, and restored only where two snapshots differ. Entities that are
/// [`Unsaved`](crate::Unsaved) are never passed to it.
pub trait EntityState: Sized + Send + Sync + 'static {
    /// Tells it from every other state, on every machine. Those of the plugins are restored in the
    /// order of their names.
    fn name() -> &'static str;

    /// Names the components whose changes are changes of it. An entity that has it has one of them.
    fn watch(watch: &mut Watch);

    /// Tells it that snapshots have begun or ended. Until they begin, it need note no changes.
    fn set_tracking(_world: &mut World, _is_tracking: bool) {}

    /// Lists the entities where it has changed since the last call, if no watched component shows
    /// that.
    fn drain_changes(_world: &mut World, _changed: &mut Vec<Entity>) {}

    /// Whether `entity` is known to be still in this state, which spares a capture.
    fn is_current(&self, _world: &World, _entity: Entity) -> bool {
        false
    }

    /// Records the state of `entity`, if it has one. `earlier` is there to share memory with.
    fn capture(world: &mut World, entity: Entity, earlier: Option<&Self>) -> Option<Self>;

    /// Why it can no longer be restored, and what to do about it. The whole restore is then refused.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// Puts `entity` in this state. It may be newly spawned, or be in any other state.
    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration);

    /// Takes the state off `entity`.
    fn remove(world: &mut World, entity: Entity);

    /// Writes all that decides how the game goes on. It must leave out whatever can differ between
    /// two machines that play one game, such as an [`Entity`], a slot's index or a translation. A
    /// state that writes nothing does not count at all.
    fn checksum(&self, sum: &mut Checksummer);

    /// The moment that it waits for, on a clock that a global state [reads](GlobalState::readings).
    ///
    /// The checksum counts the time that is left until then. So a state that waits need not change,
    /// and two apps agree however long their clocks had run before the game was loaded.
    fn deadline(&self) -> Option<ClockReading> {
        None
    }

    /// The bytes on the heap that it shares with no earlier state.
    fn heap_size(&self) -> usize {
        0
    }

    /// Lists the entities that it refers to. They join the game, and it is restored again when one
    /// of them has been spawned anew.
    fn entities(&self, _entities: &mut Vec<Entity>) {}
}

/// State that belongs to no entity, as a [`Snapshot`](crate::Snapshot) holds it.
///
/// Add it with [`add_global_state`](crate::SnapshotAppExt::add_global_state). The methods that it
/// shares with [`EntityState`] mean the same.
pub trait GlobalState: Sized + Send + Sync + 'static {
    /// See [`EntityState::name`].
    fn name() -> &'static str;

    /// Finishes work that is only queued, before any state is captured. A restore also does this,
    /// before it starts and after each [round](Self::end_round). It must not change what the game
    /// goes on to do.
    fn settle(_world: &mut World) {}

    /// See [`EntityState::is_current`]. This is asked for every snapshot.
    fn is_current(&self, _world: &World) -> bool {
        false
    }

    /// See [`EntityState::capture`].
    fn capture(world: &mut World, earlier: Option<&Self>) -> Self;

    /// Puts the world in this state. That happens after entities have been spawned and despawned and
    /// the user's values restored, and before any plugin's [`EntityState`] is.
    fn restore(&self, world: &mut World, restoration: &Restoration);

    /// Runs when a restore has written all states. If observers have changed any in answer, those
    /// are written again in another round.
    fn end_round(_world: &mut World, _restoration: &Restoration) {}

    /// Runs last in a capture and in a restore, to lay on again what [`settle`](Self::settle) took
    /// off.
    fn resume(_world: &mut World) {}

    /// See [`EntityState::checksum`].
    fn checksum(&self, sum: &mut Checksummer);

    /// The present time on each clock that a [deadline](EntityState::deadline) may be on.
    fn readings(&self) -> impl Iterator<Item = ClockReading> {
        iter::empty()
    }

    /// See [`EntityState::heap_size`].
    fn heap_size(&self) -> usize {
        0
    }

    /// See [`EntityState::entities`].
    fn entities(&self, _entities: &mut Vec<Entity>) {}
}
