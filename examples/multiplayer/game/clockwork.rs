//! The redstone clock that raises the two kinds of gate in turn.

use bevy::prelude::*;
use bevy_tickwork::{prelude::*, redstone::BlockCatalog};

use super::arena::Gate;

/// Seen from above. A torch `t` sends its light round a ring of repeaters and lamps, and so puts
/// itself out. On the way it works the piston `O`, and through a second torch the piston `V`.
const PLAN: [&str; 7] = [
    "Lt->*>*", //
    "^..O..v", //
    "*--#..*", //
    "^..s..v", //
    "*..V..*", //
    "^.....v", //
    "*<*<*<*", //
];
pub const CENTER: Vec3 = Vec3::new(3.5, 1.2, 3.5);

/// It holds the clock still, for as long as it is on.
const LEVER: BlockPos = BlockPos::new(0, 2, 0);
/// The light passes it about a second before it reaches the pistons.
const EARLY_LAMP: BlockPos = BlockPos::new(2, 1, 6);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GateState {
    Open,
    AboutToShut,
    Shut,
}

impl GateState {
    /// The gates have no state of their own to roll back: they follow from the circuit.
    pub fn of(gate: Gate, circuit: &Circuit) -> Self {
        let is_active = |pos| circuit.get(pos).state.active;
        if !is_active(piston(gate)) {
            Self::Shut
        } else if is_active(EARLY_LAMP) == (gate == Gate::Orange) {
            Self::Open
        } else {
            Self::AboutToShut
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_script_command(
        "start_clock",
        |mut circuit: Single<&mut Circuit>| {
            circuit.use_block(LEVER);
        },
    );
}

fn piston(gate: Gate) -> BlockPos {
    match gate {
        Gate::Orange => BlockPos::new(3, 1, 1),
        Gate::Violet => BlockPos::new(3, 1, 4),
    }
}

/// The blocks at a place in the plan, from the floor up. Java names a repeater's facing by its input.
fn blocks_on_floor(symbol: char) -> &'static [&'static str] {
    match symbol {
        'L' => &["stone_bricks", "lever[face=floor,powered=true]"],
        '#' => &["stone_bricks"],
        't' => &["redstone_wall_torch[facing=east,lit=false]"],
        's' => &["redstone_wall_torch[facing=south]"],
        '-' => &["redstone_wire"],
        '*' => &["redstone_lamp"],
        '>' => &["repeater[facing=west,delay=4]"],
        '<' => &["repeater[facing=east,delay=4]"],
        'v' => &["repeater[facing=north,delay=4]"],
        '^' => &["repeater[facing=south,delay=4]"],
        'O' => &["sticky_piston[facing=up]", "orange_concrete"],
        'V' => &["sticky_piston[facing=up]", "purple_concrete"],
        _ => &[],
    }
}

fn build(mut commands: Commands, dimension: Single<(Entity, &mut Circuit)>) -> Result {
    let (entity, mut circuit) = dimension.into_inner();
    let mut catalog = BlockCatalog::default();
    for (z, row) in (0..).zip(PLAN) {
        for (x, symbol) in (0..).zip(row.chars()) {
            let column = ["smooth_stone"].iter().chain(blocks_on_floor(symbol));
            for (y, block) in (0..).zip(column) {
                circuit.set(BlockPos::new(x, y, z), catalog.parse(block)?);
            }
        }
    }
    commands.entity(entity).insert(catalog);
    Ok(())
}
