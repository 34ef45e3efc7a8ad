//! Machines that are moved while they work.

use bevy_tickwork_redstone::{ItemStack, prelude::*};

use super::{Desk, demo, orientations};
use crate::board::{BOTH, at};

#[test]
fn a_piston_that_is_moved_in_any_tick_of_its_stroke_keeps_its_load() {
    for rules in BOTH {
        for (is_pulling, wanted) in [
            (false, "- - - lever sticky_piston piston_head stone -"),
            (true, "- - - lever sticky_piston stone - -"),
        ] {
            for ticks in 0..8 {
                let mut desk = Desk::new(rules);
                desk.run("/setblock 0 0 0 lever[face=floor]; /setblock 2 0 0 stone");
                desk.run("/setblock 1 0 0 sticky_piston[facing=east]; //pos1 0,0,0; //pos2 3,0,0");
                for ticks in [8, ticks].into_iter().skip(usize::from(!is_pulling)) {
                    desk.circuit.use_block(at(0));
                    desk.circuit.run(ticks);
                }
                let mut unmoved = desk.clone();
                unmoved.circuit.run(10);
                desk.run("//move 3 east");
                let mut undone = desk.clone();
                desk.circuit.run(10);
                assert_eq!(desk.row(8), wanted, "{rules:?} {ticks}");

                undone.run("//undo");
                undone.circuit.run(10);
                assert_eq!(undone.picture(), unmoved.picture(), "{rules:?} {ticks}");
            }
        }
    }
}

#[test]
fn a_barrel_that_is_being_pushed_keeps_its_items() {
    for ticks in 0..8 {
        let mut desk = Desk::default();
        desk.run("/setblock 1 0 0 piston[facing=east]; /setblock 2 0 0 barrel");
        desk.circuit.set_slot(at(2), 0, ItemStack::new("egg", 3));
        desk.circuit.set(at(0), Block::RedstoneBlock);
        desk.circuit.run(ticks);
        desk.run("//pos1 0,0,0; //pos2 3,0,0; //move 1 east");
        desk.circuit.run(10);
        assert_eq!(
            desk.circuit.inventory(at(4)).unwrap().count("egg"),
            3,
            "{ticks}"
        );
    }
}

#[test]
fn sand_in_the_air_goes_with_its_shaft() {
    for rules in BOTH {
        let mut desk = Desk::new(rules);
        desk.run("/setblock 0 -1 0 stone; //pos1 0,-1,0; //pos2 0,9,0");
        desk.circuit
            .set(BlockPos::new(0, 9, 0), desk.catalog.parse("sand").unwrap());
        desk.circuit.run(10);
        assert_eq!(desk.circuit.falling_blocks().count(), 1);
        desk.run("//move 1 east");
        assert_eq!(desk.circuit.falling_blocks().count(), 0);
        assert_eq!(desk.row(2), "- sand");
    }
}

#[test]
fn doors_and_sorters_work_on_in_every_orientation() {
    for (name, [x, y, z], ticks) in [
        ("door.mcstructure", [7, 1, 5], 30),
        ("vault.schem", [2, 2, 10], 63),
        ("sorter.schem", [0, 0, 0], 1200),
    ] {
        let mut original = Desk::with(&demo(name));
        original.circuit.run(100);
        let lever = BlockPos::new(x, y, z);
        let mut wanted = original.clone();
        wanted.circuit.use_block(lever);
        wanted.circuit.run(ticks);
        assert_ne!(wanted.picture(), original.picture(), "{name}");
        for orientation in orientations() {
            let mut desk = original.clone();
            let way = desk.orient(orientation);
            desk.circuit.use_block(way.apply(lever));
            desk.circuit.run(ticks);
            desk.orient(orientation.inverse());
            assert_eq!(desk.picture(), wanted.picture(), "{name} {orientation:?}");
        }
    }
}
