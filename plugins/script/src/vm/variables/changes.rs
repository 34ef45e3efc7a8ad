//! Who has written each variable, so that a rollback takes back a script's own changes alone.
//!
//! A change can be undone only while nobody else has written its variable: neither the host, nor
//! another script that shares it.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use super::{ScriptVariables, Slot};
use crate::{program::SlotId, value::ScriptValue};

/// The host, or one VM. It is only ever compared, and is never stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Author(u64);

impl Author {
    /// Of a variable that is new, or that some script wrote before it was saved.
    pub const UNKNOWN: Self = Self(0);
    pub const HOST: Self = Self(1);

    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(2);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A variable that a script has changed.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub name: Arc<str>,
    /// What had been assigned to it.
    before: Option<ScriptValue>,
    /// Those of the variable at the time.
    pub handovers: u64,
}

/// The name and the earlier value of a [`Change`] that can still be undone.
pub(crate) type SavedChange = (Arc<str>, Option<ScriptValue>);

impl Change {
    pub fn to_saved(&self) -> SavedChange {
        (self.name.clone(), self.before.clone())
    }
}

impl Slot {
    pub(super) fn set_by_host(&mut self, value: Option<ScriptValue>) {
        self.hand_to(Author::HOST);
        self.assigned = value;
    }

    #[inline]
    pub(super) fn hand_to(&mut self, author: Author) {
        if self.author != author {
            self.author = author;
            self.handovers += 1;
        }
    }

    #[inline]
    fn change_by(&mut self, author: Author, before: Option<ScriptValue>) -> Change {
        self.hand_to(author);
        Change {
            name: self.name.clone(),
            before,
            handovers: self.handovers,
        }
    }
}

impl ScriptVariables {
    /// Empties the journal, which has at most one entry for each variable, all by `author`.
    #[inline]
    pub(crate) fn take_changes(&mut self, author: Author, mut keep: impl FnMut(Change)) {
        while let Some((id, before)) = self.slots.journal.pop() {
            let slot = self.slots.edit(id);
            slot.in_journal = false;
            keep(slot.change_by(author, before));
        }
    }

    /// Whether nobody else has written the variable since `author` made `change`.
    pub(crate) fn can_undo(&self, author: Author, change: &Change) -> bool {
        self.slot_to_undo(author, change).is_some()
    }

    /// Takes back what it can of `changes`, which are in the order that they were made.
    pub(crate) fn undo(&mut self, author: Author, changes: &[Change]) {
        for change in changes.iter().rev() {
            if let Some(id) = self.slot_to_undo(author, change) {
                self.slots.edit(id).assigned.clone_from(&change.before);
            }
        }
    }

    /// Lets `author` undo a change from a save. `None` if there is nothing for it to undo.
    pub(crate) fn restore_change(
        &mut self,
        author: Author,
        (name, before): &SavedChange,
    ) -> Option<Change> {
        let id = match before {
            Some(value) => self.slot(name, || value.value_type().default_value()),
            None => *self.by_name.get(name)?,
        };
        let slot = self.slots.edit(id);
        [author, Author::UNKNOWN]
            .contains(&slot.author)
            .then(|| slot.change_by(author, before.clone()))
    }

    fn slot_to_undo(&self, author: Author, change: &Change) -> Option<SlotId> {
        let id = *self.by_name.get(&change.name)?;
        let slot = &self.slots.slots[id];
        (slot.author == author && slot.handovers == change.handovers).then_some(id)
    }
}
