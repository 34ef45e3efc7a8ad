//! An outline as files hold it: a list of tuples, as there may be very many.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::{
    fingerprint::Fingerprint,
    outline::{Entry, EntryKind, Outline},
};

/// More than the depth of the deepest statement that compiles.
const MAX_DEPTH: u16 = 256;

/// The fields of an [`Entry`], in order.
type StoredEntry<'a> = (
    EntryKind,
    u16,
    u32,
    Option<u32>,
    Fingerprint,
    Option<Fingerprint>,
    Option<Fingerprint>,
    u32,
    u32,
    bool,
    Cow<'a, str>,
);

fn store(entry: &Entry) -> StoredEntry<'_> {
    (
        entry.kind,
        entry.depth,
        entry.index,
        entry.child_count,
        entry.words,
        entry.contents,
        entry.id,
        entry.copies,
        entry.nth,
        entry.is_unique,
        Cow::Borrowed(&entry.text),
    )
}

fn restore(stored: StoredEntry) -> Entry {
    let (kind, depth, index, child_count, words, contents, id, copies, nth, is_unique, text) =
        stored;
    Entry {
        kind,
        depth,
        index,
        child_count,
        words,
        contents,
        id,
        copies,
        nth,
        is_unique,
        text: text.into(),
    }
}

impl Serialize for Outline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries().iter().map(store))
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Vec::<StoredEntry>::deserialize(deserializer)?;
        Self::checked(stored.into_iter().map(restore).collect())
            .ok_or_else(|| D::Error::custom("its outline of the script is not a tree"))
    }
}

impl Outline {
    /// As [`new`](Self::new), for entries that come from a file. `None` if they are not a tree.
    pub fn checked(entries: Vec<Entry>) -> Option<Self> {
        let fits_depth = |entry: &Entry| match entry.kind {
            EntryKind::Script => entry.depth == 0,
            EntryKind::Section => entry.depth == 1,
            _ => (2..MAX_DEPTH).contains(&entry.depth),
        };
        let follows = |pair: &[Entry]| (1..=pair[0].depth + 1).contains(&pair[1].depth);
        if entries.first()?.depth != 0
            || !entries.iter().all(fits_depth)
            || !entries.windows(2).all(follows)
        {
            return None;
        }
        let outline = Self::new(entries);
        let is_in_order = outline.ids().all(|parent| {
            let children = outline.children(parent);
            children.is_sorted_by(|&a, &b| outline.entry(a).index < outline.entry(b).index)
        });
        is_in_order.then_some(outline)
    }
}
