//! The records of some neighbouring nodes, stored by how often their parts change.

use std::sync::Arc;

use bevy_tickwork_core::allocation_of;

use crate::sim::island::{
    changes::NODES_PER_PAGE,
    record::{NodeState, Record, Site},
};

#[derive(Debug)]
pub(super) struct Page {
    sites: Arc<[Option<Site>]>,
    states: [NodeState; NODES_PER_PAGE],
    /// Empty if no node has any.
    turn_offs: Box<[(u64, u64)]>,
}

impl Page {
    /// `None` if all slots are vacant. Adds what it takes beyond `earlier` to `bytes`.
    pub fn new(
        records: impl Iterator<Item = Option<Record>> + Clone,
        earlier: Option<&Self>,
        bytes: &mut usize,
    ) -> Option<Self> {
        records.clone().flatten().next()?;
        let sites = records.clone().map(|record| Some(record?.site));
        let sites = match earlier {
            Some(earlier) if sites.clone().eq(earlier.sites.iter().copied()) => {
                earlier.sites.clone()
            }
            _ => {
                let sites: Arc<[_]> = sites.collect();
                *bytes += allocation_of::<()>() + size_of_val(&*sites);
                sites
            }
        };

        let mut states = [NodeState::default(); NODES_PER_PAGE];
        let mut turn_offs = Vec::new();
        for (index, record) in records.enumerate() {
            let Some(record) = record else {
                continue;
            };
            states[index] = record.state;
            if record.turn_offs != (0, 0) {
                turn_offs.resize(sites.len(), (0, 0));
                turn_offs[index] = record.turn_offs;
            }
        }
        *bytes += allocation_of::<Self>() + size_of_val(&*turn_offs);
        Some(Self {
            sites,
            states,
            turn_offs: turn_offs.into(),
        })
    }

    #[inline]
    pub fn record(&self, index: usize) -> Option<Record> {
        Some(Record {
            site: (*self.sites.get(index)?)?,
            state: self.states[index],
            turn_offs: self.turn_offs.get(index).copied().unwrap_or_default(),
        })
    }

    pub fn records(page: Option<&Self>) -> impl Iterator<Item = Option<Record>> {
        let len = page.map_or(0, |page| page.sites.len());
        (0..len).map(move |index| page?.record(index))
    }
}
