//! Carrying `once` flags, picks and visits over from one version of a script to the next.
//!
//! A counter is an internal variable. It keeps the name that it first had, whatever the compiler
//! would call it after an edit, so rollback and runners that share variables need not hear of
//! edits.

use std::{mem, sync::Arc};

use bevy::platform::collections::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::{
    diff::{Confidence, Detail, EntryId, EntryKind, Fingerprint, Matching, Outline, Pruner},
    program::{Counter, CounterKind, Program, VariableId},
};

/// How many entries on each side a save keeps around a place, and around a counter.
const MAX_PLACE_REACH: usize = 32;
const MAX_COUNTER_REACH: usize = 16;
const MIN_REACH: usize = 2;

/// The more places or counters there are, the less is kept around each: about this much in all.
const TOTAL_REACH: usize = 1024;

/// Which variable holds each counter of a script.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct CounterTable {
    /// The names of the script's files.
    pub files: Vec<Arc<str>>,
    /// Those that have values.
    pub counters: Vec<(Counter, Arc<str>)>,
    pub retired: Vec<RetiredCounter>,
    pub outline: Arc<Outline>,
}

/// A counter whose statement is gone. No other may have its variable, but a statement that was cut
/// and is pasted back gets it again.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct RetiredCounter {
    pub name: Arc<str>,
    /// Of all of the statement, unless it had a duplicate.
    #[serde(rename = "mark")]
    fingerprint: Option<Fingerprint>,
}

/// What a program takes over from a [`CounterTable`].
#[derive(Debug, Default)]
pub(crate) struct CounterMapping {
    /// The program's variables that go by another name than the compiler's.
    pub names: HashMap<VariableId, Arc<str>>,
    pub retired: Vec<RetiredCounter>,
    /// Whether a counter may have gone to the wrong statement, or to none.
    pub is_guessed: bool,
}

impl CounterTable {
    /// The outline of `program`, with no counters.
    pub fn empty(program: &Program) -> Self {
        Self {
            files: Vec::new(),
            counters: Vec::new(),
            retired: Vec::new(),
            outline: program.outline().outline.clone(),
        }
    }

    pub fn is_well_formed(&self) -> bool {
        let mut counters = self.counters.iter();
        counters.all(|&(Counter(_, entry), _)| self.outline.contains(entry))
    }

    /// The same with only as much of the outline as it takes to find the counters and `places`,
    /// which are renumbered to match.
    pub fn pruned(mut self, places: &mut [EntryId]) -> Self {
        let mut pruner = Pruner::new(&self.outline);
        let place_reach = reach(places.len(), MAX_PLACE_REACH);
        for &place in &*places {
            pruner.add(place, place_reach, Detail::Text);
        }
        let counter_reach = reach(self.counters.len(), MAX_COUNTER_REACH);
        for &(Counter(_, entry), _) in &self.counters {
            pruner.add(entry, counter_reach, Detail::Text);
        }
        let (outline, renumber) = pruner.finish();
        let owners = self.counters.iter_mut().map(|(Counter(_, id), _)| id);
        for id in owners.chain(places) {
            *id = renumber(*id);
        }
        self.outline = Arc::new(outline);
        self
    }

    /// Finds the counters in `program`, which `matching` leads to. `in_use` has the names of all
    /// the counters that have values.
    pub fn remap(
        &self,
        matching: &Matching,
        program: &Program,
        in_use: &HashSet<&str>,
    ) -> CounterMapping {
        let all = &program.outline().counters;
        let mut remapper = Remapper {
            matching,
            unassigned: all.iter().copied().collect(),
            mapping: CounterMapping::default(),
        };
        let is_partial = self.is_partial();
        let named: HashSet<_> = all
            .iter()
            .map(|&(_, variable)| name_of(program, variable))
            .collect();
        let has_duplicates = |name: &str| {
            let first = name.rsplit_once('-').map_or(name, |(first, _)| first);
            named.contains(&*format!("{first}-2"))
        };

        let mut lost = Vec::new();
        let mut taken = HashSet::<&str>::default();
        for (counter, name) in &self.counters {
            if is_partial && named.contains(&**name) && !has_duplicates(name) {
                continue;
            }
            if !taken.contains(&**name) && remapper.assign_to_match(*counter, name) {
                taken.insert(name);
            } else if !is_partial {
                taken.insert(name);
                lost.push((*counter, name));
            }
        }
        for (counter, name) in lost {
            remapper.reassign_or_retire(counter, name);
        }
        let new_kinds = remapper.new_counter_kinds();
        let retired = &remapper.mapping.retired;
        let mut is_guessed = retired
            .iter()
            .any(|counter| is_among(&counter.name, &new_kinds));
        if is_partial {
            // The rest go by their names, which an edit may have changed or passed to a duplicate.
            let is_edited = matching.shows_edit();
            is_guessed |= in_use.difference(&taken).any(|&name| {
                if named.contains(name) {
                    is_edited && has_duplicates(name)
                } else {
                    is_among(name, &new_kinds)
                }
            });
        }
        for retired in self
            .retired
            .iter()
            .filter(|counter| in_use.contains(&*counter.name))
        {
            taken.insert(&retired.name);
            remapper.mapping.retired.push(retired.clone());
        }
        remapper.restore_retired();
        remapper.name_new_counters(program, &taken);
        remapper.mapping.is_guessed |= is_guessed;
        remapper.mapping
    }

    /// Whether it comes from a save of version 1, which names the owners of only some counters.
    fn is_partial(&self) -> bool {
        self.outline.entry(EntryId::ROOT).contents.is_none()
    }
}

struct Remapper<'a> {
    matching: &'a Matching<'a>,
    /// The new program's counters that have no name yet, and their variables.
    unassigned: HashMap<Counter, VariableId>,
    mapping: CounterMapping,
}

impl Remapper<'_> {
    fn assign(&mut self, counter: Counter, name: &Arc<str>) -> bool {
        let Some(variable) = self.unassigned.remove(&counter) else {
            return false;
        };
        self.mapping.names.insert(variable, name.clone());
        true
    }

    /// Gives `name` to what the counter's statement has become, and says whether there is such.
    fn assign_to_match(&mut self, Counter(kind, old): Counter, name: &Arc<str>) -> bool {
        // A save of version 1 lacks the words of items, so it cannot tell reworded from replaced.
        let least = if self.matching.old.entry(old).text.is_empty() {
            Confidence::Replaced
        } else {
            Confidence::Guessed
        };
        let Some(new) = self.matching.find(old, least) else {
            return false;
        };
        let is_certain = self.matching.find(old, Confidence::Sure).is_some()
            && !(kind == CounterKind::Once && self.is_split(old, new));
        let is_assigned = self.assign(Counter(kind, new), name);
        self.mapping.is_guessed |= is_assigned && !is_certain;
        is_assigned
    }

    /// Whether some of a spent block is now in a block of its own.
    fn is_split(&self, old: EntryId, new: EntryId) -> bool {
        let matching = self.matching;
        matching.old.children(old).iter().any(|&child| {
            let child = matching.find(child, Confidence::Likely);
            let block = child.and_then(|child| matching.new.parent(child));
            block.is_some_and(|block| {
                block != new
                    && self
                        .unassigned
                        .contains_key(&Counter(CounterKind::Once, block))
                    && matching.origin(block, Confidence::Guessed).is_none()
            })
        })
    }

    /// A `once` may have gone from a line to a block around it, or the other way. If not, the
    /// counter is retired.
    fn reassign_or_retire(&mut self, Counter(kind, old): Counter, name: &Arc<str>) {
        let matching = self.matching;
        let successor = if matching.old.entry(old).kind == EntryKind::Line {
            let line = matching.find(old, Confidence::Likely);
            line.and_then(|line| matching.new.parent(line))
                .filter(|&block| matching.origin(block, Confidence::Guessed).is_none())
        } else {
            let first = matching.old.children(old).first();
            first.and_then(|&first| matching.find(first, Confidence::Likely))
        };
        if successor.is_some_and(|successor| self.assign(Counter(kind, successor), name)) {
            self.mapping.is_guessed = true;
        } else {
            self.mapping.retired.push(RetiredCounter {
                name: name.clone(),
                fingerprint: fingerprint(matching.old, Counter(kind, old)),
            });
        }
    }

    /// The kinds of counter that belong to statements which may be new.
    fn new_counter_kinds(&self) -> HashSet<CounterKind> {
        let is_new = |entry| self.matching.origin(entry, Confidence::Sure).is_none();
        let unassigned = self.unassigned.keys();
        unassigned
            .filter_map(|&Counter(kind, entry)| is_new(entry).then_some(kind))
            .collect()
    }

    fn restore_retired(&mut self) {
        if self.mapping.retired.is_empty() {
            return;
        }
        let unassigned = self.unassigned.keys();
        let by_fingerprint: HashMap<_, _> = unassigned
            .filter(|counter| {
                self.matching
                    .origin(counter.1, Confidence::Likely)
                    .is_none()
            })
            .filter_map(|&counter| Some((fingerprint(self.matching.new, counter)?, counter)))
            .collect();
        for retired in mem::take(&mut self.mapping.retired) {
            let counter = retired
                .fingerprint
                .and_then(|fingerprint| by_fingerprint.get(&fingerprint));
            if !counter.is_some_and(|&counter| self.assign(counter, &retired.name)) {
                self.mapping.retired.push(retired);
            }
        }
    }

    /// A new counter has the compiler's name, unless an old one has that already.
    fn name_new_counters(&mut self, program: &Program, taken: &HashSet<&str>) {
        for &variable in self.unassigned.values() {
            let name = name_of(program, variable);
            if taken.contains(name) {
                let mut others = (2_u32..).map(|number| format!("{name}~{number}"));
                let free = others.find(|other| !taken.contains(&**other));
                let free = free.expect("only so many names are taken");
                self.mapping.names.insert(variable, free.into());
            }
        }
    }
}

fn reach(count: usize, most: usize) -> usize {
    (TOTAL_REACH / count.max(1)).clamp(MIN_REACH, most)
}

fn name_of(program: &Program, variable: VariableId) -> &str {
    &program.variables[variable].name
}

fn is_among(name: &str, kinds: &HashSet<CounterKind>) -> bool {
    CounterKind::of(name).is_some_and(|kind| kinds.contains(&kind))
}

/// A fingerprint that no other counter of the script has, if there is one.
fn fingerprint(outline: &Outline, Counter(kind, id): Counter) -> Option<Fingerprint> {
    let entry = outline.entry(id);
    let whole = if entry.kind == EntryKind::Section {
        entry.words
    } else {
        entry
            .words
            .then(entry.contents.filter(|_| entry.is_unique)?)
    };
    Some(whole.then(Fingerprint(kind as u64)))
}
