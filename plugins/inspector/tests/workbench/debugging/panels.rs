//! The transport, the waveforms and the list of breakpoints, through their widgets.

use bevy_tickwork_inspector::{
    egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role, vec2},
    workbench::{FilePicker, breakpoints_panel, transport_bar, waveforms_panel},
};
use bevy_tickwork_redstone::{DebugAction, EditAction, RedstoneClock, RedstonePace, Rules};
use egui_kittest::{Harness, kittest::Queryable};

use super::{DELAY_LINE, LAMP, LEVER, TORCH};
use crate::app::Bench;

/// Lets the app take in what the panel has asked for, and the panel show it.
fn settle(harness: &mut Harness<Bench>) {
    harness.run();
    harness.state_mut().update();
    harness.run();
}

/// Clicks the widget whose label has `text` in it, and returns the tick that the circuit is then at.
fn press(harness: &mut Harness<Bench>, text: &str) -> u64 {
    let exact = harness.query_by_label(text);
    exact
        .unwrap_or_else(|| harness.get_by_label_contains(text))
        .click();
    settle(harness);
    harness.state().now()
}

fn click_at(harness: &mut Harness<Bench>, pos: Pos2) -> u64 {
    harness.hover_at(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
    }
    settle(harness);
    harness.state().now()
}

/// At tick 60. The lever went on at tick 20, and the lamp at 26.
fn switched_on() -> Bench {
    let mut bench = Bench::debugging(Rules::Java, DELAY_LINE);
    bench.name_cells("lamp", &[LAMP]);
    bench.name_cells("both", &[LEVER, LAMP]);
    bench.act(DebugAction::Step(20));
    bench.act(EditAction::Use(LEVER));
    bench.act(DebugAction::Step(40));
    bench
}

#[test]
fn the_transport_goes_both_ways_and_says_how_far_back_it_is() {
    let mut harness = switched_on().showing(transport_bar);
    let harness = &mut harness;
    assert_eq!(press(harness, "Step"), 61);
    assert!(harness.query_by_label_contains("Latest").is_none());
    assert_eq!(press(harness, "Step back"), 60);
    harness.get_by_label("1 tick back");
    assert_eq!(press(harness, "Run back"), 0);
    harness.get_by_label("61 ticks back");
    assert_eq!(press(harness, "Latest"), 61);
    assert_eq!(press(harness, "Reset"), 0);

    press(harness, "1×");
    press(harness, "100×");
    let pace = harness.state().get::<RedstoneClock>().pace();
    assert_eq!(pace, RedstonePace::Scaled(100.0));
    assert_eq!(press(harness, " Run"), 100);
    assert_eq!(press(harness, "Pause"), 100);
}

#[test]
fn the_waveforms_lead_from_change_to_change_and_show_the_values_there() {
    let mut harness = switched_on().showing(waveforms_panel);
    let harness = &mut harness;
    assert_eq!(press(harness, "Previous change"), 26);
    harness.get_by_label("both = 3");
    assert_eq!(press(harness, "Previous change"), 20);
    harness.get_by_label("both = 1");

    harness.state_mut().act(DebugAction::GoTo(0));
    press(harness, "lamp = 0");
    assert_eq!(press(harness, "Next change"), 26);
    press(harness, "Export VCD");
    assert!(harness.state().world().resource::<FilePicker>().is_open());
}

#[test]
fn a_click_or_a_drag_in_the_waveforms_goes_to_that_tick() {
    let mut harness = switched_on().showing(waveforms_panel);
    let harness = &mut harness;
    let plot = harness.get_by_label("Waveforms").rect().shrink(8.0);
    let middle = plot.center();
    assert_eq!(click_at(harness, middle), 40);
    press(harness, "Zoom in");
    assert_eq!(
        click_at(harness, middle - vec2(plot.width() / 4.0, 0.0)),
        30
    );

    harness.drag_at(middle);
    harness.hover_at(middle + vec2(plot.width() / 8.0, 0.0));
    settle(harness);
    assert_eq!(harness.state().now(), 45);
    harness.drop_at(middle);

    // Among 256 ticks, a click that is over a tick off finds the lamp's change.
    press(harness, "Show all ticks");
    let row = harness.get_by_label_contains("lamp =").rect().center().y;
    let x = plot.left() + plot.width() * 26.0 / 256.0 + 4.0;
    assert_eq!(click_at(harness, Pos2::new(x, row)), 26);
}

#[test]
fn the_last_change_stays_in_view_while_the_circuit_runs_on() {
    let mut harness = switched_on().showing(waveforms_panel);
    let bench = harness.state_mut();
    bench.act(DebugAction::SetSpeed(RedstonePace::Scaled(100.0)));
    bench.act(DebugAction::Run);
    settle(&mut harness);
    assert_eq!(harness.state().now(), 260);
    let middle = harness.get_by_label("Waveforms").rect().center();
    assert_eq!(click_at(&mut harness, middle), 40);
}

#[test]
fn a_breakpoint_is_set_in_the_margin_of_a_waveform() {
    let mut harness = switched_on().showing(waveforms_panel);
    for (label, count) in [
        ("Break when lamp changes", 1),
        ("Remove the breakpoints of lamp", 0),
    ] {
        press(&mut harness, label);
        assert_eq!(harness.state().debugger().breakpoints().len(), count);
    }
}

#[test]
fn the_list_adds_shows_disables_and_removes_breakpoints() {
    let mut bench = Bench::ticking(Rules::Java);
    bench.name_cells("torch", &[TORCH]);
    let mut harness = bench.showing(breakpoints_panel);
    harness.get_by_role(Role::TextInput).focus();
    harness.run();
    harness.get_by_role(Role::TextInput).type_text("1");
    harness.run();
    harness.key_press(Key::Enter);
    settle(&mut harness);
    harness.state_mut().run_until_stopped();
    harness.run();
    harness.get_by_label("hit");

    press(&mut harness, "torch becomes 1");
    assert!(
        harness
            .state()
            .debugger()
            .breakpoints()
            .map(|it| it.1)
            .eq([false])
    );
    press(&mut harness, "Remove the breakpoint");
    press(&mut harness, "Add the breakpoint");
    harness.get_by_label("torch changes");
    assert_eq!(harness.state().debugger().breakpoints().len(), 1);
}
