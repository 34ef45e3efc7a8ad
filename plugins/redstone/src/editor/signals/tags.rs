//! The tags that show names and values in the scene.

use bevy::prelude::*;

use crate::{BlockPos, Circuit, CircuitView, Signal, Signals, view::center};

pub(in crate::editor) const INK: Color = Color::srgb_u8(0xe4, 0xff, 0xf8);
pub(in crate::editor) const PAPER: Color = Color::srgba_u8(0x12, 0x4a, 0x47, 0xf0);

/// No more are read in a frame.
const MOST_TAGS: usize = 128;
/// In characters.
const LONGEST_NAME: usize = 24;

/// The cells that each tag may be over, from the lowest bit, and what it says. The nearest to `eye`
/// comes first.
pub(in crate::editor) fn tags<'a>(
    signals: &'a Signals,
    circuit: &'a Circuit,
    view: &'a CircuitView,
    eye: Vec3,
) -> impl Iterator<Item = (Vec<BlockPos>, String)> + use<'a> {
    let distance = move |pos: BlockPos| center(pos).distance(eye);
    let shown = move |signal: &'a Signal| {
        signal
            .cells()
            .iter()
            .copied()
            .filter(move |&pos| view.shows(pos))
    };
    let signals = signals
        .values()
        .filter_map(|it| Some((shown(it).next()?, it)));
    let mut signals: Vec<_> = signals.collect();
    signals.sort_by_cached_key(|&(pos, _)| distance(pos) as u32);

    signals.into_iter().take(MOST_TAGS).map(move |(_, signal)| {
        let name: String = signal.name().chars().take(LONGEST_NAME).collect();
        let value = signal.format(signal.read(circuit));
        (shown(signal).collect(), format!("{name} = {value}"))
    })
}
