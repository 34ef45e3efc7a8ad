//! An island at one moment. It shares the pages that have not changed with the image before it.

mod agenda;
mod page;
mod rewind;
mod tally;

use std::sync::Arc;

use bevy_tickwork_core::{SharedMap, allocation_of};

pub(crate) use self::tally::Tally;
use self::{agenda::Agenda, page::Page};
use super::{
    Island,
    changes::{NODES_PER_PAGE, nodes_on},
    record::Record,
};
use crate::sim::{ids::NodeId, marks::Reader};

/// Each node is recorded in its slot, so that one who goes back finds the same islands.
#[derive(Debug, Default)]
pub(crate) struct IslandImage {
    pages: SharedMap<Page>,
    /// No page has a number as high.
    page_limit: usize,
    agenda: Agenda,
}

impl IslandImage {
    /// Visits each slot that is not the same in both, with what it holds before and after.
    pub fn diff(
        before: Option<&Self>,
        after: Option<&Self>,
        mut visit: impl FnMut(NodeId, Option<Record>, Option<Record>),
    ) {
        let none = SharedMap::default();
        let [before, after] = [before, after].map(|it| it.map_or(&none, |it| &it.pages));
        before.diff(after, |page, before, after| {
            let first = page as usize * NODES_PER_PAGE;
            for index in 0..NODES_PER_PAGE {
                let [old, new] = [before, after].map(|page| page?.record(index));
                if old != new {
                    visit(NodeId::new(first + index), old, new);
                }
            }
        });
    }
}

impl Island {
    /// Records the island, which was `earlier` when this was last called, and has `tally` follow.
    /// One that has no nodes has no image.
    pub fn capture(
        &mut self,
        earlier: Option<&Arc<IslandImage>>,
        tally: &mut Tally,
        bytes: &mut usize,
    ) -> Option<Arc<IslandImage>> {
        let slots = self.nodes.as_slice().len();
        let page_limit = slots.div_ceil(NODES_PER_PAGE);
        let mut pages = earlier.map(|it| it.pages.clone()).unwrap_or_default();
        let mut has_changed = false;
        let mut capture_page = |number: usize| {
            let records = nodes_on(number, slots).map(|id| self.nodes.record(id));
            let before = pages.get(number as u64).map(Arc::as_ref);
            if tally.follow(self.engine, Page::records(before), records.clone()) {
                let page = Page::new(records, before, bytes);
                pages.set(number as u64, page.map(Arc::new));
                has_changed = true;
            }
        };
        if let Some(earlier) = earlier {
            self.changes
                .pages
                .take(Reader::Checkpoint, &mut capture_page);
            (page_limit..earlier.page_limit).for_each(capture_page);
        } else {
            self.changes.pages.take(Reader::Checkpoint, |_| {});
            (0..page_limit).for_each(capture_page);
        }
        self.mark_writers();

        let agenda = Agenda::of(self);
        let earlier_agenda = earlier.map(|it| &it.agenda);
        tally.replace(earlier_agenda.map(Agenda::checksum), agenda.checksum());
        if self.nodes.len() == 0 {
            return None;
        }
        // An agenda counts from the present tick, so one with work in it is never shared.
        if !has_changed && agenda.is_empty() && earlier_agenda.is_some_and(Agenda::is_empty) {
            return earlier.cloned();
        }
        *bytes += allocation_of::<IslandImage>() + pages.take_allocated() + agenda.heap_size();
        Some(Arc::new(IslandImage {
            pages,
            page_limit,
            agenda,
        }))
    }
}
