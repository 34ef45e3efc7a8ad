//! Tells whether an entity belongs to the game, and whether it could be brought back.

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity, ArchetypeId},
        component::{ComponentId, ComponentInfo},
        entity::EntityHashMap,
        observer::ObservedBy,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    components::{Respawnable, SaveId, Unsaved},
    roles::ComponentRoles,
};

/// Remembers its answers.
#[derive(Default)]
pub(crate) struct Selector {
    /// For each archetype, a component that would not be brought back.
    lost: HashMap<ArchetypeId, Option<ComponentId>>,
    /// Remembered for owners, so that a deep hierarchy is walked once.
    left_out: EntityHashMap<bool>,
    /// Components whose plugin spawns their entity again, whatever else it has.
    pub bare: Vec<ComponentId>,
}

impl Selector {
    /// For when entities may have moved since it was last asked.
    pub fn forget_hierarchy(&mut self) {
        self.left_out.clear();
    }

    /// Whether it is [`Unsaved`], or belongs to something that is.
    pub fn is_left_out(&mut self, world: &World, entity: Entity) -> bool {
        let mut path = Vec::new();
        let mut next = world.get_entity(entity).ok();
        let mut is_left_out = false;
        while let Some(current) = next {
            if let Some(&known) = self.left_out.get(&current.id()) {
                is_left_out = known;
                break;
            }
            if opts_out(current) {
                is_left_out = true;
                break;
            }
            if current.id() != entity {
                // Entered now, so that a ring of owners ends the walk.
                self.left_out.insert(current.id(), false);
                path.push(current.id());
            }
            let parent = current.get::<ChildOf>().map(ChildOf::parent);
            let owner = owners(world, current).next().or(parent);
            next = owner.and_then(|owner| world.get_entity(owner).ok());
        }
        self.left_out
            .extend(path.into_iter().map(|owner| (owner, is_left_out)));
        is_left_out
    }

    pub fn is_bare(&self, archetype: &Archetype) -> bool {
        self.bare.iter().any(|&id| archetype.contains(id))
    }

    /// A component that an entity of `archetype` would lack if it had to be spawned again.
    pub fn lost_component(&mut self, world: &World, archetype: &Archetype) -> Option<ComponentId> {
        if self.is_bare(archetype) {
            return None;
        }
        *self.lost.entry(archetype.id()).or_insert_with(|| {
            if is_marked(world, archetype) {
                return None;
            }
            let roles = world.resource::<ComponentRoles>();
            let is_restored = |id: &ComponentId| roles.restored.contains(id);
            let restored = archetype.iter_components().filter(is_restored);
            let required: HashSet<_> = required_by(world, restored).collect();
            let mut components = archetype.iter_components();
            components.find(|id| !is_restored(id) && !required.contains(id))
        })
    }
}

fn opts_out(entity: EntityRef) -> bool {
    // GGRS keeps such an entity until its frame is confirmed, which each machine does in its own time.
    #[cfg(feature = "ggrs")]
    if entity.contains::<bevy_ggrs::RollbackDespawned>() {
        return true;
    }
    entity.contains::<Unsaved>()
}

/// All that Bevy inserts along with any of `components`.
pub(crate) fn required_by(
    world: &World,
    components: impl IntoIterator<Item = ComponentId>,
) -> impl Iterator<Item = ComponentId> {
    components
        .into_iter()
        .filter_map(|id| world.components().get_info(id))
        .flat_map(|info| info.required_components().iter_ids())
}

/// Whether `entity` is [`Unsaved`], or belongs to something that is.
pub fn is_unsaved(world: &World, entity: Entity) -> bool {
    Selector::default().is_left_out(world, entity)
}

/// Whether the game has said how an entity of `archetype` comes back.
pub(crate) fn is_marked(world: &World, archetype: &Archetype) -> bool {
    let marks = [
        world.component_id::<SaveId>(),
        world.component_id::<Respawnable>(),
    ];
    marks.into_iter().flatten().any(|id| archetype.contains(id))
}

/// It goes through the archetypes, as a query would pass over disabled entities.
pub(crate) fn entities_with_any(world: &World, components: &HashSet<ComponentId>) -> Vec<Entity> {
    let has_any = |it: &&Archetype| it.iter_components().any(|id| components.contains(&id));
    let archetypes = world.archetypes().iter().filter(has_any);
    archetypes
        .flat_map(|archetype| archetype.entities().iter().map(ArchetypeEntity::id))
        .collect()
}

pub(crate) fn owners(world: &World, entity: EntityRef) -> impl Iterator<Item = Entity> {
    let owners = world.resource::<ComponentRoles>().owners.iter();
    owners.filter_map(move |owner_of| owner_of(entity))
}

/// Its owners, and its parent unless the game's own code puts it there.
pub(crate) fn needed_by(world: &World, entity: EntityRef) -> impl Iterator<Item = Entity> {
    let parent = entity.get::<ChildOf>().map(ChildOf::parent);
    let parent = parent.filter(|_| !entity.contains::<SaveId>());
    owners(world, entity).chain(parent)
}

/// Calls an entity by the best name that it has.
pub(crate) fn describe_entity(entity: Entity, id: Option<&SaveId>, name: Option<&Name>) -> String {
    match id.map(SaveId::as_str).or(name.map(Name::as_str)) {
        Some(name) => format!("the entity `{name}` ({entity})"),
        None => format!("the entity {entity}"),
    }
}

/// Says that an entity would lose a component, and what to do about it.
pub(crate) fn describe_loss(world: &World, lost: ComponentId) -> String {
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
    format!(
        "{loss}, or give the entity a `SaveId` if your own code spawns it before a load, \
         `Respawnable` if you rebuild it after one, or `Unsaved` to leave it out"
    )
}
