//! What an engine that schedules ticks has learnt of the order in which sources update targets.
//!
//! All of it follows from the blocks, and is learnt again when it is missed. So it is in no
//! snapshot or checksum, and can be dropped between any two changes. Lists grow as sources first
//! change, which keeps those of a busy part close together.

use std::{
    hint::select_unpredictable,
    ops::{Index, IndexMut, Range},
};

use super::{
    edge::{Edge, PowerChange},
    memo::Memo,
    prefetch,
};
use crate::sim::ids::{NodeId, PlanId};

/// All is dropped when it takes more than this, and so much for each of the island's nodes.
const MAX_BYTES: usize = 256 << 10;
const MAX_BYTES_PER_NODE: usize = 2 << 10;

/// How far the order of a source's edges can be trusted.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// It always gives the game's result.
    #[default]
    Exact,
    /// It may not, and nobody has looked for one that does yet.
    Untried,
    /// The right order depends on the state of the circuit.
    Varies,
}

/// How one source updates its targets. Pairs of values are for a rise and for a fall.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Plan {
    /// Its edges: those to gates for a rise, the same for a fall, and then the others.
    first: u32,
    gates: u16,
    devices: u16,
    /// How many of the edges to gates an output of up to `outputs` gets through.
    pub reached: u16,
    /// The bits of all the outputs that it has been made for.
    pub outputs: u8,
    pub orders: [Order; 2],
    /// One of those gates can see a wrong output in passing.
    pub has_pairs: bool,
    /// One of them takes the slow path.
    pub has_slow_gates: bool,
    /// Where the memo has its sharers.
    pub(super) sharers: (u32, u32),
}

impl Plan {
    #[inline]
    pub fn order(&self, change: PowerChange) -> Order {
        self.orders[usize::from(change.is_fall())]
    }

    /// The indices of all edges to gates, in the order for a rise or a fall.
    #[inline]
    pub fn gates(&self, is_fall: bool) -> Range<usize> {
        let start = self.first as usize + usize::from(self.gates) * usize::from(is_fall);
        start..start + usize::from(self.gates)
    }

    /// The indices of the edges to gates that a change gets through.
    pub fn reached(&self, change: PowerChange) -> Range<usize> {
        let start = self.gates(change.is_fall()).start;
        start..start + usize::from(self.reached)
    }

    /// The indices of the edges that lead to anything but a gate.
    #[inline]
    pub fn devices(&self) -> Range<usize> {
        let start = self.gates(true).end;
        start..start + usize::from(self.devices)
    }

    /// The default route if it needs more than the inner loop can do.
    fn route(&self) -> Route {
        let (Ok(gates), false) = (u8::try_from(self.gates), self.has_slow_gates) else {
            return Route::default();
        };
        let limit = match self.orders {
            _ if self.devices > 0 => 0,
            [Order::Exact, Order::Exact] => u8::MAX,
            _ if self.has_pairs => 1,
            _ => 2,
        };
        Route {
            first: self.first,
            len: self.reached as u8,
            to_falling: gates,
            outputs: self.outputs,
            limit,
        }
    }
}

/// What the inner loop needs of a [`Plan`]. The default is good for no change.
#[derive(Debug, Default, Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Route {
    first: u32,
    len: u8,
    to_falling: u8,
    outputs: u8,
    /// If a change has gates claim fewer ticks than this, there is no more to do.
    pub limit: u8,
}

impl Route {
    #[inline(always)]
    pub fn indices(&self, change: PowerChange) -> Range<usize> {
        let offset = select_unpredictable(change.is_fall(), usize::from(self.to_falling), 0);
        let start = self.first as usize + offset;
        start..start + usize::from(self.len)
    }
}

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
        self.plans.push(Plan {
            first: self.edges.len() as u32,
            gates: gates.len() as u16,
            devices: devices.len() as u16,
            ..Plan::default()
        });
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
