//! Stage directions: the commands that both languages share.

use std::{sync::Arc, time::Duration};

use crate::{
    source::closest_name,
    stage::{Blank, MediaKind, SystemRequest, TransitionKind},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Effect {
    Prepare(Layer, Option<Arc<str>>),
    ClearText,
    /// Without a transition, it is instant.
    Show(Reveal, Option<TransitionKind>),
    Music(Option<Arc<str>>),
    Sound(Arc<str>),
    Wait(Duration),
    SystemMode(bool),
    Request(SystemRequest),
    ClearVariables,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layer {
    Center,
    Left,
    Right,
    /// The background, sending the characters away.
    Background,
    BackgroundOnly,
    Overlap,
}

/// What the screen shows next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reveal {
    /// The prepared scene, unless that is on screen already.
    Changes,
    Prepared,
    PreparedFrom(Blank),
    Nothing(Blank),
    Same,
}

/// A wrong, missing or surplus argument.
#[derive(Debug)]
pub(crate) struct BadArgument {
    pub index: usize,
    pub message: String,
    pub suggestion: Option<&'static str>,
}

// A prefix stands for the first keyword that it fits, so the order of these matters.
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

impl Effect {
    pub const NAMES: [&str; 19] = [
        "load", "clear", "update", "cutin", "cutout", "fadein", "fadeout", "whitein", "whiteout",
        "wipein", "wipeout", "flash", "shake", "music", "stopm", "sound", "wait", "mode", "system",
    ];

    /// `None` if `name` is not a stage direction.
    pub fn parse(name: &str, words: &[&str]) -> Option<Result<Self, BadArgument>> {
        let name = Self::NAMES
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(name))?;
        let mut arguments = Arguments { words, used: 0 };
        Some(Self::read(name, &mut arguments).and_then(
            |direction| match words.get(arguments.used) {
                None => Ok(direction),
                Some(extra) => Err(arguments.bad(format!("`{name}` takes no `{extra}` here"))),
            },
        ))
    }

    fn read(name: &str, arguments: &mut Arguments) -> Result<Self, BadArgument> {
        let (black, fade) = (Blank::Black, Some(TransitionKind::Fade));
        Ok(match name {
            "load" => {
                let layer = arguments.keyword(&LAYERS[..LAYERS.len() - 1])?;
                let picture = Some(arguments.name("a picture")?);
                layer.map_or(Self::ClearText, |layer| Self::Prepare(layer, picture))
            }
            "clear" => (arguments.keyword(&LAYERS)?)
                .map_or(Self::ClearText, |layer| Self::Prepare(layer, None)),
            "update" if arguments.words.is_empty() => Self::Show(Reveal::Changes, None),
            "update" => Self::Show(Reveal::Changes, arguments.keyword(&UPDATES)?),
            "cutin" => Self::Show(Reveal::Prepared, None),
            "cutout" => Self::Show(Reveal::Nothing(black), None),
            "fadein" => Self::Show(Reveal::PreparedFrom(black), fade),
            "fadeout" => Self::Show(Reveal::Nothing(black), fade),
            "whitein" => Self::Show(Reveal::PreparedFrom(Blank::White), fade),
            "whiteout" => Self::Show(Reveal::Nothing(Blank::White), fade),
            "wipein" => Self::Show(Reveal::Prepared, Some(arguments.keyword(&WIPES)?)),
            "wipeout" => Self::Show(Reveal::Nothing(black), Some(arguments.keyword(&WIPES)?)),
            "flash" => Self::Show(Reveal::Same, Some(TransitionKind::Flash)),
            "shake" => Self::Show(Reveal::Same, Some(TransitionKind::Shake)),
            "music" => Self::Music(Some(arguments.name("a piece of music")?)),
            "stopm" => Self::Music(None),
            "sound" => Self::Sound(arguments.name("a sound")?),
            "wait" => Self::Wait(arguments.seconds()?),
            "mode" => {
                Self::SystemMode(arguments.keyword(&[("system", true), ("scenario", false)])?)
            }
            _ => arguments.keyword(&[
                ("load", Self::Request(SystemRequest::Load)),
                ("exit", Self::Request(SystemRequest::Exit)),
                ("clear", Self::ClearVariables),
            ])?,
        })
    }

    pub fn media(&self) -> Option<(MediaKind, Arc<str>)> {
        match self {
            Self::Prepare(_, Some(name)) => Some((MediaKind::Picture, name.clone())),
            Self::Music(Some(name)) => Some((MediaKind::Music, name.clone())),
            Self::Sound(name) => Some((MediaKind::Sound, name.clone())),
            _ => None,
        }
    }
}

struct Arguments<'a> {
    words: &'a [&'a str],
    used: usize,
}

impl Arguments<'_> {
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(self.words.get(self.used).filter(|word| !word.is_empty())?)?;
        self.used += 1;
        Some(value)
    }

    fn name(&mut self, of: &str) -> Result<Arc<str>, BadArgument> {
        (self.take(|word| Some(word.into())))
            .ok_or_else(|| self.bad(format!("expected the name of {of}")))
    }

    fn seconds(&mut self) -> Result<Duration, BadArgument> {
        self.take(|word| Duration::try_from_secs_f64(word.parse().ok()?).ok())
            .ok_or_else(|| self.bad("expected a number of seconds, 0 or more".into()))
    }

    fn keyword<T: Clone>(&mut self, table: &[(&'static str, T)]) -> Result<T, BadArgument> {
        let found = self.take(|word| {
            let word = word.to_ascii_lowercase();
            table.iter().find(|(keyword, _)| keyword.starts_with(&word))
        });
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            let keywords: Vec<_> = table.iter().map(|&(keyword, _)| keyword).collect();
            BadArgument {
                suggestion: (self.words.get(self.used))
                    .and_then(|word| closest_name(word, keywords.iter().copied())),
                ..self.bad(format!("expected one of `{}`", keywords.join("`, `")))
            }
        })
    }

    fn bad(&self, message: String) -> BadArgument {
        BadArgument {
            index: self.used,
            message,
            suggestion: None,
        }
    }
}
