//! Variables as components.

use bevy::{
    ecs::component::{ComponentCloneBehavior, Mutable, StorageType},
    prelude::*,
};

use crate::vm::ScriptVariables;

impl Component for ScriptVariables {
    const STORAGE_TYPE: StorageType = StorageType::Table;

    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

/// Makes the [`ScriptRunner`](crate::ScriptRunner) on this entity use the [`ScriptVariables`] of
/// another.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
pub struct SharedVariables(#[entities] pub Entity);
