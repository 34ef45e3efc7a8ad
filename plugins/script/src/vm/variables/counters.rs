//! Handing `once` flags, picks and visits on from one version of a script to the next.
//!
//! A counter is a hidden variable. It keeps the name that it first had, whatever the compiler would
//! call it after an edit, so rollback and runners that share variables need not hear of edits.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::{
    diff::{Confidence, Detail, EntryId, EntryKind, Mark, Matching, Outline, Pruner},
    program::{Counter, CounterKind, Program},
};

/// How many entries on each side a save keeps around a place, and around a counter.
const MAX_PLACE_REACH: usize = 32;
const MAX_COUNTER_REACH: usize = 16;
const MIN_REACH: usize = 2;

/// The more places or counters there are, the less is kept around each: about this much in all.
const TOTAL_REACH: usize = 1024;

/// Which variable holds each counter of a script.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct Ledger {
    /// The names of the script's files.
    pub files: Vec<Arc<str>>,
    /// Those that have values.
    pub counters: Vec<(Counter, Arc<str>)>,
    pub retired: Vec<Retired>,
    pub outline: Arc<Outline>,
}

/// A counter whose statement is gone. No other may have its variable, but a statement that was cut
/// and is pasted back gets it again.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct Retired {
    pub name: Arc<str>,
    /// Of all of the statement, unless it had a twin.
    mark: Option<Mark>,
}

/// What a program takes over from a [`Ledger`].
#[derive(Debug, Default)]
pub(crate) struct Inheritance {
    /// The program's variables that go by another name than the compiler's.
    pub names: HashMap<u32, Arc<str>>,
    pub retired: Vec<Retired>,
    /// Whether a counter may have gone to the wrong statement, or to none.
    pub is_guessed: bool,
}

impl Ledger {
    pub fn is_well_formed(&self) -> bool {
        let mut counters = self.counters.iter();
        counters.all(|&(Counter(_, entry), _)| self.outline.contains(entry))
    }

    /// The same with only as much of the outline as it takes to find the counters and `places`,
    /// which are renumbered to match.
    pub fn cut_down(mut self, places: &mut [EntryId]) -> Self {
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
    pub fn hand_on(
        &self,
        matching: &Matching,
        program: &Program,
        in_use: &HashSet<&str>,
    ) -> Inheritance {
        let all = &program.outline().counters;
        let mut handover = Handover {
            matching,
            vacant: all.iter().copied().collect(),
            inheritance: Inheritance::default(),
        };
        let is_partial = self.is_partial();
        let named: HashSet<_> = all.iter().map(|&(_, v)| name_of(program, v)).collect();
        let has_twins = |name: &str| {
            let first = name.rsplit_once('-').map_or(name, |(first, _)| first);
            named.contains(&*format!("{first}-2"))
        };

        let (mut lost, mut taken) = (Vec::new(), HashSet::<&str>::default());
        for (counter, name) in &self.counters {
            if is_partial && named.contains(&**name) && !has_twins(name) {
                continue;
            }
            if !taken.contains(&**name) && handover.pass(*counter, name) {
                taken.insert(name);
            } else if !is_partial {
                taken.insert(name);
                lost.push((*counter, name));
            }
        }
        for (counter, name) in lost {
            handover.rescue(counter, name);
        }
        let newcomers = handover.newcomer_kinds();
        let mut gone = handover.inheritance.retired.iter();
        let mut is_guessed = gone.any(|it| is_among(&it.name, &newcomers));
        if is_partial {
            // The rest go by their names, which an edit may have changed or passed to a twin.
            let is_edited = matching.shows_edit();
            is_guessed |= in_use.difference(&taken).any(|&name| {
                if named.contains(name) {
                    is_edited && has_twins(name)
                } else {
                    is_among(name, &newcomers)
                }
            });
        }
        for retired in self.retired.iter().filter(|it| in_use.contains(&*it.name)) {
            taken.insert(&retired.name);
            handover.inheritance.retired.push(retired.clone());
        }
        handover.revive();
        handover.name_the_rest(program, &taken);
        handover.inheritance.is_guessed |= is_guessed;
        handover.inheritance
    }

    /// Whether it comes from a save of version 1, which names the owners of only some counters.
    fn is_partial(&self) -> bool {
        self.outline.entry(EntryId::ROOT).contents.is_none()
    }
}

struct Handover<'a> {
    matching: &'a Matching<'a>,
    /// The new program's counters that have no name yet, and their variables.
    vacant: HashMap<Counter, u32>,
    inheritance: Inheritance,
}

impl Handover<'_> {
    fn fill(&mut self, counter: Counter, name: &Arc<str>) -> bool {
        let Some(variable) = self.vacant.remove(&counter) else {
            return false;
        };
        self.inheritance.names.insert(variable, name.clone());
        true
    }

    /// Gives `name` to what the counter's statement has become, and says whether there is such.
    fn pass(&mut self, Counter(kind, old): Counter, name: &Arc<str>) -> bool {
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
        let has_passed = self.fill(Counter(kind, new), name);
        self.inheritance.is_guessed |= has_passed && !is_certain;
        has_passed
    }

    /// Whether some of a spent block is now in a block of its own.
    fn is_split(&self, old: EntryId, new: EntryId) -> bool {
        let matching = self.matching;
        matching.old.children(old).iter().any(|&child| {
            let child = matching.find(child, Confidence::Likely);
            let block = child.and_then(|child| matching.new.parent(child));
            block.is_some_and(|block| {
                block != new
                    && self.vacant.contains_key(&Counter(CounterKind::Once, block))
                    && matching.origin(block, Confidence::Guessed).is_none()
            })
        })
    }

    /// A `once` may have gone from a line to a block around it, or the other way. If not, the
    /// counter is retired.
    fn rescue(&mut self, Counter(kind, old): Counter, name: &Arc<str>) {
        let matching = self.matching;
        let heir = if matching.old.entry(old).kind == EntryKind::Line {
            let line = matching.find(old, Confidence::Likely);
            line.and_then(|line| matching.new.parent(line))
                .filter(|&block| matching.origin(block, Confidence::Guessed).is_none())
        } else {
            let first = matching.old.children(old).first();
            first.and_then(|&first| matching.find(first, Confidence::Likely))
        };
        if heir.is_some_and(|heir| self.fill(Counter(kind, heir), name)) {
            self.inheritance.is_guessed = true;
        } else {
            self.inheritance.retired.push(Retired {
                name: name.clone(),
                mark: mark(matching.old, Counter(kind, old)),
            });
        }
    }

    /// The kinds of counter that belong to statements which may be new.
    fn newcomer_kinds(&self) -> HashSet<CounterKind> {
        let is_new = |entry| self.matching.origin(entry, Confidence::Sure).is_none();
        let vacant = self.vacant.keys();
        vacant
            .filter_map(|&Counter(kind, entry)| is_new(entry).then_some(kind))
            .collect()
    }

    fn revive(&mut self) {
        if self.inheritance.retired.is_empty() {
            return;
        }
        let vacant = self.vacant.keys();
        let by_mark: HashMap<_, _> = vacant
            .filter(|counter| {
                self.matching
                    .origin(counter.1, Confidence::Likely)
                    .is_none()
            })
            .filter_map(|&counter| Some((mark(self.matching.new, counter)?, counter)))
            .collect();
        for retired in std::mem::take(&mut self.inheritance.retired) {
            let counter = retired.mark.and_then(|mark| by_mark.get(&mark));
            if !counter.is_some_and(|&counter| self.fill(counter, &retired.name)) {
                self.inheritance.retired.push(retired);
            }
        }
    }

    /// A new counter has the compiler's name, unless an old one has that already.
    fn name_the_rest(&mut self, program: &Program, taken: &HashSet<&str>) {
        for &variable in self.vacant.values() {
            let name = name_of(program, variable);
            if taken.contains(name) {
                let mut others = (2_u32..).map(|number| format!("{name}~{number}"));
                let free = others.find(|other| !taken.contains(&**other));
                let free = free.expect("only so many names are taken");
                self.inheritance.names.insert(variable, free.into());
            }
        }
    }
}

fn reach(count: usize, most: usize) -> usize {
    (TOTAL_REACH / count.max(1)).clamp(MIN_REACH, most)
}

fn name_of(program: &Program, variable: u32) -> &str {
    &program.variables[variable as usize].name
}

fn is_among(name: &str, kinds: &HashSet<CounterKind>) -> bool {
    CounterKind::of(name).is_some_and(|kind| kinds.contains(&kind))
}

/// A mark that no other counter of the script has, if there is one.
fn mark(outline: &Outline, Counter(kind, id): Counter) -> Option<Mark> {
    let entry = outline.entry(id);
    let whole = if entry.kind == EntryKind::Section {
        entry.words
    } else {
        entry
            .words
            .then(entry.contents.filter(|_| entry.is_unique)?)
    };
    Some(whole.then(Mark(kind as u64)))
}
