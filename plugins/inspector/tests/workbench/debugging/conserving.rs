//! Reset and a change in the past lose nothing, double nothing and set nothing off.

use std::collections::BTreeMap;

use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockChange, BlockPos, Circuit, DebugAction, EditAction, Inventory,
    ItemStack, Rules,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{EDITIONS, LEVER, SPARE, cells};
use crate::app::Bench;

const PISTON: BlockPos = at(1, 0, 6);
const START: BlockPos = at(2, 0, 6);
const END: BlockPos = at(3, 0, 6);
/// That of a sticky piston.
const OTHER_LEVER: BlockPos = at(0, 0, 4);
/// A hopper takes its items to the [`SINK`].
const STORE: BlockPos = at(6, 2, 1);
const SINK: BlockPos = at(6, 0, 1);

const fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

fn eggs(count: u8) -> Inventory {
    Inventory::from_iter([(0, ItemStack::new("egg", count))])
}

/// Two pistons and a hopper on a floor, as they were opened.
fn workshop(rules: Rules) -> Bench {
    let floor = (0..16).flat_map(|x| (0..10).map(move |z| (at(x, -1, z), "smooth_stone")));
    let mut bench = Bench::debugging(
        rules,
        floor.chain([
            (LEVER, "lever[face=floor]"),
            (PISTON, "piston[facing=east]"),
            (START, "stone"),
            (OTHER_LEVER, "lever[face=floor]"),
            (at(1, 0, 4), "sticky_piston[facing=east]"),
            (at(2, 0, 4), "oak_planks"),
            (STORE, "barrel"),
            (at(6, 1, 1), "hopper[facing=down]"),
            (SINK, "barrel"),
        ]),
    );
    let mut circuit = bench.get::<Circuit>().clone();
    circuit.set_inventory(STORE, eggs(16));
    let editor = bench.editor;
    bench.world_mut().entity_mut(editor).insert(circuit);
    bench.act(DebugAction::Pause);
    bench
}

/// How many there are of each block and item, when all that is in motion has arrived.
fn census(bench: &Bench) -> BTreeMap<String, u32> {
    let mut circuit = bench.get::<Circuit>().clone();
    circuit.run(40);
    let mut counts = BTreeMap::new();
    for (pos, cell) in circuit.cells() {
        if !matches!(cell.block, Block::PistonHead { .. }) {
            let state = bench.get::<BlockCatalog>().describe(cell);
            let name = state.split('[').next().unwrap();
            *counts.entry(name.to_owned()).or_default() += 1;
        }
        for (_, stack) in circuit.inventory(pos).into_iter().flat_map(Inventory::iter) {
            *counts.entry(stack.name().to_owned()).or_default() += u32::from(stack.count());
        }
    }
    counts
}

impl Bench {
    /// Takes 20 ticks, and leaves the stone at the [`END`].
    fn push_stone(&mut self) {
        for _ in 0..2 {
            self.act(EditAction::Use(LEVER));
            self.act(DebugAction::Step(10));
        }
        assert_eq!(self.describe(END), "stone");
    }

    fn put_eggs(&mut self, pos: BlockPos, count: u8) {
        self.act(EditAction::Apply(vec![BlockChange::stacks(
            pos,
            eggs(count),
        )]));
    }

    fn edit_at_random(&mut self, random: &mut Xoshiro256PlusPlus) {
        let (x, z) = (random.random_range(2..6), random.random_range(4..7));
        let corners = format!("//pos1 {x},0,{z};//pos2 {},0,6", x + 1);
        match random.random_range(0..9) {
            0 => self.place(at(x, 0, z), "red_wool"),
            1 => self.place(at(x + 4, random.random_range(0..3), 8), "sand"),
            2 => self.act(EditAction::Break(at(x, 0, z))),
            3 => self.act(EditAction::Break(at(x + 4, 0, 8))),
            4 => {
                let pos = [STORE, SINK][random.random_range(0..2)];
                self.put_eggs(pos, random.random_range(1..16));
            }
            5 => self.type_lines(&format!("{corners};//move 1 east")),
            6 => self.type_lines(&format!("{corners};//replace stone glass")),
            7 => self.act(EditAction::Undo),
            _ => self.act(EditAction::Redo),
        }
    }
}

#[test]
fn every_block_and_item_survives_reset_and_a_change_in_the_past() {
    let (mut whole_resets, mut short_resets, mut branches) = (0, 0, 0);
    for (seed, rules) in (0..6).zip(EDITIONS.into_iter().cycle()) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bench = workshop(rules);
        for round in 0..12 {
            for _ in 0..random.random_range(1..6) {
                if random.random_bool(0.4) {
                    bench.act(EditAction::Use(
                        [LEVER, OTHER_LEVER][random.random_range(0..2)],
                    ));
                }
                bench.act(DebugAction::Step(random.random_range(0..14)));
                bench.edit_at_random(&mut random);
            }
            bench.act(DebugAction::Step(random.random_range(1..14)));
            let (before, ticks) = (census(&bench), bench.debugger().ticks());
            if random.random_bool(0.5) {
                bench.act(DebugAction::Reset);
                let is_whole = bench.now() == *ticks.start();
                whole_resets += u32::from(is_whole);
                short_resets += u32::from(!is_whole);
            } else {
                let tick = random.random_range(ticks);
                bench.act(DebugAction::GoTo(tick));
                bench.act(EditAction::Use(OTHER_LEVER));
                branches += u32::from(bench.now() == tick);
            }
            assert_eq!(census(&bench), before, "seed {seed}, round {round}");
        }
    }
    assert!(whole_resets > 2 && short_resets > 2 && branches > 2);
}

#[test]
fn reset_goes_back_only_to_an_edit_that_needs_what_the_machine_did() {
    for rules in EDITIONS {
        let mut bench = workshop(rules);
        bench.push_stone();
        bench.place(START, "red_wool");
        bench.act(DebugAction::Step(10));
        bench.place(SPARE, "glass");
        for _ in 0..2 {
            bench.act(DebugAction::Reset);
            assert_eq!(bench.now(), 20);
            let blocks = [START, END, SPARE].map(|pos| bench.describe(pos));
            assert_eq!(blocks, ["red_wool", "stone", "glass"]);
            assert!(
                bench
                    .told_text()
                    .starts_with("Reset to your edit at tick 20")
            );
        }
    }
}

#[test]
fn a_change_in_the_past_goes_forward_to_an_edit_that_needs_what_the_machine_did() {
    for rules in EDITIONS {
        let mut bench = workshop(rules);
        bench.push_stone();
        bench.type_lines("//pos1 2,0,6;//pos2 3,0,6;//replace stone glass");
        bench.act(DebugAction::Step(10));
        bench.act(DebugAction::GoTo(1));
        bench.act(EditAction::Use(OTHER_LEVER));
        assert_eq!((bench.now(), bench.debugger().ticks()), (20, 0..=20));
        assert_eq!([START, END].map(|it| bench.describe(it)), ["air", "glass"]);
        assert!(bench.is_lit(OTHER_LEVER));
        assert!(
            bench
                .told_text()
                .starts_with("Going on from tick 20, as your edit")
        );
    }
}

#[test]
fn reset_leaves_no_block_behind_a_move_nor_without_its_support() {
    for rules in EDITIONS {
        let mut bench = workshop(rules);
        bench.push_stone();
        bench.type_lines("//pos1 1,0,6;//pos2 2,0,6;//move 2 south");
        bench.act(DebugAction::Reset);
        assert_eq!([START, END].map(|it| bench.describe(it)), ["air", "stone"]);

        let mut bench = workshop(rules);
        bench.push_stone();
        bench.place(at(3, 1, 6), "redstone_wire");
        bench.act(DebugAction::Reset);
        assert_eq!(bench.describe(END), "stone");
    }
}

#[test]
fn a_reset_that_moves_blocks_or_items_is_a_step_of_the_history() {
    for rules in EDITIONS {
        let mut bench = workshop(rules);
        bench.place(SPARE, "glass");
        bench.push_stone();
        let state = |bench: &Bench| {
            let stacks = [STORE, SINK].map(|it| bench.get::<Circuit>().inventory(it).cloned());
            ([START, END, SPARE].map(|it| bench.describe(it)), stacks)
        };
        let pushed = state(&bench);
        for _ in 0..2 {
            bench.act(DebugAction::Reset);
            let (blocks, [store, _]) = state(&bench);
            assert_eq!(blocks, ["stone", "air", "glass"]);
            assert_eq!(store, Some(eggs(16)));
            bench.act(EditAction::Undo);
            assert_eq!(state(&bench), pushed);
        }
        bench.act(EditAction::Undo);
        assert_eq!(bench.describe(SPARE), "air");
    }
}

#[test]
fn reset_does_not_set_off_what_was_built_by_hand() {
    let watched = at(4, 0, 0);
    let plain = [(watched, "stone")];
    let lit = [(at(5, 0, 0), "redstone_block"), (watched, "redstone_lamp")];
    let rest = [
        (at(3, 0, 0), "observer[facing=east]"),
        (at(2, 0, 0), "piston[facing=west]"),
        (at(1, 0, 0), "red_wool"),
    ];
    for rules in EDITIONS {
        for first in [&plain[..], &lit] {
            let mut bench = Bench::debugging(rules, []);
            for &(pos, block) in first.iter().chain(&rest) {
                bench.place(pos, block);
                bench.act(DebugAction::Step(10));
            }
            let at_rest = cells(bench.get());
            bench.act(DebugAction::Reset);
            assert!(first.len() > 1 || bench.now() == 0, "{rules:?}");
            bench.act(DebugAction::Step(20));
            assert_eq!(cells(bench.get()), at_rest, "{rules:?}");
        }
    }
}

#[test]
fn an_observer_does_not_see_an_edit_that_reset_keeps() {
    let observer = at(8, 0, 9);
    for rules in EDITIONS {
        let mut bench = Bench::debugging(rules, [(observer, "observer[facing=east]")]);
        bench.act(DebugAction::Step(10));
        bench.place(SPARE, "stone");
        bench.act(DebugAction::Reset);
        assert_eq!((bench.now(), bench.describe(SPARE).as_str()), (0, "stone"));
        for _ in 0..8 {
            bench.act(DebugAction::Step(1));
            assert!(!bench.is_lit(observer), "{rules:?}");
        }
    }
}

#[test]
fn a_moved_bookshelf_remembers_its_last_slot_after_reset() {
    let (shelf, comparator) = (at(0, 0, 0), at(1, 0, 2));
    let blocks = [
        (shelf, "chiseled_bookshelf"),
        (at(0, 1, 0), "hopper[facing=down]"),
        (comparator, "comparator[facing=west]"),
    ];
    let mut bench = Bench::debugging(Rules::Java, blocks);
    let mut circuit = bench.get::<Circuit>().clone();
    circuit.set_slot(at(0, 1, 0), 0, ItemStack::new("book", 3));
    circuit.run(60);
    let editor = bench.editor;
    bench.world_mut().entity_mut(editor).insert(circuit);
    bench.act(DebugAction::Pause);
    bench.act(DebugAction::Step(5));
    bench.type_lines("//pos1 0,0,0;//pos2 0,0,0;//move 2 south");
    bench.act(DebugAction::Reset);
    assert_eq!(bench.now(), 60);
    bench.act(DebugAction::Step(6));
    assert_eq!(bench.get::<Circuit>().get(comparator).state.power, 3);
}

#[test]
fn undoing_and_redoing_a_large_edit_takes_no_more_memory() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.type_lines("//pos1 20,0,0;//pos2 44,24,24;//set stone");
    let once = bench.debugger().size_of_edits();
    assert!(once > 25 * 25 * 25);
    for _ in 0..6 {
        for action in [EditAction::Undo, EditAction::Redo] {
            bench.act(DebugAction::Step(1));
            bench.act(action);
            assert!(bench.debugger().size_of_edits() <= once);
        }
    }
    bench.act(DebugAction::Reset);
    assert_eq!(
        (bench.now(), bench.describe(at(30, 9, 9)).as_str()),
        (0, "stone")
    );
}
