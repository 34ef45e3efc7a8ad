//! The commands that wait, or ask something of the app.

use super::{
    arguments::{Arguments, BadArgument},
    effect::Effect,
};
use crate::stage::SystemRequest;

/// `wait SECONDS`. In `.adv` the seconds are an expression, so its front end reads this itself.
pub(super) fn wait(arguments: &mut Arguments) -> Result<Effect, BadArgument> {
    Ok(Effect::Wait(arguments.seconds()?))
}

/// `mode system|scenario`
pub(super) fn mode(arguments: &mut Arguments) -> Result<Effect, BadArgument> {
    arguments.keyword(&[
        ("system", Effect::SystemMode(true)),
        ("scenario", Effect::SystemMode(false)),
    ])
}

/// `system load|exit|clear`
pub(super) fn system(arguments: &mut Arguments) -> Result<Effect, BadArgument> {
    arguments.keyword(&[
        ("load", Effect::Request(SystemRequest::Load)),
        ("exit", Effect::Request(SystemRequest::Exit)),
        ("clear", Effect::ClearVariables),
    ])
}
