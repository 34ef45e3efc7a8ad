//! The hotbar, the palette and placing.

use bevy_tickwork_inspector::{
    egui::{Event, Key, Modifiers},
    workbench::{FocusPalette, hotbar, palette_panel},
};
use bevy_tickwork_redstone::{
    Adjustment, Block, BlockAction, BlockCatalog, BlockHit, BlockPos, CameraAction, Circuit,
    CircuitView, EditAction, EditorHand, Facing, HandAction, Heading, Notice, RedstoneEditor,
    Rules, SignText, Tool,
};
use egui_kittest::{Harness, kittest::Queryable};

use crate::app::Bench;

const HERE: BlockPos = BlockPos::new(1, 2, 3);

impl Bench {
    pub fn hold(&mut self, block: &str) {
        self.act(HandAction::Hold(block.parse().unwrap()));
    }

    /// Returns the cell on that side.
    pub fn place_against(&mut self, pos: BlockPos, side: Facing) -> BlockPos {
        self.act(HandAction::Place(BlockHit::new(pos, side)));
        pos.step(side)
    }

    fn held_label(&self) -> Option<String> {
        let is_building = self.get::<RedstoneEditor>().tool() == Tool::Build;
        is_building.then(|| self.get::<EditorHand>().block().label())
    }
}

/// Types into the field that has the keyboard, a frame to a key.
pub fn type_keys(harness: &mut Harness<Bench>, text: &str) {
    for key in text.chars() {
        match key {
            '\n' => harness.key_press(Key::Enter),
            _ => harness.event(Event::Text(key.into())),
        }
        harness.step();
    }
    harness.step();
}

/// Types as [`type_keys`] does, but all within the next frame.
pub fn type_at_once(harness: &mut Harness<Bench>, text: &str) {
    let enter = [true, false].map(|pressed| Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    for key in text.chars() {
        let events = &mut harness.input_mut().events;
        match key {
            '\n' => events.extend(enter.clone()),
            _ => events.push(Event::Text(key.into())),
        }
    }
    harness.step();
}

#[test]
fn a_whole_search_may_come_in_one_frame() {
    let mut harness = Bench::new().showing(palette_panel);
    harness.state_mut().act(FocusPalette);
    type_at_once(&mut harness, "lamp\n");
    assert_eq!(harness.state().held_label().unwrap(), "Redstone lamp");
}

#[test]
fn a_search_fills_the_selected_slot_and_a_swatch_dyes_it() {
    let mut harness = Bench::new().showing(palette_panel);
    harness.state_mut().act(HandAction::Select(8));
    for (typed, wanted) in [
        ("rep[delay=3]\n", "Repeater, delay 3"),
        ("Wool GREY\n", "Gray wool"),
        ("xyzzy\n", "Gray wool"),
    ] {
        harness.state_mut().act(FocusPalette);
        harness.step();
        type_keys(&mut harness, typed);
        assert_eq!(harness.state().held_label().unwrap(), wanted);
    }
    harness.get_by_label("No block has such a name.");
    harness.get_by_label("Dye light blue").click();
    harness.step();
    let slots = harness.state().get::<EditorHand>().slots();
    let names = [0, 8].map(|slot| slots[slot].name());
    assert_eq!(names, ["white_concrete", "light_blue_wool"]);
}

#[test]
fn a_click_holds_a_block_and_the_palette_comes_to_rest() {
    let mut harness = Bench::new().showing(palette_panel);
    harness.run_steps(20);
    harness.get_by_label("Lime concrete").click();
    harness.run();
    assert_eq!(harness.state().held_label().unwrap(), "Lime concrete");
}

#[test]
fn the_hotbar_takes_up_a_block_and_puts_it_down() {
    let mut harness = Bench::new().showing(hotbar);
    for wanted in [Some("Repeater"), None] {
        harness.get_by_label("4: Repeater").click();
        harness.step();
        assert_eq!(harness.state().held_label().as_deref(), wanted);
    }
}

#[test]
fn a_taken_block_is_found_in_the_hotbar_or_put_there_and_outlasts_the_build() {
    let mut bench = Bench::new();
    let (sign, barrel) = (HERE.step(Facing::East), HERE.step(Facing::West));
    bench.place(HERE, "repeater[facing=east]");
    bench.place(sign, "birch_wall_sign");
    bench.place(barrel, "barrel");
    let text = SignText::new(["carry"]);
    bench.act(BlockAction::Adjust(sign, Adjustment::Sign(text.clone())));
    bench.act(BlockAction::Adjust(barrel, Adjustment::Level(7)));
    bench.act(HandAction::Take(HERE));
    assert_eq!(bench.get::<EditorHand>().selected(), 3);
    for (slot, pos) in [(0, sign), (1, barrel)] {
        bench.act(HandAction::Select(slot));
        bench.act(HandAction::Take(pos));
    }

    let (editor, other) = (
        bench.editor,
        (Circuit::new(Rules::Java), BlockCatalog::default()),
    );
    bench.world_mut().entity_mut(editor).insert(other);
    bench.act(HandAction::Select(1));
    let barrel = bench.place_against(HERE, Facing::Up);
    bench.act(HandAction::Select(0));
    let sign = bench.place_against(barrel, Facing::Up);
    let circuit = bench.get::<Circuit>();
    assert_eq!(circuit.container_level(barrel), Some(7));
    assert_eq!(
        bench.get::<BlockCatalog>().sign(circuit.get(sign)),
        Some(text)
    );
}

#[test]
fn a_repeater_points_where_the_camera_looks_and_turns_from_there() {
    let mut bench = Bench::new();
    bench.act(CameraAction::Face(Facing::East));
    for _ in 0..40 {
        bench.update();
    }
    bench.hold("repeater");
    for output in [Heading::East, Heading::South] {
        let pos = bench.place_against(HERE, Facing::Up);
        let wanted = Block::Repeater { output, delay: 1 };
        assert_eq!(bench.get::<Circuit>().block(pos), wanted);
        bench.act(EditAction::Undo);
        bench.act(HandAction::Turn);
    }
}

#[test]
fn dust_floats_but_is_refused_on_what_cannot_hold_it() {
    let mut bench = Bench::new();
    bench.hold("redstone_wire");
    let dust = bench.place_against(HERE, Facing::Up);
    bench.place_against(dust, Facing::Up);
    assert_eq!(bench.get::<Circuit>().len(), 1);
    let notice = bench.get::<RedstoneEditor>().notice();
    assert!(matches!(notice, Some(Notice::Problem(_))), "{notice:?}");
}

#[test]
fn slabs_double_and_stairs_turn() {
    let mut bench = Bench::new();
    bench.hold("oak_slab");
    let slab = bench.place_against(HERE, Facing::Up);
    bench.place_against(slab, Facing::Up);
    assert_eq!(bench.describe(slab), "oak_slab[type=double]");
    assert_eq!(bench.get::<Circuit>().len(), 1);

    bench.place(HERE, "oak_stairs[facing=west]");
    bench.act(EditAction::Turn(HERE));
    assert_eq!(bench.describe(HERE), "oak_stairs[facing=north]");
}

#[test]
fn a_sign_against_a_wall_hangs_there_and_is_picked() {
    let mut bench = Bench::new();
    bench.place(HERE, "stone");
    bench.hold("oak_sign");
    let sign = bench.place_against(HERE, Facing::South);
    assert_eq!(bench.describe(sign), "oak_wall_sign[facing=south]");
    assert_eq!(bench.get::<CircuitView>().selected, Some(sign));
}
