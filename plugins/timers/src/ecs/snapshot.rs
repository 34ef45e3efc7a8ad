//! Joins timers and tweens to the snapshots of a game.
//!
//! A snapshot holds the game [`clocks`], and each timer and tween on them that is not `Unsaved`. The
//! others are not of the game, and go on through a restore. [`marks`] notes firings on the timeline.

mod clocks;
mod marks;

use bevy::prelude::*;
use bevy_tickwork_core::{SnapshotAppExt, TimelineAppExt};

use self::clocks::ClocksSnapshot;
use super::{
    timers::snapshot::TimerSnapshot,
    tween::snapshot::{
        TweenSnapshot, display::TakenOff, shared::SharedSnapshot, target::TargetSnapshot,
    },
};
use crate::{TimerOf, TweenOf};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TakenOff>()
        .add_global_state::<ClocksSnapshot>()
        .add_global_state::<SharedSnapshot>()
        .add_entity_state::<TimerSnapshot>()
        .add_entity_state::<TweenSnapshot>()
        .add_entity_state::<TargetSnapshot>()
        .add_relationship_state::<TimerOf>()
        .add_relationship_state::<TweenOf>()
        .mark_event("Timers", marks::describe_firing);
}
