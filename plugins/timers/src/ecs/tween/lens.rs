//! Where a tweened value lives: a built-in field by name, or one of the user's by a [`path`] or a
//! closure.

#[cfg(feature = "view")]
pub(crate) mod drawn;
pub(super) mod path;

use std::{
    any::{Any, TypeId, type_name},
    ptr,
    sync::Arc,
};

use bevy::{asset::UntypedAssetId, ecs::component::Mutable, prelude::*};
use bevy_tickwork_core::is_saved_type;
use thiserror::Error;

use self::path::PathField;
use super::value::{Value, ValueType};
use crate::model::tween::axes::Axes;

/// What a tween looked for in vain.
#[derive(Error, Debug, Clone, Copy)]
pub(crate) enum Missing {
    #[error("there is no `{0}`")]
    Holder(&'static str),
    #[error("`{0}` is not a registered component: add it with `save_component`")]
    Registration(&'static str),
    #[error("`{0}` has no field `{1}` of that type")]
    Member(&'static str, &'static str),
}

impl Missing {
    pub(crate) fn of<T>() -> Self {
        Self::Holder(type_name::<T>())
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
    Named(&'static NamedField),
    Path(PathField),
    Custom(Arc<CustomField>),
}

/// A built-in field of any component but [`Transform`].
pub(crate) struct NamedField {
    pub(super) name: &'static str,
    pub(super) value_type: ValueType,
    holder: TypeId,
    read: fn(EntityRef) -> Option<Value>,
    /// Finds the field on an entity, and calls the function with it.
    edit: fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any)) -> Result<(), Missing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TransformField {
    Translation,
    Rotation,
    Angle,
    Scale,
}

/// Tells apart the fields of one entity, resource or asset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldId {
    Transform(TransformField),
    Named(&'static str),
    Path(PathField),
    Custom(FieldTypes, Member),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FieldTypes {
    holder: TypeId,
    value: TypeId,
}

/// Which of a type's members a closure picks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Member {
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
#[derive(Clone)]
pub(super) struct CustomField {
    types: FieldTypes,
    pub(super) holder_name: &'static str,
    holder: Option<SharedHolder>,
    has_setter: bool,
    access: Arc<CustomAccessor>,
    /// Keeps an asset loaded.
    handle: Option<UntypedHandle>,
}

impl Lens {
    /// Whether both may be, or be in, one field. Which member a closure picks is not known until
    /// it is called.
    pub(super) fn may_overlap(&self, other: &Self) -> bool {
        match (&self.field, &other.field) {
            (Field::Transform(one), Field::Transform(other)) => one.id() == other.id(),
            (Field::Named(one), Field::Named(other)) => one.name == other.name,
            (Field::Path(one), Field::Path(other)) => one == other,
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

    /// Whether it is a field of the user's own.
    pub(super) fn is_custom(&self) -> bool {
        matches!(self.field, Field::Path(_) | Field::Custom(_))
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

impl From<Field> for Lens {
    fn from(field: Field) -> Self {
        Self {
            field,
            axes: Axes::All,
        }
    }
}

impl NamedField {
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        #[cfg(feature = "view")]
        let all = drawn::ALL;
        #[cfg(not(feature = "view"))]
        let all: &[&Self] = &[];
        all.iter().copied().find(|field| field.name == name)
    }
}

impl FieldId {
    pub(super) fn is_transform(self) -> bool {
        matches!(self, Self::Transform(_))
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
    /// Calls `edit` with any field but a [`TransformField`], which needs more than its value.
    #[inline]
    pub(super) fn edit(
        &self,
        world: &mut World,
        target: Entity,
        edit: EditFn,
    ) -> Result<(), Missing> {
        match self {
            Self::Transform(_) => unreachable!("a transform should be edited by its target"),
            Self::Named(field) => {
                let id = FieldId::Named(field.name);
                (field.edit)(world, target, &mut |value| edit(value, id))
            }
            Self::Path(field) => {
                field.edit(world, target, |value| edit(value, FieldId::Path(*field)))
            }
            Self::Custom(field) => (field.access)(world, target, edit),
        }
    }

    /// Whether snapshots hold the whole component or resource that it is in.
    pub(super) fn is_in_saved_type(&self, world: &World) -> bool {
        let holder = match self {
            Self::Transform(_) => return true,
            Self::Named(field) => Some(field.holder),
            Self::Path(field) => field.holder(world),
            Self::Custom(field) => Some(field.types.holder),
        };
        holder.is_some_and(|holder| is_saved_type(world, holder))
    }
}

/// # Fields that are known by name
impl Field {
    pub(super) fn id(&self) -> Option<FieldId> {
        match *self {
            Self::Transform(field) => Some(field.id()),
            Self::Named(field) => Some(FieldId::Named(field.name)),
            Self::Path(field) => Some(FieldId::Path(field)),
            Self::Custom(_) => None,
        }
    }

    pub(super) fn from_id(id: FieldId) -> Option<Self> {
        match id {
            FieldId::Transform(field) => Some(Self::Transform(field)),
            FieldId::Named(name) => NamedField::find(name).map(Self::Named),
            FieldId::Path(field) => Some(Self::Path(field)),
            FieldId::Custom(..) => None,
        }
    }

    /// The value of a field that a save holds for the sake of the tweens that move it.
    pub(super) fn read(&self, world: &World, target: Entity) -> Option<Value> {
        match self {
            Self::Named(field) => {
                let value = (field.read)(world.get_entity(target).ok()?)?;
                value.fits(field.value_type).then_some(value)
            }
            Self::Path(field) => field.read(world, target),
            Self::Transform(_) | Self::Custom(_) => None,
        }
    }

    /// What a message calls it.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Transform(_) => "Transform",
            Self::Named(field) => field.name,
            Self::Path(field) => field.path,
            Self::Custom(field) => field.holder_name,
        }
    }
}

/// # Fields that a closure picks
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
        let id = handle.id();
        let holder = SharedHolder::Asset(id.untyped());
        let field = CustomField::new::<A, V>(Some(holder), move |world, _, edit| {
            let mut assets = world
                .get_resource_mut::<Assets<A>>()
                .ok_or_else(Missing::of::<A>)?;
            let mut asset = assets.get_mut(id).ok_or_else(Missing::of::<A>)?;
            edit_member(&mut *asset, &pick, edit);
            Ok(())
        });
        Self::from(CustomField {
            handle: Some(handle.untyped()),
            ..field
        })
    }

    /// The same field, without keeping its asset loaded.
    pub(super) fn without_handle(&self) -> Self {
        match self {
            Self::Custom(field) if field.handle.is_some() => Self::from(CustomField {
                handle: None,
                ..CustomField::clone(field)
            }),
            _ => self.clone(),
        }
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
            holder_name: type_name::<H>(),
            holder,
            has_setter: false,
            access: Arc::new(access),
            handle: None,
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
