//! Tests through the public API.

mod adv;
#[cfg(feature = "cli")]
mod cli;
mod corpus;
mod diagnostics;
mod edits;
mod game;
mod markup;
mod peer;
mod reader;
mod robustness;
mod runner;
mod saves;
#[cfg(feature = "view")]
mod stage;
mod story_slots;
mod translation;
mod yarn;
