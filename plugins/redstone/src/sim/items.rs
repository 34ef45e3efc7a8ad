//! What containers hold, and the hoppers, droppers, dispensers and crafters that move it.
//!
//! Both editions' engines use this. It calls nothing back: it reads cells through a closure, and
//! leaves [`Effect`]s for the engine to carry out, in order, before it is asked for anything else.
//!
//! Throughout, `now` is the number of the tick that is running or, between ticks, of the last.

mod agenda;
mod composter;
mod dispense;
mod from_below;
mod holder;
mod hopper;
mod image;
mod saved;
mod store;
mod transfer;

use std::{mem::discriminant, sync::Arc};

pub(crate) use self::{from_below::RoundFromBelow, image::ItemsImage, saved::SavedItems};
use self::{holder::Holder, store::Store};
use super::event::CircuitEventKind;
use crate::{
    block::{Block, BlockCell, BlockPos, ChunkPos, Rules, Storage},
    item::{Components, Contents, Inventory, ItemStack},
};

/// A holder's place in the [`Store`], for as long as it is there. It decides nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Id(u32);

/// What is left for the engine to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Bring a [`Block::Container`]'s level up to [`Items::reading`], and update comparators.
    ContentsChanged(BlockPos),
    /// Put this cell there, with all the usual updates.
    Write(BlockPos, BlockCell),
    /// Report this.
    Event(BlockPos, CircuitEventKind),
}

/// The contents of all containers, and which hoppers act when.
#[derive(Debug, Default, Clone)]
pub(crate) struct Items {
    store: Store,
    /// The latest image, kept to make the next one cheap.
    mirror: Option<ItemsImage>,
}

impl Items {
    /// Whether ticks will move no item until something else changes.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.store.is_settled()
    }

    /// To be called after every write or paste in which either cell has storage.
    ///
    /// A container keeps its contents while it stays one of the same sort, so this may be called
    /// twice for one write, and before or after [`put`](Self::put).
    pub fn block_changed(
        &mut self,
        pos: BlockPos,
        old: BlockCell,
        new: BlockCell,
        now: u64,
        effects: &mut Vec<Effect>,
    ) {
        let before = self.store.find(pos);
        let was_half_of = before.and_then(|id| self.store.other_half(id));
        if let Some(id) = before.filter(|&id| !self.store[id].suits(new)) {
            let broken = self.store.remove(id).into_broken(old);
            effects.extend(broken.map(|event| Effect::Event(pos, event)));
        }
        let id = self.admit(pos, new);
        let is_half_of = id.and_then(|id| self.store.other_half(id));
        let is_another = (old.block, old.tag, old.storage()) != (new.block, new.tag, new.storage());
        if let Some(id) = id {
            self.time_composter(id, new, now);
            if is_another && self.is_known(id) {
                effects.push(Effect::ContentsChanged(pos));
            }
        }
        if was_half_of != is_half_of {
            for half in was_half_of.into_iter().chain(is_half_of) {
                self.store.wake_around(half);
                effects.push(Effect::ContentsChanged(self.store.pos(half)));
            }
        }
    }

    /// What a comparator reads from the `cell` at `pos`, if it can read it.
    #[inline]
    pub fn reading(&self, pos: BlockPos, cell: BlockCell, rules: Rules) -> Option<u8> {
        let level = match cell.block {
            Block::Container { level, .. } => level,
            _ => cell.storage().map(|_| 0)?,
        };
        let id = cell.storage().and_then(|_| self.store.find(pos));
        let known = id.and_then(|id| self.known_reading(id, rules));
        Some(known.unwrap_or(level))
    }

    /// The slots at `pos`, unless nothing has been put into them or taken from them.
    pub fn inventory(&self, pos: BlockPos) -> Option<&Inventory> {
        let holder = &self.store[self.store.find(pos)?];
        holder.is_known.then_some(&holder.inventory)
    }

    /// A copy of what [`inventory`](Self::inventory) has, and all else that the container keeps.
    pub fn contents(&self, pos: BlockPos, now: u64) -> Option<Contents> {
        self.store[self.store.find(pos)?].contents(now)
    }

    /// Every container that has [contents](Self::contents), in no particular order.
    pub fn all_contents(&self, now: u64) -> impl Iterator<Item = (BlockPos, Contents)> {
        let holders = self.store.iter();
        holders.filter_map(move |(pos, holder)| Some((pos, holder.contents(now)?)))
    }

    /// Takes the container at `pos` away with nothing dropped, before its cell is overwritten.
    pub fn take(&mut self, pos: BlockPos, now: u64, effects: &mut Vec<Effect>) -> Option<Contents> {
        let id = self.store.find(pos)?;
        let other_half = self.store.other_half(id);
        let holder = self.store.remove(id);
        if let Some(other_half) = other_half {
            self.announce(other_half, effects);
        }
        holder.contents(now)
    }

    /// Replaces the contents of the `cell` at `pos`. What it has no slot for is left out.
    pub fn put(
        &mut self,
        pos: BlockPos,
        cell: BlockCell,
        contents: Contents,
        now: u64,
        effects: &mut Vec<Effect>,
    ) {
        self.block_changed(pos, cell, cell, now, effects);
        let id = self.store.find(pos);
        let Some(id) = id.filter(|&id| self.store[id].storage.usable_slots() > 0) else {
            return;
        };
        if self.store[id].hopper.is_some() {
            let cooldown = u64::from(contents.cooldown);
            self.store
                .cool_down(id, (cooldown > 0).then_some(now + cooldown));
        }
        self.store.holder_mut(id).fill(contents);
        self.announce(id, effects);
    }

    /// The chunks in which stacks may have changed since this was last called, in no particular order.
    pub fn take_changed_chunks(&mut self) -> impl Iterator<Item = ChunkPos> + use<> {
        self.store.take_unseen().into_iter()
    }

    /// Gives the `cell` a holder, or adjusts the one that it has, and wakes the hoppers there.
    fn admit(&mut self, pos: BlockPos, cell: BlockCell) -> Option<Id> {
        let storage = cell.storage()?;
        let output = match cell.block {
            Block::Hopper { output } => Some(output),
            _ => None,
        };
        let id = self.store.find(pos).unwrap_or_else(|| {
            let holder = Holder::new(storage, output, self.store.next_age());
            self.store.insert(pos, holder)
        });
        if (self.store[id].storage, self.store[id].output()) != (storage, output) {
            self.store.holder_mut(id).turn(storage, output);
        }
        self.store.wake_around(id);
        Some(id)
    }

    /// Whether the contents of the container, or of its other half, are known.
    fn is_known(&self, id: Id) -> bool {
        let mut halves = [id].into_iter().chain(self.store.other_half(id));
        halves.any(|half| self.store[half].is_known)
    }

    #[inline]
    fn known_reading(&self, id: Id, rules: Rules) -> Option<u8> {
        let (first, second) = self.store.halves(id);
        let holder = &self.store[first];
        let Some(second) = second.map(|id| &self.store[id]) else {
            return holder.is_known.then(|| holder.reading(rules));
        };
        let halves = [&holder.inventory, &second.inventory];
        (holder.is_known || second.is_known)
            .then(|| Inventory::fullness(halves, 2 * Inventory::CHEST, rules))
    }
}

impl Holder {
    fn suits(&self, cell: BlockCell) -> bool {
        cell.storage()
            .is_some_and(|it| discriminant(&it) == discriminant(&self.storage))
    }

    /// The event that tells what it leaves when its `cell` breaks, if that is anything.
    fn into_broken(self, cell: BlockCell) -> Option<CircuitEventKind> {
        let drops: Vec<_> = match self.storage {
            Storage::ShulkerBox if cell.storage() == Some(Storage::ShulkerBox) => {
                let components = Components {
                    contents: self.inventory,
                    ..Arc::unwrap_or_clone(self.shell.unwrap_or_default())
                };
                vec![ItemStack::from_parts(
                    cell.to_java(None).name(),
                    1,
                    components,
                )]
            }
            _ => self.inventory.iter().map(|it| it.1.clone()).collect(),
        };
        (!drops.is_empty()).then_some(CircuitEventKind::ContainerBroken { drops })
    }
}
