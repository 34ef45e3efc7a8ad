//! The simulation: a circuit of blocks, its wiring and the engine that runs it.

pub(crate) mod circuit;
pub(crate) mod engine;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod wiring;
