//! Reflects a value whose type is not bound by [`Reflect`], but is in the type registry.
//!
//! The registry can make a `dyn Reflect` of such a type, though it cannot safely cast to one. So
//! the value changes places with a blank one of the registry's making for as long as it is read.

use std::{
    any::{Any, TypeId},
    mem,
};

use bevy::{
    prelude::*,
    reflect::{
        FromType, NamedField, TypeInfo, TypeRegistry, UnnamedField,
        array::DynamicArray,
        enums::{DynamicEnum, DynamicVariant, VariantInfo},
        list::DynamicList,
        map::DynamicMap,
        set::DynamicSet,
        structs::DynamicStruct,
        tuple::DynamicTuple,
        tuple_struct::DynamicTupleStruct,
    },
};

/// The cast itself, for a type that was named to [`TimersAppExt`](crate::TimersAppExt).
#[derive(Clone)]
pub(super) struct ReflectFromAny(fn(&dyn Any) -> Option<&dyn Reflect>);

impl<T: Reflect> FromType<T> for ReflectFromAny {
    fn from_type() -> Self {
        Self(|value| Some(value.downcast_ref::<T>()?))
    }
}

/// A copy of what reflection sees of `value`, which is left as it was.
pub(super) fn reflect_copy<T: Any>(
    value: &mut T,
    registry: &TypeRegistry,
) -> Option<Box<dyn Reflect>> {
    let registration = registry.get(TypeId::of::<T>())?;
    let from_reflect = registration.data::<ReflectFromReflect>()?;
    if let Some(ReflectFromAny(cast)) = registration.data() {
        return from_reflect.from_reflect(cast(value)?);
    }

    let mut stand_in = from_reflect.from_reflect(&*blank(TypeId::of::<T>(), registry)?)?;
    mem::swap(stand_in.downcast_mut()?, value);
    let copy = from_reflect.from_reflect(&*stand_in);
    mem::swap(stand_in.downcast_mut()?, value);
    copy
}

/// Any value of a type. This ends, since a type can hold itself only in a collection, and those
/// are left empty.
fn blank(type_id: TypeId, registry: &TypeRegistry) -> Option<Box<dyn PartialReflect>> {
    if type_id == TypeId::of::<Entity>() {
        return Some(Box::new(Entity::PLACEHOLDER));
    }
    let registration = registry.get(type_id)?;
    if let Some(default) = registration.data::<ReflectDefault>() {
        return Some(default.default());
    }
    Some(match registration.type_info() {
        TypeInfo::Struct(info) => Box::new(blank_struct(info.iter(), registry)?),
        TypeInfo::Tuple(info) => Box::new(blank_tuple(info.iter(), registry)?),
        TypeInfo::TupleStruct(info) => Box::new(DynamicTupleStruct::from(blank_tuple(
            info.iter(),
            registry,
        )?)),
        TypeInfo::Enum(info) => Box::new(info.iter().find_map(|it| blank_variant(it, registry))?),
        TypeInfo::Array(info) => {
            let items = (0..info.capacity()).map(|_| blank(info.item_ty().id(), registry));
            Box::new(DynamicArray::new(items.collect::<Option<_>>()?))
        }
        TypeInfo::List(_) => Box::new(DynamicList::default()),
        TypeInfo::Map(_) => Box::new(DynamicMap::default()),
        TypeInfo::Set(_) => Box::new(DynamicSet::default()),
        TypeInfo::Opaque(_) => return None,
    })
}

fn blank_variant(info: &VariantInfo, registry: &TypeRegistry) -> Option<DynamicEnum> {
    let variant = match info {
        VariantInfo::Unit(_) => DynamicVariant::Unit,
        VariantInfo::Tuple(info) => blank_tuple(info.iter(), registry)?.into(),
        VariantInfo::Struct(info) => blank_struct(info.iter(), registry)?.into(),
    };
    Some(DynamicEnum::new(info.name(), variant))
}

fn blank_struct<'a>(
    fields: impl Iterator<Item = &'a NamedField>,
    registry: &TypeRegistry,
) -> Option<DynamicStruct> {
    fields
        .map(|field| Some((field.name(), blank(field.type_id(), registry)?)))
        .collect()
}

fn blank_tuple<'a>(
    fields: impl Iterator<Item = &'a UnnamedField>,
    registry: &TypeRegistry,
) -> Option<DynamicTuple> {
    fields
        .map(|field| blank(field.type_id(), registry))
        .collect()
}
