//! Where a runner's variables are: on its entity, on another, or in the game's one store.

mod snapshot;

use bevy::{
    ecs::{
        component::{ComponentCloneBehavior, Mutable, StorageType},
        entity_disabling::Disabled,
        lifecycle::{ComponentHook, HookContext},
        system::SystemParam,
        world::DeferredWorld,
    },
    prelude::*,
};

pub(super) use self::snapshot::snapshot_plugin;
use crate::{value::ScriptValue, vm::ScriptVariables};

impl Component for ScriptVariables {
    const STORAGE_TYPE: StorageType = StorageType::Table;

    type Mutability = Mutable;

    fn on_insert() -> Option<ComponentHook> {
        Some(|mut world, HookContext { entity, .. }| note_sharing(&mut world, entity))
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

/// The variables of a whole game, for every runner that has [`UsesGlobalVariables`]. They outlive
/// the runners, and are saved with the game.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// fn talk(mut commands: Commands, assets: Res<AssetServer>, mut game: ResMut<GlobalVariables>) {
///     game.set("$fame", 12);
///     commands.spawn((ScriptRunner::new(assets.load("inn.yarn")), UsesGlobalVariables));
/// }
/// ```
#[derive(Resource, Reflect, Debug, Clone, Default, Deref, DerefMut)]
#[reflect(Resource, Default, Clone, Debug)]
pub struct GlobalVariables(pub ScriptVariables);

impl GlobalVariables {
    /// As [`ScriptVariables::set`], which [`Reflect::set`] would otherwise hide.
    pub fn set(&mut self, name: &str, value: impl Into<ScriptValue>) {
        self.0.set(name, value);
    }
}

/// Makes the [`ScriptRunner`](crate::ScriptRunner) on this entity use the [`GlobalVariables`].
#[derive(Component, Reflect, Debug, Clone, Copy, Default)]
#[reflect(Component, Default)]
#[component(on_insert = sharing_changed, on_remove = sharing_changed)]
pub struct UsesGlobalVariables;

/// Makes the [`ScriptRunner`](crate::ScriptRunner) on this entity use the [`ScriptVariables`] of
/// another. It outweighs [`UsesGlobalVariables`].
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[component(on_insert = sharing_changed, on_remove = sharing_changed)]
pub struct SharedVariables(#[entities] pub Entity);

/// Finds the variables that a runner uses, whether they are its own, shared or global.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// fn quick_save(
///     story: Single<(Entity, &ScriptRunner)>,
///     variables: RunnerVariables,
///     slots: Res<SaveSlots>,
/// ) -> Result {
///     let (entity, runner) = *story;
///     let variables = variables.get(entity).ok_or("the variables are gone")?;
///     Ok(slots.write(0, &runner.save(variables)?)?)
/// }
/// # App::new().add_systems(Update, quick_save);
/// ```
#[derive(SystemParam)]
pub struct RunnerVariables<'w, 's> {
    sharing: Query<
        'w,
        's,
        (Option<&'static SharedVariables>, Has<UsesGlobalVariables>),
        Allow<Disabled>,
    >,
    components: Query<'w, 's, &'static mut ScriptVariables, Allow<Disabled>>,
    global: Option<ResMut<'w, GlobalVariables>>,
}

impl RunnerVariables<'_, '_> {
    /// The variables of the runner on `entity`, unless they are gone.
    pub fn get(&self, entity: Entity) -> Option<&ScriptVariables> {
        let (shared, is_global) = self.sharing.get(entity).ok()?;
        match holder(entity, shared, is_global) {
            Some(holder) => self.components.get(holder).ok(),
            None => self.global.as_ref().map(|global| &global.0),
        }
    }

    /// As [`get`](Self::get), to change them.
    pub fn get_mut(&mut self, entity: Entity) -> Option<Mut<'_, ScriptVariables>> {
        let (shared, is_global) = self.sharing.get(entity).ok()?;
        match holder(entity, shared, is_global) {
            Some(holder) => self.components.get_mut(holder).ok(),
            None => Some(
                self.global
                    .as_mut()?
                    .reborrow()
                    .map_unchanged(|it| &mut it.0),
            ),
        }
    }
}

/// As [`RunnerVariables::get`].
pub(super) fn variables_of(world: &World, runner: Entity) -> Option<&ScriptVariables> {
    match holder_in(world, runner) {
        Some(holder) => world.get(holder),
        None => world.get_resource::<GlobalVariables>().map(|it| &it.0),
    }
}

/// The entity that has the variables of `runner`, unless those are the global ones.
fn holder(runner: Entity, shared: Option<&SharedVariables>, is_global: bool) -> Option<Entity> {
    shared.map(|it| it.0).or((!is_global).then_some(runner))
}

fn holder_in(world: &World, runner: Entity) -> Option<Entity> {
    let is_global = world.get::<UsesGlobalVariables>(runner).is_some();
    holder(runner, world.get(runner), is_global)
}

/// A component that is being removed is still there, so this looks a moment later.
fn sharing_changed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world
        .commands()
        .queue(move |world: &mut World| note_sharing(&mut world.into(), entity));
}

/// Marks the variables on `entity` if its runner uses others.
pub(super) fn note_sharing(world: &mut DeferredWorld, entity: Entity) {
    let is_passed_over = holder_in(world, entity) != Some(entity);
    if let Some(mut own) = world.get_mut::<ScriptVariables>(entity) {
        own.bypass_change_detection().is_passed_over = is_passed_over;
    }
}
