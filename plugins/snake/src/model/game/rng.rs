//! Random numbers that are the same in every release.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The randomness of one game.
///
/// Replays hold only the seed, so they depend on every draw. `rand` keeps this generator's stream
/// stable, but not its ways of picking from a range or shuffling, which are therefore done here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct GameRng(Xoshiro256PlusPlus);

impl GameRng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
