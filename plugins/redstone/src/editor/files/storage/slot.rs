//! A folder with one build's unsaved work.
//!
//! It holds the build as an ordinary file, a note of where that belongs, and a file that is locked for
//! as long as the app that owns the folder runs.

use std::{
    cmp::Reverse,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy::log::warn;
use bevy_tickwork_core::{SaveError, SaveFile, write_atomically};
use serde::{Deserialize, Serialize};

use crate::{
    Build, BuildError, BuildFormat, editor::files::writing::Home, files::format::EXTENSIONS,
};

const LOCK: &str = "lock";
const ABOUT: &str = "about.ron";
const BUILD: &str = "build";

#[derive(Serialize, Deserialize, Debug, Clone)]
pub(super) struct About {
    pub name: Option<String>,
    pub home: Option<Home>,
    pub format: BuildFormat,
}

impl SaveFile for About {
    const KIND: &str = "redstone-recovery";
    const VERSION: u32 = 1;
    const MAX_BYTES: u64 = 1 << 20;
}

/// No other app touches the folder while this lives.
#[derive(Debug)]
pub(super) struct Slot {
    folder: PathBuf,
    _lock: File,
}

impl Slot {
    /// Makes one in `parent`, under the lowest number that is free.
    pub fn create(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        for number in 1..=u32::MAX {
            let folder = parent.join(number.to_string());
            match fs::create_dir(&folder) {
                Ok(()) => return Self::claim(folder),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::ErrorKind::StorageFull.into())
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        let mut options = File::options();
        let lock = options.append(true).read(true).create(true);
        let lock = lock.open(folder.join(LOCK))?;
        match lock.try_lock() {
            // A file system without locks can still keep the work.
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => {}
            locked => locked?,
        }
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    pub fn write(&self, about: &About, build: &Build) -> Result<(), BuildError> {
        let bytes = build.to_bytes(about.format)?;
        let note = about.overwrite(self.folder.join(ABOUT));
        note.map_err(io::Error::other)?;
        Ok(write_atomically(self.build_path(about.format), bytes)?)
    }

    /// The build goes first, so that a crash leaves nothing that looks damaged.
    pub fn remove(&self) {
        let removed = builds_in(&self.folder).try_for_each(fs::remove_file);
        if let Err(error) = removed.and_then(|()| fs::remove_dir_all(&self.folder)) {
            warn!("cannot remove `{}`: {error}", self.folder.display());
        }
    }

    fn build_path(&self, format: BuildFormat) -> PathBuf {
        self.folder.join(BUILD).with_extension(format.extension())
    }
}

fn builds_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = EXTENSIONS.map(|it| folder.join(BUILD).with_extension(it));
    paths.into_iter().filter(|path| path.exists())
}

/// Work that was unsaved when an earlier run of the app ended.
#[derive(Debug)]
pub struct Recoverable {
    slot: Slot,
    about: Result<About, String>,
    written_at: Option<SystemTime>,
}

impl Recoverable {
    /// Claims those in `parent` that no running app has.
    pub(super) fn find(parent: &Path) -> Vec<Self> {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut found: Vec<_> = entries.filter_map(|it| Self::claim(it.path())).collect();
        found.sort_by_key(|it| Reverse(it.written_at));
        found
    }

    fn claim(folder: PathBuf) -> Option<Self> {
        // One with no build yet may be too new to be locked.
        builds_in(&folder).next()?;
        let slot = Slot::claim(folder).ok()?;
        let build = builds_in(&slot.folder).next()?;
        let note = slot.folder.join(ABOUT);
        let explain = |error: SaveError| {
            let (note, build) = (note.display(), build.display());
            format!("Cannot read {note}: {error}. The build is kept as {build}.")
        };
        Some(Self {
            about: About::load(&note).map_err(explain),
            written_at: fs::metadata(&build).and_then(|it| it.modified()).ok(),
            slot,
        })
    }

    /// The name of the file or asset that it was made from, unless it was a new circuit.
    pub fn name(&self) -> Option<&str> {
        self.about.as_ref().ok()?.name.as_deref()
    }

    /// The file that it was to be saved to.
    pub fn path(&self) -> Option<&Path> {
        Some(&self.about.as_ref().ok()?.home.as_ref()?.path)
    }

    /// When it was last kept.
    pub fn written_at(&self) -> Option<SystemTime> {
        self.written_at
    }

    /// Why it cannot be recovered, if that is known before trying.
    pub fn problem(&self) -> Option<&str> {
        self.read().err()
    }

    /// Where it is kept. A [`FileAction`](crate::FileAction) names it by this.
    pub fn folder(&self) -> &Path {
        &self.slot.folder
    }

    /// The build's path, and the note.
    pub(super) fn read(&self) -> Result<(PathBuf, &About), &str> {
        let about = self.about.as_ref().map_err(String::as_str)?;
        Ok((self.slot.build_path(about.format), about))
    }

    pub(super) fn into_slot(self) -> Slot {
        self.slot
    }
}
