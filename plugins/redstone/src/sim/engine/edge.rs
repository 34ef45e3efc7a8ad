//! Edges, and the counts through which a node knows what they all carry without visiting them.

use std::array;

use crate::{Block, MAX_POWER, sim::wiring::Port};

/// In [`Edge::mute`]: the next edge has the same target, which is updated then.
pub(super) const MUTED: u8 = 0x40;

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
        let kind = match port {
            _ if is_analogue => ANALOGUE,
            Port::Main => PLAIN,
            Port::Side => DIGITAL,
        };
        Self {
            target,
            port,
            weights: kind + MAX_POWER - loss,
            mute: 0,
        }
    }

    /// Makes two edges between the same nodes update their target once, after both have changed.
    pub(super) fn pair_with(&mut self, next: &mut Self) {
        self.mute = MUTED;
        for edge in [self, next].into_iter().filter(|edge| edge.is_plain()) {
            edge.weights += DIGITAL;
        }
    }

    pub(super) fn loss(self) -> u8 {
        MAX_POWER - self.weights % DIGITAL
    }

    /// Whether it leads to the main port of a torch or repeater, and is not one of a pair.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.weights < DIGITAL
    }

    pub(super) fn is_analogue(self) -> bool {
        self.weights >= ANALOGUE
    }
}

/// A change of a source's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Swing {
    pub old: u8,
    pub new: u8,
}

impl Swing {
    pub fn new(old: u8, new: u8) -> Self {
        Self { old, new }
    }
}

/// Sixteen 4-bit counts of the edges that deliver each strength, strongest first. A change is one
/// addition, and the strongest signal is the lowest bit set. The count for strength 0 is always 1.
///
/// Edges that are not analogue all share the first count, which may carry into the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Counts(u64);

impl Default for Counts {
    fn default() -> Self {
        Self::NONE
    }
}

impl Counts {
    pub const NONE: Self = Self(one_edge_of(0));

    #[inline]
    pub fn receive(&mut self, edge: &Edge, swing: Swing) {
        let weight = |output: u8| WEIGHTS[usize::from(output)..][usize::from(edge.weights)];
        self.0 = (self.0.wrapping_add(weight(swing.new))).wrapping_sub(weight(swing.old));
    }

    /// For an edge that is not analogue. Returns whether power has just come or gone.
    #[inline]
    pub fn receive_digital(&mut self, edge: &Edge, swing: Swing) -> bool {
        let before = self.0 as u32;
        self.receive(edge, swing);
        before + self.0 as u32 == 1
    }

    /// Whether this edge, if it carries that output, is all that delivers anything.
    pub fn are_only(mut self, edge: Edge, output: u8) -> bool {
        self.receive(&edge, Swing::new(output, 0));
        self == Self::NONE
    }

    /// How far the strongest signal is below full strength.
    #[inline]
    pub fn weakness(self) -> usize {
        (self.0 | Self::NONE.0).trailing_zeros() as usize / 4
    }
}

/// For each strength, how many of the analogue edges into a port could deliver it at once.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Ceiling(u64);

impl Ceiling {
    /// Returns `false`, and is of no more use, if [`Counts`] could overflow with that edge.
    pub fn raise(&mut self, edge: Edge, source: Block) -> bool {
        let share = Self::share(edge, source);
        let full = (1..4).fold(self.0, |all, bit| all & self.0 >> bit);
        self.0 = self.0.wrapping_add(share);
        full & share == 0
    }

    pub fn lower(&mut self, edge: Edge, source: Block) {
        self.0 = self.0.wrapping_sub(Self::share(edge, source));
    }

    fn share(edge: Edge, source: Block) -> u64 {
        let strongest = usize::from(MAX_POWER - edge.loss());
        let weakest = match source {
            Block::Torch { .. } | Block::Repeater { .. } => strongest.max(1),
            _ => 1,
        };
        (weakest..=strongest).map(one_edge_of).sum()
    }
}

/// Takes over where [`Counts`] could overflow, and leaves them a 1 for each strength that arrives.
#[derive(Debug, Clone)]
pub(super) struct WideCounts([u16; 16]);

impl WideCounts {
    pub fn take_over(counts: &mut Counts) -> Self {
        let wide = array::from_fn(|strength| (counts.0 / one_edge_of(strength) % 16) as u16);
        let arriving = (0..16).filter(|&strength| wide[strength] > 0);
        counts.0 = arriving.map(one_edge_of).sum();
        Self(wide)
    }

    #[inline]
    pub fn receive(&mut self, edge: Edge, swing: Swing, counts: &mut Counts) {
        for (output, change) in [(swing.new, 1), (swing.old, -1)] {
            let strength = usize::from(output.saturating_sub(edge.loss())) % 16;
            let (count, bit) = (&mut self.0[strength], one_edge_of(strength));
            *count = count.wrapping_add_signed(change);
            counts.0 = counts.0 & !bit | (u64::from(*count > 0) * bit) | Counts::NONE.0;
        }
    }
}

/// What an edge that delivers `strength` adds to [`Counts`].
const fn one_edge_of(strength: usize) -> u64 {
    1 << (4 * (MAX_POWER as usize - strength))
}

// Where the weights of each kind of edge start.
const PLAIN: u8 = 0;
const DIGITAL: u8 = 32;
const ANALOGUE: u8 = 64;

/// Indexed by a source's output, plus 15, minus the loss; plus the kind of edge.
/// There is room for the sum of any two bytes, so that no bounds check is needed.
static WEIGHTS: [u64; 512] = {
    let mut weights = [0; 512];
    let mut strength = 1;
    while strength <= 15 {
        weights[15 + strength + PLAIN as usize] = one_edge_of(15);
        weights[15 + strength + DIGITAL as usize] = one_edge_of(15);
        weights[15 + strength + ANALOGUE as usize] = one_edge_of(strength);
        strength += 1;
    }
    weights
};
