//! The door's circuit, with three faults in it.

use bevy::prelude::*;
use bevy_tickwork::{
    prelude::*,
    redstone::{BlockCatalog, ParseBlockError},
};

/// Seen from above. A press of the button `o` has to toggle the bulb `B`, which opens the door `D`.
const PLAN: [&str; 7] = [
    "#######D#######",
    ".......-.......",
    ".......-cB-<-<-",
    "...........^..-",
    "...........L..-",
    "..............-",
    "o-->-_--<------",
];
pub const CENTER: Vec3 = Vec3::new(7.5, 1.5, 3.5);
pub const DOOR: BlockPos = BlockPos::new(7, 1, 0);
const BUTTON: BlockPos = BlockPos::new(0, 1, 6);
const BULB: BlockPos = BlockPos::new(9, 1, 2);
/// The floor under the missing dust.
const GAP: BlockPos = BlockPos::new(5, 0, 6);

/// The blocks at a place in the plan, from the floor up. Java names a repeater's facing by its input.
fn column(symbol: char) -> &'static [&'static str] {
    const FLOOR: &str = "smooth_stone";
    match symbol {
        '#' => &[FLOOR, "bricks", "bricks", "bricks"],
        'D' => &[
            FLOOR,
            "oak_door[half=lower,facing=north]",
            "oak_door[half=upper,facing=north]",
            "bricks",
        ],
        '-' => &[FLOOR, "redstone_wire"],
        '>' => &[FLOOR, "repeater[facing=west,delay=4]"],
        '<' => &[FLOOR, "repeater[facing=east,delay=4]"],
        '^' => &[FLOOR, "repeater[facing=south,powered=true]"],
        'L' => &[FLOOR, "lever[face=floor,powered=true]"],
        'o' => &["blue_concrete", "stone_button[face=floor]"],
        'B' => &[FLOOR, "copper_bulb"],
        'c' => &[FLOOR, "comparator[facing=east]"],
        '_' => &["gold_block"],
        _ => &[FLOOR],
    }
}

/// The circuit as Pim left it, and the catalog that gives its blocks their colours.
pub fn broken() -> Result<(Circuit, BlockCatalog), ParseBlockError> {
    let mut circuit = Circuit::default();
    let mut catalog = BlockCatalog::default();
    for (z, row) in (0..).zip(PLAN) {
        for (x, symbol) in (0..).zip(row.chars()) {
            for (y, block) in (0..).zip(column(symbol)) {
                circuit.set(BlockPos::new(x, y, z), catalog.parse(block)?);
            }
        }
    }
    // The changes of a watched block are marked on the timeline.
    for pos in [BUTTON, BULB, DOOR] {
        circuit.watch(pos);
    }
    Ok((circuit, catalog))
}

/// Does what a click does. Nothing opens the door but its circuit.
pub fn click_block(circuit: &mut Circuit, pos: BlockPos) {
    match circuit.block(pos) {
        Block::Repeater { output, delay } => {
            let output = output.opposite();
            circuit.set(pos, Block::Repeater { output, delay });
        }
        Block::Button { .. } | Block::Lever { .. } => {
            circuit.use_block(pos);
        }
        _ if pos == GAP => circuit.set(pos.step(Facing::Up), Block::Dust),
        _ => {}
    }
}
