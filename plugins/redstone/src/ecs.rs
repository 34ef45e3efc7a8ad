//! The plugin: circuits and blocks as entities, with their clock and events.
//!
//! Read `plugin.rs` first. In each tick `edits` queues the app's edits, `clock` runs the
//! circuits, and `changes` writes the results back and triggers `events`. `open_build` replaces a
//! circuit with one from a file, and `saving` with one from a saved game. `snapshot` rewinds it.
//!
//! A `type_path` attribute keeps the name that saved scenes know a type by.

mod build_loader;
pub(crate) mod changes;
pub(crate) mod clock;
pub(crate) mod dimension;
mod edits;
pub(crate) mod entities;
pub(crate) mod events;
pub(crate) mod inventory;
pub(crate) mod model_impls;
pub(crate) mod open_build;
pub(crate) mod plugin;
mod saving;
mod snapshot;
