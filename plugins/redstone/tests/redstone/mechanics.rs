//! Support, falling blocks and rails under Bedrock's rules.

use bevy::math::IVec3;
use bevy_tickwork_redstone::{
    BlockCatalog, BlockCell, CircuitEventKind, Half, RailKind, RailShape, Rules, Substance,
    prelude::*,
};

use crate::board::*;

const TORCH: Block = Block::Torch {
    support: Facing::Down,
};

fn named(name: &str) -> BlockCell {
    BlockCatalog::default().parse(name).unwrap()
}

/// A cell of the column over the origin.
fn up(y: i32) -> BlockPos {
    BlockPos::new(0, y, 0)
}

/// Where blocks have broken, and which.
fn broken(circuit: &mut Circuit) -> Vec<(BlockPos, Block)> {
    let events = circuit.drain_events();
    let broken = events.filter_map(|event| match event.kind {
        CircuitEventKind::BlockBroken { cell } => Some((event.pos, cell.block)),
        _ => None,
    });
    broken.collect()
}

fn rail(kind: RailKind, shape: RailShape) -> Block {
    Block::Rail { kind, shape }
}

/// Checks the X of every rail that is lit.
#[track_caller]
fn assert_lit(circuit: &Circuit, wanted: impl IntoIterator<Item = i32>) {
    let rails = circuit
        .cells()
        .filter(|it| matches!(it.1.block, Block::Rail { .. }));
    let mut lit: Vec<_> = rails
        .filter(|it| it.1.state.active)
        .map(|it| it.0.x)
        .collect();
    lit.sort_unstable();
    assert_eq!(lit, wanted.into_iter().collect::<Vec<_>>());
}

#[test]
fn a_block_breaks_when_its_support_goes() {
    let rail = rail(RailKind::Powered, RailShape::EastWest);
    for block in [Block::Dust, TORCH, LEVER, repeater(1), rail] {
        let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
        add(&mut circuit, [([0, 1, 0], block)]);
        circuit.remove(at(0));
        circuit.tick();
        assert_eq!(broken(&mut circuit), [(up(1), block)]);
        assert!(circuit.is_empty());
    }
}

#[test]
fn a_door_breaks_whole_and_once() {
    let door = |half| Block::Door {
        facing: Heading::East,
        half,
    };
    let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
    add(
        &mut circuit,
        [
            ([0, 1, 0], door(Half::Lower)),
            ([0, 2, 0], door(Half::Upper)),
        ],
    );
    add(&mut circuit, [([0, 0, 0], Block::Air)]);
    assert_eq!(broken(&mut circuit), [(up(1), door(Half::Lower))]);
    assert!(circuit.is_empty());
}

#[test]
fn a_support_may_be_swapped_between_ticks() {
    let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
    add(&mut circuit, [([0, 1, 0], Block::Dust)]);
    add(
        &mut circuit,
        [([0, 0, 0], Block::Air), ([0, 0, 0], Block::GLASS)],
    );
    assert_eq!(circuit.block(up(1)), Block::Dust);
}

#[test]
fn a_block_that_was_placed_with_no_support_floats() {
    let mut circuit = row(Rules::Bedrock, [Block::Dust]);
    for block in [Block::Dust, Block::Air] {
        add(&mut circuit, [([0, -1, 0], block), ([1, 0, 0], block)]);
        assert_eq!(circuit.block(at(0)), Block::Dust);
    }
}

#[test]
fn a_piston_breaks_what_it_crushes_and_what_stood_on_its_load_but_not_what_is_on_it() {
    let slime = Block::Inert(Substance::Slime);
    let mut circuit = row(Rules::Bedrock, [LEVER, piston(false), slime, Block::Dust]);
    let plate = named("stone_pressure_plate").block;
    add(
        &mut circuit,
        [
            ([2, 0, 1], Block::SOLID),
            ([2, 1, 1], plate),
            ([1, 1, 0], Block::Dust),
        ],
    );
    circuit.use_block(at(0));
    circuit.run(3);
    let gone = [(at(3), Block::Dust), (BlockPos::new(2, 1, 1), plate)];
    assert_eq!(broken(&mut circuit), gone);
    circuit.run(10);
    assert_eq!(circuit.block(BlockPos::new(1, 1, 0)), Block::Dust);
}

#[test]
fn a_rail_that_is_pushed_needs_a_floor_where_it_lands() {
    let rail = rail(RailKind::Plain, RailShape::EastWest);
    for (floor, wanted) in [(Block::SOLID, rail), (Block::Air, Block::Air)] {
        let mut circuit = row(Rules::Bedrock, [Block::Air, piston(false), rail]);
        add(
            &mut circuit,
            [([3, -1, 0], floor), ([0, 0, 0], Block::RedstoneBlock)],
        );
        assert_eq!(circuit.block(at(3)), wanted);
    }
}

#[test]
fn sand_waits_two_ticks_and_then_gathers_speed() {
    // By 0.04 cells a tick, less 2%, it has passed 1, 2, 5 and 20 cells in these ticks of its fall.
    for (height, ticks) in [(1, 7), (2, 10), (5, 17), (20, 35)] {
        let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
        circuit.set(up(1 + height), named("sand"));
        circuit.tick();
        assert_eq!(circuit.len(), 2);
        circuit.run(ticks - 1);
        let depths: Vec<_> = circuit.falling_blocks().map(|it| it.depth).collect();
        assert!(
            matches!(depths[..], [depth] if depth.ceil() == height as f32),
            "{depths:?}"
        );
        assert_eq!(circuit.len(), 1);
        circuit.tick();
        assert_eq!(circuit.get(up(1)), named("sand"), "from {height}");
        circuit.run(2);
        assert!(circuit.is_settled());
    }
}

#[test]
fn pasted_sand_hangs_until_it_is_disturbed_and_then_falls_as_a_column() {
    let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
    circuit.paste([(up(4), named("sand")), (up(5), named("gravel"))]);
    circuit.run(40);
    assert_eq!(circuit.get(up(4)), named("sand"));
    add(&mut circuit, [([1, 4, 0], Block::GLASS)]);
    let landed = [1, 2].map(|y| circuit.get(up(y)));
    assert_eq!(landed, ["sand", "gravel"].map(named));
}

#[test]
fn sand_breaks_where_it_cannot_stay() {
    for (name, stays) in [
        ("redstone_torch", false),
        ("stone_pressure_plate", false),
        ("stone_slab[type=bottom]", false),
        ("chest", false),
        ("stone_slab[type=top]", true),
        ("hopper", true),
    ] {
        let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
        circuit.set(up(1), named(name));
        circuit.set(up(4), named("sand"));
        circuit.run(40);
        assert_eq!(circuit.get(up(2)).block != Block::Air, stays, "{name}");
        assert_eq!(broken(&mut circuit).len(), usize::from(!stays), "{name}");
        assert_eq!(circuit.block(up(1)), named(name).block);
    }
}

#[test]
fn sand_with_nothing_to_land_on_is_lost_after_half_a_minute() {
    let mut circuit = Circuit::new(Rules::Bedrock);
    circuit.set(at(0), named("sand"));
    circuit.run(601);
    assert_eq!(circuit.falling_blocks().count(), 1);
    circuit.tick();
    assert!(circuit.is_settled() && circuit.is_empty());
    assert_eq!(broken(&mut circuit).len(), 1);
}

#[test]
fn sand_follows_a_piston_up_and_down() {
    let (facing, sticky) = (Facing::Up, false);
    let mut circuit = row(Rules::Bedrock, [Block::Piston { facing, sticky }, LEVER]);
    circuit.set(up(1), named("sand"));
    for y in [2, 1] {
        circuit.use_block(at(1));
        circuit.run(20);
        assert_eq!(circuit.get(up(y)), named("sand"));
    }
}

#[test]
fn power_lights_nine_rails_in_one_step() {
    for kind in [RailKind::Powered, RailKind::Activator] {
        let mut circuit = row(Rules::Bedrock, [rail(kind, RailShape::EastWest); 30]);
        circuit.set(BlockPos::new(12, 0, 1), Block::RedstoneBlock);
        assert_eq!(trace(&mut circuit, at(20), 3), "011");
        assert_lit(&circuit, 4..=20);
        add(&mut circuit, [([12, 0, 1], Block::Air)]);
        assert_lit(&circuit, []);
    }
}

#[test]
fn a_line_of_rails_ends_at_a_gap_a_crossing_or_another_kind() {
    let powered = rail(RailKind::Powered, RailShape::EastWest);
    let mut circuit = row(
        Rules::Bedrock,
        [[LEVER].as_slice(), &[powered; 12]].concat(),
    );
    circuit.use_block(at(0));
    for block in [
        Block::Air,
        rail(RailKind::Powered, RailShape::NorthSouth),
        rail(RailKind::Activator, RailShape::EastWest),
        rail(RailKind::Plain, RailShape::EastWest),
    ] {
        add(&mut circuit, [([7, 0, 0], block)]);
        assert_lit(&circuit, 1..=6);
        add(&mut circuit, [([7, 0, 0], powered)]);
        assert_lit(&circuit, 1..=9);
    }
}

#[test]
fn rails_pass_power_over_a_hill() {
    use RailShape::{AscendingEast, AscendingWest, EastWest};
    let mut circuit = row(Rules::Bedrock, [Block::RedstoneBlock]);
    let heights = [0, 0, 1, 2, 1, 0, 0, 1];
    let shapes = [
        EastWest,
        AscendingEast,
        AscendingEast,
        EastWest,
        AscendingWest,
        AscendingWest,
        EastWest,
        EastWest,
    ];
    for (x, (y, shape)) in (1..).zip(heights.into_iter().zip(shapes)) {
        circuit.set(at(x) + IVec3::Y * y, rail(RailKind::Powered, shape));
    }
    circuit.run(4);
    assert_lit(&circuit, 1..=7);
}
