//! The owners of timers, and how a timer stands still while it or its owner is disabled.
//!
//! Hooks and observers pass on each change, so a disabled timer costs nothing while it waits.

use bevy::{
    ecs::{
        archetype::{Archetype, ArchetypeEntity},
        component::ComponentId,
        entity_disabling::DefaultQueryFilters,
        lifecycle::HookContext,
        world::DeferredWorld,
    },
    prelude::*,
};

use super::Timers;

/// Makes this entity a timer of another, which can have any number of them.
///
/// The owner is the target of the timer's actions. The timer's entity is despawned with its owner,
/// or when the timer is done.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq)]
#[component(on_insert = change_owner, on_remove = lose_owner)]
#[relationship(relationship_target = OwnedTimers)]
#[reflect(Component, Clone, Debug, PartialEq)]
pub struct TimerOf(pub Entity);

/// The entities that are [`TimerOf`] this one.
#[derive(Component, Reflect, Debug, Default)]
#[component(on_add = gain_timers)]
#[relationship_target(relationship = TimerOf, linked_spawn)]
#[reflect(Component, Debug, Default)]
pub struct OwnedTimers(Vec<Entity>);

/// The disabling components that are observed.
#[derive(Resource, Default)]
struct Watched(Vec<ComponentId>);

/// Observes Bevy's `Disabled`, and the components that the app has registered to act like it.
pub(crate) fn watch_disabling(world: &mut World) {
    let ids: Vec<_> = world
        .resource::<DefaultQueryFilters>()
        .disabling_ids()
        .collect();
    for id in ids {
        let mut watched = world.get_resource_or_init::<Watched>();
        if watched.0.contains(&id) {
            continue;
        }
        watched.0.push(id);

        let on_add = move |add: On<Add>, world: DeferredWorld| disable(world, add.entity, id);
        world.spawn(Observer::new(on_add).with_component(id));
        world.spawn(Observer::new(enable).with_component(id));

        let archetypes = world.archetypes().iter().filter(|it| it.contains(id));
        let entities = archetypes.flat_map(Archetype::entities);
        for entity in entities.map(ArchetypeEntity::id).collect::<Vec<_>>() {
            disable(world.into(), entity, id);
        }
    }
}

fn disable(mut world: DeferredWorld, entity: Entity, by: ComponentId) {
    let Some(mut timers) = world.get_resource_mut::<Timers>() else {
        return;
    };
    if !timers.disabling.contains(&by) {
        timers.disabling.push(by);
    }
    refresh_with_owned(&mut world, entity);
}

fn enable(remove: On<Remove>, mut world: DeferredWorld) {
    if world.get::<OwnedTimers>(remove.entity).is_some()
        || has_disabled_timer(&world, remove.entity)
    {
        refresh_after_removal(&mut world, remove.entity);
    }
}

fn change_owner(mut world: DeferredWorld, context: HookContext) {
    refresh(&mut world, context.entity);
}

fn lose_owner(mut world: DeferredWorld, context: HookContext) {
    if has_disabled_timer(&world, context.entity) {
        refresh_after_removal(&mut world, context.entity);
    }
}

/// A scene writes the list whole, and may do so after it has disabled the owner.
fn gain_timers(mut world: DeferredWorld, context: HookContext) {
    if is_disabled(&world, context.entity) {
        refresh_with_owned(&mut world, context.entity);
    }
}

/// A component is still there while the hooks and observers of its removal run.
fn refresh_after_removal(world: &mut DeferredWorld, entity: Entity) {
    let refresh = move |world: &mut World| refresh_with_owned(&mut world.into(), entity);
    world.commands().queue(refresh);
}

fn refresh_with_owned(world: &mut DeferredWorld, entity: Entity) {
    refresh(world, entity);
    let owned = world.get::<OwnedTimers>(entity);
    for timer in owned.map(|owned| owned.0.clone()).unwrap_or_default() {
        refresh(world, timer);
    }
}

/// Stops or frees the timer on `entity`, if it has one.
pub(super) fn refresh(world: &mut DeferredWorld, entity: Entity) {
    let timers = world.get_resource::<Timers>();
    if timers.is_none_or(|timers| timers.disabling.is_empty() || timers.get(entity).is_none()) {
        return;
    }
    let owner = world.get::<TimerOf>(entity).map(|owner| owner.0);
    let is_held = is_disabled(world, entity) || owner.is_some_and(|it| is_disabled(world, it));
    world.resource_mut::<Timers>().set_disabled(entity, is_held);
}

fn is_disabled(world: &World, entity: Entity) -> bool {
    let Some(timers) = world.get_resource::<Timers>() else {
        return false;
    };
    let has = |&id| world.get_entity(entity).is_ok_and(|it| it.contains_id(id));
    timers.disabling.iter().any(has)
}

fn has_disabled_timer(world: &World, entity: Entity) -> bool {
    let timer = world.get_resource::<Timers>().and_then(|it| it.get(entity));
    timer.is_some_and(|timer| timer.is_disabled())
}
