//! What a circuit says of its feeds and their delays is what it does.

use std::collections::BTreeSet;

use bevy::math::IVec3;
use bevy_tickwork_redstone::{
    BlockCatalog, BlockCell, ButtonKind, CircuitEventKind, ComparatorMode, Delay, Feed, FeedKind,
    ItemStack, Rules, prelude::*,
};
use proptest::prelude::*;

use crate::{
    board::{BOTH, LEVER, add, at, comparator, is_active, piston, repeater, row},
    soup::{any_soup, cases, soup},
};

const COMPARATOR: Block = Block::Comparator {
    output: Heading::East,
    mode: ComparatorMode::Compare,
};
const OBSERVER: Block = Block::Observer {
    watches: Facing::West,
};

fn barrel() -> BlockCell {
    BlockCatalog::default().parse("barrel").unwrap()
}

/// The row under each edition and engine, at an even tick and at an odd one.
fn rows(blocks: &[Block]) -> impl Iterator<Item = Circuit> {
    let engines = [
        (Rules::Bedrock, true),
        (Rules::Java, true),
        (Rules::Java, false),
    ];
    engines.into_iter().flat_map(|(rules, uses_graph)| {
        [20, 21].map(|ticks| {
            let mut circuit = row(rules, blocks.iter().copied());
            circuit.set_uses_graph(uses_graph);
            circuit.run(ticks);
            circuit
        })
    })
}

/// The tick in which what `read` gives is first different. Then the circuit comes to rest.
fn tick_of_change<T: PartialEq>(
    circuit: &mut Circuit,
    before: T,
    read: impl Fn(&Circuit) -> T,
) -> u64 {
    let limit = circuit.now() + 40;
    while read(circuit) == before {
        assert!(circuit.now() < limit, "nothing changed");
        circuit.tick();
    }
    let tick = circuit.now();
    circuit.run(limit - tick);
    tick
}

/// Flips the lever at the origin, and gives the tick in which that shows in what `read` gives.
fn flip<T: PartialEq>(circuit: &mut Circuit, read: impl Fn(&Circuit) -> T) -> u64 {
    let before = read(circuit);
    circuit.use_block(at(0));
    tick_of_change(circuit, before, read)
}

/// The ticks, for turning on and for turning off, from when a sink at `input` would change to when
/// what `read` gives does.
fn measure<T: PartialEq>(
    circuit: &Circuit,
    input: BlockPos,
    read: impl Fn(&Circuit) -> T,
) -> [u64; 2] {
    let (mut real, mut probed) = (circuit.clone(), circuit.clone());
    probed.set(input, Block::Sink);
    real.run(4);
    probed.run(4);
    [(); 2].map(|()| flip(&mut real, &read) - flip(&mut probed, |it| is_active(it, input)))
}

#[track_caller]
fn only_feed(circuit: &Circuit, pos: BlockPos) -> Feed {
    let [feed] = <[_; 1]>::try_from(circuit.feeds_into(pos)).unwrap();
    feed
}

#[track_caller]
fn assert_within(circuit: &Circuit, feed: &Feed, [on, off]: [u64; 2]) {
    let [on, off] = [on, off].map(|ticks| u8::try_from(ticks).unwrap());
    let agrees = match feed.delay {
        Delay::Between(least, most) => least <= on.min(off) && on.max(off) <= most,
        Delay::ToTurnOff(ticks) => [on, off] == [0, ticks],
        delay => delay == Delay::Exactly(on) && on == off,
    };
    let (rules, blocks) = (
        circuit.rules(),
        [feed.from, feed.to].map(|it| circuit.block(it)),
    );
    assert!(
        agrees,
        "{rules:?} took {on} and {off} ticks for {blocks:?}: {feed:?}"
    );
}

#[test]
fn a_gate_takes_as_long_as_it_says() {
    for gate in (1..=4).map(repeater).chain([COMPARATOR]) {
        for circuit in rows(&[LEVER, repeater(1), gate, Block::Sink]) {
            let feed = only_feed(&circuit, at(2));
            assert_within(
                &circuit,
                &feed,
                measure(&circuit, at(2), |it| is_active(it, at(3))),
            );
            assert_eq!(circuit.delay(at(2)), Some(feed.delay));
        }
    }
    let support = Facing::West;
    for circuit in rows(&[
        LEVER,
        repeater(1),
        Block::SOLID,
        Block::Torch { support },
        Block::Sink,
    ]) {
        let feed = only_feed(&circuit, at(3));
        assert_within(
            &circuit,
            &feed,
            measure(&circuit, at(3), |it| is_active(it, at(4))),
        );
        assert_eq!(feed.path, [at(1), at(2), at(3)]);
    }
}

#[test]
fn a_consumer_takes_as_long_as_it_says() {
    let (facing, output) = (Heading::East, Facing::Down);
    let rail = BlockCatalog::default().parse("powered_rail").unwrap().block;
    let consumers = [
        rail,
        Block::NoteBlock { pitch: 0 },
        Block::Lamp,
        Block::Gate { facing },
        Block::Hopper { output },
    ];
    for consumer in consumers {
        for circuit in rows(&[LEVER, repeater(1), consumer]) {
            let ticks = measure(&circuit, at(2), |it| is_active(it, at(2)));
            assert_within(&circuit, &only_feed(&circuit, at(2)), ticks);
        }
    }
}

#[test]
fn a_dropper_fires_when_it_says() {
    let facing = Facing::East;
    for machine in [
        Block::Dropper { facing },
        Block::Dispenser { facing },
        Block::Crafter { facing },
    ] {
        for mut circuit in rows(&[LEVER, repeater(1), machine]) {
            circuit.set_slot(at(2), 0, Some(ItemStack::new("redstone_block", 1)));
            let triggered = flip(&mut circuit, |it| is_active(it, at(2)));
            let mut events = circuit.drain_events();
            let fired = events.find(|it| matches!(it.kind, CircuitEventKind::ItemDispensed { .. }));
            drop(events);
            let ticks = fired.unwrap().tick - triggered;
            assert_within(&circuit, &only_feed(&circuit, at(2)), [ticks; 2]);
        }
    }
}

#[test]
fn a_repeater_takes_as_long_as_it_says_once_it_is_released() {
    let (input, gate, output) = (BlockPos::new(2, 0, 1), at(2), BlockPos::new(2, 0, -1));
    for mut circuit in rows(&[LEVER, repeater(1)]) {
        circuit.use_block(at(0));
        add(
            &mut circuit,
            [(
                [2, 0, 0],
                Block::Repeater {
                    output: Heading::North,
                    delay: 3,
                },
            )],
        );
        circuit.set(input, Block::RedstoneBlock);
        circuit.set(output, Block::Sink);
        circuit.run(20);
        let feed = circuit.feeds_into(gate).swap_remove(0);
        assert_eq!(feed.kind, FeedKind::Lock);
        let released = flip(&mut circuit.clone(), |it| is_active(it, at(1)));
        let answered = flip(&mut circuit, |it| is_active(it, output));
        assert_within(&circuit, &feed, [answered - released; 2]);
    }
}

#[test]
fn a_piston_takes_as_long_as_it_says_after_a_gate_and_after_a_click() {
    for driver in [repeater(1), Block::Dust] {
        for circuit in rows(&[LEVER, driver, piston(true), Block::SOLID]) {
            let (mut real, mut probed) = (circuit.clone(), circuit.clone());
            probed.set(at(2), Block::Sink);
            real.run(4);
            probed.run(4);
            let ticks = [at(4), at(3)].map(|end| {
                let landed = flip(&mut real, |it| it.block(end) == Block::SOLID);
                landed - flip(&mut probed, |it| is_active(it, at(2)))
            });
            assert_within(&circuit, &only_feed(&circuit, at(2)), ticks);
        }
    }
}

#[test]
fn a_piston_answers_a_button_later_when_it_is_pressed_than_when_it_lets_go() {
    let (support, kind) = (Facing::Down, ButtonKind::Stone);
    let mut circuit = row(
        Rules::Java,
        [Block::Button { support, kind }, piston(true), Block::SOLID],
    );
    assert_eq!(only_feed(&circuit, at(1)).delay, Delay::Between(2, 3));
    circuit.use_block(at(0));
    let places: Vec<_> = (1..=22)
        .map(|_| {
            circuit.tick();
            [at(2), at(3)].map(|pos| circuit.block(pos) == Block::SOLID)
        })
        .collect();
    let first = |side: usize| places.iter().position(|it| it[side]).map(|it| it + 1);
    assert_eq!((first(1), first(0)), (Some(3), Some(20 + 2)));
}

#[test]
fn an_observer_takes_as_long_as_it_says() {
    let facing = Heading::East;
    let sideways = Block::Piston {
        facing: Facing::North,
        sticky: false,
    };
    for (driver, watched) in [
        (repeater(1), Block::Gate { facing }),
        (repeater(1), sideways),
        (repeater(1), Block::Dust),
        (Block::Dust, Block::Dust),
    ] {
        for circuit in rows(&[LEVER, driver, watched, OBSERVER, Block::Sink]) {
            let ticks = measure(&circuit, at(2), |it| is_active(it, at(4)));
            let feeds = circuit.feeds_into(at(3));
            assert_eq!(feeds[0].kind, FeedKind::Watched);
            assert_within(&circuit, &feeds[0], ticks);
        }
    }
}

#[test]
fn an_observer_sees_a_block_arrive_as_soon_as_it_says() {
    for mut circuit in rows(&[LEVER, repeater(1), piston(false), Block::SOLID, Block::Air]) {
        let watches = Facing::Down;
        add(
            &mut circuit,
            [
                ([4, 1, 0], Block::Observer { watches }),
                ([4, 2, 0], Block::Sink),
            ],
        );
        let feed = only_feed(&circuit, BlockPos::new(4, 1, 0));
        let moved = flip(&mut circuit.clone(), |it| it.block(at(4)));
        let seen = flip(&mut circuit, |it| is_active(it, BlockPos::new(4, 2, 0)));
        assert_within(&circuit, &feed, [seen - moved; 2]);
    }
}

#[test]
fn a_comparator_reads_as_soon_as_it_says() {
    for circuit in rows(&[
        LEVER,
        repeater(1),
        Block::CopperBulb,
        COMPARATOR,
        Block::Sink,
    ]) {
        let lit = flip(&mut circuit.clone(), |it| is_active(it, at(2)));
        let read = flip(&mut circuit.clone(), |it| is_active(it, at(4)));
        assert_within(&circuit, &only_feed(&circuit, at(3)), [read - lit; 2]);
    }
    for mut circuit in rows(&[Block::Air, Block::SOLID, COMPARATOR, Block::Sink]) {
        circuit.set(at(0), barrel());
        circuit.run(4);
        let feed = only_feed(&circuit, at(2));
        assert_eq!((feed.from, feed.kind), (at(0), FeedKind::Read));
        let ticks = [Some(ItemStack::new("stone", 1)), None].map(|stack| {
            let (start, before) = (circuit.now(), stack.is_none());
            circuit.set_slot(at(0), 0, stack);
            tick_of_change(&mut circuit, before, |it| is_active(it, at(3))) - start
        });
        assert_within(&circuit, &feed, ticks);
    }
}

#[test]
fn power_behind_a_container_feeds_no_comparator() {
    for rules in BOTH {
        let mut circuit = row(rules, [LEVER, repeater(1), barrel().block, COMPARATOR]);
        assert_eq!(only_feed(&circuit, at(3)).kind, FeedKind::Read);
        circuit.use_block(at(0));
        circuit.run(10);
        assert!(!is_active(&circuit, at(3)));
    }
}

#[test]
fn sides_and_locks_are_told_apart() {
    let output = Heading::North;
    let (diode, observer) = (
        Block::Repeater { output, delay: 1 },
        Block::Observer {
            watches: Facing::South,
        },
    );
    let subtractor = comparator(ComparatorMode::Subtract);
    for (rules, gate, beside, kind) in [
        (Rules::Bedrock, repeater(2), diode, Some(FeedKind::Lock)),
        (Rules::Bedrock, subtractor, diode, Some(FeedKind::Side)),
        (Rules::Bedrock, subtractor, observer, None),
        (Rules::Java, subtractor, observer, Some(FeedKind::Side)),
    ] {
        let mut circuit = row(rules, [gate]);
        circuit.set(BlockPos::new(0, 0, 1), beside);
        assert_eq!(circuit.feeds_into(at(0)).first().map(|it| it.kind), kind);
    }
}

#[test]
fn only_java_has_quasi_connectivity() {
    for (rules, kinds) in [(Rules::Java, &[FeedKind::Quasi][..]), (Rules::Bedrock, &[])] {
        let mut circuit = row(rules, [Block::Air]);
        add(&mut circuit, [([0, 2, 0], Block::RedstoneBlock)]);
        add(&mut circuit, [([0, 0, 0], piston(false))]);
        let found: Vec<_> = circuit.feeds_into(at(0)).iter().map(|it| it.kind).collect();
        assert_eq!(found, kinds);
        assert_eq!(is_active(&circuit, at(0)), !kinds.is_empty());
    }
}

#[test]
fn dust_has_feeds_while_its_edits_still_wait() {
    for rules in BOTH {
        let mut circuit = Circuit::new(rules);
        let blocks = [LEVER, Block::Dust, Block::Dust, Block::SOLID, Block::Lamp];
        for (x, block) in (0..).zip(blocks) {
            circuit.set(at(x), block);
        }
        let feed = only_feed(&circuit, at(4));
        assert_eq!((feed.loss, feed.path), (1, (0..5).map(at).collect()));
        for carrier in [at(2), at(3)] {
            assert_eq!(only_feed(&circuit, carrier).from, at(0));
            assert_eq!(circuit.feeds_from(carrier)[0].to, at(4));
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_feed_is_the_same_from_both_ends(soup in any_soup()) {
        let circuit = soup.circuit();
        let is_wire = |pos| circuit.block(pos).is_dust() || circuit.delay(pos).is_none();
        let is_passed_on = |feed: &Feed| {
            let is_source = circuit.targets(feed.from).iter().any(|it| it.pos == feed.to);
            feed.kind == FeedKind::Power && !is_source
        };
        for (pos, _) in circuit.cells() {
            for feed in circuit.feeds_into(pos) {
                prop_assert!(is_wire(pos) || circuit.feeds_from(feed.from).contains(&feed));
                prop_assert_eq!((feed.path[0], feed.path.last()), (feed.from, Some(&pos)));
            }
            let is_source = !circuit.targets(pos).is_empty();
            for feed in circuit.feeds_from(pos).into_iter().filter(|_| is_source) {
                prop_assert!(!is_passed_on(&feed), "{feed:?}");
                prop_assert!(circuit.feeds_into(feed.to).contains(&feed), "{feed:?}");
            }
        }
    }

    #[test]
    fn a_dropper_is_triggered_if_a_feed_brings_it_power(soup in soup(Rules::Java, false)) {
        let mut circuit = soup.circuit();
        circuit.set_uses_graph(false);
        let below = circuit.cells().flat_map(|(pos, _)| [1, 2].map(|it| pos + IVec3::NEG_Y * it));
        let free: BTreeSet<_> = below.filter(|&pos| circuit.block(pos) == Block::Air).collect();
        for pos in free.into_iter().step_by(3) {
            let mut circuit = circuit.clone();
            circuit.set(pos, Block::Dropper { facing: Facing::Down });
            circuit.apply_edits();
            let brings_power = |feed: &Feed| circuit.get(feed.from).state.power > feed.loss;
            let is_fed = circuit.feeds_into(pos).iter().any(brings_power);
            prop_assert_eq!(is_active(&circuit, pos), is_fed, "at {}", pos);
        }
    }
}
