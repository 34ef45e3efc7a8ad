//! Which entities a save holds.

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity, ArchetypeId},
        component::{ComponentId, ComponentInfo},
        entity::{EntityHashMap, EntityHashSet},
        observer::ObservedBy,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    components::{Respawnable, SaveId, Unsaved},
    error::GameSaveError,
    roles::ComponentRoles,
};

/// The entities of a game that is being captured.
pub struct SavedEntities<'w> {
    selector: Selector<'w>,
    list: Vec<Entity>,
    set: EntityHashSet,
}

impl<'w> SavedEntities<'w> {
    pub(super) fn select(world: &'w World) -> Result<Self, GameSaveError> {
        let mut entities = Self {
            selector: Selector::new(world),
            list: Vec::new(),
            set: EntityHashSet::new(),
        };
        for entity in entities.selector.with_state() {
            if !entities.selector.is_left_out(entity) {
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
        let world = self.selector.world;
        let mut to_visit = vec![entity];
        while let Some(id) = to_visit.pop() {
            let Ok(entity) = world.get_entity(id) else {
                continue;
            };
            if !self.set.insert(id) {
                continue;
            }
            if self.selector.is_left_out(id) {
                let cause = "it is `Unsaved`, but something that is saved refers to it";
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            if let Some(lost) = self.selector.lost_component(entity) {
                return Err(refuse_loss(world, id, lost));
            }
            self.list.push(id);
            to_visit.extend(self.selector.needed_by(entity));
            if !is_marked(entity) {
                let children = entity.get::<Children>().into_iter().flatten();
                to_visit.extend(children.filter(|&&child| !self.selector.is_left_out(child)));
            }
        }
        Ok(())
    }
}

/// The entities that a save would hold, passing over those that it would refuse.
pub(super) fn saveable_entities(world: &World) -> Vec<Entity> {
    let mut selector = Selector::new(world);
    let mut entities = selector.with_state();
    entities.retain(|&entity| !selector.is_left_out(entity) && selector.is_saveable(entity));
    entities
}

/// Whether the game has said how the entity comes back.
fn is_marked(entity: EntityRef) -> bool {
    entity.contains::<SaveId>() || entity.contains::<Respawnable>()
}

struct Selector<'w> {
    world: &'w World,
    roles: &'w ComponentRoles,
    /// For each archetype, a component that a load would not bring back.
    lost: HashMap<ArchetypeId, Option<ComponentId>>,
    /// Remembered for owners, so that a deep hierarchy is walked once.
    left_out: EntityHashMap<bool>,
}

impl<'w> Selector<'w> {
    fn new(world: &'w World) -> Self {
        Self {
            world,
            roles: world.resource(),
            lost: HashMap::new(),
            left_out: EntityHashMap::new(),
        }
    }

    /// It goes through the archetypes, as a query would pass over disabled entities.
    fn with_state(&self) -> Vec<Entity> {
        let has_state = |archetype: &&Archetype| {
            let mut components = archetype.iter_components();
            components.any(|component| self.roles.state.contains(&component))
        };
        let archetypes = self.world.archetypes().iter().filter(has_state);
        archetypes
            .flat_map(|archetype| archetype.entities().iter().map(ArchetypeEntity::id))
            .collect()
    }

    fn owners(&self, entity: EntityRef) -> impl Iterator<Item = Entity> {
        let owners = self.roles.owners.iter();
        owners.filter_map(move |owner_of| owner_of(entity))
    }

    /// Its owners, and its parent unless the game's own code puts it there.
    fn needed_by(&self, entity: EntityRef) -> impl Iterator<Item = Entity> {
        let parent = entity.get::<ChildOf>().map(ChildOf::parent);
        let parent = parent.filter(|_| !entity.contains::<SaveId>());
        self.owners(entity).chain(parent)
    }

    /// Whether it is [`Unsaved`], or belongs to something that is.
    fn is_left_out(&mut self, entity: Entity) -> bool {
        let mut path = Vec::new();
        let mut next = self.world.get_entity(entity).ok();
        let mut is_left_out = false;
        while let Some(current) = next {
            if let Some(&known) = self.left_out.get(&current.id()) {
                is_left_out = known;
                break;
            }
            if current.contains::<Unsaved>() {
                is_left_out = true;
                break;
            }
            if current.id() != entity {
                // Entered now, so that a ring of owners ends the walk.
                self.left_out.insert(current.id(), false);
                path.push(current.id());
            }
            let parent = current.get::<ChildOf>().map(ChildOf::parent);
            let owner = self.owners(current).next().or(parent);
            next = owner.and_then(|owner| self.world.get_entity(owner).ok());
        }
        self.left_out
            .extend(path.into_iter().map(|owner| (owner, is_left_out)));
        is_left_out
    }

    /// Whether neither it nor anything that it belongs to would be refused.
    fn is_saveable(&mut self, entity: Entity) -> bool {
        let mut visited = Vec::new();
        let mut next = self.world.get_entity(entity).ok();
        while let Some(current) = next {
            if is_marked(current) || visited.contains(&current.id()) {
                return true;
            }
            if self.lost_component(current).is_some() {
                return false;
            }
            let owner = self.needed_by(current).next();
            next = owner.and_then(|owner| self.world.get_entity(owner).ok());
            visited.extend(next.map(|_| current.id()));
        }
        true
    }

    fn lost_component(&mut self, entity: EntityRef) -> Option<ComponentId> {
        if is_marked(entity) {
            return None;
        }
        let archetype = entity.archetype();
        *self.lost.entry(archetype.id()).or_insert_with(|| {
            let is_restored = |id: &ComponentId| self.roles.restored.contains(id);
            let restored = archetype.iter_components().filter(is_restored);
            let required: HashSet<_> = restored
                .filter_map(|id| self.world.components().get_info(id))
                .flat_map(|info| info.required_components().iter_ids())
                .collect();
            let mut components = archetype.iter_components();
            components.find(|id| !is_restored(id) && !required.contains(id))
        })
    }
}

fn refuse_loss(world: &World, entity: Entity, lost: ComponentId) -> GameSaveError {
    let loss = if world.component_id::<ObservedBy>() == Some(lost) {
        "its observer would be lost. Use a global observer".to_owned()
    } else {
        let info = world.components().get_info(lost);
        let method = match info.and_then(ComponentInfo::relationship_accessor) {
            Some(_) => "save_relationship",
            None => "save_component",
        };
        let name = world.components().get_name(lost);
        let name = name.map(|name| name.shortname().to_string());
        let name = name.unwrap_or_default();
        format!("its `{name}` would be lost. Register that with `{method}`")
    };
    let cause = format!(
        "{loss}, or give the entity a `SaveId` if your own code spawns it before a load, `Respawnable` \
         if you rebuild it after one, or `Unsaved` to leave it out"
    );
    GameSaveError::refuse_entity(world, entity, cause)
}
