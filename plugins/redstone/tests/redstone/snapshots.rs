//! The stored form of a circuit.

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{BlockCell, ButtonKind, CircuitSnapshot, Rules, prelude::*};
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{
    board::*,
    soup::{any_soup, cases},
};

const BEDROCK: &str = include_str!("fixtures/bedrock-1.ron");
const JAVA: &str = include_str!("fixtures/java-1.ron");

/// A button is down, a pulse is inside a repeater, a piston is pushing and an edit is waiting.
fn caught_in_the_act(rules: Rules) -> Circuit {
    let (support, kind) = (Facing::Down, ButtonKind::Stone);
    let mut circuit = row(
        rules,
        [Block::Button { support, kind }, piston(true), Block::SOLID],
    );
    add(
        &mut circuit,
        [([0, 0, 1], Block::Dust), ([1, 0, 1], repeater(4))],
    );
    circuit.use_block(at(0));
    while circuit.moving_blocks().next().is_none() {
        circuit.tick();
    }
    circuit.set(BlockPos::new(2, 0, 1), Block::Lamp);
    circuit
}

#[test]
fn version_1_files_resume_in_mid_pulse_and_mid_push() {
    for (rules, text) in BOTH.into_iter().zip([BEDROCK, JAVA]) {
        let mut original = caught_in_the_act(rules);
        let mut restored = Circuit::restore(&CircuitSnapshot::from_text(text).unwrap());
        assert_eq!(restored.moving_blocks().count(), 2);
        while !original.is_settled() {
            assert!(original.cells().eq(restored.cells()), "{original:?}");
            original.tick();
            restored.tick();
        }
        assert_eq!(restored.block(at(2)), Block::SOLID);
    }
}

#[test]
fn a_file_with_any_number_changed_is_refused_or_comes_to_rest() {
    let (mut refused, mut ran) = (0, 0);
    for text in [BEDROCK, JAVA] {
        for (start, _) in text.match_indices(|it: char| it.is_ascii_digit()) {
            let rest = text[start..].trim_start_matches(|it: char| it.is_ascii_digit());
            for number in ["0", "255", "4500000000", "18446744073709551615"] {
                match CircuitSnapshot::from_text(&format!("{}{number}{rest}", &text[..start])) {
                    Err(_) => refused += 1,
                    Ok(snapshot) => {
                        let mut circuit = Circuit::restore(&snapshot);
                        circuit.run(400);
                        assert!(circuit.is_settled(), "{number} at byte {start}");
                        assert_is_not_stuck(&circuit);
                        ran += 1;
                    }
                }
            }
        }
    }
    assert!(refused > 0 && ran > 0);
}

/// What holds for every circuit at rest, however it got there.
#[track_caller]
fn assert_is_not_stuck(circuit: &Circuit) {
    let mut rebuilt = Circuit::new(circuit.rules());
    rebuilt.set_burnout(circuit.burnout());
    rebuilt.paste(circuit.cells());
    rebuilt.run(2);
    for (pos, cell) in circuit.cells() {
        assert!(cell.state.power <= 15, "{cell:?} at {pos}");
        assert_ne!(cell.block, Block::Moving, "{pos} is held for nothing");
    }
    // In Java's machines, any block may be waiting for an update.
    if circuit.stats().plain_blocks > 0 {
        return;
    }
    for (pos, cell) in circuit.cells() {
        if let Block::Button { .. } | Block::Target | Block::Observer { .. } = cell.block {
            assert!(!cell.state.active, "{cell:?} at {pos}");
        }
    }
    // A burnt-out torch is at rest, but lights again in a copy.
    let is_burnt_out = |(pos, cell): (BlockPos, BlockCell)| {
        let is_dark = matches!(cell.block, Block::Torch { .. }) && !cell.state.active;
        is_dark && circuit.targets(pos).iter().any(|link| link.pos == pos)
    };
    // Nor does a copy of the cells have any items.
    let is_filled = |(pos, _)| circuit.inventory(pos).is_some_and(|it| !it.is_empty());
    if !circuit.cells().any(|it| is_burnt_out(it) || is_filled(it)) {
        for (pos, cell) in circuit.cells() {
            assert_eq!(rebuilt.get(pos), cell, "at {pos}");
        }
    }
}

fn restored(text: &str, from: &str, to: &str) -> Circuit {
    assert!(text.contains(from), "{from}");
    Circuit::restore(&CircuitSnapshot::from_text(&text.replace(from, to)).unwrap())
}

#[test]
fn a_late_stroke_ends_in_two_ticks() {
    let mut circuit = restored(BEDROCK, "ends_at: 45", "ends_at: 4500000000");
    circuit.run(2);
    assert_eq!(circuit.block(at(3)), Block::SOLID);
    assert_eq!(circuit.moving_blocks().count(), 0);
}

#[test]
fn cells_that_are_held_for_no_stroke_are_cleared() {
    let strokes = &BEDROCK[BEDROCK.find("strokes:").unwrap()..BEDROCK.find("stirred").unwrap()];
    let mut circuit = restored(BEDROCK, strokes, "strokes: [],");
    assert_eq!([2, 3].map(|x| circuit.block(at(x))), [Block::Air; 2]);
    circuit.run(4);
    assert!(is_active(&circuit, at(1)), "the powered piston extends");
}

#[test]
fn impossible_values_leave_nothing_stuck() {
    for text in [BEDROCK, JAVA] {
        for (from, to) in [
            ("rules: Bedrock", "rules: Java"),
            ("rules: Java", "rules: Bedrock"),
            ("Timer", "High"),
            ("Timer", "Normal"),
            ("ticks: [((x: 0, y: 0", "ticks: [((x: 0, y: 9"),
            ("held_dust: []", "held_dust: [((x: 0, y: 0, z: 1), 9)]"),
            ("due: true", "due: false"),
            ("Inert(Solid)", "Moving"),
            ("Some((block: Lamp", "Some((block: Moving"),
            ("direction: East", "direction: Up"),
            (
                "Button(support: Down, kind: Stone)",
                "Observer(watches: Up)",
            ),
        ] {
            if text.contains(from) {
                let mut circuit = restored(text, from, to);
                circuit.run(400);
                assert!(circuit.is_settled(), "{to}");
                assert_is_not_stuck(&circuit);
            }
        }
    }
}

#[test]
fn a_time_at_which_nothing_could_run_is_refused() {
    let text = BEDROCK.replace("now: 43", "now: 18446744073709551615");
    let message = CircuitSnapshot::from_text(&text).unwrap_err().to_string();
    assert!(message.contains("`now` is beyond"), "{message}");
}

/// Each of these may be replaced by any other in its row.
const SLIPS: &[&[&str]] = &[
    &["true", "false"],
    &["Bedrock", "Java"],
    &["Highest)", "Higher)", "High)", "Normal)", "Timer)"],
    &[
        "output:15",
        "shown:15",
        "samples:15",
        "samples:200",
        "level:15",
        "count:15",
        "count:33",
    ],
    &["power:0", "power:7", "power:15"],
    &["x:0", "x:1", "x:-1"],
    &[
        "block:Dust,",
        "block:Lamp,",
        "block:Moving,",
        "block:Target,",
        "block:CopperBulb,",
    ],
];

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn restoring_changes_nothing(soup in any_soup()) {
        let mut circuit = soup.circuit();
        for steps in soup.steps.chunks(8) {
for step in steps { step.apply(&mut circuit); }
            let snapshot = circuit.snapshot();
            prop_assert_eq!(Circuit::restore(&snapshot).snapshot(), snapshot);
        }
    }

    #[test]
    fn an_edited_file_is_refused_or_is_never_stuck(
        soup in any_soup(),
        slips in vec(any::<[Index; 4]>(), 1..30),
    ) {
        let mut circuit = soup.circuit();
for step in &soup.steps { step.apply(&mut circuit); }
        let mut text = ron::to_string(&circuit.snapshot()).unwrap();
        for [row, from, to, place] in slips {
            let row = *row.get(SLIPS);
            let (from, to) = (*from.get(row), *to.get(row));
            let places: Vec<_> = text.match_indices(from).map(|it| it.0).collect();
            if !places.is_empty() {
                let start = *place.get(&places);
                text.replace_range(start..start + from.len(), to);
            }
        }
        if let Ok(snapshot) = ron::from_str(&text) {
            let mut circuit = Circuit::restore(&snapshot);
            circuit.run(400);
            if circuit.is_settled() {
                assert_is_not_stuck(&circuit);
            }
        }
    }
}
