//! The packed form of a component, and the tables that stand in for branching on its kind.

use crate::{ComparatorMode, MAX_POWER, wiring::Port};

/// In [`Node::state`]: the node's output.
pub(super) const OUTPUT: u8 = 0x0f;
/// In [`Node::state`]: the node has a tick scheduled.
pub(super) const PENDING: u8 = 0x10;
/// In [`Node::wanted`]: the node is a locked repeater.
pub(super) const LOCKED: u8 = 0x20;
/// In [`Edge::mute`]: the next edge has the same target, which is updated then.
pub(super) const MUTED: u8 = 0x40;

/// All that the tick loops need to know about a torch, repeater or comparator. Two share a cache
/// line.
#[derive(Debug, Default, Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node {
    /// For each [`Port`], sixteen 4-bit counts of the edges that deliver each strength. A change
    /// is one addition, and the strongest signal is the lowest bit set.
    pub inputs: [u64; 2],
    pub first_edge: u32,
    pub edge_count: u16,
    pub response: Response,
    pub state: u8,
    /// Java: [`Self::wanted`] as of the latest change to the inputs, so that a tick need not ask.
    pub aim: u8,
    /// All output bits for a repeater, and none for anything else.
    pub repeater_mask: u8,
    /// The node needs more than the tables can do, and its `Part` says what.
    pub is_special: bool,
    /// The delay and priority of the node's next tick.
    pub lane: u8,
    /// The bits of `lane` that flip with the output.
    pub lane_flip: u8,
    /// Bedrock: the output before the latest step, which is what dust shows.
    pub previous: u8,
    /// Bedrock: a repeater's recent inputs.
    pub samples: u8,
    /// Bedrock: the node takes part in the next step.
    pub is_due: bool,
}

impl Node {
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

    /// The strongest signal at a port. Where edges are not analogue, only whether it is 0 counts.
    #[inline]
    pub fn input(&self, port: Port) -> u8 {
        MAX_POWER - self.weakness(port) as u8
    }

    /// How far the strongest signal at a port is below full strength.
    #[inline]
    fn weakness(&self, port: Port) -> usize {
        (self.inputs[port as usize] | one_edge_of(0)).trailing_zeros() as usize / 4
    }

    /// The output that the inputs call for, perhaps with [`LOCKED`].
    #[inline]
    pub fn wanted(&self) -> u8 {
        let row = &RESPONSES[usize::from(self.response.0) % RESPONSES.len()];
        row[self.weakness(Port::Main)][self.weakness(Port::Side)]
    }

    /// [`Self::wanted`] for a torch or a repeater, which needs no table.
    #[inline]
    pub fn wanted_digital(&self) -> u8 {
        let [main, side] = self.inputs.map(|counts| u8::from(counts != 0));
        (main.wrapping_sub(1) & OUTPUT ^ self.repeater_mask) | (side * LOCKED)
    }

    /// Changes what an edge into this node carries. Its counts must not be wide.
    #[inline]
    pub fn receive(&mut self, edge: Edge, old: u8, new: u8) {
        let counts = &mut self.inputs[edge.port as usize];
        *counts = counts.wrapping_add(edge.delta(old, new));
    }

    /// Java: marks the node as pending if its output is wrong and it is free to schedule a tick.
    #[inline]
    pub fn claim_tick(&mut self, wanted: u8, mute: u8) -> bool {
        debug_assert_eq!(wanted, self.wanted());
        self.aim = wanted;
        // Being pending, locked or muted each sets a bit above the output.
        let needs_tick = (1..=OUTPUT).contains(&(self.aim ^ self.state | mute));
        self.state |= u8::from(needs_tick) * PENDING;
        needs_tick
    }

    #[inline]
    pub fn edges(&self) -> std::ops::Range<usize> {
        let first = self.first_edge as usize;
        first..first + usize::from(self.edge_count)
    }
}

/// A link from a source to one input of a node in the same island.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(super) target: u32,
    pub(super) port: Port,
    /// Where this edge's sixteen entries start in [`WEIGHTS`].
    weights: u8,
    pub(super) mute: u8,
}

impl Edge {
    /// An edge that is not analogue only tells its target whether anything arrives.
    pub(super) fn new(target: u32, port: Port, loss: u8, is_analogue: bool) -> Self {
        Self {
            target,
            port,
            weights: MAX_POWER - loss + if is_analogue { ANALOGUE } else { 0 },
            mute: 0,
        }
    }

    pub(super) fn loss(self) -> u8 {
        MAX_POWER - self.weights % ANALOGUE
    }

    pub(super) fn is_analogue(self) -> bool {
        self.weights >= ANALOGUE
    }

    /// What to add to the target's counts when the source goes from `old` to `new`.
    #[inline]
    pub(super) fn delta(self, old: u8, new: u8) -> u64 {
        let weight = |output: u8| WEIGHTS[usize::from(output) + usize::from(self.weights)];
        weight(new).wrapping_sub(weight(old))
    }
}

/// What an edge that delivers `strength` adds to [`Node::inputs`].
pub(super) const fn one_edge_of(strength: usize) -> u64 {
    1 << (4 * (MAX_POWER as usize - strength))
}

const ANALOGUE: u8 = 32;

/// Indexed by a source's output, plus 15, minus the loss; then [`ANALOGUE`] more, or not.
/// There is room for the sum of any two bytes, so that no bounds check is needed.
static WEIGHTS: [u64; 512] = {
    let mut weights = [0; 512];
    let mut strength = 1;
    while strength <= 15 {
        weights[15 + strength] = one_edge_of(15);
        weights[15 + strength + ANALOGUE as usize] = one_edge_of(strength);
        strength += 1;
    }
    weights
};

/// What a container does to a comparator's rear signal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    None,
    Replaces(u8),
    ReplacesUnlessFull(u8),
}

/// A function from a node's two inputs to its output: a row of [`RESPONSES`].
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) struct Response(u8);

impl Response {
    pub const TORCH: Self = Self(0);
    pub const REPEATER: Self = Self(1);

    /// Comparators have sixteen rows, one for each container level, for each mode and kind of
    /// reading.
    pub const fn comparator(mode: ComparatorMode, reading: Reading) -> Self {
        let (kind, level) = match reading {
            Reading::None => (1, 0),
            Reading::Replaces(level) => (2, level),
            Reading::ReplacesUnlessFull(level) => (3, level),
        };
        Self((mode as u8 * 3 + kind) << 4 | level & OUTPUT)
    }

    pub fn with_container_level(self, level: u8) -> Self {
        Self(self.0 & !OUTPUT | level)
    }

    const fn respond(self, main: u8, side: u8) -> u8 {
        let (group, level) = (self.0 >> 4, self.0 & OUTPUT);
        let on = if main > 0 { MAX_POWER } else { 0 };
        let rear = match group {
            2 | 5 => level,
            3 | 6 if main < MAX_POWER => level,
            _ => main,
        };
        match self {
            Self::TORCH => MAX_POWER - on,
            Self::REPEATER if side > 0 => LOCKED | on,
            Self::REPEATER => on,
            _ if side > rear => 0,
            _ if group > 3 => rear - side,
            _ => rear,
        }
    }
}

/// By response, and then by the weakness of the main and the side input.
static RESPONSES: [[[u8; 16]; 16]; 128] = {
    let mut table = [[[0; 16]; 16]; 128];
    let mut index = 0;
    while index < 128 * 256 {
        let (row, main, side) = (index / 256, index / 16 % 16, index % 16);
        table[row][main][side] =
            Response(row as u8).respond(MAX_POWER - main as u8, MAX_POWER - side as u8);
        index += 1;
    }
    table
};
