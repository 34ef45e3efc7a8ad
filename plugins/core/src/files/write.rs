//! Replacing a file so that a crash, or another writer, cannot spoil it.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{self, Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use same_file::Handle;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// How long to wait for another writer of the same file.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const LOCK_RETRY: Duration = Duration::from_millis(1);

/// Writes `contents` to `path` through an [`AtomicFile`].
pub fn write_atomically(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref())?;
    file.commit()
}

/// The next contents of a file, which replace it whole on [`commit`](Self::commit).
///
/// Until then, and if this is dropped or the process is killed, the file stays as it was. There is
/// one `AtomicFile` for a file at a time, across processes, so what is read from the file while
/// holding one is still current when it is replaced.
///
/// A symbolic link is followed, and the file keeps its permissions. While writing there are two
/// hidden files beside it, `.NAME.tickwork-lock` and `.NAME.tickwork-new`. If a killed process
/// leaves them, the next write takes them away.
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    temporary: PathBuf,
    target: PathBuf,
    _lock: WriteLock,
}

impl AtomicFile {
    /// Begins to write the file at `path`, creating its folders as needed.
    ///
    /// Waits up to 10 seconds for another writer of that file to finish.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = follow_links(path.as_ref())?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            return Err(not_a_file());
        }
        let (folder, name) = target
            .parent()
            .zip(target.file_name())
            .ok_or_else(not_a_file)?;
        let beside = |ending: &str| {
            let mut hidden = OsString::from(".");
            hidden.extend([name, ending.as_ref()]);
            folder.join(hidden)
        };
        fs::create_dir_all(folder)?;

        let lock = WriteLock::acquire(beside(".tickwork-lock"))?;
        let temporary = beside(".tickwork-new");
        // With the lock held, one that is there was left by a killed process.
        fs::remove_file(&temporary).ok();
        let atomic = Self {
            file: File::create_new(&temporary)?,
            temporary,
            target,
            _lock: lock,
        };
        if let Some(existing) = existing {
            copy_access(&existing, &atomic.file);
        }
        Ok(atomic)
    }

    /// Puts what was written in the file's place, and waits until it is on the disk.
    pub fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.temporary, &self.target)?;
        // The file is in place by now, and not every system can sync a folder.
        if let Some(Ok(folder)) = self.target.parent().map(File::open) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        fs::remove_file(&self.temporary).ok();
    }
}

/// The sole right to replace a file. The system releases it if the process dies.
///
/// It has a file of its own because a lock on the target would go with the target when that is
/// replaced.
#[derive(Debug)]
struct WriteLock {
    path: PathBuf,
    _file: Handle,
}

impl WriteLock {
    fn acquire(path: PathBuf) -> io::Result<Self> {
        let deadline = Instant::now() + LOCK_TIMEOUT;
        while Instant::now() < deadline {
            let file = File::options()
                .append(true)
                .create(true)
                .read(true)
                .open(&path)?;
            let file = Handle::from_file(file)?;
            let is_locked = match file.as_file().try_lock() {
                Ok(()) => true,
                Err(TryLockError::WouldBlock) => false,
                // A file system without locks can still be written to.
                Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => {
                    true
                }
                Err(TryLockError::Error(error)) => return Err(error),
            };
            // The last holder may have removed the file since it was opened here.
            if is_locked && Handle::from_path(&path).is_ok_and(|current| current == file) {
                return Ok(Self { path, _file: file });
            }
            thread::sleep(LOCK_RETRY);
        }
        let message = "something else is still writing the file";
        Err(io::Error::new(io::ErrorKind::TimedOut, message))
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// The file that `path` leads to. Unlike with [`fs::canonicalize`], it need not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// As far as is allowed: only root may give a file away, and some file systems have no permissions.
fn copy_access(from: &fs::Metadata, to: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(to, Some(from.uid()), Some(from.gid())).ok();
    }
    to.set_permissions(from.permissions()).ok();
}

fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is not an ordinary file")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(folder).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }

    #[test]
    fn an_unfinished_write_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        write_atomically(&path, "old").unwrap();
        AtomicFile::create(&path)
            .unwrap()
            .write_all(b"new")
            .unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names_in(folder.path()), ["save"]);
    }

    #[test]
    fn the_next_write_clears_up_after_a_killed_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        fs::write(folder.path().join(".save.backup"), "the user's own").unwrap();
        let mut killed = AtomicFile::create(&path).unwrap();
        killed.write_all(b"the first half of a long file").unwrap();
        // Dying releases the lock, and runs no destructor.
        killed._lock._file.as_file().unlock().unwrap();
        std::mem::forget(killed);
        assert_eq!(names_in(folder.path()).len(), 3);

        write_atomically(&path, "whole").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"whole");
        assert_eq!(names_in(folder.path()), [".save.backup", "save"]);
    }

    #[test]
    fn a_folder_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let error = write_atomically(folder.path(), "text").unwrap_err();
        assert_eq!(error.to_string(), "it is not an ordinary file");
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_even_to_a_new_file() {
        use std::os::unix::fs::symlink;

        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("cloud")).unwrap();
        symlink("cloud/second", at("first")).unwrap();
        symlink("../real", at("cloud/second")).unwrap();
        for contents in ["created", "replaced"] {
            write_atomically(at("first"), contents).unwrap();
            assert_eq!(fs::read_to_string(at("real")).unwrap(), contents);
            assert!(at("first").is_symlink() && at("cloud/second").is_symlink());
        }

        symlink("loop", at("loop")).unwrap();
        let error = write_atomically(at("loop"), "text").unwrap_err();
        assert_eq!(error.to_string(), "its symbolic links form a loop");
    }

    #[cfg(unix)]
    #[test]
    fn a_private_file_stays_private() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        write_atomically(&path, "new").unwrap();
        let mode = fs::metadata(&path).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
}
