//! Where a tweened value lives: a built-in field by name, or one of the user's by a closure.

use std::{
    any::{Any, TypeId, type_name},
    ptr,
    sync::Arc,
};

use bevy::{asset::UntypedAssetId, ecs::component::Mutable, prelude::*};
use thiserror::Error;

use crate::model::tween::axes::Axes;

/// The component, resource or asset that a tween looked for in vain.
#[derive(Error, Debug, Clone, Copy)]
#[error("there is no `{0}`")]
pub(crate) struct Missing(&'static str);

impl Missing {
    pub(crate) fn of<T>() -> Self {
        Self(type_name::<T>())
    }
}

/// A field, or one axis of it.
#[derive(Clone)]
pub(super) struct Lens {
    pub(super) field: Field,
    pub(super) axes: Axes,
}

#[derive(Clone)]
pub(super) enum Field {
    Transform(TransformField),
    #[cfg_attr(
        not(feature = "view"),
        expect(dead_code, reason = "all of them are drawn")
    )]
    Named(NamedField),
    Custom(Arc<CustomField>),
}

/// A built-in field of any component but [`Transform`].
#[derive(Clone, Copy)]
pub(super) struct NamedField {
    pub(super) name: &'static str,
    pub(super) access: Accessor,
}

/// Finds a built-in field on an entity, and calls the function with it.
pub(crate) type Accessor =
    fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any)) -> Result<(), Missing>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TransformField {
    Translation,
    Rotation,
    Angle,
    Scale,
}

/// Tells apart the fields of one entity, resource or asset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldId {
    Transform(TransformField),
    Named(&'static str),
    Custom(FieldTypes, Member),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct FieldTypes {
    holder: TypeId,
    value: TypeId,
}

/// Which of a type's members a closure picks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Member {
    /// The one that many bytes in, whichever closure picks it.
    At(usize),
    /// One that lies elsewhere or behind methods, and is known only by the closure's type.
    PickedBy(TypeId),
}

/// What holds a field, if not the tween's target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SharedHolder {
    Resource(TypeId),
    Asset(UntypedAssetId),
}

/// Is called with a field whose type has been erased, and its id.
pub(super) type EditFn<'a> = &'a mut dyn FnMut(&mut dyn Any, FieldId);

type CustomAccessor = dyn Fn(&mut World, Entity, EditFn) -> Result<(), Missing> + Send + Sync;

/// A field that the user picks with a closure.
pub(super) struct CustomField {
    types: FieldTypes,
    holder: Option<SharedHolder>,
    has_setter: bool,
    pub(super) access: Box<CustomAccessor>,
}

impl Lens {
    /// Whether both may be, or be in, one field. Which member a closure picks is not known until
    /// it is called.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        match (&self.field, &other.field) {
            (Field::Transform(one), Field::Transform(other)) => one.id() == other.id(),
            (Field::Named(one), Field::Named(other)) => one.name == other.name,
            (Field::Custom(one), Field::Custom(other)) => {
                (one.types, one.holder) == (other.types, other.holder)
            }
            _ => false,
        }
    }

    pub(super) fn shared_holder(&self) -> Option<SharedHolder> {
        self.custom()?.holder
    }

    /// Whether what is written may not be what is read back.
    pub(super) fn has_setter(&self) -> bool {
        self.custom().is_some_and(|field| field.has_setter)
    }

    pub(super) fn is_custom(&self) -> bool {
        self.custom().is_some()
    }

    pub(super) fn transform_field(&self) -> Option<TransformField> {
        match self.field {
            Field::Transform(field) => Some(field),
            _ => None,
        }
    }

    fn custom(&self) -> Option<&CustomField> {
        match &self.field {
            Field::Custom(field) => Some(field),
            _ => None,
        }
    }
}

impl TransformField {
    /// A rotation and its angle count as one field.
    pub(super) fn id(self) -> FieldId {
        FieldId::Transform(match self {
            Self::Rotation => Self::Angle,
            field => field,
        })
    }
}

impl Field {
    pub(super) fn component<C: Component<Mutability = Mutable>, V: Any>(
        pick: impl Fn(&mut C) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        CustomField::new::<C, V>(None, move |world, target, edit| {
            let mut component = world.get_mut::<C>(target).ok_or_else(Missing::of::<C>)?;
            edit_member(&mut *component, &pick, edit);
            Ok(())
        })
        .into()
    }

    pub(super) fn property<C: Component<Mutability = Mutable>, V: Any>(
        get: impl Fn(&C) -> V + Send + Sync + 'static,
        set: impl Fn(&mut C, V) + Send + Sync + 'static,
    ) -> Self {
        let id = FieldId::Custom(FieldTypes::of::<C, V>(), Member::PickedBy(get.type_id()));
        let field = CustomField::new::<C, V>(None, move |world, target, edit| {
            let mut component = world.get_mut::<C>(target).ok_or_else(Missing::of::<C>)?;
            let mut value = get(&component);
            edit(&mut value, id);
            set(&mut component, value);
            Ok(())
        });
        Self::from(CustomField {
            has_setter: true,
            ..field
        })
    }

    pub(super) fn resource<R: Resource<Mutability = Mutable>, V: Any>(
        pick: impl Fn(&mut R) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        let holder = SharedHolder::Resource(TypeId::of::<R>());
        CustomField::new::<R, V>(Some(holder), move |world, _, edit| {
            let mut resource = world.get_resource_mut::<R>().ok_or_else(Missing::of::<R>)?;
            edit_member(&mut *resource, &pick, edit);
            Ok(())
        })
        .into()
    }

    pub(super) fn asset<A: Asset, V: Any>(
        handle: Handle<A>,
        pick: impl Fn(&mut A) -> &mut V + Send + Sync + 'static,
    ) -> Self {
        let holder = SharedHolder::Asset(handle.id().untyped());
        CustomField::new::<A, V>(Some(holder), move |world, _, edit| {
            let mut assets = world
                .get_resource_mut::<Assets<A>>()
                .ok_or_else(Missing::of::<A>)?;
            let mut asset = assets.get_mut(&handle).ok_or_else(Missing::of::<A>)?;
            edit_member(&mut *asset, &pick, edit);
            Ok(())
        })
        .into()
    }
}

impl From<CustomField> for Field {
    fn from(field: CustomField) -> Self {
        Self::Custom(Arc::new(field))
    }
}

impl CustomField {
    fn new<H: Any, V: Any>(
        holder: Option<SharedHolder>,
        access: impl Fn(&mut World, Entity, EditFn) -> Result<(), Missing> + Send + Sync + 'static,
    ) -> Self {
        Self {
            types: FieldTypes::of::<H, V>(),
            holder,
            has_setter: false,
            access: Box::new(access),
        }
    }
}

impl FieldTypes {
    fn of<H: Any, V: Any>() -> Self {
        Self {
            holder: TypeId::of::<H>(),
            value: TypeId::of::<V>(),
        }
    }
}

fn edit_member<H: Any, V: Any, P: Fn(&mut H) -> &mut V + Any>(
    holder: &mut H,
    pick: &P,
    edit: EditFn,
) {
    let base = ptr::from_mut(holder).addr();
    let value = pick(holder);
    let member = match ptr::from_mut(value).addr().checked_sub(base) {
        Some(bytes) if bytes < size_of::<H>() => Member::At(bytes),
        _ => Member::PickedBy(TypeId::of::<P>()),
    };
    edit(value, FieldId::Custom(FieldTypes::of::<H, V>(), member));
}
