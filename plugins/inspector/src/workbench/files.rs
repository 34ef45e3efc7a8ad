//! Opening and saving.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// Opening and saving.
pub fn file_menu(InMut(_): InMut<Ui>) {}

/// Opening and saving.
pub fn file_dialogs(InMut(_): InMut<Ui>) {}
