//! Breakpoints, and waveform files.

use std::{fs, time::Duration};

use bevy_tickwork_redstone::{
    Breakpoint, Circuit, DebugAction, EditAction, Notice, RedstonePace, Rules, Signals,
};

use super::{DELAY_LINE, EDITIONS, LAMP, LEVER, TORCH, trace_alone};
use crate::app::Bench;

const PACES: [RedstonePace; 4] = [
    RedstonePace::Scaled(0.5),
    RedstonePace::Scaled(1.0),
    RedstonePace::Scaled(1000.0),
    RedstonePace::FlatOut(Duration::from_millis(8)),
];

/// The ticks at which the torch goes out.
fn falls(bench: &Bench) -> Vec<u64> {
    let trace = trace_alone(bench.get::<Circuit>(), TORCH, 100);
    let falls = trace.changes(0..=100).filter(|&(_, value)| value == 0);
    falls.map(|(tick, _)| tick).collect()
}

#[test]
fn it_stops_at_the_very_tick_at_any_speed_and_goes_on_from_there() {
    for rules in EDITIONS {
        let mut bench = Bench::ticking(rules).at_64_hz();
        let falls = falls(&bench);
        let signal = bench.name_cells("torch", &[TORCH]);
        bench.break_on(" Torch", Some(0));
        for (pace, tick) in PACES.into_iter().zip(&falls) {
            bench.act(DebugAction::SetSpeed(pace));
            bench.run_until_stopped();
            bench.pass_frames(3);
            assert_eq!(bench.now(), *tick, "{rules:?} {pace:?}");
            let (value, message) = (
                Some(0),
                format!("Breakpoint: `torch` became 0 at tick {tick}"),
            );
            assert_eq!(bench.debugger().hit(), Some(Breakpoint { signal, value }));
            assert_eq!(bench.told(), Some(&Notice::Done(message)));
        }
        bench.act(DebugAction::Step(500));
        assert_eq!(bench.now(), falls[4]);
    }
}

#[test]
fn recorded_hits_stop_a_run_in_either_direction_but_no_step_back() {
    let mut bench = Bench::ticking(Rules::Java);
    let falls = falls(&bench);
    bench.name_cells("torch", &[TORCH]);
    bench.act(DebugAction::Step(falls[2] + 1));
    bench.break_on("torch", Some(0));
    for tick in [falls[2], falls[1]] {
        bench.act(DebugAction::RunBack);
        assert_eq!(bench.now(), tick);
        assert!(bench.debugger().hit().is_some());
    }
    bench.act(DebugAction::StepBack(falls[1]));
    assert_eq!((bench.now(), bench.debugger().hit()), (0, None));
    for (pace, tick) in PACES.into_iter().rev().zip(falls) {
        bench.act(DebugAction::SetSpeed(pace));
        bench.run_until_stopped();
        assert_eq!(bench.now(), tick);
        assert!(bench.debugger().hit().is_some());
    }
}

#[test]
fn a_lever_hits_a_breakpoint_only_while_the_circuit_runs() {
    let mut bench = Bench::debugging(Rules::Java, DELAY_LINE);
    bench.name_cells("lever", &[LEVER]);
    bench.break_on("lever", None);
    bench.world_mut().trigger(EditAction::Use(LEVER));
    bench.act(DebugAction::Run);
    bench.pass_frames(4);
    bench.act(EditAction::Use(LEVER));
    assert!(bench.debugger().is_paused());
    assert_eq!(bench.now(), 5);
}

#[test]
fn one_that_is_disabled_or_has_lost_its_signal_stops_nothing() {
    let mut bench = Bench::ticking(Rules::Java);
    let signal = bench.name_cells("torch", &[TORCH]);
    let value = None;
    bench.act(DebugAction::EnableBreakpoint(
        Breakpoint { signal, value },
        false,
    ));
    bench.act(DebugAction::Step(30));
    bench.break_on("torch", Some(1));
    bench.act(DebugAction::Unbreak(Some("TORCH".into())));
    assert_eq!(
        bench.told(),
        Some(&Notice::Done("Removed 2 breakpoints".into()))
    );
    bench.break_on("torch", None);
    bench.get_mut::<Signals>().remove("torch").unwrap();
    bench.act(DebugAction::Step(30));
    assert_eq!((bench.now(), bench.debugger().breakpoints().len()), (60, 0));
}

#[test]
fn a_bad_request_says_why_and_changes_nothing() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.name_cells("torch", &[TORCH]);
    let file = tempfile::NamedTempFile::new().unwrap();
    let break_on = |signal: &str, value| DebugAction::Break {
        signal: signal.into(),
        value: Some(value),
    };
    for (action, cause) in [
        (break_on("lamp", 1), "no signal called `lamp`"),
        (break_on("torch", 2), "holds 0 to 1"),
        (DebugAction::Unbreak(Some("lamp".into())), "no signal"),
        (DebugAction::SetSpeed(RedstonePace::Scaled(0.0)), "above 0"),
        (
            DebugAction::SetSpeed(RedstonePace::Scaled(f32::NAN)),
            "above 0",
        ),
        (
            DebugAction::ExportVcd(file.path().join("a.vcd")),
            "Cannot write",
        ),
    ] {
        bench.act(action);
        let told = bench.told();
        assert!(
            matches!(told, Some(Notice::Problem(it)) if it.contains(cause)),
            "{told:?}"
        );
    }
    bench.act(DebugAction::Run);
    assert_eq!((bench.now(), bench.debugger().breakpoints().len()), (1, 0));
}

#[test]
fn a_waveform_file_has_every_recorded_tick_and_replaces_no_build() {
    let mut bench = Bench::debugging(Rules::Java, DELAY_LINE);
    bench.name_cells("lamp", &[LAMP]);
    bench.name_cells("both", &[LEVER, LAMP]);
    bench.act(DebugAction::Step(2));
    bench.act(EditAction::Use(LEVER));
    bench.act(DebugAction::Step(10));
    bench.act(DebugAction::GoTo(1));

    let folder = tempfile::tempdir().unwrap();
    let build = folder.path().join("line.schem");
    fs::write(&build, "a build").unwrap();
    bench.act(DebugAction::ExportVcd(build.clone()));
    assert_eq!(fs::read_to_string(&build).unwrap(), "a build");
    let text = fs::read_to_string(folder.path().join("line.schem.vcd")).unwrap();
    let (_, values) = text.split_once("$enddefinitions $end\n").unwrap();
    assert_eq!(
        values,
        "#0\n0!\nb00 \"\n#10\nb01 \"\n#40\n1!\nb11 \"\n#60\n"
    );
}
