//! Where a project's files come from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::tasks::BoxedFuture;

/// A place to read files from: an asset source, or the disk.
pub(crate) trait FileSystem: Sync {
    /// Tells it from the others that a project is read from. `None` for the default one.
    fn name(&self) -> Option<Arc<str>>;

    /// Whether `path` lies within it.
    fn contains(&self, path: &Path) -> bool;

    fn is_folder<'a>(&'a self, path: &'a Path) -> BoxedFuture<'a, bool>;

    /// The paths in a folder. `None` if there is no such folder, or it cannot list any.
    fn list<'a>(&'a self, folder: &'a Path) -> BoxedFuture<'a, Option<Vec<PathBuf>>>;

    /// The first `limit` bytes of a file, or why they cannot be read.
    fn read<'a>(&'a self, file: &'a Path, limit: u64) -> BoxedFuture<'a, Result<Vec<u8>, String>>;
}

/// A path, and the [`FileSystem`] that it is in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FilePath {
    /// The file system's [`name`](FileSystem::name).
    pub source: Option<Arc<str>>,
    pub path: PathBuf,
}
