//! Actions that hold a value of the user's, and know its type only through the registry.

use std::fmt;

use bevy::{
    ecs::{
        entity::{EntityGeneration, EntityMapper},
        reflect::{ReflectBundle, ReflectEvent, ReflectMessage},
    },
    prelude::*,
    reflect::{TypeInfo, TypeRegistration, TypeRegistry},
};
use bevy_tickwork_core::map_reflected_entities;

/// Stands in an event for whichever entity is the target when it is triggered. Part of the save
/// format.
pub(super) const TARGET: Entity = Entity::from_index_and_generation(
    Entity::PLACEHOLDER.index(),
    EntityGeneration::FIRST.after_versions(1),
);

#[derive(Debug, Clone)]
pub(crate) enum ReflectedAction {
    Use(Usage, Value),
    /// The types of the components.
    Remove(Vec<&'static TypeInfo>),
}

/// What is done with a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Trigger,
    Write,
    Insert,
}

impl Usage {
    /// The method of [`TimersAppExt`](crate::TimersAppExt) that registers a type for it.
    pub(super) fn method(self) -> &'static str {
        match self {
            Self::Trigger => "save_event",
            Self::Write => "save_message",
            Self::Insert => "save_bundle",
        }
    }

    pub(super) fn is_possible(self, registration: &TypeRegistration) -> bool {
        let has_function = match self {
            Self::Trigger => registration.contains::<ReflectEvent>(),
            Self::Write => registration.contains::<ReflectMessage>(),
            Self::Insert => {
                registration.contains::<ReflectComponent>()
                    || registration.contains::<ReflectBundle>()
            }
        };
        has_function && registration.contains::<ReflectFromReflect>()
    }
}

pub(crate) struct Value {
    pub(super) reflected: Box<dyn Reflect>,
    from_reflect: ReflectFromReflect,
    /// A component can name its entities even where reflection cannot see them.
    map_component: Option<fn(&mut dyn Reflect, &mut dyn EntityMapper)>,
}

impl Value {
    fn map_entities(&mut self, mapper: &mut dyn EntityMapper) {
        if !map_reflected_entities(&mut *self.reflected, mapper)
            && let Some(map) = self.map_component
        {
            map(&mut *self.reflected, mapper);
        }
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        let copy = self.from_reflect.from_reflect(&*self.reflected);
        Self {
            reflected: copy.expect("a value that `FromReflect` made should convert again"),
            from_reflect: self.from_reflect.clone(),
            map_component: self.map_component,
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reflected.fmt(f)
    }
}

impl ReflectedAction {
    pub(super) const NOTHING: Self = Self::Remove(Vec::new());

    /// Returns `None` if the registry cannot put `value` to that use.
    pub(super) fn new(
        usage: Usage,
        value: Box<dyn Reflect>,
        registry: &TypeRegistry,
    ) -> Option<Self> {
        let registration = registry.get(value.reflect_type_info().type_id())?;
        let component = registration.data::<ReflectComponent>();
        let value = Value {
            reflected: value,
            from_reflect: registration.data::<ReflectFromReflect>()?.clone(),
            map_component: component.map(|component| component.fn_pointers().map_entities),
        };
        usage
            .is_possible(registration)
            .then_some(Self::Use(usage, value))
    }

    pub(super) fn map_entities(&mut self, mapper: &mut dyn EntityMapper) {
        if let Self::Use(_, value) = self {
            value.map_entities(&mut SkipTarget(mapper));
        }
    }

    /// That of its value, or of the first component that it removes.
    pub(super) fn short_type_path(&self) -> Option<&str> {
        match self {
            Self::Use(_, value) => Some(value.reflected.reflect_short_type_path()),
            Self::Remove(types) => Some(types.first()?.type_path_table().short_path()),
        }
    }

    /// Puts [`TARGET`] in the place of `target`.
    pub(super) fn forget_target(&mut self, target: Entity) {
        self.map_entities(&mut (target, TARGET));
    }

    pub(super) fn run(&self, world: &mut World, target: Entity) {
        match self {
            Self::Use(usage, value) => {
                if use_value(*usage, value, world, target).is_none() {
                    let (name, method) =
                        (value.reflected.reflect_short_type_path(), usage.method());
                    error!("an action did not run: add `app.{method}::<{name}>()`");
                }
            }
            Self::Remove(types) => {
                let ids = types.iter().map(|info| info.type_id());
                let ids: Vec<_> = ids
                    .filter_map(|id| world.components().get_valid_id(id))
                    .collect();
                if let Ok(mut target) = world.get_entity_mut(target) {
                    target.remove_by_ids(&ids);
                }
            }
        }
    }
}

/// Returns `None` if the type is not registered in this world.
fn use_value(usage: Usage, value: &Value, world: &mut World, target: Entity) -> Option<()> {
    let registry = world.get_resource::<AppTypeRegistry>()?.clone();
    let registry = registry.read();
    let registration = registry.get(value.reflected.reflect_type_info().type_id());
    let registration = registration.filter(|&it| usage.is_possible(it))?;
    match usage {
        Usage::Trigger => {
            let mut event = value.clone();
            event.map_entities(&mut (TARGET, target));
            let functions = registration.data::<ReflectEvent>()?;
            functions.trigger(world, &*event.reflected, &registry);
        }
        Usage::Write => {
            let functions = registration.data::<ReflectMessage>()?;
            functions.write_message(world, &*value.reflected, &registry);
        }
        Usage::Insert => {
            let insert = match registration.data::<ReflectComponent>() {
                Some(component) => component.fn_pointers().insert,
                None => registration.data::<ReflectBundle>()?.fn_pointers().insert,
            };
            if let Ok(mut target) = world.get_entity_mut(target) {
                insert(&mut target, &*value.reflected, &registry);
            }
        }
    }
    Some(())
}

/// Lists entities without changing them.
pub(super) struct Lister<'a>(pub(super) &'a mut Vec<Entity>);

impl EntityMapper for Lister<'_> {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        self.0.push(entity);
        entity
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

struct SkipTarget<'a>(&'a mut dyn EntityMapper);

impl EntityMapper for SkipTarget<'_> {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        if entity == TARGET {
            entity
        } else {
            self.0.get_mapped(entity)
        }
    }

    fn set_mapped(&mut self, source: Entity, target: Entity) {
        self.0.set_mapped(source, target);
    }
}
