//! What built-in commands do.

use std::{sync::Arc, time::Duration};

use crate::stage::{
    Layer, MediaKind, Reveal, StageState, StageTransition, SystemRequest, TransitionKind,
};

/// What a built-in command does, with its arguments read.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum CommandEffect {
    /// Puts a picture on a layer off screen, or clears the layer.
    Prepare(Layer, Option<Arc<str>>),
    ClearText,
    /// Changes what is on screen. Without a transition, that is instant.
    Show(Reveal, Option<TransitionKind>),
    Music(Option<Arc<str>>),
    Sound(Arc<str>),
    Wait(Duration),
    SystemMode(bool),
    Request(SystemRequest),
    ClearVariables,
}

/// What a [`CommandEffect`] can reach of the running script. The VM implements it.
pub(crate) trait EffectContext {
    fn stage(&self) -> &StageState;

    fn stage_mut(&mut self) -> &mut StageState;

    /// Empties the message window.
    fn clear_line(&mut self);

    fn reset_variables(&mut self);
}

/// What the script waits for after a [`CommandEffect`]. Each becomes the
/// [`VmStatus`](crate::VmStatus) of the same name.
pub(crate) enum EffectWait {
    Frame,
    Time(Duration),
    Transition(StageTransition),
    Sound(Arc<str>),
    System(SystemRequest),
}

impl CommandEffect {
    /// Carries it out. With `None`, the script goes on at once.
    pub fn apply(self, context: &mut impl EffectContext) -> Option<EffectWait> {
        match self {
            Self::Prepare(layer, picture) => {
                context.stage_mut().prepare(layer, picture);
                None
            }
            Self::ClearText => {
                context.clear_line();
                Some(EffectWait::Frame)
            }
            Self::Show(reveal, transition) => show(context, reveal, transition),
            Self::Music(music) => {
                context.stage_mut().set_music(music);
                None
            }
            Self::Sound(name) => Some(EffectWait::Sound(name)),
            Self::Wait(duration) => Some(EffectWait::Time(duration)),
            Self::SystemMode(is_on) => {
                context.stage_mut().set_system_mode(is_on);
                None
            }
            Self::Request(request) => Some(EffectWait::System(request)),
            Self::ClearVariables => {
                context.reset_variables();
                None
            }
        }
    }

    /// The file that it names, which is then looked for, checked and loaded ahead.
    pub fn media(&self) -> Option<(MediaKind, Arc<str>)> {
        match self {
            Self::Prepare(_, Some(name)) => Some((MediaKind::Picture, name.clone())),
            Self::Music(Some(name)) => Some((MediaKind::Music, name.clone())),
            Self::Sound(name) => Some((MediaKind::Sound, name.clone())),
            _ => None,
        }
    }
}

fn show(
    context: &mut impl EffectContext,
    reveal: Reveal,
    transition: Option<TransitionKind>,
) -> Option<EffectWait> {
    if reveal == Reveal::Changes && context.stage().prepared() == context.stage().scene() {
        return None;
    }
    if let Reveal::Nothing(_) = reveal {
        context.clear_line();
    }

    let from = context.stage_mut().reveal(reveal);
    Some(match transition {
        Some(kind) => EffectWait::Transition(StageTransition { kind, from }),
        None => EffectWait::Frame,
    })
}
