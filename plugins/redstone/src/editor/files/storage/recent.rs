//! The list of recent files, which several apps may share.

use std::{
    mem,
    path::{Path, PathBuf},
};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, block_on, futures::check_ready},
};
use bevy_tickwork_core::{SaveError, SaveFile, Wake, WakeRequests};
use serde::{Deserialize, Serialize};

use super::EditorStorage;

const MAX_FILES: usize = 10;

#[derive(Serialize, Deserialize, Debug, Default)]
struct List {
    files: Vec<PathBuf>,
}

impl SaveFile for List {
    const KIND: &str = "redstone-recent-files";
    const VERSION: u32 = 1;
    const MAX_BYTES: u64 = 1 << 20;
}

#[derive(Debug)]
enum Change {
    Add(PathBuf),
    Clear,
}

impl List {
    fn apply(&mut self, change: &Change) {
        match change {
            Change::Add(path) => {
                self.files.retain(|it| it != path);
                self.files.insert(0, path.clone());
                self.files.truncate(MAX_FILES);
            }
            Change::Clear => self.files.clear(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Recent {
    file: PathBuf,
    list: List,
    /// These are made to what the file then has, which another app may have added to.
    unwritten: Vec<Change>,
    task: Option<Task<Result<List, SaveError>>>,
}

impl Recent {
    pub fn open(file: PathBuf) -> Self {
        let mut list = List::load(&file).unwrap_or_else(|error| {
            if !error.is_missing_file() {
                warn!("cannot read `{}`: {error}", file.display());
            }
            List::default()
        });
        list.files.truncate(MAX_FILES);
        Self {
            file,
            list,
            unwritten: Vec::new(),
            task: None,
        }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.list.files
    }

    pub fn add(&mut self, path: &Path) {
        // The list is text.
        if path.to_str().is_some() {
            self.change(Change::Add(path.to_owned()));
        }
    }

    pub fn clear(&mut self) {
        self.change(Change::Clear);
    }

    pub fn is_writing(&self) -> bool {
        self.task.is_some() || !self.unwritten.is_empty()
    }

    fn change(&mut self, change: Change) {
        self.list.apply(&change);
        self.unwritten.push(change);
    }

    fn advance(&mut self, waits: bool) {
        if let Some(task) = &mut self.task {
            match check_ready(task).or_else(|| waits.then(|| block_on(task))) {
                Some(Ok(list)) if self.unwritten.is_empty() => self.list = list,
                Some(Ok(_)) => {}
                Some(Err(error)) => warn!("cannot write `{}`: {error}", self.file.display()),
                None => return,
            }
        }
        let (file, changes) = (self.file.clone(), mem::take(&mut self.unwritten));
        self.task = (!changes.is_empty()).then(|| {
            let apply = move |list: &mut List| changes.iter().for_each(|it| list.apply(it));
            IoTaskPool::get().spawn(async { List::update(file, apply) })
        });
    }
}

pub(super) fn write(mut storage: ResMut<EditorStorage>, requests: Res<WakeRequests>) {
    if storage.recent.is_writing() {
        storage.recent.advance(false);
        requests.request("listing recent redstone files", Wake::NextFrame);
    }
}

pub(super) fn finish(mut storage: ResMut<EditorStorage>) {
    while storage.recent.is_writing() {
        storage.recent.advance(true);
    }
}
