//! Which entities a save holds.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};

use super::error::GameSaveError;
use crate::ecs::membership::{
    components::SaveId,
    roles::ComponentRoles,
    selector::{self, Selector, is_marked},
};

/// The entities of a game that is being captured.
pub struct SavedEntities<'w> {
    world: &'w World,
    selector: Selector,
    list: Vec<Entity>,
    set: EntityHashSet,
    /// Those that are tied to a refused one, so that each group is walked once.
    refused: EntityHashSet,
}

impl<'w> SavedEntities<'w> {
    fn new(world: &'w World) -> Self {
        Self {
            world,
            selector: Selector::default(),
            list: Vec::new(),
            set: EntityHashSet::new(),
            refused: EntityHashSet::new(),
        }
    }

    pub(super) fn select(world: &'w World) -> Result<Self, GameSaveError> {
        let mut entities = Self::new(world);
        for entity in with_state(world) {
            if !entities.selector.is_left_out(world, entity) {
                entities.include(entity)?;
            }
        }
        Ok(entities)
    }

    /// Whether `entity` is saved.
    pub fn contains(&self, entity: Entity) -> bool {
        self.set.contains(&entity)
    }

    /// The entities so far.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.list.iter().copied()
    }

    /// Has an entity saved that something saved refers to, or refuses it. One that has been
    /// despawned is passed over, and is still gone after the load.
    pub fn include(&mut self, entity: Entity) -> Result<(), GameSaveError> {
        if self.contains(entity) {
            return Ok(());
        }
        let world = self.world;
        let mut to_visit = vec![entity];
        while let Some(id) = to_visit.pop() {
            let Ok(entity) = world.get_entity(id) else {
                continue;
            };
            if self.refused.contains(&id) {
                let cause = "it is tied to an entity that cannot be";
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            if self.contains(id) {
                continue;
            }
            if self.selector.is_left_out(world, id) {
                let cause = "it is `Unsaved`, but something that is saved refers to it";
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            if let Some(lost) = self.selector.lost_component(world, entity.archetype()) {
                let cause = selector::describe_loss(world, lost);
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            self.set.insert(id);
            self.list.push(id);
            to_visit.extend(selector::needed_by(world, entity));
            if !is_marked(world, entity.archetype()) {
                let children = entity.get::<Children>().into_iter().flatten();
                to_visit
                    .extend(children.filter(|&&child| !self.selector.is_left_out(world, child)));
            }
        }
        Ok(())
    }

    /// Like [`include`](Self::include), but a refusal leaves the others as they were.
    fn try_include(&mut self, entity: Entity) -> bool {
        let count = self.list.len();
        if self.include(entity).is_ok() {
            return true;
        }
        for entity in self.list.drain(count..) {
            self.set.remove(&entity);
            if !is_marked(self.world, self.world.entity(entity).archetype()) {
                self.refused.insert(entity);
            }
        }
        false
    }
}

/// The entities that loads have spawned. One that was saved only because another refers to it has
/// nothing else to show that it belongs to the game.
#[derive(Resource, Default)]
pub(super) struct SpawnedByLoads(pub Vec<Entity>);

/// The entities that belong to the game, other than those that are `loaded`. One that a save would
/// refuse is not among them, as its loss could not be made good.
pub(super) fn other_entities(world: &World, loaded: &EntityHashSet) -> Vec<Entity> {
    let mut saveable = SavedEntities::new(world);
    let mut candidates = with_state(world);
    candidates.extend(&world.resource::<SpawnedByLoads>().0);

    let mut others = Vec::new();
    let mut visited = EntityHashSet::new();
    while let Some(id) = candidates.pop() {
        if !loaded.contains(&id)
            && visited.insert(id)
            && let Ok(entity) = world.get_entity(id)
            && !saveable.selector.is_left_out(world, id)
            && (is_marked(world, entity.archetype()) || saveable.try_include(id))
        {
            others.push(id);
            candidates.extend(selector::owners(world, entity));
        }
    }
    others
}

/// The entities that a load can find by their id.
pub(super) fn entities_by_id(world: &World) -> HashMap<SaveId, Entity> {
    let mut selector = Selector::default();
    let mut by_id = HashMap::new();
    for entity in with_state(world) {
        if let Some(id) = world.get::<SaveId>(entity)
            && !selector.is_left_out(world, entity)
        {
            by_id.insert(id.clone(), entity);
        }
    }
    by_id
}

fn with_state(world: &World) -> Vec<Entity> {
    selector::entities_with_any(world, &world.resource::<ComponentRoles>().state)
}
