//! Scenarios: test benches for circuits, in plain text.
//!
//! This file has the parsed form. `parse` makes it, from the `words` of each line, and `run` turns it
//! into a `report`. To add a command, give `Command` a variant, read it in `parse` and carry it out
//! in `run`. A `recording` goes the other way, from what a user does to text.

mod moment;
mod parse;
mod ports;
mod recording;
mod report;
mod run;
mod slots;
mod survey;
mod words;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::{decode_text, read_text};
pub use recording::{Recording, RecordingError};
pub use report::{ScenarioFailure, ScenarioReport};

use crate::{
    BlockCatalog, BlockCell, BlockChange, BlockPos, Inventory, PasteMode, Rules, Signal,
    block::named_state::NamedState, files::warning::Tally,
};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// A script that builds or loads a circuit, works its inputs and checks its outputs.
///
/// ```
/// # use bevy_tickwork_redstone::Scenario;
/// let text = "
///     place 0,0,0 lever[face=floor]
///     place 1,0,0 redstone_lamp
///     port switch 0,0,0
///     set switch 1
///     tick 4
///     expect 1,0,0 redstone_lamp[lit=true]
/// ";
/// let report = Scenario::parse(text, "lamp.scenario")?.run()?;
/// assert!(report.passed());
/// # Ok::<(), bevy_tickwork_redstone::ScenarioError>(())
/// ```
#[derive(Debug)]
pub struct Scenario {
    path: PathBuf,
    rules: Option<Rules>,
    burnout: Option<bool>,
    paste: Option<PasteMode>,
    ports: Vec<ScenarioPort>,
    steps: Vec<Step>,
    /// Holds the blocks that `place` names.
    catalog: BlockCatalog,
    tally: Tally,
}

/// A group of blocks that a scenario reads or sets as one number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScenarioPort(Signal);

impl ScenarioPort {
    /// The name, as it was first written.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Its blocks, lowest bit first.
    pub fn bits(&self) -> &[BlockPos] {
        self.0.cells()
    }

    /// The signal that it declares.
    pub fn signal(&self) -> &Signal {
        &self.0
    }
}

#[derive(Debug)]
struct Step {
    line: usize,
    command: Command,
}

/// An index into [`Scenario::ports`].
#[derive(Debug, Clone, Copy)]
struct PortId(usize);

/// An index into a scenario's steps.
#[derive(Debug, Clone, Copy)]
struct StepId(usize);

/// Ports and steps are referred to by index, so that running looks up no names.
#[derive(Debug)]
enum Command {
    Load { file: PathBuf, at: BlockPos },
    Resume(PathBuf),
    Set { port: PortId, value: u64 },
    Use(BlockPos),
    Place(BlockPos, BlockCell),
    Break(BlockPos),
    Fill(BlockPos, Inventory),
    Together(Vec<BlockChange>),
    Tick(u64),
    ExpectPort { port: PortId, value: u64 },
    ExpectBlock(BlockPos, Box<NamedState>),
    Holds(BlockPos, Inventory),
    Changed(u64),
    Repeat { times: u64, end: StepId },
    End { start: StepId },
}

impl Command {
    /// Whether it ends the loading, if that has not ended yet.
    fn starts_run(&self) -> bool {
        matches!(
            self,
            Self::Set { .. } | Self::Use(_) | Self::Tick(_) | Self::Resume(_) | Self::Together(_)
        )
    }
}

/// Files that are not on the disk yet, by the paths that they will have.
type Unwritten = HashMap<PathBuf, Vec<u8>>;

impl Scenario {
    /// Reads the file at `path`, which is UTF-8, or UTF-16 with a byte-order mark.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let path = path.as_ref();
        let text = read_text(path, MAX_FILE_BYTES)
            .map_err(|cause| ScenarioError::new(path, None, cause))?;
        parse::parse(&text, path)
    }

    /// Reads `text` as if it were the file at `path`, which messages name and `load` starts from.
    pub fn parse(text: &str, path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let path = path.as_ref();
        let text =
            decode_text(text.as_bytes()).map_err(|cause| ScenarioError::new(path, None, cause))?;
        parse::parse(&text, path)
    }

    /// Its ports, in the order that they are declared.
    pub fn ports(&self) -> &[ScenarioPort] {
        &self.ports
    }

    fn port(&self, id: PortId) -> &Signal {
        self.ports[id.0].signal()
    }

    /// Runs it on a new circuit. An expectation that is not met is in the report, not an error.
    ///
    /// Large circuits use Bevy's `ComputeTaskPool` if there is one.
    pub fn run(&self) -> Result<ScenarioReport, ScenarioError> {
        self.run_with_files(&Unwritten::new())
    }

    fn run_with_files(&self, files: &Unwritten) -> Result<ScenarioReport, ScenarioError> {
        run::run(self, files, None)
    }

    /// Like [`run`](Self::run), but slower: `trace` is given the game tick and the value of every
    /// [port](Self::ports) when loading ends, and again whenever one of them has changed.
    pub fn run_traced(
        &self,
        mut trace: impl FnMut(u64, &[u64]),
    ) -> Result<ScenarioReport, ScenarioError> {
        run::run(self, &Unwritten::new(), Some(&mut trace))
    }
}

/// Why a [`Scenario`] cannot be read or run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScenarioError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl ScenarioError {
    fn new(path: &Path, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self {
            path: path.to_owned(),
            line,
            cause: cause.to_string(),
        }
    }

    /// The line at fault, counted from 1, unless it is the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for ScenarioError {}
