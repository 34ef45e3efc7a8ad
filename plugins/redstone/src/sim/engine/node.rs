//! The packed form of a component, and the tables that stand in for branching on its kind.

use super::edge::{Counts, Edge, Swing};
use crate::{ComparatorMode, MAX_POWER, sim::wiring::Port};

/// In [`Node::state`]: the node's output.
pub(super) const OUTPUT: u8 = 0x0f;
/// In [`Node::wanted`]: the node is a locked repeater.
pub(super) const LOCKED: u8 = 0x10;
/// In [`Node::state`]: the node has a tick scheduled.
pub(super) const PENDING: u8 = 0x20;

/// All that the tick loops need to know about a torch, repeater or comparator. Two share a cache
/// line.
#[derive(Debug, Default, Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node {
    /// By [`Port`].
    pub inputs: [Counts; 2],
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
        MAX_POWER - self.inputs[port as usize].weakness() as u8
    }

    /// The output that the inputs call for, perhaps with [`LOCKED`].
    #[inline]
    pub fn wanted(&self) -> u8 {
        let [main, side] = self.inputs.map(Counts::weakness);
        RESPONSES[usize::from(self.response.0) % RESPONSES.len()][main][side]
    }

    /// Changes what an edge into this node carries. Its counts must not be wide.
    #[inline]
    pub fn receive(&mut self, edge: &Edge, swing: Swing) {
        self.inputs[edge.port as usize].receive(edge, swing);
    }

    /// Java: marks the node as pending if its output is wrong and it is free to schedule a tick.
    #[inline]
    pub fn claim_tick(&mut self, mute: u8) -> bool {
        self.aim = self.wanted();
        // Being pending, locked or muted each sets a bit above the output.
        let needs_tick = (1..=OUTPUT).contains(&(self.aim ^ self.state | mute));
        self.state |= u8::from(needs_tick) * PENDING;
        needs_tick
    }

    /// Java: [`Self::receive`] and [`Self::claim_tick`] for a [plain](Edge::is_plain) edge, which
    /// can only turn the aim over. It is right for a special node too.
    #[inline]
    pub fn receive_plainly(&mut self, edge: &Edge, swing: Swing) -> bool {
        if !self.inputs[Port::Main as usize].receive_digital(edge, swing) {
            return false;
        }
        self.aim ^= OUTPUT;
        debug_assert_eq!(self.aim, self.wanted());
        let needs_tick = self.aim ^ self.state == OUTPUT;
        if needs_tick {
            self.state |= PENDING;
        }
        needs_tick
    }

    #[inline]
    pub fn edges(&self) -> std::ops::Range<usize> {
        let first = self.first_edge as usize;
        first..first + usize::from(self.edge_count)
    }
}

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

    pub fn is_analogue(self) -> bool {
        self.0 > Self::REPEATER.0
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
