//! What each command does and says, and what is refused.

use bevy_tickwork_redstone::{
    BlockBox, Clipboard, EditCommand, ItemStack, ParseCommandError, Rules, SignText, prelude::*,
};

use super::{Desk, demo};
use crate::board::{BOTH, at};

/// Stone, a gap and glass are selected. Beyond them is dirt.
fn sample(rules: Rules) -> Desk {
    let mut desk = Desk::new(rules);
    desk.run("/fill 3 0 0 7 0 0 dirt; /setblock 0 0 0 stone; /setblock 2 0 0 glass");
    desk.run("//pos1 0,0,0; //pos2 2,0,0");
    (desk.viewpoint.facing, desk.viewpoint.heading) = (Facing::East, Heading::East);
    desk
}

#[test]
fn each_edit_is_one_undo_and_counts_its_blocks() {
    #[rustfmt::skip]
    let table = [
        ("//set 0", 2, "- - - dirt dirt dirt dirt dirt"),
        ("//set Glass", 2, "glass glass glass dirt dirt dirt dirt dirt"),
        ("//replace red_wool", 2, "red_wool - red_wool dirt dirt dirt dirt dirt"),
        ("//replace air,glass ice", 2, "stone ice ice dirt dirt dirt dirt dirt"),
        ("//cut", 2, "- - - dirt dirt dirt dirt dirt"),
        ("//stack", 3, "stone - glass stone - glass dirt dirt"),
        ("//stack -a 2 e", 4, "stone - glass stone dirt glass stone dirt"),
        ("//move", 4, "- stone - glass dirt dirt dirt dirt"),
        ("//move 2", 4, "- - stone - glass dirt dirt dirt"),
        ("//move -a -2 back", 3, "- - stone dirt glass dirt dirt dirt"),
        ("//copy; //paste 4, 0, 0", 3, "stone - glass dirt stone - glass dirt"),
        ("//copy; //flip; //paste -a 4 0 0", 2, "stone - glass dirt glass dirt stone dirt"),
        ("//copy; //rotate 180; //paste -o", 2, "glass - stone dirt dirt dirt dirt dirt"),
        ("/fill 0 0 0 3 0 0 ice keep", 1, "stone ice glass dirt dirt dirt dirt dirt"),
        ("/fill 0 0 0 3 0 0 ice replace dirt", 1, "stone - glass ice dirt dirt dirt dirt"),
        ("/setblock 7 0 0 minecraft:Red Wool", 1, "stone - glass dirt dirt dirt dirt red_wool"),
    ];
    for rules in BOTH {
        for (lines, count, row) in table {
            let mut desk = sample(rules);
            let before = desk.picture();
            let plural = if count == 1 { "" } else { "s" };
            assert_eq!(
                desk.run(lines),
                format!("{count} block{plural} changed"),
                "{lines}"
            );
            assert_eq!(desk.row(8), row, "{lines}");
            desk.run("//undo");
            assert_eq!(desk.picture(), before, "{lines}");
            desk.run("//redo");
            assert_eq!(desk.row(8), row, "{lines}");
        }
    }
}

#[test]
fn the_box_changes_as_in_world_edit() {
    for (line, low, high) in [
        ("//expand 2", [0, 0, 0], [4, 0, 0]),
        ("//expand 2 1 up", [0, -1, 0], [2, 2, 0]),
        ("expand LEFT 3", [0, 0, -3], [2, 0, 0]),
        ("//contract 1 east", [1, 0, 0], [2, 0, 0]),
        ("//contract 2 w", [0, 0, 0], [0, 0, 0]),
        ("//shift 5 right", [0, 0, 5], [2, 0, 5]),
        ("//stack 2 -s", [6, 0, 0], [8, 0, 0]),
        ("//move 1 d -as", [0, -1, 0], [2, -1, 0]),
        ("//move 1 d", [0, 0, 0], [2, 0, 0]),
        (
            "//copy; //rotate -90; //paste -s 1,2,3",
            [1, 2, 3],
            [1, 2, 5],
        ),
        ("/setblock 9 4 9 stone; //expand vert", [0, 0, 0], [2, 4, 0]),
    ] {
        let mut desk = sample(Rules::Java);
        desk.run(line);
        let [low, high] = [low, high].map(|[x, y, z]| BlockPos::new(x, y, z));
        assert_eq!(
            desk.selection.region(),
            Some(BlockBox::between(low, high)),
            "{line}"
        );
    }
}

#[test]
fn a_position_that_is_left_out_is_the_pointer_s() {
    let mut desk = sample(Rules::Java);
    desk.viewpoint.pointed = Some(at(5));
    desk.run("//pos2; /setblock ice");
    assert_eq!(desk.run("//count ice,air"), "Counted 2 blocks.");
    assert_eq!(
        desk.run("//size"),
        "The selection is 6 × 1 × 1, 6 cells from 0,0,0 to 5,0,0. It holds 5 blocks."
    );
}

#[test]
fn what_is_refused_names_its_cause_and_changes_nothing() {
    for (line, cause) in [
        ("//frob", "no command `//frob`"),
        ("//set", "The block is missing. Usage: //set BLOCK"),
        ("//set stoan", "There is no block called `stoan`"),
        ("//set minecraft:minecraft:stoan", "no block called `stoan`"),
        ("//set repeater[delay=9]", "should be 1 to 4"),
        ("//stack 0", "`0` is not a count of 1 or more"),
        ("//stack 2 sideways", "`sideways` is not a direction"),
        ("//stack -x", "`-x` is not a flag"),
        ("//move 1.5", "`1.5` is not a whole number"),
        ("//pos1 1,2", "The Z is missing"),
        ("//pos1", "Point at a block"),
        ("//copy that", "`that` is not expected"),
        ("//rotate 45", "multiples of 90"),
        ("//paste 0,0,0", "clipboard is empty"),
        ("//flip up", "upside down"),
        ("//contract 3", "too thin"),
        (
            "//stack 500001",
            "1,000,002 blocks, and the limit is 1,000,000",
        ),
        ("/fill 0 0 0 100 99 99 stone", "1,010,000 blocks"),
        ("/fill 0 0 0 99 25 99 hopper", "blocks that hold items"),
        ("//move 2147483647", "edge of the world"),
        ("//expand 2147483647", "edge of the world"),
    ] {
        let mut desk = sample(Rules::Bedrock);
        let before = (desk.picture(), desk.selection.region());
        let error = desk.attempt(line).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
        assert_eq!((desk.picture(), desk.selection.region()), before, "{line}");
    }
}

#[test]
fn every_usage_is_of_a_command_of_its_own() {
    for usage in EditCommand::USAGES {
        match usage.name.parse::<EditCommand>() {
            Err(ParseCommandError::Arguments { cause, .. }) => {
                let needs_position = usage.name == "/fill";
                assert_eq!(cause == "The X is missing", needs_position, "{usage:?}");
            }
            result => assert!(result.is_ok(), "{usage:?}"),
        }
    }
}

#[test]
fn a_box_as_large_as_the_world_costs_only_its_blocks() {
    for rules in BOTH {
        let mut desk = sample(rules);
        desk.run("/setblock 2147483647 0 -2147483648 redstone_lamp");
        desk.run("//pos1 -2147483648,-2147483648,-2147483648; //pos2 2147483647,9,2147483647");
        assert_eq!(desk.run("//count"), "Counted 8 blocks.");
        assert!(desk.attempt("//set stone").is_err() && desk.attempt("//stack 1 up").is_err());
        desk.run("//move 1 up; //cut; //rotate 90; //paste -o");
        let corner = [i32::MAX, 1, i32::MAX];
        assert_eq!(desk.describe(corner), "redstone_lamp[lit=false]");
        assert_eq!(desk.run("//replace glass"), "7 blocks changed");
    }
}

#[test]
fn an_edit_that_changes_nothing_is_no_step() {
    let mut desk = sample(Rules::Java);
    desk.run("//set ice; //undo");
    assert_eq!(desk.run("//replace bricks ice"), "0 blocks changed");
    assert!(desk.history.can_redo());
}

#[test]
fn a_replacement_keeps_directions_and_items() {
    for rules in BOTH {
        let mut desk = Desk::new(rules);
        desk.run("/setblock 0 0 0 repeater[facing=west]; /setblock 1 0 0 dropper[facing=up]");
        desk.run("/setblock 2 0 0 oak_stairs[facing=south, half=top]; //pos1 0,0,0; //pos2 2,0,0");
        desk.circuit.set_slot(at(1), 2, ItemStack::new("egg", 5));
        assert_eq!(
            desk.run("//replace repeater[delay=2] stone"),
            "0 blocks changed"
        );
        desk.run("//replace repeater[delay=1] repeater[delay=3]; //replace dropper hopper");
        desk.run("//replace oak_stairs brick_stairs");
        let wanted = [
            "repeater[delay=3,facing=west,locked=false,powered=false]",
            "hopper[enabled=true,facing=down]",
            "brick_stairs[facing=south,half=top]",
        ];
        assert_eq!([0, 1, 2].map(|x| desk.describe([x, 0, 0])), wanted);
        assert_eq!(desk.circuit.inventory(at(1)).unwrap().count("egg"), 5);
    }
}

#[test]
fn the_clipboard_takes_items_and_signs_to_a_build_of_either_edition() {
    let mut text = SignText::default();
    text.front[1] = "carry \"ü\"".to_owned();
    for (from, to) in BOTH.into_iter().flat_map(|it| BOTH.map(|to| (it, to))) {
        let mut source = Desk::new(from);
        source.run("/setblock 0 0 0 barrel; //pos1 0,0,0; //pos2 2,0,0");
        source.run("/setblock 1 0 0 comparator[facing=west]");
        source.circuit.set_slot(at(0), 3, ItemStack::new("egg", 5));
        let sign = source.catalog.parse("birch_sign[rotation=1]").unwrap();
        source
            .circuit
            .set(at(2), source.catalog.write_sign(sign, &text));
        source.run("//copy");

        let mut desk = sample(to);
        desk.selection = source.selection;
        desk.run("//rotate 180; //paste 0,0,0");
        desk.circuit.run(4);
        assert_eq!(desk.describe([0, 0, 0]), "birch_sign[rotation=9]");
        assert_eq!(
            desk.catalog.sign(desk.circuit.get(at(0))),
            Some(text.clone())
        );
        assert_eq!(desk.circuit.get(at(1)).state.power, 1, "{from:?} {to:?}");
        assert_eq!(desk.circuit.inventory(at(2)).unwrap().count("egg"), 5);
    }
}

#[test]
fn a_pasted_file_is_the_same_as_one_that_is_opened() {
    for name in ["counter.mcstructure", "sorter.schem", "vault.schem"] {
        let build = demo(name);
        let mut desk = Desk::new(build.rules());
        desk.selection.clipboard = Some(Clipboard::from(&build));
        desk.run("//paste 0,0,0");
        let mut opened = Desk::with(&build);
        for ticks in [0, 7, 200] {
            desk.circuit.run(ticks);
            opened.circuit.run(ticks);
            assert_eq!(desk.picture(), opened.picture(), "{name} {ticks}");
        }
    }
}
