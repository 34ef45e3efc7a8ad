//! The stored form of how far a timeline has been played. These names are the file format.

use serde::{Deserialize, Serialize};

use super::{Mode, Player};
use crate::model::{
    clock::clamp_speed,
    is_default,
    tween::{position::ENDLESS, stored::StoredPosition, timeline::Timeline},
};

/// All of a [`Player`] but its timeline and its [`Start`](super::Start), which belongs to one world.
///
/// After the position comes how far the frame was ahead of it, as the values saved beside it are.
#[derive(Serialize, Deserialize, Debug)]
pub(crate) struct PlayerRecord(
    StoredPosition,
    i64,
    #[serde(default, skip_serializing_if = "is_default")] Details,
);

#[derive(Serialize, Deserialize, Debug, Default, PartialEq)]
struct Details {
    /// Left out if the values are up to date.
    #[serde(default, skip_serializing_if = "is_default")]
    applied: Option<StoredPosition>,
    #[serde(default, skip_serializing_if = "is_default")]
    next_event: Option<StoredPosition>,
    #[serde(default, skip_serializing_if = "is_default")]
    speed: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    mode: Mode,
    #[serde(default, skip_serializing_if = "is_default")]
    needs_replay: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    has_jumped: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_new: bool,
}

impl<T, E: Clone> Player<T, E> {
    pub(crate) fn to_record(&self) -> PlayerRecord {
        let unless = |position, usual| (position != usual).then_some(StoredPosition(position));
        let details = Details {
            applied: unless(self.applied, self.desired()),
            next_event: unless(self.next_event, ENDLESS),
            speed: Some(self.speed).filter(|&speed| speed != 1.0),
            mode: self.mode,
            needs_replay: self.needs_replay,
            has_jumped: self.has_jumped,
            is_new: !self.has_begun,
        };
        PlayerRecord(StoredPosition(self.position), self.overstep, details)
    }

    /// Each number is brought within what a player can hold.
    pub(crate) fn from_record(timeline: Timeline<T, E>, record: &PlayerRecord) -> Self {
        let PlayerRecord(position, overstep, details) = record;
        let mut player = Self {
            timeline,
            position: position.0,
            applied: 0,
            next_event: details.next_event.map_or(ENDLESS, |event| event.0.max(1)),
            overstep: (*overstep).max(0),
            speed: details.speed.map_or(1.0, clamp_speed),
            mode: details.mode,
            needs_replay: details.needs_replay,
            has_jumped: details.has_jumped,
            has_begun: !details.is_new,
            start: None,
        };
        player.applied = match details.applied {
            Some(applied) => applied.0.min(player.timeline.length()),
            None => player.desired(),
        };
        player
    }
}
