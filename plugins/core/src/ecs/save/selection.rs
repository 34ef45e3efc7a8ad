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
    /// Those that are tied to a refused one, so that each group is walked once.
    refused: EntityHashSet,
}

impl<'w> SavedEntities<'w> {
    fn new(world: &'w World) -> Self {
        Self {
            selector: Selector::new(world),
            list: Vec::new(),
            set: EntityHashSet::new(),
            refused: EntityHashSet::new(),
        }
    }

    pub(super) fn select(world: &'w World) -> Result<Self, GameSaveError> {
        let mut entities = Self::new(world);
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
            if self.refused.contains(&id) {
                let cause = "it is tied to an entity that cannot be";
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            if self.contains(id) {
                continue;
            }
            if self.selector.is_left_out(id) {
                let cause = "it is `Unsaved`, but something that is saved refers to it";
                return Err(GameSaveError::refuse_entity(world, id, cause));
            }
            if let Some(lost) = self.selector.lost_component(entity) {
                return Err(refuse_loss(world, id, lost));
            }
            self.set.insert(id);
            self.list.push(id);
            to_visit.extend(self.selector.needed_by(entity));
            if !is_marked(entity) {
                let children = entity.get::<Children>().into_iter().flatten();
                to_visit.extend(children.filter(|&&child| !self.selector.is_left_out(child)));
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
            if !is_marked(self.selector.world.entity(entity)) {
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
    let mut candidates = saveable.selector.with_state();
    candidates.extend(&world.resource::<SpawnedByLoads>().0);

    let mut others = Vec::new();
    let mut visited = EntityHashSet::new();
    while let Some(id) = candidates.pop() {
        if !loaded.contains(&id)
            && visited.insert(id)
            && let Ok(entity) = world.get_entity(id)
            && !saveable.selector.is_left_out(id)
            && (is_marked(entity) || saveable.try_include(id))
        {
            others.push(id);
            candidates.extend(saveable.selector.owners(entity));
        }
    }
    others
}

/// The entities that a load can find by their id.
pub(super) fn entities_by_id(world: &World) -> HashMap<SaveId, Entity> {
    let mut selector = Selector::new(world);
    let mut by_id = HashMap::new();
    for entity in selector.with_state() {
        if let Some(id) = world.get::<SaveId>(entity)
            && !selector.is_left_out(entity)
        {
            by_id.insert(id.clone(), entity);
        }
    }
    by_id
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
        "{loss}, or give the entity a `SaveId` if your own code spawns it before a load, \
         `Respawnable` if you rebuild it after one, or `Unsaved` to leave it out"
    );
    GameSaveError::refuse_entity(world, entity, cause)
}
