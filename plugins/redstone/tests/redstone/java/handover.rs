//! Which parts of a build the graph runs.

use bevy_tickwork_redstone::{BlockCatalog, ComparatorMode, ItemStack, Rules, prelude::*};

use crate::board::{LEVER, at, comparator, is_active, piston, repeater, row, trace};

/// A lever, twenty repeaters and a lamp.
fn line() -> Circuit {
    let gates = [repeater(1); 20];
    row(Rules::Java, [&[LEVER], &gates[..], &[Block::Lamp]].concat())
}

fn is_all_in_graph(circuit: &Circuit) -> bool {
    circuit.stats().plain_blocks == 0
}

#[test]
fn a_machine_takes_the_logic_that_it_touches_and_no_other() {
    let mut circuit = line();
    assert!(is_all_in_graph(&circuit));
    circuit.set(BlockPos::new(0, 0, 8), piston(false));
    circuit.tick();
    assert_eq!(
        (circuit.stats().nodes, circuit.stats().plain_blocks),
        (22, 1)
    );

    circuit.set(at(22), piston(false));
    circuit.tick();
    assert_eq!(
        (circuit.stats().nodes, circuit.stats().plain_blocks),
        (0, 24)
    );
    circuit.remove(at(22));
    circuit.tick();
    assert_eq!(
        (circuit.stats().nodes, circuit.stats().plain_blocks),
        (22, 1)
    );
}

#[test]
fn a_signal_under_way_is_handed_over_and_back_on_time() {
    let (mut left_alone, mut circuit) = (line(), line());
    left_alone.use_block(at(0));
    circuit.use_block(at(0));
    let observer = Block::Observer {
        watches: Facing::Up,
    };
    let mut found = String::new();
    for block in [observer, Block::Air].repeat(5) {
        circuit.set(BlockPos::new(3, 0, 2), block);
        found += &trace(&mut circuit, at(21), 5);
        assert_eq!(is_all_in_graph(&circuit), block == Block::Air);
    }
    assert_eq!(found, trace(&mut left_alone, at(21), 50));
    assert!(found.ends_with('1'));
}

#[test]
fn a_block_that_is_pushed_from_afar_powers_the_graphs_part() {
    let mut circuit = line();
    circuit.remove(at(0));
    let facing = Facing::North;
    circuit.set(
        BlockPos::new(0, 0, 13),
        Block::Piston {
            facing,
            sticky: false,
        },
    );
    circuit.set(BlockPos::new(0, 0, 1), Block::RedstoneBlock);
    for z in 2..13 {
        circuit.set(BlockPos::new(0, 0, z), Block::SOLID);
    }
    circuit.run(4);
    assert_eq!(
        circuit.stats().plain_blocks,
        2,
        "only the piston's own brick"
    );
    circuit.set(BlockPos::new(0, 0, 14), Block::RedstoneBlock);
    circuit.run(42);
    assert!(!is_active(&circuit, at(21)));
    circuit.tick();
    assert!(is_active(&circuit, at(21)));
}

#[test]
fn a_lamp_that_waits_for_an_update_keeps_waiting() {
    let mut circuit = row(
        Rules::Java,
        [Block::RedstoneBlock, Block::Dust, Block::SOLID, Block::Lamp],
    );
    // The dust turns towards the lever, and nothing tells the lamp.
    circuit.set(BlockPos::new(1, 0, 1), LEVER);
    circuit.run(600);
    assert!(is_active(&circuit, at(3)));
    assert!(!is_all_in_graph(&circuit));

    circuit.set(at(4), Block::GLASS);
    circuit.run(4);
    assert!(!is_active(&circuit, at(3)));
    assert!(is_all_in_graph(&circuit));
}

#[test]
fn a_hopper_is_a_machine_only_if_it_could_move_an_item() {
    let hopper = Block::Hopper {
        output: Facing::Down,
    };
    let comparator = comparator(ComparatorMode::Compare);
    let mut circuit = row(Rules::Java, [hopper, comparator, Block::Dust]);
    circuit.set_slot(at(0), 0, ItemStack::new("stone", 64));
    circuit.run(2);
    assert_eq!(circuit.get(at(2)).state.power, 3);
    assert!(is_all_in_graph(&circuit));
    assert_eq!(
        Circuit::restore(&circuit.snapshot()).snapshot(),
        circuit.snapshot()
    );

    circuit.set(
        BlockPos::new(0, -1, 0),
        BlockCatalog::default().parse("barrel").unwrap(),
    );
    circuit.run(64 * 8 + 10);
    assert_eq!(circuit.get(at(2)).state.power, 0);
    assert!(circuit.is_settled());
}
