//! A collection whose checkpoints share one copy of it for as long as it stays the same.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
    mem,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::{Checksum, Checksummer, allocation_of};

/// A collection that a [`Kept`] can hold.
pub(crate) trait Keep: Clone + PartialEq {
    /// What counts in no checksum need not work one out.
    fn checksum(&self) -> Checksum {
        Checksum::default()
    }

    /// The bytes on the heap that a clone takes, beside one that was made `earlier`.
    fn size_of_clone(&self, earlier: Option<&Self>) -> usize;
}

impl<K: Clone + Eq + Hash, V: Clone + PartialEq + Hash> Keep for HashMap<K, V> {
    fn checksum(&self) -> Checksum {
        sum_of(self)
    }

    fn size_of_clone(&self, _: Option<&Self>) -> usize {
        self.allocation_size()
    }
}

impl<K: Clone + Ord + Hash, V: Clone + PartialEq + Hash> Keep for BTreeMap<K, V> {
    fn checksum(&self) -> Checksum {
        sum_of(self)
    }

    fn size_of_clone(&self, _: Option<&Self>) -> usize {
        tree_size::<(K, V)>(self.len())
    }
}

impl<K: Clone + Ord> Keep for BTreeSet<K> {
    fn size_of_clone(&self, _: Option<&Self>) -> usize {
        tree_size::<K>(self.len())
    }
}

/// Stands in for a `T`, and notes when that may have changed.
#[derive(Debug, Default, Clone)]
pub(crate) struct Kept<T> {
    value: T,
    latest: Option<Frozen<T>>,
    is_touched: bool,
}

/// A `T` as it once was, with its checksum.
#[derive(Debug, Clone)]
pub(crate) struct Frozen<T>(Arc<(T, Checksum)>);

impl<T: Keep> Kept<T> {
    /// Adds what it allocates to `bytes`.
    pub fn freeze(&mut self, bytes: &mut usize) -> Frozen<T> {
        let was_touched = mem::take(&mut self.is_touched);
        let earlier = self.latest.take_if(|it| was_touched && **it != self.value);
        let latest = self.latest.get_or_insert_with(|| {
            *bytes += allocation_of::<(T, Checksum)>();
            *bytes += self.value.size_of_clone(earlier.as_deref());
            Frozen(Arc::new((self.value.clone(), self.value.checksum())))
        });
        latest.clone()
    }

    /// Whether it is known to be what `frozen` is.
    pub fn is(&self, frozen: &Frozen<T>) -> bool {
        let is_same = |latest: &Frozen<T>| Arc::ptr_eq(&latest.0, &frozen.0);
        !self.is_touched && self.latest.as_ref().is_some_and(is_same)
    }

    pub fn rewind(&mut self, frozen: &Frozen<T>) {
        if !self.is(frozen) {
            self.value.clone_from(frozen);
            (self.latest, self.is_touched) = (Some(frozen.clone()), false);
        }
    }

    /// Lets go of the latest copy.
    pub fn release(&mut self) {
        self.latest = None;
    }
}

impl<T> Frozen<T> {
    pub fn checksum(&self) -> Checksum {
        self.0.1
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Kept<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.is_touched = true;
        &mut self.value
    }
}

impl<T> Deref for Frozen<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

pub(crate) fn checksum_of(value: impl Hash) -> Checksum {
    let mut sum = Checksummer::default();
    value.hash(&mut sum);
    sum.checksum()
}

/// A checksum of items whose order does not matter.
pub(crate) fn sum_of(items: impl IntoIterator<Item: Hash>) -> Checksum {
    let mut total = Checksum::default();
    for item in items {
        total.add(checksum_of(item));
    }
    total
}

/// The bytes of a B-tree with so many `T`. Its nodes have room for eleven, and hold about seven.
pub(crate) const fn tree_size<T>(len: usize) -> usize {
    len.div_ceil(7) * allocation_of::<[T; 11]>()
}
