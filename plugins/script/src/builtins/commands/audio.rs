//! The commands for music and sounds.

use super::{
    arguments::{Arguments, BadArgument},
    effect::CommandEffect,
};

/// `music NAME`
pub(super) fn music(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Music(Some(
        arguments.name("a piece of music")?,
    )))
}

pub(super) fn stop_music(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Music(None))
}

/// `sound NAME`
pub(super) fn sound(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Sound(arguments.name("a sound")?))
}
