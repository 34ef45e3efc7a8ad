//! Each component against what is known of the game.

use bevy_tickwork_redstone::{
    ButtonKind, CircuitEventKind, ComparatorMode, Half, PlateKind, Projectile, Rules, Substance,
    prelude::*,
};

use crate::board::*;

const WALL_TORCH: Block = Block::Torch {
    support: Facing::West,
};

fn power(circuit: &Circuit, x: i32) -> u8 {
    circuit.get(at(x)).state.power
}

#[test]
fn dust_loses_one_level_a_block_and_the_last_still_lights_a_lamp() {
    for rules in BOTH {
        for (length, is_lit) in [(15, true), (16, false)] {
            let dust = vec![Block::Dust; length as usize];
            let mut circuit = row(rules, [vec![LEVER], dust, vec![Block::Lamp]].concat());
            circuit.use_block(at(0));
            circuit.run(2);
            assert!((1..=length).all(|x| i32::from(power(&circuit, x)) == 16 - x));
            assert_eq!(is_active(&circuit, at(length + 1)), is_lit);
        }
    }
}

#[test]
fn only_strong_power_comes_out_of_a_block_into_dust() {
    for rules in BOTH {
        for (feeder, level) in [(repeater(1), 15), (Block::Dust, 0)] {
            let mut circuit = row(
                rules,
                [Block::RedstoneBlock, feeder, Block::SOLID, Block::Dust],
            );
            add(
                &mut circuit,
                [([2, 1, 0], Block::Lamp), ([2, 2, 0], Block::Lamp)],
            );
            assert_eq!(power(&circuit, 3), level);
            assert!(is_active(&circuit, BlockPos::new(2, 1, 0)));
            assert!(!is_active(&circuit, BlockPos::new(2, 2, 0)));
        }
    }
}

#[test]
fn what_dust_stands_on_decides_whether_power_goes_down() {
    let supports = [
        (Block::SOLID, [14, 14]),
        (Block::GLASS, [14, 0]),
        (Block::SLAB, [0, 0]),
    ];
    for (support, levels) in supports {
        for (rules, level) in BOTH.into_iter().zip(levels) {
            let mut circuit = row(rules, [Block::Air, support, Block::Dust]);
            add(
                &mut circuit,
                [([0, 1, 0], Block::RedstoneBlock), ([1, 1, 0], Block::Dust)],
            );
            assert_eq!(power(&circuit, 2), level, "{support:?} in {rules:?}");
        }
    }
}

#[test]
fn bedrock_repeaters_follow_the_recorded_tables() {
    let table = [
        (2, "100000010111000110", "011000001111100011"),
        (3, "1001110011", "0011111111"),
        (4, "110010000", "000111110"),
        (3, "100010000000", "001111110000"),
        (4, "10000010000000", "00011111111000"),
        (2, "1010000000", "0110000000"),
        (2, "10101010101010100", "01100110011001100"),
        (3, "10101010101010100000", "00111000111000111000"),
        (4, "1010101010101010", "0001111000011110"),
    ];
    for (delay, input, output) in table {
        let mut circuit = row(Rules::Bedrock, [LEVER, repeater(delay)]);
        assert_eq!(respond(&mut circuit, input, 2, at(1)), output, "{input}");
    }
}

#[test]
fn a_java_repeater_stretches_a_short_pulse_to_its_delay() {
    let mut circuit = row(Rules::Java, [LEVER, repeater(3)]);
    let output = respond(&mut circuit, "10000000000000", 1, at(1));
    assert_eq!(output, "00000111111000");
}

#[test]
fn bedrock_sees_a_one_tick_source_in_one_parity_only() {
    for (wait, second, lamp) in [
        (0, "001100000000", "001111110000"),
        (1, "000000000000", "000000000000"),
    ] {
        let mut circuit = row(
            Rules::Bedrock,
            [Block::Air, repeater(1), repeater(1), Block::Lamp],
        );
        circuit.run(wait);
        circuit.set(at(0), Block::RedstoneBlock);
        circuit.tick();
        circuit.remove(at(0));
        assert_eq!(trace(&mut circuit.clone(), at(2), 12), second);
        assert_eq!(trace(&mut circuit, at(3), 12), lamp);
    }
}

#[test]
fn only_a_diode_locks_a_repeater() {
    let side = Block::Repeater {
        output: Heading::South,
        delay: 1,
    };
    for rules in BOTH {
        for (block, output) in [(side, "000"), (Block::Dust, "011")] {
            let mut circuit = row(rules, [LEVER, repeater(2)]);
            add(
                &mut circuit,
                [([1, 0, -2], Block::RedstoneBlock), ([1, 0, -1], block)],
            );
            assert_eq!(circuit.get(at(1)).state.locked, block == side);
            assert_eq!(respond(&mut circuit, "111", 2, at(1)), output);
        }
    }
}

#[test]
fn comparators_compare_and_subtract_every_pair_of_levels() {
    for rules in BOTH {
        let mut circuit = row(rules, [Block::Source, comparator(ComparatorMode::Compare)]);
        add(
            &mut circuit,
            [([1, 0, 1], Block::Dust), ([1, 0, 2], Block::Source)],
        );
        for (rear, side) in (0..256).map(|pair| (pair as u8 / 16, pair as u8 % 16)) {
            circuit.set_power(at(0), rear);
            circuit.set_power(BlockPos::new(1, 0, 2), side);
            for wanted in [rear * u8::from(rear >= side), rear.saturating_sub(side)] {
                circuit.run(2);
                assert_eq!(power(&circuit, 1), wanted);
                circuit.use_block(at(1));
            }
        }
    }
}

#[test]
fn the_editions_differ_at_a_comparators_side_and_behind_a_powered_block() {
    let (level, body) = (4, Substance::Solid);
    let subtractor = comparator(ComparatorMode::Subtract);
    for (rules, levels) in BOTH.into_iter().zip([[4, 4, 4], [4, 15, 0]]) {
        let mut circuit = row(
            rules,
            [Block::Container { level, body }, Block::SOLID, subtractor],
        );
        assert_eq!(power(&circuit, 2), levels[0]);
        add(
            &mut circuit,
            [([1, 1, 0], Block::Dust), ([1, 2, 0], Block::RedstoneBlock)],
        );
        assert_eq!(power(&circuit, 2), levels[1]);
        add(&mut circuit, [([2, 0, 1], Block::RedstoneBlock)]);
        assert_eq!(power(&circuit, 2), levels[2]);
    }
}

#[test]
fn a_comparator_takes_as_long_to_follow_a_container_as_a_source() {
    let body = Substance::Solid;
    let container = |level| Block::Container { level, body };
    for rules in BOTH {
        for wait in [0, 1] {
            let mut circuit = row(rules, [container(0), comparator(ComparatorMode::Compare)]);
            circuit.run(wait);

            let [by_container, by_source] = [container(7), Block::RedstoneBlock].map(|block| {
                let mut circuit = circuit.clone();
                circuit.set(at(0), block);
                trace(&mut circuit, at(1), 4)
            });
            assert_eq!(by_container, by_source);
            assert!(by_container.starts_with('0') && by_container.ends_with('1'));
        }
    }
}

#[test]
fn a_comparator_follows_more_sources_than_fit_its_packed_counts() {
    for rules in BOTH {
        let mut circuit = row(rules, [Block::Dust, comparator(ComparatorMode::Compare)]);
        let dust = (-6..0).map(|x| ([x, 0, 0], Block::Dust));
        let around = |x| [[x, 1, 0], [x, -1, 0], [x, 0, 1], [x, 0, -1]];
        let sources: Vec<_> = (-6..0).flat_map(around).collect();
        add(
            &mut circuit,
            dust.chain(sources.iter().map(|&pos| (pos, Block::Source))),
        );
        // Each arrives at strength 5, and they go off one by one.
        for is_on in [true, false] {
            for (index, &[x, y, z]) in sources.iter().enumerate() {
                circuit.set_power(BlockPos::new(x, y, z), u8::from(is_on) * (5 - x) as u8);
                circuit.run(2);
                let is_any_on = is_on || index + 1 < sources.len();
                assert_eq!(power(&circuit, 1), 5 * u8::from(is_any_on));
            }
        }
    }
}

#[test]
fn a_comparator_follows_sixteen_repeaters_that_arrive_equally_strong() {
    for rules in BOTH {
        // The rear of the comparator is at the end of a trunk of dust, and all ways from a
        // repeater to there are equally long.
        let mut circuit = row(rules, [Block::Dust, comparator(ComparatorMode::Compare)]);
        let mut blocks = Vec::new();
        let mut levers = Vec::new();
        for (sign, output) in [(1, Heading::North), (-1, Heading::South)] {
            for step in 0..4 {
                let (x, reach) = (-2 - 2 * step, 8 - 2 * step);
                blocks.extend((0..=reach).map(|z| ([x, 0, sign * z], Block::Dust)));
                blocks.push(([x + 1, 0, 0], Block::Dust));
                blocks.push(([x, 1, sign * reach], Block::SOLID));
                for y in [0, 1] {
                    let repeater = Block::Repeater { output, delay: 1 };
                    blocks.push(([x, y, sign * (reach + 1)], repeater));
                    blocks.push(([x, y, sign * (reach + 2)], Block::Source));
                    levers.push(BlockPos::new(x, y, sign * (reach + 2)));
                }
            }
        }
        add(&mut circuit, blocks);
        assert_eq!(circuit.sources(at(1)).len(), 16);
        for is_on in [true, false] {
            for (index, &lever) in levers.iter().enumerate() {
                circuit.set_power(lever, 15 * u8::from(is_on));
                circuit.run(8);
                let is_any_on = is_on || index + 1 < levers.len();
                assert_eq!(power(&circuit, 1), 5 * u8::from(is_any_on));
            }
        }
    }
}

#[test]
fn fast_pulses_burn_a_torch_out_in_java_only() {
    let input = "10".repeat(12);
    let outputs = ["01".repeat(12), "01".repeat(7) + &"00".repeat(5)];
    for (rules, output) in BOTH.into_iter().zip(outputs) {
        let mut circuit = row(rules, [LEVER, Block::Dust, Block::SOLID, WALL_TORCH]);
        let mut cool = circuit.clone();
        cool.set_burnout(false);
        assert_eq!(respond(&mut cool, &input, 2, at(3)), "01".repeat(12));
        assert_eq!(respond(&mut circuit, &input, 2, at(3)), output);
        // The eighth turn-off was 18 ticks ago.
        circuit.run(160 - 18 - 2);
        let wanted = if rules == Rules::Java { "01" } else { "11" };
        assert_eq!(trace(&mut circuit, at(3), 2), wanted);
    }
}

#[test]
fn a_bedrock_torch_that_feeds_itself_burns_out_until_it_has_cooled_and_is_disturbed() {
    let mut circuit = row(Rules::Bedrock, [Block::SOLID]);
    add(
        &mut circuit,
        [([0, 1, 0], Block::Dust), ([1, 1, 0], Block::SOLID)],
    );
    circuit.set(at(1), WALL_TORCH);
    let flicker = "1001".repeat(7) + "1" + &"0".repeat(11);
    assert_eq!(trace(&mut circuit, at(1), 40), flicker);

    circuit.set(at(2), Block::GLASS);
    assert_eq!(trace(&mut circuit, at(1), 40), "0".repeat(40));
    assert!(circuit.is_settled());
    circuit.remove(at(2));
    assert_eq!(trace(&mut circuit, at(1), 5), "01100");
}

#[test]
fn a_lamp_stays_lit_for_four_ticks() {
    for (rules, output) in BOTH.into_iter().zip(["0111111000", "1111100000"]) {
        let mut circuit = row(rules, [LEVER, Block::Lamp]);
        assert_eq!(respond(&mut circuit, "1100000000", 1, at(1)), output);
    }
}

#[test]
fn a_bulb_toggles_on_each_rising_edge_and_a_comparator_reads_it() {
    for rules in BOTH {
        let blocks = [
            LEVER,
            Block::CopperBulb,
            comparator(ComparatorMode::Compare),
        ];
        assert_eq!(
            respond(&mut row(rules, blocks), "1011010", 4, at(2)),
            "1100011"
        );
    }
}

#[test]
fn an_observer_gives_one_pulse_for_each_change() {
    let watches = Facing::West;
    for (rules, output) in BOTH.into_iter().zip(["00110000", "01100000"]) {
        let mut circuit = row(rules, [Block::Air, Block::Observer { watches }]);
        for block in [Block::SOLID, Block::Air] {
            circuit.set(at(0), block);
            assert_eq!(trace(&mut circuit, at(1), 8), output);
        }
    }
}

#[test]
fn buttons_and_targets_release_themselves() {
    let support = Facing::Down;
    for rules in BOTH {
        for (kind, ticks) in [(ButtonKind::Stone, 20), (ButtonKind::Wood, 30)] {
            let mut circuit = row(rules, [Block::Button { support, kind }]);
            assert!(circuit.use_block(at(0)));
            circuit.run(ticks - 2);
            assert!(!circuit.use_block(at(0)));
            assert_eq!(trace(&mut circuit, at(0), 3), "100");
        }
        for (projectile, ticks) in [(Projectile::Arrow, 20), (Projectile::Other, 8)] {
            let mut circuit = row(rules, [Block::Target, Block::Dust]);
            assert!(circuit.hit_target(at(0), 9, projectile));
            circuit.run(ticks - 2);
            assert_eq!(power(&circuit, 1), 9);
            assert_eq!(trace(&mut circuit, at(0), 3), "100");
        }
    }
}

#[test]
fn plates_weigh_their_occupants_and_rise_at_their_next_check() {
    use PlateKind::*;
    for rules in BOTH {
        for (kind, level, period) in [
            (Stone, 15, 20),
            (Wood, 15, 20),
            (Gold, 11, 10),
            (Iron, 2, 10),
        ] {
            let mut circuit = row(rules, [Block::Plate(kind)]);
            circuit.set_occupants(at(0), 11);
            circuit.run(3);
            circuit.set_occupants(at(0), 0);
            circuit.run(period - 4);
            assert_eq!(power(&circuit, 0), level);
            circuit.tick();
            assert_eq!(power(&circuit, 0), 0);
        }
    }
}

#[test]
fn doors_trapdoors_and_gates_follow_power_and_the_hand() {
    let (facing, half) = (Heading::East, Half::Lower);
    let upper = Block::Door {
        facing,
        half: Half::Upper,
    };
    let blocks = [
        Block::Door { facing, half },
        Block::Trapdoor { facing, half },
        Block::Gate { facing },
    ];
    for (rules, block) in BOTH
        .into_iter()
        .flat_map(|it| blocks.map(|block| (it, block)))
    {
        let mut circuit = row(rules, [LEVER, block]);
        add(&mut circuit, [([1, 1, 0], upper)]);
        let top = BlockPos::new(1, i32::from(block == blocks[0]), 0);
        assert_eq!(respond(&mut circuit, "101", 2, top), "101");
        circuit.use_block(at(1));
        assert_eq!(respond(&mut circuit, "101", 2, top), "001");
    }
}

#[test]
fn a_note_sounds_on_each_rising_edge_and_a_sink_reports_each_level() {
    for rules in BOTH {
        let mut circuit = row(
            rules,
            [Block::NoteBlock { pitch: 7 }, Block::Source, Block::Sink],
        );
        for level in [3, 9, 0, 1] {
            circuit.set_power(at(1), level);
            circuit.run(2);
        }
        let heard = circuit.drain_events().map(|event| match event.kind {
            CircuitEventKind::NotePlayed { pitch } => format!("note {pitch}"),
            CircuitEventKind::PowerChanged { old, new } => format!("{}>{}", old.power, new.power),
            other => panic!("{other:?}"),
        });
        assert_eq!(
            heard.collect::<Vec<_>>(),
            ["note 7", "0>3", "3>9", "9>0", "note 7", "0>1"]
        );
    }
}

#[test]
fn changing_the_rules_keeps_the_blocks_and_the_time() {
    let mut circuit = row(Rules::Bedrock, [Block::Air, Block::GLASS, Block::Dust]);
    add(
        &mut circuit,
        [([0, 1, 0], Block::RedstoneBlock), ([1, 1, 0], Block::Dust)],
    );
    circuit.set_rules(Rules::Java);
    circuit.tick();
    assert_eq!(
        (circuit.len(), circuit.now(), power(&circuit, 2)),
        (4, 41, 0)
    );
}

#[test]
fn settings_out_of_range_are_clamped_and_the_ends_of_space_work() {
    let mut circuit = Circuit::default();
    let cells = [i32::MAX - 1, i32::MAX, i32::MIN].map(at);
    for (pos, block) in cells
        .into_iter()
        .zip([Block::RedstoneBlock, repeater(200), Block::Lamp])
    {
        circuit.set(pos, block);
    }
    circuit.run(u64::MAX);
    assert_eq!(circuit.block(cells[1]), repeater(4));
    assert!(is_active(&circuit, cells[2]));
}
