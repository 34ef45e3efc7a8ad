//! Writing a build over only what is meant to be replaced. This runs in the background.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_tickwork_core::{AtomicFile, read_bytes};
use flate2::Crc;
use serde::{Deserialize, Serialize};

use crate::{
    BlockCatalog, Build, BuildError, BuildFormat, Circuit, Omission, Signals, editor::past::Past,
    files::format::MAX_FILE_BYTES,
};

/// A new circuit that begins further than this from the origin is saved without the space between.
const MAX_MARGIN: i32 = 32;

/// A build's own file.
#[derive(Serialize, Deserialize, Debug, Clone)]
pub(super) struct Home {
    pub path: PathBuf,
    pub format: BuildFormat,
    /// What was in it when it was last read or written here.
    pub contents: Fingerprint,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Fingerprint {
    length: u32,
    crc: u32,
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        let mut crc = Crc::new();
        crc.update(bytes);
        Self {
            length: crc.amount(),
            crc: crc.sum(),
        }
    }
}

/// What is saved along with the editor's circuit.
#[derive(QueryData)]
pub(super) struct Belongings {
    catalog: &'static BlockCatalog,
    signals: &'static Signals,
}

/// A copy of all that is saved, which is much quicker to take than a [`Build`].
pub(super) struct Draft {
    circuit: Circuit,
    catalog: BlockCatalog,
    signals: Signals,
    box_size: Option<UVec3>,
}

impl Draft {
    /// It is of the latest tick, wherever the user is looking.
    pub fn new(
        (circuit, past): (&Circuit, Option<&Past>),
        belongings: &BelongingsItem,
        box_size: Option<UVec3>,
    ) -> Self {
        let mut circuit = circuit.clone();
        if past.is_some_and(|past| !past.is_at_latest()) {
            circuit = Past::at_latest(past, &mut circuit, |latest| latest.clone());
        }
        Self {
            circuit,
            catalog: belongings.catalog.clone(),
            signals: belongings.signals.clone(),
            box_size,
        }
    }

    pub fn now(&self) -> u64 {
        self.circuit.now()
    }

    pub fn into_build(self) -> Build {
        let (low, high) = self.corners();
        Build::capture(&self.circuit, &self.catalog, (low.into(), high.into()))
            .with_signals(&self.signals)
    }

    /// The origin and the file's box are kept, so that positions in its scenarios still hold.
    fn corners(&self) -> (IVec3, IVec3) {
        let blocks = self.circuit.cells_at_rest();
        let (low, high) = blocks
            .map(|(pos, _)| (IVec3::from(pos), IVec3::from(pos)))
            .reduce(|(low, high), (pos, _)| (low.min(pos), high.max(pos)))
            .unwrap_or_default();
        if let Some(size) = self.box_size {
            return (low.min(IVec3::ZERO), high.max(size.as_ivec3() - 1));
        }
        let start = |low: i32| if low > MAX_MARGIN { low } else { low.min(0) };
        (low.map(start), high)
    }
}

/// A file to write, and what the user has agreed to lose by that.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Order {
    pub path: PathBuf,
    pub format: BuildFormat,
    pub replaces: Replaces,
    /// What may be left out, or `None` for anything.
    pub omissions: Option<Vec<Omission>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Replaces {
    Nothing,
    Only(Fingerprint),
    Anything,
}

/// Why nothing was written.
#[derive(Debug)]
pub(super) enum Refusal {
    Exists,
    ChangedOnDisk,
    Omissions(Vec<Omission>),
    Failed(BuildError),
}

impl<E: Into<BuildError>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

#[derive(Debug)]
pub(super) struct Written {
    pub contents: Fingerprint,
    pub omissions: Vec<Omission>,
}

impl Order {
    pub fn write(&self, build: &Build) -> Result<Written, Refusal> {
        // Replacing a file takes only the right to write to its folder.
        if fs::metadata(&self.path).is_ok_and(|it| it.is_file() && it.permissions().readonly()) {
            let error = io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only");
            return Err(error.into());
        }
        let export = build.export(self.format)?;
        if let Some(allowed) = &self.omissions
            && !export.omissions.iter().all(|it| allowed.contains(it))
        {
            return Err(Refusal::Omissions(export.omissions));
        }
        // From here on, no other editor can write the file.
        let mut file = AtomicFile::create(&self.path)?;
        match self.replaces {
            _ if !self.path.try_exists()? => {}
            Replaces::Nothing => return Err(Refusal::Exists),
            Replaces::Only(known) if fingerprint(&self.path)? != Some(known) => {
                return Err(Refusal::ChangedOnDisk);
            }
            Replaces::Only(_) | Replaces::Anything => {}
        }
        file.write_all(&export.bytes)?;
        file.commit()?;
        Ok(Written {
            contents: Fingerprint::of(&export.bytes),
            omissions: export.omissions,
        })
    }
}

/// `None` for a file that is larger than any build.
fn fingerprint(path: &Path) -> io::Result<Option<Fingerprint>> {
    match read_bytes(path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Ok(None),
        read => Ok(Some(Fingerprint::of(&read?))),
    }
}

/// Whether the two paths lead to one file, even by a link.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(|it| it.canonicalize().unwrap_or_else(|_| absolute(it)));
    one == other
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
