//! What is on stage, as data.

use std::{fmt, mem, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::builtins::{Layer, Reveal};

/// The pictures and music of a script. During a transition this is already the state at its end.
#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq, Eq)]
#[serde(default)]
pub struct StageState {
    scene: StageScene,
    prepared: StageScene,
    music: Option<Arc<str>>,
    system_mode: bool,
}

/// A set of pictures, by the names that the script uses.
#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq, Eq)]
#[serde(default)]
#[non_exhaustive]
pub struct StageScene {
    /// What shows where there is no picture.
    pub blank: Blank,
    /// Fills the stage, behind the rest.
    pub background: Option<Arc<str>>,
    /// The character in the left half.
    pub left: Option<Arc<str>>,
    /// The character in the right half.
    pub right: Option<Arc<str>>,
    /// The character in the middle half. It overlaps both sides, so it is never on stage with them.
    pub center: Option<Arc<str>>,
    /// A picture that fills the whole character layer.
    pub overlap: Option<Arc<str>>,
}

/// The colour of an empty stage.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blank {
    /// At the start, and after every `…out` but `whiteout`.
    #[default]
    Black,
    /// After `whiteout`.
    White,
}

/// A change from one scene to the current [`StageState::scene`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTransition {
    /// How it looks.
    pub kind: TransitionKind,
    /// The scene at its start.
    pub from: StageScene,
}

/// The looks of a [`StageTransition`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransitionKind {
    /// An ordered dither.
    Dissolve,
    /// Wipe 1: every eighth row at each step.
    Blinds,
    /// Wipe 2: bands fill downward, each a step after the one above.
    Cascade,
    /// A linear blend.
    Fade,
    /// All white for a moment.
    Flash,
    /// The picture jolts up and down.
    Shake,
}

impl TransitionKind {
    /// How many distinct pictures it shows.
    pub fn steps(self) -> u32 {
        self.timing().0
    }

    /// How long the script waits for it.
    pub fn duration(self) -> Duration {
        let (steps, millis) = self.timing();
        Duration::from_millis(millis) * steps
    }

    fn timing(self) -> (u32, u64) {
        match self {
            Self::Dissolve | Self::Blinds => (8, 125),
            Self::Cascade => (22, 50),
            Self::Fade => (16, 62),
            Self::Flash => (2, 41),
            Self::Shake => (5, 41),
        }
    }
}

/// What a script's `system` command asks of the app.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SystemRequest {
    /// Open the load screen.
    Load,
    /// Ask whether to quit.
    Exit,
}

/// The kinds of file that a script can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MediaKind {
    /// For `load`.
    Picture,
    /// For `sound`.
    Sound,
    /// For `music`.
    Music,
}

impl fmt::Display for MediaKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Picture => "picture",
            Self::Sound => "sound",
            Self::Music => "music",
        })
    }
}

impl StageState {
    /// What is on screen.
    pub fn scene(&self) -> &StageScene {
        &self.scene
    }

    /// What the next `update` or `…in` will show.
    pub fn prepared(&self) -> &StageScene {
        &self.prepared
    }

    /// The music that is looping.
    pub fn music(&self) -> Option<&str> {
        self.music.as_deref()
    }

    /// Whether to offer saving and loading to the player: not after `mode system`.
    pub fn allows_saving(&self) -> bool {
        !self.system_mode
    }

    pub(crate) fn set_music(&mut self, music: Option<Arc<str>>) {
        self.music = music;
    }

    pub(crate) fn set_system_mode(&mut self, system_mode: bool) {
        self.system_mode = system_mode;
    }

    /// Puts a picture on a layer off screen, or clears the layer.
    pub(crate) fn prepare(&mut self, layer: Layer, picture: Option<Arc<str>>) {
        let scene = &mut self.prepared;
        match layer {
            Layer::BackgroundOnly => {}
            Layer::Left | Layer::Right => (scene.center, scene.overlap) = (None, None),
            Layer::Background | Layer::Center | Layer::Overlap => {
                *scene = StageScene {
                    background: scene.background.take(),
                    ..StageScene::default()
                };
            }
        }
        *match layer {
            Layer::Background | Layer::BackgroundOnly => &mut scene.background,
            Layer::Left => &mut scene.left,
            Layer::Right => &mut scene.right,
            Layer::Center => &mut scene.center,
            Layer::Overlap => &mut scene.overlap,
        } = picture;
    }

    /// Changes what is on screen, and returns the scene to start the transition from.
    pub(crate) fn reveal(&mut self, reveal: Reveal) -> StageScene {
        let empty = |blank| StageScene {
            blank,
            ..StageScene::default()
        };
        match reveal {
            Reveal::Changes | Reveal::Prepared => {
                mem::replace(&mut self.scene, self.prepared.clone())
            }
            Reveal::PreparedFrom(blank) => {
                self.scene = self.prepared.clone();
                empty(blank)
            }
            Reveal::Nothing(blank) => {
                self.prepared = StageScene::default();
                mem::replace(&mut self.scene, empty(blank))
            }
            Reveal::Same => self.scene.clone(),
        }
    }
}
