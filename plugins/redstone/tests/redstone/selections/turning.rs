//! Turned and mirrored builds are the same builds, in a circuit and in a file.

use bevy_tickwork_redstone::{BuildFormat, Orientation, Rules, prelude::*};

use super::{Desk, demo, orientations};
use crate::board::BOTH;

/// The levers of both numbers and the lamps of the sum, lowest bit first.
fn ports() -> [Vec<BlockPos>; 3] {
    let row = |first, bits, z| {
        (0..bits)
            .map(|bit| BlockPos::new(first - 9 * bit, 1, z))
            .collect()
    };
    [row(36, 4, 20), row(39, 4, 20), row(37, 5, 1)]
}

fn add(circuit: &mut Circuit, [a, b, sum]: &[Vec<BlockPos>; 3], numbers: [u8; 2]) -> u8 {
    for (levers, number) in [a, b].into_iter().zip(numbers) {
        for (bit, &lever) in levers.iter().enumerate() {
            assert!(circuit.set_power(lever, number >> bit & 1));
        }
    }
    circuit.run(100);
    let bits = sum
        .iter()
        .map(|&lamp| u8::from(circuit.get(lamp).state.active));
    bits.rev().fold(0, |sum, bit| 2 * sum + bit)
}

fn adder(rules: Rules) -> Desk {
    let mut desk = Desk::with(&demo("adder.mcstructure"));
    desk.circuit.set_rules(rules);
    assert_eq!(add(&mut desk.circuit, &ports(), [9, 5]), 14);
    desk
}

#[test]
fn an_adder_adds_in_every_orientation() {
    for rules in BOTH {
        let adder = adder(rules);
        for orientation in orientations() {
            let mut desk = adder.clone();
            let way = desk.orient(orientation);
            let ports = ports().map(|port| port.into_iter().map(|it| way.apply(it)).collect());
            for [a, b] in [[9, 5], [15, 1], [6, 13], [15, 15], [0, 0]] {
                let sum = add(&mut desk.circuit, &ports, [a, b]);
                assert_eq!(sum, a + b, "{rules:?} {orientation:?}");
            }
        }
    }
}

#[test]
fn one_bit_of_an_adder_is_stacked_to_eight() {
    for rules in BOTH {
        let mut desk = adder(rules);
        desk.run("//pos1 24,0,0; //pos2 32,9,30; //stack 6 west");
        let row = |first, z| {
            (0..8)
                .map(|bit| BlockPos::new(first - 9 * bit, 1, z))
                .collect()
        };
        let ports = [row(36, 20), row(39, 20), row(37, 1)];
        for [a, b] in [[100, 55], [127, 1], [85, 170]] {
            // The carry ripples for longer.
            add(&mut desk.circuit, &ports, [a, b]);
            assert_eq!(add(&mut desk.circuit, &ports, [a, b]), a + b, "{rules:?}");
        }
    }
}

#[test]
fn orientations_compose_as_their_effects_do() {
    let offset = bevy::math::IVec3::new(2, 3, -7);
    for first in orientations() {
        assert_eq!(first.then(first.inverse()), Orientation::IDENTITY);
        for second in orientations() {
            assert_eq!(
                first.then(second).offset(offset),
                second.offset(first.offset(offset))
            );
        }
    }
    assert_eq!(Orientation::turns(1).heading(Heading::North), Heading::East);
    assert_eq!(
        Orientation::mirror(Heading::South)
            .offset(offset)
            .to_array(),
        [2, 3, 7]
    );
}

#[test]
fn a_turned_build_is_saved_turned_in_every_format() {
    let mut original = Desk::new(Rules::Java);
    for (x, block) in (0..).zip([
        "chest[facing=south,type=right]",
        "chest[facing=south,type=left]",
        "oak_stairs[facing=west,half=top]",
        "oak_log[axis=x]",
        "spruce_sign[rotation=3]",
        "zombie_head[rotation=3]",
        "red_shulker_box[facing=east]",
        "crafter[orientation=up_east]",
        "iron_door[facing=east,hinge=right]",
    ]) {
        original.circuit.paste([(
            BlockPos::new(x, 0, 0),
            original.catalog.parse(block).unwrap(),
        )]);
    }
    // They are mirrored north to south, and then turned: south becomes east, and east south.
    let wanted = [
        "facing=east,type=left",
        "facing=east,type=right",
        "facing=north,half=top",
        "axis=z",
        "rotation=9",
        "rotation=9",
        "facing=south",
        "orientation=up_south",
        "facing=south,half=lower,hinge=left",
    ];
    let through = |desk: &Desk, format| {
        let bytes = Build::capture_all(&desk.circuit, &desk.catalog).to_bytes(format);
        Desk::with(&Build::from_bytes(&bytes.unwrap()).unwrap())
    };
    let formats = [
        BuildFormat::Mcstructure,
        BuildFormat::Litematic,
        BuildFormat::Schem,
    ];
    for (from, to) in formats
        .into_iter()
        .flat_map(|it| formats.map(|to| (it, to)))
    {
        let mut desk = through(&original, from);
        desk.orient(Orientation::mirror(Heading::North).then(Orientation::turns(1)));
        let saved = through(&desk, to);
        let (low, _) = saved.circuit.bounds().unwrap();
        for (z, properties) in (low.z..).zip(wanted) {
            let block = saved.describe([low.x, 0, z]);
            assert!(block.contains(properties), "{from:?} to {to:?}: {block}");
        }
    }
}

#[test]
fn four_turns_in_place_bring_back_an_uneven_box_and_what_it_covered() {
    let mut desk = Desk::with(&demo("adder.mcstructure"));
    desk.circuit.run(100);
    for line in ["//pos1 24,0,0; //pos2 32,9,20", "//expand 1 east"] {
        desk.run(line);
        let before = (desk.picture(), desk.selection.region());
        for turn in 0..4 {
            desk.orient(Orientation::turns(1));
            assert_eq!(desk.circuit.len() == before.0.len(), turn % 2 == 1);
        }
        desk.circuit.run(100);
        assert_eq!((desk.picture(), desk.selection.region()), before);
    }
}
