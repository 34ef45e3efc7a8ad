//! Moving one item from a container into another.

use super::{Effect, Id, Items};
use crate::{
    block::{BlockCell, BlockPos, Facing, Rules, Storage},
    item::ItemStack,
};

/// How many game ticks a hopper waits after it has moved an item.
pub(super) const COOLDOWN: u64 = 8;

/// What a block that acts can see and do.
pub(super) struct Scene<'a, Cells> {
    pub now: u64,
    pub rules: Rules,
    pub cells: Cells,
    pub effects: &'a mut Vec<Effect>,
}

/// Reads a cell.
pub(crate) trait Cells: FnMut(BlockPos) -> BlockCell {}

impl<F: FnMut(BlockPos) -> BlockCell> Cells for F {}

/// Where an item can go.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub holder: Id,
    pub slot: u8,
}

impl Items {
    /// Where one `item` would go, that enters the container of `target` through `face`.
    #[inline]
    pub(super) fn room_for(
        &self,
        item: &ItemStack,
        target: Id,
        face: Facing,
        scene: &mut Scene<impl Cells>,
    ) -> Option<Room> {
        if self.store[target].storage == Storage::Composter {
            let (holder, slot) = (target, 0);
            return self
                .composts(item, target, face, scene)
                .then_some(Room { holder, slot });
        }
        let room_in = |holder| {
            let slot = self.store[holder].room_for(item, face, scene.rules)?;
            Some(Room { holder, slot })
        };
        let (first, second) = self.store.halves(target);
        room_in(first).or_else(|| room_in(second?))
    }

    /// Puts one `item` into the `room` that there is for it.
    #[inline]
    pub(super) fn deliver(&mut self, item: ItemStack, room: Room, scene: &mut Scene<impl Cells>) {
        let Room { holder: id, slot } = room;
        let holder = &self.store[id];
        if holder.storage == Storage::Composter {
            return self.compost(&item, id, scene);
        }
        // An empty hopper waits, so that an item does not run down a whole line in one tick. The
        // game counts 8 from before its turn in this tick, or 7 from after, and keeps a longer wait.
        if holder.hopper.is_some() && holder.inventory.is_empty() {
            let due = scene.now + COOLDOWN - 1;
            let longest = due + u64::from(self.store.has_had_turn(id));
            if holder.due.is_none_or(|it| it <= longest) {
                self.store.cool_down(id, Some(due));
            }
        }
        let starts_stack = self.store[id].inventory.get(slot).is_none();
        let holder = self.store.holder_mut(id);
        holder.inventory.add_one(slot, item);
        holder.note_use(slot);
        let first = self.store.halves(id).0;
        self.announce(if starts_stack { id } else { first }, scene.effects);
    }

    /// Takes one item out of a slot that has one, and leaves it to the caller to announce that.
    #[inline]
    pub(super) fn withdraw(&mut self, id: Id, slot: u8) -> ItemStack {
        let holder = self.store.holder_mut(id);
        holder.note_use(slot);
        let item = holder.inventory.take_one(slot);
        item.expect("a slot that was chosen should have a stack")
    }

    /// Tells hoppers and the engine that the contents of `id`, and then of its other half, changed.
    #[inline]
    pub(super) fn announce(&mut self, id: Id, effects: &mut Vec<Effect>) {
        for half in [id].into_iter().chain(self.store.other_half(id)) {
            self.store.wake_around(half);
            self.store.show(half);
            effects.push(Effect::ContentsChanged(self.store.pos(half)));
        }
    }
}
