//! Running and stepping.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) fn plugin(_: &mut App) {}

/// Running and stepping.
pub fn transport_bar(InMut(_): InMut<Ui>) {}
