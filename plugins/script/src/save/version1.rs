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
    mark: PackedFingerprint,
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
        use StatementKind::*;
        let mut kinds = [Line, Menu, Item, Fork, Branch, Action].into_iter();
        let kind = kinds.find(|&kind| kind as u64 == self.0 & 0b111)?;
        Some(Entry {
            index,
            copies: u32::from(self.0 & 0b1000 != 0),
            ..Entry::new(kind.into(), depth as u16, Fingerprint(self.0 >> 4))
        })
    }
}

/// The index of a section, then of each statement down to an entry. These sort in outline order.
type Path = Vec<u32>;

#[derive(Default)]
struct Tree {
    entries: BTreeMap<Path, Entry>,
    sections: BTreeMap<Arc<str>, u32>,
    /// The names that the counters of some entries would have had.
    counters: BTreeMap<(Path, String), CounterKind>,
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
    let mut tree = Tree::default();
    tree.entries.insert(Path::new(), Entry::root());
    let paths = anchors.iter().map(|anchor| tree.add(anchor));
    let paths: Vec<_> = paths.collect::<Option<_>>()?;
    for item in taken {
        let path = [&paths.get(item.menu)?[..], &[item.index.try_into().ok()?]].concat();
        if tree.entries.contains_key(&path) {
            let flag = (path, item.flag.to_owned());
            tree.counters.insert(flag, CounterKind::Once);
        }
    }

    let ids: BTreeMap<_, _> = tree.entries.keys().zip((0..).map(EntryId)).collect();
    // If twins have values, nothing says which has which.
    let counters = tree.counters.iter().filter_map(|((path, name), &kind)| {
        let (name, _) = variables.get_key_value(name.as_str())?;
        let has_twin = variables.contains_key(&*format!("{name}-2"));
        (!has_twin).then(|| (Counter(kind, ids[path]), name.clone()))
    });
    let counter_table = CounterTable {
        files: Vec::new(),
        counters: counters.collect(),
        retired: Vec::new(),
        outline: Arc::new(Outline::checked(tree.entries.values().cloned().collect())?),
    };
    Some((counter_table, paths.iter().map(|path| ids[path]).collect()))
}

impl Tree {
    fn add(&mut self, anchor: &Anchor) -> Option<Path> {
        if !(1..MAX_STEPS).contains(&anchor.steps.len()) {
            return None;
        }
        let mut path = self.add_section(&anchor.section);
        for (number, step) in (1..).zip(&anchor.steps) {
            let is_last = number == anchor.steps.len();
            let id = anchor.id.as_deref().filter(|_| is_last);
            let first = step.index.checked_sub(step.before.len().try_into().ok()?)?;
            let siblings = [&step.before[..], &[step.mark], &step.after].concat();
            let reach = if step.kind.is_alternative() {
                ALTERNATIVES
            } else {
                NEIGHBOURS
            };
            self.add_children(&path, first, &siblings, step.after.len() < reach)?;
            if step.index == 0 && self.entries[&path].kind == EntryKind::Branch {
                // A `once` block was named for its first line, tags and all.
                let tags = id.map(|id| format!(" #line:{id}")).unwrap_or_default();
                self.name(&path, &anchor.section, &format!("{}{tags}", step.source));
            }
            path.push(step.index);
            let entry = self.entries.get_mut(&path)?;
            if entry.kind != step.kind.into() {
                return None;
            }
            entry.text.clone_from(&step.source);
            if is_last {
                (entry.id, entry.copies) = (id.map(Fingerprint::of), anchor.copies);
            }
            if entry.kind.has_text() && id.is_none() {
                self.name(&path, &anchor.section, &step.source);
            }
        }
        let items = &anchor.items;
        self.add_children(&path, 0, items, (1..ALTERNATIVES).contains(&items.len()))?;
        Some(path)
    }

    fn add_section(&mut self, name: &Arc<str>) -> Path {
        // The gaps say that the sections are not known to be neighbours.
        let next = 2 * self.sections.len() as u32 + 1;
        let index = *self.sections.entry(name.clone()).or_insert(next);
        let path = vec![index];
        self.entries.entry(path.clone()).or_insert_with(|| Entry {
            index,
            ..Entry::section(name)
        });
        let visits = (path.clone(), format!("#visits:{name}"));
        self.counters.insert(visits, CounterKind::Visits);
        path
    }

    /// Adds `marks` to the children of `parent`, from the index `first`.
    fn add_children(
        &mut self,
        parent: &Path,
        first: u32,
        marks: &[PackedFingerprint],
        ends_block: bool,
    ) -> Option<()> {
        let end = first.checked_add(marks.len().try_into().ok()?)?;
        for (index, mark) in (first..end).zip(marks) {
            let entry = mark.entry(parent.len() + 1, index)?;
            let path = [&parent[..], &[index]].concat();
            self.entries.entry(path).or_insert(entry);
        }
        if ends_block {
            self.entries.get_mut(parent)?.child_count = Some(end);
        }
        Some(())
    }

    fn name(&mut self, path: &Path, section: &str, words: &str) {
        let hash = hash_words(hash_words(0, section), words);
        for (purpose, kind) in [("once", CounterKind::Once), ("picks", CounterKind::Picks)] {
            let name = format!("#{purpose}:{hash:016x}");
            self.counters.insert((path.clone(), name), kind);
        }
    }
}
