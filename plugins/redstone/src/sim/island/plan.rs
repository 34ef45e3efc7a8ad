//! The order in which one source updates its targets.

use std::{hint::select_unpredictable, ops::Range};

use super::edge::PowerChange;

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
    /// One that is good for no change yet, with so many edges from the `first` on.
    pub(super) fn new(first: usize, gates: usize, devices: usize) -> Self {
        Self {
            first: first as u32,
            gates: gates as u16,
            devices: devices as u16,
            ..Self::default()
        }
    }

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
    pub(super) fn route(&self) -> Route {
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
    pub(super) len: u8,
    to_falling: u8,
    pub(super) outputs: u8,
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
