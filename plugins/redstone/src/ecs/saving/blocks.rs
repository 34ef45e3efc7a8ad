//! Saves block entities, and finds them again.
//!
//! Those that the game saves anyway, such as one with a `SaveId`, are found for us. The others are
//! found by their [`Home`], and keep their sprites and observers.

use std::collections::VecDeque;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::QueryFilter,
    },
    platform::collections::HashMap,
    prelude::*,
};
use bevy_tickwork_core::{
    GameSaveError, LoadedEntities, Respawnable, SaveId, SavedEntities, Unsaved, WorldStamp,
};
use serde::{Deserialize, Serialize};

use crate::{
    Block, BlockInventory, BlockPos, BlockState, InDimension, Inventory, MainDimension,
    ecs::entities::{
        EntityIndex, Home, PlacedBlock, TrackedBlocks, place, set_block, set_component,
    },
};

type BlockParts = (Block, BlockPos, BlockState, BlockInventory, InDimension);
type HasBlockParts = Or<(
    With<Block>,
    With<BlockPos>,
    With<BlockState>,
    With<InDimension>,
)>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBlocks {
    world: WorldStamp,
    /// In order of spawning.
    entities: Vec<SavedBlock>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedBlock {
    entity: Entity,
    /// `None` if it has only some of a block's components.
    home: Option<Home>,
    block: Option<Block>,
    pos: Option<BlockPos>,
    state: Option<BlockState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stacks: Option<Inventory>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    in_dimension: Option<Entity>,
    /// The dimension in which it has a cell, unless it is broken or pooled.
    placed_in: Option<Entity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fell_at: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    disabled: bool,
}

/// Which entity plays which saved block.
pub(super) struct Cast {
    entities: EntityHashMap<Entity>,
    /// The block entities that the save does not have.
    leftovers: Vec<Entity>,
}

impl SavedBlocks {
    pub fn capture(world: &World, entities: &mut SavedEntities) -> Result<Self, GameSaveError> {
        let tracked = world.resource::<TrackedBlocks>();
        let main = matching::<With<MainDimension>>(world).pop();
        let mut blocks = Vec::new();
        for (entity, home) in tracked.homes_in_order() {
            let Some(dimension) = dimension_of(world, entity, main) else {
                continue;
            };
            if entities.contains(entity) {
                entities.include(dimension)?;
            } else if !entities.contains(dimension) || is_unsaved(world, entity) {
                continue;
            } else if !is_marked(world.entity(dimension)) && has_more(world.entity(entity)) {
                let cause = "a load would despawn its block entities, and lose their other \
                             components. Give it a `SaveId`, or `Respawnable` if you rebuild them";
                return Err(GameSaveError::refuse_entity(world, dimension, cause));
            }
            blocks.push(SavedBlock::capture(
                world.entity(entity),
                Some(home),
                tracked,
            ));
        }

        // Another part may yet include one of these.
        let mut incomplete = matching::<HasBlockParts>(world);
        incomplete.retain(|entity| !tracked.homes.contains_key(entity));
        let incomplete = incomplete.into_iter().map(|entity| world.entity(entity));
        blocks.extend(incomplete.map(|entity| SavedBlock::capture(entity, None, tracked)));
        Ok(Self {
            world: *world.resource(),
            entities: blocks,
        })
    }

    /// The circuits have been restored. Nothing here counts as an edit of them.
    pub fn restore(&self, world: &mut World, entities: &LoadedEntities) -> Cast {
        let cast = self.cast(world, entities);
        for entity in loaded_with::<With<EntityIndex>>(world, entities) {
            let index = world.get_mut::<EntityIndex>(entity);
            let old = index.map(|mut index| std::mem::take(&mut *index));
            let mut tracked = world.resource_mut::<TrackedBlocks>();
            for block in old.iter().flat_map(EntityIndex::entities) {
                tracked.placed.remove(&block);
                // If it is `Unsaved`, it is placed anew.
                tracked.touched.push(block);
            }
        }

        let mut no_longer_blocks = loaded_with::<HasBlockParts>(world, entities);
        for saved in &self.entities {
            if let Some(entity) = cast.get(saved.entity) {
                no_longer_blocks.remove(&entity);
                saved.restore(world, entity, entities);
            }
        }
        for entity in no_longer_blocks {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<BlockParts>();
            }
        }
        for &entity in &cast.leftovers {
            set_component(world, entity, Some(Block::Air));
            set_component(world, entity, Some(BlockState::OFF));
        }
        world.flush();
        cast
    }

    fn cast(&self, world: &mut World, entities: &LoadedEntities) -> Cast {
        let main = matching::<With<MainDimension>>(world).pop();
        let is_ours_to_match = |&(entity, _): &(Entity, Home)| {
            !entities.contains(entity)
                && dimension_of(world, entity, main).is_some_and(|it| entities.contains(it))
                && !is_unsaved(world, entity)
        };
        let present = world.resource::<TrackedBlocks>().homes_in_order();
        let present: Vec<_> = present.filter(is_ours_to_match).collect();
        let mut free: EntityHashSet = present.iter().map(|&(entity, _)| entity).collect();

        let is_same_world = self.world == *world.resource::<WorldStamp>();
        let mut cast = EntityHashMap::new();
        for saved in &self.entities {
            if let Some(entity) = entities.get(saved.entity) {
                cast.insert(saved.entity, entity);
            } else if is_same_world && free.remove(&saved.entity) {
                cast.insert(saved.entity, saved.entity);
            }
        }

        let mut by_home = HashMap::<Home, VecDeque<Entity>>::new();
        for &(entity, home) in present.iter().filter(|(entity, _)| free.contains(entity)) {
            by_home.entry(home).or_default().push_back(entity);
        }
        for saved in &self.entities {
            if let Some(home) = saved.home_now(entities) {
                cast.entry(saved.entity).or_insert_with(|| {
                    let found = by_home.get_mut(&home).and_then(VecDeque::pop_front);
                    let found = found.filter(|entity| free.remove(entity));
                    found.unwrap_or_else(|| world.spawn_empty().id())
                });
            }
        }

        let present = present.into_iter().map(|(entity, _)| entity);
        Cast {
            entities: cast,
            leftovers: present.filter(|entity| free.contains(entity)).collect(),
        }
    }
}

impl SavedBlock {
    fn capture(entity: EntityRef, home: Option<Home>, tracked: &TrackedBlocks) -> Self {
        Self {
            entity: entity.id(),
            home,
            block: entity.get().copied(),
            pos: entity.get().copied(),
            state: entity.get().copied(),
            stacks: entity.get::<BlockInventory>().map(|it| it.0.clone()),
            in_dimension: entity.get::<InDimension>().map(|it| it.0),
            placed_in: tracked.placed.get(&entity.id()).map(|it| it.dimension),
            fell_at: tracked.placed.get(&entity.id()).and_then(|it| it.fell_at),
            disabled: entity.contains::<Disabled>(),
        }
    }

    fn home_now(&self, entities: &LoadedEntities) -> Option<Home> {
        let home = self.home?;
        let dimension = entities.get(home.dimension).unwrap_or(Entity::PLACEHOLDER);
        Some(Home { dimension, ..home })
    }

    fn restore(&self, world: &mut World, entity: Entity, entities: &LoadedEntities) {
        // The block comes last, so that an observer of its `Add` finds the rest.
        let in_dimension = self.in_dimension.and_then(|it| entities.get(it));
        set_component(world, entity, in_dimension.map(InDimension));
        set_component(world, entity, self.pos);
        set_component(world, entity, self.state);
        set_block(world, entity, self.block, self.stacks.clone());
        match world.get_entity_mut(entity) {
            Ok(entity) if entity.contains::<Disabled>() == self.disabled => {}
            Ok(mut entity) if self.disabled => _ = entity.insert(Disabled),
            Ok(mut entity) => _ = entity.remove::<Disabled>(),
            Err(_) => return,
        }

        if let Some(home) = self.home_now(entities) {
            world.resource_mut::<TrackedBlocks>().set_home(entity, home);
        }
        if let Some(placed) = self.placement(entities)
            && let Some(index) = world.get::<EntityIndex>(placed.dimension)
            && (placed.fell_at.is_some() || index.get(placed.pos).is_none())
        {
            place(world, entity, placed);
        }
    }

    fn placement(&self, entities: &LoadedEntities) -> Option<PlacedBlock> {
        Some(PlacedBlock {
            dimension: entities.get(self.placed_in?)?,
            pos: self.pos?,
            block: self.block?,
            state: self.state?,
            fell_at: self.fell_at,
        })
    }
}

impl Cast {
    /// The entity that `saved` has become.
    pub fn get(&self, saved: Entity) -> Option<Entity> {
        self.entities.get(&saved).copied()
    }

    /// Returns whether there were any.
    pub fn despawn_leftovers(self, world: &mut World, entities: &LoadedEntities) -> bool {
        let mut to_visit = self.leftovers.clone();
        let players: EntityHashSet = self.entities.values().copied().collect();
        while let Some(entity) = to_visit.pop() {
            let Ok(mut entity) = world.get_entity_mut(entity) else {
                continue;
            };
            if entities.contains(entity.id()) || players.contains(&entity.id()) {
                // It would be despawned with its parent.
                entity.remove::<ChildOf>();
            } else {
                to_visit.extend(entity.get::<Children>().into_iter().flatten());
            }
        }
        for &entity in &self.leftovers {
            if let Ok(entity) = world.get_entity_mut(entity) {
                entity.despawn();
            }
        }
        world.flush();
        !self.leftovers.is_empty()
    }
}

/// Disabled entities included.
fn matching<F: QueryFilter>(world: &World) -> Vec<Entity> {
    let query = world.try_query_filtered::<Entity, (F, Allow<Disabled>)>();
    query.map_or_else(Vec::new, |mut query| query.iter(world).collect())
}

pub(super) fn loaded_with<F: QueryFilter>(
    world: &World,
    entities: &LoadedEntities,
) -> EntityHashSet {
    let all = matching::<F>(world).into_iter();
    all.filter(|&entity| entities.contains(entity)).collect()
}

fn dimension_of(world: &World, block: Entity, main: Option<Entity>) -> Option<Entity> {
    let block = world.get_entity(block).ok()?;
    block.get::<InDimension>().map(|it| it.0).or(main)
}

fn is_unsaved(world: &World, entity: Entity) -> bool {
    let parent = |&entity: &Entity| world.get(entity).map(ChildOf::parent);
    std::iter::successors(Some(entity), parent).any(|it| world.get::<Unsaved>(it).is_some())
}

fn is_marked(entity: EntityRef) -> bool {
    entity.contains::<SaveId>() || entity.contains::<Respawnable>()
}

/// Whether an entity with `InDimension` has anything that is not saved here.
fn has_more(block: EntityRef) -> bool {
    const BLOCK_PARTS: usize = 4;
    let optional = [
        block.contains::<Disabled>(),
        block.contains::<BlockInventory>(),
    ];
    block.archetype().component_count()
        > BLOCK_PARTS + optional.map(usize::from).iter().sum::<usize>()
}
