//! No two systems that touch the same data may run in either order.

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
};
use bevy_tickwork::{HeadlessTickworkPlugins, prelude::*};

fn ambiguities(mut app: App) -> Vec<String> {
    app.finish();
    let world = app.world_mut();
    let mut schedules = world.remove_resource::<Schedules>().unwrap();
    // Bevy's own systems are unordered there, and we add none.
    schedules.remove(StateTransition);
    let faults = schedules.iter_mut().filter_map(|(label, schedule)| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        let error = schedule.initialize(world).err()?;
        Some(format!(
            "{label:?}: {}",
            error.to_string(schedule.graph(), world)
        ))
    });
    faults.collect()
}

#[test]
fn no_order_is_ambiguous() {
    let found = ambiguities(crate::app(HeadlessTickworkPlugins));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn an_unordered_system_is_found() {
    let mut app = crate::app(HeadlessTickworkPlugins);
    app.add_systems(FixedUpdate, |_: Query<&mut Circuit>| {});
    let found = ambiguities(app);
    assert!(found.iter().any(|fault| fault.starts_with("FixedUpdate")));
}
