//! Dense random circuits of logic, in which every block is held, and random use of their inputs.

use std::collections::BTreeMap;

use bevy::math::IVec3;
use bevy_tickwork_redstone::{
    ButtonKind, ComparatorMode, PlateKind, Projectile, Substance, prelude::*,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::Twins;

/// What a random circuit is made of. The numbers are weights.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub size: [i32; 3],
    pub dust: u32,
    pub torches: u32,
    pub repeaters: u32,
    pub comparators: u32,
    pub lamps: u32,
    pub timers: u32,
    pub burnout: bool,
}

pub const MIXED: Recipe = Recipe {
    size: [7, 4, 7],
    dust: 40,
    torches: 8,
    repeaters: 10,
    comparators: 10,
    lamps: 3,
    timers: 1,
    burnout: false,
};

pub struct Builder {
    recipe: Recipe,
    random: Xoshiro256PlusPlus,
    pub blocks: BTreeMap<BlockPos, Block>,
}

impl Builder {
    pub fn new(recipe: Recipe, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The order of updates depends on the high bits of the coordinates too.
        let range = [10, 1000, 30_000_000][seed as usize % 3];
        let corner = BlockPos::from(IVec3::from(
            [0; 3].map(|_| random.random_range(-range..range)),
        ));
        let mut builder = Self {
            recipe,
            random,
            blocks: BTreeMap::new(),
        };
        let [width, height, depth] = recipe.size;
        for y in 0..height {
            for index in 0..width * depth {
                let pos = corner + IVec3::new(index / depth, y, index % depth);
                let block = if y == 0 {
                    builder.support()
                } else {
                    builder.block_for(pos)
                };
                builder.blocks.insert(pos, block);
            }
        }
        // Diodes that were placed blindly would seldom have an input.
        for (pos, block) in builder.blocks.clone() {
            let turned = builder.turned(pos, block);
            builder.blocks.insert(pos, turned);
        }
        builder
    }

    pub fn at(&self, pos: BlockPos) -> Block {
        self.blocks.get(&pos).copied().unwrap_or_default()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn weighted(&mut self, table: &[(u32, Block)]) -> Block {
        table
            .choose_weighted(&mut self.random, |it| it.0)
            .unwrap()
            .1
    }

    fn support(&mut self) -> Block {
        let Recipe { lamps, timers, .. } = self.recipe;
        self.weighted(&[
            (30, Block::SOLID),
            (6, Block::GLASS),
            (lamps, Block::Lamp),
            (timers, Block::Target),
        ])
    }

    /// A block that is held where it is.
    pub fn block_for(&mut self, pos: BlockPos) -> Block {
        let Recipe {
            dust,
            torches,
            repeaters,
            comparators,
            timers,
            ..
        } = self.recipe;
        let holds = |side: &Facing| {
            let block = self.at(pos.step(*side));
            matches!(
                block,
                Block::SOLID | Block::GLASS | Block::Lamp | Block::Target
            )
        };
        let floor = u32::from(holds(&Facing::Down));
        let sides: Vec<_> = Facing::ALL
            .into_iter()
            .filter(|it| holds(it) && *it != Facing::Up)
            .collect();
        let held = u32::from(!sides.is_empty());
        let support = sides
            .choose(&mut self.random)
            .copied()
            .unwrap_or(Facing::Down);
        let (output, delay) = (
            self.pick(&Heading::ALL),
            self.pick(&[1, 1, 1, 1, 2, 2, 3, 4]),
        );
        let mode = self.pick(&[ComparatorMode::Compare, ComparatorMode::Subtract]);
        let kind = self.pick(&[ButtonKind::Stone, ButtonKind::Wood]);
        let plate = self.pick(&[PlateKind::Stone, PlateKind::Gold]);
        let (level, body) = (self.random.random_range(0..16), Substance::Solid);
        let table = [
            (12, self.support()),
            (12 - 12 * floor, Block::Air),
            (floor * dust, Block::Dust),
            (floor * repeaters, Block::Repeater { output, delay }),
            (floor * comparators, Block::Comparator { output, mode }),
            (floor * timers, Block::Plate(plate)),
            (held * torches, Block::Torch { support }),
            (floor * 2, Block::Lever { support }),
            (floor * timers, Block::Button { support, kind }),
            (floor * 3, Block::Source),
            (floor, Block::Container { level, body }),
            (
                floor,
                self.pick(&[
                    Block::RedstoneBlock,
                    Block::DustDot,
                    Block::Sink,
                    Block::Gate { facing: output },
                ]),
            ),
        ];
        self.weighted(&table)
    }

    fn turned(&mut self, pos: BlockPos, mut block: Block) -> Block {
        if let Block::Repeater { output, .. } | Block::Comparator { output, .. } = &mut block {
            for _ in 0..4 {
                let [behind, ahead] =
                    [output.opposite(), *output].map(|way| self.at(pos.step(way)));
                if behind.is_dust() && ahead != Block::Air {
                    break;
                }
                *output = self.pick(&Heading::ALL);
            }
        }
        block
    }

    pub fn twins(&mut self) -> Twins {
        let mut twins = Twins::of(self.blocks.clone(), self.recipe.burnout);
        if self.recipe.burnout {
            // The plain engine would take a torch that feeds itself, and all that is wired to it.
            let circuit = &twins.graph;
            self.blocks.retain(|&pos, block| {
                !matches!(block, Block::Torch { .. })
                    || circuit.targets(pos).iter().all(|it| it.pos != pos)
            });
            twins = Twins::of(self.blocks.clone(), true);
        }
        twins
    }

    fn inputs(&self) -> Vec<BlockPos> {
        let is_input = |block: &Block| {
            use Block::{Button, Lever, Plate, Source, Target};
            matches!(
                block,
                Lever { .. } | Button { .. } | Plate(_) | Source | Target
            )
        };
        let inputs = self.blocks.iter().filter(|(_, block)| is_input(block));
        inputs.map(|(&pos, _)| pos).collect()
    }

    /// Works the inputs at random, with pulses of every length.
    pub fn play(&mut self, twins: &mut Twins, rounds: u32, case: &str) {
        let inputs = self.inputs();
        for _ in 0..rounds {
            for _ in 0..self.random.random_range(0..=inputs.len().min(5)) {
                let (pos, level) = (
                    self.pick(&inputs),
                    self.pick(&[0, 0, 0, 0, 0, 0, 2, 5, 9, 13, 15, 15]),
                );
                let projectile = self.pick(&[Projectile::Arrow, Projectile::Other]);
                twins.both(|circuit| {
                    match circuit.block(pos) {
                        Block::Source | Block::Lever { .. } => circuit.set_power(pos, level),
                        Block::Plate(_) => circuit.set_occupants(pos, level.into()),
                        Block::Target => circuit.hit_target(pos, level, projectile),
                        _ => circuit.use_block(pos),
                    };
                });
            }
            twins.run(self.pick(&[0, 1, 2, 2, 2, 2, 4, 6]), case);
            twins.compare_ticks(case);
        }
    }
}
