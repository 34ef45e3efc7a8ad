//! What running a scenario gives.

use std::{fmt, time::Duration};

use crate::{BlockCatalog, BuildWarning, Circuit};

/// The outcome of running a [`Scenario`](crate::Scenario).
#[derive(Debug, Default)]
pub struct ScenarioReport {
    pub(super) circuit: Circuit,
    pub(super) catalog: BlockCatalog,
    pub(super) met: u64,
    pub(super) unmet: u64,
    pub(super) failures: Vec<ScenarioFailure>,
    pub(super) warnings: Vec<BuildWarning>,
    pub(super) load_time: Duration,
    pub(super) run_time: Duration,
}

impl ScenarioReport {
    /// How many [`failures`](Self::failures) are kept, since a loop can fail without end.
    pub(super) const MAX_FAILURES: usize = 10_000;

    /// Whether every expectation was met.
    pub fn passed(&self) -> bool {
        self.unmet == 0
    }

    /// How many expectations were met.
    pub fn met(&self) -> u64 {
        self.met
    }

    /// How many expectations were not met.
    pub fn unmet(&self) -> u64 {
        self.unmet
    }

    /// The first 10,000 expectations that were not met.
    pub fn failures(&self) -> &[ScenarioFailure] {
        &self.failures
    }

    /// What was loaded or placed that is not simulated.
    pub fn warnings(&self) -> &[BuildWarning] {
        &self.warnings
    }

    /// How many game ticks ran.
    pub fn ticks(&self) -> u64 {
        self.circuit.now()
    }

    /// The time until the first `set`, `use` or `tick`, building the graph included.
    pub fn load_time(&self) -> Duration {
        self.load_time
    }

    /// The time from then on.
    pub fn run_time(&self) -> Duration {
        self.run_time
    }

    /// The circuit as the scenario left it, with the catalog for its tags.
    pub fn into_circuit(self) -> (Circuit, BlockCatalog) {
        (self.circuit, self.catalog)
    }
}

/// An expectation that was not met.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScenarioFailure {
    /// The line of the `expect`, `holds` or `changed`, counted from 1.
    pub line: usize,
    /// How many game ticks had run.
    pub tick: u64,
    /// The port's name, the block's position, or `changed`.
    pub subject: String,
    /// The number, the block or the stacks that the line gives.
    pub wanted: String,
    /// What was there instead.
    pub found: String,
}

impl fmt::Display for ScenarioFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject.escape_debug();
        write!(
            f,
            "tick {}: {subject}: wanted {}, found {}",
            self.tick, self.wanted, self.found
        )
    }
}
