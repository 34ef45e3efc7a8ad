//! Which blocks are needed to read a circuit.

use bevy_tickwork_redstone::{
    BlockCatalog, ComparatorMode,
    Involvement::{Scenery, Support, Working},
    Rules, Substance,
    prelude::*,
};
use proptest::prelude::*;

use crate::{
    board::{BOTH, LEVER, add, at, comparator, piston, repeater, row},
    soup::{any_soup, cases},
};

#[test]
fn a_building_block_works_if_power_or_a_piston_goes_through_it() {
    let (stone, dust, air) = (Block::SOLID, Block::Dust, Block::Air);
    let barrel = BlockCatalog::default().parse("barrel").unwrap().block;
    let reader = comparator(ComparatorMode::Compare);
    let (support, watches, output) = (Facing::West, Facing::West, Facing::East);
    let cases = [
        ([air, air, stone, air], Scenery),
        ([LEVER, dust, stone, air], Scenery),
        ([air, air, stone, Block::Lamp], Scenery),
        ([air, air, barrel, air], Scenery),
        ([LEVER, dust, Block::GLASS, Block::Lamp], Scenery),
        ([piston(false), air, stone, air], Scenery),
        (
            [air, piston(false), Block::Inert(Substance::Obsidian), air],
            Scenery,
        ),
        ([LEVER, dust, stone, Block::Lamp], Working),
        ([air, repeater(1), stone, dust], Working),
        ([air, air, stone, Block::Torch { support }], Working),
        (
            [air, air, Block::GLASS, Block::Observer { watches }],
            Working,
        ),
        ([air, air, barrel, reader], Working),
        ([air, barrel, stone, reader], Working),
        ([air, Block::Hopper { output }, barrel, air], Working),
        ([piston(false), stone, Block::GLASS, air], Working),
        ([air, Block::Inert(Substance::Honey), stone, air], Working),
    ];
    for rules in BOTH {
        for (blocks, involvement) in cases {
            assert_eq!(
                row(rules, blocks).involvement(at(2)),
                involvement,
                "{blocks:?}"
            );
        }
    }
}

#[test]
fn the_block_under_dust_is_a_support_until_it_feeds_something() {
    let mut circuit = row(Rules::Java, [Block::SOLID]);
    add(&mut circuit, [([0, 1, 0], Block::Dust)]);
    assert_eq!(circuit.involvement(at(0)), Support);
    add(&mut circuit, [([1, -1, 0], piston(false))]);
    assert_eq!(circuit.involvement(at(0)), Working);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn every_feed_goes_through_working_blocks(soup in any_soup()) {
        let circuit = soup.circuit();
        for (pos, _) in circuit.cells().filter(|it| circuit.delay(it.0).is_some()) {
            for feed in circuit.feeds_into(pos) {
                for &cell in feed.path.iter().filter(|&&it| circuit.block(it) != Block::Air) {
                    prop_assert_eq!(circuit.involvement(cell), Working, "{} of {:?}", cell, feed);
                }
            }
        }
    }
}
