//! Hoppers, droppers, dispensers and crafters under Bedrock's rules.

use bevy_tickwork_redstone::{
    BlockCatalog, CircuitEventKind, ComparatorMode, Inventory, ItemStack, Rules, Scenario,
    prelude::*,
};
use proptest::prelude::*;

use crate::{
    board::*,
    soup::{Step, cases},
    workshop::workshop,
};

const HOPPER: Block = Block::Hopper {
    output: Facing::East,
};
const DROPPER: Block = Block::Dropper {
    facing: Facing::East,
};

fn put(circuit: &mut Circuit, pos: BlockPos, name: &str) {
    circuit.set(pos, BlockCatalog::default().parse(name).unwrap());
}

fn fill(circuit: &mut Circuit, pos: BlockPos, item: &str, count: u8) {
    assert!(circuit.set_slot(pos, 0, ItemStack::new(item, count)));
}

fn count(circuit: &Circuit, pos: BlockPos) -> u32 {
    let stacks = circuit.inventory(pos).into_iter().flat_map(Inventory::iter);
    stacks.map(|(_, stack)| u32::from(stack.count())).sum()
}

/// These blocks and then a barrel, at rest in an even tick.
fn line(blocks: &[Block]) -> Circuit {
    let mut circuit = row(Rules::Bedrock, blocks.iter().copied());
    put(&mut circuit, at(blocks.len() as i32), "barrel");
    circuit.run(20);
    assert!(circuit.is_settled());
    circuit
}

/// Those of the next ticks, counted from 1, in which the number of items at `pos` changes.
fn changes(circuit: &mut Circuit, pos: BlockPos, ticks: u64) -> Vec<u64> {
    let has_changed = |_: &u64| {
        let before = count(circuit, pos);
        circuit.tick();
        count(circuit, pos) != before
    };
    (1..=ticks).filter(has_changed).collect()
}

#[test]
fn a_hopper_acts_between_steps_and_every_eight_ticks() {
    for wait in [0, 1] {
        let mut circuit = line(&[HOPPER]);
        circuit.run(wait);
        fill(&mut circuit, at(0), "diamond", 3);
        let ticks = [1, 9, 17].map(|tick| tick + wait);
        assert_eq!(changes(&mut circuit, at(1), 40), ticks);
        assert!(circuit.is_settled());
    }
}

#[test]
fn an_item_takes_eight_ticks_for_each_hopper_whichever_way_they_point() {
    for (output, first, end) in [(Facing::East, 0, 3), (Facing::West, 2, -1)] {
        let mut circuit = line(&[Block::Hopper { output }; 3]);
        put(&mut circuit, at(end), "barrel");
        fill(&mut circuit, at(first), "diamond", 1);
        assert_eq!(changes(&mut circuit, at(end), 40), [17]);
    }
}

#[test]
fn a_locked_hopper_rests_and_goes_on_in_the_tick_after_it_is_freed() {
    let mut circuit = line(&[LEVER, HOPPER]);
    fill(&mut circuit, at(1), "diamond", 2);
    circuit.use_block(at(0));
    assert_eq!(changes(&mut circuit, at(2), 20), [1]);
    assert!(circuit.is_settled() && is_active(&circuit, at(1)));
    circuit.use_block(at(0));
    assert_eq!(changes(&mut circuit, at(2), 20), [3]);
}

#[test]
fn a_hopper_that_is_freed_in_the_middle_of_a_long_run_acts_on_time() {
    let mut circuit = line(&[LEVER, repeater(4), HOPPER]);
    circuit.use_block(at(0));
    circuit.run(20);
    fill(&mut circuit, at(2), "diamond", 9);
    circuit.run(20);
    for mut circuit in [Circuit::restore(&circuit.snapshot()), circuit] {
        circuit.use_block(at(0));
        circuit.run(25);
        assert_eq!(count(&circuit, at(3)), 3);
    }
}

#[test]
fn the_lower_hopper_goes_first_whichever_is_older() {
    let (upper, lower) = (at(0), BlockPos::new(0, -1, 0));
    for order in [[upper, lower], [lower, upper]] {
        let mut circuit = line(&[Block::Air]);
        for pos in order {
            circuit.set(pos, HOPPER);
            circuit.run(4);
        }
        fill(&mut circuit, upper, "diamond", 1);
        circuit.run(20);
        assert_eq!([lower, at(1)].map(|pos| count(&circuit, pos)), [1, 0]);
    }
}

#[test]
fn a_dropper_fires_once_four_ticks_after_the_step_that_triggers_it() {
    for wait in [0, 1] {
        let mut circuit = line(&[LEVER, DROPPER]);
        fill(&mut circuit, at(1), "diamond", 5);
        circuit.run(wait);
        circuit.use_block(at(0));
        assert_eq!(changes(&mut circuit, at(2), 30), [6 + wait]);
        assert!(circuit.is_settled() && is_active(&circuit, at(1)));
    }
}

#[test]
fn a_dispenser_fires_for_each_of_the_shortest_pulses() {
    let facing = Facing::East;
    let mut circuit = line(&[LEVER, Block::Dispenser { facing }]);
    fill(&mut circuit, at(1), "diamond", 5);
    assert_eq!(respond(&mut circuit, "101010000", 2, at(1)), "101010000");
    let thrown = circuit.drain_events().map(|event| match event.kind {
        CircuitEventKind::ItemDispensed { direction, .. } => (event.tick - 40, direction),
        other => panic!("{other:?}"),
    });
    assert_eq!(
        thrown.collect::<Vec<_>>(),
        [6, 10, 14].map(|it| (it, facing))
    );
    assert_eq!(count(&circuit, at(1)), 2);
}

#[test]
fn a_crafter_shows_that_it_has_crafted_and_keeps_its_reading() {
    let facing = Facing::East;
    let mut circuit = line(&[LEVER, Block::Crafter { facing }]);
    let (output, mode) = (Heading::South, ComparatorMode::Compare);
    fill(&mut circuit, at(1), "oak_log", 2);
    add(
        &mut circuit,
        [([1, 0, 1], Block::Comparator { output, mode })],
    );
    circuit.use_block(at(0));
    let is_crafting = |_: &u64| {
        circuit.tick();
        assert_eq!(circuit.get(BlockPos::new(1, 0, 1)).state.power, 1);
        let state = BlockCatalog::default().describe(circuit.get(at(1)));
        state.contains("crafting=true")
    };
    assert!((1..20).filter(is_crafting).eq(6..11));
    assert_eq!([1, 2].map(|x| count(&circuit, at(x))), [1, 4]);
}

#[test]
fn comparators_follow_contents_without_new_wiring_and_observers_do_not() {
    let (reader, observer) = (at(2), BlockPos::new(0, 1, 0));
    for name in ["hopper[facing=down]", "dropper", "barrel"] {
        let mut circuit = row(
            Rules::Bedrock,
            [
                Block::Air,
                Block::SOLID,
                comparator(ComparatorMode::Compare),
            ],
        );
        put(&mut circuit, at(0), name);
        add(
            &mut circuit,
            [(
                [0, 1, 0],
                Block::Observer {
                    watches: Facing::Down,
                },
            )],
        );
        let applied = circuit.stats().last_applied;

        fill(&mut circuit, at(0), "diamond", 1);
        assert_eq!(
            trace(&mut circuit.clone(), observer, 8),
            "00000000",
            "{name}"
        );
        assert_eq!(trace(&mut circuit, reader, 5), "00011", "{name}");
        circuit.set_slot(at(0), 0, None);
        assert_eq!(trace(&mut circuit, reader, 5), "11000", "{name}");
        assert_eq!(circuit.stats().last_applied, applied);
    }
}

#[test]
fn a_comparator_sees_a_block_only_if_it_is_there_in_a_tick_that_shows_a_step() {
    for (wait, pulse) in [(0, "000000"), (1, "011000")] {
        let mut circuit = row(
            Rules::Bedrock,
            [Block::Air, comparator(ComparatorMode::Compare)],
        );
        circuit.run(wait);
        put(&mut circuit, at(0), "cake");
        circuit.tick();
        circuit.remove(at(0));
        assert_eq!(trace(&mut circuit, at(1), 6), pulse);
    }
}

#[test]
fn an_observer_sees_a_hopper_lock_and_a_dropper_trigger() {
    for block in [HOPPER, DROPPER] {
        let mut circuit = line(&[LEVER, block]);
        add(
            &mut circuit,
            [(
                [1, 1, 0],
                Block::Observer {
                    watches: Facing::Down,
                },
            )],
        );
        circuit.use_block(at(0));
        assert_eq!(trace(&mut circuit, BlockPos::new(1, 1, 0), 8), "00001100");
    }
}

#[test]
fn a_comparator_keeps_its_reading_when_its_hopper_is_turned_or_the_rules_change_back() {
    let output = Facing::Down;
    let mut circuit = row(
        Rules::Bedrock,
        [HOPPER, comparator(ComparatorMode::Compare)],
    );
    fill(&mut circuit, at(0), "diamond", 64);
    circuit.run(10);
    circuit.set(at(0), Block::Hopper { output });
    assert_eq!(trace(&mut circuit, at(1), 6), "111111");
    circuit.set_rules(Rules::Java);
    circuit.set_rules(Rules::Bedrock);
    assert_eq!(trace(&mut circuit, at(1), 6), "111111");
}

#[test]
fn a_level_that_an_edited_file_makes_up_is_put_right() {
    let mut circuit = row(
        Rules::Bedrock,
        [HOPPER, comparator(ComparatorMode::Compare)],
    );
    fill(&mut circuit, at(0), "diamond", 64);
    circuit.run(10);
    let text = ron::to_string(&circuit.snapshot()).unwrap();
    assert!(text.contains("count:3"));
    let edited = ron::from_str(&text.replace("count:3", "count:9")).unwrap();
    let mut circuit = Circuit::restore(&edited);
    circuit.run(10);
    assert_eq!(circuit.get(at(1)).state.power, 3);
}

#[test]
fn a_piston_moves_a_container_with_its_contents_through_a_snapshot() {
    for name in ["chest", "barrel", "hopper", "dispenser"] {
        let mut circuit = row(Rules::Bedrock, [LEVER, piston(true)]);
        put(&mut circuit, at(2), name);
        fill(&mut circuit, at(2), "diamond", 7);
        for wanted in [[0, 7], [7, 0]] {
            circuit.use_block(at(0));
            circuit.run(4);
            assert_eq!(circuit.drain_events().count(), 1, "nothing is spilt");
            circuit = Circuit::restore(&circuit.snapshot());
            circuit.run(6);
            assert_eq!([2, 3].map(|x| count(&circuit, at(x))), wanted, "{name}");
        }
    }
}

#[test]
fn a_piston_breaks_a_shulker_box_which_keeps_its_contents() {
    let mut circuit = row(Rules::Bedrock, [LEVER, piston(false)]);
    put(&mut circuit, at(2), "shulker_box");
    fill(&mut circuit, at(2), "diamond", 7);
    circuit.use_block(at(0));
    circuit.run(10);
    let drops = circuit.drain_events().find_map(|event| match event.kind {
        CircuitEventKind::ContainerBroken { drops } => Some(drops),
        _ => None,
    });
    let contents = Inventory::from_iter([(0, ItemStack::new("diamond", 7))]);
    assert_eq!(drops.unwrap()[0].contents(), &contents);
    assert_eq!(circuit.block(at(3)), Block::Air);
}

#[test]
fn the_usual_sorter_takes_all_of_its_item_and_nothing_else() {
    let text = "\
        place 0,4,0 barrel
        place 0,3,0 hopper[facing=south]
        place 0,3,1 barrel
        place 0,2,0 hopper[facing=east]
        place 0,1,0 hopper[facing=down]
        place 0,0,0 barrel
        place 1,2,0 comparator[facing=west]
        place 2,2,0 redstone_wire
        place 3,2,0 redstone_wire
        place 4,1,0 redstone_wire
        place 1,1,0 stone
        place 2,1,0 stone
        place 3,1,0 stone
        place 4,0,0 stone
        place 3,0,0 repeater[facing=east]
        place 2,0,0 stone
        place 1,0,0 redstone_wall_torch[facing=west]
        tick 10
        fill 0,2,0 0=diamond*41 1-4=stick
        fill 0,4,0 0=diamond*5 1=coal*3 2=diamond*20 3=emerald 4=diamond
        tick 400
        holds 0,0,0 0=diamond*25
        holds 0,1,0 0=diamond
        holds 0,3,1 0=coal*3 1=emerald
        holds 0,2,0 0=diamond*41 1-4=stick";
    let report = Scenario::parse(text, "sorter.scenario")
        .unwrap()
        .run()
        .unwrap();
    assert_eq!((report.failures().first(), report.met()), (None, 4));
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn at_rest_no_hopper_or_comparator_has_anything_left_to_notice(soup in workshop(Rules::Bedrock)) {
        let mut circuit = soup.circuit();
        for step in soup.steps.into_iter().chain([Step::Run(40)]) {
            step.apply(&mut circuit);
        }
        if circuit.is_settled() {
            // Switching rules wakes every hopper, and reads every container afresh.
            let mut woken = circuit.clone();
            woken.set_rules(Rules::Java);
            woken.set_rules(Rules::Bedrock);
            woken.run(10);
            for (pos, cell) in circuit.cells() {
                prop_assert_eq!(woken.inventory(pos), circuit.inventory(pos), "at {}", pos);
                prop_assert_eq!(woken.get(pos), cell, "at {}", pos);
            }
        }
    }
}
