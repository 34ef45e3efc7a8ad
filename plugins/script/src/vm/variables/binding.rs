//! Which slot each variable of a program has. For counters, that is settled by the version of the
//! script that ran before.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use bevy::platform::collections::HashSet;

use super::{
    Author, ScriptVariables,
    counters::{CounterMapping, CounterTable, RetiredCounter},
};
use crate::{
    diff::{EntryId, Matching, Outline},
    program::{CounterKind, IdVec, Program, SlotId, VariableId},
    value::ScriptValue,
};

#[derive(Debug, Clone)]
pub(super) struct Binding {
    program: Weak<Program>,
    /// The slot of each of the program's variables.
    pub slots: IdVec<VariableId, SlotId>,
    /// A program with counters is held until another version takes them over, as only it can say
    /// what they are about.
    latest: Option<Arc<Program>>,
    retired: Vec<RetiredCounter>,
    is_guessed: bool,
}

impl ScriptVariables {
    #[inline]
    pub(super) fn binding_of(&self, program: &Arc<Program>) -> Option<usize> {
        let mut bindings = self.bindings.iter();
        bindings.position(|binding| binding.program.as_ptr() == Arc::as_ptr(program))
    }

    /// Replaces all values with those of a save. `matching` leads from the first of
    /// `counter_tables` to `program`. Says whether its counters could only be guessed.
    pub(crate) fn restore(
        &mut self,
        values: &BTreeMap<Arc<str>, ScriptValue>,
        counter_tables: &[CounterTable],
        matching: &Matching,
        program: &Arc<Program>,
    ) -> bool {
        self.reset();
        for (name, value) in values {
            self.set(name, value.clone());
        }
        for id in self.slots.slots.ids() {
            self.slots.edit(id).hand_to(Author::UNKNOWN);
        }
        self.bindings.clear();
        self.counter_tables = counter_tables[1..].to_vec();
        let mapping = counter_tables[0].remap(matching, program, &self.counters_in_use());
        self.insert_binding(program, mapping).is_guessed
    }

    /// Carries the counters of `old` over to `new`. Says whether they could only be guessed.
    pub(crate) fn follow_edit(
        &mut self,
        old: &Arc<Program>,
        matching: &Matching,
        new: &Arc<Program>,
    ) -> bool {
        self.bind(old);
        let is_old = |binding: &Binding| {
            binding
                .latest
                .as_ref()
                .is_some_and(|latest| Arc::ptr_eq(latest, old))
        };
        // Another runner that shares these variables may have been updated first.
        if let Some(done) = self.binding_of(new)
            && !self.bindings.iter().any(is_old)
        {
            return self.bindings[done].is_guessed;
        }
        let mapping = self
            .counter_table(old)
            .remap(matching, new, &self.counters_in_use());
        for binding in self.bindings.iter_mut().filter(|binding| is_old(binding)) {
            binding.latest = None;
        }
        self.insert_binding(new, mapping).is_guessed
    }

    /// The counters of `program` that have values, in its whole outline.
    pub(crate) fn counter_table(&self, program: &Arc<Program>) -> CounterTable {
        let Some(binding) = self.binding_of(program) else {
            let mut bound = self.clone();
            bound.bind(program);
            return bound.counter_table(program);
        };
        let Binding { slots, retired, .. } = &self.bindings[binding];
        let outline = program.outline();
        let counters = outline.counters.iter().filter_map(|&(counter, variable)| {
            let slot = &self.slots.slots[slots[variable]];
            slot.assigned.as_ref().map(|_| (counter, slot.name.clone()))
        });
        CounterTable {
            files: file_names(program),
            counters: counters.collect(),
            retired: retired.clone(),
            outline: outline.outline.clone(),
        }
    }

    /// Binds `program`, and says whether its counters could only be guessed.
    pub(crate) fn is_guessed_for(&mut self, program: &Arc<Program>) -> bool {
        let known = self.binding_of(program);
        let binding = known.unwrap_or_else(|| self.add_binding(program));
        self.bindings[binding].is_guessed
    }

    /// What a save needs to know of the scripts that use these variables, other than `program`.
    pub(crate) fn counter_tables_except(
        &self,
        program: Option<&Arc<Program>>,
    ) -> impl Iterator<Item = CounterTable> {
        self.latest_programs()
            .filter(move |other| program.is_none_or(|program| !Arc::ptr_eq(other, program)))
            .map(|other| self.counter_table(other))
            .filter(|counter_table| {
                !counter_table.counters.is_empty() || !counter_table.retired.is_empty()
            })
            .map(|counter_table| counter_table.pruned(&mut []))
            .chain(self.counter_tables.iter().cloned())
    }

    /// Binds a program that nobody has said to be the edit of another. It may still be one: the
    /// app may have kept the variables and started a new runner.
    #[cold]
    pub(super) fn add_binding(&mut self, program: &Arc<Program>) -> usize {
        let mut mapping = CounterMapping::default();
        if has_counters(program) {
            let files = file_names(program);
            if let Some((earlier, earlier_mapping)) = self.find_earlier_version(program, &files) {
                mapping = earlier_mapping;
                if earlier.files == files {
                    self.supersede(&earlier.outline);
                }
            }
            // Nothing else holds such a program, and its files now say something else.
            for binding in &mut self.bindings {
                let is_dead = |old: &mut Arc<Program>| {
                    Arc::strong_count(old) == 1 && file_names(old) == files
                };
                binding.latest.take_if(is_dead);
            }
        }
        self.insert_binding(program, mapping);
        self.bindings.len() - 1
    }

    fn find_earlier_version(
        &self,
        program: &Program,
        files: &[Arc<str>],
    ) -> Option<(CounterTable, CounterMapping)> {
        let live = self.latest_programs();
        let live = live.filter(|other| is_same_project(&file_names(other), files));
        let saved = self.counter_tables.iter();
        let saved = saved.filter(|counter_table| is_same_project(&counter_table.files, files));
        let mut counter_tables: Vec<_> = live
            .map(|other| self.counter_table(other))
            .chain(saved.cloned())
            .collect();

        let digest = |outline: &Outline| outline.entry(EntryId::ROOT).contents;
        counter_tables.sort_by_key(|counter_table| {
            let is_edited = digest(&counter_table.outline) != digest(&program.outline().outline);
            (is_edited, counter_table.files != files)
        });
        counter_tables.into_iter().find_map(|counter_table| {
            let matching = Matching::new(&counter_table.outline, &program.outline().outline);
            if !matching.is_same_story() {
                return None;
            }
            let mapping = counter_table.remap(&matching, program, &self.counters_in_use());
            Some((counter_table, mapping))
        })
    }

    fn supersede(&mut self, outline: &Arc<Outline>) {
        self.counter_tables
            .retain(|table| !Arc::ptr_eq(&table.outline, outline));
        for binding in &mut self.bindings {
            let latest = &mut binding.latest;
            latest.take_if(|program| Arc::ptr_eq(&program.outline().outline, outline));
        }
    }

    /// Every change of the bindings or the counter tables ends with this.
    fn insert_binding(&mut self, program: &Arc<Program>, mapping: CounterMapping) -> &Binding {
        self.are_bindings_in_image = false;
        let slots = program.variables.iter_with_ids().map(|(id, variable)| {
            let name = mapping.names.get(&id).unwrap_or(&variable.name);
            let slot = self.slot(name, || variable.initial.clone());
            self.slots.edit(slot).initial = variable.initial.clone();
            slot
        });
        let binding = Binding {
            program: Arc::downgrade(program),
            slots: slots.collect(),
            latest: has_counters(program).then(|| program.clone()),
            retired: mapping.retired,
            is_guessed: mapping.is_guessed,
        };
        self.bindings
            .retain(|old| old.program.strong_count() > 0 && !old.program.ptr_eq(&binding.program));
        self.bindings.push_mut(binding)
    }

    fn latest_programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.bindings
            .iter()
            .rev()
            .filter_map(|binding| binding.latest.as_ref())
    }

    fn counters_in_use(&self) -> HashSet<&str> {
        let names = self.assigned().map(|(name, _)| &**name);
        names
            .filter(|name| CounterKind::of(name).is_some())
            .collect()
    }
}

fn has_counters(program: &Program) -> bool {
    let mut variables = program.variables.iter();
    variables.any(|variable| CounterKind::of(&variable.name).is_some())
}

/// Sorted.
fn file_names(program: &Program) -> Vec<Arc<str>> {
    let mut names: Vec<_> = program.files.iter().map(|file| file.name.clone()).collect();
    names.sort_unstable();
    names
}

/// Whether one has all the files of the other.
fn is_same_project(one: &[Arc<str>], other: &[Arc<str>]) -> bool {
    let has_all = |names: &[Arc<str>], of: &[Arc<str>]| {
        of.iter().all(|name| names.binary_search(name).is_ok())
    };
    has_all(one, other) || has_all(other, one)
}
