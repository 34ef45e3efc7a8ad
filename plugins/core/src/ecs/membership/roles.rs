//! What each component means for the saving of its entity.

use std::any::TypeId;

use bevy::{
    ecs::{component::ComponentId, relationship::Relationship},
    platform::collections::HashSet,
    prelude::*,
};

/// Leads from an entity to the one that it belongs to.
type OwnerOf = fn(EntityRef) -> Option<Entity>;

/// A relationship without its type.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub target_of: OwnerOf,
    pub remove: fn(&mut EntityWorldMut),
}

impl Link {
    pub fn of<R: Relationship>() -> Self {
        Self {
            target_of: |entity| entity.get::<R>().map(R::get),
            remove: |entity| _ = entity.remove::<R>(),
        }
    }
}

#[derive(Resource, Debug, Default)]
pub(crate) struct ComponentRoles {
    /// Those that have their entity saved.
    pub state: HashSet<ComponentId>,
    /// Those that a load brings back, in one way or another.
    pub restored: HashSet<ComponentId>,
    /// Those whose entity no load despawns.
    pub permanent: Vec<ComponentId>,
    pub owners: Vec<OwnerOf>,
    /// One for each of the user's relationships whose sources are despawned with their target.
    pub links: Vec<Link>,
}

impl ComponentRoles {
    pub fn is_permanent(&self, entity: EntityRef) -> bool {
        self.permanent.iter().any(|&id| entity.contains_id(id))
    }
}

/// Whether saves and snapshots bring back the component or resource of this type.
pub fn is_saved_type(world: &World, type_id: TypeId) -> bool {
    let id = world.components().get_id(type_id);
    let roles = world.get_resource::<ComponentRoles>();
    id.zip(roles)
        .is_some_and(|(id, roles)| roles.restored.contains(&id))
}

/// Tells the save of a game about the components of a [`SavePart`](crate::SavePart).
pub struct PartComponents<'w>(pub(crate) &'w mut World);

impl PartComponents<'_> {
    /// The part saves `C`, and an entity that has it is saved for its sake.
    pub fn state<C: Component>(&mut self) -> &mut Self {
        let id = self.0.register_component::<C>();
        self.0.resource_mut::<ComponentRoles>().state.insert(id);
        self.restored::<C>()
    }

    /// The part saves `C` on entities that are saved anyway, or builds it again, or does without.
    pub fn restored<C: Component>(&mut self) -> &mut Self {
        let id = self.0.register_component::<C>();
        self.0.resource_mut::<ComponentRoles>().restored.insert(id);
        self
    }

    /// The plugin needs the entity that has `C`, so a load leaves it as it is if the save lacks it.
    pub fn permanent<C: Component>(&mut self) -> &mut Self {
        let id = self.0.register_component::<C>();
        self.0.resource_mut::<ComponentRoles>().permanent.push(id);
        self.restored::<C>()
    }

    /// An entity with `R` belongs to another. It is left out if that one is, and otherwise has it
    /// saved too. The part saves `R` itself.
    pub fn owner<R: Relationship>(&mut self) -> &mut Self {
        let owners = &mut self.0.resource_mut::<ComponentRoles>().into_inner().owners;
        owners.push(|entity| entity.get::<R>().map(R::get));
        self.restored::<R>().restored::<R::RelationshipTarget>()
    }
}
