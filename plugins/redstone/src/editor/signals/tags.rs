//! The tags that show names and values in the scene.

use bevy::prelude::*;

use crate::{BlockPos, Circuit, CircuitView, Signal, Signals, view::center};

pub(in crate::editor) const INK: Color = Color::srgb_u8(0x12, 0x15, 0x1c);
pub(in crate::editor) const PAPER: Color = Color::srgba_u8(0xf2, 0xb4, 0x41, 0xf0);

/// No more are read in a frame.
const MOST_TAGS: usize = 128;
/// In characters.
const LONGEST_NAME: usize = 24;

/// The cell that each tag is over, and what it says, from the nearest to `eye`.
///
/// It is over the lowest bit that the view shows.
pub(in crate::editor) fn tags<'a>(
    signals: &'a Signals,
    circuit: &'a Circuit,
    view: &CircuitView,
    eye: Vec3,
) -> impl Iterator<Item = (BlockPos, String)> + use<'a> {
    let shown = |signal: &'a Signal| {
        let pos = signal.cells().iter().find(|&&pos| view.shows(pos))?;
        Some((*pos, signal))
    };
    let mut shown: Vec<_> = signals.values().filter_map(shown).collect();
    shown.sort_by_cached_key(|&(pos, _)| center(pos).distance_squared(eye) as u32);
    shown.into_iter().take(MOST_TAGS).map(|(pos, signal)| {
        let name: String = signal.name().chars().take(LONGEST_NAME).collect();
        let value = signal.format(signal.read(circuit));
        (pos, format!("{name} = {value}"))
    })
}
