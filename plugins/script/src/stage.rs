//! What is on stage, as data that can be saved and rolled back.
//!
//! Start at [`StageState`]. The commands that change it are in [`builtins`](crate::builtins), and
//! the view draws it.

mod media;
mod scene;
mod transition;

use std::{mem, sync::Arc};

use serde::{Deserialize, Serialize};

pub(crate) use self::scene::Layer;
pub use self::{
    media::MediaKind,
    scene::{Blank, StageScene},
    transition::{StageTransition, TransitionKind},
};

/// The pictures and music of a script. During a transition this is already the state at its end.
#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq, Eq)]
#[serde(default)]
pub struct StageState {
    scene: StageScene,
    prepared: StageScene,
    music: Option<Arc<str>>,
    system_mode: bool,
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
        self.prepared.set(layer, picture);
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
