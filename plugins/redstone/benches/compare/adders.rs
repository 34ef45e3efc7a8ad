//! A circuit of any size: 16-bit adders whose inputs are free-running clocks.

use bevy_tickwork_redstone::{BlockCell, ComparatorMode, Rules, prelude::*};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use Heading::{East, North, West};

const BITS: i32 = 16;
const BIT_WIDTH: i32 = 9;
const ADDER_DEPTH: i32 = 26;

/// Dust on the carry of the first adder, which is there at any size.
pub const CARRY: BlockPos = BlockPos::new(-2, 1, -8);

#[derive(Clone, Copy, PartialEq)]
pub enum Clocks {
    Running,
    Stopped,
}

/// Enough adders to make up `blocks`, floor included.
pub fn cells(blocks: usize, clocks: Clocks) -> Vec<(BlockPos, BlockCell)> {
    let mut builder = Builder {
        cells: Vec::new(),
        origin: (0, 0),
        clocks,
        rng: SeedableRng::seed_from_u64(1),
    };
    let mut adder = 0;
    while builder.cells.len() < blocks {
        for bit in 0..BITS {
            builder.origin = (
                (adder % 8 * (BITS + 1) + bit) * BIT_WIDTH,
                adder / 8 * ADDER_DEPTH,
            );
            builder.full_adder();
        }
        adder += 1;
    }
    builder.cells
}

pub fn build(rules: Rules, cells: &[(BlockPos, BlockCell)]) -> Circuit {
    let mut circuit = Circuit::new(rules);
    circuit.paste(cells.iter().copied());
    circuit.apply_edits();
    circuit
}

struct Builder {
    cells: Vec<(BlockPos, BlockCell)>,
    origin: (i32, i32),
    clocks: Clocks,
    rng: Xoshiro256PlusPlus,
}

impl Builder {
    fn put(&mut self, x: i32, z: i32, block: Block) {
        for (y, block) in [(0, Block::SOLID), (1, block)] {
            let pos = BlockPos::new(self.origin.0 + x, y, self.origin.1 + z);
            self.cells.push((pos, block.into()));
        }
    }

    fn dust(
        &mut self,
        xs: impl IntoIterator<Item = i32>,
        zs: impl IntoIterator<Item = i32> + Clone,
    ) {
        for x in xs {
            for z in zs.clone() {
                self.put(x, z, Block::Dust);
            }
        }
    }

    fn repeater(&mut self, x: i32, z: i32, output: Heading, delay: u8) {
        self.put(x, z, Block::Repeater { output, delay });
    }

    fn subtractor(&mut self, x: i32, z: i32) {
        let (output, mode) = (North, ComparatorMode::Subtract);
        self.put(x, z, Block::Comparator { output, mode });
    }

    /// Sums flow north and carries west.
    fn full_adder(&mut self) {
        self.clock(2, West);
        self.clock(5, East);
        self.half_adder(0);
        self.repeater(2, -4, North, 1);
        self.dust([2], [-5]);
        self.half_adder(-9);
        self.dust([-2], -13..=-4);
        self.repeater(-3, -6, West, 1);
        self.put(3, -13, Block::Lamp);
    }

    /// Two subtractors make an XOR, and the left input less that is the carry.
    fn half_adder(&mut self, z: i32) {
        self.dust([0, 1, 2, 5], [z + 3]);
        self.dust(2..=5, [z + 1]);
        self.dust([2, 5], [z]);
        self.dust([3, 4], [z - 1]);
        self.dust([2, 3], [z - 3]);
        self.dust([0], (z - 2..=z + 2).chain([z - 4]));
        for (x, dz, output) in [
            (2, 2, North),
            (5, 2, North),
            (3, -2, North),
            (1, -3, West),
            (-1, -4, West),
        ] {
            self.repeater(x, z + dz, output, 1);
        }
        for (x, dz) in [(3, 0), (4, 0), (0, -3)] {
            self.subtractor(x, z + dz);
        }
    }

    /// A subtractor that cancels itself through two repeaters, in 12 to 36 game ticks.
    fn clock(&mut self, x: i32, side: Heading) {
        let step = if side == West { -1 } else { 1 };
        let [out, back] = [(); 2].map(|()| self.rng.random_range(1..=4));
        self.dust([x], [4, 6]);
        self.dust([x + 2 * step], [6, 7]);
        self.repeater(x, 5, North, 1);
        self.repeater(x + step, 6, side, out);
        self.repeater(x + step, 7, side.opposite(), back);
        self.subtractor(x, 7);
        if self.clocks == Clocks::Running {
            self.put(x, 8, Block::RedstoneBlock);
        }
    }
}
