//! The editor's history goes back and forth with the game, so that it always fits the circuit.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, SnapshotAppExt, Watch};

use super::{RedstoneEditor, history::History};
use crate::{BlockCatalog, Circuit};

pub(super) fn plugin(app: &mut App) {
    app.add_entity_state::<Undo>().add_observer(drop_held_block);
}

/// Every dimension has it, as an editor may come and go: `None` is an empty history.
struct Undo {
    history: Option<Arc<History>>,
    heap_size: usize,
}

fn history(world: &World, entity: Entity) -> Option<&Arc<History>> {
    Some(&world.get::<RedstoneEditor>(entity)?.history)
}

impl EntityState for Undo {
    fn name() -> &'static str {
        "redstone editor"
    }

    fn watch(watch: &mut Watch) {
        watch.insertions::<Circuit>().changes::<RedstoneEditor>();
    }

    fn is_current(&self, world: &World, entity: Entity) -> bool {
        world.entity(entity).contains::<Circuit>()
            && history(world, entity).map(Arc::as_ptr) == self.history.as_ref().map(Arc::as_ptr)
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        world.get::<Circuit>(entity)?;
        let history = history(world, entity).cloned();
        let heap_size = history.as_ref().map_or(0, |it| it.size_of_latest());
        Some(Self { history, heap_size })
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if let Some(mut editor) = world.get_mut::<RedstoneEditor>(entity) {
            editor.history = self.history.clone().unwrap_or_default();
        }
    }

    fn remove(_: &mut World, _: Entity) {}

    /// It is one player's own, and decides nothing.
    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        self.heap_size
    }
}

/// Its tag was given by the catalog before.
fn drop_held_block(replaced: On<Insert, BlockCatalog>, mut editors: Query<&mut RedstoneEditor>) {
    if let Ok(mut editor) = editors.get_mut(replaced.entity)
        && editor.held.is_some_and(|held| held.tag != 0)
    {
        (editor.held, editor.slot) = (None, None);
    }
}
