//! Hoppers, and what each container lets them do.

use bevy_tickwork_redstone::{ItemStack, prelude::*};

use super::{check, circuit_of, item_events, slots};

fn check_java(text: &str) {
    check(&format!("rules java\n{text}"));
}

fn check_both(text: &str) {
    for rules in ["java", "bedrock"] {
        check(&format!("rules {rules}\n{text}"));
    }
}

#[test]
fn an_item_waits_seven_ticks_in_an_empty_hopper_whichever_is_older() {
    for order in [[0, 1, 2], [2, 1, 0]] {
        let line = order.map(|x| format!("place {x},0,0 hopper[facing=east]\ntick 1"));
        check_java(&format!(
            "{}
            place 3,0,0 barrel
            fill 0,0,0 0=egg
            tick 7
            holds 1,0,0 0=egg
            tick 1
            holds 2,0,0 0=egg
            tick 6
            holds 3,0,0 nothing
            tick 1
            holds 3,0,0 0=egg",
            line.join("\n")
        ));
    }
}

#[test]
fn two_hoppers_that_face_each_other_are_a_clock() {
    check_java(
        "place 0,0,0 hopper[facing=east]
        place 1,0,0 hopper[facing=west]
        place 2,0,0 comparator[facing=west]
        fill 0,0,0 0=egg
        tick 3
        repeat 20
            expect 2,0,0 comparator[powered=true]
            tick 7
            expect 2,0,0 comparator[powered=false]
            tick 7
        end",
    );
}

#[test]
fn a_hopper_pushes_before_it_pulls_and_tries_its_slots_in_order() {
    check_both(
        "place 0,2,0 barrel
        place 0,1,0 hopper
        place 0,0,0 decorated_pot
        fill 0,2,0 7=flint 9=stick
        fill 0,1,0 0=egg*16 1=stick 2-4=egg*16
        fill 0,0,0 0=stick
        tick 4
        holds 0,0,0 0=stick*2
        holds 0,1,0 0=egg*16 1=flint 2-4=egg*16
        holds 0,2,0 9=stick",
    );
}

#[test]
fn a_sorter_takes_its_item_and_leaves_the_rest() {
    check_both(
        r#"place 0,4,0 barrel
        place 0,3,0 hopper[facing=south]
        place 0,3,1 barrel
        place 0,2,0 hopper[facing=east]
        place 0,1,0 hopper[facing=down,enabled=false]
        place 0,0,0 barrel
        place 1,1,0 stone
        place 2,1,0 stone
        place 3,1,0 stone
        place 2,0,0 stone
        place 4,0,0 stone
        place 1,2,0 comparator[facing=west]
        place 2,2,0 redstone_wire
        place 3,2,0 redstone_wire
        place 4,1,0 redstone_wire
        place 3,0,0 repeater[facing=east]
        place 1,0,0 redstone_wall_torch[facing=west]
        tick 10
        fill 0,2,0 0=iron_ingot*41 1-4=stick"filter"
        fill 0,4,0 0=stick*3 1=iron_ingot*20 2=iron_ingot"mine" 3=gold_ingot*2 4=iron_ingot*5
        tick 400
        holds 0,3,1 0=stick*3 1=iron_ingot"mine" 2=gold_ingot*2
        holds 0,2,0 0=iron_ingot*41 1-4=stick"filter"
        holds 0,1,0 0=iron_ingot
        holds 0,0,0 0=iron_ingot*24"#,
    );
}

#[test]
fn a_double_chest_begins_with_its_right_half_and_reads_as_one() {
    check_both(
        "place 0,0,0 chest[facing=north,type=left]
        place 1,0,0 chest[facing=north,type=right]
        place 0,0,1 comparator[facing=north]
        place 0,0,2 redstone_wire
        place 0,1,0 hopper
        fill 1,0,0 0-25=bow
        fill 0,1,0 0=egg 1=flint
        tick 30
        holds 1,0,0 0-25=bow 26=egg
        holds 0,0,0 0=flint
        expect 0,0,2 redstone_wire[power=7]

        fill 1,0,0 5=egg
        place 0,-1,0 hopper
        tick 30
        holds 0,-1,0 0=egg 1=flint
        expect 0,0,2 redstone_wire[power=0]",
    );
}

#[test]
fn a_container_takes_only_what_fits_the_side() {
    #[rustfmt::skip]
    let table = [
        ("furnace", "0=beef*2 1=coal", "0=beef 1=bucket*2 2=coal", "0=beef*2 1=bucket"),
        ("furnace", "0=coal", "0=warped_planks 1=oak_planks*2", "0=coal 1=oak_planks*2"),
        ("brewing_stand", "0=egg 1=sugar*2", "0=sugar 1=glass_bottle*4 2=blaze_powder",
            "0-2=glass_bottle 3=sugar*2 4=blaze_powder"),
        ("shulker_box", "0=red_shulker_box 1=egg", "0=shulker_box", "0=egg"),
        ("chiseled_bookshelf", "0=paper 1=book*2", "nothing", "0-1=book"),
    ];
    for (block, above, beside, wanted) in table {
        check_both(&format!(
            "place 0,0,0 {block}
            place 0,1,0 hopper
            place 1,0,0 hopper[facing=west]
            fill 0,1,0 {above}
            fill 1,0,0 {beside}
            tick 60
            holds 0,0,0 {wanted}"
        ));
    }
}

#[test]
fn a_hopper_below_takes_only_what_is_finished() {
    #[rustfmt::skip]
    let table = [
        ("furnace", "0=beef 1=coal 2=cooked_beef", "0=cooked_beef"),
        ("furnace", "1=bucket", "0=bucket"),
        ("brewing_stand", "1=potion 3=sugar 4=blaze_powder", "0=potion"),
        ("brewing_stand", "3=glass_bottle", "0=glass_bottle"),
    ];
    for (block, held, wanted) in table {
        check_both(&format!(
            "place 0,1,0 {block}
            place 0,0,0 hopper
            fill 0,1,0 {held}
            tick 40
            holds 0,0,0 {wanted}"
        ));
    }
}

#[test]
fn a_furnace_gives_up_its_bucket_first_only_in_bedrock() {
    for (rules, wanted) in [
        ("bedrock", "0=bucket 1=glass"),
        ("java", "0=glass 1=bucket"),
    ] {
        check(&format!(
            "rules {rules}
            place 0,1,0 furnace
            place 0,0,0 hopper
            fill 0,1,0 1=bucket 2=glass
            tick 40
            holds 0,0,0 {wanted}"
        ));
    }
}

#[test]
fn a_bookshelf_reads_as_the_slot_that_was_used_last() {
    check_both(
        "place 0,0,0 chiseled_bookshelf
        place 1,0,0 comparator[facing=west]
        place 2,0,0 redstone_wire
        place 0,1,0 hopper
        fill 0,0,0 0-2=book 5=book
        fill 0,1,0 0=book
        tick 12
        expect 2,0,0 redstone_wire[power=4]",
    );
}

#[test]
fn a_composter_ripens_twenty_ticks_after_it_is_full() {
    check_java(
        "place 0,0,0 hopper
        place 0,1,0 composter[level=6]
        place 0,2,0 hopper
        fill 0,2,0 0=flint 1=pumpkin_pie*2
        tick 20
        expect 0,1,0 composter[level=7]
        holds 0,2,0 0=flint 1=pumpkin_pie
        tick 1
        holds 0,0,0 0=bone_meal
        tick 2
        expect 0,1,0 composter[level=1]",
    );
}

#[test]
fn seeds_fill_a_composter_three_times_in_ten() {
    let circuit = circuit_of(
        "rules java
        place 0,0,0 hopper
        place 0,1,0 composter
        place 0,2,0 hopper
        place 0,3,0 barrel
        fill 0,3,0 0-19=wheat_seeds*63
        tick 20000",
    );
    // The first seed always counts, and each of six more levels takes 3⅓.
    let made = circuit
        .inventory(BlockPos::default())
        .unwrap()
        .count("bone_meal");
    assert!((54..=66).contains(&made), "{made}");
}

#[test]
fn a_blocked_line_settles_and_goes_on_when_there_is_room() {
    for rules in ["java", "bedrock"] {
        let mut circuit = circuit_of(&format!(
            "rules {rules}
            place 0,0,0 hopper[facing=east]
            place 1,0,0 hopper[facing=east]
            place 2,0,0 decorated_pot
            fill 0,0,0 0-4=bow
            fill 1,0,0 0-4=bow
            tick 30"
        ));
        assert!(circuit.is_settled());
        circuit.checkpoint();
        circuit.run(1 << 40);
        assert_eq!(circuit.checkpoint().heap_size(), 0);

        assert!(circuit.set_slot(BlockPos::new(2, 0, 0), 0, None));
        circuit.run(30);
        assert_eq!(slots(&circuit, [0, 0, 0]), "2=bow*1 3=bow*1 4=bow*1");
    }
}

#[test]
fn a_hopper_keeps_its_stacks_when_it_is_turned_and_drops_them_when_it_breaks() {
    for rules in ["java", "bedrock"] {
        let mut circuit = circuit_of(&format!(
            "rules {rules}
            place 0,0,0 hopper
            fill 0,0,0 1=egg*3 4=bow
            place 0,0,0 hopper[facing=east]
            tick 4
            holds 0,0,0 1=egg*3 4=bow"
        ));
        circuit.remove(BlockPos::default());
        assert_eq!(item_events(&mut circuit, 4), ["broken egg*3 bow*1"]);
        assert!(!circuit.set_slot(BlockPos::default(), 0, ItemStack::new("egg", 1)));
    }
}
