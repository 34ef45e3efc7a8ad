//! The values that a signal has had.

use std::{collections::VecDeque, ops::RangeInclusive};

/// A signal's value at each game tick, from the first that was recorded.
///
/// ```
/// # use bevy_tickwork_redstone::Trace;
/// let mut trace = Trace::default();
/// trace.record(10, 0);
/// trace.record(14, 5);
/// assert_eq!([9, 13, 14].map(|tick| trace.value_at(tick)), [None, Some(0), Some(5)]);
/// assert!(trace.changes(0..=99).eq([(14, 5)]));
/// ```
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Trace {
    /// Each value with the tick from which it held. No two neighbours have the same.
    values: VecDeque<(u64, u64)>,
}

impl Trace {
    /// Has `value` hold from `tick` on, in place of whatever was recorded from then on. Returns
    /// whether the trace had another value at that tick.
    pub fn record(&mut self, tick: u64, value: u64) -> bool {
        let mut before = None;
        while let Some((from, old)) = self.values.pop_back_if(|it| it.0 >= tick) {
            before = (from == tick).then_some(old);
        }
        let last = self.values.back().map(|it| it.1);
        if last != Some(value) {
            self.values.push_back((tick, value));
        }
        before.or(last).is_some_and(|before| before != value)
    }

    /// The first tick whose value it knows.
    pub fn start(&self) -> Option<u64> {
        Some(self.values.front()?.0)
    }

    /// The value at `tick`, unless that is before the [`start`](Self::start).
    pub fn value_at(&self, tick: u64) -> Option<u64> {
        Some(self.values[self.count_through(tick).checked_sub(1)?].1)
    }

    /// Each of `ticks` at which the value changed, with the new value. The first value is no change.
    pub fn changes(
        &self,
        ticks: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = (u64, u64)> + ExactSizeIterator + use<'_> {
        let end = self.count_through(*ticks.end());
        let start = self.values.partition_point(|it| it.0 < *ticks.start());
        self.values.range(start.max(1).min(end)..end).copied()
    }

    /// Forgets the ticks before `tick`.
    pub fn forget_before(&mut self, tick: u64) {
        let count = self.count_through(tick).saturating_sub(1);
        self.values.drain(..count);
        if let Some((from, _)) = self.values.front_mut() {
            *from = tick.max(*from);
        }
    }

    /// Forgets the oldest values, so that at most `count` are left.
    #[cfg(any(feature = "view", test))]
    pub(crate) fn keep_latest(&mut self, count: usize) {
        self.values.drain(..self.values.len().saturating_sub(count));
    }

    fn count_through(&self, tick: u64) -> usize {
        self.values.partition_point(|it| it.0 <= tick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(values: &[(u64, u64)]) -> Trace {
        let values = values.iter().copied().collect();
        Trace { values }
    }

    #[test]
    fn a_value_replaces_what_came_after_it() {
        let whole = trace(&[(2, 0), (5, 1), (9, 0)]);
        for (tick, value, is_change, left) in [
            (12, 0, false, &[(2, 0), (5, 1), (9, 0)][..]),
            (9, 1, true, &[(2, 0), (5, 1)]),
            (7, 1, false, &[(2, 0), (5, 1)]),
            (5, 1, false, &[(2, 0), (5, 1)]),
            (4, 3, true, &[(2, 0), (4, 3)]),
            (1, 7, false, &[(1, 7)]),
        ] {
            let mut changed = whole.clone();
            assert_eq!(changed.record(tick, value), is_change, "{tick}");
            assert_eq!(changed, trace(left), "{tick}");
        }
    }

    #[test]
    fn forgetting_leaves_the_later_values_as_they_were() {
        let mut left = trace(&[(2, 0), (5, 1), (9, 0), (11, 4)]);
        left.forget_before(7);
        assert_eq!(left, trace(&[(7, 1), (9, 0), (11, 4)]));
        left.keep_latest(2);
        assert_eq!((left.value_at(8), left.value_at(9)), (None, Some(0)));
        assert!(left.changes(0..=20).eq([(11, 4)]));
        assert_eq!(left.changes(0..=3).len(), 0);
    }
}
