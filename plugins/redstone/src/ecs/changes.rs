//! Tells the app what has changed in its circuits, by events and through its block entities.
//!
//! [`collect`] takes the changes out of the circuits, and calls on no code of the app's. The events
//! then wait in an [`Outbox`] until they are triggered.

mod frozen;
mod heard;
mod triggering;

use std::mem;

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashSet, prelude::*};
use bevy_tickwork_core::{Wake, WakeRequests};

use self::heard::Heard;
pub(crate) use self::{
    frozen::{FrozenOutbox, Rewound, tell_rewound},
    heard::Report,
    triggering::trigger,
};
use crate::{
    ChunkChanged, ChunkPos, Circuit,
    ecs::entities::{
        BlockQuery, EntityIndex, InventoryQuery, TrackedBlocks, write_back::WriteBack,
    },
    sim::kept::Kept,
};

/// What a dimension has still to tell the app, and what it has told.
#[derive(Component, Default)]
pub(crate) struct Outbox {
    /// Dimensions tell their events in order of spawning, which a query would not keep.
    pub rank: u64,
    pub reports: Vec<Report>,
    /// The reports were left over at the end of a tick. They are for the next one, whether or not
    /// a frame ends in between.
    pub waits_for_tick: bool,
    /// The circuit has been rewound apart from the game, and no event tells how it differs.
    pub was_rewound: bool,
    /// As it will be after the reports.
    pub heard: Kept<Heard>,
    /// Those that the dimension has had blocks in, all of which change if its circuit is replaced.
    chunks: HashSet<ChunkPos>,
}

impl Outbox {
    /// Starts over with a circuit that has replaced another, and has yet to tell `reports`. Returns
    /// what is to be told before those: how the two circuits differ.
    pub fn replace(
        &mut self,
        circuit: &mut Circuit,
        index: &EntityIndex,
        reports: Vec<Report>,
    ) -> Vec<Report> {
        circuit.mark_announced();
        let before = mem::replace(&mut *self.heard, Heard::of(circuit, index));
        let before = before.without(&self.reports);
        let after = Heard::clone(&self.heard).without(&reports);
        self.reports = reports;
        before.changes_to(&after, circuit, index)
    }

    fn add(&mut self, circuit: &mut Circuit, index: &EntityIndex, reports: Vec<Report>) {
        if mem::take(&mut self.was_rewound) || !circuit.is_announced() {
            let differences = self.replace(circuit, index, reports);
            self.reports.splice(..0, differences);
            self.waits_for_tick = false;
            return;
        }
        self.heard.follow_watched(circuit);
        for report in reports {
            self.heard.note(&report);
            self.reports.push(report);
            self.waits_for_tick = false;
        }
    }

    /// Has a new circuit report its chunks, and those of the one before.
    pub fn mark_all_changed(&mut self, circuit: &mut Circuit) {
        let chunks = circuit.chunks();
        circuit.mark_chunks(self.chunks.drain().chain(chunks));
    }
}

#[derive(Resource, Default)]
pub(crate) struct NextRank(u64);

impl NextRank {
    pub fn take(&mut self) -> u64 {
        self.0 += 1;
        self.0
    }
}

pub(crate) fn rank_dimension(
    added: On<Add, Outbox>,
    mut outboxes: Query<&mut Outbox, Allow<Disabled>>,
    mut next: ResMut<NextRank>,
) {
    if let Ok(mut outbox) = outboxes.get_mut(added.entity) {
        outbox.rank = next.take();
    }
}

pub(crate) fn collect(
    mut dimensions: Query<
        (Entity, &mut Circuit, &mut EntityIndex, &mut Outbox),
        (Changed<Circuit>, Allow<Disabled>),
    >,
    mut blocks: BlockQuery,
    mut inventories: InventoryQuery,
    mut tracked: ResMut<TrackedBlocks>,
    mut changed_chunks: MessageWriter<ChunkChanged>,
) {
    for (dimension, mut circuit, mut index, mut outbox) in &mut dimensions {
        let circuit = circuit.bypass_change_detection();
        // A save or a snapshot wires too, and would otherwise bring the effects forward.
        circuit.wire_pasted();
        let mut write_back = WriteBack {
            blocks: &mut blocks,
            inventories: &mut inventories,
            index: &mut index,
            tracked: &mut tracked,
            wreckage: default(),
        };
        let mut reports = Vec::new();
        for event in circuit.drain_events() {
            let entity = write_back.follow(&event);
            reports.push(Report { entity, event });
        }

        if !circuit.is_announced() {
            outbox.mark_all_changed(circuit);
            write_back.update_airborne(circuit);
        }
        for chunk in circuit.take_changed_chunks() {
            outbox.chunks.insert(chunk);
            write_back.update_chunk(circuit, chunk);
            changed_chunks.write(ChunkChanged { dimension, chunk });
        }
        outbox.add(circuit, &index, reports);
    }
}

pub(crate) fn keep_for_next_tick(mut outboxes: Query<&mut Outbox, Allow<Disabled>>) {
    for mut outbox in &mut outboxes {
        outbox.waits_for_tick = !outbox.reports.is_empty();
    }
}

pub(crate) fn trigger_in_tick(outboxes: Query<(Entity, &mut Outbox)>, mut commands: Commands) {
    trigger_all(&mut commands, outboxes);
}

pub(crate) fn trigger_in_frame(outboxes: Query<(Entity, &mut Outbox)>, mut commands: Commands) {
    let due = outboxes.into_iter().filter(|(_, it)| !it.waits_for_tick);
    trigger_all(&mut commands, due);
}

fn trigger_all<'a>(
    commands: &mut Commands,
    outboxes: impl IntoIterator<Item = (Entity, Mut<'a, Outbox>)>,
) {
    let outboxes = outboxes.into_iter();
    let mut outboxes: Vec<_> = outboxes.filter(|(_, it)| !it.reports.is_empty()).collect();
    outboxes.sort_unstable_by_key(|(_, outbox)| outbox.rank);
    for (dimension, mut outbox) in outboxes {
        trigger(commands, dimension, outbox.reports.drain(..));
    }
}

pub(crate) fn request_wake(outboxes: Query<&Outbox>, requests: Res<WakeRequests>) {
    if outboxes.iter().any(|outbox| !outbox.reports.is_empty()) {
        requests.request("redstone events", Wake::AfterTicks(1));
    }
}
