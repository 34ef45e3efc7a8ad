//! The components that say whether and how an entity is saved.

use std::{
    borrow::Cow,
    fmt,
    hash::{BuildHasher, RandomState},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::GameTick;

/// Saves an entity that your own code spawns, such as a part of the level, and finds it again.
///
/// A load updates the entity that has the same id, so its sprites, observers and other components
/// stay as they are. Spawn it before loading. If it is missing, the load spawns it as it would a
/// [`Respawnable`] one. No two entities may have the same id.
#[derive(Component, Reflect, Serialize, Deserialize, Debug, Clone, PartialEq, Eq, Hash)]
#[component(immutable)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[serde(transparent)]
pub struct SaveId(Cow<'static, str>);

impl SaveId {
    /// An id, which must be the same each time the game runs.
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self(id.into())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SaveId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Saves an entity that comes and goes in play, and says that you rebuild what is not saved of it.
///
/// A load spawns it with its saved components. Add the rest with `#[require]`, or in an observer of
/// [`Add`]. The components arrive one by one, after the [`Transform`] and the parent, so what needs
/// several of them belongs in an observer of [`GameRestored`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// # #[derive(Component, Default)]
/// # struct Sprite;
/// #[derive(Component, Reflect)]
/// #[require(Respawnable, Sprite)]
/// struct Bullet {
///     velocity: Vec2,
/// }
///
/// App::new().save_component::<Bullet>();
/// ```
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Respawnable;

/// Leaves an entity out of every save, with its descendants and the timers and tweens that they
/// own. A load does not touch them. Put it on menus and on effects that are only for show.
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Unsaved;

/// Tells this world from every other, in any process. An [`Entity`] in a save names the same entity
/// only in the world with the same stamp.
#[derive(Resource, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(transparent)]
pub struct WorldStamp(u64);

impl FromWorld for WorldStamp {
    fn from_world(world: &mut World) -> Self {
        Self(RandomState::new().hash_one(world.id()))
    }
}

/// Unlike `==`, it tells the two zeros apart, as a checksum would.
pub(crate) fn has_same_bits<const N: usize>(one: [f32; N], other: [f32; N]) -> bool {
    one.map(f32::to_bits) == other.map(f32::to_bits)
}

pub(crate) fn is_same_transform(one: &Transform, other: &Transform) -> bool {
    has_same_bits(one.translation.to_array(), other.translation.to_array())
        && has_same_bits(one.rotation.to_array(), other.rotation.to_array())
        && has_same_bits(one.scale.to_array(), other.scale.to_array())
}

/// The game has been replaced with a saved one or with a [`Snapshot`](crate::Snapshot).
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct GameRestored {
    /// The entities that had to be spawned, and so have only their saved components.
    pub spawned: Vec<Entity>,
}

impl GameRestored {
    /// Ends a restore.
    pub(crate) fn announce(world: &mut World, spawned: Vec<Entity>) {
        world.trigger(Self { spawned });
        world.flush();
        world.resource_mut::<GameTick>().end_restore();
    }
}
