//! The Bevy layer: assets, components, systems and events.
//!
//! Read [`plugin`] first, then [`runner`]. [`script`] is the asset and its loader, and [`host`]
//! holds the commands and functions that an app gives to its scripts.

mod components;
mod events;
mod host;
mod marks;
mod pace;
mod plugin;
mod runner;
mod script;
mod slots;
mod source;
mod string_table;
mod variables;

#[cfg(feature = "view")]
pub(crate) use self::pace::Pace;
pub use self::{
    events::{
        CommandUnhandled, LineShown, MenuShown, NodeEnded, NodeStarted, ResumeCause, ScriptFailed,
        ScriptFinished, ScriptResumed, SoundRequested, SystemRequested,
    },
    host::{
        CommandProgress, CommandToken, FinishCommand, ScriptAppExt, ScriptArgument,
        ScriptArguments, ScriptCaller, ScriptInput,
    },
    plugin::{ScriptPlugin, ScriptSystems},
    runner::{AwaitsSounds, ScriptRunner, ScriptWait},
    script::{LoadScriptsExt, Script, ScriptCompiler},
    slots::SaveSlots,
    variables::{GlobalVariables, RunnerVariables, SharedVariables, UsesGlobalVariables},
};
