//! Single blocks, and undo.

use bevy_tickwork_inspector::workbench::edit_menu;
use bevy_tickwork_redstone::{BlockPos, EditAction};

use crate::app::Bench;

const HERE: BlockPos = BlockPos::new(1, 2, 3);

#[test]
fn a_broken_block_comes_back() {
    let mut harness = Bench::new().showing(edit_menu);
    let bench = harness.state_mut();
    bench.place(HERE, "red_wool");
    bench.act(EditAction::Break(HERE));
    assert_eq!(bench.describe(HERE), "air");
    bench.act(EditAction::Undo);
    assert_eq!(bench.describe(HERE), "red_wool");
}
