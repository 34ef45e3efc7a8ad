//! An outbox as a snapshot holds it, and what the app is told when one is restored.

use std::{hash::Hash, mem};

use bevy::prelude::*;
use bevy_tickwork_core::Checksummer;

use super::{
    Outbox,
    heard::{Heard, Report},
    trigger,
};
use crate::{Circuit, ecs::entities::EntityIndex, sim::kept::Frozen};

pub(crate) struct FrozenOutbox {
    rank: u64,
    reports: Vec<Report>,
    waits_for_tick: bool,
    heard: Frozen<Heard>,
    heap_size: usize,
}

impl Outbox {
    pub fn freeze(&mut self) -> FrozenOutbox {
        let mut heap_size = size_of_val(&*self.reports);
        FrozenOutbox {
            rank: self.rank,
            reports: self.reports.clone(),
            waits_for_tick: self.waits_for_tick,
            heard: self.heard.freeze(&mut heap_size),
            heap_size,
        }
    }

    /// `present` leads from each entity that was captured to the one that stands for it now. Returns
    /// what the app has been told, if that may no longer be true.
    pub fn rewind(
        &mut self,
        frozen: &FrozenOutbox,
        present: impl Fn(Entity) -> Entity,
    ) -> Option<Heard> {
        let is_quiet = self.reports.is_empty() && frozen.reports.is_empty();
        let told = (!is_quiet || !self.heard.is(&frozen.heard)).then(|| self.told());
        self.rank = frozen.rank;
        self.reports.clone_from(&frozen.reports);
        for report in &mut self.reports {
            report.entity = report.entity.map(&present);
        }
        self.waits_for_tick = frozen.waits_for_tick;
        if !self.heard.is(&frozen.heard) {
            let captured = frozen.heard.entities_beyond(&self.heard);
            self.heard.rewind(&frozen.heard);
            for former in captured.into_iter().filter(|&it| present(it) != it) {
                self.heard.replace_entity(former, present(former));
            }
        }
        told
    }

    fn told(&self) -> Heard {
        Heard::clone(&self.heard).without(&self.reports)
    }
}

/// The dimensions that a restore has rewound, each with what the app had been told of it.
#[derive(Resource, Default)]
pub(crate) struct Rewound(pub Vec<(Entity, Heard)>);

/// Tells sinks and watched cells how they differ now, as a load does.
pub(crate) fn tell_rewound(world: &mut World) {
    for (dimension, before) in mem::take(&mut world.resource_mut::<Rewound>().0) {
        let entity = world.get_entity(dimension).ok();
        let parts = entity.and_then(|it| {
            it.get_components::<(&Circuit, &EntityIndex, &Outbox)>()
                .ok()
        });
        let Some((circuit, index, outbox)) = parts else {
            continue;
        };
        let mut reports = before.changes_to(&outbox.told(), circuit, index);
        reports.retain(|report| report.entity.is_none_or(|it| world.get_entity(it).is_ok()));
        trigger(&mut world.commands(), dimension, reports);
    }
    world.flush();
}

impl FrozenOutbox {
    /// What the app has heard is left out, as that follows from the circuit and the reports.
    pub fn checksum(&self, sum: &mut Checksummer) {
        for Report { entity, event } in &self.reports {
            (entity.is_some(), self.waits_for_tick).hash(sum);
            sum.write_serde(event);
        }
    }

    pub fn heap_size(&self) -> usize {
        self.heap_size
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.reports.iter().filter_map(|report| report.entity)
    }
}
