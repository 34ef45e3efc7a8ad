//! The signals over time.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The signals over time.
pub fn waveforms_panel(InMut(_): InMut<Ui>) {}
