//! Counts deadlines in a checksum by the time that they have left, without visiting those that wait.
//!
//! Each has a weight, and the sum of `weight * (deadline - now)` over a clock is the sum of
//! `weight * deadline`, less `now` times the sum of the weights.

use smallvec::SmallVec;

use crate::Checksum;

/// A point in time on a clock that a [`GlobalState`](crate::GlobalState) keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClockReading {
    /// Tells the clock from the others in this app.
    pub clock: u32,
    /// In any unit, and from any start.
    pub value: i64,
}

#[derive(Default, Clone)]
pub(super) struct Deadlines(SmallVec<[ClockSums; 2]>);

#[derive(Clone, Copy)]
struct ClockSums {
    clock: u32,
    weights: u64,
    weighted: u64,
}

impl Deadlines {
    /// `owner` stands for whatever waits.
    pub fn add(&mut self, deadline: ClockReading, owner: Checksum) {
        self.add_weighted(deadline, weight_of(owner));
    }

    pub fn subtract(&mut self, deadline: ClockReading, owner: Checksum) {
        self.add_weighted(deadline, weight_of(owner).wrapping_neg());
    }

    /// Stands for the time that is left on a clock which reads `now`.
    pub fn checksum_at(&self, now: ClockReading) -> Checksum {
        let sums = self.0.iter().find(|sums| sums.clock == now.clock);
        Checksum(sums.map_or(0, |sums| {
            let passed = sums.weights.wrapping_mul(now.value as u64);
            sums.weighted.wrapping_sub(passed)
        }))
    }

    fn add_weighted(&mut self, ClockReading { clock, value }: ClockReading, weight: u64) {
        let weighted = weight.wrapping_mul(value as u64);
        match self.0.iter_mut().find(|sums| sums.clock == clock) {
            Some(sums) => {
                sums.weights = sums.weights.wrapping_add(weight);
                sums.weighted = sums.weighted.wrapping_add(weighted);
            }
            None => self.0.push(ClockSums {
                clock,
                weights: weight,
                weighted,
            }),
        }
    }
}

/// It is odd, so that no change of a deadline is lost in the product.
fn weight_of(owner: Checksum) -> u64 {
    owner.0 | 1
}
