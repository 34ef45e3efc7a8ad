//! The panel of signals, through its widgets.

use bevy_tickwork_inspector::{
    egui::{Event, Key},
    workbench::{FilePicker, signals_panel},
};
use bevy_tickwork_redstone::{DebugAction, EditAction, Recorder, RecorderStage, Rules};
use egui_kittest::{Harness, kittest::Queryable};

use super::{at, four_lamps, named_lamps, names, notice, put_sign, select, signal, value};
use crate::app::Bench;

/// Labels are matched by their ends, as some begin with an icon.
fn click(harness: &mut Harness<Bench>, label: &str) {
    let is_it = |own: String| own.ends_with(label);
    harness
        .get_by(|node| node.label().is_some_and(is_it))
        .click();
    harness.run();
    harness.state_mut().update();
    harness.run();
}

/// Into the field that has the focus.
fn enter(harness: &mut Harness<Bench>, text: &str) {
    harness.event(Event::Text(text.to_owned()));
    harness.run();
    harness.key_press(Key::Enter);
    harness.run();
}

#[test]
fn a_name_is_typed_or_taken_from_a_sign() {
    let mut bench = four_lamps(Rules::Java);
    put_sign(&mut bench, at(0, 0, 3), "out 0");
    select(&mut bench, at(0, 0, 0), at(6, 0, 0));
    let mut harness = bench.showing(signals_panel);
    harness.get_by_label("4 levers, the lowest bit at 0,0,0");
    click(&mut harness, "New name");
    enter(&mut harness, "in put");
    select(harness.state_mut(), at(0, 0, 2), at(6, 0, 2));
    harness.run();
    click(&mut harness, " Name");
    assert_eq!(names(harness.state()), ["in put", "out"]);
}

#[test]
fn an_input_is_set_by_its_field_and_its_bits() {
    let mut harness = named_lamps(Rules::Bedrock).showing(signals_panel);
    click(&mut harness, "Show a in hex");
    for (text, wanted) in [("c", 12), ("g", 12), ("0b101", 5)] {
        click(&mut harness, "Value of a");
        enter(&mut harness, text);
        assert_eq!(value(harness.state(), "a"), wanted);
        let is_refused = notice(harness.state()) == "! Cannot set `a`: `g` is not a hex number";
        assert_eq!(is_refused, text == "g");
    }
    click(&mut harness, "Bit 3 of a");
    click(&mut harness, "Bit 1 of out");
    harness.state_mut().act(DebugAction::Step(10));
    harness.run();
    harness.get_by_label("out reads 13");

    harness.state_mut().act(EditAction::Break(at(4, 0, 2)));
    harness.run();
    harness.get_by_label("The component at 4,0,2 is gone");
}

#[test]
fn a_signal_is_renamed_reversed_and_removed_from_its_menu() {
    let mut harness = named_lamps(Rules::Java).showing(signals_panel);
    for label in [
        "More for a",
        "Remove the name",
        "More for out",
        "Reverse the bits",
    ] {
        click(&mut harness, label);
    }
    click(&mut harness, "More for out");
    click(&mut harness, "Rename");
    enter(&mut harness, "sum");
    assert_eq!(names(harness.state()), ["sum"]);
    assert_eq!(signal(harness.state(), "sum").cells()[0], at(6, 0, 2));
}

#[test]
fn the_recorder_shows_its_script_and_asks_where_to_save() {
    let mut harness = named_lamps(Rules::Java).showing(signals_panel);
    for label in [" Record", "Bit 1 of a", " Expect", "Stop and save…"] {
        click(&mut harness, label);
    }
    harness.get_by_label("set a 2");
    harness.get_by_label("expect out 0");
    assert!(harness.state().world().resource::<FilePicker>().is_open());
    let stage = |harness: &Harness<Bench>| harness.state().get::<Recorder>().stage();
    assert_eq!(stage(&harness), RecorderStage::Stopped);
    click(&mut harness, "Discard");
    click(&mut harness, "Throw the recording away");
    assert_eq!(stage(&harness), RecorderStage::Idle);
}
