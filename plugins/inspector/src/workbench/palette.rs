//! All blocks.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// All blocks.
pub fn palette_panel(InMut(_): InMut<Ui>) {}
