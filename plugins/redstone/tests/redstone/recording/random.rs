//! Random sessions on random heaps of blocks.

use bevy_tickwork_redstone::{
    BlockCatalog, BlockChange, Inventory, ItemStack, Signal, Signals, prelude::*,
};
use proptest::{collection::vec, prelude::*};

use super::Session;
use crate::{
    signals::at,
    soup::{Soup, Step, any_soup, cases},
};

const NAMES: [&str; 6] = ["a", "carry in", "größe", "#1", "\"q\"", "1,2,3"];

/// What a user does besides the steps of a soup.
#[derive(Debug, Clone, Copy)]
enum Extra {
    Nothing,
    Undo,
    GoBack,
    Expect,
    Set(u64),
    /// Names the components that have these numbers in the circuit.
    Name(usize, usize, usize),
    /// Copies so many blocks upwards.
    Stack(usize),
}

fn extra() -> impl Strategy<Value = Extra> {
    prop_oneof![
        10 => Just(Extra::Nothing),
        2 => Just(Extra::Undo),
        1 => Just(Extra::GoBack),
        2 => Just(Extra::Expect),
        2 => (0..8_u64).prop_map(Extra::Set),
        1 => (0..NAMES.len(), 0..40_usize, 1..30_usize).prop_map(|(name, first, width)| Extra::Name(name, first, width)),
        1 => (2..40_usize).prop_map(Extra::Stack),
    ]
}

impl Session {
    fn name_some(&mut self, name: &str, is_wanted: fn(Block) -> bool, first: usize, width: usize) {
        let cells = self.circuit.cells().filter(|it| is_wanted(it.1.block));
        if let Ok(signal) = Signal::new(name, cells.map(|it| it.0).skip(first).take(width)) {
            self.name(signal);
        }
    }

    fn take(&mut self, step: Step, extra: Extra) {
        match step {
            Step::Set(pos, cell) => self.edit(vec![BlockChange::cell(pos, cell)]),
            Step::Use(pos) | Step::Excite(pos, _) => self.use_block(pos),
            Step::Fill(pos, slot, item, count) => {
                let stacks = Inventory::from_iter([(slot, ItemStack::new(item, count))]);
                if slot < self.circuit.slot_count(pos) {
                    self.edit(vec![BlockChange::stacks(pos, stacks)]);
                }
            }
            Step::Run(ticks) => self.run(ticks),
        }
        match extra {
            Extra::Nothing => {}
            Extra::Undo => self.undo(),
            Extra::GoBack => {
                self.go_back();
                self.recording.forget_later();
            }
            Extra::Expect => _ = self.recording.expect(&self.circuit),
            Extra::Set(value) => self.set("levers", value),
            Extra::Name(name, first, width) => {
                self.name_some(NAMES[name], is_component, first, width);
            }
            Extra::Stack(count) => {
                let cells = self
                    .circuit
                    .cells()
                    .filter(|it| it.1.block != Block::Moving);
                let above = |(pos, cell): (BlockPos, _)| {
                    BlockChange::cell(at(pos.x, pos.y + 3, pos.z), cell)
                };
                self.rewrite(&cells.take(count).map(above).collect::<Vec<_>>());
            }
        }
    }
}

fn is_component(block: Block) -> bool {
    block.class().is_some() && !block.is_conductor()
}

/// Records the soup's steps but for the first few, which set it going.
fn record(soup: &Soup, unrecorded: usize, extras: &[Extra]) -> Session {
    let (before, steps) = soup.steps.split_at(unrecorded.min(soup.steps.len()));
    let mut circuit = soup.circuit();
    for step in before {
        step.apply(&mut circuit);
    }
    let mut session = Session::start(circuit, BlockCatalog::default(), Signals::default());
    session.name_some("levers", |it| matches!(it, Block::Lever { .. }), 0, 3);
    session.name_some("all", is_component, 0, 64);
    for (&step, &extra) in steps.iter().zip(extras) {
        session.take(step, extra);
    }
    session
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn any_session_replays_to_what_the_user_saw(
        soup in any_soup(),
        unrecorded in 0..12_usize,
        extras in vec(extra(), 40),
    ) {
        let mut session = record(&soup, unrecorded, &extras);
        let folder = tempfile::tempdir().unwrap();
        let (script, report) = session.save(&folder.path().join("größe 2.scenario"));
        let outputs = session.signals.values().filter(|it| !it.is_input(&session.circuit));
        let outputs: Vec<_> = outputs.collect();
        prop_assert!(report.met() >= outputs.len() as u64, "{script}");
        let (replayed, _) = report.into_circuit();
        for signal in outputs {
            prop_assert_eq!(signal.read(&replayed), signal.read(&session.circuit), "{}", script);
        }
    }
}
