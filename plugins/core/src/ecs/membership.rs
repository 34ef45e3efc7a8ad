//! Which entities and types belong to the game. Saves and snapshots follow the same rules.

pub(super) mod components;
pub(super) mod map_entities;
pub(super) mod roles;
pub(super) mod selector;
