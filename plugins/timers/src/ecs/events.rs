//! The events that timers and tweens trigger.

use bevy::prelude::*;

/// Triggered on the entity of a [`TimedEvent`](crate::TimedEvent) each time that it fires.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimerFired {
    /// The entity that has the [`TimedEvent`](crate::TimedEvent).
    pub entity: Entity,
    /// The periods counted so far, this firing's included: 1 on the first.
    pub count: u32,
    /// How many periods this firing stands for: 1, unless some were [missed](crate::MissedPeriods).
    pub periods: u32,
    /// Whether this is the last firing.
    pub is_last: bool,
}

/// Triggered on the entity of a [`Tween`](crate::Tween) when it has ended, with every value at its
/// end.
///
/// The tween is removed afterwards, unless an observer [rewinds](crate::Tween::seek) or replaces
/// it.
#[derive(EntityEvent, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct TweenFinished {
    /// The entity that has the [`Tween`](crate::Tween).
    pub entity: Entity,
    /// The entity that it moved.
    pub target: Entity,
}
