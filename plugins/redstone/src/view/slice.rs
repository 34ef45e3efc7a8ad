//! A cut through a circuit, and what it leaves to be seen.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use bevy::prelude::*;
use thiserror::Error;

use crate::{BlockPos, ChunkPos};

/// The layers that a [`CircuitView`](crate::CircuitView) draws, and that can be clicked.
///
/// It reads an axis, a layer and a mode in any order: `y 3`, `x from -2`, `only z=7`. Only the layer
/// is needed.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
#[reflect(Default)]
pub struct Slice {
    /// The axis along which layers are counted.
    pub axis: SliceAxis,
    /// Which side of the layer is kept.
    pub mode: SliceMode,
    /// The coordinate of the layer at the cut, which is always kept.
    pub layer: i32,
}

/// The axis across which a [`Slice`] cuts.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum SliceAxis {
    /// From west to east.
    X,
    /// From the bottom to the top.
    #[default]
    Y,
    /// From north to south.
    Z,
}

/// What a [`Slice`] keeps.
#[derive(Reflect, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum SliceMode {
    /// Its layer, and all with lower coordinates.
    #[default]
    UpTo,
    /// Its layer alone.
    Only,
    /// Its layer, and all with higher coordinates.
    From,
}

/// Why some text is not a [`Slice`].
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("{0}. Write a slice as `y 3`, `x from -2` or `z only 7`.")]
pub struct ParseSliceError(String);

impl SliceAxis {
    /// The layer that `pos` is in.
    pub fn layer_of(self, pos: BlockPos) -> i32 {
        IVec3::from(pos)[self as usize]
    }
}

impl Slice {
    /// All layers up to the height `y`.
    pub fn up_to(y: i32) -> Self {
        Self {
            layer: y,
            ..default()
        }
    }

    /// Whether it keeps the cell at `pos`.
    pub fn contains(self, pos: BlockPos) -> bool {
        self.layers().contains(&self.axis.layer_of(pos))
    }

    /// The same, moved as little as it takes to keep the cell at `pos`.
    #[must_use]
    pub(crate) fn moved_to_show(self, pos: BlockPos) -> Self {
        if self.contains(pos) {
            return self;
        }
        let layer = self.axis.layer_of(pos);
        Self { layer, ..self }
    }

    fn layers(self) -> RangeInclusive<i32> {
        match self.mode {
            SliceMode::UpTo => i32::MIN..=self.layer,
            SliceMode::Only => self.layer..=self.layer,
            SliceMode::From => self.layer..=i32::MAX,
        }
    }

    /// The corners of what `slice` keeps of a chunk and of the cells that touch it. A chunk looks the
    /// same under two slices if this is.
    pub(super) fn kept_around(slice: Option<Self>, chunk: ChunkPos) -> Option<[IVec3; 2]> {
        let origin = IVec3::from(chunk.origin());
        let mut low = origin.saturating_sub(IVec3::ONE);
        let mut high = origin.saturating_add(IVec3::splat(ChunkPos::SIZE));
        if let Some(slice) = slice {
            let (axis, layers) = (slice.axis as usize, slice.layers());
            low[axis] = low[axis].max(*layers.start());
            high[axis] = high[axis].min(*layers.end());
        }
        low.cmple(high).all().then_some([low, high])
    }
}

/// Such as `Up to y = 3`.
impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = match self.mode {
            SliceMode::UpTo => "Up to",
            SliceMode::Only => "Only",
            SliceMode::From => "From",
        };
        let axis = ['x', 'y', 'z'][self.axis as usize];
        write!(f, "{mode} {axis} = {}", self.layer)
    }
}

impl FromStr for Slice {
    type Err = ParseSliceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut axis, mut mode, mut layer) = (None, None, None);
        let text = text.to_lowercase();
        let words = text.split(|it: char| it.is_whitespace() || "=,".contains(it));
        for word in words.filter(|word| !matches!(*word, "" | "to")) {
            let is_second = match word {
                "x" => axis.replace(SliceAxis::X).is_some(),
                "y" => axis.replace(SliceAxis::Y).is_some(),
                "z" => axis.replace(SliceAxis::Z).is_some(),
                "up" | "upto" | "below" => mode.replace(SliceMode::UpTo).is_some(),
                "only" => mode.replace(SliceMode::Only).is_some(),
                "from" | "above" => mode.replace(SliceMode::From).is_some(),
                _ => {
                    let unknown =
                        |_| ParseSliceError(format!("`{word}` is no axis, mode or layer"));
                    layer.replace(word.parse().map_err(unknown)?).is_some()
                }
            };
            if is_second {
                return Err(ParseSliceError(format!("`{word}` is one too many")));
            }
        }
        Ok(Self {
            axis: axis.unwrap_or_default(),
            mode: mode.unwrap_or_default(),
            layer: layer.ok_or_else(|| ParseSliceError("The layer is missing".into()))?,
        })
    }
}
