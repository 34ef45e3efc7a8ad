//! The values that a stored tween can hold. These names are the file format.

use std::any::{Any, TypeId};

use bevy::{math::Vec3A, prelude::*};
use serde::{Deserialize, Serialize};

use crate::model::tween::{axes::AxisConversions, motion::MoveTo, value::downcast};

macro_rules! values {
    ($($(#[$only:meta])? $name:ident($type:ty) $(: $axes:ident)?,)+) => {
        /// A value of any of the types that are [`Tweenable`](crate::Tweenable) out of the box.
        #[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
        pub(crate) enum Value {
            $($(#[$only])? $name($type),)+
        }

        #[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum ValueType {
            $($(#[$only])? $name,)+
        }

        impl Value {
            pub(super) fn read(value: &dyn Any) -> Option<Self> {
                let value = match ValueType::of(value.type_id())? {
                    $($(#[$only])? ValueType::$name => Self::$name(*value.downcast_ref()?),)+
                };
                value.is_sound().then_some(value)
            }

            /// `field` must be of its type.
            pub(super) fn write(self, field: &mut dyn Any) {
                match self {
                    $($(#[$only])? Self::$name(value) => *downcast(field) = value,)+
                }
            }

            /// Whether it can be put in a field of type `expected`.
            pub(super) fn fits(self, expected: ValueType) -> bool {
                self.is_sound() && match self {
                    $($(#[$only])? Self::$name(_) => expected == ValueType::$name,)+
                }
            }

            /// A move to this value, unless `start` is of another type.
            pub(super) fn move_from(self, start: Option<Self>) -> Option<MoveTo> {
                match (start, self) {
                    $(
                        $(#[$only])? (None, Self::$name(end)) => Some(MoveTo::new(None, end)),
                        $(#[$only])? (Some(Self::$name(start)), Self::$name(end)) => {
                            Some(MoveTo::new(Some(start), end))
                        }
                    )+
                    _ => None,
                }
            }
        }

        impl ValueType {
            pub(super) fn of(id: TypeId) -> Option<Self> {
                let all = [$($(#[$only])? Self::$name,)+];
                all.into_iter().find(|value_type| value_type.id() == id)
            }

            pub(super) fn id(self) -> TypeId {
                match self {
                    $($(#[$only])? Self::$name => TypeId::of::<$type>(),)+
                }
            }

            /// Its conversions, if it is [`Additive`](crate::Additive).
            pub(super) fn conversions(self) -> Option<AxisConversions> {
                match self {
                    $($(Self::$name => Some($axes::of::<$type>()),)?)+
                    _ => None,
                }
            }
        }
    };
}

values! {
    Vec3(Vec3): AxisConversions,
    F32(f32): AxisConversions,
    Quat(Quat),
    Color(Color),
    Vec2(Vec2): AxisConversions,
    Vec3A(Vec3A): AxisConversions,
    Vec4(Vec4): AxisConversions,
    F64(f64): AxisConversions,
    U8(u8): AxisConversions,
    I32(i32): AxisConversions,
    U32(u32): AxisConversions,
    I64(i64): AxisConversions,
    U64(u64): AxisConversions,
    Usize(usize): AxisConversions,
    LinearRgba(LinearRgba): AxisConversions,
    Srgba(Srgba): AxisConversions,
    Oklaba(Oklaba): AxisConversions,
    Hsla(Hsla),
    Hsva(Hsva),
    Oklcha(Oklcha),
    Rot2(Rot2),
    Dir2(Dir2),
    Dir3(Dir3),
    Transform(Transform),
    #[cfg(feature = "view")]
    Val(Val),
}

impl Value {
    /// Whether Bevy can interpolate it without a panic.
    fn is_sound(self) -> bool {
        match self {
            Self::Rot2(rotation) => rotation.is_finite(),
            Self::Dir2(direction) => direction.is_normalized(),
            Self::Dir3(direction) => direction.is_normalized(),
            _ => true,
        }
    }
}
