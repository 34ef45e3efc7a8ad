//! Finds modules that depend on each other.

use std::collections::BTreeMap;

use super::source::{Crate, Segments, Target};

/// For each module, the siblings that it or its descendants use, each with one such use.
type Siblings = BTreeMap<Segments, BTreeMap<Segments, String>>;

/// Describes the cycles among modules of one parent, at any depth.
///
/// A module and its own descendants may use each other, as when a type's methods fill several files.
pub fn find(source: &Crate) -> Vec<String> {
    let mut siblings = Siblings::new();
    for (user, target) in source.dependencies() {
        let Target::Module(used) = target else {
            continue;
        };
        let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) else {
            continue;
        };
        siblings
            .entry(user[..=fork].to_vec())
            .or_default()
            .entry(used[..=fork].to_vec())
            .or_insert_with(|| format!("`{}` uses `{}`", user.join("::"), used.join("::")));
    }

    let mut cycles = Vec::new();
    let mut finished = Vec::new();
    for module in siblings.keys() {
        search(
            &siblings,
            module,
            &mut Vec::new(),
            &mut finished,
            &mut cycles,
        );
    }
    cycles
}

/// A depth-first search, in which a use of a module on the `stack` closes a cycle.
fn search<'a>(
    siblings: &'a Siblings,
    module: &'a Segments,
    stack: &mut Vec<(&'a Segments, &'a str)>,
    finished: &mut Vec<&'a Segments>,
    cycles: &mut Vec<String>,
) {
    if finished.contains(&module) {
        return;
    }
    if let Some(start) = stack.iter().position(|&(user, _)| user == module) {
        let uses: Vec<_> = stack[start..].iter().map(|&(_, usage)| usage).collect();
        cycles.push(uses.join(", "));
        return;
    }
    for (used, usage) in siblings.get(module).into_iter().flatten() {
        stack.push((module, usage));
        search(siblings, used, stack, finished, cycles);
        stack.pop();
    }
    finished.push(module);
}
