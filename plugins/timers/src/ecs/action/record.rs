//! The stored form of an action. These names are the file format.
//!
//! A save uses [`in_world`](ActionRecord::in_world) and [`load`](ActionRecord::load). A scene file,
//! which has a type registry and no world, uses [`new`](ActionRecord::new) and
//! [`to_action`](ActionRecord::to_action). Both end with [`Action::map_entities`].

use std::sync::Arc;

use bevy::{
    prelude::*,
    reflect::{
        TypeRegistration, TypeRegistry,
        serde::{TypedReflectDeserializer, TypedReflectSerializer},
    },
};
use bevy_tickwork_core::GameSaveError;
use serde::{Deserialize, Serialize, de::DeserializeSeed};
use thiserror::Error;

use super::{
    Action, NamedActions,
    reflected::{Lister, ReflectedAction, TARGET, Usage},
    typed::Context,
};

/// A value is stored as its type path and its RON text.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum ActionRecord {
    Despawn,
    Named(String),
    Trigger(String, String),
    Write(String, String),
    Insert(String, String),
    /// The type paths of the components.
    Remove(Vec<String>),
}

/// Why an action cannot be stored or read back. Each speaks of its timer or tween as "it".
#[derive(Error, Debug, Clone, PartialEq, Eq)]
pub(crate) enum ActionError {
    #[error("it runs a closure. Use `run_named` or `trigger`, or leave it out with `Unsaved`")]
    Closure,
    #[error("it runs the action `{0}`, which was not added with `add_timer_action`")]
    UnknownName(String),
    #[error("{0}")]
    UnknownType(String),
    #[error("its `{type_path}` is not stored whole: {cause}")]
    BadValue { type_path: String, cause: String },
}

impl ActionError {
    /// As the failure of a load.
    pub(crate) fn into_load_error(self) -> GameSaveError {
        let message = format!("a timer or tween cannot run, as {self}");
        match self {
            Self::BadValue { .. } => GameSaveError::damaged(message),
            _ => GameSaveError::Missing(message),
        }
    }
}

impl ActionRecord {
    /// Records an action that is known to load in `world`. The entities that it refers to, other
    /// than `target`, are added to `referred`.
    pub(crate) fn in_world(
        action: &Action,
        target: Entity,
        world: &World,
        referred: &mut Vec<Entity>,
    ) -> Result<Self, ActionError> {
        if let Action::Despawn = action {
            return Ok(Self::Despawn);
        }
        let record = Self::write(
            action,
            Context {
                target,
                registry: &world.resource::<AppTypeRegistry>().read(),
                components: Some(world.components()),
            },
        )?;
        record.load(world)?.map_entities(&mut Lister(referred));
        Ok(record)
    }

    /// Records an action whose target is not known.
    pub(crate) fn new(action: &Action, registry: &TypeRegistry) -> Result<Self, ActionError> {
        let context = Context {
            target: TARGET,
            registry,
            components: None,
        };
        Self::write(action, context)
    }

    /// The action, if `world` can run it. Its entities are as they were saved.
    pub(crate) fn load(&self, world: &World) -> Result<Action, ActionError> {
        match self {
            Self::Despawn => Ok(Action::Despawn),
            Self::Named(name) if NamedActions::find(world, name).is_none() => {
                Err(ActionError::UnknownName(name.clone()))
            }
            _ => self.to_action(&world.resource::<AppTypeRegistry>().read()),
        }
    }

    /// The action, with its entities as they were saved.
    pub(crate) fn to_action(&self, registry: &TypeRegistry) -> Result<Action, ActionError> {
        let action = match self {
            Self::Despawn => return Ok(Action::Despawn),
            Self::Named(name) => return Ok(Action::Named(name.clone().into())),
            Self::Trigger(path, text) => read(Usage::Trigger, path, text, registry)?,
            Self::Write(path, text) => read(Usage::Write, path, text, registry)?,
            Self::Insert(path, text) => read(Usage::Insert, path, text, registry)?,
            Self::Remove(paths) => {
                let types = paths.iter().map(|path| {
                    let registration = registry.get_with_type_path(path);
                    let info = registration.map(TypeRegistration::type_info);
                    info.ok_or_else(|| unknown_type(path, "register_type"))
                });
                ReflectedAction::Remove(types.collect::<Result<_, _>>()?)
            }
        };
        Ok(Action::Reflected(Arc::new(action)))
    }

    fn write(action: &Action, context: Context) -> Result<Self, ActionError> {
        match action {
            Action::Despawn => Ok(Self::Despawn),
            Action::Named(name) => Ok(Self::Named(name.to_string())),
            Action::Closure(_) | Action::Once(_) => Err(ActionError::Closure),
            Action::Typed(action) => {
                let action = action.reflect(context).map_err(ActionError::UnknownType)?;
                Self::write_reflected(&action, context.registry)
            }
            Action::Reflected(action) => Self::write_reflected(action, context.registry),
        }
    }

    fn write_reflected(
        action: &ReflectedAction,
        registry: &TypeRegistry,
    ) -> Result<Self, ActionError> {
        let (usage, value) = match action {
            ReflectedAction::Use(usage, value) => (usage, &*value.reflected),
            ReflectedAction::Remove(types) => {
                let paths = types.iter().map(|info| info.type_path().to_owned());
                return Ok(Self::Remove(paths.collect()));
            }
        };
        let path = value.reflect_type_path().to_owned();
        let text = ron::to_string(&TypedReflectSerializer::new(value, registry))
            .map_err(|error| bad_value(&path, &error))?;
        Ok(match usage {
            Usage::Trigger => Self::Trigger(path, text),
            Usage::Write => Self::Write(path, text),
            Usage::Insert => Self::Insert(path, text),
        })
    }
}

fn read(
    usage: Usage,
    path: &str,
    text: &str,
    registry: &TypeRegistry,
) -> Result<ReflectedAction, ActionError> {
    let unknown = || unknown_type(path, usage.method());
    let registration = registry.get_with_type_path(path).ok_or_else(unknown)?;
    let from_reflect = registration.data::<ReflectFromReflect>();
    let from_reflect = from_reflect.ok_or_else(unknown)?;

    let mut input = ron::Deserializer::from_str(text).map_err(|it| bad_value(path, &it))?;
    let value = TypedReflectDeserializer::new(registration, registry)
        .deserialize(&mut input)
        .map_err(|error| bad_value(path, &error))?;
    let value = from_reflect
        .from_reflect(&*value)
        .ok_or_else(|| bad_value(path, "a field is missing, and has no default"))?;
    ReflectedAction::new(usage, value, registry).ok_or_else(unknown)
}

fn unknown_type(path: &str, method: &str) -> ActionError {
    let name = ShortName(path);
    ActionError::UnknownType(format!("it holds `{path}`: add `app.{method}::<{name}>()`"))
}

fn bad_value(path: &str, cause: &(impl ToString + ?Sized)) -> ActionError {
    ActionError::BadValue {
        type_path: path.to_owned(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::reflect::ReflectEvent;

    use super::*;

    #[derive(EntityEvent, Reflect, Debug, Clone, PartialEq)]
    #[reflect(Event)]
    struct Hit {
        entity: Entity,
        by: Option<Entity>,
        damage: [(u8, String); 1],
    }

    #[derive(Resource)]
    struct Seen(Hit);

    #[test]
    fn an_event_follows_its_target_and_its_other_entities() {
        let mut registry = TypeRegistry::new();
        registry.register::<Hit>();
        let mut world = World::new();
        world.init_resource::<AppTypeRegistry>();
        let [old, new, target] = [(); 3].map(|()| world.spawn_empty().id());
        let hit = |entity, by| Hit {
            entity,
            by: Some(by),
            damage: [(7, "fire".into())],
        };
        let action = Action::trigger(move |entity| hit(entity, old));
        let record = ActionRecord::new(&action, &registry).unwrap();
        let refusal = record.load(&world).unwrap_err().to_string();
        assert!(refusal.contains("app.save_event::<Hit>()"), "{refusal}");

        world
            .resource::<AppTypeRegistry>()
            .write()
            .register::<Hit>();
        world.add_observer(|hit: On<Hit>, mut commands: Commands| {
            commands.insert_resource(Seen(hit.clone()));
        });
        let mut action = record.load(&world).unwrap();
        action.map_entities(&mut (old, new));
        action.run(&mut world, target);
        assert_eq!(world.resource::<Seen>().0, hit(target, new));
    }
}
