//! The picked block.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The picked block.
pub fn block_panel(InMut(_): InMut<Ui>) {}
