//! The stored name of a field.

use bevy::ecs::intern::Interner;
use serde::{Deserialize, Serialize};

use super::RecordError;
use crate::ecs::tween::{
    lens::{Field, NamedField, TransformField, path::PathField},
    value::ValueType,
};

#[derive(Serialize, Deserialize, Debug)]
pub(super) enum FieldRecord {
    Translation,
    Rotation,
    Angle,
    Scale,
    Named(String),
    /// A component's type path, the path within it, and what is there.
    Path(String, String, ValueType),
}

impl FieldRecord {
    pub(super) fn new(field: &Field) -> Result<Self, RecordError> {
        Ok(match field {
            Field::Transform(TransformField::Translation) => Self::Translation,
            Field::Transform(TransformField::Rotation) => Self::Rotation,
            Field::Transform(TransformField::Angle) => Self::Angle,
            Field::Transform(TransformField::Scale) => Self::Scale,
            Field::Named(field) => Self::Named(field.name.to_owned()),
            Field::Path(field) => {
                let value_type = ValueType::of(field.value);
                let value_type = value_type.ok_or(RecordError::UnstoredValue(field.path))?;
                Self::Path(field.component.into(), field.path.into(), value_type)
            }
            Field::Custom(field) => return Err(RecordError::Closure(field.holder_name)),
        })
    }

    /// The field, and the type of its value.
    pub(super) fn to_field(&self) -> Result<(Field, ValueType), RecordError> {
        let transform = Field::Transform;
        Ok(match self {
            Self::Translation => (transform(TransformField::Translation), ValueType::Vec3),
            Self::Rotation => (transform(TransformField::Rotation), ValueType::Quat),
            Self::Angle => (transform(TransformField::Angle), ValueType::F32),
            Self::Scale => (transform(TransformField::Scale), ValueType::Vec3),
            Self::Named(name) => {
                let field = NamedField::find(name);
                let field = field.ok_or_else(|| RecordError::UnknownField(name.clone()))?;
                (Field::Named(field), field.value_type)
            }
            Self::Path(component, path, value_type) => {
                let field = PathField {
                    component: intern(component),
                    path: intern(path),
                    value: value_type.id(),
                };
                (Field::Path(field), *value_type)
            }
        })
    }
}

/// A path lives as long as the program, so each that is read is kept once.
fn intern(path: &str) -> &'static str {
    static PATHS: Interner<str> = Interner::new();
    PATHS.intern(path).0
}
