//! Mojang's game tests for Bedrock Edition, from `microsoft/minecraft-gametests`.
//!
//! Each has the waits of its script. Y is one less than there, as scripts count it from 1.

mod game_test;

use bevy_tickwork_redstone::{Block, Substance};
use game_test::{At, GameTest, MAX_TICKS, Start, pos};

/// Defines a test for each structure, which has to pass from every start that is listed for it.
macro_rules! game_tests {
    ($(
        $(#[$doc:meta])*
        $folder:ident / $name:ident $(from $start:path)? => |$test:ident| $script:block
    )*) => {$(
        $(#[$doc])*
        #[test]
        #[ignore = "needs TICKWORK_CORPUS"]
        fn $name() {
            let structure = concat!(stringify!($folder), "/", stringify!($name));
            for start in game_tests!(@starts $($start)?) {
                let $test = &mut GameTest::new(structure, start);
                $script
            }
        }
    )*};
    (@starts) => { Start::ANY };
    (@starts $start:path) => { [$start] };
}

/// Puts every pair of discs into the jukeboxes at a comparator's rear and side.
fn play_every_pair_of_discs(test: &mut GameTest, delay: u64, expected: fn(u8, u8) -> u8) {
    let (rear_jukebox, side_jukebox, output) = ((3, 1, 2), (1, 1, 0), (0, 1, 2));
    let body = Substance::Solid;

    for rear in 0..=13 {
        for side in 0..=13 {
            for (at, level) in [(rear_jukebox, rear), (side_jukebox, side)] {
                assert!(matches!(test.block(at), Block::Container { .. }));
                test.set_block(at, Block::Container { level, body });
            }

            // `thenWaitAfter` waits, and then tries in each tick until it succeeds.
            let expected = expected(rear, side);
            test.idle(delay);
            test.wait_until(|test| test.power(output) == expected);

            // The script would also take a level that is only passing by.
            assert_eq!(test.clone().idle(20).power(output), expected);
        }
    }
    assert!(test.elapsed() <= 1200);
}

/// Checks the levels of dust with a redstone block at its end, and that all are 0 without it.
fn power_and_unpower_dust(test: &mut GameTest, levels: &[(At, i32)]) {
    let source = (2, 1, 0);

    test.set(source, "redstone_block").idle(2);
    for &(at, level) in levels {
        assert_eq!(i32::from(test.power(at)), level.max(0), "{at:?}");
    }

    test.set(source, "air").idle(2);
    for &(at, _) in levels {
        assert_eq!(test.power(at), 0, "{at:?}");
    }
}

/// For each line of repeaters, the indices of those that are on, or X if none is.
fn powered_repeaters(test: &GameTest) -> String {
    let line = |x| {
        let powered = (0..4).filter(|index| test.is_active((x, 1, index + 1)));
        let indices: String = powered.map(|index| index.to_string()).collect();
        if indices.is_empty() {
            "X".to_owned()
        } else {
            indices
        }
    };
    [4, 3, 2, 1].map(line).concat()
}

game_tests! {
    RedstoneTests/dust_propagation_bedrock => |test| {
        let mut levels = vec![((3, 1, 2), 13), ((3, 1, 9), 6), ((1, 1, 3), 12)];
        levels.extend((1..=16).map(|z| ((2, 1, z), 16 - z)));
        levels.extend((2..=14).map(|z| ((4, 1, z), 14 - z)));
        levels.extend((3..=14).map(|z| ((0, 1, z), 14 - z)));
        power_and_unpower_dust(test, &levels);
    }

    RedstoneTests/dust_loop_depowering_bedrock => |test| {
        let with_level = |(x, y, z): At| ((x, y, z), 15 - (x - 2).abs() - (z - 1));
        let levels: Vec<_> = test.find(Block::is_dust).into_iter().map(with_level).collect();
        assert_eq!(levels.len(), 80);
        power_and_unpower_dust(test, &levels);
    }

    RedstoneTests/lever_power => |test| {
        let (lever, support) = ((1, 1, 1), (1, 1, 2));
        let are_adjacent = |a: At, b: At| (pos(a) - pos(b)).abs().element_sum() == 1;
        test.click(lever).idle(2);

        let lamps = test.find(|block| block == Block::Lamp);
        assert_eq!(lamps.iter().filter(|&&at| test.power(at) == 15).count(), 11);
        for at in lamps {
            let is_reached = are_adjacent(at, lever) || are_adjacent(at, support);
            assert_eq!(test.is_active(at), is_reached, "{at:?}");
        }
    }

    RedstoneTests/torch_nand => |test| {
        let (a, b, output) = ((4, 1, 0), (0, 1, 0), (2, 1, 4));
        for lever in [a, b] {
            assert!(test.click(lever).idle(2).is_active(output));
            test.idle(2).click(lever).idle(2);
        }
        assert!(!test.click(a).click(b).idle(4).is_active(output));
    }

    RedstoneTests/torch_monostable_bedrock => |test| {
        test.idle(2).click((0, 1, 0));
        assert_eq!(test.record(20, |test| test.is_active((2, 1, 1))), [true, false, true]);
    }

    RedstoneTests/repeater_lock => |test| {
        let (input, lock, output) = ((0, 1, 2), (1, 1, 0), (2, 1, 1));
        assert!(test.set(input, "redstone_block").idle(6).is_active(output));
        assert!(test.set(lock, "redstone_block").set(input, "air").idle(2).is_active(output));
        assert!(!test.set(lock, "air").idle(4).is_active(output));
    }

    /// The script expects its pulse of three ticks to last one step.
    RedstoneTests/repeater_delay_lines from Start::BetweenSteps => |test| {
        let patterns = "XXX0 XX01 X002 0013 001X 012X 113X 123X 12XX 23XX 2XXX 3XXX XXXX";
        test.pulse((0, 1, 0), 3);
        for pattern in patterns.split(' ') {
            test.wait_until(|test| powered_repeaters(test) == pattern);
        }
        assert!(test.elapsed() <= MAX_TICKS);
    }

    /// The script expects its pulse of three ticks to last one step.
    RedstoneTests/repeater_clock from Start::BetweenSteps => |test| {
        let trapdoors = [(0, 0, 0), (2, 0, 0), (2, 0, 2), (0, 0, 2)];
        test.pulse((0, 3, 0), 3);
        for stage in 0..32 {
            let only_one = [0, 1, 2, 3].map(|index| index == stage % 4);
            test.wait_until(|test| trapdoors.map(|at| test.is_active(at)) == only_one);
        }
        assert!(test.elapsed() <= 80);
    }

    RedstoneTests/repeater_delay_bedrock => |test| {
        let lamps = |test: &GameTest| [test.power((1, 1, 0)), test.power((3, 1, 0))];
        let seen = test.set((0, 1, 5), "stone").record(MAX_TICKS, lamps);
        assert!(seen.starts_with(&[[0, 0], [15, 15], [0, 0]]), "{seen:?}");
    }

    RedstoneTests/observer_clock => |test| {
        let trapdoor = (2, 1, 0);
        test.set(trapdoor, "oak_trapdoor[open=true]");
        assert!(test.record(MAX_TICKS, |test| test.is_active(trapdoor)).len() > 2 * 8);
    }

    RedstoneTests/comparator_logic => |test| {
        play_every_pair_of_discs(test, 4, |rear, side| if rear >= side { rear } else { 0 });
    }

    RedstoneTests/subtractor_logic => |test| {
        play_every_pair_of_discs(test, 3, u8::saturating_sub);
    }

    RedstoneTests/comparator_container => |test| {
        let outputs = [(6, 1, 2), (1, 1, 2), (6, 1, 7), (1, 1, 7), (6, 1, 13), (1, 1, 13)];
        test.idle(20);
        assert_eq!(outputs.map(|at| test.power(at)), [14, 15, 0, 0, 0, 0]);
    }

    RedstoneTests/wire_redirect_bedrock => |test| {
        let outputs = |test: &GameTest| [1, 3, 5].map(|x| test.power((x, 1, 4)));
        test.click((6, 1, 1)).click((3, 1, 0)).click((0, 1, 1));
        assert_eq!(test.record(6, outputs), [[0; 3]]);
        test.wait_until(|test| outputs(test) != [0; 3]);
    }

    RedstoneTests/wireredirect_nonconductor_bedrock => |test| {
        test.idle(2).click((1, 1, 0)).click((3, 1, 0)).idle(6);
        let mut gates = test.find(|block| matches!(block, Block::Gate { .. }));
        assert_eq!(gates.len(), 9);
        gates.retain(|&at| test.is_active(at));
        assert_eq!(gates, [(1, 2, 1), (3, 2, 1)]);
    }

    APITests/assert_redstone_power => |test| {
        test.idle(4);
        assert_eq!([3, 2, 1, 0].map(|x| test.power((x, 1, 1))), [15, 15, 15, 0]);
        assert_eq!(test.power((0, 1, 0)), 13);
    }

    APITests/pulse_redstone => |test| {
        let lamp = (1, 1, 1);
        assert_eq!(test.power(lamp), 0);
        assert_eq!(test.pulse((1, 1, 2), 2).idle(2).power(lamp), 15);
        assert_eq!(test.idle(2).power(lamp), 0);
    }

    APITests/piston => |test| {
        let (piston, source) = ((1, 1, 1), (1, 1, 0));

        assert!(test.set(source, "redstone_block").idle(3).is_anything_moving());
        assert_eq!(test.piston_moves(), [(true, 3)]);
        assert!(!test.idle(2).is_anything_moving());
        assert!(test.is_active(piston));

        assert!(test.set(source, "air").idle(3).is_anything_moving());
        assert_eq!(test.piston_moves(), [(true, 3), (false, 0)]);
        assert!(!test.idle(2).is_anything_moving());
        assert!(!test.is_active(piston));
    }

    PistonTests/normal_extend => |test| {
        test.click((0, 2, 0)).idle(6);
        assert!(test.has((3, 1, 0), "stone") && test.has((2, 1, 0), "piston_head"));
        test.click((0, 2, 0)).idle(4);
        assert!(test.has((3, 1, 0), "stone") && test.has((2, 1, 0), "air"));
    }

    PistonTests/sticky_extend => |test| {
        test.click((0, 2, 0)).idle(6);
        assert!(test.has((3, 1, 0), "stone") && test.has((2, 1, 0), "piston_head"));
        test.click((0, 2, 0)).idle(6);
        assert!(test.has((3, 1, 0), "air") && test.has((2, 1, 0), "stone"));
    }

    PistonTests/quasiconnectivity_bedrock => |test| {
        for x in [3, 2] {
            test.click((0, 2, 0)).idle(6);
            assert!(test.has((x, 1, 0), "stone") && test.has((x, 2, 0), "stone"));
        }
    }

    PistonTests/block_leave_bedrock => |test| {
        let (trigger, retracted, extended) = ((3, 0, 1), (1, 0, 1), (0, 0, 1));
        test.pulse(trigger, 2).wait_until(|test| test.has(extended, "concrete"));
        assert!(test.idle(3).pulse(trigger, 2).idle(20).has(retracted, "concrete"));
    }

    PistonTests/monostable_bedrock => |test| {
        let lamp = (0, 2, 5);
        assert_eq!(test.power(lamp), 0);
        assert_eq!(test.idle(10).click((0, 1, 0)).idle(8).power(lamp), 15);
        assert_eq!(test.idle(8).power(lamp), 0);
    }

    PistonTests/triple_extender_bedrock => |test| {
        test.idle(20).click((0, 6, 0));
        for (concrete, pistons) in [(0, [6, 4, 2]), (3, [6, 5, 4])] {
            test.wait_until(|test| {
                test.has((0, concrete, 4), "concrete")
                    && pistons.iter().all(|&y| test.has((0, y, 4), "sticky_piston"))
            });
        }
        assert!(test.elapsed() <= MAX_TICKS);
    }

    PistonTests/instant_retraction => |test| {
        assert!(test.set((2, 0, 1), "air").idle(14).has((0, 0, 3), "concrete"));
    }

    FlyingMachineTests/m_bedrock => |test| {
        let (start, end) = ((1, 2, 0), (8, 2, 1));
        assert!(test.has(start, "slime") && !test.has(end, "slime"));
        test.set((0, 2, 0), "redstone_block");
        test.wait_until(|test| !test.has(start, "slime") && test.has(end, "slime"));
    }
}
