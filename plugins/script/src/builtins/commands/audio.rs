//! The commands for music and sounds.

use super::{
    arguments::{Arguments, BadArgument},
    effect::Effect,
};

/// `music NAME`
pub(super) fn music(arguments: &mut Arguments) -> Result<Effect, BadArgument> {
    Ok(Effect::Music(Some(arguments.name("a piece of music")?)))
}

pub(super) fn stop_music(_: &mut Arguments) -> Result<Effect, BadArgument> {
    Ok(Effect::Music(None))
}

/// `sound NAME`
pub(super) fn sound(arguments: &mut Arguments) -> Result<Effect, BadArgument> {
    Ok(Effect::Sound(arguments.name("a sound")?))
}
