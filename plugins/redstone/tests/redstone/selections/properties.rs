//! Random edits of random heaps.

use bevy_tickwork_redstone::{BlockBox, Rules, prelude::*};
use proptest::{prelude::*, sample::select};

use super::Desk;
use crate::soup::{Soup, any_soup, cases, soup};

const EDITS: &[&str] = &[
    "//move 1 east",
    "//move 2 up -a",
    "//stack 2 north",
    "//stack 1 down",
    "//cut",
    "//set glass",
    "//replace redstone_wire,air redstone_block",
    "//copy; //rotate 90; //paste -o",
    "//copy; //flip; //paste -a 0,-1,0",
];

fn region() -> impl Strategy<Value = BlockBox> {
    let pos = || (-4..4, -2..2, -3..3).prop_map(|(x, y, z)| BlockPos::new(x, y, z));
    (pos(), pos()).prop_map(BlockBox::from)
}

/// The heap after its steps, with a box selected.
fn stirred(soup: &Soup, region: BlockBox) -> Desk {
    let mut desk = Desk::new(soup.rules);
    desk.circuit = soup.circuit();
    for step in &soup.steps {
        step.apply(&mut desk.circuit);
    }
    desk.circuit.apply_edits();
    desk.selection.select(region);
    desk
}

fn edit(desk: &mut Desk, lines: &str) -> bool {
    lines.split(';').all(|line| desk.attempt(line).is_ok())
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn undo_brings_back_every_block_and_item(
        soup in any_soup(),
        region in region(),
        lines in select(EDITS),
    ) {
        let mut desk = stirred(&soup, region);
        let is_still = desk.circuit.moving_blocks().count() + desk.circuit.falling_blocks().count();
        let built = |desk: &Desk| {
            let cells = desk.circuit.cells().map(|(pos, cell)| {
                let items = desk.circuit.inventory(pos).cloned();
                // Power, and so a container's level or a crafter's look, may have changed.
                let name = desk.catalog.describe(cell);
                (pos, name.split('[').next().map(str::to_owned), items)
            });
            cells.collect::<Vec<_>>()
        };
        let before = built(&desk);
        if edit(&mut desk, lines) && is_still == 0 {
            desk.run("//undo");
            prop_assert_eq!(built(&desk), before);
        }
    }

    /// A snapshot holds no edges, so a circuit that is restored from one is wired from scratch.
    #[test]
    fn the_wiring_is_that_of_the_blocks(
        soup in any_soup(),
        region in region(),
        lines in select(EDITS),
    ) {
        let mut desk = stirred(&soup, region);
        for lines in [lines, "//undo"] {
            edit(&mut desk, lines);
            let mut fresh = Circuit::restore(&desk.circuit.snapshot());
            desk.circuit.run(24);
            fresh.run(24);
            prop_assert!(desk.circuit.cells().eq(fresh.cells()));
            let awaited = desk.circuit.moving_blocks().map(|it| it.to).collect::<Vec<_>>();
            let mut held = desk.circuit.cells().filter(|it| it.1.block == Block::Moving);
            prop_assert!(held.all(|(pos, _)| awaited.contains(&pos)));
        }
    }

    #[test]
    fn a_rewind_takes_an_edit_back(
        soup in prop_oneof![any_soup(), soup(Rules::Java, false)],
        region in region(),
        lines in select(EDITS),
    ) {
        let mut desk = stirred(&soup, region);
        let before = desk.circuit.checkpoint();
        edit(&mut desk, lines);
        let after = desk.circuit.checkpoint();
        let restored = Circuit::restore(&desk.circuit.snapshot()).checkpoint();
        prop_assert_eq!(after.checksum(), restored.checksum());
        desk.circuit.rewind(&before);
        prop_assert_eq!(desk.circuit.checkpoint().checksum(), before.checksum());
    }
}
