//! Makes components and an asset of the model's types, which know nothing of the ECS themselves.

use bevy::{
    asset::{UntypedAssetId, VisitAssetDependencies},
    ecs::component::{
        ComponentCloneBehavior, ComponentId, Mutable, RequiredComponentsRegistrator, StorageType,
    },
    prelude::*,
};

use super::{changes::Outbox, clock::RedstoneClock, entities::EntityIndex};
use crate::{Block, BlockCatalog, BlockPos, BlockState, Build, Circuit, Signals};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Block>()
        .register_type_data::<Block, ReflectComponent>()
        .register_type::<BlockState>()
        .register_type_data::<BlockState, ReflectComponent>()
        .register_type::<BlockPos>()
        .register_type_data::<BlockPos, ReflectComponent>()
        .register_type::<BlockCatalog>()
        .register_type_data::<BlockCatalog, ReflectComponent>()
        .register_type::<Circuit>()
        .register_type_data::<Circuit, ReflectComponent>();
}

impl Component for Block {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        required.register_required(BlockState::default);
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Component for BlockState {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Component for BlockPos {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Component for BlockCatalog {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Component for Circuit {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        required.register_required(RedstoneClock::default);
        required.register_required(EntityIndex::default);
        required.register_required(Outbox::default);
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Component for Signals {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl Asset for Build {}

impl VisitAssetDependencies for Build {
    fn visit_dependencies(&self, _visit: &mut impl FnMut(UntypedAssetId)) {}
}
