//! The scenario language.

use std::fs;

use bevy_tickwork_redstone::{Rules, Scenario, ScenarioReport};

use crate::writing::build_of;

/// Two levers, each with a lamp behind a repeater of two steps.
const TWO_LAMPS: &str = "\
place 0,0,0 lever[face=floor]
place 1,0,0 repeater[facing=west,delay=2]
place 2,0,0 minecraft:redstone_lamp
place 0,0,2 lever[face=floor]
place 1,0,2 repeater[facing=west,delay=2]
place 2,0,2 redstone_lamp
port in 0,0,0 0,0,2
port out 2,0,0 2,0,2
";

fn run(text: &str) -> ScenarioReport {
    Scenario::parse(text, "bench.scenario")
        .unwrap()
        .run()
        .unwrap()
}

fn error_message(text: &str) -> String {
    let result = Scenario::parse(text, "bench.scenario").and_then(|scenario| scenario.run());
    result.unwrap_err().to_string()
}

#[test]
fn every_command_does_its_job() {
    let report = run(&format!(
        "{TWO_LAMPS}
        repeat 3
            set in 2
            repeat 0
                expect out 3
            end
            tick 12
            expect out 2
            use 0,0,0
            tick 12
            expect out 0b11
        end
        break 1,0,0
        tick 12
        expect 1,0,0 air
        expect 2,0,0 redstone_lamp[lit=false]
        expect 1,0,2 repeater[powered=true]"
    ));
    assert_eq!(report.failures(), []);
    assert_eq!((report.met(), report.ticks()), (9, 84));
}

#[test]
fn only_edits_go_in_together() {
    let barrel = "together\nplace 0,0,0 barrel\nfill 0,0,0 3=egg\nEnd\nholds 0,0,0 3=egg";
    assert_eq!(run(&format!("repeat 2\n{barrel}\nend")).met(), 2);
    for (text, cause) in [
        (
            "together\ntick 1\nend",
            ":2: only `place`, `break` and `fill` can go in together",
        ),
        (
            "together\nfill 0,0,0 0=egg\nend",
            ":1: `air` at 0,0,0 holds no items",
        ),
    ] {
        assert_eq!(error_message(text), format!("bench.scenario{cause}"));
    }
}

#[test]
fn a_failure_says_where_when_and_what() {
    let report = run(&format!(
        "{TWO_LAMPS}set in 1\ntick 12\nexpect out 3\nexpect 2,0,0 stone"
    ));
    let failures: Vec<_> = report
        .failures()
        .iter()
        .map(|failure| format!("{}: {failure}", failure.line))
        .collect();
    let wanted = [
        "11: tick 12: out: wanted 3, found 1",
        "12: tick 12: 2,0,0: wanted stone, found redstone_lamp[lit=true]",
    ];
    assert_eq!(failures, wanted);
    assert!(!report.passed());
}

#[test]
fn text_as_people_type_it_gives_the_same_result() {
    let clean = format!("{TWO_LAMPS}set in 2\ntick 12\nexpect out 2\nexpect out 1\n");
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.to_uppercase(),
        clean
            .replace(' ', " \t ")
            .replace(',', " , ")
            .replace('=', " = "),
        clean.replace('\n', "  # why\n"),
    ] {
        let report = run(&text);
        assert_eq!((report.met(), report.unmet()), (1, 1), "{text}");
        assert_eq!(report.failures()[0].line, 12, "{text}");
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (line, cause) in [
        ("together", "this `together` has no `end`"),
        ("resume", "this should be `resume FILE`"),
        ("tik 4", "`tik` is not one of rules,"),
        ("tick -1", "`-1` is not a whole number"),
        ("tick", "this should be `tick N`"),
        ("tick 0xffffffffffffffff", "a run can last"),
        ("use 1,2", "`1,2` is not a position"),
        ("use 2,0,0", "`redstone_lamp` at 2,0,0 cannot be used"),
        ("set in 4", "`in` holds 0 to 3, not 4"),
        (
            "set out 1",
            "bit 0 at 2,0,0 is `redstone_lamp`, not a lever",
        ),
        ("expect sum 1", "no port called `sum`"),
        ("port IN 0,0,0", "there is already a port called `IN`"),
        (
            "place 0,0,0 redstone_lmap",
            "there is no block called `redstone_lmap`",
        ),
        (
            "place 0,0,0 repeater[delay=5]",
            "`delay` of `repeater` should be 1 to 4, not `5`",
        ),
        (
            "expect 0,0,0 lever[powerd=true]",
            "`lever` has no property `powerd`",
        ),
        ("rules pocket", "`pocket` should be `bedrock` or `java`"),
        ("repeat 2", "this `repeat` has no `end`"),
        ("end", "this `end` has no `repeat`"),
        ("load missing.schem", "cannot load `missing.schem`"),
    ] {
        let message = error_message(&format!("{TWO_LAMPS}{line}"));
        assert!(
            message.starts_with(&format!("bench.scenario:9: {cause}")),
            "{message}"
        );
    }
    assert_eq!(
        error_message("# to do"),
        "bench.scenario: there is nothing to run"
    );
    assert!(error_message("tick 1\nrules java").contains("put it before"));
}

#[test]
fn load_pastes_beside_the_scenario_and_sets_the_rules() {
    let folder = tempfile::tempdir().unwrap();
    let build = build_of(&["red_wool", "air", "tnt"]);
    build.save(folder.path().join("my build.schem")).unwrap();
    let path = folder.path().join("bench.scenario");
    let text = "place 6,1,-5 glass\nload my build.schem at 5,1,-5\nexpect 5,1,-5 red_wool\nexpect 6,1,-5 glass";
    for (first_line, rules) in [("", Rules::Java), ("rules bedrock", Rules::Bedrock)] {
        fs::write(&path, format!("{first_line}\n{text}")).unwrap();
        let report = Scenario::open(&path).unwrap().run().unwrap();
        assert_eq!((report.met(), report.unmet()), (2, 0));
        assert_eq!(report.warnings()[0].pos().to_string(), "7,1,-5");
        assert_eq!(report.into_circuit().0.rules(), rules);
    }

    let utf_16 = "\u{feff}tick 3\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    fs::write(&path, utf_16.collect::<Vec<_>>()).unwrap();
    assert_eq!(Scenario::open(&path).unwrap().run().unwrap().ticks(), 3);

    fs::write(&path, b"tick 3\n# caf\xe9").unwrap();
    let message = Scenario::open(&path).unwrap_err().to_string();
    assert!(message.contains("line 2 is not UTF-8"), "{message}");
}

#[test]
fn a_trace_has_every_change_and_no_more() {
    let text =
        format!("rules java\n{TWO_LAMPS}tick 3\nset in 1\ntick 1000000000000\nset in 0\ntick 20");
    let mut changes = Vec::new();
    let scenario = Scenario::parse(&text, "").unwrap();
    scenario
        .run_traced(|tick, values| changes.push((tick, [values[0], values[1]])))
        .unwrap();
    let late = 1_000_000_000_003;
    let wanted = [
        (0, [0, 0]),
        (3, [1, 0]),
        (7, [1, 1]),
        (late, [0, 1]),
        (late + 8, [0, 0]),
    ];
    assert_eq!(changes, wanted);
}
