//! A field of one of the user's components, found by reflection.

use std::any::{Any, TypeId};

use bevy::{ecs::component::ComponentInfo, prelude::*, reflect::TypeRegistry};

use super::Missing;
use crate::ecs::tween::value::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PathField {
    /// The component's type path.
    pub(crate) component: &'static str,
    pub(crate) path: &'static str,
    pub(crate) value: TypeId,
}

impl PathField {
    /// Fails unless `registry` has its component.
    pub(crate) fn check(&self, registry: &TypeRegistry) -> Result<(), Missing> {
        self.look_up(registry).map(drop)
    }

    /// The type of its component, if that is registered.
    pub(super) fn holder(&self, world: &World) -> Option<TypeId> {
        Some(self.look_up_in(world).ok()?.0)
    }

    pub(super) fn read(&self, world: &World, target: Entity) -> Option<Value> {
        let (_, functions) = self.look_up_in(world).ok()?;
        let component = functions.reflect(world.get_entity(target).ok()?)?;
        let field = component.reflect_path(self.path).ok()?.try_as_reflect()?;
        Value::read(Some(field.as_any()).filter(|&field| self.is_its_type(field))?)
    }

    pub(crate) fn edit(
        &self,
        world: &mut World,
        target: Entity,
        edit: impl FnOnce(&mut dyn Any),
    ) -> Result<(), Missing> {
        let (type_id, functions) = self.look_up_in(world)?;
        let components = world.components();
        let info = components
            .get_id(type_id)
            .and_then(|id| components.get_info(id));
        // An edited file may name an immutable one, at which reflection panics.
        let is_mutable = info.is_some_and(ComponentInfo::mutable);
        let entity = world.get_entity_mut(target).ok().filter(|_| is_mutable);
        let component = entity.and_then(|entity| functions.reflect_mut(entity));
        let component = component.ok_or(Missing::Holder(self.component))?;

        let field = component.into_inner().reflect_path_mut(self.path).ok();
        let field = field.and_then(|field| Some(field.try_as_reflect_mut()?.as_any_mut()));
        let field = field.filter(|field| self.is_its_type(&**field));
        edit(field.ok_or(Missing::Member(self.component, self.path))?);
        Ok(())
    }

    fn is_its_type(&self, field: &dyn Any) -> bool {
        field.type_id() == self.value
    }

    fn look_up_in(&self, world: &World) -> Result<(TypeId, ReflectComponent), Missing> {
        self.look_up(&world.resource::<AppTypeRegistry>().read())
    }

    fn look_up(&self, registry: &TypeRegistry) -> Result<(TypeId, ReflectComponent), Missing> {
        let registration = registry.get_with_type_path(self.component);
        registration
            .and_then(|found| Some((found.type_id(), found.data().cloned()?)))
            .ok_or(Missing::Registration(self.component))
    }
}
