//! Running a story that nobody answers, and noticing when it goes round for ever.

use std::{collections::HashSet, hash::BuildHasher, mem};

use bevy_tickwork_script::{ScriptVariables, ScriptVm, VmStatus};

/// After coming back to its lines, commands and waits this often, a story is taken to be endless.
const MAX_REPEATS: u32 = 25_000;

/// The same for a loop whose rounds are few but heavy, in instructions and bytes shown.
const MAX_WORK: u64 = 50_000_000;

/// Calls that branch again and again reach ever new places, so there is a bound on those too: this
/// many more than the script has instructions.
const MAX_EXTRA_PLACES: usize = 1_000_000;

/// What a story has done since it was last answered. Only what it does again counts, so a story
/// with no loop plays to its end however long it is.
#[derive(Default)]
pub struct LoopGuard {
    /// A hash of each place that it has stopped at, with the calls that led there.
    seen: HashSet<u64>,
    repeats: u32,
    /// Since it was last at a new place.
    work: u64,
}

impl LoopGuard {
    /// Runs up to the next wait, or fails the script if it has looped for too long.
    pub fn run(&mut self, vm: &mut ScriptVm, variables: &mut ScriptVariables) -> VmStatus {
        let mut budget = u32::MAX;
        let status = vm.run(variables, &mut budget).clone();
        self.work += u64::from(u32::MAX - budget);
        // A script may call functions in a long loop of sums, and the VM limits that itself.
        if let VmStatus::Function(_) | VmStatus::Finished | VmStatus::Failed(_) = status {
            return status;
        }
        let stack = vm.call_stack();
        let places: Vec<_> = stack
            .iter()
            .map(|place| (&place.file, place.line))
            .collect();
        let place = self
            .seen
            .hasher()
            .hash_one((places, mem::discriminant(&status)));
        let has_room = self.seen.len() < vm.program().code_len() + MAX_EXTRA_PLACES;
        if has_room && self.seen.insert(place) {
            self.work = 0;
        } else {
            self.repeats += 1;
        }
        if self.repeats <= MAX_REPEATS && self.work <= MAX_WORK {
            return status;
        }
        vm.fail(format!(
            "this looks like an endless loop: it has repeated itself {} times with nothing to answer",
            self.repeats
        ));
        vm.status().clone()
    }

    /// Counts text that has been shown.
    pub fn charge(&mut self, text: &str) {
        self.work += text.len() as u64;
    }
}
