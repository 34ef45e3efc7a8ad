//! The commands that put pictures on stage, and take them off.

use std::sync::Arc;

use super::{
    arguments::{Arguments, BadArgument},
    effect::CommandEffect,
};
use crate::stage::{Blank, Layer, Reveal, TransitionKind};

/// What `clear` can name. `None` is the message window, which comes last as `load` cannot name it.
const LAYERS: [(&str, Option<Layer>); 9] = [
    ("center", Some(Layer::Center)),
    ("left", Some(Layer::Left)),
    ("right", Some(Layer::Right)),
    ("bg", Some(Layer::Background)),
    ("back", Some(Layer::Background)),
    ("bgo", Some(Layer::BackgroundOnly)),
    ("backonly", Some(Layer::BackgroundOnly)),
    ("overlap", Some(Layer::Overlap)),
    ("text", None),
];

const UPDATES: [(&str, Option<TransitionKind>); 4] = [
    ("cut", None),
    ("now", None),
    ("overlap", Some(TransitionKind::Dissolve)),
    ("wipe", Some(TransitionKind::Blinds)),
];

const WIPES: [(&str, TransitionKind); 2] = [
    ("1", TransitionKind::Blinds),
    ("2", TransitionKind::Cascade),
];

/// `load LAYER PICTURE`
pub(super) fn load(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    let layer = arguments.keyword(&LAYERS[..LAYERS.len() - 1])?;
    let picture = arguments.name("a picture")?;
    Ok(prepare(layer, Some(picture)))
}

/// `clear LAYER`
pub(super) fn clear(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(prepare(arguments.keyword(&LAYERS)?, None))
}

fn prepare(layer: Option<Layer>, picture: Option<Arc<str>>) -> CommandEffect {
    match layer {
        Some(layer) => CommandEffect::Prepare(layer, picture),
        None => CommandEffect::ClearText,
    }
}

/// `update [TRANSITION]`
pub(super) fn update(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    if arguments.is_empty() {
        return Ok(CommandEffect::Show(Reveal::Changes, None));
    }
    Ok(CommandEffect::Show(
        Reveal::Changes,
        arguments.keyword(&UPDATES)?,
    ))
}

pub(super) fn cut_in(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Show(Reveal::Prepared, None))
}

pub(super) fn cut_out(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Show(Reveal::Nothing(Blank::Black), None))
}

pub(super) fn fade_in(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(fade(Reveal::PreparedFrom(Blank::Black)))
}

pub(super) fn fade_out(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(fade(Reveal::Nothing(Blank::Black)))
}

pub(super) fn white_in(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(fade(Reveal::PreparedFrom(Blank::White)))
}

pub(super) fn white_out(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(fade(Reveal::Nothing(Blank::White)))
}

fn fade(reveal: Reveal) -> CommandEffect {
    CommandEffect::Show(reveal, Some(TransitionKind::Fade))
}

/// `wipein 1|2`
pub(super) fn wipe_in(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    let wipe = arguments.keyword(&WIPES)?;
    Ok(CommandEffect::Show(Reveal::Prepared, Some(wipe)))
}

/// `wipeout 1|2`
pub(super) fn wipe_out(arguments: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    let wipe = arguments.keyword(&WIPES)?;
    Ok(CommandEffect::Show(
        Reveal::Nothing(Blank::Black),
        Some(wipe),
    ))
}

pub(super) fn flash(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Show(
        Reveal::Same,
        Some(TransitionKind::Flash),
    ))
}

pub(super) fn shake(_: &mut Arguments) -> Result<CommandEffect, BadArgument> {
    Ok(CommandEffect::Show(
        Reveal::Same,
        Some(TransitionKind::Shake),
    ))
}
