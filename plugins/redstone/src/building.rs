//! What building by hand needs: the list of blocks, a block in the hand, and how it comes to lie.

mod aim;
mod loose;
mod palette;
mod properties;
mod search;

pub use self::{
    aim::Aim,
    loose::LooseBlock,
    palette::{BlockPalette, PaletteGroup},
    properties::BlockProperty,
};
