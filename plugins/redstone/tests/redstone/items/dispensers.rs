//! Droppers and dispensers.

use std::collections::BTreeMap;

use bevy_tickwork_redstone::prelude::*;

use super::{check, circuit_of, item_events, pulse, run, slots};

#[test]
fn a_dispenser_uses_each_item_on_what_is_ahead() {
    // What it holds and what is ahead, before and after, and the events.
    #[rustfmt::skip]
    let table: &[(_, _, _, _, &[&str])] = &[
        ("4=arrow*2", "stone", "4=arrow*1", "stone", &["arrow*1 East"]),
        ("4=egg", "barrel", "nothing", "barrel", &["egg*1 East"]),
        ("4=shears", "air", "4=shears*1", "air", &["used shears*1"]),
        ("4=water_bucket", "air", "4=bucket*1", "water", &[]),
        ("4=water_bucket", "redstone_wire", "4=bucket*1", "water", &[]),
        ("4=water_bucket", "red_carpet", "4=bucket*1", "water", &[]),
        ("4=water_bucket", "oak_slab", "4=bucket*1", "oak_slab[waterlogged=true]", &[]),
        ("4=water_bucket", "stone", "nothing", "stone", &["water_bucket*1 East"]),
        ("4=lava_bucket", "water", "4=bucket*1", "lava", &[]),
        ("4=lava_bucket", "oak_slab", "nothing", "oak_slab", &["lava_bucket*1 East"]),
        ("4=powder_snow_bucket", "air", "4=bucket*1", "powder_snow", &[]),
        ("4=powder_snow_bucket", "water", "nothing", "water", &["powder_snow_bucket*1 East"]),
        ("4=cod_bucket", "air", "4=bucket*1", "water", &["used cod_bucket*1"]),
        ("4=bucket", "lava", "4=lava_bucket*1", "air", &[]),
        ("4=bucket*2", "powder_snow", "0=powder_snow_bucket*1 4=bucket*1", "air", &[]),
        ("4=bucket", "oak_slab[waterlogged=true]", "4=water_bucket*1", "oak_slab[waterlogged=false]", &[]),
        ("4=bucket", "water[level=3]", "nothing", "water[level=3]", &["bucket*1 East"]),
        ("4=red_shulker_box", "water", "nothing", "red_shulker_box[facing=up]", &[]),
        ("4=red_shulker_box", "stone", "4=red_shulker_box*1", "stone", &[]),
    ];
    for rules in ["java", "bedrock"] {
        for &(held, ahead, left, becomes, events) in table {
            let set_up = format!(
                "rules {rules}
                place 0,0,0 dispenser[facing=east]
                place 1,-1,0 stone
                place 1,0,0 {ahead}
                fill 0,0,0 {held}
                tick 4"
            );
            let mut circuit = circuit_of(&set_up);
            assert_eq!(pulse(&mut circuit), events, "{rules}: {held}, {ahead}");
            assert_eq!(slots(&circuit, [0, 0, 0]), left, "{rules}: {held}, {ahead}");
            let report = run(&format!(
                "{set_up}\nplace -1,0,0 redstone_block\ntick 12\nexpect 1,0,0 {becomes}"
            ));
            assert_eq!(report.failures(), [], "{rules}: {held}, {ahead}");
        }
    }
}

#[test]
fn water_that_is_poured_into_water_changes_nothing() {
    check(
        "rules java
        place 0,0,0 dispenser[facing=east]
        place 1,0,0 water
        place 2,0,0 observer[facing=west]
        fill 0,0,0 0=water_bucket
        tick 10
        place -1,0,0 redstone_block
        repeat 10
            tick 1
            expect 2,0,0 observer[powered=false]
        end
        holds 0,0,0 0=bucket",
    );
}

#[test]
fn a_filled_bucket_that_has_no_slot_comes_out() {
    let mut circuit = circuit_of(
        "rules java
        place 0,0,0 dispenser[facing=east]
        place 1,0,0 water
        fill 0,0,0 0-8=bucket*2",
    );
    assert_eq!(pulse(&mut circuit), ["water_bucket*1 East"]);
    let left = circuit.inventory(BlockPos::default()).unwrap();
    assert_eq!(left.count("bucket"), 17);
}

#[test]
fn a_dropper_feeds_a_container_and_keeps_what_does_not_fit() {
    let mut circuit = circuit_of(
        "rules java
        place 0,0,0 dropper[facing=east]
        place 1,0,0 decorated_pot
        fill 0,0,0 3=water_bucket*2",
    );
    for _ in 0..2 {
        assert_eq!(pulse(&mut circuit), [""; 0]);
        assert_eq!(slots(&circuit, [0, 0, 0]), "3=water_bucket*1");
        assert_eq!(slots(&circuit, [1, 0, 0]), "0=water_bucket*1");
    }
}

#[test]
fn a_line_of_droppers_is_instant_only_if_it_is_powered_from_the_back() {
    for (order, wanted) in [([0, 1, 2], 3), ([2, 1, 0], 1)] {
        let mut text = "rules java\nplace 3,0,0 barrel\n".to_owned();
        text.extend((0..3).map(|x| format!("place {x},0,0 dropper[facing=east]\n")));
        text += "fill 0,0,0 0=egg\ntick 1\n";
        text.extend(order.map(|x| format!("place {x},0,1 redstone_block\n")));
        let circuit = circuit_of(&(text + "tick 10"));
        assert_eq!(slots(&circuit, [wanted, 0, 0]), "0=egg*1");
    }
}

#[test]
fn each_filled_slot_is_as_likely_as_the_others_whatever_its_count() {
    let mut circuit = circuit_of(
        "rules java
        place 0,0,0 dropper[facing=east]
        fill 0,0,0 0=egg 4=flint*64 8=stick*9",
    );
    let full = circuit.inventory(BlockPos::default()).unwrap().clone();
    let mut counts = BTreeMap::<_, u32>::new();
    for _ in 0..600 {
        assert!(circuit.set_inventory(BlockPos::default(), full.clone()));
        *counts.entry(pulse(&mut circuit)).or_default() += 1;
    }
    assert_eq!(counts.len(), 3);
    assert!(
        counts.values().all(|it| (160..240).contains(it)),
        "{counts:?}"
    );
}

#[test]
fn a_loader_places_a_box_fills_it_and_breaks_it_when_it_is_full() {
    // The comparator gives power only when it reads as much as the redstone block at its side.
    let mut circuit = circuit_of(
        r#"rules java
        place 0,0,0 dispenser[facing=east]
        place 1,0,1 comparator[facing=north]
        place 2,0,1 redstone_block
        place 1,0,2 repeater[facing=north]
        place 1,0,3 stone
        place 1,1,3 redstone_wire
        place 1,1,2 glass
        place 1,2,2 redstone_wire
        place 1,1,1 glass
        place 1,2,1 repeater[facing=south]
        place 1,2,0 stone
        place 1,1,0 piston[facing=down]
        place 1,0,-1 hopper[facing=south]
        fill 0,0,0 0=lime_shulker_box"bows"{0-24=bow}
        fill 1,0,-1 0-2=bow
        tick 4"#,
    );
    let mut events = pulse(&mut circuit);
    events.extend(item_events(&mut circuit, 40));
    let bows: Vec<_> = (0..27).map(|slot| format!("{slot}=bow*1")).collect();
    let wanted = format!(r#"broken lime_shulker_box"bows"{{{}}}*1"#, bows.join(" "));
    assert_eq!(events, [wanted]);
    assert_eq!(slots(&circuit, [1, 0, -1]), "2=bow*1");
    assert_eq!(circuit.block(BlockPos::new(1, 0, 0)), Block::Air);
}
