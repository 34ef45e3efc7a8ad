//! The shapes and colors of blocks, as quads. Turning those into meshes is up to the view.
//!
//! A block's [`Model`] paints boxes with a [`Brush`], so read `model/brush.rs` first.

mod brush;
mod paint;
mod shape;
mod sign;
mod skin;
mod tile;

use bevy::math::Vec3;

pub(super) use self::{
    brush::rect,
    paint::{COBBLESTONE, SLIME, WOOD},
};
pub(crate) use self::{
    brush::{Brush, PIXELS, Quad, Quads, side_corners},
    paint::Paint,
    skin::{Skin, item_paint},
    tile::Tile,
};
use super::{BlockState, Facing};

/// How a kind of block `D` is drawn.
pub(super) enum Model<D> {
    Invisible,
    /// A full cube, whose faces are left out where neighbours hide them.
    Cube(fn(BlockState) -> Paint),
    /// In the shape and color of its [`Skin`].
    Skin,
    /// By a function of its own.
    Custom(fn(&D, &mut Brush, Appearance)),
}

impl<D> Model<D> {
    pub(super) fn cube_paint(&self, state: BlockState, skin: Skin) -> Option<Paint> {
        match self {
            Self::Cube(paint) => Some(paint(state)),
            Self::Skin => skin.cube_paint(),
            Self::Invisible | Self::Custom(_) => None,
        }
    }

    pub(super) fn draw(&self, block: &D, brush: &mut Brush, appearance: Appearance) {
        match self {
            Self::Invisible => {}
            Self::Cube(paint) => brush.cuboid([0; 3], [16; 3], paint(appearance.state)),
            Self::Skin => appearance.skin.draw(brush),
            Self::Custom(draw) => draw(block, brush, appearance),
        }
    }
}

/// All that a model depends on, beside the block itself.
#[derive(Debug, Clone, Copy)]
pub(super) struct Appearance {
    pub state: BlockState,
    pub skin: Skin,
    pub detail: Detail,
}

/// How much of a model is worth drawing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Full,
    /// So far away that a block is a few pixels wide.
    Coarse,
}

/// The box that stands for a block within its cell, so that one can click past the small ones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Outline {
    pub min: Vec3,
    pub max: Vec3,
}

impl Outline {
    pub(crate) const FULL: Self = Self {
        min: Vec3::ZERO,
        max: Vec3::ONE,
    };

    /// A box `depth` thick against one side of the cell, `margin` short of the four around it.
    pub(super) fn against(side: Facing, depth: f32, margin: f32) -> Self {
        let towards = side.offset().as_vec3();
        let half_size = (0.5 - margin) * (1.0 - towards.abs()) + towards.abs() * depth / 2.0;
        let center = towards * (0.5 - depth / 2.0) + 0.5;
        Self {
            min: center - half_size,
            max: center + half_size,
        }
    }
}
