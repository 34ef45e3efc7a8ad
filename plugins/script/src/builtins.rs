//! The commands and functions that every script has, in both languages.
//!
//! | To add | Go to |
//! |---|---|
//! | A command, such as `<<wait 2>>` or the stage direction `<<fadein>>` | [`commands`] |
//! | A function, such as `dice(6)` | [`functions`] |
//!
//! Each has one list, which the compiler, the type checker, the lints and the VM all read. Keywords
//! such as `<<if>>` and `<<jump>>` are syntax, and belong to [`compile`](crate::compile). A game
//! adds its own commands and functions with [`ScriptAppExt`](crate::ScriptAppExt).

mod commands;
mod functions;

pub(crate) use self::{
    commands::{
        BadArgument, BuiltinCommand, CommandEffect, EffectContext, EffectWait, split_command,
    },
    functions::{BuiltinFunction, FunctionCall, Returned},
};
