//! Naming signals in the editor, setting them, and keeping them with the build.

mod panel;
mod recording;

use std::{fs, path::Path};

use bevy::prelude::EntityWorldMut;
use bevy_tickwork_core::{SaveId, SavedGame};
use bevy_tickwork_inspector::workbench::signals_panel;
use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockChange, BlockPos, Circuit, DebugAction, EditAction, EditCommand,
    EditorFile, FileAction, Notice, PasteAir, PastePlace, Radix, RedstoneEditor, Rules,
    SelectionAction, SignText, Signal, SignalAction, SignalNaming, Signals,
};
use egui_kittest::kittest::Queryable;

use crate::app::Bench;

const fn at(x: i32, y: i32, z: i32) -> BlockPos {
    BlockPos::new(x, y, z)
}

fn set(name: &str, value: i128) -> SignalAction {
    let name = name.to_owned();
    SignalAction::Set { name, value }
}

/// Paused, with four levers along the x axis, each with a lamp behind a repeater.
fn four_lamps(rules: Rules) -> Bench {
    let mut bench = Bench::new();
    bench.act(FileAction::New(rules));
    bench.act(DebugAction::Pause);
    for x in [0, 2, 4, 6] {
        for (z, block) in (0..).zip(["lever[face=floor]", "repeater", "redstone_lamp"]) {
            bench.place(at(x, 0, z), block);
        }
    }
    bench
}

/// The same, with the levers as `a` and the lamps as `out`.
fn named_lamps(rules: Rules) -> Bench {
    let mut bench = four_lamps(rules);
    name(&mut bench, "a", at(0, 0, 0), at(6, 0, 0));
    name(&mut bench, "out", at(0, 0, 2), at(6, 0, 2));
    bench
}

fn select(bench: &mut Bench, first: BlockPos, second: BlockPos) {
    bench.act(SelectionAction::SetFirst(first));
    bench.act(SelectionAction::SetSecond(second));
}

fn name(bench: &mut Bench, name: &str, first: BlockPos, second: BlockPos) {
    select(bench, first, second);
    bench.act(SignalAction::Name(name.to_owned()));
}

fn put_sign(bench: &mut Bench, pos: BlockPos, text: &str) {
    let mut catalog = bench.get_mut::<BlockCatalog>();
    let blank = catalog.parse("oak_wall_sign[facing=south]").unwrap();
    let sign = catalog.write_sign(blank, &SignText::new([text]));
    bench.act(EditAction::Apply(vec![BlockChange::cell(pos, sign)]));
}

fn signal<'a>(bench: &'a Bench, name: &str) -> &'a Signal {
    bench.get::<Signals>().get(name).expect(name)
}

fn value(bench: &Bench, name: &str) -> u64 {
    signal(bench, name).read(bench.get::<Circuit>())
}

fn names(bench: &Bench) -> Vec<&str> {
    bench.get::<Signals>().values().map(Signal::name).collect()
}

/// With a `!` before a problem.
fn notice(bench: &Bench) -> String {
    match bench.get::<RedstoneEditor>().notice().unwrap() {
        Notice::Done(text) => text.clone(),
        Notice::Problem(text) => format!("! {text}"),
    }
}

fn is_unsaved(bench: &Bench) -> bool {
    bench.get::<EditorFile>().has_unsaved_edits()
}

#[test]
fn a_selection_is_named_from_its_first_corner_and_set_by_its_levers() {
    for rules in [Rules::Bedrock, Rules::Java] {
        let mut bench = four_lamps(rules);
        name(&mut bench, "a", at(7, 1, 2), at(0, 0, 0));
        let taken = "Named `a`: 4 levers, with the lowest bit at 6,0,0";
        assert_eq!(notice(&bench), taken);
        name(&mut bench, "out", at(0, 0, 1), at(7, 1, 2));

        bench.act(set("A", 3));
        bench.act(DebugAction::Step(10));
        assert_eq!(value(&bench, "out"), 0b1100);
        bench.act(SignalAction::Reverse("out".to_owned()));
        bench.act(set("a", -7));
        bench.act(DebugAction::Step(10));
        assert_eq!(value(&bench, "out"), 9);
    }
}

#[test]
fn what_is_refused_says_why_and_changes_nothing() {
    let mut bench = named_lamps(Rules::Java);
    select(&mut bench, at(0, 5, 0), at(6, 5, 0));
    let before = bench.get::<Signals>().clone();
    let (name, to) = ("a".to_owned(), "OUT".to_owned());
    for (action, cause) in [
        (set("a", 16), "`a` holds 0 to 15, or -8 to -1, not 16"),
        (
            set("out", 1),
            "`out` cannot be set, as its bit 0, at 0,0,2, is not a lever",
        ),
        (set("b", 1), "There is no signal called `b`"),
        (
            SignalAction::Remove("b".to_owned()),
            "There is no signal called `b`",
        ),
        (
            SignalAction::Rename { name, to },
            "There is already a signal called `OUT`",
        ),
        (
            SignalAction::Name("b".to_owned()),
            "There is no component to name there",
        ),
        (SignalAction::NameFromSigns, "No sign with words"),
        (
            SignalAction::NameFromScenario("none.scenario".into()),
            "Cannot read none.scenario",
        ),
        (SignalAction::Expect, "Nothing is being recorded"),
    ] {
        bench.act(action);
        assert!(
            notice(&bench).starts_with(&format!("! {cause}")),
            "{}",
            notice(&bench)
        );
        assert_eq!((bench.get::<Signals>(), value(&bench, "a")), (&before, 0));
    }
}

#[test]
fn what_was_chosen_last_is_named() {
    let mut bench = named_lamps(Rules::Bedrock);
    let id = bench.get::<Signals>().id("a");
    bench.act(EditAction::Pick(at(2, 0, 1)));
    bench.act(SignalAction::Name("größe 2".to_owned()));
    assert_eq!(signal(&bench, "GRÖßE 2").cells(), [at(2, 0, 1)]);
    name(&mut bench, "a", at(0, 0, 0), at(2, 0, 0));
    assert_eq!(signal(&bench, "a").width(), 2);
    assert_eq!(bench.get::<Signals>().id("a"), id);
}

#[test]
fn buses_that_alternate_in_a_row_are_named_together() {
    let mut bench = four_lamps(Rules::Java);
    bench.place(at(9, 0, 0), "stone");
    for refused in ["a, b, c", "a, A", "a,"] {
        name(&mut bench, refused, at(6, 0, 0), at(0, 0, 0));
        assert!(notice(&bench).starts_with('!') && names(&bench).is_empty());
    }
    bench.act(EditAction::Pick(at(9, 0, 0)));
    bench.act(SignalAction::Name("a,b".to_owned()));
    assert_eq!(signal(&bench, "a").cells(), [at(6, 0, 0), at(2, 0, 0)]);
    assert_eq!(signal(&bench, "b").cells(), [at(4, 0, 0), at(0, 0, 0)]);
}

#[test]
fn signs_name_what_has_no_name_yet() {
    let mut bench = four_lamps(Rules::Java);
    for bit in 0..4 {
        put_sign(&mut bench, at(2 * bit, 0, 3), &format!("sum[{bit}]"));
    }
    put_sign(&mut bench, at(0, 1, 0), "Enable");
    select(&mut bench, at(0, 0, 2), at(6, 0, 2));
    assert_eq!(bench.get::<SignalNaming>().suggestion(), Some("sum"));
    bench.act(SignalAction::Name(String::new()));
    let (name, to) = ("sum".to_owned(), "total".to_owned());
    bench.act(SignalAction::Rename { name, to });
    bench.act(SignalAction::NameFromSigns);
    assert_eq!(names(&bench), ["total", "Enable"]);
    assert_eq!(
        notice(&bench),
        "Named 1 signal from signs, besides 1 named already"
    );
}

#[test]
fn like_signs_at_even_steps_are_one_bus() {
    for (places, expected) in [
        (&[0, 2, 4, 6][..], &["b"][..]),
        (&[0, 2, 6], &["b0", "b0 (2)", "b0 (3)"]),
        (&[0, 2], &["b0", "b0 (2)"]),
    ] {
        let mut bench = four_lamps(Rules::Java);
        for &x in places {
            put_sign(&mut bench, at(x, 0, 3), "b0");
        }
        bench.act(SignalAction::NameFromSigns);
        assert_eq!(names(&bench), expected);
        let cells = bench.get::<Signals>().values().flat_map(Signal::cells);
        assert_eq!(cells.map(|pos| pos.x).collect::<Vec<_>>(), places);
    }
}

#[test]
fn the_scenario_beside_a_build_is_offered_and_brings_its_probes() {
    let folder = tempfile::tempdir().unwrap();
    let [build, scenario] = ["lamps.schem", "lamps.scenario"].map(|it| folder.path().join(it));
    let mut bench = four_lamps(Rules::Java);
    bench.file_action(FileAction::SaveAs(build.clone()));
    let text = "load lamps.schem at 0,5,0\nplace 9,5,0 redstone_lamp\nport a 0,5,0\nport b 9,5,0";
    fs::write(&scenario, text).unwrap();
    bench.file_action(FileAction::Open(build));
    assert_eq!(bench.get::<SignalNaming>().scenario(), Some(&*scenario));

    bench.act(SignalAction::NameFromScenario(scenario));
    assert_eq!(signal(&bench, "a").cells(), [at(0, 0, 0)]);
    assert_eq!(bench.get::<Circuit>().block(at(9, 0, 0)), Block::Lamp);
    bench.act(EditAction::Undo);
    assert_eq!(bench.get::<Circuit>().block(at(9, 0, 0)), Block::Air);
}

#[test]
fn names_are_saved_with_the_build_and_are_unsaved_work_until_then() {
    for (rules, file) in [
        (Rules::Bedrock, "a.mcstructure"),
        (Rules::Java, "a.schem"),
        (Rules::Java, "a.litematic"),
        (Rules::Java, "a.nbt"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(file);
        let mut bench = named_lamps(rules);
        bench.file_action(FileAction::SaveAs(path.clone()));
        bench.file_action(FileAction::New(rules));
        assert!(names(&bench).is_empty());
        bench.file_action(FileAction::Open(path));
        assert_eq!(
            (names(&bench), is_unsaved(&bench)),
            (vec!["a", "out"], false)
        );

        let (name, radix) = ("out".to_owned(), Radix::Hex);
        bench.act(SignalAction::SetRadix { name, radix });
        assert!(is_unsaved(&bench));
        bench.place(at(-3, -2, -1), "stone");
        bench.file_action(FileAction::Save);
        assert!(!is_unsaved(&bench));
        bench.file_action(FileAction::Revert);
        let out = signal(&bench, "out");
        assert_eq!(
            (out.cells()[0], out.radix()),
            (at(3, 2, 3), radix),
            "{file}"
        );
        assert_eq!(bench.get::<Circuit>().block(out.cells()[0]), Block::Lamp);
    }
}

#[test]
fn a_demo_is_worked_by_the_names_in_its_scenario() {
    let demos = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/circuits");
    let mut bench = Bench::new();
    bench.file_action(FileAction::Open(demos.join("adder.mcstructure")));
    let scenario = bench.get::<SignalNaming>().scenario().unwrap().to_owned();
    bench.act(SignalAction::NameFromScenario(scenario));
    bench.act(set("a", 9));
    bench.act(set("b", 7));
    bench.act(DebugAction::Step(100));
    assert_eq!(value(&bench, "sum"), 16);
}

#[test]
fn going_back_leaves_names_alone() {
    let mut bench = four_lamps(Rules::Java);
    bench.act(DebugAction::Step(10));
    name(&mut bench, "a", at(0, 0, 0), at(6, 0, 0));
    bench.act(DebugAction::Step(10));
    bench.act(DebugAction::GoTo(0));
    assert_eq!(
        (bench.get::<Circuit>().now(), names(&bench)),
        (0, vec!["a"])
    );
}

#[test]
fn names_go_with_their_blocks_and_come_back_with_undo() {
    let mut bench = named_lamps(Rules::Java);
    let before = bench.get::<Signals>().clone();
    select(&mut bench, at(0, 0, 0), at(6, 0, 0));
    bench.act(SelectionAction::Run("//move 2 south".parse().unwrap()));
    assert_eq!(signal(&bench, "a").cells(), signal(&bench, "out").cells());
    bench.act(EditAction::Undo);
    assert_eq!(*bench.get::<Signals>(), before);

    bench.act(set("a", 1));
    select(&mut bench, at(0, 0, 0), at(6, 0, 2));
    bench.act(SelectionAction::Rotate(1));
    bench.act(DebugAction::Step(10));
    assert_ne!(*bench.get::<Signals>(), before);
    assert_eq!((value(&bench, "a"), value(&bench, "out")), (1, 1));
}

fn run(bench: &mut Bench, command: &str) {
    bench.act(SelectionAction::Run(command.parse().unwrap()));
}

#[test]
fn undoing_a_move_onto_a_part_of_a_bus_leaves_it_as_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = named_lamps(Rules::Java);
    bench.act(DebugAction::Step(10));
    bench.file_action(FileAction::SaveAs(folder.path().join("a.schem")));
    let before = bench.get::<Signals>().clone();
    select(&mut bench, at(0, 0, 0), at(1, 0, 0));
    run(&mut bench, "//move 3 east");
    for _ in 0..2 {
        assert_eq!(
            signal(&bench, "a").cells()[..3],
            [3, 2, 4].map(|x| at(x, 0, 0))
        );
        assert!(is_unsaved(&bench));
        bench.act(EditAction::Undo);
        assert_eq!(
            (bench.get::<Signals>(), is_unsaved(&bench)),
            (&before, false)
        );
        bench.act(EditAction::Redo);
    }
}

#[test]
fn names_go_with_the_first_paste_of_what_was_cut() {
    let mut bench = named_lamps(Rules::Java);
    let paste_at = |bench: &mut Bench, y| {
        let (place, air) = (PastePlace::At(at(0, y, 0)), PasteAir::default());
        bench.act(SelectionAction::Run(EditCommand::Paste {
            place,
            air,
            selects: false,
        }));
        signal(bench, "out").cells()[0].y
    };
    select(&mut bench, at(0, 0, 0), at(6, 0, 2));
    bench.act(SelectionAction::Cut);
    assert_eq!([5, 10].map(|y| paste_at(&mut bench, y)), [5, 5]);
    run(&mut bench, "//undo 2");
    assert_eq!(paste_at(&mut bench, 15), 15);
    // With the cut taken back, it is a copy.
    run(&mut bench, "//undo 2");
    assert_eq!(paste_at(&mut bench, 20), 0);
}

#[test]
fn a_name_that_was_removed_or_used_again_can_be_put_back() {
    let mut bench = named_lamps(Rules::Java);
    let before = bench.get::<Signals>().clone();
    name(&mut bench, "A", at(0, 0, 1), at(2, 0, 1));
    bench.act(SignalAction::Remove("out".to_owned()));
    let mut harness = bench.showing(signals_panel);
    for entry in ["out, 4 bits from 0,0,2", "a, 4 bits from 0,0,0"] {
        for label in ["Put back", entry] {
            harness.get_by_label(label).click();
            harness.run();
        }
    }
    assert_eq!(*harness.state().get::<Signals>(), before);
    let former = harness.state().get::<SignalNaming>().former();
    assert_eq!(former.iter().map(Signal::width).collect::<Vec<_>>(), [2]);
}

#[test]
fn names_go_with_a_circuit_that_is_replaced() {
    let ways: [fn(EntityWorldMut); 3] = [
        |mut editor| _ = editor.insert(Circuit::default()),
        |mut editor| *editor.get_mut().unwrap() = Circuit::default(),
        |mut editor| {
            editor.insert(SaveId::new("bench"));
            let world = editor.into_world_mut();
            SavedGame::capture(world).unwrap().restore(world).unwrap();
        },
    ];
    for replace in ways {
        let mut bench = named_lamps(Rules::Java);
        let editor = bench.editor;
        replace(bench.world_mut().entity_mut(editor));
        bench.update();
        assert!(names(&bench).is_empty());
        assert_eq!(bench.get::<SignalNaming>().former().len(), 2);
    }
}
