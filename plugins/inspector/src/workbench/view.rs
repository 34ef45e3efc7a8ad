//! What the viewport shows.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// What the viewport shows.
pub fn view_panel(InMut(_): InMut<Ui>) {}

/// What the viewport shows.
pub fn compass(InMut(_): InMut<Ui>) {}
