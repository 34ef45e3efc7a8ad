//! Cutting an outline down to what a file needs, so that its size does not follow the script's.

use std::collections::BTreeMap;

use bevy::platform::collections::HashSet;

use super::outline::{Entry, EntryId, EntryKind, Outline};

/// How many siblings on each side of a statement keep their text.
const TEXT_REACH: usize = 2;

/// How much is kept of an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Enough to know it again.
    Fingerprints,
    /// Enough to know it again after it is reworded.
    Text,
}

/// A choice of entries from an outline.
pub(crate) struct Pruner<'a> {
    outline: &'a Outline,
    kept: BTreeMap<EntryId, Detail>,
    /// Those whose siblings are kept already.
    surrounded: HashSet<EntryId>,
}

impl<'a> Pruner<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        Self {
            outline,
            kept: [(EntryId::ROOT, Detail::Fingerprints)].into(),
            surrounded: HashSet::default(),
        }
    }

    /// Keeps `id` and what helps to find it again: up to `reach` of the entries inside it, of those
    /// before and after it, and of the siblings on each side of it and of the entries around it.
    pub fn add(&mut self, id: EntryId, reach: usize, detail: Detail) {
        let outline = self.outline;
        self.keep(id, detail);
        for inner in outline.descendants(id).take(reach) {
            self.keep(inner, detail);
        }
        if outline.entry(id).kind != EntryKind::Section {
            for &child in outline.children(id).iter().take(reach) {
                self.keep(child, detail);
            }
            let reach = reach as u32;
            for near in (id.0.saturating_sub(reach)..=id.0 + reach).map(EntryId) {
                if outline.contains(near) {
                    self.keep(near, Detail::Fingerprints);
                }
            }
        }
        for outer in outline.ancestors(id) {
            if !self.surrounded.insert(outer) {
                break;
            }
            let (before, after) = outline.siblings(outer);
            let before = before.iter().rev().take(reach).enumerate();
            for (distance, &sibling) in before.chain(after.iter().take(reach).enumerate()) {
                let is_close = distance < TEXT_REACH;
                self.keep(
                    sibling,
                    if is_close {
                        detail
                    } else {
                        Detail::Fingerprints
                    },
                );
            }
        }
    }

    /// The outline of what was kept, and a function that gives a kept entry's id in it.
    pub fn finish(self) -> (Outline, impl Fn(EntryId) -> EntryId + use<>) {
        let entries = self.kept.iter().map(|(&id, &detail)| {
            let entry = self.outline.entry(id);
            let has_text = detail == Detail::Text || entry.kind == EntryKind::Section;
            Entry {
                text: if has_text { &*entry.text } else { "" }.into(),
                ..*entry
            }
        });
        let outline = Outline::new(entries.collect());
        let kept: Vec<_> = self.kept.into_keys().collect();
        let renumber = move |id| EntryId(kept.partition_point(|&other| other < id) as u32);
        (outline, renumber)
    }

    /// Keeps `id` and the entries around it.
    fn keep(&mut self, id: EntryId, detail: Detail) {
        for outer in self.outline.ancestors(id) {
            if self.kept.get(&outer).is_some_and(|&kept| kept >= detail) {
                break;
            }
            self.kept.insert(outer, detail);
        }
    }
}
