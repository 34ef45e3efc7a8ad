//! Joins timers and their clocks to the snapshots of a game.
//!
//! A snapshot holds the game [`clocks`], and each timer and tween on them that is not `Unsaved`. The
//! others are not of the game, and go on through a restore. [`marks`] notes firings on the timeline.

mod clocks;
mod marks;

use bevy::prelude::*;
use bevy_tickwork_core::{SnapshotAppExt, TimelineAppExt};

use self::clocks::ClocksSnapshot;
use super::timers::snapshot::TimerSnapshot;
use crate::TimerOf;

pub(super) fn plugin(app: &mut App) {
    app.add_global_state::<ClocksSnapshot>()
        .add_entity_state::<TimerSnapshot>()
        .add_relationship_state::<TimerOf>()
        .mark_event("Timers", marks::describe_firing);
}
