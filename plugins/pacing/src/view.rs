//! Pacing for an app with a window, whose loop winit runs.
//!
//! Start at [`plugin`]. A new reason for a window to stay awake is a system in [`activity`].

mod activity;
pub(crate) mod plugin;
mod windows;
