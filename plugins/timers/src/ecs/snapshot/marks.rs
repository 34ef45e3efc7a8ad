//! What the timeline says of a timer that has fired.

use bevy::prelude::*;
use bevy_tickwork_core::is_unsaved;

use crate::{ClockSource, TimedEvent, TimerFired, TimerOf, ecs::action::Action};

/// Calls the timer by its name, or else by what it does and to whom.
pub(super) fn describe_firing(fired: &TimerFired, world: &World) -> Option<String> {
    let event = world.get::<TimedEvent>(fired.entity)?;
    if event.clock().source() == ClockSource::Real || is_unsaved(world, fired.entity) {
        return None;
    }
    if let Some(name) = world.get::<Name>(fired.entity) {
        return Some(name.to_string());
    }

    let mut actions = event.options.iter().flat_map(|options| &options.actions);
    let label = actions.find_map(Action::label);
    let label = label.unwrap_or_else(|| "timer".to_owned());
    let owner = world.get::<TimerOf>(fired.entity);
    Some(match owner.and_then(|owner| world.get::<Name>(owner.0)) {
        Some(owner) => format!("{owner}: {label}"),
        None => label,
    })
}
