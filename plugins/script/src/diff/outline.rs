//! A script as a tree of hashes, which can be compared with another version of the script.

use std::{iter, sync::OnceLock};

use bevy::platform::collections::HashMap;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::source::is_generated_name;

/// An entry's position in its [`Outline`].
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(transparent)]
pub(crate) struct EntryId(pub u32);

impl EntryId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Files store these names, and hashes of these numbers.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum EntryKind {
    Script = 0,
    Section = 1,
    Line = 2,
    Menu = 3,
    Item = 4,
    Fork = 5,
    Branch = 6,
    Action = 7,
}

impl EntryKind {
    /// Whether its children run one after another, rather than being alternatives.
    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Section | Self::Item | Self::Branch)
    }

    /// Whether it is known by words of its own, rather than by what it holds.
    pub fn has_text(self) -> bool {
        matches!(self, Self::Line | Self::Item | Self::Action)
    }
}

/// A statement, a section or the whole script. Its numbers are those of the whole outline, in a
/// pruned one too.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub kind: EntryKind,
    /// How many entries are around it.
    pub depth: u16,
    /// Its position among its parent's children.
    pub index: u32,
    /// `None` if it is not known.
    pub child_count: Option<u32>,
    /// Of its text, a section's name, a menu's items or a fork's first condition.
    pub words: Fingerprint,
    /// Of all else: its condition, its tags and all that is inside it. `None` if it is not known.
    pub contents: Option<Fingerprint>,
    /// Of the id that the writer gave it.
    pub id: Option<Fingerprint>,
    /// How many entries have its [`WordsKey`], or 0 if that is not known, and which of them it is.
    pub copies: u32,
    pub nth: u32,
    /// Whether no other entry has its [`WholeKey`].
    pub is_unique: bool,
    /// Its words, or a section's name. Empty if they are not known.
    pub text: Box<str>,
}

/// The same for entries of one kind with the same words.
pub(super) type WordsKey = (EntryKind, Fingerprint);

/// The same for entries that are alike all through, but for a section's name.
pub(super) type WholeKey = (EntryKind, Fingerprint, Fingerprint);

impl Entry {
    /// An entry of which nothing else is known yet.
    pub fn new(kind: EntryKind, depth: u16, words: Fingerprint) -> Self {
        Self {
            kind,
            depth,
            index: 0,
            child_count: None,
            words,
            contents: None,
            id: None,
            copies: 0,
            nth: 0,
            is_unique: false,
            text: Box::default(),
        }
    }

    pub fn root() -> Self {
        Self::new(EntryKind::Script, 0, Fingerprint::EMPTY)
    }

    pub fn section(name: &str) -> Self {
        Self {
            text: name.into(),
            ..Self::new(EntryKind::Section, 1, Fingerprint::of(name))
        }
    }

    pub(super) fn words_key(&self) -> WordsKey {
        (self.kind, self.words)
    }

    pub(super) fn whole_key(&self) -> Option<WholeKey> {
        match (self.kind, self.contents?) {
            (EntryKind::Section, Fingerprint::EMPTY) => None,
            (EntryKind::Section, contents) => Some((self.kind, Fingerprint::EMPTY, contents)),
            (kind, contents) => Some((kind, self.words, contents)),
        }
    }

    /// Whether it is a member of a node group with no subtitle, which the compiler names with a
    /// hash and, among equals, a number.
    pub(super) fn has_generated_name(&self) -> bool {
        let name = self.text.rsplit_once('.').map_or("", |(_, name)| name);
        self.kind == EntryKind::Section && is_generated_name(name)
    }
}

/// The statements of a script, or some of them, within their sections.
#[derive(Debug)]
pub(crate) struct Outline {
    /// The root first, and each before those inside it.
    entries: Vec<Entry>,
    parents: Vec<Option<EntryId>>,
    children: Vec<Vec<EntryId>>,
    lookup: OnceLock<Lookup>,
}

#[derive(Debug, Default)]
struct Lookup {
    by_id: HashMap<Fingerprint, EntryId>,
    by_words: HashMap<WordsKey, Vec<EntryId>>,
    by_whole: HashMap<WholeKey, Vec<EntryId>>,
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Outline {
    /// Takes `entries` as they are: the root first, and each before those inside it.
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut parents = Vec::with_capacity(entries.len());
        let mut children = vec![Vec::new(); entries.len()];
        let mut open = Vec::<EntryId>::new();
        for (id, entry) in (0..).map(EntryId).zip(&entries) {
            open.truncate(entry.depth.into());
            if let Some(parent) = open.last() {
                children[parent.index()].push(id);
            }
            parents.push(open.last().copied());
            open.push(id);
        }
        Self {
            entries,
            parents,
            children,
            lookup: OnceLock::new(),
        }
    }

    /// Takes `entries` to be all of a script. It works out their numbers, and adds their children
    /// to their contents.
    pub fn whole(entries: Vec<Entry>) -> Self {
        let mut outline = Self::new(entries);
        let entries = &mut outline.entries;
        for (parent, children) in outline.children.iter().enumerate().rev() {
            let mut contents = entries[parent].contents.unwrap_or_default();
            for (index, child) in (0..).zip(children) {
                let child = &mut entries[child.index()];
                child.index = index;
                contents = contents
                    .then(Fingerprint(child.kind as u64))
                    .then(child.words)
                    .then(child.id.unwrap_or_default())
                    .then(child.contents.unwrap_or_default());
            }
            entries[parent].contents = Some(contents);
            entries[parent].child_count = Some(children.len() as u32);
        }

        let mut copies = HashMap::<WordsKey, u32>::with_capacity(entries.len());
        let mut wholes = HashMap::<Option<WholeKey>, u32>::with_capacity(entries.len());
        for entry in entries.iter_mut() {
            let count = copies.entry(entry.words_key()).or_default();
            entry.nth = *count;
            *count += 1;
            *wholes.entry(entry.whole_key()).or_default() += 1;
        }
        for entry in entries {
            entry.copies = copies[&entry.words_key()];
            entry.is_unique = wholes[&entry.whole_key()] == 1;
        }
        outline
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = EntryId> + use<> {
        (0..self.entries.len() as u32).map(EntryId)
    }

    pub fn contains(&self, id: EntryId) -> bool {
        id.index() < self.entries.len()
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.index()]
    }

    pub fn parent(&self, id: EntryId) -> Option<EntryId> {
        self.parents[id.index()]
    }

    /// Those that the outline lists, in order.
    pub fn children(&self, id: EntryId) -> &[EntryId] {
        &self.children[id.index()]
    }

    /// The listed siblings before `id`, and those after it.
    pub fn siblings(&self, id: EntryId) -> (&[EntryId], &[EntryId]) {
        let Some(parent) = self.parent(id) else {
            return (&[], &[]);
        };
        let all = self.children(parent);
        let position = all.partition_point(|&sibling| sibling < id);
        (&all[..position], &all[position + 1..])
    }

    /// `id`, then each entry around it.
    pub fn ancestors(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        iter::successors(Some(id), |&inner| self.parent(inner))
    }

    /// All that is listed inside `id`, in order.
    pub fn descendants(&self, id: EntryId) -> impl Iterator<Item = EntryId> {
        let depth = self.entry(id).depth;
        (id.0 + 1..self.entries.len() as u32)
            .map(EntryId)
            .take_while(move |&inner| self.entry(inner).depth > depth)
    }

    /// The name of the section that `id` is in.
    pub fn section_name(&self, id: EntryId) -> &str {
        self.ancestors(id)
            .map(|outer| self.entry(outer))
            .find(|outer| outer.kind == EntryKind::Section)
            .map_or("", |section| &section.text)
    }

    pub(super) fn with_id(&self, id: Fingerprint) -> Option<EntryId> {
        self.lookup().by_id.get(&id).copied()
    }

    pub(super) fn with_words(&self, key: WordsKey) -> &[EntryId] {
        self.lookup().by_words.get(&key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn with_whole(&self, key: WholeKey) -> &[EntryId] {
        self.lookup().by_whole.get(&key).map_or(&[], Vec::as_slice)
    }

    fn lookup(&self) -> &Lookup {
        self.lookup.get_or_init(|| {
            let mut lookup = Lookup::default();
            for (id, entry) in self.ids().zip(&self.entries) {
                if let Some(written) = entry.id {
                    lookup.by_id.insert(written, id);
                }
                let copies = lookup.by_words.entry(entry.words_key()).or_default();
                copies.push(id);
                if let Some(key) = entry.whole_key() {
                    lookup.by_whole.entry(key).or_default().push(id);
                }
            }
            lookup
        })
    }
}
