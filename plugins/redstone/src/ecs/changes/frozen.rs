//! An outbox as a snapshot holds it.

use std::hash::Hash;

use bevy::prelude::*;
use bevy_tickwork_core::Checksummer;

use super::{
    Outbox,
    heard::{Heard, Report},
};
use crate::sim::kept::Frozen;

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

    /// `present` leads from each entity that was captured to the one that stands for it now.
    pub fn rewind(&mut self, frozen: &FrozenOutbox, present: impl Fn(Entity) -> Entity) {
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
    }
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
