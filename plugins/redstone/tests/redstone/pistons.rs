//! What pistons move, and when.

use bevy_tickwork_redstone::{Rules, Substance, prelude::*};

use crate::board::*;

const SLIME: Block = Block::Inert(Substance::Slime);
const HONEY: Block = Block::Inert(Substance::Honey);
const OBSIDIAN: Block = Block::Inert(Substance::Obsidian);

/// A lever, a piston at 1, and these blocks from 2 on.
fn rig(sticky: bool, load: &[Block]) -> Circuit {
    row(Rules::Bedrock, [&[LEVER, piston(sticky)], load].concat())
}

fn flip(circuit: &mut Circuit) {
    circuit.use_block(at(0));
    circuit.run(10);
}

#[test]
fn twelve_blocks_move_and_thirteen_do_not() {
    for (count, moves) in [(12, true), (13, false)] {
        let mut circuit = rig(false, &vec![Block::SOLID; count]);
        flip(&mut circuit);
        assert_eq!(is_active(&circuit, at(1)), moves);
        assert_eq!(circuit.block(at(count as i32 + 2)) == Block::SOLID, moves);
    }
}

#[test]
fn a_stroke_starts_three_or_four_ticks_after_the_power_and_takes_two() {
    for wait in [0, 1] {
        let mut circuit = rig(false, &[Block::SOLID]);
        circuit.run(wait);
        circuit.set(at(0), Block::RedstoneBlock);
        circuit.run(2 + wait);
        for block in [Block::Air, Block::Moving, Block::Moving, Block::SOLID] {
            assert_eq!(circuit.block(at(3)), block);
            circuit.tick();
        }
    }
}

#[test]
fn only_a_sticky_piston_pulls_even_after_the_shortest_pulse() {
    for (sticky, end) in [(true, 2), (false, 3)] {
        let mut circuit = rig(sticky, &[Block::SOLID]);
        assert_eq!(respond(&mut circuit, "10000000", 1, at(1)), "00001100");
        assert_eq!(circuit.drain_events().count(), 2);
        circuit.run(4);
        assert_eq!((circuit.block(at(end)), circuit.len()), (Block::SOLID, 3));
    }
}

#[test]
fn slime_and_honey_drag_their_neighbours_but_not_each_other() {
    let neighbours = [
        (SLIME, Block::SOLID, true),
        (HONEY, Block::GLASS, true),
        (SLIME, HONEY, false),
        (HONEY, SLIME, false),
        (SLIME, OBSIDIAN, false),
        (SLIME, Block::Inert(Substance::Glazed), false),
    ];
    for (glue, neighbour, is_dragged) in neighbours {
        let mut circuit = rig(true, &[glue]);
        add(&mut circuit, [([2, 1, 0], neighbour)]);
        for x in [2 + i32::from(is_dragged), 2] {
            flip(&mut circuit);
            assert_eq!(circuit.block(BlockPos::new(x, 1, 0)), neighbour);
        }
    }
}

#[test]
fn dragged_blocks_count_towards_the_limit() {
    for (height, moves) in [(11, true), (12, false)] {
        let mut circuit = rig(false, &[SLIME]);
        add(&mut circuit, (1..=height).map(|y| ([2, y, 0], SLIME)));
        flip(&mut circuit);
        assert_eq!(is_active(&circuit, at(1)), moves);
    }
}

#[test]
fn a_jammed_piston_rests_until_the_way_is_clear() {
    let mut circuit = rig(false, &[Block::SOLID, Block::SOLID, OBSIDIAN]);
    flip(&mut circuit);
    assert!(circuit.is_settled() && !is_active(&circuit, at(1)));
    add(&mut circuit, [([4, 0, 0], Block::Dust)]);
    assert_eq!((circuit.block(at(4)), circuit.len()), (Block::SOLID, 5));
}

#[test]
fn breaking_a_piston_takes_its_head_and_loses_no_block() {
    for ticks in 3..7 {
        let mut circuit = rig(true, &[Block::SOLID]);
        circuit.use_block(at(0));
        circuit.run(ticks);
        circuit.remove(at(1));
        for _ in ["at once", "later"] {
            assert_eq!((circuit.block(at(3)), circuit.len()), (Block::SOLID, 2));
            circuit.run(20);
        }
    }
}

#[test]
fn a_piston_breaks_with_its_head_once_that_is_half_out() {
    for (ticks, left) in [
        (3, piston(false)),
        (4, Block::Air),
        (5, Block::Air),
        (10, Block::Air),
    ] {
        let mut circuit = rig(false, &[Block::SOLID]);
        circuit.use_block(at(0));
        circuit.run(ticks);
        add(&mut circuit, [([2, 0, 0], Block::Air)]);
        assert_eq!(
            [1, 3].map(|x| circuit.block(at(x))),
            [left, Block::SOLID],
            "{ticks}"
        );
    }
}

#[test]
fn a_piston_whose_head_is_pasted_over_pushes_again() {
    for rules in BOTH {
        let mut circuit = row(rules, [Block::RedstoneBlock, piston(false)]);
        circuit.paste([(at(2), Block::GLASS.into())]);
        circuit.run(20);
        assert_eq!(circuit.block(at(3)), Block::GLASS);
    }
}

#[test]
fn a_piston_rests_for_two_ticks_between_strokes() {
    let mut circuit = rig(true, &[Block::SOLID]);
    respond(&mut circuit, "100000", 2, at(1));
    let starts = circuit.drain_events().map(|event| event.tick - 20);
    assert_eq!(starts.collect::<Vec<_>>(), [3, 7]);
}

#[test]
fn an_observer_sees_the_base_of_a_piston_that_moves() {
    let (observer, watches) = (BlockPos::new(1, 1, 0), Facing::Down);
    for (load, pulse) in [(Block::SOLID, "0110000000"), (OBSIDIAN, "0000000000")] {
        let mut circuit = rig(true, &[load]);
        add(&mut circuit, [([1, 1, 0], Block::Observer { watches })]);
        for _ in ["out", "in"] {
            circuit.use_block(at(0));
            assert_eq!(trace(&mut circuit, observer, 10), pulse);
        }
    }
}
