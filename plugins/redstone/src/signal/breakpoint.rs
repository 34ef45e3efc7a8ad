//! When a running circuit is to stop.

use std::ops::RangeInclusive;

use super::{set::SignalId, trace::Trace};

/// Stops a circuit at the game tick in which a signal changes, or takes a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Breakpoint {
    /// The signal.
    pub signal: SignalId,
    /// The value that it must change to. With none, any change will do.
    pub value: Option<u64>,
}

impl Breakpoint {
    /// Whether a change of its signal to `value` hits it.
    pub(crate) fn is_hit_by(self, value: u64) -> bool {
        self.value.is_none_or(|wanted| wanted == value)
    }

    /// Those of `ticks` at which it is hit, by the `trace` of its signal.
    pub fn hits(
        self,
        trace: &Trace,
        ticks: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = u64> {
        let changes = trace.changes(ticks);
        changes.filter_map(move |(tick, value)| self.is_hit_by(value).then_some(tick))
    }
}
