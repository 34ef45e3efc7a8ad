//! Where the circuit's game ticks lie among the app's fixed ones, by which the timeline counts.

use std::collections::VecDeque;

/// Each game tick at which the circuit stood between two fixed ticks.
#[derive(Debug, Default)]
pub(super) struct FixedTicks {
    /// Both kinds of tick ascend.
    stops: VecDeque<Stop>,
    /// Those of all stops.
    bytes: usize,
}

#[derive(Debug, Clone, Copy)]
struct Stop {
    game: u64,
    /// The last after which the circuit was there.
    fixed: u64,
    /// About what it costs to keep the circuit as it was then.
    bytes: usize,
}

impl FixedTicks {
    /// Notes that the circuit's latest tick was `game` after the tick `fixed`, which took `bytes`.
    pub fn note(&mut self, game: u64, fixed: u64, bytes: usize) {
        let mut bytes = bytes + size_of::<Stop>();
        let is_void = |it: &mut Stop| it.game >= game || it.fixed > fixed;
        while let Some(void) = self.stops.pop_back_if(is_void) {
            self.bytes -= void.bytes;
            if void.game == game {
                bytes = bytes.max(void.bytes);
            }
        }
        self.bytes += bytes;
        self.stops.push_back(Stop { game, fixed, bytes });
    }

    /// The last fixed tick after which the circuit had not passed `game`.
    pub fn before(&self, game: u64) -> u64 {
        let count = self.stops.partition_point(|it| it.game <= game);
        let stop = self.stops.get(count.saturating_sub(1));
        stop.map_or(0, |it| it.fixed)
    }

    /// Forgets what came before the tick `fixed` began, as far as it takes more than `spare` bytes to
    /// keep all. Returns the first game tick that is left, if anything was forgotten.
    pub fn forget_before(&mut self, fixed: u64, spare: usize) -> Option<u64> {
        let mut first = None;
        while self.stops.len() > 1
            && self.bytes > spare
            && let Some(gone) = self.stops.pop_front_if(|it| it.fixed + 1 < fixed)
        {
            self.bytes -= gone.bytes;
            first = self.stops.front().map(|it| it.game);
        }
        first
    }
}
