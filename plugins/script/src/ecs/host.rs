//! The commands and functions that an app gives to its scripts.

use std::{any::TypeId, sync::Arc};

use bevy::{
    ecs::system::RegisteredSystemError,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::script::Script;
use crate::{
    compile::{ScriptParameters, Signature, Signatures, argument_count_error},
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
            // Reports those that have loaded as modified, so that they are checked again.
            scripts.iter_mut().for_each(drop);
        }
        self
    }
}

/// Whether a script goes on after a host command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandProgress {
    /// It goes on in the same frame.
    #[default]
    Done,
    /// It waits for [`finish_command`](crate::ScriptRunner::finish_command).
    Running,
}

impl From<()> for CommandProgress {
    fn from((): ()) -> Self {
        Self::Done
    }
}

type Handler<T> = Arc<dyn Fn(&mut World, Entity, &HostCall) -> Result<T, String> + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Host {
    pub commands: HashMap<Box<str>, Handler<CommandProgress>>,
    pub functions: HashMap<Box<str>, Handler<ScriptValue>>,
    pub signatures: Signatures,
    /// The unknown commands that have been warned of.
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
    Arc::new(move |world, runner, call| {
        let name = call.name();
        let mut arguments = ScriptArguments {
            runner,
            values: call.arguments(),
            used: 0,
        };
        let input = I::read(&mut arguments).map_err(|cause| format!("`{name}`: {cause}"))?;
        let (used, given) = (arguments.used, arguments.values.len());
        if used < given {
            return Err(argument_count_error(name, used..=used, given));
        }
        (world.run_system_with(system, input).map(Into::into)).map_err(|error| match error {
            RegisteredSystemError::Skipped(cause) => format!("`{name}` cannot run: {cause}"),
            error => format!("`{name}` failed: {error}"),
        })
    })
}

/// The input of a host command or function: `()`, or `In<T>` for a [`ScriptArgument`].
pub trait ScriptInput: SystemInput + 'static {
    /// Takes the input from a call.
    fn read(arguments: &mut ScriptArguments) -> Result<Self::Inner<'static>, String>;

    /// As [`ScriptArgument::describe`].
    fn describe(parameters: &mut ScriptParameters) {
        parameters.allow_rest();
    }
}

impl ScriptInput for () {
    fn read(_: &mut ScriptArguments) -> Result<(), String> {
        Ok(())
    }

    fn describe(_: &mut ScriptParameters) {}
}

impl<T: ScriptArgument + 'static> ScriptInput for In<T> {
    fn read(arguments: &mut ScriptArguments) -> Result<T, String> {
        T::take(arguments)
    }

    fn describe(parameters: &mut ScriptParameters) {
        T::describe(parameters);
    }
}

/// The arguments of a call that have not been taken yet.
#[derive(Debug)]
pub struct ScriptArguments<'a> {
    runner: Entity,
    values: &'a [ScriptValue],
    used: usize,
}

impl ScriptArguments<'_> {
    /// Takes one argument. If there is none or `convert` refuses it, the error says that it should
    /// be `expected`, such as "a number".
    pub fn take<T>(
        &mut self,
        expected: &str,
        convert: impl FnOnce(&ScriptValue) -> Option<T>,
    ) -> Result<T, String> {
        let position = self.used + 1;
        let value = (self.values.get(self.used))
            .ok_or_else(|| format!("argument {position}, {expected}, is missing"))?;
        self.used = position;
        convert(value).ok_or_else(|| {
            format!(
                "argument {position} should be {expected}, but is {}",
                value.quoted()
            )
        })
    }

    fn is_empty(&self) -> bool {
        self.used == self.values.len()
    }
}

/// A type that a script's arguments can become.
///
/// Numbers, `bool`, `String` and [`ScriptValue`] take one argument, converting it if it is text as
/// in a Yarn command. `Option` takes one if there is one, `Vec` takes the rest, a tuple takes its
/// parts in order, and [`ScriptCaller`] takes none.
pub trait ScriptArgument: Sized {
    /// Takes as many arguments as it needs. The error is shown to the script's writer.
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String>;

    /// Tells Yarn's type checker what [`take`](Self::take) takes. By default that is anything.
    fn describe(parameters: &mut ScriptParameters) {
        parameters.allow_rest();
    }
}

/// As a [`ScriptArgument`], the entity of the runner that is calling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScriptCaller(pub Entity);

impl ScriptArgument for ScriptCaller {
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
        Ok(Self(arguments.runner))
    }

    fn describe(_: &mut ScriptParameters) {}
}

macro_rules! single_arguments {
    ($($kind:ty: $value_type:expr, $expected:expr, $convert:expr;)*) => {$(
        impl ScriptArgument for $kind {
            fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
                arguments.take($expected, $convert)
            }

            fn describe(parameters: &mut ScriptParameters) {
                parameters.push($value_type);
            }
        }
    )*};
}

single_arguments! {
    ScriptValue: None, "a value", |value| Some(value.clone());
    String: Some(ValueType::Text), "a string", |value| Some(value.to_string());
    bool: Some(ValueType::Bool), "true or false", ScriptValue::to_bool;
    f64: Some(ValueType::Number), "a number", ScriptValue::to_number;
    f32: Some(ValueType::Number), "a number", |value| Some(value.to_number()? as f32);
}

macro_rules! whole_arguments {
    ($($kind:ty),*) => {
        single_arguments! {$(
            $kind: Some(ValueType::Number), concat!("a whole number that fits ", stringify!($kind)), |value| {
                let whole = value.to_number().filter(|number| number.fract() == 0.0)?;
                Self::try_from(whole as i128).ok()
            };
        )*}
    };
}
whole_arguments!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: ScriptArgument> ScriptArgument for Option<T> {
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
        (!arguments.is_empty())
            .then(|| T::take(arguments))
            .transpose()
    }

    fn describe(parameters: &mut ScriptParameters) {
        parameters.push_optional(T::describe);
    }
}

impl<T: ScriptArgument> ScriptArgument for Vec<T> {
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
        (arguments.used..arguments.values.len())
            .map_while(|_| <Option<T> as ScriptArgument>::take(arguments).transpose())
            .collect()
    }
}

macro_rules! tuple_arguments {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: ScriptArgument, $($rest: ScriptArgument),*> ScriptArgument for ($first, $($rest,)*) {
            fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
                Ok(($first::take(arguments)?, $($rest::take(arguments)?,)*))
            }

            fn describe(parameters: &mut ScriptParameters) {
                $first::describe(parameters);
                $($rest::describe(parameters);)*
            }
        }
        tuple_arguments!($($rest)*);
    };
}
tuple_arguments!(A B C D E F G H);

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
