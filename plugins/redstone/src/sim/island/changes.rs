//! Which nodes have changed, so that nobody has to visit the others.

use std::ops::Range;

use crate::sim::{ids::NodeId, marks::Marks};

/// How many nodes share a mark, and are copied together by a checkpoint.
pub(super) const NODES_PER_PAGE: usize = 32;

#[derive(Debug, Default, Clone)]
pub(crate) struct Changes {
    /// The pages on which a node's own state may have changed. What reaches its inputs, and whether
    /// it waits for a turn, do not count.
    pub pages: Marks,
    /// Nodes whose listeners are about to be told of a change.
    pub to_notify: Vec<NodeId>,
}

impl Changes {
    pub fn grow(&mut self, nodes: usize) {
        self.pages.grow(nodes.div_ceil(NODES_PER_PAGE));
    }

    /// Notes that a node may have changed.
    #[inline]
    pub fn mark(&mut self, id: NodeId) {
        self.pages.mark(page_of(id));
    }

    pub fn mark_all(&mut self, nodes: Range<usize>) {
        for page in nodes.start / NODES_PER_PAGE..nodes.end.div_ceil(NODES_PER_PAGE) {
            self.pages.mark(page);
        }
    }
}

#[inline(always)]
pub(crate) fn page_of(id: NodeId) -> usize {
    id.index() / NODES_PER_PAGE
}

/// Those of so many `nodes` that are on a page.
pub(super) fn nodes_on(page: usize, nodes: usize) -> impl ExactSizeIterator<Item = NodeId> + Clone {
    let first = page * NODES_PER_PAGE;
    (first..nodes.min(first + NODES_PER_PAGE)).map(NodeId::new)
}
