//! What holds for any circuit, whatever is done to it while it runs.

use std::collections::BTreeMap;

use bevy_tickwork_redstone::{BlockCell, CircuitSnapshot, Rules, prelude::*};
use proptest::prelude::*;

use crate::{
    naive::Naive,
    soup::{Soup, Step, any_soup, cases, soup},
};

fn cells(circuit: &Circuit) -> BTreeMap<BlockPos, BlockCell> {
    circuit.cells().collect()
}

#[track_caller]
fn assert_holds(circuit: &Circuit, wanted: &BTreeMap<BlockPos, BlockCell>) {
    let found = cells(circuit);
    for pos in found.keys().chain(wanted.keys()) {
        let tick = circuit.now();
        assert_eq!(found.get(pos), wanted.get(pos), "at {pos} in tick {tick}");
    }
}

fn compare_with_naive(soup: &Soup) {
    let mut circuit = soup.circuit();
    let mut naive = Naive::new(soup.burnout, &soup.cells);
    for &step in &soup.steps {
        match step {
            Step::Set(pos, cell) => naive.set(pos, cell),
            Step::Use(pos) => naive.use_block(pos),
            Step::Excite(pos, level) => naive.excite(pos, level),
            Step::Fill(..) => unreachable!("the naive simulator has no items"),
            Step::Run(ticks) => {
                for _ in 0..ticks {
                    circuit.tick();
                    naive.tick();
                    assert_holds(&circuit, &naive.cells());
                }
                continue;
            }
        }
        step.apply(&mut circuit);
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn bedrock_agrees_with_the_naive_simulator(soup in soup(Rules::Bedrock, true)) {
        compare_with_naive(&soup);
    }

    #[test]
    fn an_edited_graph_equals_one_built_from_scratch(soup in any_soup()) {
        let mut edited = soup.circuit();
for step in &soup.steps { step.apply(&mut edited); }
        edited.tick();
        let mut rebuilt = Circuit::new(soup.rules);
        rebuilt.paste(edited.cells());
        rebuilt.apply_edits();
        if edited.stats().plain_blocks + rebuilt.stats().plain_blocks == 0 {
            prop_assert_eq!(edited.stats().edges, rebuilt.stats().edges);
        }
        for (pos, _) in edited.cells() {
            prop_assert_eq!(edited.targets(pos), rebuilt.targets(pos), "from {}", pos);
        }
    }

    #[test]
    fn sources_are_targets_seen_from_the_other_end(soup in any_soup()) {
        let circuit = soup.circuit();
        let (mut forwards, mut backwards) = (Vec::new(), Vec::new());
        for (pos, _) in circuit.cells() {
            forwards.extend(circuit.targets(pos).iter().map(|it| (pos, it.pos, it.side, it.loss)));
            backwards.extend(circuit.sources(pos).iter().map(|it| (it.pos, pos, it.side, it.loss)));
        }
        forwards.sort();
        backwards.sort();
        prop_assert_eq!(forwards, backwards);
    }

    #[test]
    fn many_ticks_at_once_equal_one_at_a_time(soup in any_soup()) {
        let (mut batched, mut single) = (soup.circuit(), soup.circuit());
        for step in soup.steps {
            step.apply(&mut batched);
            match step {
                Step::Run(ticks) => (0..ticks).for_each(|_| single.tick()),
                _ => step.apply(&mut single),
            }
            prop_assert!(batched.drain_events().eq(single.drain_events()));
        }
        prop_assert_eq!(batched.snapshot(), single.snapshot());
    }

    #[test]
    fn a_snapshot_resumes_exactly(soup in any_soup()) {
        let (mut original, mut resumed) = (soup.circuit(), soup.circuit());
        for (index, step) in soup.steps.iter().enumerate() {
            step.apply(&mut original);
            step.apply(&mut resumed);
            assert_holds(&resumed, &cells(&original));
            prop_assert!(original.drain_events().eq(resumed.drain_events()));
            if index % 4 == 0 {
                let text = ron::to_string(&resumed.snapshot()).unwrap();
                resumed = Circuit::restore(&ron::from_str::<CircuitSnapshot>(&text).unwrap());
            }
        }
    }

    #[test]
    fn every_change_is_in_a_chunk_that_is_reported(soup in any_soup()) {
        let (mut circuit, mut drawn) = (soup.circuit(), BTreeMap::new());
        for step in soup.steps {
            step.apply(&mut circuit);
            for chunk in circuit.take_changed_chunks() {
                drawn.retain(|pos: &BlockPos, _| pos.chunk() != chunk);
                drawn.extend(circuit.cells_in(chunk));
            }
            assert_holds(&circuit, &drawn);
        }
        for (pos, cell) in drawn {
            prop_assert_eq!(circuit.get(pos), cell);
        }
    }

    #[test]
    fn a_settled_circuit_stays_as_it_is(soup in any_soup()) {
        let mut circuit = soup.circuit();
        for step in soup.steps {
            step.apply(&mut circuit);
            if circuit.is_settled() {
                let mut later = circuit.clone();
                for _ in 0..4 { later.tick(); }
                assert_holds(&later, &cells(&circuit));
            }
        }
    }
}
