//! Crafters and their recipes.

use bevy_tickwork_redstone::{BlockPos, Inventory};

use super::{check, circuit_of, pulse, slots};

fn grid(stacks: &str) -> Inventory {
    let circuit = circuit_of(&format!("place 0,0,0 crafter\nfill 0,0,0 {stacks}"));
    circuit.inventory(BlockPos::default()).unwrap().clone()
}

#[test]
fn a_shape_may_lie_anywhere_or_be_mirrored_and_the_rest_in_any_order() {
    #[rustfmt::skip]
    let table = [
        ("0-8=gold_nugget*5", Some("gold_ingot*1")),
        ("0-7=gold_nugget", None),
        ("7=gold_ingot", Some("gold_nugget*9")),
        ("5=oak_planks 8=birch_planks", Some("stick*4")),
        ("2=oak_planks 8=oak_planks", None),
        ("2-3=oak_planks", None),
        ("6-8=sugar_cane 0=disabled", Some("paper*3")),
        ("0=stone 3-4=stone 6-8=stone", Some("stone_stairs*4")),
        ("2=stone 4-8=stone", Some("stone_stairs*4")),
        ("0-2=stone 3-4=stone 6=stone", None),
        ("8=paper 1=leather 3=paper 4=paper", Some("book*1")),
        ("0=paper 1-3=leather", None),
        (r#"0=red_dye 8=shulker_box"kit"{3=egg}"#, Some(r#"red_shulker_box"kit"{3=egg*1}*1"#)),
        ("0=red_dye 8=red_shulker_box", None),
        ("0=mygame:gem", None),
        ("nothing", None),
    ];
    for (stacks, wanted) in table {
        let made = grid(stacks).crafts().map(|it| it.to_string());
        assert_eq!(made.as_deref(), wanted, "{stacks}");
    }
}

#[test]
fn rockets_stack_only_with_those_that_fly_as_long() {
    let [short, long, long_too] = ["1=gunpowder", "1-3=gunpowder", "5-7=gunpowder"]
        .map(|powder| grid(&format!("0=paper {powder}")).crafts().unwrap());
    assert!(long.stacks_with(&long_too) && !long.stacks_with(&short));
}

#[test]
fn a_hopper_fills_the_enabled_slots_evenly() {
    for rules in ["java", "bedrock"] {
        check(&format!(
            "rules {rules}
            place 0,0,0 crafter
            place 0,1,0 hopper
            place 1,0,0 comparator[facing=west]
            place 2,0,0 redstone_wire
            fill 0,0,0 0-4=disabled 6=egg*3
            tick 8
            expect 2,0,0 redstone_wire[power=6]
            fill 0,1,0 0=flint*7
            tick 70
            holds 0,0,0 5=flint*3 6=egg*3 7-8=flint*2
            expect 2,0,0 redstone_wire[power=9]"
        ));
    }
}

#[test]
fn the_result_goes_into_a_container_as_far_as_it_fits() {
    for rules in ["java", "bedrock"] {
        let mut circuit = circuit_of(&format!(
            "rules {rules}
            place 0,0,0 crafter[orientation=east_up]
            place 1,0,0 decorated_pot
            fill 0,0,0 4=iron_block*2
            fill 1,0,0 0=iron_ingot*50"
        ));
        assert_eq!(pulse(&mut circuit), [""; 0]);
        assert_eq!(pulse(&mut circuit), ["iron_ingot*4 East"]);
        assert_eq!(pulse(&mut circuit), [""; 0]);
        assert_eq!(slots(&circuit, [1, 0, 0]), "0=iron_ingot*64");
    }
}

#[test]
fn bottles_come_out_after_the_honey_and_an_unknown_recipe_stays() {
    let crafter = "rules java\nplace 0,0,0 crafter[orientation=up_north]\nfill 0,0,0";
    let mut circuit = circuit_of(&format!("{crafter} 0-1=honey_bottle 3-4=honey_bottle"));
    let bottle = "glass_bottle*1 Up";
    assert_eq!(
        pulse(&mut circuit),
        ["honey_block*1 Up", bottle, bottle, bottle, bottle]
    );

    let mut circuit = circuit_of(&format!("{crafter} 0=egg 1=flint"));
    assert_eq!(pulse(&mut circuit), [""; 0]);
    assert_eq!(slots(&circuit, [0, 0, 0]), "0=egg*1 1=flint*1");
}
