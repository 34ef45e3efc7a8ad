//! Turning the arguments of a script's call into the input of a system.

use bevy::prelude::*;

use super::token::CommandToken;
use crate::{
    compile::{ScriptParameters, argument_count_error},
    ecs::events::ResumeCause,
    value::{ScriptValue, ValueType},
    vm::HostCall,
};

/// The input of a host command or function: `()`, or `In<T>` for a [`ScriptArgument`].
pub trait ScriptInput: SystemInput + 'static {
    /// Takes the input from a call.
    fn read(arguments: &mut ScriptArguments) -> Result<Self::Inner<'static>, String>;

    /// As [`ScriptArgument::describe`].
    fn describe(parameters: &mut ScriptParameters) {
        parameters.allow_rest();
    }
}

/// What a system can be told of a call, besides its arguments.
#[derive(Debug)]
pub(crate) struct CallContext {
    runner: Entity,
    /// For a command that is begun or resumed.
    token: Option<CommandToken>,
    /// For a command that is resumed or undone.
    cause: Option<ResumeCause>,
    pub is_token_taken: bool,
}

impl CallContext {
    pub fn new(runner: Entity, token: Option<CommandToken>, cause: Option<ResumeCause>) -> Self {
        Self {
            runner,
            token,
            cause,
            is_token_taken: false,
        }
    }
}

/// The input for a system. One that resumes or undoes a command need not take all its arguments.
pub(super) fn read_input<I: ScriptInput>(
    context: &mut CallContext,
    call: &HostCall,
) -> Result<I::Inner<'static>, String> {
    let name = call.name();
    let mut arguments = ScriptArguments {
        context,
        values: call.arguments(),
        used: 0,
    };
    let input = I::read(&mut arguments).map_err(|cause| format!("`{name}`: {cause}"))?;
    if !arguments.is_empty() && arguments.context.cause.is_none() {
        let used = arguments.used;
        return Err(argument_count_error(
            name,
            used..=used,
            arguments.values.len(),
        ));
    }
    Ok(input)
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
    context: &'a mut CallContext,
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
        let value = self
            .values
            .get(self.used)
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
/// parts in order, and [`ScriptCaller`], [`CommandToken`] and [`ResumeCause`] take none.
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
        Ok(Self(arguments.context.runner))
    }

    fn describe(_: &mut ScriptParameters) {}
}

impl ScriptArgument for CommandToken {
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
        let context = &mut *arguments.context;
        context.is_token_taken = true;
        let refusal = "only a command that begins or resumes has a `CommandToken`";
        context.token.ok_or_else(|| refusal.into())
    }

    fn describe(_: &mut ScriptParameters) {}
}

impl ScriptArgument for ResumeCause {
    fn take(arguments: &mut ScriptArguments) -> Result<Self, String> {
        let refusal = "only a command that resumes or is undone has a `ResumeCause`";
        arguments.context.cause.ok_or_else(|| refusal.into())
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
        if arguments.is_empty() {
            return Ok(None);
        }
        T::take(arguments).map(Some)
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
