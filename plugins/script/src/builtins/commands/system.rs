//! The commands that wait, or ask something of the app.

use super::{
    arguments::{Arguments, BadArgument},
    effect::CommandEffect,
};
use crate::stage::SystemRequest;

/// `wait SECONDS`. In `.adv` the seconds are an expression, so its front end reads this itself.
pub(super) fn wait(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Wait(arguments.seconds()?))
}

/// `mode system|scenario`
pub(super) fn mode(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    arguments.keyword(&[
        ("system", CommandEffect::SystemMode(true)),
        ("scenario", CommandEffect::SystemMode(false)),
    ])
}

/// `system load|exit|clear`
pub(super) fn system(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    arguments.keyword(&[
        ("load", CommandEffect::Request(SystemRequest::Load)),
        ("exit", CommandEffect::Request(SystemRequest::Exit)),
        ("clear", CommandEffect::ClearVariables),
    ])
}
