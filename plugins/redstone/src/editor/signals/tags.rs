//! The tags that show names and values in the scene.

use bevy::prelude::*;

use crate::{BlockPos, Circuit, CircuitView, Signal, Signals, view::center};

pub(in crate::editor) const INK: Color = Color::srgb_u8(0xe4, 0xff, 0xf8);
pub(in crate::editor) const PAPER: Color = Color::srgba_u8(0x12, 0x4a, 0x47, 0xf0);

/// About how far apart two tags must be, as a share of their distance from the eye.
const CLEARANCE: f32 = 0.09;
/// No more are read in a frame.
const MOST_TAGS: usize = 128;
/// In characters.
const LONGEST_NAME: usize = 24;

/// The cell that each tag is over, and what it says, from the nearest to `eye`.
///
/// It is over the lowest bit that the view shows and that is clear of the tags before it.
pub(in crate::editor) fn tags<'a>(
    signals: &'a Signals,
    circuit: &'a Circuit,
    view: &'a CircuitView,
    eye: Vec3,
) -> impl Iterator<Item = (BlockPos, String)> + use<'a> {
    let distance = move |pos: BlockPos| center(pos).distance(eye);
    let shown = |signal: &'a Signal| {
        signal
            .cells()
            .iter()
            .copied()
            .filter(|&pos| view.shows(pos))
    };
    let signals = signals
        .values()
        .filter_map(|it| Some((shown(it).next()?, it)));
    let mut signals: Vec<_> = signals.collect();
    signals.sort_by_cached_key(|&(pos, _)| distance(pos) as u32);

    let mut taken: Vec<Vec3> = Vec::new();
    signals
        .into_iter()
        .take(MOST_TAGS)
        .map(move |(lowest, signal)| {
            let is_clear = |&pos: &BlockPos| {
                let room = CLEARANCE * distance(pos);
                taken.iter().all(|it| it.distance(center(pos)) > room)
            };
            let pos = shown(signal).find(is_clear).unwrap_or(lowest);
            taken.push(center(pos));
            let name: String = signal.name().chars().take(LONGEST_NAME).collect();
            let value = signal.format(signal.read(circuit));
            (pos, format!("{name} = {value}"))
        })
}
