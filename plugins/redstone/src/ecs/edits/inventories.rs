//! Turns changes to a [`BlockInventory`] into edits of its circuit.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};

use super::Dimensions;
use crate::{BlockInventory, BlockPos, Circuit, Inventory, ecs::entities::TrackedBlocks};

#[derive(SystemParam)]
pub(crate) struct Inventories<'w, 's> {
    all: Query<'w, 's, &'static BlockInventory, Allow<Disabled>>,
    changed: Query<'w, 's, Entity, (Changed<BlockInventory>, Allow<Disabled>)>,
}

impl Inventories<'_, '_> {
    pub(super) fn get(&self, entity: Entity) -> Option<&Inventory> {
        self.all.get(entity).ok().map(|it| &it.0)
    }

    /// Looks at those that have changed, and at those of the blocks that were `just_placed`.
    pub(super) fn queue_edits(
        &self,
        just_placed: impl Iterator<Item = Entity>,
        tracked: &mut TrackedBlocks,
        dimensions: &mut Dimensions,
    ) {
        let with_cell = |entity| {
            let placed = tracked.placed.get(&entity)?;
            let stacks = self.get(entity).filter(|_| placed.fell_at.is_none())?;
            Some((placed.pos, placed.dimension, entity, stacks))
        };
        let mut candidates: Vec<_> = just_placed
            .chain(self.changed)
            .filter_map(with_cell)
            .collect();
        candidates.sort_by_key(|&(pos, ..)| pos);
        for (pos, dimension, entity, stacks) in candidates {
            // Most are the circuit's own changes, written back.
            if tracked.stacks.get(&entity) == Some(stacks) {
                continue;
            }
            let Ok((mut circuit, ..)) = dimensions.get_mut(dimension) else {
                continue;
            };
            let is_new = tracked.stacks.insert(entity, stacks.clone()).is_none();
            give_slots(&mut circuit, pos);
            let is_edit = !(is_new && stacks.is_empty()) && circuit.inventory(pos) != Some(stacks);
            if is_edit && !circuit.set_inventory(pos, stacks.clone()) {
                warn!("block `{entity}` at {pos} lacks the slots for {stacks}");
            }
            circuit.mark_changed(pos);
        }
    }
}

fn give_slots(circuit: &mut Circuit, pos: BlockPos) {
    if let Some(cell) = circuit.get(pos).with_slots() {
        circuit.set(pos, cell);
    }
}
