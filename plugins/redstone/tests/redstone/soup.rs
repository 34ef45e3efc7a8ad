//! Random heaps of blocks, and random things to do to them.

use bevy::prelude::*;
use bevy_tickwork_redstone::BlockCell;
use bevy_tickwork_redstone::{
    ButtonKind, ComparatorMode, Half, ItemStack, PlateKind, Projectile, RailKind, RailShape, Rules,
    Substance, prelude::*,
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::workshop::workshop;

#[derive(Debug, Clone, Copy)]
pub enum Step {
    Set(BlockPos, BlockCell),
    Use(BlockPos),
    /// Sets a game's source, stands on a plate or hits a target, whichever is there.
    Excite(BlockPos, u8),
    /// Puts so many of an item into a slot.
    Fill(BlockPos, u8, &'static str, u8),
    Run(u64),
}

impl Step {
    pub fn apply(self, circuit: &mut Circuit) {
        match self {
            Self::Set(pos, cell) => circuit.set(pos, cell),
            Self::Use(pos) => _ = circuit.use_block(pos),
            Self::Excite(pos, level) => {
                _ = match circuit.block(pos) {
                    Block::Container { body, .. } if circuit.rules() == Rules::Bedrock => {
                        return circuit.set(pos, Block::Container { level, body });
                    }
                    Block::Source => circuit.set_power(pos, level),
                    Block::Target => circuit.hit_target(pos, level, Projectile::Other),
                    _ => circuit.set_occupants(pos, level.into()),
                }
            }
            Self::Fill(pos, slot, item, count) => {
                circuit.set_slot(pos, slot, ItemStack::new(item, count));
            }
            Self::Run(ticks) => circuit.run(ticks),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Soup {
    pub rules: Rules,
    pub burnout: bool,
    pub cells: Vec<(BlockPos, BlockCell)>,
    pub steps: Vec<Step>,
}

impl Soup {
    pub fn circuit(&self) -> Circuit {
        let mut circuit = Circuit::new(self.rules);
        circuit.set_burnout(self.burnout);
        circuit.paste(self.cells.iter().copied());
        circuit.apply_edits();
        circuit
    }
}

/// Always the same cases. `PROPTEST_CASES` asks for more of them.
pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..default()
    }
}

pub fn any_soup() -> impl Strategy<Value = Soup> {
    prop_oneof![
        soup(Rules::Bedrock, true),
        soup(Rules::Java, true),
        workshop(Rules::Bedrock),
        workshop(Rules::Java),
    ]
}

pub fn soup(rules: Rules, has_pistons: bool) -> impl Strategy<Value = Soup> {
    let sizes = vec![
        IVec3::new(5, 3, 5),
        IVec3::new(9, 1, 9),
        IVec3::new(20, 2, 2),
    ];
    // How much more than usual there is of dust, of gates, of rails, and of the rest.
    let mut mixes = vec![
        [1, 1, 0, 1],
        [1, 4, 0, 0],
        [4, 4, 0, 0],
        [12, 1, 0, 0],
        [1, 1, 0, 4],
    ];
    if has_pistons {
        mixes.push([1, 1, 30, 1]);
    }
    (select(sizes), select(mixes)).prop_flat_map(move |(size, mix)| {
        // The heap lies across the corner of eight chunks.
        let pos = (0..size.x, 0..size.y, 0..size.z)
            .prop_map(move |(x, y, z)| BlockPos::from(IVec3::new(x, y, z) - size / 2));
        let cell = cell(mix, has_pistons).boxed();
        let step = prop_oneof![
            3 => (pos.clone(), cell.clone()).prop_map(|(pos, cell)| Step::Set(pos, cell)),
            5 => pos.clone().prop_map(Step::Use),
            3 => (pos.clone(), 0..=15_u8).prop_map(|(pos, level)| Step::Excite(pos, level)),
            4 => (1..4_u64).prop_map(Step::Run),
            1 => (4..50_u64).prop_map(Step::Run),
        ];
        (any::<bool>(), vec((pos, cell), 0..300), vec(step, 0..80)).prop_map(
            move |(burnout, cells, steps)| Soup {
                rules,
                burnout,
                cells,
                steps,
            },
        )
    })
}

fn cell(
    [dust, gates, rails, rest]: [u32; 4],
    has_pistons: bool,
) -> impl Strategy<Value = BlockCell> {
    let (choices, weight) = (
        (select(&Facing::ALL), select(&Heading::ALL), 0..16_u8),
        1 + 2 * rest,
    );
    let pistons = if has_pistons { 2 * rest } else { 0 };
    (choices, any::<u32>(), prop::bool::weighted(0.2)).prop_map(move |(choice, roll, is_flipped)| {
        let (side, way, level) = choice;
        let is_odd = level % 2 == 1;
        let mode = [ComparatorMode::Compare, ComparatorMode::Subtract][usize::from(is_odd)];
        let half = [Half::Lower, Half::Upper][usize::from(is_odd)];
        let kind = [ButtonKind::Stone, ButtonKind::Wood][usize::from(is_odd)];
        let plate = [PlateKind::Stone, PlateKind::Gold][usize::from(is_odd)];
        let body = [Substance::Solid, Substance::Slab][usize::from(level % 3 == 0)];
        let delay = [1, 1, 1, 2, 2, 3, 4, 1][usize::from(level / 2)];
        let rail = |kind, shape| Block::Rail { kind, shape };
        let slope = [RailShape::AscendingEast, RailShape::AscendingWest][usize::from(is_odd)];
        let output = if side == Facing::Up { Facing::Down } else { side };
        #[rustfmt::skip]
        let table = [
            (10, Block::Air),
            (20 * dust, Block::Dust),
            (dust, Block::DustDot),
            (16 + 4 * gates, Block::SOLID),
            (3, Block::GLASS),
            (2, Block::SLAB),
            (8 * gates, Block::Torch { support: side }),
            (7 * gates, Block::Repeater { output: way, delay }),
            (6 * gates, Block::Comparator { output: way, mode }),
            (3 + 2 * weight, Block::Observer { watches: side }),
            (6, Block::Lever { support: side }),
            (3, Block::Source),
            (weight, Block::Button { support: side, kind }),
            (weight, Block::Plate(plate)),
            (weight, Block::RedstoneBlock),
            (weight, Block::Target),
            (weight, Block::Container { level, body }),
            (weight, Block::Lamp),
            (weight, Block::CopperBulb),
            (weight, Block::Sink),
            (weight, Block::Door { facing: way, half }),
            (rest, Block::Trapdoor { facing: way, half }),
            (rest, Block::Gate { facing: way }),
            (rest, Block::NoteBlock { pitch: level }),
            (3 * pistons, Block::Piston { facing: side, sticky: is_odd }),
            (pistons, Block::Hopper { output }),
            (pistons, [Block::Dropper { facing: side }, Block::Crafter { facing: side }][usize::from(is_odd)]),
            (8 * rails, rail(RailKind::Powered, RailShape::EastWest)),
            (2 * rails, rail(RailKind::Powered, slope)),
            (rails, rail([RailKind::Powered, RailKind::Activator][usize::from(is_odd)], RailShape::NorthSouth)),
            (12 * pistons, Block::Air),
            (pistons, Block::Inert(Substance::Slime)),
            (pistons / 2, Block::Inert(Substance::Honey)),
            (pistons / 2, Block::Inert([Substance::Glazed, Substance::Obsidian][usize::from(is_odd)])),
        ];
        let mut left = roll % table.iter().map(|it| it.0).sum::<u32>();
        let is_drawn = |&(weight, _): &(u32, Block)| {
            let is_drawn = left < weight;
            left = left.wrapping_sub(weight);
            is_drawn
        };
        let cell = BlockCell::from(table.into_iter().find(is_drawn).unwrap().1);
        match cell.block {
            Block::RedstoneBlock | Block::Piston { .. } | Block::Air | Block::Inert(_) | Block::Container { .. } => cell,
            _ if !is_flipped => cell,
            Block::Torch { .. } => cell.with_state(BlockState::OFF),
            _ => cell.with_state(BlockState::ON),
        }
    })
}
