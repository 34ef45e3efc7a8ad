//! A hopper's turn: it pushes one item, and then pulls one.

use super::{
    Effect, Id, Items,
    transfer::{COOLDOWN, Cells, Room, Scene},
};
use crate::block::{BlockPos, Facing, Rules, Storage};

impl Items {
    /// The next hopper that may act in tick `now`, oldest first, after any composter that ripens.
    ///
    /// Once in each tick, call this until it returns `None`, and [run](Self::run_hopper) each.
    /// Hoppers that have nothing to do are left out.
    #[inline]
    pub fn next_hopper(&mut self, now: u64) -> Option<BlockPos> {
        let id = self.store.next_due(now)?;
        Some(self.store.pos(id))
    }

    /// Gives the block that [`next_hopper`](Self::next_hopper) has just named its turn.
    pub fn run_hopper(
        &mut self,
        pos: BlockPos,
        now: u64,
        rules: Rules,
        cells: impl Cells,
        effects: &mut Vec<Effect>,
    ) {
        let Some(id) = self.store.find(pos) else {
            return;
        };
        let scene = &mut Scene {
            now,
            rules,
            cells,
            effects,
        };
        let Some(output) = self.store[id].output() else {
            return self.ripen(id, scene);
        };
        let is_locked = (scene.cells)(pos).state.active;
        let has_pushed = !is_locked && self.push(id, output, scene);
        let has_pulled = !is_locked && self.pull(id, scene);
        if has_pushed || has_pulled {
            self.store.cool_down(id, Some(now + COOLDOWN));
        } else {
            self.store.sleep(id);
        }
        if has_pushed && !has_pulled {
            self.announce(id, scene.effects);
        }
    }

    #[inline]
    fn push(&mut self, id: Id, output: Facing, scene: &mut Scene<impl Cells>) -> bool {
        let Some(target) = self.store.neighbor(id, output) else {
            return false;
        };
        let found = self.store[id].inventory.iter().find_map(|(slot, stack)| {
            Some((
                slot,
                self.room_for(stack, target, output.opposite(), scene)?,
            ))
        });
        let Some((slot, room)) = found else {
            return false;
        };
        let item = self.withdraw(id, slot);
        self.deliver(item, room, scene);
        true
    }

    #[inline]
    fn pull(&mut self, id: Id, scene: &mut Scene<impl Cells>) -> bool {
        let Some(above) = self.store.neighbor(id, Facing::Up) else {
            return false;
        };
        if self.store[above].storage == Storage::Composter {
            return self.harvest(above, id, scene);
        }
        let offer_of = |source: Id| {
            self.store[source]
                .offers(scene.rules)
                .find_map(|(from, stack)| {
                    let slot = self.store[id].room_for(stack, Facing::Up, scene.rules)?;
                    Some((source, from, Room { holder: id, slot }))
                })
        };
        let (first, second) = self.store.halves(above);
        let Some((source, slot, room)) = offer_of(first).or_else(|| offer_of(second?)) else {
            return false;
        };
        // Comparators hear in the game's order, in which only a hopper tells of its loss afterwards.
        let item = self.withdraw(source, slot);
        if self.store[source].hopper.is_some() {
            self.deliver(item, room, scene);
            self.announce(source, scene.effects);
        } else {
            self.announce(source, scene.effects);
            self.deliver(item, room, scene);
        }
        true
    }
}
