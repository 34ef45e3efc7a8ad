//! What is not simulated.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// What is not simulated.
pub fn warnings_panel(InMut(_): InMut<Ui>) {}
