//! The simulation. Each module uses only those above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | [`wiring`] | Which block powers which. |
//! | [`island`] | Components that are wired together, packed as nodes and edges. |
//! | [`edition`] | All that differs between Bedrock and Java, and the engine of each. |
//! | [`graph`] | The blocks and their islands, kept up to date through edits. |
//! | [`items`] | What containers hold, and the blocks that move it. |
//! | [`world`] | Java's plain engine, which runs what the graph cannot. |
//! | [`circuit`] | The public face: queued edits, pistons, events, snapshots and checkpoints. |

pub(crate) mod action;
pub(crate) mod circuit;
pub(crate) mod cost;
pub(crate) mod delay;
pub(crate) mod edition;
pub(crate) mod event;
pub(crate) mod falling;
mod graph;
mod grid;
mod ids;
mod island;
mod items;
mod java_delays;
pub(crate) mod kept;
mod marks;
mod memory;
pub(crate) mod moving;
pub(crate) mod shared_table;
pub(crate) mod wiring;
pub(crate) mod world;

/// Time stops here, far enough from overflow that a delay can be added to it.
pub(crate) const LAST_TICK: u64 = 1 << 62;
