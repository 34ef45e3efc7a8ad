//! The panel for the picked block.

use bevy_tickwork_inspector::{
    egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role},
    workbench::block_panel,
};
use bevy_tickwork_redstone::{
    Adjustment, Block, BlockAction, BlockCatalog, BlockPos, Circuit, CircuitView, EditAction,
    Facing, Heading, Inventory, ItemStack, Notice, RedstoneEditor, SignText,
};
use egui_kittest::{Harness, kittest::Queryable};

use crate::{
    app::Bench,
    building::{type_at_once, type_keys},
};

const HERE: BlockPos = BlockPos::new(1, 2, 3);

fn picked(block: &str) -> Harness<'static, Bench> {
    let mut bench = Bench::new();
    bench.place(HERE, block);
    bench.act(EditAction::Pick(HERE));
    bench.showing(block_panel)
}

fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(2);
}

fn undo(harness: &mut Harness<Bench>) {
    harness.state_mut().act(EditAction::Undo);
    harness.step();
}

fn sign_at(bench: &Bench, pos: BlockPos) -> SignText {
    let cell = bench.get::<Circuit>().get(pos);
    bench.get::<BlockCatalog>().sign(cell).unwrap()
}

fn stacks(harness: &Harness<Bench>) -> String {
    let circuit = harness.state().get::<Circuit>();
    circuit.inventory(HERE).unwrap().to_string()
}

#[test]
fn each_property_is_one_undo() {
    let mut harness = picked("repeater");
    click(&mut harness, "3");
    click(&mut harness, "east");
    for (output, delay) in [(Heading::West, 3), (Heading::South, 3), (Heading::South, 1)] {
        let block = harness.state().get::<Circuit>().block(HERE);
        assert_eq!(block, Block::Repeater { output, delay });
        undo(&mut harness);
    }
}

#[test]
fn dragging_a_slider_is_one_undo() {
    let mut harness = picked("note_block");
    let track = harness.get_by_role(Role::Slider).rect();
    harness.hover_at(track.center());
    harness.drag_at(track.center());
    for pos in [track.left_center(), track.right_center()] {
        harness.hover_at(pos);
    }
    harness.drop_at(track.right_center());
    harness.run_steps(2);
    for pitch in [24, 0] {
        let block = harness.state().get::<Circuit>().block(HERE);
        assert_eq!(block, Block::NoteBlock { pitch });
        undo(&mut harness);
    }
    assert!(harness.state().get::<Circuit>().is_empty());
}

#[test]
fn both_halves_of_a_door_take_a_property() {
    let mut harness = picked("stone");
    let bench = harness.state_mut();
    bench.hold("iron_door");
    let lower = bench.place_against(HERE, Facing::Up);
    bench.act(EditAction::Pick(lower));
    harness.step();
    click(&mut harness, "right");
    click(&mut harness, "west");
    for (pos, half) in [(lower, "lower"), (lower.step(Facing::Up), "upper")] {
        let state = harness.state().describe(pos);
        let wanted = format!("facing=west,half={half},hinge=right");
        assert!(state.contains(&wanted), "{state}");
    }
}

#[test]
fn a_new_sign_is_typed_on_at_once_and_each_line_is_one_undo() {
    let mut harness = picked("stone");
    harness.state_mut().hold("oak_sign");
    // As in a window, the frame that places it has the end of a click outside the panel.
    let outside = Pos2::new(700.0, 500.0);
    harness.drag_at(outside);
    harness.step();
    let sign = harness.state_mut().place_against(HERE, Facing::East);
    harness.event(Event::PointerButton {
        pos: outside,
        button: PointerButton::Primary,
        pressed: false,
        modifiers: Modifiers::NONE,
    });
    harness.run_steps(2);
    type_keys(&mut harness, "a \"0\"\né");
    // The second line was never confirmed.
    harness.state_mut().act(EditAction::Pick(HERE));
    harness.step();
    for lines in [["a \"0\"", "é"], ["a \"0\"", ""], ["", ""]] {
        assert_eq!(sign_at(harness.state(), sign), SignText::new(lines));
        undo(&mut harness);
    }
}

#[test]
fn several_lines_of_a_sign_may_come_in_one_frame() {
    let mut harness = picked("stone");
    harness.state_mut().hold("oak_sign");
    let sign = harness.state_mut().place_against(HERE, Facing::Up);
    type_at_once(&mut harness, "carry\n\nin");
    let wanted = SignText::new(["carry", "", "in"]);
    assert_eq!(sign_at(harness.state(), sign), wanted);
}

#[test]
fn an_amendment_never_joins_another_edit() {
    let mut bench = Bench::new();
    let write = |words: &str| Adjustment::Sign(SignText::new([words]));
    bench.place(HERE, "oak_sign");
    bench.act(BlockAction::Adjust(HERE, write("a")));
    bench.place(BlockPos::default(), "stone");
    bench.act(BlockAction::Amend(HERE, write("ab")));
    bench.act(BlockAction::Amend(HERE, write("abc")));
    bench.act(EditAction::Undo);
    assert_eq!(sign_at(&bench, HERE), SignText::new(["a"]));
    assert_eq!(bench.describe(BlockPos::default()), "stone");
    bench.act(EditAction::Redo);
    assert_eq!(sign_at(&bench, HERE), SignText::new(["abc"]));
}

#[test]
fn a_slot_gets_an_item_a_count_and_a_name() {
    let mut harness = picked("hopper");
    click(&mut harness, "Slot 2: empty");
    click(&mut harness, "Search items");
    type_keys(&mut harness, "pearl\n");
    click(&mut harness, "Count");
    type_keys(&mut harness, "99\n");
    click(&mut harness, "Custom name");
    type_keys(&mut harness, "key");
    assert_eq!(stacks(&harness), "2=ender_pearl\"key\"*16");
    for _ in 0..3 {
        harness.key_press(Key::Backspace);
    }
    harness.step();
    assert_eq!(stacks(&harness), "2=ender_pearl*16");

    harness.get_by_label("Slot 4: empty").click_secondary();
    harness.run_steps(2);
    click(&mut harness, "Empty slot");
    for wanted in [
        "4=ender_pearl*16",
        "2=ender_pearl*16 4=ender_pearl*16",
        "2=ender_pearl*16",
        "2=ender_pearl*16",
        "2=ender_pearl*1",
        "nothing",
    ] {
        assert_eq!(stacks(&harness), wanted);
        undo(&mut harness);
    }
}

#[test]
fn a_container_is_filled_to_a_strength_and_cleared() {
    let mut harness = picked("barrel");
    click(&mut harness, "Fill to signal strength 2");
    assert_eq!(stacks(&harness), "0=redstone*64 1=redstone*60");
    harness.get_by_label("A comparator reads 2.");
    click(&mut harness, "Clear");
    assert_eq!(stacks(&harness), "nothing");

    let mut harness = picked("crafter");
    click(&mut harness, "Disabled");
    assert_eq!(stacks(&harness), "0=disabled");
}

#[test]
fn what_a_block_cannot_take_is_refused_with_the_cause() {
    let mut bench = Bench::new();
    bench.place(HERE, "hopper");
    let sixth = Inventory::from_iter([(5, ItemStack::new("egg", 1))]);
    for (adjustment, cause) in [
        (Adjustment::Stacks(sixth), "5 slots"),
        (Adjustment::Level(16), "strength 16"),
        (Adjustment::Sign(SignText::default()), "not a sign"),
        (Adjustment::Property("facing", "up".into()), "one of down"),
    ] {
        bench.act(BlockAction::Adjust(HERE, adjustment));
        let notice = bench.get::<RedstoneEditor>().notice();
        let is_told = matches!(notice, Some(Notice::Problem(it)) if it.contains(cause));
        assert!(is_told, "{notice:?}");
    }
    bench.act(EditAction::Undo);
    assert!(bench.get::<Circuit>().is_empty());
}

#[test]
fn a_click_on_a_feed_picks_its_other_end() {
    let mut harness = picked("lever[face=floor]");
    let at = |x| BlockPos::new(x, 2, 3);
    for x in [2, 3] {
        harness.state_mut().place(at(x), "redstone_wire");
    }
    let bench = harness.state_mut();
    bench.place(at(4), "repeater[facing=west,delay=3]");
    harness.step();
    for (label, pos) in [("Repeater", at(4)), ("Lever", HERE)] {
        click(&mut harness, &format!("{label}  {pos}: loss 1, 6 gt"));
        assert_eq!(harness.state().get::<CircuitView>().selected, Some(pos));
    }
}
