//! What tweens keep of resources and assets, in a snapshot.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_tickwork_core::{Checksummer, GlobalState, Restoration};

use super::display;
use crate::{
    Tween,
    ecs::tween::{
        blend_state::{SharedBlendState, SharedEntry, SharedMoves},
        is_of_game,
        lens::SharedHolder,
        moved::MovedFields,
    },
};

/// Stands for the target of a field that has none.
const NO_TARGET: Entity = Entity::PLACEHOLDER;

/// With fewer holders than this, none is checked for having gone.
const MIN_HOLDERS_TO_PRUNE: usize = 64;

pub(crate) struct SharedSnapshot {
    /// With only the tweens of the game.
    entries: Vec<(SharedHolder, SharedEntry)>,
    moved: HashMap<SharedHolder, Arc<MovedFields>>,
    heap_size: usize,
}

impl GlobalState for SharedSnapshot {
    fn name() -> &'static str {
        "tweened resources and assets"
    }

    fn settle(world: &mut World) {
        display::take_off(world);
    }

    fn is_current(&self, world: &World) -> bool {
        let moves = world.resource::<SharedBlendState>().moves.as_ref();
        moves.is_some_and(|moves| moves.touched.is_empty())
    }

    fn capture(world: &mut World, _: Option<&Self>) -> Self {
        let mut moves = take_moves(world);
        let mut heap_size = 0;
        for holder in moves.touched.drain() {
            if let Some(fields) = moves.fields.get_mut(&holder) {
                Arc::make_mut(fields).read(world, NO_TARGET);
                heap_size += fields.heap_size();
            }
        }
        if moves.fields.len() > MIN_HOLDERS_TO_PRUNE.max(2 * moves.kept) {
            let mut is_there = |it: &MovedFields| it.clone().read(world, NO_TARGET);
            moves.fields.retain(|_, fields| is_there(fields));
            moves.kept = moves.fields.len();
        }
        let moved = moves.fields.clone();
        world.resource_mut::<SharedBlendState>().moves = Some(moves);

        let mut entries = Vec::new();
        for (&holder, entry) in &world.resource::<SharedBlendState>().entries {
            let mut entry = entry.clone();
            entry.tweens.retain(|&tween| is_of_game(world, tween));
            if !entry.tweens.is_empty() {
                heap_size += entry.accumulators.heap_size();
                entries.push((holder, entry));
            }
        }
        heap_size += size_of_val(&*entries) + moved.allocation_size();
        Self {
            entries,
            moved,
            heap_size,
        }
    }

    fn restore(&self, world: &mut World, restoration: &Restoration) {
        let mut moves = take_moves(world);
        let none = Arc::default();
        for (holder, wanted) in &self.moved {
            let present = moves.fields.remove(holder).unwrap_or_default();
            if !Arc::ptr_eq(&present, wanted) {
                present.change_to(wanted, world, NO_TARGET);
            }
        }
        for present in moves.fields.values() {
            present.change_to(&none, world, NO_TARGET);
        }
        moves.fields.clone_from(&self.moved);

        world.resource_scope(|world, mut shared: Mut<SharedBlendState>| {
            shared.moves = Some(moves);
            shared.entries.retain(|_, entry| {
                let is_for_show = |it| world.get::<Tween>(it).is_some() && !is_of_game(world, it);
                entry.tweens.retain(|&tween| is_for_show(tween));
                !entry.tweens.is_empty()
            });
            for (holder, saved) in &self.entries {
                let entry = shared.entries.entry(*holder).or_default();
                let tweens = saved.tweens.iter().map(|&tween| restoration.get(tween));
                entry.tweens.extend(tweens);
                entry.accumulators.clone_from(&saved.accumulators);
            }
        });
    }

    fn end_round(world: &mut World, _: &Restoration) {
        display::stay_at_tick(world);
    }

    fn resume(world: &mut World) {
        display::lay_on(world);
    }

    /// A resource counts if it is registered, and an asset never does.
    fn checksum(&self, _: &mut Checksummer) {}

    fn heap_size(&self) -> usize {
        self.heap_size
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.entries.iter().flat_map(|(_, entry)| &entry.tweens));
    }
}

fn take_moves(world: &mut World) -> SharedMoves {
    let moves = world.resource_mut::<SharedBlendState>().moves.take();
    moves.unwrap_or_default()
}

pub(super) fn set_tracking(world: &mut World, is_tracking: bool) {
    world.resource_mut::<SharedBlendState>().moves = is_tracking.then(default);
}
