//! Through any edits, a circuit does what it would do if the plain engine ran all of it.

use std::{cell::Cell, collections::BTreeMap};

use bevy_tickwork_redstone::{BlockCell, CircuitEvent, CircuitEventKind, Rules, prelude::*};
use proptest::{prelude::*, test_runner::TestRunner};
use serde::{Deserialize, de::IgnoredAny};

use crate::soup::{Soup, Step, cases, soup};

fn is_machine_part(block: Block) -> bool {
    matches!(
        block,
        Block::Piston { .. }
            | Block::PistonHead { .. }
            | Block::Observer { .. }
            | Block::CopperBulb
            | Block::NoteBlock { .. }
            | Block::Dropper { .. }
            | Block::Crafter { .. }
            | Block::Rail { .. }
    )
}

/// How many parts have ticks waiting. Those of different parts have no order until they are joined.
fn busy_parts(circuit: &Circuit) -> usize {
    #[derive(Deserialize)]
    struct Snapshot {
        graph: Graph,
        #[serde(default)]
        world: World,
    }
    #[derive(Deserialize)]
    struct Graph {
        islands: Vec<Queue>,
    }
    #[derive(Deserialize, Default)]
    struct World {
        agenda: Queue,
    }
    #[derive(Deserialize, Default)]
    struct Queue {
        ticks: Vec<IgnoredAny>,
    }
    let snapshot: Snapshot = ron::from_str(&ron::to_string(&circuit.snapshot()).unwrap()).unwrap();
    let queues = snapshot
        .graph
        .islands
        .iter()
        .chain([&snapshot.world.agenda]);
    queues.filter(|it| !it.ticks.is_empty()).count()
}

/// The same circuit twice: as a user has it, and all in the plain engine.
struct Twins {
    shared: Circuit,
    plain: Circuit,
}

impl Twins {
    fn of(soup: &Soup) -> Self {
        let [shared, plain] = [true, false].map(|uses_graph| {
            let mut circuit = Circuit::new(Rules::Java);
            circuit.set_burnout(soup.burnout);
            circuit.set_uses_graph(uses_graph);
            let logic = soup.cells.iter().filter(|it| !is_machine_part(it.1.block));
            circuit.paste(logic.copied());
            circuit
        });
        let mut twins = Self { shared, plain };
        twins.step(Circuit::apply_edits);
        twins
    }

    #[track_caller]
    fn step(&mut self, step: impl Fn(&mut Circuit)) {
        let [shared, plain] = [&mut self.shared, &mut self.plain].map(|circuit| {
            step(circuit);
            circuit.apply_edits();
            let cells = circuit.cells().map(|(pos, cell)| {
                let shape = cell.block.is_dust().then(|| circuit.dust_shape(pos));
                (pos, (cell, shape))
            });
            (cells.collect::<BTreeMap<_, _>>(), events(circuit))
        });
        for pos in shared.0.keys().chain(plain.0.keys()) {
            let tick = self.shared.now();
            assert_eq!(
                shared.0.get(pos),
                plain.0.get(pos),
                "at {pos} in tick {tick}"
            );
        }
        assert_eq!(shared.1, plain.1);
        assert_eq!(self.plain.stats().nodes, 0);
    }

    /// For a step that may join parts. If several are busy, the order of their ticks is a choice,
    /// and that choice alone is passed on to the plain twin.
    #[track_caller]
    fn edit(&mut self, step: impl Fn(&mut Circuit)) {
        let has_choice = busy_parts(&self.shared) > 1;
        self.step(step);
        if has_choice {
            self.plain = self.shared.clone();
            self.plain.set_uses_graph(false);
        }
    }
}

/// In order of position, as parts that do not touch have no other.
fn events(circuit: &mut Circuit) -> Vec<(BlockPos, CircuitEventKind)> {
    let events = circuit.drain_events();
    let mut events: Vec<_> = events
        .map(|CircuitEvent { pos, kind, .. }| (pos, kind))
        .collect();
    events.sort_by_key(|&(pos, _)| pos);
    events
}

#[test]
fn edits_and_handovers_change_no_result() {
    let (takeovers, returns, edits_in_graph) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let mut runner = TestRunner::new(cases(150));
    let result = runner.run(&soup(Rules::Java, true), |soup| {
        let mut twins = Twins::of(&soup);
        for &step in &soup.steps {
            let was_in_graph = twins.shared.stats().plain_blocks == 0;
            match step {
                Step::Run(ticks) => (0..ticks).for_each(|_| twins.step(Circuit::tick)),
                Step::Excite(_, 0..4) => {
                    let machines = twins
                        .shared
                        .cells()
                        .filter(|it| is_machine_part(it.1.block));
                    for (pos, _) in machines.collect::<Vec<(_, BlockCell)>>() {
                        twins.edit(|circuit| circuit.remove(pos));
                    }
                }
                _ => twins.edit(|circuit| step.apply(circuit)),
            }
            let counter = match (was_in_graph, twins.shared.stats().plain_blocks == 0) {
                (true, false) => &takeovers,
                (false, true) => &returns,
                (true, true) if matches!(step, Step::Set(..)) => &edits_in_graph,
                _ => continue,
            };
            counter.set(counter.get() + 1);
        }
        Ok::<_, TestCaseError>(())
    });
    result.unwrap();
    let counts = [takeovers, returns, edits_in_graph].map(Cell::into_inner);
    assert!(counts.iter().all(|&it| it > 20), "{counts:?}");
}
