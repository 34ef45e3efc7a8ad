//! The plugin: circuits and blocks as entities, with their clock and events.

pub(crate) mod block_components;
pub(crate) mod changes;
pub(crate) mod clock;
pub(crate) mod entities;
pub(crate) mod open_build;
pub(crate) mod plugin;
