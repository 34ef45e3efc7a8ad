//! A dimension in a snapshot: its circuit, its clock, and what it has still to tell the app.

use std::hash::Hash;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_tickwork_core::{Checksummer, EntityState, GameTick, Restoration, Watch};

use crate::{
    BlockPos, Circuit, CircuitCheckpoint, MainDimension, OpenBuild, RedstoneClock,
    ecs::{
        changes::{FrozenOutbox, Outbox, Rewound},
        clock::Debugged,
        entities::{self, EntityIndex, TrackedBlocks, is_same_kind},
    },
};

/// The clock goes with the circuit, as every tick changes both.
pub(super) struct Dimension {
    circuit: Option<(CircuitCheckpoint, FrozenOutbox)>,
    clock: Option<RedstoneClock>,
    is_main: bool,
    /// A debugger keeps its clock through a restore, so that is no part of the game then.
    is_debugged: bool,
    /// An [`OpenBuild`] was yet to replace the circuit.
    awaits_build: bool,
}

/// Time passes for these without counting as a change. It is there while snapshots are taken.
#[derive(Resource)]
struct Running(QueryState<Entity, (With<Circuit>, Allow<Disabled>)>);

impl EntityState for Dimension {
    fn name() -> &'static str {
        "redstone circuit"
    }

    fn watch(watch: &mut Watch) {
        watch
            .insertions::<Circuit>()
            .insertions::<MainDimension>()
            .changes::<RedstoneClock>();
    }

    fn set_tracking(world: &mut World, is_tracking: bool) {
        if is_tracking {
            let running = Running(world.query_filtered());
            return world.insert_resource(running);
        }
        world.remove_resource::<Running>();
        let mut all = world.query_filtered::<(&mut Circuit, &mut Outbox), Allow<Disabled>>();
        for (mut circuit, mut outbox) in all.iter_mut(world) {
            circuit.bypass_change_detection().release_checkpoint();
            outbox.heard.release();
        }
    }

    fn drain_changes(world: &mut World, changed: &mut Vec<Entity>) {
        world.resource_scope(|world, mut running: Mut<Running>| {
            changed.extend(running.0.iter(world));
        });
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        let mut entity = world.entity_mut(entity);
        let circuit = entity.get_mut::<Circuit>();
        let circuit = circuit.map(|mut it| it.bypass_change_detection().checkpoint());
        let outbox = entity.get_mut::<Outbox>().map(|mut it| it.freeze());
        let state = Self {
            circuit: circuit.zip(outbox),
            clock: entity.get().cloned(),
            is_main: entity.contains::<MainDimension>(),
            is_debugged: entity.contains::<Debugged>(),
            awaits_build: entity.get().is_some_and(OpenBuild::is_awaited),
        };
        (state.circuit.is_some() || state.clock.is_some()).then_some(state)
    }

    fn restore(&self, world: &mut World, entity: Entity, restoration: &Restoration) {
        if let Some((checkpoint, outbox)) = &self.circuit {
            restore_circuit(world, entity, checkpoint, restoration);
            if let Some(mut present) = world.get_mut::<Outbox>(entity)
                && let Some(told) = present.rewind(outbox, |captured| restoration.get(captured))
            {
                world.resource_mut::<Rewound>().0.push((entity, told));
            }
        }
        let tick = world.resource::<GameTick>().get();
        let Ok(mut entity) = world.get_entity_mut(entity) else {
            return;
        };
        if let Some(mut open) = entity.get_mut::<OpenBuild>() {
            open.rewind(self.awaits_build.then_some(tick));
        }
        let is_debugged = entity.contains::<Debugged>();
        match (&self.clock, entity.get_mut::<RedstoneClock>()) {
            (_, Some(_)) if is_debugged => {}
            (Some(clock), Some(mut present)) => present.rewind(clock),
            (Some(clock), None) => _ = entity.insert(clock.clone()),
            (None, _) => _ = entity.remove::<RedstoneClock>(),
        }
        if self.circuit.is_none() {
            entity.remove::<Circuit>();
        }
        match (self.is_main, entity.contains::<MainDimension>()) {
            (true, false) => _ = entity.insert(MainDimension),
            (false, true) => _ = entity.remove::<MainDimension>(),
            _ => {}
        }
    }

    fn remove(world: &mut World, entity: Entity) {
        let mut entity = world.entity_mut(entity);
        entity.remove::<(Circuit, RedstoneClock, MainDimension)>();
    }

    fn checksum(&self, sum: &mut Checksummer) {
        self.is_main.hash(sum);
        if let Some((checkpoint, outbox)) = &self.circuit {
            (checkpoint.checksum(), checkpoint.awaits_level).hash(sum);
            outbox.checksum(sum);
        }
        if let Some(clock) = self.clock.as_ref().filter(|_| !self.is_debugged) {
            clock.checksum(sum);
        }
    }

    fn heap_size(&self) -> usize {
        let size = |(checkpoint, outbox): &(CircuitCheckpoint, FrozenOutbox)| {
            checkpoint.heap_size() + outbox.heap_size()
        };
        self.circuit.as_ref().map_or(0, size)
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(
            self.circuit
                .iter()
                .flat_map(|(_, outbox)| outbox.entities()),
        );
    }
}

/// Changes the circuit in place, so that nobody takes it for a new one.
fn restore_circuit(
    world: &mut World,
    dimension: Entity,
    checkpoint: &CircuitCheckpoint,
    restoration: &Restoration,
) {
    if world.get::<Circuit>(dimension).is_none() {
        world.entity_mut(dimension).insert(Circuit::default());
    }
    let Ok(mut entity) = world.get_entity_mut(dimension) else {
        return;
    };
    let parts = entity.get_components_mut::<(&mut Circuit, &EntityIndex, &mut Outbox)>();
    let Ok((mut circuit, index, mut outbox)) = parts else {
        return;
    };
    if !circuit.is_announced() {
        outbox.mark_all_changed(&mut circuit);
        circuit.mark_announced();
    }

    let mut outsiders = Vec::<(Entity, BlockPos)>::new();
    circuit.rewind_with(checkpoint, |pos| {
        let outsider = index.get(pos).filter(|&it| !restoration.contains(it));
        outsiders.extend(outsider.map(|entity| (entity, pos)));
    });
    for (entity, pos) in outsiders {
        let block = world.get::<Circuit>(dimension).map(|it| it.block(pos));
        let placed = world.resource::<TrackedBlocks>().placed.get(&entity);
        if !placed
            .zip(block)
            .is_some_and(|(it, block)| is_same_kind(it.block, block))
        {
            entities::set_adrift(world, entity);
        }
    }
}
