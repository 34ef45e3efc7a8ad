//! Exact copies of variables, which cost what has changed between them.

use std::{
    hash::{Hash, Hasher},
    mem,
    sync::Arc,
};

use bevy_tickwork_core::{Checksum, Checksummer, SharedMap};

use super::{ScriptVariables, Slot, binding::Binding, counters::CounterTable};
use crate::program::{Id, SlotId};

/// [`ScriptVariables`] as they were at one moment.
#[derive(Debug, Clone, Default)]
pub(crate) struct VariablesImage {
    /// By [`SlotId`].
    slots: SharedMap<Slot>,
    len: usize,
    /// The sum over `slots`.
    checksum: Checksum,
    scripts: Arc<Scripts>,
    /// Beyond those of the image before it.
    bytes: usize,
}

#[derive(Debug, Default)]
struct Scripts {
    bindings: Vec<Binding>,
    counter_tables: Vec<CounterTable>,
}

impl VariablesImage {
    /// Of the names and values, in any order.
    pub fn checksum(&self) -> Checksum {
        self.checksum
    }

    pub fn heap_size(&self) -> usize {
        self.bytes
    }

    fn set_slot(&mut self, id: SlotId, slot: &mut Slot) {
        slot.is_in_image = true;
        self.checksum.add(slot.checksum());
        self.bytes += size_of::<Slot>() + slot.value().as_text().map_or(0, str::len);
        let copy = Arc::new(slot.clone());
        if let Some(before) = self.slots.set(id.index() as u64, Some(copy)) {
            self.checksum.subtract(before.checksum());
        }
    }
}

impl Slot {
    fn checksum(&self) -> Checksum {
        let mut sum = Checksummer::default();
        self.name.hash(&mut sum);
        sum.write_u8(self.assigned.is_some().into());
        self.value().checksum(&mut sum);
        sum.checksum()
    }
}

impl ScriptVariables {
    /// Whether nothing has changed since `image` was taken or restored.
    pub(crate) fn is_as(&self, image: &Arc<VariablesImage>) -> bool {
        self.image.as_ref().is_some_and(|it| Arc::ptr_eq(it, image))
            && self.slots.stale.is_empty()
            && self.slots.slots.len() == image.len
            && self.are_bindings_in_image
    }

    /// The variables as they are now.
    pub(crate) fn take_image(&mut self) -> Arc<VariablesImage> {
        if let Some(image) = self.image.as_ref().filter(|image| self.is_as(image)) {
            return image.clone();
        }
        let mut image = Arc::unwrap_or_clone(self.image.take().unwrap_or_default());
        image.bytes = size_of::<VariablesImage>();
        let slots = &mut self.slots.slots;
        let new = (image.len..slots.len()).map(SlotId::new);
        for id in self.slots.stale.drain(..).chain(new) {
            image.set_slot(id, &mut slots[id]);
        }
        image.len = slots.len();
        image.bytes += image.slots.take_allocated();

        if !mem::replace(&mut self.are_bindings_in_image, true) {
            let size = |binding: &Binding| size_of_val(binding) + size_of_val(&*binding.slots);
            image.bytes += self.bindings.iter().map(size).sum::<usize>();
            image.scripts = Arc::new(Scripts {
                bindings: self.bindings.clone(),
                counter_tables: self.counter_tables.clone(),
            });
        }
        self.image.insert(Arc::new(image)).clone()
    }

    /// Makes them what they were when `image` was taken, of these or of any others.
    pub(crate) fn restore_image(&mut self, image: &Arc<VariablesImage>) {
        let present = self.take_image();
        let slots = &mut self.slots.slots;
        let mut new_names = Vec::new();
        present.slots.diff(&image.slots, |index, present, wanted| {
            let id = SlotId::new(index as usize);
            if present.map(|it| &it.name) != wanted.map(|it| &it.name) {
                present.and_then(|present| self.by_name.remove(&present.name));
                new_names.extend(wanted.map(|wanted| (wanted.name.clone(), id)));
            }
            match (slots.get_mut(id.index()), wanted) {
                (Some(slot), Some(wanted)) => slot.clone_from(wanted),
                (None, Some(wanted)) => _ = slots.push(Slot::clone(wanted)),
                (_, None) => {}
            }
        });
        slots.truncate(SlotId::new(image.len));
        self.by_name.extend(new_names);

        if !Arc::ptr_eq(&present.scripts, &image.scripts) {
            let scripts = &image.scripts;
            self.bindings.clone_from(&scripts.bindings);
            self.counter_tables.clone_from(&scripts.counter_tables);
        }
        self.image = Some(image.clone());
    }
}
