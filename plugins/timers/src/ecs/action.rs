//! What a timer or a tween does when its moment comes.
//!
//! An action that holds a value of the user's is [`typed`] as it was written, and [`reflected`]
//! once it has been loaded from its [`record`]. A [`snapshot`] keeps both.

mod cast;
pub(crate) mod record;
mod reflected;
pub(crate) mod snapshot;
mod typed;

use std::{
    borrow::Cow,
    fmt,
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use bevy::{
    ecs::{
        bundle::BundleFromComponents,
        entity::EntityMapper,
        reflect::{ReflectBundle, ReflectEvent, ReflectMessage},
        system::SystemId,
    },
    platform::collections::HashMap,
    prelude::*,
    reflect::Reflectable,
};

use self::{
    cast::ReflectFromAny,
    reflected::ReflectedAction,
    typed::{TypedAction, lock},
};

type OnceFn = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Clone)]
pub(crate) enum Action {
    Despawn,
    Named(Cow<'static, str>),
    Closure(Arc<dyn Fn(&mut World, Entity) + Send + Sync>),
    /// It is taken out to run.
    Once(Arc<Mutex<Option<OnceFn>>>),
    Typed(Arc<dyn TypedAction>),
    Reflected(Arc<ReflectedAction>),
}

impl Action {
    pub(crate) fn closure(run: impl Fn(&mut World, Entity) + Send + Sync + 'static) -> Self {
        Self::Closure(Arc::new(run))
    }

    pub(crate) fn once(run: impl FnOnce(&mut World) + Send + 'static) -> Self {
        Self::Once(Arc::new(Mutex::new(Some(Box::new(run)))))
    }

    pub(crate) fn trigger<E>(event: impl Fn(Entity) -> E + Send + Sync + 'static) -> Self
    where
        E: for<'a> Event<Trigger<'a>: Default>,
    {
        Self::Typed(Arc::new(typed::Trigger(event)))
    }

    pub(crate) fn message(message: impl Message + Clone) -> Self {
        Self::Typed(Arc::new(typed::Write(message)))
    }

    pub(crate) fn insert(bundle: impl Bundle) -> Self {
        Self::Typed(Arc::new(typed::Insert(Mutex::new(Some(bundle)))))
    }

    pub(crate) fn remove<B: Bundle>() -> Self {
        Self::Typed(Arc::new(typed::Remove::<B>(PhantomData)))
    }

    /// Maps the entities in the value of an action that has been loaded.
    pub(crate) fn map_entities(&mut self, mapper: &mut dyn EntityMapper) {
        if let Self::Reflected(action) = self {
            Arc::make_mut(action).map_entities(mapper);
        }
    }

    /// Runs the action, and then any commands that it queued.
    pub(crate) fn run(&self, world: &mut World, target: Entity) {
        match self {
            Self::Despawn => despawn_if_alive(world, target),
            Self::Named(name) => {
                let Some(system) = NamedActions::find(world, name) else {
                    error!("no timer action is called `{name}`: see `App::add_timer_action`");
                    return;
                };
                if let Err(error) = world.run_system_with(system, target) {
                    error!("the timer action `{name}` did not run: {error}");
                }
            }
            Self::Closure(run) => run(world, target),
            Self::Once(run) => {
                let run = lock(run).take();
                if let Some(run) = run {
                    run(world);
                }
            }
            Self::Typed(action) => action.run(world, target),
            Self::Reflected(action) => action.run(world, target),
        }
        world.flush();
    }

    /// What it does in a word, if that can be told.
    pub(crate) fn label(&self) -> Option<String> {
        match self {
            Self::Despawn => Some("despawn".to_owned()),
            Self::Named(name) => Some(name.to_string()),
            Self::Closure(_) | Self::Once(_) => None,
            Self::Typed(action) => Some(ShortName(action.type_name()).to_string()),
            Self::Reflected(action) => action.short_type_path().map(str::to_owned),
        }
    }

    /// If it can run only once, whether it has.
    fn has_run_once(&self) -> Option<bool> {
        match self {
            Self::Once(run) => Some(lock(run).is_none()),
            Self::Typed(action) => action.has_run_once(),
            _ => None,
        }
    }

    /// About how many bytes it keeps alive.
    fn heap_size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Despawn | Self::Named(_) => 0,
                Self::Closure(run) => size_of_val(&**run),
                Self::Once(run) => size_of_val(&**run),
                Self::Typed(action) => size_of_val(&**action),
                Self::Reflected(action) => size_of_val(&**action),
            }
    }
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Despawn => f.write_str("Despawn"),
            Self::Named(name) => write!(f, "Named({name:?})"),
            Self::Closure(_) | Self::Once(_) => f.write_str("Closure"),
            Self::Typed(action) => write!(f, "Typed({})", action.type_name()),
            Self::Reflected(action) => action.fmt(f),
        }
    }
}

pub(crate) fn despawn_if_alive(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn();
    }
}

#[derive(Resource, Default)]
pub(crate) struct NamedActions(HashMap<&'static str, SystemId<In<Entity>>>);

impl NamedActions {
    pub(crate) fn find(world: &World, name: &str) -> Option<SystemId<In<Entity>>> {
        world.get_resource::<Self>()?.0.get(name).copied()
    }
}

/// Lets the actions of timers and tweens be saved.
///
/// An event, message or component needs none of these if it derives [`Reflect`] with
/// `#[reflect(Event)]`, `#[reflect(Message)]` or `#[reflect(Component)]`, and is registered. A save
/// that lacks something names the line to add.
pub trait TimersAppExt {
    /// Registers `system` for [`TimedEvent::run_named`](crate::TimedEvent::run_named), replacing
    /// one of that name. Its input is the timer's target.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_timers::prelude::*;
    /// fn explode(In(bomb): In<Entity>, mut commands: Commands) {
    ///     commands.entity(bomb).despawn();
    /// }
    ///
    /// App::new().add_timer_action("explode", explode);
    /// let fuse = TimedEvent::after(3.0).run_named("explode");
    /// ```
    fn add_timer_action<M>(
        &mut self,
        name: &'static str,
        system: impl IntoSystem<In<Entity>, (), M> + 'static,
    ) -> &mut Self;

    /// Lets timers and tweens that [trigger](crate::TimedEvent::trigger) `E` be saved.
    fn save_event<E>(&mut self) -> &mut Self
    where
        E: for<'a> Event<Trigger<'a>: Default> + Reflectable + FromReflect;

    /// Lets timers and tweens that [write](crate::TimedEvent::write_message) `M` be saved.
    fn save_message<M: Message + Reflectable + FromReflect>(&mut self) -> &mut Self;

    /// Lets timers that [insert](crate::TimerEntityCommandsExt::insert_after) `B` be saved. A tuple
    /// of components needs this.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_timers::prelude::*;
    /// #[derive(Component, Reflect)]
    /// struct Armed;
    ///
    /// App::new().save_bundle::<(Armed, Name)>();
    /// ```
    fn save_bundle<B>(&mut self) -> &mut Self
    where
        B: Bundle + BundleFromComponents + Reflectable + FromReflect;
}

impl TimersAppExt for App {
    fn add_timer_action<M>(
        &mut self,
        name: &'static str,
        system: impl IntoSystem<In<Entity>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        let mut actions = self.world_mut().get_resource_or_init::<NamedActions>();
        actions.0.insert(name, system);
        self
    }

    fn save_event<E>(&mut self) -> &mut Self
    where
        E: for<'a> Event<Trigger<'a>: Default> + Reflectable + FromReflect,
    {
        register_value::<E>(self).register_type_data::<E, ReflectEvent>()
    }

    fn save_message<M: Message + Reflectable + FromReflect>(&mut self) -> &mut Self {
        register_value::<M>(self).register_type_data::<M, ReflectMessage>()
    }

    fn save_bundle<B>(&mut self) -> &mut Self
    where
        B: Bundle + BundleFromComponents + Reflectable + FromReflect,
    {
        register_value::<B>(self).register_type_data::<B, ReflectBundle>()
    }
}

fn register_value<T: Reflectable + FromReflect>(app: &mut App) -> &mut App {
    app.register_type::<T>()
        .register_type_data::<T, ReflectFromReflect>()
        .register_type_data::<T, ReflectFromAny>()
}
