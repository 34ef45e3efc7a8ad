//! Naming one call of a host command.

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::vm::CallId;

/// Names one call of a host command, so that ending it can never end another.
///
/// Take it as a [`ScriptArgument`](crate::ScriptArgument), and later trigger [`FinishCommand`] or
/// call [`finish_call`](crate::ScriptRunner::finish_call). It can be saved with the game, in a
/// component or in the event of a timer.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// #[derive(Component, Reflect)]
/// struct Walk(CommandToken);
///
/// fn walk(In(token): In<CommandToken>, mut commands: Commands) -> CommandProgress {
///     commands.spawn(Walk(token));
///     CommandProgress::Running
/// }
///
/// fn arrive(walk: Single<(Entity, &Walk)>, mut commands: Commands) {
///     let (entity, &Walk(token)) = *walk;
///     commands.trigger(FinishCommand(token));
///     commands.entity(entity).despawn();
/// }
/// # App::new().add_script_command("walk", walk).add_systems(Update, arrive);
/// ```
#[derive(Reflect, MapEntities, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Clone, Debug, PartialEq, Hash)]
pub struct CommandToken {
    #[entities]
    runner: Entity,
    call: CallId,
}

impl CommandToken {
    pub(crate) fn new(runner: Entity, call: CallId) -> Self {
        Self { runner, call }
    }

    /// The entity of the runner that made the call.
    pub fn runner(self) -> Entity {
        self.runner
    }

    pub(crate) fn call(self) -> CallId {
        self.call
    }
}

/// Trigger it to end one call of a host command. It does nothing if the script has left that call.
#[derive(Event, Reflect, MapEntities, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Event, Clone, Debug, PartialEq)]
pub struct FinishCommand(#[entities] pub CommandToken);
