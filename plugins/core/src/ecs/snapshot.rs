//! Exact copies of a whole game in memory, cheap enough to take after every tick.
//!
//! Start at [`Snapshot`]. The [`tracker`] keeps a [`mirror`] of the world, in which it replaces only
//! what [`watch`] has seen change. A snapshot is a copy of that mirror's [`image`], and [`restore`]
//! writes back where two images differ. Each plugin joins through the traits in [`state`].

mod basics;
mod deadlines;
mod error;
mod image;
mod members;
mod mirror;
pub(super) mod plugin;
mod reflected;
mod registry;
mod relationships;
mod required;
mod restore;
mod state;
mod survey;
mod tracker;
pub(super) mod tracking;
mod watch;

use std::{collections::BTreeMap, fmt, hash::Hasher, mem, ops::Range, sync::Arc};

use bevy::prelude::*;

pub use self::{
    deadlines::ClockReading,
    error::SnapshotError,
    members::{Restoration, RestoreKind},
    plugin::SnapshotAppExt,
    state::{EntityState, GlobalState},
    survey::Survey,
    tracking::enlist_entity,
    watch::Watch,
};
use self::{image::Image, members::Instant, registry::Registry, restore::Restore};
use super::{effects, membership::components::GameRestored};
use crate::{Checksum, Checksummer, GameTick};

/// A whole game between two ticks, in memory. It holds what a [`SavedGame`](crate::SavedGame) does,
/// and closures too, but only for the app that captured it.
///
/// Snapshots share all that has not changed between them. The first looks at the whole game, and
/// later ones cost what has changed since. A clone costs nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// #[derive(Component, Reflect)]
/// struct Health(u32);
///
/// let mut app = App::new();
/// app.save_component::<Health>();
/// let world = app.world_mut();
/// let hero = world.spawn(Health(10)).id();
///
/// let before = Snapshot::capture(world)?;
/// world.entity_mut(hero).insert(Health(0));
/// assert_ne!(Snapshot::capture(world)?.checksum(), before.checksum());
/// before.restore(world)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 10);
/// # Ok::<(), BevyError>(())
/// ```
///
/// An entity that has been despawned since is spawned anew, as by a load, and every [`Entity`] in
/// the game's state that led to it does so again.
#[derive(Clone)]
pub struct Snapshot {
    tick: u64,
    image: Image,
    captured_at: Instant,
    size: usize,
    allocated: u64,
    /// That of the tracker, which knows by it that a snapshot is left.
    registry: Arc<Registry>,
}

impl Snapshot {
    /// Records the game. It must be between two ticks, as it is in [`Update`].
    pub fn capture(world: &mut World) -> Result<Self, SnapshotError> {
        tracking::with_tracker(world, |tracker, world| {
            tracker.update(world);
            let mirror = &mut tracker.mirror;
            let size = mem::take(&mut mirror.new_bytes) + mirror.image.rows.take_allocated();
            mirror.allocated += size as u64;
            Self {
                tick: world.resource::<GameTick>().get(),
                size,
                allocated: mirror.allocated,
                image: mirror.image.clone(),
                captured_at: mirror.now,
                registry: tracker.registry.clone(),
            }
        })
    }

    /// Makes the game what it was, and triggers [`GameRestored`]. It must be between two ticks. If it
    /// fails, nothing has changed.
    pub fn restore(&self, world: &mut World) -> Result<(), SnapshotError> {
        self.restore_as(world, RestoreKind::Rewind, [])
    }

    /// Like [`restore`](Self::restore), when you are about to run the same ticks again. They then
    /// count as [replays](GameTick::is_replay), and do not repeat their [`Effects`](crate::Effects).
    pub fn roll_back(&self, world: &mut World) -> Result<(), SnapshotError> {
        self.restore_as(world, RestoreKind::Rollback, [])
    }

    /// `respawned` has the entities that someone else has spawned anew, after their former ones.
    pub(super) fn restore_as(
        &self,
        world: &mut World,
        kind: RestoreKind,
        respawned: impl IntoIterator<Item = (Entity, Entity)>,
    ) -> Result<(), SnapshotError> {
        if tracking::is_foreign(world, &self.registry) {
            return Err(SnapshotError::OtherApp);
        }
        let spawned = tracking::with_tracker(world, |tracker, world| {
            let respawned = respawned.into_iter();
            let revived = respawned.filter_map(|(former, new)| tracker.mirror.adopt(former, new));
            let mut restore = Restore {
                revived: revived.collect(),
                tracker,
                target: &self.image,
                captured_at: self.captured_at,
                kind,
                spawned: Vec::new(),
            };
            restore.check(world)?;
            let mut tick = world.resource_mut::<GameTick>();
            match kind {
                RestoreKind::Rewind => tick.set(self.tick),
                RestoreKind::Rollback => tick.roll_back(self.tick),
            }
            effects::go_back(world);
            restore.apply(world);
            // The mirror now shares all with this snapshot.
            restore.tracker.mirror.new_bytes = 0;
            Ok(restore.spawned)
        })??;
        GameRestored::announce(world, spawned);
        Ok(())
    }

    /// The [`GameTick`] after which it was captured.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Stands for the tick and the whole game. Apps that have played the same game have the same
    /// one, on any platform, however often they were rewound.
    pub fn checksum(&self) -> Checksum {
        let mut sum = Checksummer::default();
        sum.write_u64(self.tick);
        sum.write_u64(self.image.checksum().0);
        sum.checksum()
    }

    /// A checksum for each kind of state, by name, to find out where two games differ. It looks at
    /// every entity.
    pub fn checksums(&self) -> BTreeMap<&'static str, Checksum> {
        let mut checksums = BTreeMap::<_, Checksum>::new();
        let mut add = |name, checksum: Option<Checksum>| {
            if let Some(checksum) = checksum {
                checksums.entry(name).or_default().add(checksum);
            }
        };
        for state in &*self.image.globals {
            add(self.registry.global_kinds[state.kind].name, state.checksum);
        }
        self.image.rows.for_each(|_, row| {
            for state in &row.states[row.counted.clone()] {
                let name = self.registry.entity_kinds[state.kind].name;
                add(name, state.checksum);
                for &deadline in &state.times {
                    add(name, Some(self.image.time_left(deadline, row.checksum)));
                }
            }
        });
        checksums
    }

    /// About how many bytes it takes beyond the snapshot that was captured or restored before it.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.size
    }

    /// The sizes of all its app's snapshots added up, from before this one to after it.
    pub(super) fn allocated(&self) -> Range<u64> {
        self.allocated - self.size as u64..self.allocated
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("tick", &self.tick)
            .field("checksum", &self.checksum())
            .finish_non_exhaustive()
    }
}

/// What `entity` has become. It is the same, unless a [`Snapshot`] had to spawn it anew.
///
/// This is for an entity that no restore could reach, such as one that a closure holds.
pub fn present_entity(world: &World, entity: Entity) -> Entity {
    let members = tracking::tracker(world).map(|tracker| &tracker.mirror.members);
    let successor = members.and_then(|members| members.successor(entity));
    successor.unwrap_or(entity)
}
