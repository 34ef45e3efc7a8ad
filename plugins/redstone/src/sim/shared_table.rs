//! A hash map whose clones share all that they have in common.

use std::{
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use bevy::platform::hash::FixedHasher;
use bevy_tickwork_core::{SharedMap, allocation_of};

use super::kept::Keep;

const BUCKETS: u64 = 1 << 12;
/// What a [`SharedMap`] copies on the way to one of so many buckets.
const PATH_SIZE: usize = 4 * allocation_of::<[usize; 8]>();

/// For what may grow large and yet change a little in every tick. It has no particular order.
#[derive(Debug, Clone)]
pub(crate) struct SharedTable<K, V> {
    buckets: SharedMap<Vec<(K, V)>>,
    len: usize,
}

impl<K: Copy + Eq + Hash, V: Clone> SharedTable<K, V> {
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        if self.len == 0 {
            return None;
        }
        let bucket = self.buckets.get(bucket_of(key))?;
        bucket.iter().find(|it| it.0 == key).map(|it| &it.1)
    }

    /// Gives `key` a value or takes it away, and returns the one before.
    pub fn set(&mut self, key: K, value: Option<V>) -> Option<V> {
        if value.is_none() {
            self.get(key)?;
        }
        let number = bucket_of(key);
        let bucket = self.buckets.get(number);
        let mut bucket = bucket.map_or_else(Vec::new, |it| it.to_vec());
        let index = bucket.iter().position(|it| it.0 == key);
        let before = index.map(|index| bucket.swap_remove(index).1);
        self.len = self.len + usize::from(value.is_some()) - usize::from(before.is_some());
        bucket.reserve_exact(usize::from(value.is_some()));
        bucket.extend(value.map(|value| (key, value)));
        let bucket = (!bucket.is_empty()).then(|| Arc::new(bucket));
        self.buckets.set(number, bucket);
        before
    }

    pub fn to_vec(&self) -> Vec<(K, V)> {
        self.unshared_with(&Self::default())
    }

    /// Every entry that `other` lacks, and perhaps some that it has.
    pub fn unshared_with(&self, other: &Self) -> Vec<(K, V)> {
        let mut entries = Vec::new();
        self.buckets.diff(&other.buckets, |_, own, _| {
            entries.extend_from_slice(own.map_or(&[], |bucket| bucket));
        });
        entries
    }
}

fn bucket_of(key: impl Hash) -> u64 {
    FixedHasher.hash_one(key) % BUCKETS
}

impl<K, V> Default for SharedTable<K, V> {
    fn default() -> Self {
        Self {
            buckets: SharedMap::default(),
            len: 0,
        }
    }
}

impl<K: Copy + Eq + Hash, V: Clone + PartialEq> PartialEq for SharedTable<K, V> {
    fn eq(&self, other: &Self) -> bool {
        let is_in_other = |(key, value): &(K, V)| other.get(*key) == Some(value);
        self.len == other.len && self.unshared_with(other).iter().all(is_in_other)
    }
}

impl<K: Copy + Eq + Hash, V: Clone + PartialEq> Keep for SharedTable<K, V> {
    fn size_of_clone(&self, earlier: Option<&Self>) -> usize {
        let (none, mut bytes) = (SharedMap::default(), 0);
        let earlier = earlier.map_or(&none, |it| &it.buckets);
        self.buckets.diff(earlier, |_, own, _| {
            let entries = own.map_or(0, |bucket| size_of_val(bucket.as_slice()));
            bytes += PATH_SIZE + allocation_of::<Vec<(K, V)>>() + entries;
        });
        bytes
    }
}
