//! Finds a story's files, and watches them for edits.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
};

use bevy::{
    asset::{
        AssetPath,
        io::{AssetSourceBuilder, file::FileAssetReader},
    },
    prelude::*,
};
use bevy_tickwork_core::data_dir;
use bevy_tickwork_pacing::PacingWaker;
use bevy_tickwork_script::SaveSlots;

const SOURCE: &str = "story";
const TRANSLATIONS: &str = "translations";

/// Where a story, its translations and its saves are.
#[derive(Resource, Debug, Clone)]
pub struct Story {
    /// The script, or the folder of scripts.
    pub scripts: AssetPath<'static>,
    /// The string tables in the folder `translations` beside the scripts.
    pub translations: Vec<AssetPath<'static>>,
    path: PathBuf,
}

impl Story {
    /// Opens the script or folder at the absolute `path`, or else the story in `assets/story`.
    ///
    /// Call it before adding Bevy's plugins. Bevy watches only asset sources for edits, so the
    /// story's folder is made one.
    pub fn open(app: &mut App, path: Option<&Path>) {
        let default_story = FileAssetReader::get_base_path().join("assets/story");
        let path = path.unwrap_or(&default_story);
        let folder = match path.parent() {
            Some(parent) if path.is_file() => parent,
            _ => path,
        };
        let in_source = |file: &Path| {
            let file = file.strip_prefix(folder).unwrap_or(file);
            AssetPath::from(file.to_owned()).with_source(SOURCE)
        };

        let tables = csv_files(&folder.join(TRANSLATIONS));

        let waker = app
            .world_mut()
            .get_resource_or_init::<PacingWaker>()
            .clone();
        let source = waking_source(folder, waker);
        app.register_asset_source(SOURCE, source)
            .insert_resource(Self {
                scripts: in_source(path),
                translations: tables.iter().map(|table| in_source(table)).collect(),
                path: path.to_owned(),
            });
    }

    /// Its slots, which follow it if it is moved. `None` if the user has no home folder.
    pub fn save_slots(&self) -> Option<SaveSlots> {
        let root = data_dir("bevy_tickwork")?.join("stories");
        Some(SaveSlots::for_story(&root, &self.path))
    }
}

/// The CSV files in `folder`, in order of their names.
fn csv_files(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut files: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
        })
        .collect();
    files.sort();
    files
}

/// An asset source whose edits wake an idle app, so that the writer sees them at once.
fn waking_source(folder: &Path, waker: PacingWaker) -> AssetSourceBuilder {
    let mut source = AssetSourceBuilder::platform_default(&folder.to_string_lossy(), None);
    let mut watch = source.watcher.take();
    source.with_watcher(move |to_server| {
        let (to_relay, edits) = async_channel::unbounded();
        let waker = waker.clone();
        thread::spawn(move || {
            while let Ok(edit) = edits.recv_blocking()
                && to_server.send_blocking(edit).is_ok()
            {
                waker.wake();
            }
        });
        watch.as_mut()?(to_relay)
    })
}
