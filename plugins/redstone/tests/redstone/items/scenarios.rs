//! The commands `fill`, `holds` and `changed`.

use bevy_tickwork_redstone::{BlockPos, Scenario};

use super::{check, run};

fn failures(text: &str) -> Vec<String> {
    let report = run(text);
    report.failures().iter().map(ToString::to_string).collect()
}

#[test]
fn stacks_are_read_as_people_type_them() {
    let report = check(
        r#"place 0,0,0 barrel
        FILL 0, 0 ,0  0 = Minecraft:Redstone * 41, 1-2=stick"No. #1" 26=shulker_box{3=egg*2} # "a"
        holds 0,0,0 26=shulker_box*1 0=redstone*41 1-2=stick
        place 2,0,0 crafter
        fill 2,0,0 0=stick 3-4=disabled
        holds 2,0,0 0=stick*1 4=disabled
        fill 2,0,0 nothing
        holds 2,0,0 nothing"#,
    );
    let (circuit, _) = report.into_circuit();
    assert_eq!(
        circuit.inventory(BlockPos::default()).unwrap().to_string(),
        r#"0=redstone*41 1=stick"No. #1"*1 2=stick"No. #1"*1 26=shulker_box{3=egg*2}*1"#
    );
}

#[test]
fn holds_compares_all_stacks_and_whatever_else_it_gives() {
    let wrong = [
        "nothing",
        "0=shulker_box*2",
        "1=shulker_box",
        "0=red_shulker_box",
        "0-1=shulker_box",
        "0=shulker_box 1=disabled",
        r#"0=shulker_box"b""#,
        "0=shulker_box{0=egg*2}",
    ];
    let filled = "place 0,0,0 crafter\nfill 0,0,0 0=shulker_box\"a\"{0=egg}";
    for slots in wrong {
        assert_eq!(
            run(&format!("{filled}\nholds 0,0,0 {slots}")).unmet(),
            1,
            "{slots}"
        );
    }
    assert_eq!(
        failures(&format!(
            "{filled}\nholds 0,0,0 nothing\nholds 1,0,0 nothing"
        )),
        [
            r#"tick 0: 0,0,0: wanted nothing, found 0=shulker_box"a"{0=egg*1}*1"#,
            "tick 0: 1,0,0: wanted nothing, found `air`, which holds no items",
        ]
    );
}

#[test]
fn a_wrong_line_says_what_is_wrong() {
    #[rustfmt::skip]
    let table = [
        ("fill 0,0,0", "this should be `fill x,y,z SLOT=ITEM*COUNT ...` or `fill x,y,z nothing`"),
        ("fill 0,0,0 redstone*2", "`redstone*2` is not a stack such as `0=redstone*2`"),
        ("fill 0,0,0 0=egg x2", "`x2` is not a stack such as `0=redstone*2`"),
        ("fill 0,0,0 0=egg*0", "a stack has 1 to 255 items, not 0"),
        ("fill 0,0,0 0-2=egg 1=egg", "slot 1 is given twice"),
        ("holds 0,0,0 27=egg", "slots go from 0 to 26, not 27"),
        ("fill 0,0,0 0=egg\"one", "a name has no closing `\"`"),
        ("fill 0,0,0 0=shulker_box{0=egg", "a `{` has no `}`"),
        ("fill 0,0,0 5=egg", "`hopper` at 0,0,0 has no slot after 4"),
        ("fill 0,0,0 0=disabled", "`hopper` at 0,0,0 is no crafter, and has no slot to disable"),
        ("fill 1,0,0 0=egg", "`air` at 1,0,0 holds no items"),
        ("changed 0", "`changed` needs a `tick` before it"),
    ];
    for (line, cause) in table {
        let scenario = Scenario::parse(&format!("place 0,0,0 hopper\n{line}"), "a");
        let error = scenario.and_then(|it| it.run()).unwrap_err();
        assert_eq!(error.to_string(), format!("a:2: {cause}"));
    }
}

#[test]
fn changed_counts_each_cell_that_reads_differently_once() {
    for rules in ["java", "bedrock"] {
        check(&format!(
            "rules {rules}
            place 15,0,0 lever[face=floor]
            place 16,0,0 redstone_wire
            place 0,0,0 barrel
            tick 4
            changed 3
            tick 4
            changed 0

            # The dust only turns, in the next chunk.
            place 16,0,-1 redstone_wire
            tick 4
            changed 2

            use 15,0,0
            fill 0,0,0 0=egg
            tick 4
            changed 4

            # Neither the level nor the name of the item changes.
            fill 0,0,0 0=egg\"named\"
            tick 4
            changed 1

            place 5,5,5 stone
            break 5,5,5
            use 15,0,0
            use 15,0,0
            tick 4
            changed 0"
        ));
    }
}

#[test]
fn a_wrong_count_names_the_cells() {
    assert_eq!(
        failures("place 1,0,0 stone\nplace 0,2,0 glass\ntick 1\nchanged 1"),
        ["tick 1: changed: wanted 1, found 2: 0,2,0 1,0,0"]
    );
}
