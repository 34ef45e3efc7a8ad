//! Where a script has passed into and out of nodes, files and labels.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::program::{Address, Program, SectionId};

/// Which edge of a section was passed.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Crossing {
    Start,
    End,
}

/// The crossings that the host has yet to hear of.
#[derive(Debug, Clone, Default)]
pub(crate) struct Crossings {
    /// A loop through nodes runs faster if nobody asks.
    pub is_wanted: bool,
    /// Each with the name of its section, oldest first.
    pub untold: Vec<(Crossing, Arc<str>)>,
}

impl Crossings {
    /// A member of a node group goes by the title that it shares.
    #[inline]
    pub fn note(&mut self, crossing: Crossing, program: &Program, id: SectionId) {
        if !self.is_wanted {
            return;
        }
        let section = program.section(id);
        let is_group = section.any_content.is_some();
        if !is_group {
            let name = &program.section(section.group.unwrap_or(id)).name;
            self.untold.push((crossing, name.clone()));
        }
    }

    /// Ends the sections that wait for a return, innermost first.
    pub fn note_callers(&mut self, program: &Program, calls: &[Address]) {
        for &address in calls.iter().rev() {
            self.note(Crossing::End, program, program.section_at(address));
        }
    }
}
