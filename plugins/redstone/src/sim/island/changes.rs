//! Which nodes have changed, so that nobody has to visit the others.

use std::mem;

use crate::sim::ids::NodeId;

/// How many nodes share a flag that says that one of them may look different.
const NODES_PER_FLAG: usize = 32;

#[derive(Debug, Default, Clone)]
pub(crate) struct Changes {
    /// For a view: see [`flag_of`].
    flags: Vec<bool>,
    /// Nodes whose listeners are about to be told of a change.
    pub to_notify: Vec<NodeId>,
}

impl Changes {
    pub fn resize(&mut self, nodes: usize) {
        self.flags.resize(nodes.div_ceil(NODES_PER_FLAG), false);
    }

    /// Notes that a node may look different.
    #[inline]
    pub fn mark(&mut self, id: NodeId) {
        self.flags[flag_of(id)] = true;
    }

    /// Marks `first` and all nodes after it.
    pub fn mark_from(&mut self, first: NodeId) {
        self.flags[flag_of(first)..].fill(true);
    }

    /// Clears the marks, and gives those of so many `nodes` that had one or shared one.
    pub fn take_marked(&mut self, nodes: usize) -> impl Iterator<Item = NodeId> {
        self.flags
            .iter_mut()
            .enumerate()
            .filter_map(|(index, flag)| mem::take(flag).then_some(index * NODES_PER_FLAG))
            .flat_map(move |first| first..nodes.min(first + NODES_PER_FLAG))
            .map(NodeId::new)
    }

    #[inline(always)]
    pub fn flags_mut(&mut self) -> &mut [bool] {
        &mut self.flags
    }
}

/// The index of a node's flag.
#[inline(always)]
pub(crate) fn flag_of(id: NodeId) -> usize {
    id.index() / NODES_PER_FLAG
}
