//! The levels of a build's containers.

use std::sync::Arc;

use super::find;
use crate::{Block, BlockCell, BlockPos, Inventory, Rules, block::Storage, item::Contents};

/// Gives each container the level of what is `stored` in it, or in both halves of a double chest.
pub(super) fn follow_contents(
    cells: &mut [(BlockPos, BlockCell)],
    stored: &[(BlockPos, Arc<Contents>)],
    rules: Rules,
) {
    for (pos, contents) in stored {
        let storage_at = |pos| cells[find(cells, pos)?].1.storage();
        let Some((index, storage)) = find(cells, *pos).zip(storage_at(*pos)) else {
            continue;
        };
        let other_half = storage.counterpart().and_then(|(side, counterpart)| {
            let pos = pos.step(side);
            let inventory = find(stored, pos).map(|index| &stored[index].1.inventory);
            (storage_at(pos) == Some(counterpart)).then(|| inventory.unwrap_or(Inventory::empty()))
        });
        let own = &contents.inventory;
        let both = |halves: [_; 2]| Inventory::fullness(halves, 2 * Inventory::CHEST, rules);
        if let Block::Container { level, .. } = &mut cells[index].1.block {
            *level = match (other_half, storage) {
                (None, _) => own.reading(storage, contents.last_slot, rules),
                (Some(other), Storage::Chest { is_first: true, .. }) => both([own, other]),
                (Some(other), _) => both([other, own]),
            };
        }
    }
}
