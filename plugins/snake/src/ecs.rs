//! The game in an app, without drawing or input.
//!
//! Start at [`session`], the current game. [`commands`] change it, the [`clock`] moves it on, and
//! [`events`] tell what happened. A new command is a variant and a match arm, both in [`commands`].

pub(crate) mod bots;
pub(crate) mod clock;
pub(crate) mod commands;
pub(crate) mod events;
pub(crate) mod plugin;
pub(crate) mod refusal;
mod saving;
pub(crate) mod scores;
mod serial;
pub(crate) mod session;
pub(crate) mod settings;
mod snapshot;
pub(crate) mod state;
