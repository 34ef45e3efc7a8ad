//! The plugin, its resources, and the loop of an app without a window.
//!
//! Start at [`frame_loop`], which is what happens at the two ends of every frame. [`clock`] has the
//! precise wait for a deadline, and [`waker`] the interruptible wait of an idle app.

pub(crate) mod assets;
pub(crate) mod clock;
#[cfg(any(all(unix, not(target_os = "horizon")), windows))]
mod ctrl_c;
mod delayed_commands;
pub(crate) mod diagnostics;
mod file_changes;
pub(crate) mod frame_loop;
mod game_time;
pub(crate) mod plugin;
mod runner;
pub(crate) mod settings;
pub(crate) mod stats;
pub(crate) mod waker;
