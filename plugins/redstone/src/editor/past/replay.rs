//! Recorded ticks, to be run again on another thread.

use crate::{Circuit, CircuitCheckpoint};

/// It shares its memory with the past that it is of.
pub(in crate::editor) struct Replay {
    /// At the tick `from` or before.
    pub(super) start: CircuitCheckpoint,
    pub(super) from: u64,
    /// The circuit after each later tick in which something was done to it.
    pub(super) edited: Vec<CircuitCheckpoint>,
    pub(super) until: u64,
}

impl Replay {
    /// Takes a circuit of its own through the ticks. Each call of `run` is to run that for so many,
    /// and it may be edited in between.
    pub fn run(self, mut run: impl FnMut(&mut Circuit, u64)) {
        let mut circuit = Circuit::new(self.start.rules());
        circuit.rewind(&self.start);
        circuit.run(self.from - self.start.now());
        for checkpoint in &self.edited {
            let ticks = checkpoint.now() - circuit.now();
            run(&mut circuit, ticks);
            circuit.rewind(checkpoint);
        }
        let ticks = self.until - circuit.now();
        run(&mut circuit, ticks);
    }
}
