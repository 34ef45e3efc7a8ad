//! Which circuit a block entity belongs to.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};
use bevy_tickwork_core::SaveId;

use super::entities::{EntityIndex, TrackedBlocks};
use crate::Circuit;

const MAIN_ID: &str = "redstone-main-dimension";

/// Marks the dimension that the plugin spawns, which blocks are in unless they have
/// [`InDimension`].
///
/// It is part of every saved game, and no load despawns it. If a second one is spawned, as a scene
/// may do, that takes its place.
#[derive(Component, Reflect, Debug, Default, Clone, Copy)]
#[reflect(Component, Default)]
#[require(Circuit, SaveId::new(MAIN_ID))]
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

/// The former main dimension hands over its block entities. It stays if it has other blocks.
pub(super) fn replace_main(
    added: On<Add, MainDimension>,
    mains: Query<(Entity, &Circuit, &EntityIndex, &SaveId), (With<MainDimension>, Allow<Disabled>)>,
    mut tracked: ResMut<TrackedBlocks>,
    mut commands: Commands,
) {
    for (former, circuit, index, id) in mains.iter().filter(|main| main.0 != added.entity) {
        tracked.touched.extend(index.entities());
        let mut former = commands.entity(former);
        if circuit.is_empty() {
            former.try_despawn();
        } else if id.as_str() == MAIN_ID {
            former.try_remove::<(MainDimension, SaveId)>();
        } else {
            former.try_remove::<MainDimension>();
        }
    }
}
