//! The named signals.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The named signals.
pub fn signals_panel(InMut(_): InMut<Ui>) {}
