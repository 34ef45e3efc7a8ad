//! The commands and functions that an app gives to its scripts. Those that every script has are in
//! [`builtins`](crate::builtins).

mod arguments;
mod token;

use std::{any::TypeId, sync::Arc};

use bevy::{
    ecs::system::RegisteredSystemError,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

pub(crate) use self::arguments::CallContext;
use self::arguments::read_input;
pub use self::{
    arguments::{ScriptArgument, ScriptArguments, ScriptCaller, ScriptInput},
    token::{CommandToken, FinishCommand},
};
use super::script::Script;
use crate::{
    compile::{ScriptParameters, Signature, Signatures},
    value::{ScriptValue, ValueType},
    vm::HostCall,
};

/// Registers ordinary systems for scripts to call.
///
/// A system takes no input, or `In<T>` for any [`ScriptArgument`]: one value or a tuple. If the
/// script's arguments do not fit, the script stops with an error at that line.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_script::prelude::*;
/// #[derive(Resource, Default)]
/// struct Purse(u32);
///
/// App::new()
///     .init_resource::<Purse>()
///     // `do pay 3` in .adv, `<<pay 3>>` in Yarn
///     .add_script_command("pay", |In(coins): In<u32>, mut purse: ResMut<Purse>| purse.0 += coins)
///     // `coins()` in either
///     .add_script_function("coins", |purse: Res<Purse>| purse.0);
/// ```
pub trait ScriptAppExt {
    /// Adds a command, in place of any command or Yarn stage direction of that name.
    ///
    /// The system returns nothing, or a [`CommandProgress`] to hold the script.
    fn add_script_command<I: ScriptInput, O: Into<CommandProgress> + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, O, M> + 'static,
    ) -> &mut Self;

    /// Says how to take up the command `name` when a save that was made during it is loaded.
    ///
    /// A load never runs a command again: the script waits for it as before. If the work that ends
    /// the wait is not in the save, start it again here, or return [`CommandProgress::Done`]. The
    /// system may take the command's arguments, and a [`ResumeCause`](crate::ResumeCause) to learn
    /// whether the rest of the game was loaded too.
    fn add_script_command_resume<I: ScriptInput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, CommandProgress, M> + 'static,
    ) -> &mut Self;

    /// Says how to take back the command `name`. Without this, a rollback cannot pass it.
    ///
    /// The system may take the command's arguments. It runs once for each call that is rolled
    /// back, latest first, after the script's variables are restored.
    fn add_script_command_undo<I: ScriptInput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, (), M> + 'static,
    ) -> &mut Self;

    /// Adds a function that returns a number, a string or a boolean.
    ///
    /// Yarn scripts are checked against the types of the system's input and output.
    fn add_script_function<I: ScriptInput, O: Into<ScriptValue> + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, O, M> + 'static,
    ) -> &mut Self;
}

impl ScriptAppExt for App {
    fn add_script_command<I: ScriptInput, O: Into<CommandProgress> + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, O, M> + 'static,
    ) -> &mut Self {
        let handler = handler(self.world_mut(), system);
        let mut host = self.world_mut().get_resource_or_init::<Host>();
        host.commands.insert(name.into(), handler);
        self
    }

    fn add_script_command_resume<I: ScriptInput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, CommandProgress, M> + 'static,
    ) -> &mut Self {
        let handler = handler(self.world_mut(), system);
        let mut host = self.world_mut().get_resource_or_init::<Host>();
        host.resumes.insert(name.into(), handler);
        self
    }

    fn add_script_command_undo<I: ScriptInput, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, (), M> + 'static,
    ) -> &mut Self {
        let handler = handler(self.world_mut(), system);
        let mut host = self.world_mut().get_resource_or_init::<Host>();
        host.undos.insert(name.into(), handler);
        self
    }

    fn add_script_function<I: ScriptInput, O: Into<ScriptValue> + 'static, M>(
        &mut self,
        name: &str,
        system: impl IntoSystem<I, O, M> + 'static,
    ) -> &mut Self {
        let handler = handler(self.world_mut(), system);
        let mut parameters = ScriptParameters::default();
        I::describe(&mut parameters);
        let result = result_type::<O>();
        let mut host = self.world_mut().get_resource_or_init::<Host>();
        host.functions.insert(name.into(), handler);
        host.signatures
            .insert(name.into(), Signature { parameters, result });
        if let Some(mut scripts) = self.world_mut().get_resource_mut::<Assets<Script>>() {
            // Visiting them mutably reports them as modified, so that they are checked again.
            for _ in scripts.iter_mut() {}
        }
        self
    }
}

/// Whether a script goes on after a host command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandProgress {
    /// It goes on at once.
    #[default]
    Done,
    /// It waits for [`FinishCommand`] or [`finish_command`](crate::ScriptRunner::finish_command).
    Running,
}

impl From<()> for CommandProgress {
    fn from((): ()) -> Self {
        Self::Done
    }
}

pub(crate) type Handler<T> =
    Arc<dyn Fn(&mut World, &mut CallContext, &HostCall) -> Result<T, String> + Send + Sync>;

/// The commands and functions that the app has added.
#[derive(Resource, Default)]
pub(crate) struct Host {
    pub commands: HashMap<Box<str>, Handler<CommandProgress>>,
    pub resumes: HashMap<Box<str>, Handler<CommandProgress>>,
    pub undos: HashMap<Box<str>, Handler<()>>,
    pub functions: HashMap<Box<str>, Handler<ScriptValue>>,
    pub signatures: Signatures,
    /// The commands that have been warned of.
    pub reported: HashSet<Box<str>>,
}

/// `None` for [`ScriptValue`] and the app's own types, which may turn out to be anything.
fn result_type<O: 'static>() -> Option<ValueType> {
    macro_rules! is_any_of {
        ($($kind:ty),*) => { [$(TypeId::of::<$kind>()),*].contains(&TypeId::of::<O>()) };
    }
    if is_any_of!(f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize) {
        Some(ValueType::Number)
    } else if is_any_of!(String, &'static str) {
        Some(ValueType::Text)
    } else {
        is_any_of!(bool).then_some(ValueType::Bool)
    }
}

fn handler<I: ScriptInput, O: Into<T> + 'static, T, M>(
    world: &mut World,
    system: impl IntoSystem<I, O, M> + 'static,
) -> Handler<T> {
    let system = world.register_system(system);
    Arc::new(move |world, context, call| {
        let name = call.name();
        let input = read_input::<I>(context, call)?;
        match world.run_system_with(system, input) {
            Ok(output) => Ok(output.into()),
            Err(RegisteredSystemError::Skipped(cause)) => {
                Err(format!("`{name}` cannot run: {cause}"))
            }
            Err(error) => Err(format!("`{name}` failed: {error}")),
        }
    })
}

/// Gives each new or edited script the types of the app's functions, which no loader can know.
pub(crate) fn apply_host_signatures(
    mut events: MessageReader<AssetEvent<Script>>,
    mut scripts: ResMut<Assets<Script>>,
    host: Res<Host>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event
            && let Some(script) = scripts.get_mut_untracked(id)
        {
            script.apply_signatures(&host.signatures);
        }
    }
}
