//! Rewinding a circuit with no app.

use std::collections::BTreeMap;

use bevy::math::IVec3;
use bevy_tickwork_core::Checksum;
use bevy_tickwork_redstone::{
    BlockCell, ButtonKind, CircuitCheckpoint, CircuitEvent, CircuitSnapshot, Rules, Substance,
    prelude::*,
};
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{
    board::*,
    soup::{Step, any_soup, cases},
};

const TORCH: Block = Block::Torch {
    support: Facing::West,
};

fn checksum(circuit: &mut Circuit) -> Checksum {
    circuit.checkpoint().checksum()
}

/// Two observers that face each other.
fn add_clock(circuit: &mut Circuit, at: BlockPos) {
    for (x, watches) in [(0, Facing::East), (1, Facing::West)] {
        circuit.set(at + IVec3::X * x, Block::Observer { watches });
        circuit.run(2);
    }
    circuit.run(10);
    assert!(!circuit.is_settled());
}

#[test]
fn a_checksum_does_not_tell_how_a_circuit_was_built() {
    let blocks = [LEVER, repeater(2), Block::SOLID, TORCH, Block::Lamp];
    let far = BlockPos::new(0, 0, 9);
    for rules in BOTH {
        let mut pasted = row(rules, blocks);
        pasted.use_block(at(0));
        pasted.set(far, Block::Lamp);

        let mut edited = Circuit::new(rules);
        edited.checkpoint();
        // The lamp gets a node, which it keeps.
        edited.set(far, Block::Lamp);
        edited.set(far.step(Facing::Up), Block::RedstoneBlock);
        for (x, block) in blocks.into_iter().enumerate().rev() {
            edited.run(3);
            edited.set(at(x as i32), block);
            edited.checkpoint();
        }
        edited.remove(far.step(Facing::Up));
        edited.run(20);
        edited.use_block(at(0));

        for circuit in [&mut pasted, &mut edited] {
            circuit.run(200 - circuit.now());
        }
        assert_ne!(pasted.stats().nodes, edited.stats().nodes);
        assert_eq!(checksum(&mut pasted), checksum(&mut edited), "{rules:?}");
    }
}

#[test]
fn a_checksum_does_not_tell_whether_two_parts_were_once_wired_together() {
    let rows = |rules, was_joined: bool| {
        let mut circuit = row(rules, [LEVER, repeater(4), Block::Lamp]);
        add(&mut circuit, [([1, 0, 2], repeater(4))]);
        let bridge = if was_joined { Block::Dust } else { Block::Air };
        for block in [bridge, Block::Air] {
            let cells = [[-1, 0, 0], [-1, 0, 1], [-1, 0, 2], [0, 0, 1], [0, 0, 2]];
            add(&mut circuit, cells.map(|pos| (pos, block)));
        }
        add(&mut circuit, [([0, 0, 2], LEVER)]);
        circuit.use_block(at(0));
        circuit.use_block(BlockPos::new(0, 0, 2));
        circuit.run(3);
        circuit
    };
    for rules in BOTH {
        let [mut apart, mut joined] = [false, true].map(|it| rows(rules, it));
        assert_eq!([apart.stats().islands, joined.stats().islands], [2, 1]);
        assert_eq!(checksum(&mut apart), checksum(&mut joined), "{rules:?}");
    }
}

#[test]
fn a_checksum_tells_which_of_two_racing_ticks_comes_first() {
    let race = |levers: [i32; 2]| {
        let (output, delay) = (Heading::West, 1);
        let back = Block::Repeater { output, delay };
        let mut circuit = row(Rules::Java, [LEVER, repeater(1), Block::Lamp, back, LEVER]);
        for x in levers {
            circuit.use_block(at(x));
        }
        checksum(&mut circuit)
    };
    assert_ne!(race([0, 4]), race([4, 0]));
}

#[test]
fn a_checksum_covers_what_the_blocks_do_not_show() {
    let (support, kind) = (Facing::Down, ButtonKind::Stone);
    let variants: [fn(&mut Circuit); 8] = [
        |_| {},
        |circuit| circuit.set_burnout(false),
        |circuit| circuit.watch(at(2)),
        |circuit| circuit.set(at(1), BlockCell::from(Block::SOLID).with_tag(1)),
        // The button is down in both, but not for as long.
        |circuit| _ = circuit.use_block(at(5)),
        |circuit| {
            circuit.run(2);
            circuit.use_block(at(5));
        },
        // The torch is a step nearer to burning out.
        |circuit| {
            for _ in 0..2 {
                circuit.use_block(at(0));
                circuit.run(4);
            }
        },
        |circuit| circuit.set_rules(Rules::Bedrock),
    ];
    let checksums = variants.map(|vary| {
        let mut circuit = row(Rules::Java, [Block::Air, Block::SOLID, TORCH]);
        circuit.set(
            at(0),
            Block::Lever {
                support: Facing::East,
            },
        );
        circuit.set(at(5), Block::Button { support, kind });
        vary(&mut circuit);
        circuit.run(32 - circuit.now());
        checksum(&mut circuit)
    });
    for (index, checksum) in checksums.iter().enumerate() {
        assert!(!checksums[..index].contains(checksum), "variant {index}");
    }
}

#[test]
fn a_checksum_is_the_same_on_every_platform() {
    let checksums = BOTH.map(|rules| {
        let mut circuit = row(rules, [LEVER, repeater(1), piston(true), Block::SOLID]);
        add_clock(&mut circuit, BlockPos::new(-40, 7, 3));
        circuit.use_block(at(0));
        circuit.run(4);
        circuit.set(at(9), Block::Lamp);
        checksum(&mut circuit).to_string()
    });
    assert_eq!(checksums, ["714d4677e49b8890", "5783309a207f22f9"]);
}

#[test]
fn a_ticks_checkpoint_takes_no_more_in_a_large_island() {
    for rules in BOTH {
        let [small, large] = [30, 3000].map(|len| {
            let mut circuit = row(rules, vec![repeater(1); len]);
            // A locked repeater keeps the clock from the rest of its island.
            let lock = Block::Repeater {
                output: Heading::North,
                delay: 1,
            };
            let lock = [([0, 0, 1], lock), ([0, 0, 2], Block::RedstoneBlock)];
            add(&mut circuit, lock);
            add_clock(&mut circuit, at(-2));
            let stats = circuit.stats();
            assert!(stats.islands == 1 || stats.plain_blocks == stats.blocks);
            let first = circuit.checkpoint().heap_size();
            circuit.run(2);
            (first, circuit.checkpoint().heap_size())
        });
        assert!(large.0 > 30 * small.0, "{large:?} {small:?}");
        assert!(large.1 < 2 * small.1, "{large:?} {small:?}");
    }
}

#[test]
fn at_rest_a_checkpoint_shares_everything_and_a_rewind_redraws_nothing() {
    let mut circuit = row(Rules::Bedrock, [LEVER, Block::Dust, piston(false)]);
    circuit.set(at(3), Block::Inert(Substance::Obsidian));
    circuit.watch(at(1));
    circuit.use_block(at(0));
    circuit.run(20);
    circuit.take_changed_chunks();
    let earlier = circuit.checkpoint();
    circuit.run(9);
    assert_eq!(circuit.checkpoint().heap_size(), 0);
    circuit.rewind(&earlier);
    assert_eq!(circuit.take_changed_chunks(), []);

    circuit.release_checkpoint();
    let afresh = circuit.checkpoint();
    assert_eq!(afresh.checksum(), earlier.checksum());
    assert!(afresh.heap_size() > 0);
}

/// A circuit, and what a view of it shows.
struct Shown {
    circuit: Circuit,
    drawn: BTreeMap<BlockPos, BlockCell>,
}

impl Shown {
    fn new(circuit: Circuit) -> Self {
        let drawn = BTreeMap::new();
        Self { circuit, drawn }
    }

    fn draw(&mut self) {
        for chunk in self.circuit.take_changed_chunks() {
            self.drawn.retain(|pos, _| pos.chunk() != chunk);
            self.drawn.extend(self.circuit.cells_in(chunk));
        }
    }

    #[track_caller]
    fn rewind(&mut self, checkpoint: &CircuitCheckpoint) {
        self.circuit.rewind(checkpoint);
        assert_eq!(checksum(&mut self.circuit), checkpoint.checksum());
        self.draw();
        assert_eq!(self.drawn, self.circuit.cells().collect());
    }
}

fn play(step: Step, circuit: &mut Circuit) -> (Vec<CircuitEvent>, CircuitSnapshot) {
    step.apply(circuit);
    (circuit.drain_events().collect(), circuit.snapshot())
}

/// With so many blocks, a rewind looks around what has changed and not at everything.
fn with_scenery(mut circuit: Circuit) -> Circuit {
    let cells = (0..4096).map(|it| BlockPos::new(it / 256, it / 16 % 16, it % 16 + 160));
    circuit.paste(cells.map(|pos| (pos, Block::GLASS.into())));
    circuit.apply_edits();
    circuit
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_rewound_circuit_goes_on_as_one_that_was_not(
        soup in any_soup(),
        has_scenery in prop::bool::weighted(0.2),
        jumps in vec((any::<Index>(), 0..12_usize, vec(any::<Index>(), 0..4)), 1..10),
    ) {
        let start = || {
            let mut circuit = soup.circuit();
            circuit.watch(at(0));
            circuit.drain_events().for_each(drop);
            if has_scenery { with_scenery(circuit) } else { circuit }
        };
        let mut undisturbed = start();
        let expected: Vec<_> = soup.steps.iter().map(|&it| play(it, &mut undisturbed)).collect();

        let mut shown = Shown::new(start());
        let mut checkpoints = Vec::new();
        for (&step, expected) in soup.steps.iter().zip(&expected) {
            prop_assert_eq!(&play(step, &mut shown.circuit), expected);
            checkpoints.push(shown.circuit.checkpoint());
        }
        for (target, len, detour) in jumps.into_iter().filter(|_| !expected.is_empty()) {
            for step in detour {
                step.get(&soup.steps).apply(&mut shown.circuit);
            }
            let target = target.index(checkpoints.len());
            shown.rewind(&checkpoints[target]);
            prop_assert_eq!(&shown.circuit.snapshot(), &expected[target].1);
            for next in (target + 1..expected.len()).take(len) {
                prop_assert_eq!(&play(soup.steps[next], &mut shown.circuit), &expected[next]);
                let again = shown.circuit.checkpoint();
                prop_assert_eq!(again.checksum(), checkpoints[next].checksum());
                checkpoints[next] = again;
            }
        }
    }

    #[test]
    fn a_loaded_circuit_has_the_checksums_of_the_one_that_was_saved(soup in any_soup()) {
        let mut circuit = soup.circuit();
        for steps in soup.steps.chunks(12) {
            let mut loaded = Circuit::restore(&circuit.snapshot());
            for step in steps {
                prop_assert_eq!(checksum(&mut loaded), checksum(&mut circuit));
                step.apply(&mut circuit);
                step.apply(&mut loaded);
            }
        }
    }

    #[test]
    fn any_circuit_becomes_any_other(soups in [any_soup(), any_soup()]) {
        let [mut circuit, other] = soups.each_ref().map(|soup| {
            let mut circuit = soup.circuit();
            soup.steps.iter().for_each(|step| step.apply(&mut circuit));
            circuit
        });
        let mut shown = Shown::new(other);
        shown.draw();
        shown.circuit.paste([(at(1), Block::RedstoneBlock.into())]);
        shown.rewind(&circuit.checkpoint());
        circuit.drain_events().for_each(drop);
        for &step in soups[1].steps.iter().take(20) {
            prop_assert_eq!(play(step, &mut shown.circuit), play(step, &mut circuit));
        }
    }
}
