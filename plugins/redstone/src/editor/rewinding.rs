//! The editor's history and file go back and forth with the game, so that they always fit the circuit.
//! One with a [`Past`] keeps them as they are at its latest tick.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_tickwork_core::{Checksummer, EntityState, Restoration, SnapshotAppExt, Watch};

use super::{
    RedstoneEditor,
    files::{EditorFile, Opened},
    past::Past,
};
use crate::{Circuit, EditHistory};

pub(super) fn plugin(app: &mut App) {
    app.add_entity_state::<Undo>();
}

/// Every dimension has it, as an editor may come and go: `None` is an empty history.
struct Undo {
    history: Option<Arc<EditHistory>>,
    opened: Option<Arc<Opened>>,
    heap_size: usize,
}

fn history(world: &World, entity: Entity) -> Option<&Arc<EditHistory>> {
    Some(&world.get::<RedstoneEditor>(entity)?.history)
}

fn opened(world: &World, entity: Entity) -> Option<&Arc<Opened>> {
    world.get::<EditorFile>(entity)?.opened()
}

fn is_same<T>(one: Option<&Arc<T>>, other: Option<&Arc<T>>) -> bool {
    one.map(Arc::as_ptr) == other.map(Arc::as_ptr)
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
            && is_same(history(world, entity), self.history.as_ref())
            && is_same(opened(world, entity), self.opened.as_ref())
    }

    fn capture(world: &mut World, entity: Entity, _: Option<&Self>) -> Option<Self> {
        world.get::<Circuit>(entity)?;
        let history = history(world, entity).cloned();
        let heap_size = history.as_ref().map_or(0, |it| it.size_of_latest());
        Some(Self {
            history,
            opened: opened(world, entity).cloned(),
            heap_size,
        })
    }

    fn restore(&self, world: &mut World, entity: Entity, _: &Restoration) {
        if world.get::<Past>(entity).is_some() {
            return;
        }
        if let Some(mut editor) = world.get_mut::<RedstoneEditor>(entity) {
            editor.history = self.history.clone().unwrap_or_default();
        }
        if let Some(mut file) = world.get_mut::<EditorFile>(entity)
            && !is_same(file.opened(), self.opened.as_ref())
        {
            file.start_over(self.opened.clone());
        }
    }

    fn remove(_: &mut World, _: Entity) {}

    /// It is one player's own, and decides nothing.
    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        self.heap_size
    }
}
