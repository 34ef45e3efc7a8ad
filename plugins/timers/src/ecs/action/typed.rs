//! Actions that hold a value of the user's, with its type known.

use std::{
    any::{Any, TypeId, type_name},
    marker::PhantomData,
    sync::{Mutex, MutexGuard, PoisonError},
};

use bevy::{
    ecs::component::{ComponentId, Components},
    prelude::*,
    reflect::TypeRegistry,
};

use super::{
    cast::reflect_copy,
    reflected::{ReflectedAction, Usage},
};

pub(crate) trait TypedAction: Send + Sync {
    fn run(&self, world: &mut World, target: Entity);

    fn type_name(&self) -> &'static str;

    /// The same action in the form that can be stored, or else what the app must do for that.
    fn reflect(&self, context: Context) -> Result<ReflectedAction, String>;

    /// If it can run only once, whether it has.
    fn has_run_once(&self) -> Option<bool> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(super) target: Entity,
    pub(super) registry: &'a TypeRegistry,
    /// Those of the action's world, if that is at hand.
    pub(super) components: Option<&'a Components>,
}

/// Triggers the event that a function makes from the target.
pub(super) struct Trigger<F>(pub(super) F);

impl<E, F> TypedAction for Trigger<F>
where
    E: for<'a> Event<Trigger<'a>: Default>,
    F: Fn(Entity) -> E + Send + Sync,
{
    fn run(&self, world: &mut World, target: Entity) {
        world.trigger(self.0(target));
    }

    fn type_name(&self) -> &'static str {
        type_name::<E>()
    }

    fn reflect(&self, context: Context) -> Result<ReflectedAction, String> {
        // The user's function is not called in vain.
        if !context.registry.contains(TypeId::of::<E>()) {
            return Err(unregistered::<E>(Usage::Trigger));
        }
        let mut action = reflect(Usage::Trigger, &mut self.0(context.target), context)?;
        action.forget_target(context.target);
        Ok(action)
    }
}

pub(super) struct Write<M>(pub(super) M);

impl<M: Message + Clone> TypedAction for Write<M> {
    fn run(&self, world: &mut World, _: Entity) {
        world.write_message(self.0.clone());
    }

    fn type_name(&self) -> &'static str {
        type_name::<M>()
    }

    fn reflect(&self, context: Context) -> Result<ReflectedAction, String> {
        reflect(Usage::Write, &mut self.0.clone(), context)
    }
}

/// A bundle cannot be cloned, so it is inserted only once.
pub(super) struct Insert<B>(pub(super) Mutex<Option<B>>);

impl<B: Bundle> TypedAction for Insert<B> {
    fn run(&self, world: &mut World, target: Entity) {
        let bundle = lock(&self.0).take();
        if let Some(bundle) = bundle
            && let Ok(mut target) = world.get_entity_mut(target)
        {
            target.insert(bundle);
        }
    }

    fn type_name(&self) -> &'static str {
        type_name::<B>()
    }

    fn reflect(&self, context: Context) -> Result<ReflectedAction, String> {
        match &mut *lock(&self.0) {
            Some(bundle) => reflect(Usage::Insert, bundle, context),
            None => Ok(ReflectedAction::NOTHING),
        }
    }

    fn has_run_once(&self) -> Option<bool> {
        Some(lock(&self.0).is_none())
    }
}

pub(super) struct Remove<B>(pub(super) PhantomData<B>);

impl<B: Bundle> TypedAction for Remove<B> {
    fn run(&self, world: &mut World, target: Entity) {
        if let Ok(mut target) = world.get_entity_mut(target) {
            target.remove::<B>();
        }
    }

    fn type_name(&self) -> &'static str {
        type_name::<B>()
    }

    fn reflect(&self, context: Context) -> Result<ReflectedAction, String> {
        let find = |components: &Components| {
            let type_id = |id: Option<ComponentId>| components.get_info(id?)?.type_id();
            let type_ids = B::get_component_ids(components).map(type_id);
            type_ids.collect::<Option<Vec<_>>>()
        };
        // Only a world can list a bundle's components, and only those that it has met.
        let type_ids = context.components.and_then(find).or_else(|| {
            let mut scratch = World::new();
            scratch.register_bundle::<B>();
            find(scratch.components())
        });
        let info = |type_id| context.registry.get_type_info(type_id);
        let types = type_ids.and_then(|ids| ids.into_iter().map(info).collect());
        types.map(ReflectedAction::Remove).ok_or_else(|| {
            let name = ShortName::of::<B>();
            format!(
                "it removes `{name}`: derive `Reflect`, and add `app.register_type::<{name}>()`"
            )
        })
    }
}

fn reflect<T: Any>(
    usage: Usage,
    value: &mut T,
    context: Context,
) -> Result<ReflectedAction, String> {
    reflect_copy(value, context.registry)
        .and_then(|copy| ReflectedAction::new(usage, copy, context.registry))
        .ok_or_else(|| unregistered::<T>(usage))
}

fn unregistered<T>(usage: Usage) -> String {
    let (name, method) = (ShortName::of::<T>(), usage.method());
    format!("it holds `{name}`: derive `Reflect`, and add `app.{method}::<{name}>()`")
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
