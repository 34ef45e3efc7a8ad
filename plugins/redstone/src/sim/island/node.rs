//! The packed form of a component.

use super::{
    edge::{Edge, EdgeSpan, PowerChange},
    signal_counts::SignalCounts,
    tick_queue::TickDelay,
    truth_table::TruthTable,
};
use crate::{
    block::MAX_POWER,
    sim::{ids::EdgeId, wiring::Port},
};

/// In [`Node::state`]: the node's output.
pub(crate) const OUTPUT: u8 = 0x0f;
/// In [`Node::state`]: the node has a tick scheduled.
pub(crate) const PENDING: u8 = 0x20;
/// The [`Node::samples`] of a repeater whose input has long been on.
pub(crate) const STEADILY_ON: u8 = 0x1f;

/// All that the inner loops need to know about a gate. Two share a cache line.
#[derive(Debug, Default, Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Node {
    /// By [`Port`].
    pub inputs: [SignalCounts; 2],
    pub(super) first_edge: EdgeId,
    pub(super) edge_count: u16,
    pub table: TruthTable,
    pub state: u8,
    /// All output bits for a repeater, and none for anything else.
    pub repeater_mask: u8,
    /// The node needs more than the tables can do, and its `Details` say what.
    pub takes_slow_path: bool,
    /// The delay and priority of the node's next tick.
    pub next_tick: TickDelay,
    /// The bits of `next_tick` that flip with the output.
    pub next_tick_flip: TickDelay,
    /// For an engine that schedules ticks: [`Self::evaluate`] as of the latest change to the
    /// inputs, so that a tick need not ask.
    pub next_output: u8,
    /// For an engine that steps: the output before the latest step, which is what dust shows.
    pub previous_output: u8,
    /// For an engine that steps: a repeater's recent inputs.
    pub samples: u8,
    /// For an engine that steps: the node takes part in the next step.
    pub is_due: bool,
}

const _: () = assert!(size_of::<Node>() == 32);

impl Node {
    /// A node that has long had this output, and is yet to be configured.
    pub(super) fn new(output: u8) -> Self {
        Self {
            state: output,
            previous_output: output,
            samples: if output > 0 { STEADILY_ON } else { 0 },
            takes_slow_path: true,
            ..Self::default()
        }
    }

    #[inline]
    pub fn output(&self) -> u8 {
        self.state & OUTPUT
    }

    #[inline]
    pub fn set_output(&mut self, output: u8) {
        self.state = self.state & PENDING | output;
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        self.state & PENDING != 0
    }

    #[inline]
    pub fn set_pending(&mut self, is_pending: bool) {
        self.state = (self.state & !PENDING) | (u8::from(is_pending) * PENDING);
    }

    /// The strongest signal at a port. Where edges are not analog, only whether it is 0 counts.
    #[inline]
    pub fn input(&self, port: Port) -> u8 {
        MAX_POWER - self.inputs[port as usize].weakness() as u8
    }

    /// The output that the inputs call for, perhaps with [`LOCKED`](super::truth_table::LOCKED).
    #[inline]
    pub fn evaluate(&self) -> u8 {
        let [main, side] = self.inputs.map(SignalCounts::weakness);
        self.table.look_up(main, side)
    }

    /// Changes what an edge into this node carries. Its counts must not be wide.
    #[inline]
    pub fn receive(&mut self, edge: &Edge, change: PowerChange) {
        self.inputs[edge.port as usize].receive(edge, change);
    }

    #[inline]
    pub fn edges(&self) -> EdgeSpan {
        EdgeSpan {
            first: self.first_edge,
            len: self.edge_count,
        }
    }

    pub(super) fn set_edges(&mut self, span: EdgeSpan) {
        (self.first_edge, self.edge_count) = (span.first, span.len);
    }
}
