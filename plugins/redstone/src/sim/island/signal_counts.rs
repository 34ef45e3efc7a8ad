//! The counts through which a node knows what all edges into it carry, without visiting them.

use std::array;

use super::edge::{ANALOG, DIGITAL, Edge, PLAIN, PowerChange};
use crate::block::{Behavior, MAX_POWER};

/// Sixteen 4-bit counts of the edges that deliver each strength, strongest first. A change is one
/// addition, and the strongest signal is the lowest bit set. The count for strength 0 is always 1.
///
/// Edges that are not analog all share the first count, which may carry into the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SignalCounts(u64);

impl Default for SignalCounts {
    fn default() -> Self {
        Self::NONE
    }
}

impl SignalCounts {
    pub const NONE: Self = Self(one_edge_of(0));

    #[inline]
    pub fn receive(&mut self, edge: &Edge, change: PowerChange) {
        let weight = |output: u8| WEIGHTS[usize::from(output)..][usize::from(edge.weights)];
        self.0 = self
            .0
            .wrapping_add(weight(change.new))
            .wrapping_sub(weight(change.old));
    }

    /// For an edge that is not analog. Returns whether power has just come or gone.
    #[inline]
    pub fn receive_digital(&mut self, edge: &Edge, change: PowerChange) -> bool {
        let before = self.0 as u32;
        self.receive(edge, change);
        before + self.0 as u32 == 1
    }

    /// Whether this edge, if it carries that output, is all that delivers anything.
    pub fn are_only(mut self, edge: Edge, output: u8) -> bool {
        self.receive(&edge, PowerChange::new(output, 0));
        self == Self::NONE
    }

    /// The counts less one analog edge that delivers `strength`.
    #[inline]
    pub(super) fn without(self, strength: u8) -> Self {
        Self(self.0.wrapping_sub(one_edge_of(usize::from(strength % 16))))
    }

    /// How far the strongest signal is below full strength.
    #[inline]
    pub fn weakness(self) -> usize {
        (self.0 | Self::NONE.0).trailing_zeros() as usize / 4
    }
}

/// For each strength, how many of the analog edges into a port could deliver it at once.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct MaxCounts(u64);

impl MaxCounts {
    /// Returns `false`, and is of no more use, if [`SignalCounts`] could overflow with that edge.
    pub fn add(&mut self, edge: Edge, source: Behavior) -> bool {
        let share = Self::share(edge, source);
        let full = (1..4).fold(self.0, |all, bit| all & self.0 >> bit);
        self.0 = self.0.wrapping_add(share);
        full & share == 0
    }

    pub fn remove(&mut self, edge: Edge, source: Behavior) {
        self.0 = self.0.wrapping_sub(Self::share(edge, source));
    }

    fn share(edge: Edge, source: Behavior) -> u64 {
        let strongest = usize::from(MAX_POWER - edge.loss());
        let weakest = match source {
            Behavior::Torch | Behavior::Repeater => strongest.max(1),
            _ => 1,
        };
        (weakest..=strongest).map(one_edge_of).sum()
    }
}

/// Takes over where [`SignalCounts`] could overflow, and leaves them a 1 for each strength that
/// arrives.
#[derive(Debug, Clone)]
pub(super) struct WideCounts([u16; 16]);

impl WideCounts {
    pub fn take_over(counts: &mut SignalCounts) -> Self {
        let wide = array::from_fn(|strength| (counts.0 / one_edge_of(strength) % 16) as u16);
        let arriving = (0..16).filter(|&strength| wide[strength] > 0);
        counts.0 = arriving.map(one_edge_of).sum();
        Self(wide)
    }

    /// Whether more than one edge delivers `strength`.
    pub fn has_several(&self, strength: u8) -> bool {
        self.0[usize::from(strength)] > 1
    }

    #[inline]
    pub fn receive(&mut self, edge: Edge, change: PowerChange, counts: &mut SignalCounts) {
        for (output, step) in [(change.new, 1), (change.old, -1)] {
            let strength = usize::from(output.saturating_sub(edge.loss())) % 16;
            let (count, bit) = (&mut self.0[strength], one_edge_of(strength));
            *count = count.wrapping_add_signed(step);
            counts.0 = counts.0 & !bit | (u64::from(*count > 0) * bit) | SignalCounts::NONE.0;
        }
    }
}

/// What an edge that delivers `strength` adds to [`SignalCounts`].
const fn one_edge_of(strength: usize) -> u64 {
    1 << (4 * (MAX_POWER as usize - strength))
}

/// Indexed by a source's output, plus 15, minus the loss; plus the kind of edge.
/// There is room for the sum of any two bytes, so that no bounds check is needed.
static WEIGHTS: [u64; 512] = {
    let mut weights = [0; 512];
    let mut strength = 1;
    while strength <= 15 {
        weights[15 + strength + PLAIN as usize] = one_edge_of(15);
        weights[15 + strength + DIGITAL as usize] = one_edge_of(15);
        weights[15 + strength + ANALOG as usize] = one_edge_of(strength);
        strength += 1;
    }
    weights
};
