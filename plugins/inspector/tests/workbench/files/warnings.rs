//! The list of warnings follows the circuit, and leads to each block.

use bevy_tickwork_inspector::workbench::warnings_panel;
use bevy_tickwork_redstone::{
    Answer, Circuit, CircuitView, DebugAction, EditAction, EditorWarnings, FileAction, Rules,
};
use egui_kittest::kittest::Queryable;

use super::spot;
use crate::app::Bench;

fn counts(bench: &mut Bench) -> Vec<String> {
    bench.update();
    bench.idle(1);
    let warnings = bench.get::<EditorWarnings>().iter();
    let count = warnings.map(|(it, _)| format!("{} {}", it.count(), it.subject()));
    count.collect()
}

#[test]
fn they_follow_edits_and_end_with_the_build() {
    for rules in [Rules::Java, Rules::Bedrock] {
        let mut bench = Bench::new();
        bench.file_action(FileAction::New(rules));
        for (x, block) in [(0, "tnt"), (40, "tnt"), (-40, "water"), (5, "stone")] {
            bench.place(spot(x), block);
        }
        assert_eq!(counts(&mut bench), ["2 tnt", "1 water"]);
        bench.act(EditAction::Break(spot(0)));
        assert_eq!(counts(&mut bench), ["1 tnt", "1 water"]);
        bench.act(EditAction::Undo);
        assert_eq!(counts(&mut bench), ["2 tnt", "1 water"]);

        bench.file_action(FileAction::New(rules));
        bench.answer_file(Answer::Discard);
        assert_eq!(counts(&mut bench), [""; 0]);
    }
}

#[test]
fn a_push_is_a_warning_only_if_it_never_ends() {
    let mut bench = Bench::new();
    bench.file_action(FileAction::New(Rules::Java));
    bench.act(DebugAction::Pause);
    for (x, block) in [
        (2, "stone"),
        (1, "piston[facing=east]"),
        (0, "redstone_block"),
    ] {
        bench.place(spot(x), block);
    }
    bench.act(DebugAction::Step(1));
    assert_ne!(bench.get::<Circuit>().moving_blocks().count(), 0);
    assert_eq!(counts(&mut bench), [""; 0]);
    bench.place(spot(9), "moving_piston");
    assert_eq!(counts(&mut bench), ["1 moving_piston"]);
}

#[test]
fn a_click_picks_each_block_in_turn() {
    let mut bench = Bench::new();
    for x in [0, 20, 40] {
        bench.place(spot(x), "tnt");
    }
    bench.idle(1);
    let mut panel = bench.showing(warnings_panel);
    let (next, previous) = ("Next tnt", "Previous tnt");
    for (button, x) in [
        ("tnt", 0),
        (next, 20),
        (next, 40),
        (next, 0),
        (previous, 40),
    ] {
        panel.get_by_label(button).click();
        panel.run();
        assert_eq!(panel.state().get::<CircuitView>().selected, Some(spot(x)));
    }
    panel.get_by_label("3 of 3");
}
