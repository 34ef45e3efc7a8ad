//! Drawing circuits in 3D, and picking their blocks.
//!
//! Read `circuit_view.rs` first. `drawn.rs` decides which chunks to draw again, `chunks.rs` when,
//! `mesher.rs` turns a chunk into quads, and `layers.rs` puts those on entities. What each block looks
//! like is part of its definition, in `block/kinds/`.

pub(crate) mod atlas;
mod chunks;
mod circuit_view;
mod drawn;
pub(crate) mod highlight;
pub(crate) mod layers;
pub(crate) mod mesh;
mod mesher;
pub(crate) mod picking;
mod plugin;
mod queue;
mod slice;
pub(crate) mod still;

pub use self::{
    circuit_view::{BlockHit, CircuitView},
    picking::BlockClicked,
    slice::{ParseSliceError, Slice, SliceAxis, SliceMode},
};
pub(crate) use self::{
    circuit_view::{Look, center, corner},
    drawn::DrawnChunks,
    picking::is_in_sight,
    plugin::plugin,
};
