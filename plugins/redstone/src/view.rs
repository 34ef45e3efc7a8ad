//! Drawing circuits in 3D, and picking their blocks.
//!
//! Read `circuit_view.rs` first. `chunks.rs` decides which chunks to draw again, `mesher.rs` turns a
//! chunk into quads, and `layers.rs` puts those on entities. What each block looks like is part of
//! its definition, in `block/kinds/`.

pub(crate) mod atlas;
mod chunks;
mod circuit_view;
pub(crate) mod highlight;
pub(crate) mod layers;
pub(crate) mod mesh;
mod mesher;
mod picking;
mod plugin;

pub use self::{
    circuit_view::{BlockHit, CircuitView},
    picking::BlockClicked,
};
pub(crate) use self::{
    circuit_view::{center, corner},
    plugin::plugin,
};
