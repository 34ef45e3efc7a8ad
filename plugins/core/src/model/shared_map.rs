//! A map whose copies share all that they have in common.

use std::{array, mem, sync::Arc};

use super::heap_size::allocation_of;

/// How many bits of a key each level of the tree takes.
const BITS: u32 = 3;
const WIDTH: usize = 1 << BITS;

/// A map from numbers to values, for snapshots. A clone costs nothing, a change copies one path of
/// a tree, and two versions are compared in the time that their differences take.
///
/// It is quickest when the keys are small and close together.
#[derive(Debug)]
pub struct SharedMap<T> {
    root: Option<Arc<Node<T>>>,
    /// The level of the root. Leaves are on level 0.
    level: u32,
    allocated: usize,
}

#[derive(Debug)]
enum Node<T> {
    Leaf([Option<Arc<T>>; WIDTH]),
    Branch([Option<Arc<Node<T>>>; WIDTH]),
}

impl<T> SharedMap<T> {
    /// The value of `key`.
    pub fn get(&self, key: u64) -> Option<&Arc<T>> {
        let mut node = self.root.as_deref().filter(|_| self.has_room_for(key))?;
        let mut level = self.level;
        loop {
            match node {
                Node::Leaf(values) => return values[slot(key, level)].as_ref(),
                Node::Branch(nodes) => node = nodes[slot(key, level)].as_deref()?,
            }
            level -= 1;
        }
    }

    /// Gives `key` a value or takes it away, and returns the one before.
    pub fn set(&mut self, key: u64, value: Option<Arc<T>>) -> Option<Arc<T>> {
        while !self.has_room_for(key) {
            self.grow();
        }
        set_in(&mut self.root, self.level, key, value, &mut self.allocated)
    }

    /// Calls `visit` with every key and its value, in order.
    pub fn for_each(&self, mut visit: impl FnMut(u64, &Arc<T>)) {
        self.diff(&Self::default(), |key, value, _| {
            if let Some(value) = value {
                visit(key, value);
            }
        });
    }

    /// Calls `visit`, in order, with each key whose value is not the very same here and in `other`.
    pub fn diff(&self, other: &Self, mut visit: impl FnMut(u64, Option<&Arc<T>>, Option<&Arc<T>>)) {
        let level = self.level.max(other.level);
        let [one, other] = [self, other].map(|map| {
            let mut map = map.clone();
            while map.level < level {
                map.grow();
            }
            map.root
        });
        diff_nodes(one.as_deref(), other.as_deref(), 0, &mut visit);
    }

    /// The bytes that changes have allocated since the last call, without the values.
    pub fn take_allocated(&mut self) -> usize {
        mem::take(&mut self.allocated)
    }

    fn has_room_for(&self, key: u64) -> bool {
        key.unbounded_shr(BITS * (self.level + 1)) == 0
    }

    fn grow(&mut self) {
        self.level += 1;
        if self.root.is_some() {
            let nodes = array::from_fn(|_| self.root.take());
            self.root = Some(Arc::new(Node::Branch(nodes)));
        }
    }
}

fn slot(key: u64, level: u32) -> usize {
    (key >> (BITS * level)) as usize % WIDTH
}

fn set_in<T>(
    place: &mut Option<Arc<Node<T>>>,
    level: u32,
    key: u64,
    value: Option<Arc<T>>,
    allocated: &mut usize,
) -> Option<Arc<T>> {
    if place.as_ref().is_none_or(|it| Arc::strong_count(it) > 1) {
        *allocated += allocation_of::<Node<T>>();
    }
    let node = place.get_or_insert_with(|| {
        Arc::new(match level {
            0 => Node::Leaf(Default::default()),
            _ => Node::Branch(Default::default()),
        })
    });
    let (before, is_empty) = match Arc::make_mut(node) {
        Node::Leaf(values) => (
            mem::replace(&mut values[slot(key, level)], value),
            values.iter().all(Option::is_none),
        ),
        Node::Branch(nodes) => (
            set_in(
                &mut nodes[slot(key, level)],
                level - 1,
                key,
                value,
                allocated,
            ),
            nodes.iter().all(Option::is_none),
        ),
    };
    if is_empty {
        *place = None;
    }
    before
}

/// `prefix` is what the keys under both nodes begin with.
fn diff_nodes<T>(
    one: Option<&Node<T>>,
    other: Option<&Node<T>>,
    prefix: u64,
    visit: &mut impl FnMut(u64, Option<&Arc<T>>, Option<&Arc<T>>),
) {
    if one.map(std::ptr::from_ref) == other.map(std::ptr::from_ref) {
        return;
    }
    for slot in 0..WIDTH {
        let key = prefix << BITS | slot as u64;
        let [value, other_value] = [one, other].map(|node| node?.value(slot));
        if value.map(Arc::as_ptr) != other_value.map(Arc::as_ptr) {
            visit(key, value, other_value);
        }
        let [child, other_child] = [one, other].map(|node| node?.child(slot));
        diff_nodes(child, other_child, key, visit);
    }
}

impl<T> Node<T> {
    fn value(&self, slot: usize) -> Option<&Arc<T>> {
        match self {
            Self::Leaf(values) => values[slot].as_ref(),
            Self::Branch(_) => None,
        }
    }

    fn child(&self, slot: usize) -> Option<&Self> {
        match self {
            Self::Leaf(_) => None,
            Self::Branch(nodes) => nodes[slot].as_deref(),
        }
    }
}

// Deriving these three would ask the same of `T`.

impl<T> Default for SharedMap<T> {
    fn default() -> Self {
        Self {
            root: None,
            level: 0,
            allocated: 0,
        }
    }
}

impl<T> Clone for SharedMap<T> {
    fn clone(&self) -> Self {
        Self {
            root: self.root.clone(),
            level: self.level,
            allocated: 0,
        }
    }
}

impl<T> Clone for Node<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Leaf(values) => Self::Leaf(values.clone()),
            Self::Branch(nodes) => Self::Branch(nodes.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    use super::*;

    #[test]
    fn versions_agree_with_plain_maps() {
        let mut rng = SmallRng::seed_from_u64(1);
        let (mut shared, mut plain) = (SharedMap::default(), BTreeMap::new());
        let mut versions = vec![(shared.clone(), plain.clone())];
        for step in 0..600_u32 {
            let key = rng.random::<u64>() >> rng.random_range(63 - step / 10..64);
            let value = rng.random_bool(0.7).then_some(step);
            let before = match value {
                Some(value) => plain.insert(key, value),
                None => plain.remove(&key),
            };
            assert_eq!(shared.set(key, value.map(Arc::new)).map(|it| *it), before);
            assert_eq!(shared.get(key).map(|it| **it), value);

            let (old_shared, old_plain) = &versions[rng.random_range(0..versions.len())];
            let keys: BTreeSet<_> = plain.keys().chain(old_plain.keys()).collect();
            let pair = |&key| (key, plain.get(&key).copied(), old_plain.get(&key).copied());
            let mut expected: Vec<_> = keys.into_iter().map(pair).collect();
            expected.retain(|(_, new, old)| new != old);
            let mut found = Vec::new();
            shared.diff(old_shared, |key, new, old| {
                found.push((key, new.map(|it| **it), old.map(|it| **it)));
            });
            assert_eq!(found, expected);
            versions.push((shared.clone(), plain.clone()));
        }
    }

    #[test]
    fn a_change_copies_one_path() {
        let mut map = SharedMap::default();
        for key in 0..4096 {
            map.set(key, Some(Arc::new(key)));
        }
        let whole = map.take_allocated();
        let _copy = map.clone();
        map.set(9, None);
        assert!((1..whole / 100).contains(&map.take_allocated()));
    }
}
