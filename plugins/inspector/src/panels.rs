//! The built-in panels, one for each plugin.
//!
//! To add one, write a `plugin` function like that of `pacing.rs`, declare the module here and put
//! it in [`BUILT_IN`]. A panel uses only its plugin's public API. What it
//! remembers must follow the timeline, so keep an entity in `Chosen` and a history in a `TickLog`.

#[cfg(any(feature = "redstone", feature = "script", feature = "timers"))]
mod chosen;
#[cfg(feature = "pacing")]
mod pacing;
#[cfg(feature = "redstone")]
mod redstone;
#[cfg(feature = "script")]
mod script;
#[cfg(feature = "snake")]
mod snake;
#[cfg(any(feature = "redstone", feature = "timers"))]
mod tick_log;
#[cfg(feature = "timers")]
mod timers;

use bevy::prelude::*;

/// In the order of their tabs. Each adds its panel if the app has its plugin.
pub(crate) const BUILT_IN: &[fn(&mut App)] = &[
    #[cfg(feature = "timers")]
    timers::plugin,
    #[cfg(feature = "pacing")]
    pacing::plugin,
    #[cfg(feature = "snake")]
    snake::plugin,
    #[cfg(feature = "script")]
    script::plugin,
    #[cfg(feature = "redstone")]
    redstone::plugin,
];
