//! Finds out which states of which entities may have changed, without looking at the others.

use std::mem;

use bevy::{
    ecs::{
        archetype::ArchetypeId,
        component::{ComponentId, ComponentMutability},
        entity_disabling::DefaultQueryFilters,
        system::SystemState,
    },
    prelude::*,
};

/// The place of a kind of state in the registry.
pub(super) type KindId = usize;

/// Adds to the list the entities whose component has been changed in place since the last call.
type Scan = Box<dyn FnMut(&World, &mut Vec<Entity>) + Send + Sync>;

/// A component, and the entities that it does not bring into the game.
pub(super) type Exemption = (ComponentId, fn(EntityRef) -> bool);

/// Takes the components that an [`EntityState`](crate::EntityState) follows.
pub struct Watch<'w> {
    pub(super) world: &'w mut World,
    pub(super) watched: Watched,
}

#[derive(Default)]
pub(super) struct Watched {
    pub components: Vec<ComponentId>,
    pub joining: Vec<ComponentId>,
    pub exemptions: Vec<Exemption>,
    /// Those of [`Watch::bare_members`].
    pub bare: Vec<ComponentId>,
    scans: Vec<Scan>,
}

impl Watch<'_> {
    /// The state may have changed when `C` is inserted, removed or changed.
    ///
    /// If `C` is mutable, each snapshot reads the change tick of every entity that has it.
    pub fn changes<C: Component>(&mut self) -> &mut Self {
        if C::Mutability::MUTABLE {
            // The query is built without them, so that no kind of disabling hides a change.
            let mut filters = self.world.resource_mut::<DefaultQueryFilters>();
            let filters = mem::replace(&mut *filters, DefaultQueryFilters::empty());
            let mut state = SystemState::<Query<Entity, Changed<C>>>::new(self.world);
            *self.world.resource_mut() = filters;
            self.watched.scans.push(Box::new(move |world, changed| {
                changed.extend(state.get(world).iter().flatten());
            }));
        }
        self.insertions::<C>()
    }

    /// The state may have changed when `C` is inserted or removed. Other changes are listed by
    /// [`drain_changes`](crate::EntityState::drain_changes).
    pub fn insertions<C: Component>(&mut self) -> &mut Self {
        let id = self.world.register_component::<C>();
        self.watched.components.push(id);
        self
    }

    /// Like [`changes`](Self::changes), and an entity that has `C` belongs to the game, as one does
    /// that has a [state](crate::PartComponents::state) of a save.
    pub fn members<C: Component>(&mut self) -> &mut Self {
        let id = self.world.register_component::<C>();
        self.watched.joining.push(id);
        self.changes::<C>()
    }

    /// An entity for which `is_exempt` holds does not join the game for the sake of `C`, though a
    /// save would hold it. It is asked when a watched component is inserted.
    pub fn exempt<C: Component>(&mut self, is_exempt: fn(EntityRef) -> bool) -> &mut Self {
        let id = self.world.register_component::<C>();
        self.watched.exemptions.push((id, is_exempt));
        self
    }

    /// Like [`members`](Self::members), for an entity that a load spawns anew whatever else it has.
    /// So does a restore. Unless another state has it join, only this one counts in the checksum.
    pub fn bare_members<C: Component>(&mut self) -> &mut Self {
        let id = self.world.register_component::<C>();
        self.watched.bare.push(id);
        self.members::<C>()
    }
}

impl Watched {
    pub fn scan(&mut self, world: &World, changed: &mut Vec<Entity>) {
        for scan in &mut self.scans {
            scan(world, changed);
        }
    }

    /// Spawns the observers that fill [`Changes`].
    pub fn observe(&self, world: &mut World, kind: KindId) -> [Entity; 2] {
        let on_insert = move |insert: On<Insert>, mut changes: ResMut<Changes>| {
            changes.touched.push((insert.entity, kind));
            let trigger = insert.trigger();
            if let (Some(old), Some(new)) = (trigger.old_archetype, trigger.new_archetype)
                && old.id() != new.id()
            {
                changes.grown.push((insert.entity, [old.id(), new.id()]));
            }
        };
        let on_remove = move |remove: On<Remove>, mut changes: ResMut<Changes>| {
            changes.touched.push((remove.entity, kind));
            if let Some(archetype) = remove.trigger().old_archetype {
                changes.shrunk.push((remove.entity, archetype.id()));
            }
        };
        [Observer::new(on_insert), Observer::new(on_remove)].map(|observer| {
            let components = self.components.iter().copied();
            world.spawn(observer.with_components(components)).id()
        })
    }
}

/// What has happened since the last snapshot, to members of the game and to others.
#[derive(Resource, Default)]
pub(super) struct Changes {
    pub touched: Vec<(Entity, KindId)>,
    /// With the archetypes that each had before and after an insertion.
    pub grown: Vec<(Entity, [ArchetypeId; 2])>,
    /// With the archetype that each had before a removal or its despawn.
    pub shrunk: Vec<(Entity, ArchetypeId)>,
}

impl Changes {
    pub fn take(world: &mut World) -> Self {
        mem::take(world.resource_mut::<Self>().into_inner())
    }
}
