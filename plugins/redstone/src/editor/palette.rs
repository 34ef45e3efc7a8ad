//! The blocks that can be placed.

use crate::{BlockCatalog, BlockCell};

/// A name to show, and the block in Java's notation.
pub(super) struct Slot(pub &'static str, &'static str);

/// The first nine have number keys.
pub(super) const PALETTE: &[Slot] = &[
    Slot("Block", "white_concrete"),
    Slot("Dust", "redstone_wire"),
    Slot("Torch", "redstone_torch"),
    Slot("Repeater", "repeater[facing=south]"),
    Slot("Comparator", "comparator[facing=south]"),
    Slot("Lever", "lever[face=floor]"),
    Slot("Lamp", "redstone_lamp"),
    Slot("Sticky piston", "sticky_piston[facing=up]"),
    Slot("Observer", "observer"),
    Slot("Piston", "piston[facing=up]"),
    Slot("Button", "stone_button[face=floor]"),
    Slot("Pressure plate", "oak_pressure_plate"),
    Slot("Redstone block", "redstone_block"),
    Slot("Target", "target"),
    Slot("Copper bulb", "waxed_copper_bulb"),
    Slot("Note block", "note_block"),
    Slot("Barrel", "barrel"),
    Slot("Door", "oak_door"),
    Slot("Trapdoor", "oak_trapdoor"),
    Slot("Gate", "oak_fence_gate"),
    Slot("Glass", "glass"),
    Slot("Slab", "smooth_stone_slab[type=top]"),
    Slot("Slime", "slime_block"),
    Slot("Honey", "honey_block"),
    Slot("Obsidian", "obsidian"),
];

impl Slot {
    pub(super) fn cell(&self, catalog: &mut BlockCatalog) -> BlockCell {
        (catalog.parse(self.1)).expect("the palette should name real blocks")
    }
}
