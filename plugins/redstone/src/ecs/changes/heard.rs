//! What the app has been told of a dimension's sinks and watched cells. When the circuit is
//! replaced, this is all that is left of the old one to compare with.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    Block, BlockPos, BlockState, Circuit, CircuitEvent, CircuitEventKind,
    ecs::entities::EntityIndex,
    sim::{kept::Keep, shared_table::SharedTable},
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

    fn entity(self) -> Option<Entity> {
        match self {
            Self::Entity(entity) => Some(entity),
            Self::Cell(_) => None,
        }
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Heard {
    /// Only those that have power.
    sinks: SharedTable<Listener, (BlockPos, BlockState)>,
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
        let heard = (state != BlockState::OFF).then_some((pos, state));
        self.sinks.set(Listener::new(entity, pos), heard);
    }

    pub fn forget(&mut self, entity: Entity) {
        self.sinks.set(Listener::Entity(entity), None);
    }

    /// The entities among the listeners, but for most of those that `other` has too.
    pub fn entities_beyond(&self, other: &Self) -> Vec<Entity> {
        let sinks = self.sinks.unshared_with(&other.sinks).into_iter();
        sinks
            .filter_map(|(listener, _)| listener.entity())
            .collect()
    }

    pub fn replace_entity(&mut self, former: Entity, new: Entity) {
        let heard = self.sinks.set(Listener::Entity(former), None);
        self.sinks.set(Listener::Entity(new), heard);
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
            let listener = Listener::new(index.get(pos), pos);
            after.sinks.get(listener).is_some()
        };

        for (listener, (pos, old)) in self.sinks.unshared_with(&after.sinks) {
            match listener {
                Listener::Entity(entity) if after.sinks.get(listener).is_none() => {
                    compare(Some(entity), pos, old, BlockState::OFF);
                }
                Listener::Cell(_) if !is_powered_sink(pos) => {
                    compare(None, pos, old, BlockState::OFF);
                }
                _ => {}
            }
        }
        for (listener, (pos, new)) in after.sinks.unshared_with(&self.sinks) {
            let old = self.sinks.get(listener).map_or(BlockState::OFF, |it| it.1);
            compare(listener.entity(), pos, old, new);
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
    fn size_of_clone(&self, earlier: Option<&Self>) -> usize {
        self.sinks.size_of_clone(earlier.map(|it| &it.sinks)) + self.watched.size_of_clone(None)
    }
}
