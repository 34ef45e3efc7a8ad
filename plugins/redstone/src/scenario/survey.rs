//! Which cells differ from one moment to the next, for `changed`.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;

use crate::{
    BlockCatalog, BlockCell, BlockPos, ChunkPos, Circuit, DustShape, Inventory,
    block::{dust, named_state::NamedState},
};

/// A circuit as it was when it was last looked at.
#[derive(Default)]
pub(super) struct Survey {
    /// The cells of each chunk that are not air, with the numbers of their states.
    chunks: HashMap<ChunkPos, HashMap<BlockPos, usize>>,
    /// Only those that have anything.
    inventories: HashMap<BlockPos, Inventory>,
    /// Cells that read the same in Java's notation have the same number.
    number_of_state: HashMap<NamedState, usize>,
    number_of_cell: HashMap<(BlockCell, Option<DustShape>), usize>,
}

impl Survey {
    /// Looks again, and returns the cells that differ.
    pub fn update(&mut self, circuit: &mut Circuit, catalog: &BlockCatalog) -> BTreeSet<BlockPos> {
        let mut changed = BTreeSet::new();
        for chunk in circuit.take_changed_chunks() {
            let cells = circuit.cells_in(chunk).into_iter();
            let new = cells.map(|(pos, cell)| (pos, self.number(circuit, catalog, pos, cell)));
            let new = new.collect();
            replace(self.chunks.entry(chunk).or_default(), new, &mut changed);
        }
        let inventories = circuit.all_contents().map(|(pos, it)| (pos, it.inventory));
        let new = inventories.filter(|(_, it)| *it != Inventory::default());
        replace(&mut self.inventories, new.collect(), &mut changed);
        changed
    }

    fn number(
        &mut self,
        circuit: &Circuit,
        catalog: &BlockCatalog,
        pos: BlockPos,
        cell: BlockCell,
    ) -> usize {
        let shape = cell.block.is_dust().then(|| circuit.dust_shape(pos));
        *self.number_of_cell.entry((cell, shape)).or_insert_with(|| {
            let next = self.number_of_state.len();
            let state = java_state(circuit, catalog, pos);
            *self.number_of_state.entry(state).or_insert(next)
        })
    }
}

/// The cell at `pos` in Java's notation, with the sides of dust.
pub(super) fn java_state(circuit: &Circuit, catalog: &BlockCatalog, pos: BlockPos) -> NamedState {
    let cell = circuit.get(pos);
    let state = catalog.java_state(cell);
    if cell.block.is_dust() {
        return dust::with_connections(state, circuit.dust_sides(pos));
    }
    state
}

/// Adds the positions at which the two differ to `changed`.
fn replace<T: PartialEq>(
    old: &mut HashMap<BlockPos, T>,
    new: HashMap<BlockPos, T>,
    changed: &mut BTreeSet<BlockPos>,
) {
    let all = old.keys().chain(new.keys());
    changed.extend(all.filter(|&pos| old.get(pos) != new.get(pos)));
    *old = new;
}
