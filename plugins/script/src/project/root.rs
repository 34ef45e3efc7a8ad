//! A file or folder that a project is read from, and the files around it. [`search`] finds its
//! scripts.

mod search;

use std::{
    collections::BTreeMap,
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use bevy::platform::collections::HashMap;

use super::{
    file_system::{FilePath, FileSystem},
    yarn_project::YarnProject,
};
use crate::{compile::Language, source::MAX_PROJECT_BYTES};

/// The folder that a project's names are relative to.
pub(crate) struct Root<'a> {
    files: &'a dyn FileSystem,
    folder: PathBuf,
    /// The folder as messages show it.
    shown: PathBuf,
    /// The script or project that was asked for, unless the whole folder was.
    file: Option<PathBuf>,
    listings: HashMap<PathBuf, Option<Listing>>,
}

/// The names in a folder, by their lower case.
pub(super) type Listing = BTreeMap<String, Vec<String>>;

impl<'a> Root<'a> {
    /// A root for the script, project or folder at `path`, which messages call `shown`.
    pub async fn new(files: &'a dyn FileSystem, path: &Path, shown: &Path) -> Self {
        // Browsers cannot tell, and are not to be asked, whether a script is a folder.
        let is_folder = Language::of(path).is_none()
            && !YarnProject::is_project_file(path)
            && files.is_folder(path).await;
        let (folder, shown, file) = if is_folder {
            (path, shown, None)
        } else {
            (
                path.parent().unwrap_or(path),
                shown.parent().unwrap_or(shown),
                path.file_name(),
            )
        };
        Self {
            files,
            folder: folder.to_owned(),
            shown: shown.to_owned(),
            file: file.map(PathBuf::from),
            listings: HashMap::default(),
        }
    }

    /// Whether it is one `.adv` or `.yarn` file.
    pub(super) fn is_script(&self) -> bool {
        self.file.as_deref().and_then(Language::of).is_some()
    }

    /// What messages call a file.
    pub(super) fn shown_path(&self, relative: &Path) -> PathBuf {
        self.shown.join(relative)
    }

    pub(super) fn file_path(&self, relative: &Path) -> FilePath {
        FilePath {
            source: self.files.name(),
            path: self.path(relative),
        }
    }

    /// `relative` within the file system, with as many `..` taken out as can be.
    fn path(&self, relative: &Path) -> PathBuf {
        let mut path = self.folder.clone();
        for part in relative {
            if part == ".." && path.file_name().is_some() {
                path.pop();
            } else {
                path.push(part);
            }
        }
        path
    }

    /// `None` if there is no such folder, or the source cannot list any.
    pub(super) async fn list(&mut self, relative: &Path) -> Option<&Listing> {
        if !self.listings.contains_key(relative) {
            let listing = self.read_listing(relative).await;
            self.listings.insert(relative.to_owned(), listing);
        }
        self.listings[relative].as_ref()
    }

    async fn read_listing(&self, relative: &Path) -> Option<Listing> {
        let path = self.path(relative);
        if !self.files.contains(&path) {
            return None;
        }

        let mut listing = Listing::new();
        for entry in self.files.list(&path).await? {
            if let Some(name) = entry.file_name().and_then(|name| name.to_str()) {
                let spellings = listing.entry(name.to_lowercase()).or_default();
                spellings.push(name.to_owned());
                spellings.sort();
            }
        }
        Some(listing)
    }

    /// `relative` in the letter case that it really has, as far as that can be found out.
    pub(super) async fn fix_case(&mut self, relative: &str) -> PathBuf {
        self.fix_case_in(Path::new(""), relative).await
    }

    /// As [`fix_case`](Self::fix_case), for a path that starts at `folder`.
    async fn fix_case_in(&mut self, folder: &Path, relative: &str) -> PathBuf {
        let mut path = folder.to_owned();
        for part in relative.split('/').filter(|part| !part.is_empty()) {
            let spellings = self
                .list(&path)
                .await
                .and_then(|names| names.get(&part.to_lowercase()));
            path.push(spellings.map_or(part, |spellings| &spellings[0]));
        }
        path
    }

    pub(super) async fn read(&self, relative: &Path) -> io::Result<Vec<u8>> {
        // One byte over the limit lets the compiler see that the project is too large.
        let limit = MAX_PROJECT_BYTES as u64 + 1;
        let path = self.path(relative);
        let contents = self.files.read(&path, limit).await;
        contents.map_err(|cause| read_error(&self.shown_path(relative), cause))
    }

    /// Whether a script may refer to this file: not if that leads out of the file system.
    pub(super) fn may_reach(&self, relative: &Path) -> bool {
        let is_outside_already = !self.files.contains(&self.folder);
        self.files.contains(&self.path(relative))
            || (is_outside_already && !relative.starts_with(".."))
    }
}

pub(crate) fn read_error(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("cannot read `{}`: {cause}", path.display()))
}
