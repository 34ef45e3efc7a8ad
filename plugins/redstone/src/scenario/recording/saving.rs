//! Writes a recording with the files that it needs, once it has been seen to replay.
//!
//! A build cannot hold a pulse that is under way, and `place` cannot say all that there is to a block.
//! Mostly neither matters. So the plain script is tried first, and where that goes astray the circuit
//! is resumed exactly, from the last edit before or else from the start.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use bevy::platform::collections::HashMap;
use bevy_tickwork_core::{SaveFile, write_atomically};
use thiserror::Error;

use super::{
    Deed, Recording,
    script::{self, Plan, Script},
};
use crate::{
    BlockCatalog, BlockPos, Build, BuildFormat, Circuit, Rules, Scenario, Signals,
    scenario::{MAX_FILE_BYTES, moment::Moment, words::as_word},
};

/// After so many replays that went astray, the circuit is resumed after every edit.
const MAX_REPLAYS: usize = 8;

/// Why a [`Recording`] was not saved.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum RecordingError {
    /// The circuit was changed in a way that the recording was not told of, so this would happen.
    #[error("it would not replay, as the circuit was changed outside the recording: {0}")]
    Unrecorded(String),
    /// A file could not be written.
    #[error("cannot write `{}`: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

impl Recording {
    /// Writes it as a scenario at `path`, in place of any file there, up to the last look or deed.
    /// `catalog` is the circuit's.
    ///
    /// The circuit that it begins with goes beside it, as `NAME.start.schem` or the like, with a
    /// number if that would replace another file. Returns the paths of all but the scenario.
    ///
    /// It is replayed first, which takes as long as its ticks do. What is written passes.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        catalog: &BlockCatalog,
    ) -> Result<Vec<PathBuf>, RecordingError> {
        let mut draft = Draft {
            recording: self,
            catalog,
            path: path.as_ref(),
            plan: Plan::default(),
            files: HashMap::new(),
            build: None,
            circuit: Circuit::default(),
        };
        let script = draft.finish()?;
        let mut files: Vec<_> = draft.files.into_iter().collect();
        files.sort_unstable();
        // With the scenario last, a failure leaves the one that was there with its own files.
        for (path, bytes) in &files {
            write_atomically(path, bytes).map_err(cannot_write(path))?;
        }
        write_atomically(draft.path, script.text).map_err(cannot_write(draft.path))?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> RecordingError {
    let path = path.to_owned();
    |cause| RecordingError::Write { path, cause }
}

struct Draft<'a> {
    recording: &'a Recording,
    catalog: &'a BlockCatalog,
    path: &'a Path,
    plan: Plan,
    /// What the script loads and resumes.
    files: HashMap<PathBuf, Vec<u8>>,
    /// The one of them that it loads.
    build: Option<PathBuf>,
    /// Is rewound to each checkpoint that is needed.
    circuit: Circuit,
}

/// Where a replay first went astray.
struct Fault {
    /// With none, it could be anywhere.
    line: Option<usize>,
    cause: String,
}

impl Draft<'_> {
    fn finish(&mut self) -> Result<Script, RecordingError> {
        if !self.open_with_build() {
            self.resume(0)?;
        }
        let mut replays = 0;
        loop {
            let script = script::write(self.recording, self.catalog, &self.plan);
            let Err(Fault { line, cause }) = self.replay(&script.text) else {
                return Ok(script);
            };
            replays += 1;
            let mut suspects = &script.anchors[..];
            if let Some(line) = line.filter(|_| replays < MAX_REPLAYS) {
                let before = suspects.partition_point(|anchor| anchor.0 <= line);
                suspects = &suspects[before.saturating_sub(1)..before];
            }
            let resumed = self.plan.resumed.len();
            for &(_, index) in suspects {
                self.resume(index)?;
            }
            if self.plan.resumed.len() == resumed {
                return Err(RecordingError::Unrecorded(cause));
            }
        }
    }

    /// Returns `false` if no file can hold the build.
    fn open_with_build(&mut self) -> bool {
        self.go_to(0);
        let rules = self.circuit.rules();
        if !self.circuit.burnout() {
            self.plan.opening.push("burnout off".to_owned());
        }
        if self.circuit.is_empty() {
            self.plan.opening.push(script::rules_line(rules).to_owned());
            return true;
        }
        let format = match rules {
            Rules::Bedrock => BuildFormat::Mcstructure,
            Rules::Java => BuildFormat::Schem,
        };
        let mut signals = Signals::default();
        signals.add_numbered(self.recording.named_ports().map(|it| it.1.clone()));
        let build = Build::capture_all(&self.circuit, self.catalog).with_signals(&signals);
        let Ok(bytes) = build.to_bytes(format) else {
            return false;
        };
        let name = self.attach("start", format.extension(), bytes);
        let file = as_word(&name);
        self.plan.opening.push(match build.corner() {
            corner if corner == BlockPos::default() => format!("load {file}"),
            corner => format!("load {file} at {corner}"),
        });
        self.build = Some(self.path.with_file_name(name));
        true
    }

    /// Has the script resume the circuit as the entry with that index left it.
    fn resume(&mut self, index: usize) -> Result<(), RecordingError> {
        if self.plan.resumed.contains_key(&index) {
            return Ok(());
        }
        self.go_to(index);
        let moment = Moment {
            circuit: self.circuit.snapshot(),
            catalog: self.catalog.clone(),
        };
        let text = moment.to_text().map_err(io::Error::other);
        let text = text.map_err(cannot_write(self.path))?;
        if let Some(build) = self.build.take_if(|_| index == 0) {
            self.files.remove(&build);
        }
        let role = if index == 0 { "start" } else { "edited" };
        let name = self.attach(role, "ron", text.into_bytes());
        self.plan.resumed.insert(index, name);
        Ok(())
    }

    fn go_to(&mut self, index: usize) {
        let deed = &self.recording.entries[index].deed;
        if let Deed::Start(checkpoint)
        | Deed::Edit {
            after: checkpoint, ..
        } = deed
        {
            self.circuit.rewind(checkpoint);
        }
    }

    /// Gives the bytes the name of a file that is not there, or that has just these.
    fn attach(&mut self, role: &str, extension: &str, bytes: Vec<u8>) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        // A scenario takes a backslash for a slash.
        let stem = stem.replace(|it: char| it.is_control() || "\\\"".contains(it), "_");
        let is_free = |name: &String| {
            let path = self.path.with_file_name(name);
            let Ok(file) = fs::symlink_metadata(&path) else {
                return !self.files.contains_key(&path);
            };
            file.len() == bytes.len() as u64 && fs::read(&path).is_ok_and(|own| own == bytes)
        };
        let mut names = (1..).map(|number: u64| match number {
            1 => format!("{stem}.{role}.{extension}"),
            _ => format!("{stem}.{role}-{number}.{extension}"),
        });
        let name = names.find(is_free);
        let name = name.expect("a folder should not hold every name");
        self.files.insert(self.path.with_file_name(&name), bytes);
        name
    }

    fn replay(&self, text: &str) -> Result<(), Fault> {
        if text.len() as u64 > MAX_FILE_BYTES {
            let cause = "it is too long for a scenario".to_owned();
            return Err(Fault { line: None, cause });
        }
        let scenario = Scenario::parse(text, self.path);
        let report = scenario.and_then(|it| it.run_with_files(&self.files));
        let report = report.map_err(|error| Fault {
            line: error.line,
            cause: error.cause,
        })?;
        report.failures().first().map_or(Ok(()), |failure| {
            let (line, cause) = (Some(failure.line), failure.to_string());
            Err(Fault { line, cause })
        })
    }
}
