//! What an engine that schedules ticks has learnt of the order in which sources update targets.
//!
//! All of it follows from the blocks, and is learnt again when it is missed. So it is in no
//! snapshot or checksum, and can be dropped between any two changes. Lists grow as sources first
//! change, which keeps those of a busy part close together.

use std::ops::{Index, IndexMut, Range};

use super::{
    edge::{Edge, PowerChange},
    memo::Memo,
    plan::{Plan, Route},
    prefetch,
};
use crate::sim::ids::{NodeId, PlanId};

/// All is dropped when it takes more than this, and so much for each of the island's nodes.
const MAX_BYTES: usize = 256 << 10;
const MAX_BYTES_PER_NODE: usize = 2 << 10;

#[derive(Debug, Default, Clone)]
pub(crate) struct Routes {
    /// By node.
    routes: Vec<Route>,
    /// By node.
    plan_ids: Vec<PlanId>,
    plans: Vec<Plan>,
    /// Copies of the island's edges, which routes and plans put in order.
    edges: Vec<Edge>,
    pub memo: Memo,
    pub is_overgrown: bool,
}

impl Routes {
    /// The source's route, if it has every edge that a real change gets through.
    #[inline(always)]
    pub fn route(&self, source: NodeId, change: PowerChange) -> Option<&Route> {
        let route = self.routes.get(source.index())?;
        (change.bits() & !route.outputs == 0).then_some(route)
    }

    #[inline(always)]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// For putting a plan's edges in another order.
    pub fn edges_mut(&mut self, indices: Range<usize>) -> &mut [Edge] {
        &mut self.edges[indices]
    }

    #[inline]
    pub fn plan_of(&self, source: NodeId) -> Option<PlanId> {
        let id = self.plan_ids.get(source.index());
        id.copied().filter(|&id| id != PlanId::NONE)
    }

    /// Gives a source a plan, which is good for no change yet.
    pub fn add_plan(&mut self, source: NodeId, gates: &[Edge], devices: &[Edge]) -> PlanId {
        let id = PlanId::new(self.plans.len());
        *entry(&mut self.plan_ids, source, PlanId::NONE) = id;
        self.plans
            .push(Plan::new(self.edges.len(), gates.len(), devices.len()));
        for edges in [gates, gates, devices] {
            self.edges.extend_from_slice(edges);
        }
        id
    }

    /// Has a source's route follow its plan, which has been changed.
    pub fn adopt(&mut self, source: NodeId, id: PlanId) {
        *entry(&mut self.routes, source, Route::default()) = self[id].route();
    }

    pub fn plan_and_memo(&mut self, id: PlanId) -> (&mut Plan, &mut Memo) {
        (&mut self.plans[id.index()], &mut self.memo)
    }

    /// Drops what is known of a source whose edges or dust may have changed. Its memory stays in use
    /// until all is dropped.
    #[inline]
    pub fn forget(&mut self, source: NodeId) {
        if let Some(route) = self.routes.get_mut(source.index()) {
            *route = Route::default();
        }
        if let Some(id) = self.plan_ids.get_mut(source.index()) {
            *id = PlanId::NONE;
        }
    }

    pub fn forget_all(&mut self) {
        *self = Self::default();
    }

    /// Notes whether it takes too much memory for an island of so many `nodes`.
    pub fn weigh(&mut self, nodes: usize) {
        let bytes = size_of_val(&*self.plans) + size_of_val(&*self.edges) + self.memo.bytes();
        self.is_overgrown = bytes > MAX_BYTES + MAX_BYTES_PER_NODE * nodes;
    }

    pub(super) fn prefetch(&self) {
        prefetch(&self.routes, |route| route.len);
        prefetch(&self.edges, |edge| edge.defers_update);
        prefetch(&self.plan_ids, |id| id.index() as u8);
        prefetch(&self.plans, |plan| plan.outputs);
        self.memo.prefetch();
    }
}

/// A node's entry in a list that is only as long as it has had to be.
fn entry<T: Clone>(list: &mut Vec<T>, id: NodeId, filler: T) -> &mut T {
    if list.len() <= id.index() {
        list.resize(id.index() + 1, filler);
    }
    &mut list[id.index()]
}

impl Index<PlanId> for Routes {
    type Output = Plan;

    #[inline]
    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.index()]
    }
}

impl IndexMut<PlanId> for Routes {
    #[inline]
    fn index_mut(&mut self, id: PlanId) -> &mut Plan {
        &mut self.plans[id.index()]
    }
}
