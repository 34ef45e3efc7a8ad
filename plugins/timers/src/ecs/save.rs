//! Saving timers, and resuming them.
//!
//! [`state`] captures and restores timers and clocks. [`part`] does that for a saved game, which
//! finds the entities for it, and [`file`] does it for timers alone.

pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod part;
mod state;
