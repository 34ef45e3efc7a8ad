//! The breakpoints.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The breakpoints.
pub fn breakpoints_panel(InMut(_): InMut<Ui>) {}
