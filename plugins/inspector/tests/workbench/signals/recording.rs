//! Recording in the editor, with its debugger and its selections.

use std::fs;

use bevy_tickwork_inspector::workbench::RunCommand;
use bevy_tickwork_redstone::{
    Answer, Circuit, DebugAction, EditAction, FileAction, Recorder, RecorderStage, Rules, Scenario,
    ScenarioReport, SelectionAction, SignalAction,
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{at, named_lamps, notice, select, set, signal, value};
use crate::app::Bench;

fn script(bench: &Bench) -> String {
    let lines = bench.get::<Recorder>().script().lines();
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    lines.join("; ")
}

fn stage(bench: &Bench) -> RecorderStage {
    bench.get::<Recorder>().stage()
}

/// Saves the recording, and returns its text and what comes of running that.
fn replay(bench: &mut Bench) -> (String, ScenarioReport) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mein Prüflauf #1.scenario");
    bench.act(SignalAction::SaveRecording(path.clone()));
    while stage(bench) == RecorderStage::Saving {
        bench.update();
    }
    assert_eq!(
        stage(bench),
        RecorderStage::Idle,
        "{}\n{}",
        notice(bench),
        script(bench)
    );
    let text = fs::read_to_string(&path).unwrap();
    let report = Scenario::open(&path).unwrap().run().unwrap();
    assert_eq!(report.failures(), [], "{text}");
    (text, report)
}

#[test]
fn a_step_back_takes_deeds_out_and_a_step_forward_brings_them_back() {
    for rules in [Rules::Bedrock, Rules::Java] {
        let mut bench = named_lamps(rules);
        bench.act(SignalAction::Record);
        bench.act(set("a", 9));
        bench.act(DebugAction::Step(20));
        bench.act(set("a", 6));
        bench.act(DebugAction::Step(20));
        let whole = "set a 9; tick 20; expect out 9; set a 6; tick 20";
        assert_eq!(script(&bench), whole);
        bench.act(DebugAction::StepBack(25));
        assert_eq!(script(&bench), "set a 9; tick 15");
        bench.act(DebugAction::Latest);
        assert_eq!(script(&bench), whole);

        bench.act(DebugAction::StepBack(30));
        bench.act(SignalAction::Expect);
        bench.act(EditAction::Break(at(0, 0, 1)));
        bench.act(DebugAction::Step(30));
        let (text, report) = replay(&mut bench);
        let end = "\nset a 9\ntick 10\nexpect out 9\n\nbreak 0,0,1\ntick 30\nexpect out 8\n";
        assert!(text.ends_with(end) && text.contains("\nload "), "{text}");
        assert_eq!(report.met(), 2);
    }
}

#[test]
fn only_what_is_asked_for_is_expected_if_the_user_says_so() {
    let mut bench = named_lamps(Rules::Java);
    bench.act(SignalAction::SetExpectsOutputs(false));
    bench.act(SignalAction::Record);
    for value in [1, 2, 3] {
        bench.act(set("a", value));
        bench.act(DebugAction::Step(10));
        if value == 2 {
            bench.act(SignalAction::Expect);
        }
    }
    assert_eq!(replay(&mut bench).1.met(), 1);
}

#[test]
fn a_recording_outlasts_its_circuit_and_is_never_dropped_unasked() {
    for is_reset in [true, false] {
        let mut bench = named_lamps(Rules::Java);
        bench.act(SignalAction::Record);
        bench.act(set("a", 5));
        bench.place(at(9, 0, 0), "red_wool");
        bench.act(DebugAction::Step(10));
        if is_reset {
            bench.act(DebugAction::Reset);
        } else {
            bench.act(FileAction::New(Rules::Bedrock));
            bench.act(FileAction::Answer(Answer::Discard));
        }
        bench.update();
        assert_eq!(stage(&bench), RecorderStage::Stopped);
        bench.act(SignalAction::Record);
        assert_eq!(
            notice(&bench),
            "! Save the last recording first, or discard it"
        );
        bench.act(SignalAction::SaveRecording("adder.schem".into()));
        assert!(notice(&bench).ends_with("should end in .scenario"));
        let end = "set a 5\nplace 9,0,0 red_wool\ntick 10\nexpect out 5\n";
        let (text, _) = replay(&mut bench);
        assert!(text.ends_with(end), "{text}");
    }
}

#[test]
fn a_recording_begins_where_the_user_goes_on_from() {
    let mut bench = named_lamps(Rules::Java);
    bench.act(DebugAction::Step(10));
    bench.act(set("a", 15));
    bench.act(DebugAction::Step(10));
    bench.act(DebugAction::StepBack(15));
    bench.act(SignalAction::Record);
    bench.act(DebugAction::Step(20));
    assert_eq!(
        (script(&bench), value(&bench, "a")),
        ("tick 20".to_owned(), 0)
    );

    bench.act(DebugAction::StepBack(22));
    bench.act(SignalAction::StopRecording);
    assert!(notice(&bench).starts_with("! The recording begins later"));
    bench.act(set("a", 2));
    bench.act(DebugAction::Step(8));
    let (text, _) = replay(&mut bench);
    assert!(
        text.ends_with("\n\nset a 2\ntick 8\nexpect out 2\n"),
        "{text}"
    );
}

#[test]
fn a_command_saves_the_recording_but_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["Old.scenario", "My Run.scenario"].map(|it| folder.path().join(it));
    fs::write(&old, "mine").unwrap();
    let stop = |name| {
        RunCommand(format!(
            "/record STOP {}",
            folder.path().join(name).display()
        ))
    };
    let mut bench = named_lamps(Rules::Java);
    bench.act(SignalAction::Record);
    bench.act(set("a", 9));
    bench.act(DebugAction::Step(20));
    bench.act(stop("Old"));
    assert!(notice(&bench).contains("is there already"));
    assert_eq!(fs::read_to_string(old).unwrap(), "mine");

    bench.act(SignalAction::StopRecording);
    assert_eq!(script(&bench), "set a 9; tick 20; expect out 9");
    bench.act(stop("My Run"));
    while stage(&bench) == RecorderStage::Saving {
        bench.update();
    }
    assert_eq!(Scenario::open(&new).unwrap().run().unwrap().met(), 1);
}

const BLOCKS: [&str; 10] = [
    "air",
    "stone",
    "redstone_wire",
    "redstone_block",
    "repeater[delay=3]",
    "comparator",
    "observer[facing=north]",
    "observer[facing=south]",
    "sticky_piston[facing=east]",
    "hopper",
];

fn act_at_random(bench: &mut Bench, random: &mut Xoshiro256PlusPlus) {
    let mut pos = || at(random.random_range(-2..8), 0, random.random_range(-1..4));
    let (pos, other) = (pos(), pos());
    let ticks = random.random_range(1..7);
    match random.random_range(0..16_usize) {
        0..=2 => bench.act(DebugAction::Step(ticks)),
        3 => bench.act(DebugAction::StepBack(ticks)),
        4 => bench.act(DebugAction::TogglePause),
        5 | 6 => bench.act(set("a", random.random_range(0..16))),
        7 => bench.act(EditAction::Use(pos)),
        8..=10 => bench.place(pos, BLOCKS[random.random_range(0..BLOCKS.len())]),
        11 => bench.act(EditAction::Undo),
        12 => bench.act(EditAction::Redo),
        13 => bench.act(SignalAction::Expect),
        choice => {
            select(bench, pos, other);
            let command = ["//move 1 west", "//stack 1 north"][choice % 2];
            bench.act(SelectionAction::Run(command.parse().unwrap()));
        }
    }
}

#[test]
fn any_session_replays_to_what_the_user_saw() {
    for seed in 0..8 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bench = named_lamps([Rules::Bedrock, Rules::Java][seed as usize % 2]);
        for step in 0..60 {
            if step == 10 {
                bench.act(SignalAction::Record);
            }
            act_at_random(&mut bench, random);
        }
        bench.act(DebugAction::Latest);
        let (text, report) = replay(&mut bench);
        assert!(report.met() > 1, "{text}");
        let (replayed, _) = report.into_circuit();
        let out = signal(&bench, "out");
        assert_eq!(
            out.read(&replayed),
            out.read(bench.get::<Circuit>()),
            "{text}"
        );
    }
}
