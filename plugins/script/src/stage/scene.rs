//! The pictures on stage, by layer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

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

/// Where a picture goes in a [`StageScene`].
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

impl StageScene {
    /// Sets or clears a layer, and takes away the pictures that cannot be on stage with it.
    pub(super) fn set(&mut self, layer: Layer, picture: Option<Arc<str>>) {
        match layer {
            Layer::BackgroundOnly => {}
            Layer::Left | Layer::Right => {
                self.center = None;
                self.overlap = None;
            }
            Layer::Background | Layer::Center | Layer::Overlap => {
                *self = Self {
                    background: self.background.take(),
                    ..Self::default()
                };
            }
        }

        match layer {
            Layer::Background | Layer::BackgroundOnly => self.background = picture,
            Layer::Left => self.left = picture,
            Layer::Right => self.right = picture,
            Layer::Center => self.center = picture,
            Layer::Overlap => self.overlap = picture,
        }
    }
}
