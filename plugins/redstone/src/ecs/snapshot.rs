//! Redstone's part in the snapshots of a whole game: [`dimension`]s, their [`catalog`]s, and
//! [`block`] entities.

mod block;
mod catalog;
mod dimension;

use std::mem;

use bevy::prelude::*;
use bevy_tickwork_core::{
    Checksummer, GameRestored, GlobalState, Restoration, SnapshotAppExt, TimelineAppExt,
};

use self::{
    block::{BlockEntity, Position},
    catalog::Catalog,
    dimension::Dimension,
};
use super::{
    changes::{self, Rewound},
    edits,
    entities::{self, TrackedBlocks},
};
use crate::{Block, BlockState, InDimension, PowerChanged};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Rewound>()
        .add_global_state::<Queues>()
        .add_entity_state::<Dimension>()
        .add_entity_state::<Catalog>()
        .add_entity_state::<BlockEntity>()
        .add_entity_state::<Position>()
        .add_relationship_state::<InDimension>()
        .add_observer(place_adrift_blocks)
        .mark_event("Redstone", describe);
}

/// What waits to pass between block entities and circuits. It is always empty in a snapshot.
struct Queues;

impl GlobalState for Queues {
    fn name() -> &'static str {
        "redstone"
    }

    fn settle(world: &mut World) {
        edits::settle(world);
    }

    fn is_current(&self, _: &World) -> bool {
        true
    }

    fn capture(_: &mut World, _: Option<&Self>) -> Self {
        Self
    }

    fn restore(&self, _: &mut World, _: &Restoration) {}

    fn end_round(world: &mut World, restoration: &Restoration) {
        // A block that the restore has taken away is no edit of a circuit that it has restored.
        for entity in world.resource::<TrackedBlocks>().touched.clone() {
            if world.get::<Block>(entity).is_none() {
                entities::unplace_if(world, entity, |dimension| restoration.contains(dimension));
            }
        }
        changes::tell_rewound(world);
    }

    fn checksum(&self, _: &mut Checksummer) {}
}

fn place_adrift_blocks(_: On<GameRestored>, mut tracked: ResMut<TrackedBlocks>) {
    let adrift = mem::take(&mut tracked.adrift);
    tracked.touched.extend(adrift);
}

fn describe(changed: &PowerChanged, world: &World) -> Option<String> {
    let PowerChanged { pos, old, new, .. } = *changed;
    let change = match new {
        BlockState { power, .. } if power != old.power => format!("has power {power}"),
        BlockState { active, .. } if active != old.active => {
            format!("is {}", if active { "on" } else { "off" })
        }
        BlockState { locked, .. } => format!("is {}", if locked { "locked" } else { "unlocked" }),
    };
    let is_block = changed.entity != changed.dimension;
    Some(match world.get::<Name>(changed.entity) {
        Some(name) if is_block => format!("{name} {change}"),
        _ => format!("The block at {pos} {change}"),
    })
}
