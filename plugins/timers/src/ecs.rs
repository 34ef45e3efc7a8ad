//! The components, resources and systems that run timers and tweens in an app.
//!
//! Start at [`plugin`] for the order of a frame, and go on to [`timers`] or [`tween`]. Both run an
//! [`action`] when their moment comes.

pub(crate) mod action;
mod clock;
pub(crate) mod commands;
pub(crate) mod events;
mod holders;
pub(crate) mod plugin;
pub(crate) mod save;
mod snapshot;
pub(crate) mod timers;
pub(crate) mod tween;
