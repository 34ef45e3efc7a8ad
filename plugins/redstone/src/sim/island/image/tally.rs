//! The checksum of all nodes. It is a sum over positions, so it is the same whichever slot or island
//! a node has, and whether or not an idle block has one.

use std::{collections::BTreeMap, sync::Arc};

use bevy_tickwork_core::Checksum;

use crate::sim::{
    island::{Engine, record::Record},
    kept::{checksum_of, tree_size},
};

/// A torch's history has a bit for each game tick, so it means nothing after this many.
const HISTORY_TICKS: u64 = u64::BITS as u64;

#[derive(Debug, Default, Clone)]
pub(crate) struct Tally {
    lasting: Checksum,
    /// The histories of torches, by the tick from which they no longer count.
    fading: Arc<BTreeMap<u64, Checksum>>,
    now: u64,
}

impl Tally {
    pub fn advance_to(&mut self, now: u64) {
        self.now = now;
        if self.fading.keys().next().is_some_and(|&end| end <= now) {
            Arc::make_mut(&mut self.fading).retain(|&end, _| end > now);
        }
    }

    pub fn checksum(&self) -> Checksum {
        let mut total = self.lasting;
        for &part in self.fading.values() {
            total.add(part);
        }
        total
    }

    /// The bytes that it does not share with `earlier`.
    pub fn heap_size_beyond(&self, earlier: &Self) -> usize {
        let is_copy = !Arc::ptr_eq(&self.fading, &earlier.fading);
        usize::from(is_copy) * tree_size::<(u64, Checksum)>(self.fading.len())
    }

    pub(super) fn replace(&mut self, old: Option<Checksum>, new: Checksum) {
        self.lasting.subtract(old.unwrap_or_default());
        self.lasting.add(new);
    }

    /// Goes from the `old` records of some slots to the `new`, and returns whether any differ.
    pub(super) fn follow(
        &mut self,
        engine: &dyn Engine,
        mut old: impl Iterator<Item = Option<Record>>,
        new: impl Iterator<Item = Option<Record>>,
    ) -> bool {
        let mut has_changed = false;
        let mut compare = |old: Option<Record>, new: Option<Record>| {
            if old != new {
                has_changed = true;
                self.count(engine, old, Checksum::subtract);
                self.count(engine, new, Checksum::add);
            }
        };
        for new in new {
            compare(old.next().flatten(), new);
        }
        old.for_each(|old| compare(old, None));
        has_changed
    }

    fn count(
        &mut self,
        engine: &dyn Engine,
        record: Option<Record>,
        apply: impl Fn(&mut Checksum, Checksum),
    ) {
        let Some(Record {
            site,
            state,
            turn_offs,
        }) = record
        else {
            return;
        };
        let state = engine.used_state(state.without_unused(site.block));
        if state.to_bits() != 0 {
            apply(&mut self.lasting, checksum_of((site.pos, state.to_bits())));
        }
        let (latest, history) = turn_offs;
        let end = latest.saturating_add(HISTORY_TICKS);
        if history != 0 && end > self.now {
            let part = Arc::make_mut(&mut self.fading).entry(end).or_default();
            apply(part, checksum_of((site.pos, turn_offs)));
        }
    }
}
