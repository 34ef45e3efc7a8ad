//! The selection.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// The selection.
pub fn selection_panel(InMut(_): InMut<Ui>) {}

/// The selection.
pub fn edit_menu(InMut(_): InMut<Ui>) {}
