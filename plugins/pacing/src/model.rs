//! When frames are due, as plain Rust. Nothing here reads the time or waits: it is told the time.
//!
//! Start at [`pacer`], which plans each frame on a [`grid`] of deadlines.

pub(crate) mod grid;
pub(crate) mod pacer;
pub(crate) mod precision;
pub(crate) mod rate;
pub(crate) mod stats;
