//! The `redstone` tab.

use bevy::prelude::*;

pub const CONTROLS: &str = "";

pub fn plugin(_app: &mut App) {}
