//! What a timer or a tween does when its moment comes.

use std::{borrow::Cow, fmt, sync::Arc};

use bevy::{ecs::system::SystemId, platform::collections::HashMap, prelude::*};

#[derive(Clone)]
pub(crate) enum Action {
    Despawn,
    Named(Cow<'static, str>),
    Closure(Arc<dyn Fn(&mut World, Entity) + Send + Sync>),
}

impl Action {
    pub(crate) fn closure(run: impl Fn(&mut World, Entity) + Send + Sync + 'static) -> Self {
        Self::Closure(Arc::new(run))
    }

    pub(crate) fn trigger<E>(event: impl Fn(Entity) -> E + Send + Sync + 'static) -> Self
    where
        E: for<'a> Event<Trigger<'a>: Default>,
    {
        Self::closure(move |world, target| world.trigger(event(target)))
    }

    pub(crate) fn message(message: impl Message + Clone) -> Self {
        Self::closure(move |world, _| {
            world.write_message(message.clone());
        })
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
        }
        world.flush();
    }
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Despawn => f.write_str("Despawn"),
            Self::Named(name) => write!(f, "Named({name:?})"),
            Self::Closure(_) => f.write_str("Closure"),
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

/// Gives names to systems, so that timers which run them can be saved.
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
}
