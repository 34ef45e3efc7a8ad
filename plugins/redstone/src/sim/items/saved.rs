//! The holders as a snapshot stores them.

use serde::{Deserialize, Serialize};

use super::{Items, holder::Holder};
use crate::block::{BlockPos, Storage};

/// Hoppers come last, oldest first, and all else before them in order of position.
#[derive(Serialize, Deserialize, Debug, Default, Clone, PartialEq, Eq)]
#[serde(transparent)]
pub(crate) struct SavedItems(Vec<(BlockPos, Holder)>);

impl SavedItems {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Items {
    pub fn save(&self) -> SavedItems {
        let holders = self.store.iter().map(|(pos, it)| (pos, it.clone()));
        let mut holders: Vec<_> = holders.collect();
        holders.sort_unstable_by_key(|(pos, holder)| (holder.hopper.map(|it| it.age), *pos));
        for hopper in holders.iter_mut().filter_map(|it| it.1.hopper.as_mut()) {
            hopper.age = 0;
        }
        SavedItems(holders)
    }

    /// What no circuit at tick `now` could hold is put right.
    pub fn restore(saved: &SavedItems, now: u64) -> Self {
        let mut items = Self::default();
        for (pos, saved) in &saved.0 {
            if items.store.find(*pos).is_some() {
                continue;
            }
            let output = saved.output().filter(|_| saved.storage == Storage::Hopper);
            let mut holder = Holder::new(saved.storage, output, items.store.next_age());
            let is_composter = saved.storage == Storage::Composter;
            if let Some(contents) = saved
                .contents(now)
                .filter(|_| saved.storage.usable_slots() > 0)
            {
                holder.fill(contents);
            }
            if output.is_some() || is_composter {
                holder.due = saved.due.map(|due| due.min(now + u64::from(u32::MAX)));
            }
            if let Some((hopper, saved)) = holder.hopper.as_mut().zip(saved.hopper) {
                hopper.is_asleep = saved.is_asleep && holder.due.is_none();
            }
            items.store.insert(*pos, holder);
        }
        items
    }
}
