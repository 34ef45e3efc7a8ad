//! Where the circuit's game ticks lie among the app's fixed ones, by which the timeline counts.

use std::collections::VecDeque;

/// Each game tick at which the circuit stood between two fixed ticks. Both kinds ascend.
#[derive(Debug, Default)]
pub(super) struct FixedTicks(VecDeque<Stop>);

#[derive(Debug, Clone, Copy)]
struct Stop {
    game: u64,
    /// The last after which the circuit was there.
    fixed: u64,
}

impl FixedTicks {
    /// Notes that the circuit's latest tick was `game` after the tick `fixed`.
    pub fn note(&mut self, game: u64, fixed: u64) {
        let is_void = |it: &mut Stop| it.game >= game || it.fixed > fixed;
        while self.0.pop_back_if(is_void).is_some() {}
        self.0.push_back(Stop { game, fixed });
    }

    /// The last fixed tick after which the circuit had not passed `game`.
    pub fn before(&self, game: u64) -> u64 {
        let index = self.0.partition_point(|it| it.game <= game);
        self.0.get(index.saturating_sub(1)).map_or(0, |it| it.fixed)
    }

    /// Forgets what came before the tick `fixed` began. Returns the first game tick that is left, if
    /// anything was forgotten.
    pub fn forget_before(&mut self, fixed: u64) -> Option<u64> {
        let count = self.0.partition_point(|it| it.fixed + 1 < fixed);
        let count = count.min(self.0.len().saturating_sub(1));
        self.0.drain(..count);
        Some(self.0.front().filter(|_| count > 0)?.game)
    }
}
