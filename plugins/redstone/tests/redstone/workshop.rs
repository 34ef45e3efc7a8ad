//! Random heaps of machines that hold items, with pistons and sand among them.

use bevy::prelude::*;
use bevy_tickwork_redstone::{BlockCatalog, BlockCell, Rules, prelude::*};
use proptest::{collection::vec, prelude::*, sample::select};

use crate::soup::{Soup, Step};

/// Each with its weight. `$` stands for any facing, and `%` for a level one.
const BLOCKS: &[(usize, &str)] = &[
    (14, "air"),
    (4, "stone"),
    (8, "hopper[facing=down]"),
    (10, "hopper[facing=%]"),
    (5, "dropper[facing=$]"),
    (4, "dispenser[facing=$]"),
    (2, "crafter[orientation=%_up]"),
    (4, "barrel"),
    (2, "chest[facing=north,type=left]"),
    (2, "chest[facing=north,type=right]"),
    (1, "shulker_box"),
    (1, "composter"),
    (6, "comparator[facing=%]"),
    (6, "observer[facing=$]"),
    (3, "piston[facing=$]"),
    (3, "sticky_piston[facing=$]"),
    (1, "slime_block"),
    (5, "sand"),
    (4, "redstone_wire"),
    (8, "lever[face=floor]"),
    (1, "powered_rail[shape=east_west]"),
];

const ITEMS: &[&str] = &[
    "diamond",
    "oak_log",
    "wheat_seeds",
    "ender_pearl",
    "bucket",
    "water_bucket",
    "shulker_box",
];

fn palette() -> Vec<BlockCell> {
    let mut catalog = BlockCatalog::default();
    let mut cells = Vec::new();
    for &(weight, state) in BLOCKS {
        let level = ["north", "south", "east", "west"].into_iter().cycle();
        let any = ["north", "south", "east", "west", "up", "down"]
            .into_iter()
            .cycle();
        for (level, any) in level.zip(any).take(12 * weight) {
            let state = state.replace('%', level).replace('$', any);
            cells.push(catalog.parse(&state).unwrap());
        }
    }
    cells
}

pub fn workshop(rules: Rules) -> impl Strategy<Value = Soup> {
    // The heap lies across the corner of eight chunks.
    let pos = (-2..2, -2..2, -1..2).prop_map(|(x, y, z)| BlockPos::new(x, y, z));
    let cell = select(palette());
    let fill = (pos.clone(), 0..5_u8, select(ITEMS), select(&[1, 3, 64_u8]));
    let fill = fill.prop_map(|(pos, slot, item, count)| Step::Fill(pos, slot, item, count));
    let step = prop_oneof![
        2 => (pos.clone(), cell.clone()).prop_map(|(pos, cell)| Step::Set(pos, cell)),
        6 => pos.clone().prop_map(Step::Use),
        5 => fill,
        4 => (1..4_u64).prop_map(Step::Run),
        1 => (4..30_u64).prop_map(Step::Run),
    ];
    (vec((pos, cell), 30..120), vec(step, 0..80)).prop_map(move |(mut cells, steps)| {
        // Sand that fell for ever would only take time.
        let floor = (0..7 * 7).map(|it| BlockPos::from(IVec3::new(it / 7, 0, it % 7) - 3));
        cells.extend(floor.map(|pos| (pos, Block::SOLID.into())));
        Soup {
            rules,
            burnout: true,
            cells,
            steps,
        }
    })
}
