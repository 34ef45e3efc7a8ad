//! Nothing that the user has built is lost by going back, or by Reset.

use std::path::Path;

use bevy_tickwork_redstone::{
    Answer, Block, BlockChange, BlockPos, Build, Circuit, DebugAction, EditAction, EditorFile,
    FileAction, Inventory, ItemStack, Rules, SignalAction,
};

use super::{DELAY_LINE, EDITIONS, LAMP, LEVER, REPEATER, SPARE, cells};
use crate::app::Bench;

/// At tick 2 of 20, with red wool placed at tick 10.
fn before_the_wool(rules: Rules) -> Bench {
    let mut bench = Bench::ticking(rules);
    bench.act(DebugAction::Step(10));
    bench.place(SPARE, "red_wool");
    bench.act(DebugAction::Step(10));
    bench.act(DebugAction::GoTo(2));
    assert_eq!(bench.describe(SPARE), "air");
    bench
}

fn is_unsaved(bench: &mut Bench) -> bool {
    bench.update();
    bench.get::<EditorFile>().has_unsaved_edits()
}

/// Returns the file's blocks.
fn save(bench: &mut Bench, path: &Path) -> Circuit {
    bench.act(FileAction::SaveAs(path.into()));
    while bench.get::<EditorFile>().is_saving() {
        bench.update();
    }
    Build::open(path).unwrap().to_circuit()
}

#[test]
fn a_save_in_the_past_is_of_the_latest_tick_and_reset_goes_back_to_it() {
    let folder = tempfile::tempdir().unwrap();
    for (rules, name) in EDITIONS.into_iter().zip(["a.litematic", "a.mcstructure"]) {
        let mut bench = before_the_wool(rules);
        let saved = save(&mut bench, &folder.path().join(name));
        assert_eq!(saved.block(SPARE), Block::SOLID);
        assert_eq!((bench.now(), bench.describe(SPARE).as_str()), (2, "air"));
        assert!(!is_unsaved(&mut bench));

        bench.act(DebugAction::Latest);
        assert!(!is_unsaved(&mut bench));
        let as_saved = cells(bench.get());
        bench.act(DebugAction::GoTo(2));
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Reset);
        assert_eq!((bench.now(), cells(bench.get())), (20, as_saved));
        assert!(!is_unsaved(&mut bench));
    }
}

#[test]
fn a_build_opens_paused_with_no_past() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clock.schem");
    let mut bench = before_the_wool(Rules::Java);
    let saved = save(&mut bench, &path);
    bench.name_cells("lamp", &[LAMP]);
    bench.break_on("lamp", None);
    save(&mut bench, &folder.path().join("named.schem"));
    bench.act(DebugAction::Run);
    bench.act(FileAction::Open(path));
    while bench.now() > 0 {
        bench.update();
    }
    bench.pass_frames(3);
    let debugger = bench.debugger();
    assert!(debugger.is_paused());
    assert_eq!((debugger.ticks(), debugger.breakpoints().len()), (0..=0, 0));
    bench.act(DebugAction::Step(9));
    bench.act(DebugAction::Reset);
    assert_eq!(cells(bench.get()), cells(&saved));
}

#[test]
fn running_in_the_past_plays_the_edits_and_then_goes_on() {
    for rules in EDITIONS {
        let mut bench = before_the_wool(rules);
        assert!(is_unsaved(&mut bench));
        bench.act(DebugAction::Run);
        for tick in 3..30 {
            assert_eq!(bench.now(), tick);
            assert_eq!(bench.describe(SPARE) == "red_wool", tick >= 10);
            bench.update();
        }
    }
}

#[test]
fn a_lever_in_the_past_brings_the_later_edits_along_with_their_undo() {
    for rules in EDITIONS {
        let mut bench = before_the_wool(rules);
        bench.act(EditAction::Use(LEVER));
        assert_eq!(bench.debugger().ticks(), 0..=2);
        assert_eq!(bench.describe(SPARE), "red_wool");
        assert!(bench.is_lit(LEVER));
        bench.act(EditAction::Undo);
        assert_eq!(bench.describe(SPARE), "air");
    }
}

#[test]
fn a_block_that_is_placed_over_a_later_one_can_be_undone() {
    let mut bench = before_the_wool(Rules::Java);
    bench.place(SPARE, "blue_wool");
    assert_eq!(bench.describe(SPARE), "blue_wool");
    bench.act(EditAction::Undo);
    assert_eq!(bench.describe(SPARE), "red_wool");
}

#[test]
fn undo_in_the_past_takes_back_the_last_edit_and_redo_has_it() {
    let mut bench = before_the_wool(Rules::Java);
    bench.act(EditAction::Undo);
    assert_eq!(bench.describe(SPARE), "air");
    bench.act(EditAction::Redo);
    assert_eq!(bench.describe(SPARE), "red_wool");
}

#[test]
fn what_does_nothing_keeps_the_later_ticks() {
    for rules in EDITIONS {
        let mut bench = before_the_wool(rules);
        let before = cells(bench.get());
        bench.act(EditAction::Use(LAMP));
        bench.act(EditAction::Redo);
        assert_eq!((bench.now(), bench.debugger().ticks()), (2, 0..=20));
        assert_eq!(cells(bench.get()), before);
    }
}

#[test]
fn an_edit_in_the_frame_of_a_step_back_is_kept() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.act(DebugAction::Step(10));
    bench.world_mut().trigger(DebugAction::StepBack(3));
    bench.place(SPARE, "red_wool");
    assert_eq!(bench.now(), 7);
    assert!(is_unsaved(&mut bench));
    bench.act(DebugAction::Latest);
    assert_eq!(bench.describe(SPARE), "red_wool");
}

#[test]
fn items_are_unsaved_work_after_going_back_and_forth() {
    for rules in EDITIONS {
        let mut bench = Bench::debugging(rules, [(SPARE, "barrel")]);
        let eggs = Inventory::from_iter([(3, ItemStack::new("egg", 5))]);
        bench.act(DebugAction::Step(4));
        bench.act(EditAction::Apply(vec![BlockChange::stacks(
            SPARE,
            eggs.clone(),
        )]));
        for action in [
            DebugAction::StepBack(2),
            DebugAction::Latest,
            DebugAction::Reset,
        ] {
            bench.act(action);
            assert!(is_unsaved(&mut bench));
        }
        assert_eq!(bench.get::<Circuit>().inventory(SPARE), Some(&eggs));
    }
}

#[test]
fn reset_keeps_edits_and_settings_and_their_undo_but_no_lever() {
    for rules in EDITIONS {
        let mut bench = Bench::debugging(rules, DELAY_LINE);
        let as_opened = cells(bench.get());
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Step(10));
        bench.act(EditAction::Use(REPEATER));
        bench.place(SPARE, "red_wool");
        bench.act(DebugAction::StepBack(5));
        bench.act(DebugAction::Run);
        for _ in 0..2 {
            bench.act(DebugAction::Reset);
            assert_eq!((bench.now(), bench.debugger().ticks()), (0, 0..=0));
            assert!(bench.debugger().is_paused());
            assert_eq!(bench.describe(SPARE), "red_wool");
            assert!(bench.describe(REPEATER).contains("delay=4"));
            assert_eq!(
                [LEVER, REPEATER, LAMP].map(|it| bench.is_lit(it)),
                [false; 3]
            );
        }
        bench.act(EditAction::Undo);
        bench.act(EditAction::Undo);
        bench.act(DebugAction::Reset);
        assert_eq!(cells(bench.get()), as_opened);
        assert!(!is_unsaved(&mut bench));
    }
}

#[test]
fn reset_puts_back_what_a_piston_has_moved_and_doubles_nothing() {
    let [piston, start, end] = [1, 2, 3].map(|x| BlockPos::new(x, 0, 6));
    for rules in EDITIONS {
        let blocks = [
            DELAY_LINE[0],
            (piston, "piston[facing=east]"),
            (start, "stone"),
        ];
        let mut bench = Bench::debugging(rules, blocks);
        let as_opened = cells(bench.get());
        bench.act(EditAction::Use(LEVER));
        bench.act(DebugAction::Step(10));
        assert_eq!(bench.describe(end), "stone");
        bench.act(EditAction::Break(end));
        bench.act(EditAction::Undo);
        bench.act(DebugAction::Reset);
        assert_eq!(cells(bench.get()), as_opened);
    }
}

#[test]
fn another_circuit_has_none_of_the_past_or_the_edits() {
    let mut bench = before_the_wool(Rules::Java);
    let mut other = Circuit::new(Rules::Java);
    other.set(LAMP, Block::Lamp);
    *bench.get_mut::<Circuit>() = other.clone();
    bench.update();
    assert_eq!(bench.debugger().ticks(), 0..=0);
    bench.act(DebugAction::Reset);
    assert_eq!(cells(bench.get()), cells(&other));
}

#[test]
fn a_save_that_is_cancelled_leaves_the_reset_point_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken.schem");
    std::fs::write(&path, "precious").unwrap();
    let mut bench = Bench::debugging(Rules::Java, DELAY_LINE);
    bench.act(EditAction::Use(LEVER));
    bench.act(DebugAction::Step(10));
    bench.place(SPARE, "red_wool");
    bench.file_action(FileAction::SaveAs(path));
    bench.answer_file(Answer::Cancel);
    bench.act(DebugAction::Reset);
    assert_eq!((bench.now(), bench.is_lit(LEVER)), (0, false));
    assert_eq!(bench.describe(SPARE), "red_wool");
}

#[test]
fn items_that_have_left_their_container_are_still_unsaved_work() {
    let below = BlockPos::new(9, -1, 9);
    let eggs = |count| Inventory::from_iter([(0, ItemStack::new("egg", count))]);
    for rules in EDITIONS {
        for takes_the_rest in [false, true] {
            let mut bench = Bench::debugging(rules, [(SPARE, "barrel"), (below, "hopper")]);
            assert!(!is_unsaved(&mut bench));
            bench.act(EditAction::Apply(vec![BlockChange::stacks(SPARE, eggs(5))]));
            bench.act(DebugAction::Step(if takes_the_rest { 12 } else { 60 }));
            if takes_the_rest {
                let none = Inventory::default();
                bench.act(EditAction::Apply(vec![BlockChange::stacks(SPARE, none)]));
                bench.act(DebugAction::Step(2));
            }
            bench.act(DebugAction::StepBack(1));
            bench.act(DebugAction::Step(1));
            assert!(bench.get::<Circuit>().inventory(SPARE).unwrap().is_empty());
            assert!(is_unsaved(&mut bench), "{rules:?}");
        }
    }
}

#[test]
fn recording_in_the_past_says_that_the_later_ticks_are_gone() {
    let mut bench = before_the_wool(Rules::Java);
    bench.act(SignalAction::Record);
    assert_eq!(
        bench.told_text(),
        "Recording from tick 2. The later ticks are gone, but none of your edits"
    );
    assert_eq!(bench.debugger().ticks(), 0..=2);
    assert_eq!(bench.describe(SPARE), "red_wool");
}
