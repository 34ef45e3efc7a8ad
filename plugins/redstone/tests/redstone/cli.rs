//! `tickwork-redstone`, run as a program.

use std::{fs, process::Command};

use bevy_tickwork_redstone::BuildFormat;
use tempfile::TempDir;

use crate::{
    samples::sample,
    trees::{assert_same, decode, encode},
    writing::build_of,
};

const SCENARIO: &str = "\
load lamp.schem
port switch 0,0,0
port both[2] 0,0,0 2,0,0
tick 2
set switch 1
tick 10
";

fn folder_with_scenarios() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let build = build_of(&[
        "lever[face=floor]",
        "repeater[facing=west]",
        "redstone_lamp",
        "tnt",
    ]);
    build.save(folder.path().join("lamp.schem")).unwrap();
    for (name, last_line) in [
        ("good", "expect both[2] 3"),
        ("bad", "expect switch 0"),
        ("broken", "tock"),
    ] {
        let path = folder.path().join(name).with_extension("scenario");
        fs::write(path, format!("{SCENARIO}{last_line}")).unwrap();
    }
    folder
}

/// The exit code, and all that was printed.
fn run(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_tickwork-redstone"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[test]
fn commands_print_and_exit_as_documented() {
    let folder = folder_with_scenarios();
    for (arguments, code, line) in [
        (
            "info lamp.schem",
            0,
            "size    4x1x1\nrules   Java\ngraph   3 nodes, 2 edges\nblocks  4\n",
        ),
        ("info lamp.schem", 0, "        1  repeater\n"),
        (
            "info lamp.schem",
            0,
            "warning: tnt (1, at 3,0,0): it does not explode\n",
        ),
        (
            "info good.scenario",
            2,
            "error: good.scenario: the file is not a `.mcstructure`",
        ),
        (
            "test good.scenario",
            0,
            "good.scenario: ok, 1 of 1 expectations met\n",
        ),
        ("test --time good.scenario", 0, " ticks=12\n"),
        (
            "test bad.scenario good.scenario",
            1,
            "bad.scenario:7: tick 12: switch: wanted 0, found 1\n",
        ),
        (
            "test broken.scenario bad.scenario",
            2,
            "error: broken.scenario:7: `tock` is not",
        ),
        ("test lamp.schem", 2, "this is a build"),
        (
            "test --vcd bad.scenario good.scenario",
            2,
            "`bad.scenario` is not replaced",
        ),
        (
            "test --save bad.scenario good.scenario",
            2,
            "the name should end in `.mcstructure`",
        ),
        ("test --save after.mcstructure good.scenario", 0, "ok"),
        (
            "info after.mcstructure",
            0,
            "size    4x1x1\nrules   Bedrock\n",
        ),
    ] {
        let (exit, text) = run(&folder, arguments);
        assert!(
            exit == code && text.contains(line),
            "{arguments}: {exit}\n{text}"
        );
    }
}

#[test]
fn convert_goes_by_the_extension_and_prints_what_is_left_out() {
    let folder = folder_with_scenarios();
    let format = BuildFormat::Litematic;
    let path = |name| folder.path().join(name);
    fs::write(path("in.litematic"), encode(&sample(format), format)).unwrap();
    fs::write(path("load.scenario"), "load in.litematic").unwrap();

    assert_eq!(
        run(&folder, "convert in.litematic out.litematic"),
        (0, String::new())
    );
    assert_eq!(
        run(&folder, "test --save saved.litematic load.scenario").0,
        0
    );
    for name in ["out.litematic", "saved.litematic"] {
        assert_same(
            &sample(format),
            &decode(&fs::read(path(name)).unwrap(), format),
            name,
        );
    }

    let ticks = "out.schem: left out: pending tick (2): ";
    for (arguments, code, line) in [
        ("convert in.litematic out.schem", 0, ticks),
        ("test --save out.schem load.scenario", 0, ticks),
        ("convert in.litematic out.txt", 2, "cannot write `out.txt`"),
        ("convert missing.nbt out.schem", 2, "error: missing.nbt: "),
        ("info out.schem", 0, "size    4x1x3"),
    ] {
        let (exit, text) = run(&folder, arguments);
        assert!(
            exit == code && text.contains(line),
            "{arguments}: {exit}\n{text}"
        );
    }
}

#[test]
fn each_port_of_a_waveform_has_a_legal_name_of_its_own() {
    let folder = folder_with_scenarios();
    let ports = ["2nd", "größe", "a-b", "a.b", "a_b", "a_b_2", "$end"];
    let text = ports.map(|name| format!("port {name} 0,0,0\n")).concat() + "tick 1";
    fs::write(folder.path().join("names.scenario"), text).unwrap();
    assert_eq!(run(&folder, "test --vcd out.vcd names.scenario").0, 0);
    let text = fs::read_to_string(folder.path().join("out.vcd")).unwrap();
    let declarations = text.lines().filter(|line| line.starts_with("$var"));
    let names: Vec<_> = declarations
        .filter_map(|line| line.split(' ').nth(4))
        .collect();
    let wanted = [
        "_2nd",
        "gru00F6u00DFe",
        "a_b_3",
        "a_b_4",
        "a_b",
        "a_b_2",
        "_end",
    ];
    assert_eq!(names, wanted);
}

#[test]
fn the_waveform_has_each_port_at_50_ms_a_tick() {
    let folder = folder_with_scenarios();
    assert_eq!(run(&folder, "test --vcd out.vcd bad.scenario").0, 1);
    let text = fs::read_to_string(folder.path().join("out.vcd")).unwrap();
    let wanted = "$timescale 10 ms $end $scope module circuit $end \
        $var wire 1 ! switch $end $var wire 2 \" both_2_ $end $upscope $end $enddefinitions $end \
        #0 0! b00 \" #10 1! b01 \" #20 b11 \" #60";
    let words: Vec<_> = text.split_whitespace().collect();
    assert_eq!(words.join(" "), wanted);
}
