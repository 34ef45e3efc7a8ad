//! Composters, which hold no items: their level is in their cell.

use std::sync::LazyLock;

use super::{
    Effect, Id, Items,
    transfer::{Cells, Scene},
};
use crate::{
    block::{Block, BlockCell, Facing, Storage},
    item::ItemStack,
    sim::kept::checksum_of,
};

/// The level at which it takes no more.
const FULL: u8 = 7;
/// The level at which it has bone meal.
const RIPE: u8 = 8;
/// How many game ticks it takes from the one to the other.
const RIPENING: u64 = 20;

static BONE_MEAL: LazyLock<ItemStack> = LazyLock::new(|| ItemStack::new("bone_meal", 1));

impl Items {
    /// Starts or stops the ripening, if the `cell` of `id` is a composter.
    #[inline]
    pub(super) fn time_composter(&mut self, id: Id, cell: BlockCell, now: u64) {
        let holder = &self.store[id];
        let is_full = level_of(cell) == Some(FULL);
        if holder.storage == Storage::Composter && is_full != holder.due.is_some() {
            self.store.ripen_at(id, is_full.then_some(now + RIPENING));
        }
    }

    pub(super) fn composts(
        &self,
        item: &ItemStack,
        id: Id,
        face: Facing,
        scene: &mut Scene<impl Cells>,
    ) -> bool {
        face == Facing::Up
            && item.compost_chance() > 0
            && self.level(id, scene).is_some_and(|level| level < FULL)
    }

    pub(super) fn compost(&self, item: &ItemStack, id: Id, scene: &mut Scene<impl Cells>) {
        let roll = checksum_of((self.store.pos(id), scene.now)).0 % 100;
        if let Some(level) = self.level(id, scene)
            && (level == 0 || roll < item.compost_chance().into())
        {
            self.set_level(id, level + 1, scene);
        }
    }

    pub(super) fn ripen(&self, id: Id, scene: &mut Scene<impl Cells>) {
        if self.level(id, scene) == Some(FULL) {
            self.set_level(id, RIPE, scene);
        }
    }

    /// Has the `hopper` below take the bone meal, and returns whether it did.
    pub(super) fn harvest(&mut self, id: Id, hopper: Id, scene: &mut Scene<impl Cells>) -> bool {
        if self.level(id, scene) == Some(RIPE)
            && let Some(room) = self.room_for(&BONE_MEAL, hopper, Facing::Up, scene)
        {
            self.set_level(id, 0, scene);
            self.deliver(BONE_MEAL.clone(), room, scene);
            return true;
        }
        false
    }

    fn level(&self, id: Id, scene: &mut Scene<impl Cells>) -> Option<u8> {
        level_of((scene.cells)(self.store.pos(id)))
    }

    fn set_level(&self, id: Id, new: u8, scene: &mut Scene<impl Cells>) {
        let pos = self.store.pos(id);
        let mut cell = (scene.cells)(pos);
        if let Block::Container { level, .. } = &mut cell.block {
            *level = new;
            scene.effects.push(Effect::Write(pos, cell));
        }
    }
}

fn level_of(cell: BlockCell) -> Option<u8> {
    match cell.block {
        Block::Container { level, .. } => Some(level),
        _ => None,
    }
}
