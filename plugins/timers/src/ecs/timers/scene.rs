//! Carries [`Timers`] through one of Bevy's scenes.
//!
//! A `TimedEvent` does not know how far it has come, so the resource's copy in a scene holds that.
//! A scene writes its resources after its entities, when their timers have just started.

use std::any::TypeId;

use bevy::{
    ecs::{entity::EntityMapper, reflect::ReflectComponentFns},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Timers, clock_record::ClockRecords, progress::Progress};

/// These names are the file format.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone)]
#[reflect(opaque, Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneState {
    clocks: ClockRecords,
    /// In the order that they were started.
    timers: Vec<(Entity, Progress)>,
}

impl SceneState {
    fn of(timers: &Timers) -> Self {
        timers.scene.clone().unwrap_or_else(|| Self {
            clocks: ClockRecords::new(timers),
            timers: timers
                .in_start_order(|timer| !timer.is_done())
                .into_iter()
                .map(|timer| (timer.entity(), Progress::new(timer)))
                .collect(),
        })
    }
}

/// The copy that a scene takes.
pub(super) fn extract(timers: &Timers) -> Timers {
    Timers {
        timestep: timers.timestep,
        total_fired: timers.total_fired,
        scene: Some(SceneState::of(timers)),
        ..default()
    }
}

/// Has reflection merge a `Timers` into the app's own, which running timers and tweens depend on.
pub(crate) fn register(app: &mut App) {
    let functions = ReflectComponentFns {
        insert: |entity, value, _| write(entity, value, None),
        apply_or_insert_mapped: |entity, value, _, mapper, _| write(entity, value, Some(mapper)),
        apply: |mut entity, value| {
            if let Some(mut timers) = entity.get_mut::<Timers>() {
                merge(&mut timers, value, None);
            }
        },
        ..ReflectComponentFns::new::<Timers>()
    };
    let mut registry = app.world().resource::<AppTypeRegistry>().write();
    registry
        .get_mut(TypeId::of::<Timers>())
        .expect("the plugin should have registered `Timers`")
        .insert(ReflectComponent::new(functions));
}

fn write(
    entity: &mut EntityWorldMut,
    value: &dyn PartialReflect,
    mapper: Option<&mut dyn EntityMapper>,
) {
    if !entity.contains::<Timers>() {
        entity.insert(Timers::default());
    }
    if let Some(mut timers) = entity.get_mut::<Timers>() {
        merge(&mut timers, value, mapper);
    }
}

/// Without a `mapper` there is no telling which timers are meant, so only the clocks are set.
fn merge(timers: &mut Timers, value: &dyn PartialReflect, mapper: Option<&mut dyn EntityMapper>) {
    let scene = match value.try_downcast_ref() {
        Some(other) => Some(SceneState::of(other)),
        None => Timers::from_reflect(value).and_then(|other| other.scene),
    };
    let Some(scene) = scene else {
        return;
    };
    if scene.clocks.fit_in(timers) {
        scene.clocks.apply(timers);
    } else {
        error!("the clocks of a scene were left out: the app has too many");
    }
    if let Some(mapper) = mapper {
        for (entity, progress) in scene.timers {
            timers.restore(mapper.get_mapped(entity), progress);
        }
    }
}
