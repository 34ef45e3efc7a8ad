//! All holders at one moment, at a cost that follows what has changed since the last.

use std::sync::Arc;

use bevy_tickwork_core::{Checksum, allocation_of};

use super::{Items, holder::Holder};
use crate::{
    block::BlockPos,
    item::{Inventory, ItemStack},
    sim::{
        kept::{Keep, checksum_of},
        shared_table::SharedTable,
    },
};

/// What [`Items`] can be rewound to. A clone costs nothing.
#[derive(Debug, Default, Clone)]
pub(crate) struct ItemsImage {
    records: SharedTable<BlockPos, Arc<Record>>,
    checksum: Checksum,
}

#[derive(Debug, PartialEq)]
struct Record {
    holder: Holder,
    checksum: Checksum,
}

impl ItemsImage {
    /// It depends neither on who sleeps nor on the hoppers' ages beyond their order, and it is 0
    /// with no items and no hoppers.
    pub fn checksum(&self) -> Checksum {
        self.checksum
    }
}

impl Items {
    /// Adds what it allocates to `bytes`.
    pub fn capture(&mut self, bytes: &mut usize) -> ItemsImage {
        let earlier = self.mirror.take().unwrap_or_default();
        let mut image = earlier.clone();
        for pos in self.store.take_changed() {
            let holder = self.store.find(pos).map(|id| &self.store[id]);
            let found = holder.map(|holder| (holder, self.checksum_of(pos, holder)));
            if image.records.get(pos).map(|it| (&it.holder, it.checksum)) == found {
                continue;
            }
            let record = found.map(|(holder, checksum)| {
                let slots = holder.inventory.extent() * size_of::<Option<ItemStack>>();
                *bytes += allocation_of::<Record>() + slots;
                image.checksum.add(checksum);
                let holder = holder.clone();
                Arc::new(Record { holder, checksum })
            });
            if let Some(before) = image.records.set(pos, record) {
                image.checksum.subtract(before.checksum);
            }
        }
        *bytes += image.records.size_of_clone(Some(&earlier.records));
        self.mirror.insert(image).clone()
    }

    /// Becomes what it was at `image`.
    pub fn rewind(&mut self, image: &ItemsImage) {
        let current = self.capture(&mut 0).records;
        let differing = |one: &SharedTable<_, Arc<Record>>, other: &SharedTable<_, _>| {
            let mut records = one.unshared_with(other);
            records.retain(|(pos, it)| other.get(*pos).is_none_or(|other| !Arc::ptr_eq(it, other)));
            records
        };
        let stale = differing(&current, &image.records);
        let wanted = differing(&image.records, &current);
        // All go before any comes, as two hoppers cannot be of one age.
        for &(pos, _) in &stale {
            if let Some(id) = self.store.find(pos) {
                self.store.remove(id);
            }
        }
        for (pos, record) in &wanted {
            self.store.insert(*pos, record.holder.clone());
        }
        if !wanted.is_empty() {
            self.store.tidy_agenda();
        }
        self.store.take_changed();
        self.mirror = Some(image.clone());
    }

    /// Frees what makes the next capture cheap.
    pub fn release_mirror(&mut self) {
        self.mirror = None;
        self.store.stop_listing_changes();
    }

    fn checksum_of(&self, pos: BlockPos, holder: &Holder) -> Checksum {
        let follows = holder.hopper.map(|it| self.store.hopper_before(it.age));
        let extras = (holder.last_slot, &holder.shell, holder.due, follows);
        if holder.inventory == Inventory::default() && extras == (None, &None, None, None) {
            return Checksum::default();
        }
        checksum_of((pos, &holder.inventory, extras))
    }
}
