//! Single blocks, and undo.

use bevy_tickwork_inspector::workbench::tool_buttons;
use bevy_tickwork_redstone::{
    BlockPos, Circuit, DebugAction, EditAction, Facing, FileAction, Rules,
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
