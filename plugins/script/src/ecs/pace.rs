//! What one run of the scripts is, which follows from their schedule.

use bevy::{
    app::{FixedMainScheduleOrder, MainScheduleOrder},
    ecs::schedule::InternedScheduleLabel,
    prelude::*,
};

/// How often scripts run.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Frames,
    FixedTicks,
    /// In a schedule of the app's own.
    CustomTicks,
    /// Several machines run the same ticks, so nothing local to one may decide what a script does.
    Rollback,
}

impl Pace {
    pub(super) fn of(schedule: InternedScheduleLabel, is_rollback: bool) -> Self {
        if is_rollback {
            Self::Rollback
        } else if FixedMainScheduleOrder::default().labels.contains(&schedule) {
            Self::FixedTicks
        } else if MainScheduleOrder::default().labels.contains(&schedule) {
            Self::Frames
        } else {
            Self::CustomTicks
        }
    }
}
