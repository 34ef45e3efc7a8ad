//! Short ways to build circuits and to watch them.

use bevy_tickwork_redstone::{BlockCell, ComparatorMode, Rules, prelude::*};

pub const BOTH: [Rules; 2] = [Rules::Bedrock, Rules::Java];
pub const LEVER: Block = Block::Lever {
    support: Facing::Down,
};

/// A cell of the row that runs east from the origin.
pub fn at(x: i32) -> BlockPos {
    BlockPos::new(x, 0, 0)
}

pub fn repeater(delay: u8) -> Block {
    let output = Heading::East;
    Block::Repeater { output, delay }
}

pub fn comparator(mode: ComparatorMode) -> Block {
    let output = Heading::East;
    Block::Comparator { output, mode }
}

pub fn piston(sticky: bool) -> Block {
    let facing = Facing::East;
    Block::Piston { facing, sticky }
}

/// A circuit with these blocks in the row, come to rest at an even tick.
pub fn row(rules: Rules, blocks: impl IntoIterator<Item = Block>) -> Circuit {
    let mut circuit = Circuit::new(rules);
    circuit.paste((0..).map(at).zip(blocks.into_iter().map(BlockCell::from)));
    circuit.run(20);
    circuit
}

/// Places blocks, and lets the circuit come to rest.
pub fn add(circuit: &mut Circuit, blocks: impl IntoIterator<Item = ([i32; 3], Block)>) {
    for ([x, y, z], block) in blocks {
        circuit.set(BlockPos::new(x, y, z), block);
    }
    circuit.run(20);
}

pub fn is_active(circuit: &Circuit, pos: BlockPos) -> bool {
    circuit.get(pos).state.active
}

/// Holds the lever at the origin as each digit says for `ticks`, and writes down `output` after each.
pub fn respond(circuit: &mut Circuit, input: &str, ticks: u64, output: BlockPos) -> String {
    let step = |digit| {
        assert!(circuit.set_power(at(0), u8::from(digit == '1')));
        circuit.run(ticks);
        if is_active(circuit, output) { '1' } else { '0' }
    };
    input.chars().map(step).collect()
}

/// Whether the block is active after each of the next ticks.
pub fn trace(circuit: &mut Circuit, pos: BlockPos, ticks: usize) -> String {
    let step = |_| {
        circuit.tick();
        if is_active(circuit, pos) { '1' } else { '0' }
    };
    (0..ticks).map(step).collect()
}
