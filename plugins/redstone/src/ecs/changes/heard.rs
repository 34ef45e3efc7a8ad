//! What the app has been told of a dimension's sinks and watched cells. When the circuit is
//! replaced, this is all that is left of the old one to compare with.

use std::{collections::BTreeMap, mem};

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_tickwork_core::Checksum;

use crate::{
    Block, BlockPos, BlockState, Circuit, CircuitEvent, CircuitEventKind,
    ecs::entities::EntityIndex, sim::kept::Keep,
};

/// An event of a circuit, with the entity that its block had at the time.
#[derive(Debug, Clone)]
pub(crate) struct Report {
    pub entity: Option<Entity>,
    pub event: CircuitEvent,
}

/// A sink is followed by its entity, if it has one, as a piston or a load may move that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Listener {
    Entity(Entity),
    Cell(BlockPos),
}

impl Listener {
    fn new(entity: Option<Entity>, pos: BlockPos) -> Self {
        entity.map_or(Self::Cell(pos), Self::Entity)
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Heard {
    /// Only those that have power.
    sinks: HashMap<Listener, (BlockPos, BlockState)>,
    watched: BTreeMap<BlockPos, BlockState>,
}

impl Heard {
    /// What an app knows that has had all of the circuit's events.
    pub fn of(circuit: &Circuit, index: &EntityIndex) -> Self {
        let mut heard = Self::default();
        for (pos, state) in circuit.sinks() {
            heard.note_sink(index.get(pos), pos, state);
        }
        heard.follow_watched(circuit);
        heard
    }

    pub fn follow_watched(&mut self, circuit: &Circuit) {
        let watched = circuit.watched_states();
        if !watched
            .clone()
            .eq(self.watched.iter().map(|(&pos, &state)| (pos, state)))
        {
            self.watched = watched.collect();
        }
    }

    pub fn note_sink(&mut self, entity: Option<Entity>, pos: BlockPos, state: BlockState) {
        if state == BlockState::OFF {
            self.sinks.remove(&Listener::new(entity, pos));
        } else {
            self.sinks.insert(Listener::new(entity, pos), (pos, state));
        }
    }

    pub fn forget(&mut self, entity: Entity) {
        self.sinks.remove(&Listener::Entity(entity));
    }

    pub fn map_entities(&mut self, map: impl Fn(Entity) -> Entity) {
        let mapped = |listener| match listener {
            Listener::Entity(entity) => Listener::Entity(map(entity)),
            Listener::Cell(_) => listener,
        };
        let sinks = mem::take(&mut self.sinks).into_iter();
        self.sinks = sinks.map(|(it, heard)| (mapped(it), heard)).collect();
    }

    pub fn note(&mut self, report: &Report) {
        if let CircuitEventKind::PowerChanged { new, .. } = report.event.kind {
            self.set(report, new);
        }
    }

    /// Takes back the latest `reports`, which the app has not had.
    pub fn without(mut self, reports: &[Report]) -> Self {
        for report in reports.iter().rev() {
            if let CircuitEventKind::PowerChanged { old, .. } = report.event.kind {
                self.set(report, old);
            }
        }
        self
    }

    /// The reports that lead from this to `after`, which is of `circuit`, in order of position.
    pub fn changes_to(&self, after: &Self, circuit: &Circuit, index: &EntityIndex) -> Vec<Report> {
        let mut changes = Vec::new();
        let mut compare = |entity: Option<Entity>, pos, old, new| {
            if old != new {
                let (tick, kind) = (circuit.now(), CircuitEventKind::PowerChanged { old, new });
                let event = CircuitEvent { tick, pos, kind };
                changes.push(Report { entity, event });
            }
        };
        let is_powered_sink = |pos| {
            after
                .sinks
                .contains_key(&Listener::new(index.get(pos), pos))
        };

        for (listener, &(pos, old)) in &self.sinks {
            match *listener {
                Listener::Entity(entity) if !after.sinks.contains_key(listener) => {
                    compare(Some(entity), pos, old, BlockState::OFF);
                }
                Listener::Cell(_) if !is_powered_sink(pos) => {
                    compare(None, pos, old, BlockState::OFF);
                }
                _ => {}
            }
        }
        for (listener, &(pos, new)) in &after.sinks {
            let old = self.sinks.get(listener).map_or(BlockState::OFF, |it| it.1);
            let entity = match *listener {
                Listener::Entity(entity) => Some(entity),
                Listener::Cell(_) => None,
            };
            compare(entity, pos, old, new);
        }
        for (&pos, &old) in &self.watched {
            if !after.watched.contains_key(&pos) && circuit.block(pos) != Block::Sink {
                compare(index.get(pos), pos, old, circuit.get(pos).state);
            }
        }
        for (&pos, &new) in &after.watched {
            let old = self.watched.get(&pos).copied().unwrap_or_default();
            compare(index.get(pos), pos, old, new);
        }
        changes.sort_by_key(|report| report.event.pos);
        changes
    }

    fn set(&mut self, report: &Report, state: BlockState) {
        match self.watched.get_mut(&report.event.pos) {
            Some(watched) => *watched = state,
            None => self.note_sink(report.entity, report.event.pos, state),
        }
    }
}

impl Keep for Heard {
    /// It decides nothing that the circuit does not.
    fn checksum(&self) -> Checksum {
        Checksum::default()
    }

    fn heap_size(&self) -> usize {
        self.sinks.heap_size() + self.watched.heap_size()
    }
}
