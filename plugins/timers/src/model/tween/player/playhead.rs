//! How far a timeline has been played, for a snapshot that shares the timeline with others.

use std::hash::Hasher;

use bevy_tickwork_core::Checksummer;

use super::{Mode, Player};
use crate::model::tween::position::Position;

/// All of a [`Player`] but its timeline and its [`Start`](super::Start).
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Playhead {
    position: Position,
    pub(crate) applied: Position,
    next_event: Position,
    overstep: i64,
    speed: f64,
    mode: Mode,
    needs_replay: bool,
    has_jumped: bool,
    has_begun: bool,
}

impl Playhead {
    /// Leaves out what only tells which passes have seen it.
    pub(crate) fn checksum(&self, sum: &mut Checksummer) {
        sum.write_u128(self.position);
        sum.write_u128(self.next_event);
        sum.write_i64(self.overstep);
        sum.write_float(self.speed);
        sum.write_u8(self.mode as u8);
    }
}

impl<T, E> Player<T, E> {
    pub(crate) fn playhead(&self) -> Playhead {
        Playhead {
            position: self.position,
            applied: self.applied,
            next_event: self.next_event,
            overstep: self.overstep,
            speed: self.speed,
            mode: self.mode,
            needs_replay: self.needs_replay,
            has_jumped: self.has_jumped,
            has_begun: self.has_begun,
        }
    }

    pub(crate) fn set_playhead(&mut self, playhead: Playhead) {
        Playhead {
            position: self.position,
            applied: self.applied,
            next_event: self.next_event,
            overstep: self.overstep,
            speed: self.speed,
            mode: self.mode,
            needs_replay: self.needs_replay,
            has_jumped: self.has_jumped,
            has_begun: self.has_begun,
        } = playhead;
    }
}
