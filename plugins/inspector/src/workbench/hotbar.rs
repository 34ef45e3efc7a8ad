//! The nine blocks at hand.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The nine blocks at hand.
pub fn hotbar(InMut(_): InMut<Ui>) {}
