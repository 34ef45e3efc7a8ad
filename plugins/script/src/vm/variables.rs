//! Variable storage, by name for the host and by slot for the VM.
//!
//! [`binding`] gives a program's variables their slots, and [`counters`] keeps visits and `once`
//! flags with their statements when the script is edited. [`changes`] says what a rollback may
//! undo, and [`image`] copies them for a snapshot.

mod binding;
mod changes;
mod counters;
mod image;
mod record;

use std::{mem, sync::Arc};

use bevy::{
    platform::collections::HashMap,
    reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault},
};

use self::binding::Binding;
pub(crate) use self::{
    changes::{Author, Change, SavedChange},
    counters::CounterTable,
    image::VariablesImage,
};
use crate::{
    program::{INTERNAL_PREFIX, Id, IdVec, Program, SlotId, VariableId},
    value::ScriptValue,
};

/// The variables of one or more scripts. Yarn's names include their `$`.
///
/// Every [`ScriptRunner`](crate::ScriptRunner) has its own, unless it uses the
/// [`GlobalVariables`](crate::GlobalVariables), or names another entity's with
/// [`SharedVariables`](crate::SharedVariables).
///
/// They also remember visits and which `once` statements are spent. If you keep them and run an
/// edited version of the same files with them, those follow their statements.
#[derive(Reflect, Debug, Clone, Default)]
#[reflect(opaque)]
#[reflect(Default, Clone, Debug, Serialize, Deserialize)]
pub struct ScriptVariables {
    by_name: HashMap<Arc<str>, SlotId>,
    slots: Slots,
    /// One for each program that has run here.
    bindings: Vec<Binding>,
    /// From a save, for the scripts that have not run here since it was loaded.
    counter_tables: Vec<CounterTable>,
    /// Whether the runner that they came with uses others, so that saving it with these would
    /// lose those.
    pub(crate) is_passed_over: bool,
    /// The latest that was taken or restored.
    image: Option<Arc<VariablesImage>>,
    /// Whether that has `bindings` and `counter_tables` as they are.
    are_bindings_in_image: bool,
}

#[derive(Debug, Clone, Default)]
struct Slots {
    slots: IdVec<SlotId, Slot>,
    /// What each slot held before its first change since the journal was last taken.
    journal: Vec<(SlotId, Option<ScriptValue>)>,
    /// Those in the latest image that have changed since.
    stale: Vec<SlotId>,
}

#[derive(Debug, Clone)]
struct Slot {
    name: Arc<str>,
    initial: ScriptValue,
    /// Kept apart from `initial`, so that an edited declaration reaches old saves.
    assigned: Option<ScriptValue>,
    in_journal: bool,
    /// Whether the latest image has it as it is.
    is_in_image: bool,
    /// Who wrote it last.
    author: Author,
    /// How often it has passed from one author to another.
    handovers: u64,
}

impl Slot {
    fn value(&self) -> &ScriptValue {
        self.assigned.as_ref().unwrap_or(&self.initial)
    }
}

impl Slots {
    /// Every change goes through here, if only when it is taken from the journal.
    #[inline]
    fn edit(&mut self, id: SlotId) -> &mut Slot {
        let slot = &mut self.slots[id];
        if slot.is_in_image {
            slot.is_in_image = false;
            self.stale.push(id);
        }
        slot
    }

    #[inline]
    fn assign(&mut self, id: SlotId, value: Option<ScriptValue>) {
        let slot = &mut self.slots[id];
        let before = mem::replace(&mut slot.assigned, value);
        if !slot.in_journal {
            slot.in_journal = true;
            self.journal.push((id, before));
        }
    }
}

impl ScriptVariables {
    /// The value of a variable that has been set, or that a script which ran here mentions.
    pub fn get(&self, name: &str) -> Option<&ScriptValue> {
        Some(self.slots.slots[*self.by_name.get(name)?].value())
    }

    /// Sets a variable, whether or not a script knows it yet. No rollback undoes this.
    pub fn set(&mut self, name: &str, value: impl Into<ScriptValue>) {
        let value = value.into();
        let slot = self.slot(name, || value.value_type().default_value());
        self.slots.edit(slot).set_by_host(Some(value));
    }

    /// Every variable, in order of first appearance.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &ScriptValue)> {
        self.slots
            .slots
            .iter()
            .filter(|slot| !slot.name.starts_with(INTERNAL_PREFIX))
            .map(|slot| (&*slot.name, slot.value()))
    }

    /// Takes in the variables that `program` mentions, at their starting values, as running it
    /// does. Those that have been set keep their values.
    pub fn declare_from(&mut self, program: &Arc<Program>) {
        self.bind(program);
    }

    /// Returns every variable to its starting value, and forgets visits and `once` flags.
    pub fn reset(&mut self) {
        for id in self.slots.slots.ids() {
            self.slots.edit(id).set_by_host(None);
        }
    }

    /// As [`reset`](Self::reset), when a script does it.
    pub(crate) fn clear(&mut self) {
        for id in self.slots.slots.ids() {
            self.slots.assign(id, None);
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.slots.slots.len()
    }

    pub(crate) fn assigned(&self) -> impl Iterator<Item = (&Arc<str>, &ScriptValue)> {
        self.slots
            .slots
            .iter()
            .filter_map(|slot| Some((&slot.name, slot.assigned.as_ref()?)))
    }

    /// Access by the numbers that `program` uses.
    #[inline]
    pub(crate) fn bind(&mut self, program: &Arc<Program>) -> BoundVariables<'_> {
        let known = self.binding_of(program);
        let binding = known.unwrap_or_else(|| self.add_binding(program));
        BoundVariables {
            slot_of: &self.bindings[binding].slots,
            slots: &mut self.slots,
        }
    }

    fn slot(&mut self, name: &str, initial: impl FnOnce() -> ScriptValue) -> SlotId {
        if let Some(&slot) = self.by_name.get(name) {
            return slot;
        }
        let name = Arc::<str>::from(name);
        let id = self.slots.slots.push(Slot {
            name: name.clone(),
            initial: initial(),
            assigned: None,
            in_journal: false,
            is_in_image: false,
            author: Author::UNKNOWN,
            handovers: 0,
        });
        self.by_name.insert(name, id);
        id
    }
}

/// [`ScriptVariables`] as one program sees them.
pub(crate) struct BoundVariables<'a> {
    slot_of: &'a [SlotId],
    slots: &'a mut Slots,
}

impl BoundVariables<'_> {
    #[inline]
    pub fn get(&self, variable: VariableId) -> &ScriptValue {
        self.slots.slots[self.slot_of[variable.index()]].value()
    }

    #[inline]
    pub fn set(&mut self, variable: VariableId, value: ScriptValue) {
        self.slots
            .assign(self.slot_of[variable.index()], Some(value));
    }

    pub fn count(&self, variable: VariableId) -> f64 {
        self.get(variable).as_number().unwrap_or(0.0)
    }

    pub fn increment(&mut self, variable: VariableId) {
        self.set(variable, ScriptValue::Number(self.count(variable) + 1.0));
    }
}
