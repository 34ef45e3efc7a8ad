//! Where the edge of an edit meets what was there.

use bevy_tickwork_redstone::{BlockChange, ItemStack, Rules, prelude::*};

use super::Desk;
use crate::board::{BOTH, at, is_active, trace};

/// Those blocks from the origin eastwards, on a floor and at rest.
fn row(rules: Rules, blocks: &str) -> Desk {
    let mut desk = Desk::new(rules);
    desk.run("/fill 0 -1 0 9 -1 0 obsidian");
    for (x, block) in blocks.split(' ').enumerate() {
        desk.run(&format!("/setblock {x} 0 0 {block}"));
    }
    desk.circuit.run(20);
    desk
}

#[test]
fn a_copy_loses_the_power_that_stayed_behind_and_takes_up_new() {
    let consumers = "redstone_lamp redstone_wire repeater[facing=west] comparator[facing=west] \
        iron_trapdoor piston[facing=up] dropper hopper powered_rail note_block";
    for rules in BOTH {
        for block in consumers.split(' ') {
            let mut desk = row(rules, &format!("air {block}"));
            let mut is_active_after = |lines, x| {
                desk.run(lines);
                desk.circuit.run(10);
                is_active(&desk.circuit, at(x))
            };
            let states = [
                is_active_after("/setblock 0 0 0 lever[face=floor,powered=true]", 1),
                is_active_after("//pos1 1,0,0; //copy; //paste 5,0,0", 5),
                is_active_after("//pos1 0,0,0; //move 4 east", 5),
                is_active_after("//size", 1),
                is_active_after("//undo", 5),
                is_active_after("//size", 1),
            ];
            assert_eq!(
                states,
                [true, false, true, false, false, true],
                "{rules:?} {block}"
            );
        }
    }
}

#[test]
fn an_observer_sees_an_edit_beside_it_but_not_its_own_move() {
    for rules in BOTH {
        let mut desk = row(rules, "observer[facing=east] observer[facing=east] stone");
        desk.run("//pos1 0,0,0; //pos2 2,0,0; //move 1 east");
        assert_eq!(
            trace(&mut desk.circuit, at(1), 10),
            "0".repeat(10),
            "{rules:?}"
        );
        for line in ["/setblock 3 0 0 glass", "//undo", "/setblock 3 0 0 air"] {
            desk.run(line);
            let pulse = trace(&mut desk.circuit, at(2), 12);
            assert_eq!(pulse.trim_matches('0'), "11", "{rules:?} {line}");
        }
    }
}

#[test]
fn what_stood_on_a_moved_block_breaks_and_is_counted() {
    for rules in BOTH {
        let mut desk = row(rules, "redstone_wire oak_door");
        desk.run("/setblock 1 1 0 oak_door[half=upper]; //pos1 0,-1,0; //pos2 1,-1,0");
        let before = desk.picture();
        let said = desk.run("//move 1 down");
        assert_eq!(
            said,
            "7 blocks changed, with 3 blocks that had no support left"
        );
        desk.circuit.run(4);
        desk.run("//undo");
        desk.circuit.run(4);
        assert_eq!(desk.picture(), before, "{rules:?}");
    }
}

#[test]
fn half_a_door_takes_the_other_along_and_neither_is_left_alone() {
    for rules in BOTH {
        for y in [0, 1] {
            let mut desk = row(rules, "oak_door");
            desk.run(&format!(
                "/setblock 0 1 0 oak_door[half=upper]; //pos1 0,{y},0"
            ));
            let mut doors_after = |line| {
                desk.run(line);
                desk.circuit.run(4);
                let cells = desk.circuit.cells();
                let doors = cells.filter(|it| matches!(it.1.block, Block::Door { .. }));
                doors.map(|(pos, _)| [pos.x, pos.y]).collect::<Vec<_>>()
            };
            assert_eq!(doors_after("//move 1 east -s"), [[1, 0], [1, 1]]);
            assert_eq!(
                doors_after("//stack 1 east"),
                [[1, 0], [1, 1], [2, 0], [2, 1]]
            );
            assert_eq!(doors_after("//set glass"), [[2, 0], [2, 1]]);
        }
    }
}

#[test]
fn a_piston_and_its_head_stay_together() {
    for rules in BOTH {
        let extended = row(rules, "redstone_block piston[facing=east]");
        for (lines, wanted) in [
            (
                "//pos2 1,0,0; //move 3 east",
                "- - - redstone_block piston piston_head",
            ),
            ("//pos1 2,0,0; //cut", "redstone_block - - - - -"),
            ("/setblock 1 0 0 stone", "redstone_block stone - - - -"),
            (
                "/setblock 2 0 0 obsidian",
                "redstone_block piston obsidian - - -",
            ),
            (
                "//pos2 1,0,0; //stack 1 west",
                "redstone_block piston piston_head - - -",
            ),
        ] {
            let mut desk = extended.clone();
            desk.run(&format!("//pos1 0,0,0; {lines}"));
            for ticks in [0, 8] {
                desk.circuit.run(ticks);
                assert_eq!(desk.row(6), wanted, "{rules:?} {lines}");
            }
            desk.run("//undo");
            desk.circuit.run(8);
            assert_eq!(desk.picture(), extended.picture(), "{rules:?} {lines}");
        }
    }
}

#[test]
fn half_a_double_chest_becomes_a_chest_with_its_own_items() {
    for rules in BOTH {
        let mut desk = row(rules, "comparator[facing=east] chest[facing=north]");
        desk.run("/setblock 2 0 0 chest[facing=north,type=right]");
        desk.circuit.set_slot(at(2), 0, ItemStack::new("egg", 7));
        desk.circuit.run(6);
        let before = desk.picture();
        assert_eq!(desk.circuit.get(at(0)).state.power, 1, "{rules:?}");

        desk.run("//pos1 2,0,0; //move 3 east");
        desk.circuit.run(6);
        assert_eq!(desk.circuit.get(at(0)).state.power, 0, "{rules:?}");
        for (x, eggs) in [(1, 0), (5, 7)] {
            assert!(!desk.describe([x, 0, 0]).contains("t]"), "{rules:?}");
            assert_eq!(desk.circuit.inventory(at(x)).unwrap().count("egg"), eggs);
        }
        assert_eq!(desk.circuit.drain_events().count(), 0, "nothing is dropped");
        desk.run("//undo");
        desk.circuit.run(6);
        assert_eq!(desk.picture(), before, "{rules:?}");
    }
}

#[test]
fn fences_join_and_part() {
    let mut desk = Desk::new(Rules::Java);
    desk.run("/fill 0 0 0 2 0 0 oak_fence");
    assert_eq!(desk.describe([1, 0, 0]), "oak_fence[east=true,west=true]");
    desk.run("//pos1 2,0,0; //move 1 up");
    assert_eq!(desk.describe([1, 0, 0]), "oak_fence[west=true]");
    assert_eq!(desk.describe([2, 1, 0]), "oak_fence");
}

#[test]
fn undo_puts_back_sand_wherever_it_has_got_to() {
    let shelf = BlockPos::new(0, 6, 0);
    let sand = |desk: &mut Desk| desk.catalog.parse("sand").unwrap();
    for rules in BOTH {
        // It lands on the first, breaks on the second, and falls for ever past the third.
        for ground in ["stone", "redstone_torch", "air; /setblock 0 -1 0 air"] {
            let mut tower = Desk::new(rules);
            tower.run(&format!("/setblock 0 -1 0 stone; /setblock 0 0 0 {ground}"));
            tower.run("/setblock 0 6 0 stone; /fill 0 7 0 0 9 0 sand");
            tower.run("/setblock 0 10 0 redstone_wire");
            let beside = BlockPos::new(0, 4, 0);
            for change in [
                Some(BlockChange::cell(shelf, Block::Air)),
                Some(BlockChange::cell(beside, sand(&mut tower))),
                None,
            ] {
                for ticks in [0, 3, 9, 18, 60] {
                    let mut desk = tower.clone();
                    match change.clone() {
                        Some(change) => _ = desk.history.apply(&mut desk.circuit, vec![change]),
                        None => _ = desk.run("/setblock 0 6 0 air"),
                    }
                    let mut fallen = desk.clone();
                    fallen.circuit.run(100);
                    let floats = |pos| fallen.circuit.get(pos).block != Block::Air;
                    assert!(!floats(beside) && floats(shelf) == floats(shelf.step(Facing::Up)));

                    desk.circuit.run(ticks);
                    for (line, wanted) in [("//undo", &tower), ("//redo", &fallen)] {
                        desk.run(line);
                        desk.circuit.run(100);
                        let context = format!("{rules:?} {ground} {change:?} {ticks} {line}");
                        assert_eq!(desk.picture(), wanted.picture(), "{context}");
                    }
                }
            }
        }
    }
}
