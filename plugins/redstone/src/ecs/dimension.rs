//! Which circuit a block entity belongs to.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use crate::Circuit;

/// Marks the dimension that the plugin spawns, which blocks are in unless they have
/// [`InDimension`].
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default)]
#[require(Circuit)]
#[type_path = "bevy_tickwork_redstone::entities"]
pub struct MainDimension;

/// Puts a block entity into the [`Circuit`] on another entity, and despawns it with that.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = DimensionBlocks)]
#[type_path = "bevy_tickwork_redstone::entities"]
pub struct InDimension(#[entities] pub Entity);

/// The entities that are [`InDimension`] this one.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component)]
#[relationship_target(relationship = InDimension, linked_spawn)]
#[type_path = "bevy_tickwork_redstone::entities"]
pub struct DimensionBlocks(EntityHashSet);
