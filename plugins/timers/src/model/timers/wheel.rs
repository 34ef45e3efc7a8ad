//! A hierarchical timing wheel that cascades gradually.
//!
//! Each level is a ring of buckets, 64 times as wide as those of the level below. A classic wheel
//! moves a whole bucket down at the moment it comes due, which with a million entries is a visible
//! hitch. Here a ring has room for *two* buckets of the level above, the current one and the next,
//! so the next can be moved down a share at a time while the current one passes.

use std::{array, iter, mem};

use prefetch_index::prefetch_index;

/// A bucket of the lowest level spans 2^24 units, which is about one fixed tick.
const GRANULE_BITS: u32 = 24;
const LEVEL_BITS: u32 = 6;
const BUCKETS_PER_LEVEL: u64 = 2 << LEVEL_BITS;

/// The most entries that a query reads from one bucket.
const SCAN_LIMIT: usize = 64;
/// The most entries that an emptied bucket keeps room for.
const KEPT_CAPACITY: usize = 2048;
const ENTRIES_PER_CACHE_LINE: usize = 64 / size_of::<Entry>();

/// Names a timer. Keys are small numbers, and are used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimerKey(pub(crate) u32);

impl TimerKey {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) deadline: i64,
    pub(crate) key: TimerKey,
}

/// Where each key is, so that removal needs no search. Wheels with distinct keys share one.
#[derive(Debug, Default)]
pub(crate) struct Locations(Vec<Location>);

impl Locations {
    /// Whether a wheel has handed the key out as due, and it has not been inserted or removed
    /// since.
    #[inline]
    pub(crate) fn is_due(&self, key: TimerKey) -> bool {
        matches!(self.0[key.index()], Location::Due)
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: TimerKey) {
        prefetch_index(&self.0, key.index());
    }
}

#[derive(Debug, Default, Clone, Copy)]
enum Location {
    #[default]
    Absent,
    Bucket {
        level: u8,
        bucket: u8,
        index: u32,
    },
    Due,
}

#[derive(Debug, Default)]
pub(crate) struct Wheel {
    /// The granule that the wheel has been advanced to.
    cursor: u64,
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    /// A bit for each bucket that has entries.
    occupied: u128,
    buckets: [Vec<Entry>; BUCKETS_PER_LEVEL as usize],
}

impl Level {
    fn new() -> Self {
        Self {
            occupied: 0,
            buckets: array::from_fn(|_| Vec::new()),
        }
    }

    /// The occupied buckets among the `count` from number `first` on, in order of time.
    fn occupied_from(&self, first: u64, count: u64) -> impl Iterator<Item = u64> + use<> {
        let mut ahead = self
            .occupied
            .rotate_right((first % BUCKETS_PER_LEVEL) as u32);
        iter::from_fn(move || {
            let offset = u64::from(ahead.trailing_zeros());
            ahead &= ahead.wrapping_sub(1);
            (offset < count.min(BUCKETS_PER_LEVEL)).then_some(first + offset)
        })
    }

    fn bucket(&self, number: u64) -> &[Entry] {
        &self.buckets[(number % BUCKETS_PER_LEVEL) as usize]
    }

    /// Takes the last `count` entries of a bucket, leaving the others where they are.
    fn take(&mut self, number: u64, count: usize) -> Vec<Entry> {
        let position = (number % BUCKETS_PER_LEVEL) as usize;
        let bucket = &mut self.buckets[position];
        if count < bucket.len() {
            return bucket.split_off(bucket.len() - count);
        }
        self.occupied &= !(1 << position);
        mem::take(bucket)
    }
}

impl Wheel {
    /// Inserts a key that is in no wheel. A deadline in the past is due at the next advance.
    #[inline]
    pub(crate) fn insert(&mut self, entry: Entry, locations: &mut Locations) {
        let mut number = granule(entry.deadline).max(self.cursor);
        let mut current = self.cursor;
        let mut depth = 0;
        while (number >> LEVEL_BITS) > (current >> LEVEL_BITS) + 1 {
            number >>= LEVEL_BITS;
            current >>= LEVEL_BITS;
            depth += 1;
        }
        if depth >= self.levels.len() {
            self.add_levels(depth);
        }
        let key = entry.key.index();
        if key >= locations.0.len() {
            locations.0.resize(key + 1, Location::default());
        }

        let level = &mut self.levels[depth];
        let position = (number % BUCKETS_PER_LEVEL) as usize;
        let entries = &mut level.buckets[position];
        locations.0[key] = Location::Bucket {
            level: depth as u8,
            bucket: position as u8,
            index: entries.len() as u32,
        };
        entries.push(entry);
        // There are too many buckets for the processor to guess which one fills next.
        prefetch_index(&entries, entries.len() + ENTRIES_PER_CACHE_LINE);
        level.occupied |= 1 << position;
    }

    #[cold]
    fn add_levels(&mut self, depth: usize) {
        self.levels.resize_with(depth + 1, Level::new);
    }

    /// Removes a key that is in this wheel, is due, or is absent.
    #[inline]
    pub(crate) fn remove(&mut self, key: TimerKey, locations: &mut Locations) {
        let Some(location) = locations.0.get_mut(key.index()).map(mem::take) else {
            return;
        };
        let Location::Bucket {
            level,
            bucket,
            index,
        } = location
        else {
            return;
        };
        let level = &mut self.levels[usize::from(level)];
        let entries = &mut level.buckets[usize::from(bucket)];
        let removed = entries.swap_remove(index as usize);
        debug_assert_eq!(removed.key, key, "the key should be in this wheel");
        if let Some(moved) = entries.get(index as usize) {
            locations.0[moved.key.index()] = location;
            // Timers are often cancelled in bulk, and in the order that they were started.
            prefetch_index(&entries, index as usize + ENTRIES_PER_CACHE_LINE);
            prefetch_index(
                &entries,
                entries.len().wrapping_sub(ENTRIES_PER_CACHE_LINE + 1),
            );
            locations.prefetch(entries[entries.len() - 1].key);
        } else if entries.is_empty() {
            // Where timers were cancelled, others tend to be started.
            entries.shrink_to(KEPT_CAPACITY);
            level.occupied &= !(1 << bucket);
        }
    }

    /// Takes out every entry whose deadline is `now` or earlier and gives it to `on_due`, in no
    /// particular order. The cost does not depend on how far the wheel moves.
    pub(crate) fn advance(
        &mut self,
        now: i64,
        locations: &mut Locations,
        mut on_due: impl FnMut(Entry),
    ) {
        let previous = mem::replace(&mut self.cursor, granule(now));
        // From the bottom up, so that entries move down into rings that are already current.
        for depth in 0..self.levels.len() {
            let shift = depth as u32 * LEVEL_BITS;
            let (first, current) = (previous >> shift, self.cursor >> shift);
            for number in self.levels[depth].occupied_from(first, current - first + 1) {
                for entry in self.levels[depth].take(number, usize::MAX) {
                    if entry.deadline <= now {
                        locations.0[entry.key.index()] = Location::Due;
                        on_due(entry);
                    } else {
                        self.insert(entry, locations);
                    }
                }
            }

            if depth > 0 {
                self.cascade(depth, previous, locations);
            }
        }
    }

    /// Lets the next advance be to any time from `now` on, though the wheel has been past that.
    ///
    /// The entries stay where they are. One that is now too far ahead for its ring is met a turn
    /// early, and the advance that meets it puts it right.
    pub(crate) fn rewind(&mut self, now: i64, locations: &mut Locations) {
        if granule(now) >= self.cursor {
            return;
        }
        let previous = mem::replace(&mut self.cursor, granule(now));
        // Those that were overdue are in a later bucket than their own.
        let lowest = self.levels.first_mut();
        for entry in lowest.map_or_else(Vec::new, |level| level.take(previous, usize::MAX)) {
            self.insert(entry, locations);
        }
    }

    /// Moves a share of a level's next bucket down: as large a share as the advance from the
    /// granule `previous` was of the time that remained.
    fn cascade(&mut self, depth: usize, previous: u64, locations: &mut Locations) {
        let shift = depth as u32 * LEVEL_BITS;
        let next = (self.cursor >> shift) + 1;
        let waiting = self.levels[depth].bucket(next).len() as u128;
        if waiting == 0 {
            return;
        }

        let passed = self.cursor - previous;
        let remaining = (next << shift) - previous;
        let share = (waiting * u128::from(passed)).div_ceil(remaining.into());
        let moving = self.levels[depth].take(next, share as usize);
        for entry in &moving {
            locations.prefetch(entry.key);
        }
        for entry in moving {
            self.insert(entry, locations);
        }
    }

    /// A moment no later than the earliest deadline. It is exact unless that lies in a crowded
    /// bucket, or the wheel has just been rewound.
    pub(crate) fn next_deadline(&self) -> Option<i64> {
        let earliest_of_level = |(depth, level): (usize, &Level)| {
            let shift = depth as u32 * LEVEL_BITS;
            let number = level
                .occupied_from(self.cursor >> shift, BUCKETS_PER_LEVEL)
                .next()?;
            let bucket = level.bucket(number);
            if bucket.len() > SCAN_LIMIT {
                return Some((number << shift << GRANULE_BITS) as i64);
            }
            let end = ((number + 1) << shift << GRANULE_BITS) - 1;
            let deadlines = bucket.iter().map(|entry| entry.deadline);
            deadlines.chain([end as i64]).min()
        };
        let levels = self.levels.iter().enumerate();
        levels.filter_map(earliest_of_level).min()
    }

    /// A bounded sample of the entries, each with the number of entries that it stands for.
    pub(crate) fn sample(&self) -> impl Iterator<Item = (Entry, f32)> {
        let buckets = self.levels.iter().flat_map(|level| &level.buckets);
        buckets.flat_map(|bucket| {
            let taken = bucket.len().min(SCAN_LIMIT);
            (0..taken).map(move |n| {
                let weight = bucket.len() as f32 / taken as f32;
                (bucket[n * bucket.len() / taken], weight)
            })
        })
    }
}

/// The number of the lowest-level bucket that `moment` lies in.
fn granule(moment: i64) -> u64 {
    moment.max(0).unsigned_abs() >> GRANULE_BITS
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn agrees_with_a_map_at_every_scale() {
        for seed in 0..200 {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let (mut wheel, mut locations) = (Wheel::default(), Locations::default());
            let mut expected = BTreeMap::new();
            let widest = rng.random_range(24..54);
            let mut now = 0;
            for _ in 0..400 {
                let key = TimerKey(rng.random_range(0..150));
                let bits = rng.random_range(20..=widest);
                let distance = rng.random_range(0..1_i64 << bits);
                if rng.random_ratio(1, 4) {
                    now += distance / 8;
                    let mut due = Vec::new();
                    wheel.advance(now, &mut locations, |entry| due.push(entry.key));
                    due.sort_unstable();
                    let expired = expected.extract_if(.., |_, deadline| *deadline <= now);
                    assert_eq!(due, expired.map(|(key, _)| key).collect::<Vec<_>>());
                } else if expected.remove(&key).is_some() {
                    wheel.remove(key, &mut locations);
                } else {
                    let deadline = if key == TimerKey(0) {
                        i64::MAX
                    } else {
                        now + distance
                    };
                    wheel.insert(Entry { deadline, key }, &mut locations);
                    expected.insert(key, deadline);
                }
                let earliest = expected.values().min().copied();
                if expected.len() <= SCAN_LIMIT {
                    assert_eq!(wheel.next_deadline(), earliest);
                } else {
                    assert!(
                        wheel
                            .next_deadline()
                            .is_some_and(|bound| Some(bound) <= earliest)
                    );
                }
            }
        }
    }

    #[test]
    fn agrees_with_a_map_when_it_is_rewound() {
        for seed in 0..200 {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let (mut wheel, mut locations) = (Wheel::default(), Locations::default());
            let mut expected = BTreeMap::new();
            let (widest, mut now) = (rng.random_range(26..44), 0);
            for key in (0..400).map(TimerKey) {
                let bits = rng.random_range(22..=widest);
                let distance = rng.random_range(-(1_i64 << bits) / 2..1 << bits);
                if rng.random_ratio(2, 3) {
                    let deadline = now + distance;
                    wheel.insert(Entry { deadline, key }, &mut locations);
                    expected.insert(key, deadline);
                } else if distance < 0 {
                    now += distance / 8;
                    wheel.rewind(now, &mut locations);
                } else {
                    now += distance / 8;
                    let mut due = Vec::new();
                    wheel.advance(now, &mut locations, |entry| due.push(entry.key));
                    due.sort_unstable();
                    let expired = expected.extract_if(.., |_, deadline| *deadline <= now);
                    assert_eq!(due, expired.map(|(key, _)| key).collect::<Vec<_>>());
                }
                let earliest = expected.values().map(|&it| it.max(now).max(0)).min();
                assert!(wheel.next_deadline() <= earliest);
            }
        }
    }

    #[test]
    fn a_crowded_bucket_moves_down_in_shares() {
        const COUNT: u32 = 6400;
        const DUE: i64 = 3 * 4096;
        let (mut wheel, mut locations) = (Wheel::default(), Locations::default());
        let deadline = DUE << GRANULE_BITS;
        for key in (0..COUNT).map(TimerKey) {
            wheel.insert(Entry { deadline, key }, &mut locations);
        }
        let sizes = |wheel: &Wheel| -> Vec<usize> {
            let size = |level: &Level| level.buckets.iter().map(Vec::len).sum();
            wheel.levels.iter().map(size).collect()
        };
        assert_eq!(sizes(&wheel), [0, 0, COUNT as usize]);

        for tick in 1..DUE {
            let before = sizes(&wheel);
            wheel.advance(tick << GRANULE_BITS, &mut locations, |_| panic!("early"));
            let moved = iter::zip(before, sizes(&wheel)).map(|(old, new)| old.abs_diff(new));
            assert!(moved.max().unwrap() <= COUNT as usize / 60, "tick {tick}");
        }
        let mut due = 0;
        wheel.advance(deadline, &mut locations, |_| due += 1);
        assert_eq!(due, COUNT);
    }
}
