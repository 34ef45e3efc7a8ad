//! Which folder of slots belongs to which story, when stories have no name but their path.
//!
//! An index keeps a sample of each story's lines, by which it is known again at another path. No
//! save is ever moved or deleted, and nothing is written beside the story.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use bevy::log::warn;
use bevy_tickwork_core::SaveFile;
use serde::{Deserialize, Serialize};

use super::{ScriptSave, resume_place::ResumePlace};
use crate::{
    program::Program,
    source::hash_words,
    vm::{ScriptVariables, ScriptVm},
};

const INDEX_FILE: &str = "story-index.ron";

/// How many of a story's lines are sampled.
const SAMPLED_LINES: usize = 64;

/// A story that has this share of another's text is that story, if the other is gone.
const SAME_STORY: f64 = 0.5;

/// A story with less than this share of the text that was at its path has replaced that story...
const OTHER_STORY: f64 = 0.1;

/// ...unless there were so few lines that one sitting may have rewritten them all.
const MIN_LINES_TO_TELL: usize = 3;

/// Compiles the story at a path. `None` if it cannot be read or has errors.
pub(crate) type CompileStory = fn(&Path) -> Option<Arc<Program>>;

/// The folder under `root` that holds the slots of the story at the absolute `path`.
pub(crate) fn story_folder(root: &Path, path: &Path, compile_story: CompileStory) -> PathBuf {
    let story = Story::read(path, compile_story);
    let mut folder = story.mirrored_path();
    let index = root.join(INDEX_FILE);
    if let Err(error) = StoryIndex::update(&index, |index| folder = index.record(root, &story)) {
        warn!(
            "saves will not follow a story that moves: `{}`: {error}",
            index.display()
        );
    }
    root.join(folder)
}

#[derive(Serialize, Deserialize, Default)]
struct StoryIndex {
    /// By the folder of its slots, within the root.
    stories: BTreeMap<PathBuf, StoryEntry>,
}

impl SaveFile for StoryIndex {
    const KIND: &str = "script-story-index";
    const VERSION: u32 = 1;
}

#[derive(Serialize, Deserialize, Default)]
struct StoryEntry {
    /// Where the story was last played. `None` once another has taken its place.
    path: Option<PathBuf>,
    /// The hash and length of some of its lines. Empty if they have never been read.
    sample: Vec<(u64, usize)>,
}

impl StoryIndex {
    /// Records `story`, and returns the folder of its slots.
    fn record(&mut self, root: &Path, story: &Story) -> PathBuf {
        self.add_unlisted_folders(root, story);
        self.stories.retain(|folder, entry| {
            root.join(folder).exists() || entry.path.as_deref().is_some_and(Path::exists)
        });

        let mut own = None;
        for (folder, entry) in &mut self.stories {
            if entry.path.as_ref() == Some(&story.path) {
                entry.path = None;
                if !story.has_replaced(entry, &root.join(folder)) {
                    own = Some(folder.clone());
                }
            }
        }
        let has_saves = |folder: &PathBuf| slot_files(&root.join(folder)).next().is_some();
        let folder = own
            .clone()
            .filter(has_saves)
            .or_else(|| self.orphaned_folders(root, story).find(has_saves))
            .or(own)
            .or_else(|| self.orphaned_folders(root, story).next())
            .unwrap_or_else(|| self.new_folder(story));

        let entry = self.stories.entry(folder.clone()).or_default();
        entry.path = Some(story.path.clone());
        if story.program.is_some() {
            let lines = story.lines.iter().take(SAMPLED_LINES);
            entry.sample = lines.map(|(&hash, &len)| (hash, len)).collect();
        }
        folder
    }

    /// Version 0.1 kept no index: a story's slots were at its mirrored path.
    fn add_unlisted_folders(&mut self, root: &Path, story: &Story) {
        let own = story.mirrored_path();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            let children = fs::read_dir(root.join(&folder)).into_iter().flatten();
            for child in children.flatten() {
                if child.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(folder.join(child.file_name()));
                }
            }
            let has_saves = slot_files(&root.join(&folder)).next().is_some();
            if folder.to_str().is_some() && has_saves {
                let path = if folder == own {
                    story.path.clone()
                } else {
                    Path::new("/").join(&folder)
                };
                self.stories.entry(folder).or_insert(StoryEntry {
                    path: Some(path),
                    sample: Vec::new(),
                });
            }
        }
    }

    /// The folders of stories that `story` could be, and that are not where they were; the most
    /// alike first.
    fn orphaned_folders(&self, root: &Path, story: &Story) -> impl Iterator<Item = PathBuf> {
        let mut similar = Vec::new();
        for (folder, entry) in &self.stories {
            let slots = root.join(folder);
            let share = story.share_of(entry);
            let is_similar =
                share >= SAME_STORY || (entry.sample.is_empty() && story.resumes(&slots));
            let is_gone = |path: &PathBuf| {
                !path.exists() || Story::read(path, story.compile_story).has_replaced(entry, &slots)
            };
            if is_similar && entry.path.as_ref().is_none_or(is_gone) {
                similar.push((share, folder.clone()));
            }
        }
        similar.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        similar.into_iter().map(|(_, folder)| folder)
    }

    /// The mirrored path, with a number after it if a story that has moved away is using that.
    fn new_folder(&self, story: &Story) -> PathBuf {
        let mirrored = story.mirrored_path();
        let mut folder = mirrored.clone();
        let mut number = 1;
        while self.stories.contains_key(&folder) {
            number += 1;
            folder = mirrored.with_added_extension(number.to_string());
        }
        folder
    }
}

/// A story as it is on disk now.
struct Story {
    path: PathBuf,
    /// `None` if it cannot be read or has errors.
    program: Option<Arc<Program>>,
    /// The length of each line, by its hash. So the first few are a fair sample.
    lines: BTreeMap<u64, usize>,
    /// For looking at what is now at the paths of other stories.
    compile_story: CompileStory,
}

impl Story {
    fn read(path: &Path, compile_story: CompileStory) -> Self {
        let program = compile_story(path);
        let mut lines = BTreeMap::new();
        if let Some(program) = &program {
            for text in program.translatable_texts() {
                let template = program.template(text);
                lines.insert(hash_words(0, template), template.len());
            }
        }
        Self {
            path: path.to_owned(),
            program,
            lines,
            compile_story,
        }
    }

    fn mirrored_path(&self) -> PathBuf {
        let parts = self.path.components();
        parts
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect()
    }

    /// How much of the sampled text it has. Going by length keeps "Yes" and "No" from counting
    /// much.
    fn share_of(&self, entry: &StoryEntry) -> f64 {
        let mut shared = 0.0;
        let mut total = 0.0;
        for (hash, len) in &entry.sample {
            total += *len as f64;
            if self.lines.contains_key(hash) {
                shared += *len as f64;
            }
        }
        shared / f64::max(total, 1.0)
    }

    /// Whether it is plainly not the story that `entry` and the saves in `slots` are of.
    fn has_replaced(&self, entry: &StoryEntry, slots: &Path) -> bool {
        self.program.is_some()
            && entry.sample.len() >= MIN_LINES_TO_TELL
            && self.share_of(entry) < OTHER_STORY
            && !self.resumes(slots)
    }

    /// Whether a save in `slots` goes on in this story at the very line that it was made at.
    fn resumes(&self, slots: &Path) -> bool {
        let Some(program) = &self.program else {
            return false;
        };
        let mut saves = slot_files(slots).filter_map(|file| ScriptSave::load(file).ok());
        saves.any(|save| {
            let mut vm = ScriptVm::new(program.clone());
            let mut variables = ScriptVariables::default();
            let place = vm.load(&save, &mut variables);
            // Two stories can have a `#line:` id in common.
            let shown = vm.line().map(|line| line.full_text().to_owned());
            matches!(place, ResumePlace::Exact | ResumePlace::Moved)
                && shown.is_some_and(|shown| shown == save.preview())
        })
    }
}

fn slot_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_slot = |name: &str| name.starts_with("slot-") && name.ends_with(".ron");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(move |file| {
        file.file_name()
            .and_then(OsStr::to_str)
            .is_some_and(is_slot)
    })
}
