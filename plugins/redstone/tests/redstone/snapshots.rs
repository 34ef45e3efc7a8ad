//! The stored form of a circuit.

use bevy_tickwork_core::SaveFile;
use bevy_tickwork_redstone::{ButtonKind, CircuitSnapshot, Rules, prelude::*};

use crate::board::*;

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
fn a_file_with_any_number_changed_is_refused_or_runs() {
    let (mut refused, mut ran) = (0, 0);
    for text in [BEDROCK, JAVA] {
        for (start, _) in text.match_indices(|it: char| it.is_ascii_digit()) {
            let rest = text[start..].trim_start_matches(|it: char| it.is_ascii_digit());
            for number in ["0", "255", "18446744073709551615"] {
                match CircuitSnapshot::from_text(&format!("{}{number}{rest}", &text[..start])) {
                    Err(_) => refused += 1,
                    Ok(snapshot) => {
                        let mut circuit = Circuit::restore(&snapshot);
                        circuit.run(40);
                        assert!(circuit.cells().all(|(_, cell)| cell.state.power <= 15));
                        ran += 1;
                    }
                }
            }
        }
    }
    assert!(refused > 0 && ran > 0);
}
