//! Typed commands.

use bevy_tickwork_inspector::{
    egui::{Event, Key},
    workbench::{FocusCommandLine, RunCommand, command_line},
};
use bevy_tickwork_redstone::{
    Adjustment, BlockAction, BlockCatalog, BlockPos, Circuit, CircuitView, Debugger, Notice,
    RedstoneEditor, SignText, Signals,
};
use egui_kittest::{Harness, kittest::Queryable};

use crate::app::Bench;

fn run(bench: &mut Bench, commands: &[&str]) {
    for &command in commands {
        bench.act(RunCommand(command.into()));
        let notice = bench.get::<RedstoneEditor>().notice();
        assert!(
            !matches!(notice, Some(Notice::Problem(_))),
            "{command}: {notice:?}"
        );
    }
}

fn read(bench: &Bench, name: &str) -> u64 {
    bench.get::<Signals>().get(name).unwrap().read(bench.get())
}

#[test]
fn a_bus_is_built_named_set_and_stopped_at_by_commands_alone() {
    let mut bench = Bench::new();
    run(
        &mut bench,
        &[
            "/setblock 0 0 0 redstone_lamp",
            "/setblock 0 1 0 lever[face=floor]",
            "//pos1 0 0 0",
            "//pos2 1 1 0",
            "  //STACK 3 east ",
            "//pos2 6 0 0",
            "/name out",
            "//shift 1 up",
            "name in",
            "/tick freeze",
            "/set in = 0b1010",
            "/tick step 4t",
        ],
    );
    assert_eq!((read(&bench, "in"), read(&bench, "out")), (10, 10));

    run(&mut bench, &["/break out 0", "/set in 0", "/tick step 50"]);
    assert!(bench.get::<Debugger>().hit().is_some());
    run(&mut bench, &["/tick back", "/unbreak", "/tp 2.5, 1.9, 0"]);
    assert_eq!(read(&bench, "out"), 10);
    assert_eq!(bench.get::<Debugger>().breakpoints().len(), 0);
    assert_eq!(
        bench.get::<CircuitView>().selected,
        Some(BlockPos::new(2, 1, 0))
    );
}

#[test]
fn a_name_may_have_blanks_and_primes() {
    let mut bench = Bench::new();
    let names = ["q", "q'", "q 1"];
    for (x, name) in names.into_iter().enumerate() {
        let lever = format!("/setblock {x} 0 0 lever[face=floor]");
        run(
            &mut bench,
            &[&lever, &format!("/tp {x} 0 0"), &format!("/name {name}")],
        );
    }
    for (command, wanted) in [
        ("/set q 1 1", [0, 0, 1]),
        ("/set q'=1", [0, 1, 1]),
        ("/set \"q\" 1", [1, 1, 1]),
    ] {
        run(&mut bench, &[command]);
        assert_eq!(names.map(|name| read(&bench, name)), wanted, "{command}");
    }
}

#[test]
fn a_replaced_sign_keeps_its_words() {
    let (mut bench, here) = (Bench::new(), BlockPos::default());
    let words = SignText::new(["carry", "in"]);
    run(&mut bench, &["/setblock 0 0 0 oak_sign", "//pos1 0 0 0"]);
    bench.act(BlockAction::Adjust(here, Adjustment::Sign(words.clone())));
    for command in [
        "//replace oak_sign[rotation=4]",
        "//replace dirt, oak_sign birch_sign",
    ] {
        run(&mut bench, &[command]);
        let cell = bench.get::<Circuit>().get(here);
        assert_eq!(
            bench.get::<BlockCatalog>().sign(cell).as_ref(),
            Some(&words)
        );
    }
    let sign = bench.describe(here);
    assert!(
        sign.starts_with("birch_sign") && sign.contains("rotation=4"),
        "{sign}"
    );
}

#[test]
fn a_wrong_command_says_why() {
    let mut bench = Bench::new();
    run(&mut bench, &["/setblock 0 0 0 stone", "//pos1 0 0 0"]);
    for (command, cause) in [
        ("/setblock 2000 70 2000 stone", "too far"),
        ("//replace dirt stone bricks", "one list"),
        ("//replace stone glass, ice", "one list"),
        ("//set smooth_stone_slab[half=top]", "half"),
        ("/frobnicate", "frobnicate"),
        ("/tp 1 2", "Usage: /tp X Y Z"),
        ("/tp 1 2 nan", "Usage: /tp X Y Z"),
        ("/tick rate 0", "Usage: /tick"),
        ("/reset all", "Usage: /reset"),
        ("/set nobody 1", "nobody"),
        ("/set", "Usage: /set NAME VALUE"),
        ("//set", "Usage: //set BLOCK"),
    ] {
        bench.act(RunCommand(command.into()));
        let notice = bench.get::<RedstoneEditor>().notice();
        let says_why = matches!(notice, Some(Notice::Problem(it)) if it.contains(cause));
        assert!(says_why, "{command}: {notice:?}");
        assert_eq!(bench.get::<Circuit>().len(), 1);
    }
}

#[test]
fn the_line_completes_a_name_and_recalls_a_command() {
    let mut harness = Bench::new().showing(command_line);
    let blocks = |harness: &Harness<Bench>| harness.state().get::<Circuit>().len();
    let type_in = |harness: &mut Harness<Bench>, text: &str, key| {
        harness.event(Event::Text(text.into()));
        harness.run();
        harness.key_press(key);
        harness.run();
    };
    harness.state_mut().act(FocusCommandLine);
    harness.run();
    type_in(&mut harness, "/setb", Key::Tab);
    harness.get_by_label_contains("/setblock [X Y Z] BLOCK");
    type_in(&mut harness, "0 0 0 stone", Key::Enter);
    assert_eq!(blocks(&harness), 1);

    harness.state_mut().act(FocusCommandLine);
    harness.run();
    harness.key_press(Key::ArrowUp);
    harness.run();
    type_in(&mut harness, "_bricks", Key::Enter);
    assert_eq!(
        harness.state().describe(BlockPos::default()),
        "stone_bricks"
    );
}
