//! Putting items into containers by hand, and taking them out.

use bevy::prelude::Event;

use super::Plan;
use crate::{
    Block, BlockCell, BlockChange, BlockPos, Circuit, Inventory, ItemStack, LooseBlock,
    block::Storage,
};

/// What an empty hand puts into an empty slot.
const FILLER: &str = Inventory::FILLER;

/// A click on a slot of the picked container.
#[derive(Event, Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct SlotClick {
    pub slot: u8,
    /// Otherwise it takes out.
    pub puts: bool,
    /// As many as there are, or as fit, and not just one.
    pub all: bool,
}

/// One of the item that places `block`.
pub(super) fn item_of(block: &LooseBlock) -> ItemStack {
    let name = match block.name() {
        "redstone_wire" => FILLER.to_owned(),
        "tripwire" => "string".to_owned(),
        fluid @ ("water" | "lava" | "powder_snow") => format!("{fluid}_bucket"),
        name => name.replace("wall_", ""),
    };
    ItemStack::new(&name, 1)
}

/// Puts in the `held` item, or else more of what the slot has. Taking from an empty slot of a crafter
/// disables or enables it.
pub(super) fn click(
    circuit: &Circuit,
    pos: BlockPos,
    click: SlotClick,
    held: Option<ItemStack>,
) -> Plan {
    let SlotClick { slot, puts, all } = click;
    let Some(before) = circuit.inventory(pos) else {
        return Ok(Vec::new());
    };
    let mut stacks = before.clone();
    match (before.get(slot), held) {
        (Some(stack), _) if !puts => {
            let left = if all { 0 } else { stack.count() - 1 };
            stacks.set(slot, stack.clone().with_count(left));
        }
        (None, _) if !puts => {
            let is_crafter = matches!(circuit.block(pos), Block::Crafter { .. });
            stacks.set_disabled(slot, is_crafter && !before.is_disabled(slot));
        }
        (Some(stack), Some(held)) if !stack.stacks_with(&held) => {
            return Err("That slot has another item.");
        }
        (present, held) => {
            let count = present.map_or(0, ItemStack::count);
            let item = present.cloned().or(held);
            let item = item.unwrap_or_else(|| ItemStack::new(FILLER, 1));
            let limit = item.stack_limit(circuit.rules());
            if count >= limit {
                return Err("That slot is full.");
            }
            stacks.set(slot, item.with_count(if all { limit } else { count + 1 }));
        }
    }
    let change = (stacks != *before).then(|| BlockChange::stacks(pos, stacks));
    Ok(change.into_iter().collect())
}

/// The cell at `pos` with the level of its stacks, which Bedrock's rules take a tick to show.
pub(super) fn as_filled(circuit: &Circuit, pos: BlockPos) -> BlockCell {
    let mut cell = circuit.get(pos);
    if let (Block::Container { level, .. }, Some(contents)) =
        (&mut cell.block, circuit.contents(pos))
    {
        *level = Inventory::fullness(
            [&contents.inventory],
            circuit.slot_count(pos),
            circuit.rules(),
        );
    }
    cell
}

/// The least dust for which a comparator reads the level of this cell, if it is a barrel.
pub(super) fn for_level(cell: BlockCell) -> Option<Inventory> {
    let (Block::Container { level, .. }, Some(Storage::Barrel)) = (cell.block, cell.storage())
    else {
        return None;
    };
    Some(Inventory::filled_to(level, Inventory::CHEST))
}

/// Whether [`for_level`] would replace nothing but its like.
pub(super) fn are_filler(stacks: &Inventory) -> bool {
    let filler = ItemStack::new(FILLER, 1);
    stacks.iter().all(|(_, stack)| stack.stacks_with(&filler))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BlockCatalog, EditHistory, Facing, MAX_POWER, editor::placing};

    const HERE: BlockPos = BlockPos::new(0, 0, 0);

    /// Gives what the container then holds.
    fn press(
        circuit: &mut Circuit,
        puts: bool,
        all: bool,
        held: Option<&str>,
    ) -> Result<String, &'static str> {
        let held = held.map(|name| ItemStack::new(name, 1));
        let changes = click(circuit, HERE, SlotClick { slot: 2, puts, all }, held)?;
        EditHistory::default().apply(circuit, changes);
        Ok(circuit.inventory(HERE).unwrap().to_string())
    }

    #[test]
    fn clicks_fill_and_empty_a_slot() {
        let circuit = &mut Circuit::default();
        circuit.set(HERE, Block::Crafter { facing: Facing::Up });
        assert_eq!(press(circuit, true, false, Some("egg")).unwrap(), "2=egg*1");
        assert_eq!(press(circuit, true, false, None).unwrap(), "2=egg*2");
        assert!(press(circuit, true, false, Some("sand")).is_err());
        assert_eq!(press(circuit, true, true, None).unwrap(), "2=egg*16");
        assert!(press(circuit, true, false, None).is_err());
        assert_eq!(
            press(circuit, false, false, Some("sand")).unwrap(),
            "2=egg*15"
        );
        assert_eq!(press(circuit, false, true, None).unwrap(), "nothing");
        assert_eq!(press(circuit, false, false, None).unwrap(), "2=disabled");
        assert_eq!(press(circuit, true, false, None).unwrap(), "2=redstone*1");
    }

    #[test]
    fn a_turned_barrel_is_filled_to_its_next_level() {
        let mut circuit = Circuit::default();
        let mut catalog = BlockCatalog::default();
        circuit.set(HERE, catalog.parse("barrel").unwrap());
        for wanted in (1..=MAX_POWER).chain([0]) {
            let changes = placing::turn(&circuit, &mut catalog, HERE).unwrap();
            EditHistory::default().apply(&mut circuit, changes);
            let mut later = circuit.clone();
            later.run(4);
            let found = later.block(HERE);
            assert!(
                matches!(found, Block::Container { level, .. } if level == wanted),
                "{found:?}"
            );
        }
        circuit.set_slot(HERE, 0, ItemStack::new("diamond", 1));
        assert!(placing::turn(&circuit, &mut catalog, HERE).is_err());
    }
}
