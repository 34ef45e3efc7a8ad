//! Single blocks, and undo.

use bevy::prelude::Event;
use bevy_tickwork_inspector::workbench::{hotbar, tool_buttons};
use bevy_tickwork_redstone::{
    Adjustment, BlockAction, BlockCatalog, BlockPos, Circuit, DebugAction, EditAction, Facing,
    FileAction, Inventory, ItemStack, Notice, RedstoneEditor, Rules, SignText,
};
use egui_kittest::kittest::Queryable;

use crate::app::Bench;

const HERE: BlockPos = BlockPos::new(1, 2, 3);

#[test]
fn a_broken_block_comes_back() {
    let mut harness = Bench::new().showing(tool_buttons);
    let bench = harness.state_mut();
    bench.place(HERE, "red_wool");
    bench.act(EditAction::Break(HERE));
    assert_eq!(bench.describe(HERE), "air");
    harness.run();
    harness.get_by_label("Undo (Ctrl+Z)").click();
    harness.run();
    assert_eq!(harness.state().describe(HERE), "red_wool");
}

#[test]
fn dust_follows_an_edit_at_once_while_java_is_paused() {
    let mut bench = Bench::new();
    bench.act(FileAction::New(Rules::Java));
    bench.act(DebugAction::Pause);
    let power = |bench: &Bench| bench.get::<Circuit>().get(HERE).state.power;
    bench.place(HERE, "redstone_wire");
    bench.place(HERE.step(Facing::East), "redstone_torch");
    assert_eq!(power(&bench), 15);
    bench.act(EditAction::Undo);
    assert_eq!(power(&bench), 0);
}

/// Places a block, does something ten ticks later, and goes back to between the two.
fn before(later: impl for<'a> Event<Trigger<'a>: Default>, block: &str) -> Bench {
    let mut bench = Bench::new();
    bench.act(FileAction::New(Rules::Java));
    bench.act(DebugAction::Pause);
    bench.place(HERE, block);
    bench.act(DebugAction::Step(10));
    bench.act(later);
    bench.act(DebugAction::StepBack(5));
    assert_eq!(bench.get::<Circuit>().now(), 5);
    bench
}

fn has_problem(bench: &Bench, words: &str) -> bool {
    let notice = bench.get::<RedstoneEditor>().notice();
    matches!(notice, Some(Notice::Problem(text)) if text.contains(words))
}

#[test]
fn a_line_written_in_the_past_keeps_the_later_ones() {
    let write =
        |lines: [&str; 2]| BlockAction::Adjust(HERE, Adjustment::Sign(SignText::new(lines)));
    for (typed, result) in [(["one", ""], ["one", "two"]), (["", "2"], ["", "two"])] {
        let mut bench = before(write(["", "two"]), "oak_sign");
        bench.act(write(typed));
        let cell = bench.get::<Circuit>().get(HERE);
        assert_eq!(
            bench.get::<BlockCatalog>().sign(cell),
            Some(SignText::new(result))
        );
        assert_eq!(has_problem(&bench, "that line"), typed[0].is_empty());
    }
}

#[test]
fn an_item_added_in_the_past_keeps_the_later_ones() {
    let put = |slot, item| {
        let mut stacks = Inventory::default();
        stacks.set(slot, ItemStack::new(item, 3));
        BlockAction::Adjust(HERE, Adjustment::Stacks(stacks))
    };
    for (slot, result) in [(1, [Some("sand"), Some("egg")]), (0, [Some("sand"), None])] {
        let mut bench = before(put(0, "sand"), "chest");
        bench.act(put(slot, "egg"));
        let stacks = bench.get::<Circuit>().inventory(HERE).unwrap();
        assert_eq!([0, 1].map(|it| stacks.get(it).map(ItemStack::name)), result);
        assert_eq!(has_problem(&bench, "that slot"), slot == 0);
    }
}

#[test]
fn a_block_turned_in_the_past_keeps_its_later_setting() {
    let mut bench = before(EditAction::Use(HERE), "repeater[facing=north]");
    bench.act(EditAction::Turn(HERE));
    let block = bench.describe(HERE);
    assert!(
        block.contains("delay=2") && !block.contains("north"),
        "{block}"
    );
}

#[test]
fn using_a_block_that_a_later_edit_removes_says_so() {
    let mut bench = before(EditAction::Break(HERE), "lever[face=floor]");
    bench.act(EditAction::Use(HERE));
    assert!(has_problem(&bench, "removed that block"));
}

#[test]
fn a_second_egui_context_gets_pictures_of_its_own() {
    let mut bench = Bench::new();
    for _ in 0..2 {
        let mut harness = bench.showing(hotbar);
        harness.run();
        assert!(harness.ctx.tex_manager().read().num_allocated() > 9);
        bench = harness.into_state();
    }
}
