//! Finds the entities that a value refers to, whether or not its fields are marked `#[entities]`.

use bevy::{
    ecs::entity::EntityMapper,
    prelude::*,
    reflect::{PartialReflect, ReflectMut, Reflectable},
};

/// What a type needs to be saved. Deriving [`Reflect`] gives all but the first.
pub trait Saveable: Component + Reflectable + FromReflect {}

impl<T: Component + Reflectable + FromReflect> Saveable for T {}

pub(crate) fn map_entities<T: Saveable>(value: &mut T, mapper: &mut impl EntityMapper) {
    // An opaque type can still say where its entities are.
    if !map_reflected_entities(value, mapper) {
        T::map_entities(value, mapper);
    }
}

/// Maps every [`Entity`] that reflection can see in `value`, and returns whether there was one.
pub fn map_reflected_entities(
    value: &mut dyn PartialReflect,
    mapper: &mut dyn EntityMapper,
) -> bool {
    if let Some(entity) = value.try_downcast_mut::<Entity>() {
        *entity = mapper.get_mapped(*entity);
        return true;
    }
    let mut has_any = false;
    let mut visit = |field: Option<&mut dyn PartialReflect>| {
        if let Some(field) = field {
            has_any |= map_reflected_entities(field, mapper);
        }
    };
    match value.reflect_mut() {
        ReflectMut::Struct(fields) => {
            (0..fields.field_len()).for_each(|index| visit(fields.field_at_mut(index)));
        }
        ReflectMut::Enum(fields) => {
            (0..fields.field_len()).for_each(|index| visit(fields.field_at_mut(index)));
        }
        ReflectMut::TupleStruct(fields) => {
            (0..fields.field_len()).for_each(|index| visit(fields.field_mut(index)));
        }
        ReflectMut::Tuple(fields) => {
            (0..fields.field_len()).for_each(|index| visit(fields.field_mut(index)));
        }
        ReflectMut::List(items) => (0..items.len()).for_each(|index| visit(items.get_mut(index))),
        ReflectMut::Array(items) => (0..items.len()).for_each(|index| visit(items.get_mut(index))),
        // A key that changes belongs in another place.
        ReflectMut::Map(map) => {
            for (mut key, mut value) in map.drain() {
                visit(Some(key.as_mut()));
                visit(Some(value.as_mut()));
                map.insert_boxed(key, value);
            }
        }
        ReflectMut::Set(set) => {
            for mut item in set.drain() {
                visit(Some(item.as_mut()));
                set.insert_boxed(item);
            }
        }
        _ => {}
    }
    has_any
}

/// Lists entities without changing them.
#[derive(Default)]
pub(crate) struct EntityLister(pub Vec<Entity>);

impl EntityMapper for EntityLister {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        self.0.push(entity);
        entity
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
