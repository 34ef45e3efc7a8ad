//! Version 1 of the save format had no outline. It described each place by itself, as an anchor.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    diff::{Entry, EntryId, EntryKind, Fingerprint, Outline},
    program::{Counter, CounterKind, StatementKind},
    source::hash_words,
    value::ScriptValue,
    vm::CounterTable,
};

/// How many neighbours a step has on each side, unless its block ends first.
const NEIGHBOURS: usize = 6;
/// The same for items and branches.
const ALTERNATIVES: usize = 32;

/// More than the steps of the deepest statement that compiles.
const MAX_STEPS: usize = 250;

const STATEMENT_KINDS: [StatementKind; 6] = [
    StatementKind::Line,
    StatementKind::Menu,
    StatementKind::Item,
    StatementKind::Fork,
    StatementKind::Branch,
    StatementKind::Action,
];

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct Anchor {
    section: Arc<str>,
    #[serde(default)]
    id: Option<Box<str>>,
    /// How many statements of the project had its words.
    copies: u32,
    /// From the outermost statement around it down to itself.
    steps: Vec<Step>,
    /// If it is a menu, its items.
    items: Vec<PackedFingerprint>,
}

/// A statement among those of its block.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
struct Step {
    kind: StatementKind,
    source: Box<str>,
    #[serde(rename = "mark")]
    fingerprint: PackedFingerprint,
    index: u32,
    before: Vec<PackedFingerprint>,
    after: Vec<PackedFingerprint>,
}

/// A [`Fingerprint`], a bit that says that no other statement had it, and three for the kind.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(transparent)]
struct PackedFingerprint(u64);

impl PackedFingerprint {
    fn entry(self, depth: usize, index: u32) -> Option<Entry> {
        let kind = STATEMENT_KINDS
            .into_iter()
            .find(|&kind| kind as u64 == self.0 & 0b111)?;
        Some(Entry {
            index,
            copies: u32::from(self.0 & 0b1000 != 0),
            ..Entry::new(kind.into(), depth as u16, Fingerprint(self.0 >> 4))
        })
    }
}

/// The index of a section, then of each statement down to an entry. These sort in outline order.
type EntryPath = Vec<u32>;

#[derive(Default)]
struct OutlineBuilder {
    entries: BTreeMap<EntryPath, Entry>,
    sections: BTreeMap<Arc<str>, u32>,
    /// The names that the counters of some entries would have had.
    counters: BTreeMap<(EntryPath, String), CounterKind>,
}

/// An item that was taken, and the only `once` flag that was set before the next line or menu.
pub(crate) struct TakenItem<'a> {
    /// The index of its menu's anchor.
    pub menu: usize,
    pub index: usize,
    pub flag: &'a str,
}

/// What `anchors` tell of their script, and the entry of each. `None` if they are damaged.
pub(crate) fn upgrade(
    anchors: &[Anchor],
    taken: &[TakenItem],
    variables: &BTreeMap<Arc<str>, ScriptValue>,
) -> Option<(CounterTable, Vec<EntryId>)> {
    let mut builder = OutlineBuilder::default();
    builder.entries.insert(EntryPath::new(), Entry::root());
    let paths = anchors.iter().map(|anchor| builder.add(anchor));
    let paths: Vec<_> = paths.collect::<Option<_>>()?;
    for item in taken {
        let path = [&paths.get(item.menu)?[..], &[item.index.try_into().ok()?]].concat();
        if builder.entries.contains_key(&path) {
            let flag = (path, item.flag.to_owned());
            builder.counters.insert(flag, CounterKind::Once);
        }
    }

    let ids: BTreeMap<_, _> = builder.entries.keys().zip((0..).map(EntryId)).collect();
    // If duplicates have values, nothing says which has which.
    let counters = builder.counters.iter().filter_map(|((path, name), &kind)| {
        let (name, _) = variables.get_key_value(name.as_str())?;
        let has_duplicate = variables.contains_key(&*format!("{name}-2"));
        (!has_duplicate).then(|| (Counter(kind, ids[path]), name.clone()))
    });
    let counter_table = CounterTable {
        files: Vec::new(),
        counters: counters.collect(),
        retired: Vec::new(),
        outline: Arc::new(Outline::checked(
            builder.entries.values().cloned().collect(),
        )?),
    };
    Some((counter_table, paths.iter().map(|path| ids[path]).collect()))
}

impl OutlineBuilder {
    fn add(&mut self, anchor: &Anchor) -> Option<EntryPath> {
        if !(1..MAX_STEPS).contains(&anchor.steps.len()) {
            return None;
        }
        let mut path = self.add_section(&anchor.section);
        for (number, step) in (1..).zip(&anchor.steps) {
            let is_last = number == anchor.steps.len();
            let id = anchor.id.as_deref().filter(|_| is_last);
            let first = step.index.checked_sub(step.before.len().try_into().ok()?)?;
            let siblings = [&step.before[..], &[step.fingerprint], &step.after].concat();
            let reach = if step.kind.is_alternative() {
                ALTERNATIVES
            } else {
                NEIGHBOURS
            };
            self.add_children(&path, first, &siblings, step.after.len() < reach)?;
            if step.index == 0 && self.entries[&path].kind == EntryKind::Branch {
                // A `once` block was named for its first line, tags and all.
                let tags = id.map(|id| format!(" #line:{id}")).unwrap_or_default();
                self.add_counter_names(&path, &anchor.section, &format!("{}{tags}", step.source));
            }
            path.push(step.index);
            let entry = self.entries.get_mut(&path)?;
            if entry.kind != step.kind.into() {
                return None;
            }
            entry.text.clone_from(&step.source);
            if is_last {
                entry.id = id.map(Fingerprint::of);
                entry.copies = anchor.copies;
            }
            if entry.kind.has_text() && id.is_none() {
                self.add_counter_names(&path, &anchor.section, &step.source);
            }
        }
        let items = &anchor.items;
        self.add_children(&path, 0, items, (1..ALTERNATIVES).contains(&items.len()))?;
        Some(path)
    }

    fn add_section(&mut self, name: &Arc<str>) -> EntryPath {
        // The gaps say that the sections are not known to be neighbours.
        let next = 2 * self.sections.len() as u32 + 1;
        let index = *self.sections.entry(name.clone()).or_insert(next);
        let path = vec![index];
        self.entries.entry(path.clone()).or_insert_with(|| Entry {
            index,
            ..Entry::section(name)
        });
        let visits = (path.clone(), CounterKind::Visits.variable_name(name));
        self.counters.insert(visits, CounterKind::Visits);
        path
    }

    /// Adds `fingerprints` to the children of `parent`, from the index `first`. With `is_complete`,
    /// no more follow.
    fn add_children(
        &mut self,
        parent: &EntryPath,
        first: u32,
        fingerprints: &[PackedFingerprint],
        is_complete: bool,
    ) -> Option<()> {
        let end = first.checked_add(fingerprints.len().try_into().ok()?)?;
        for (index, fingerprint) in (first..end).zip(fingerprints) {
            let entry = fingerprint.entry(parent.len() + 1, index)?;
            let path = [&parent[..], &[index]].concat();
            self.entries.entry(path).or_insert(entry);
        }
        if is_complete {
            self.entries.get_mut(parent)?.child_count = Some(end);
        }
        Some(())
    }

    /// Notes the names that the compiler of version 1 would have given to the counters at `path`.
    fn add_counter_names(&mut self, path: &EntryPath, section: &str, words: &str) {
        let hash = hash_words(hash_words(0, section), words);
        for kind in [CounterKind::Once, CounterKind::Picks] {
            let name = kind.variable_name(&format!("{hash:016x}"));
            self.counters.insert((path.clone(), name), kind);
        }
    }
}
