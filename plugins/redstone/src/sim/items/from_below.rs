//! Bedrock's order of hoppers, and which of them its engine has to look after.

use std::collections::BTreeSet;

use super::Items;
use crate::block::{BlockPos, Facing};

impl Items {
    /// Whether there is a hopper at `pos` that has a container to take from, or items and a
    /// container to give them to. Whatever makes this true also wakes it.
    pub fn may_have_work(&self, pos: BlockPos) -> bool {
        let store = &self.store;
        let hopper = store
            .find(pos)
            .and_then(|id| Some((id, store[id].output()?)));
        hopper.is_some_and(|(id, output)| {
            store.neighbor(id, Facing::Up).is_some()
                || !store[id].inventory.is_empty() && store.neighbor(id, output).is_some()
        })
    }

    /// All hoppers that [may have work](Self::may_have_work).
    pub fn working_hoppers(&self) -> BTreeSet<BlockPos> {
        let holders = self.store.iter().map(|(pos, _)| pos);
        holders.filter(|&pos| self.may_have_work(pos)).collect()
    }
}

/// The turns of one tick, from the lowest hopper up.
///
/// In the game a hopper lets those go first that drain it or its target, which is what sorters rely
/// on. Beyond that the order is random.
#[derive(Debug, Default)]
pub(crate) struct RoundFromBelow {
    /// By height.
    waiting: BTreeSet<(i32, BlockPos)>,
    latest: Option<(i32, BlockPos)>,
    /// Those that were woken when their turn had passed.
    too_late: Vec<BlockPos>,
}

impl RoundFromBelow {
    /// Like [`Items::next_hopper`].
    pub fn next(&mut self, items: &mut Items, now: u64) -> Option<BlockPos> {
        while let Some(pos) = items.next_hopper(now) {
            if Some((pos.y, pos)) > self.latest {
                self.waiting.insert((pos.y, pos));
            } else {
                self.too_late.push(pos);
            }
        }
        let store = &mut items.store;
        while let Some((_, pos)) = self.waiting.pop_first() {
            // One that has been given its first item in the meantime waits anew.
            let is_due = |id| store[id].due.is_none_or(|due| due <= now);
            if store.find(pos).is_some_and(is_due) {
                self.latest = Some((pos.y, pos));
                return Some(pos);
            }
        }
        for pos in self.too_late.drain(..) {
            if let Some(id) = store.find(pos) {
                store.cool_down(id, store[id].due);
            }
        }
        None
    }
}
