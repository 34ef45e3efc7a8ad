//! Opening and saving, the questions on the way, and what is kept between runs.

mod asking;
mod dialogs;
mod recovery;
mod saving;
mod warnings;

use std::{
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_tickwork_redstone::{
    Answer, BlockCatalog, BlockPos, Build, Circuit, EditorFile, EditorStorage, FileAction, Notice,
    OpenBuild, RedstoneEditor,
};

use crate::app::Bench;

const EXTENSIONS: [&str; 4] = ["schem", "litematic", "nbt", "mcstructure"];

/// Somewhere beside the lamp of [`lamp_file`].
const fn spot(x: i32) -> BlockPos {
    BlockPos::new(x, 0, 0)
}

/// A build of one lamp.
fn lamp_file(folder: &Path, name: &str) -> PathBuf {
    let (mut circuit, mut catalog) = (Circuit::default(), BlockCatalog::default());
    circuit.set(spot(0), catalog.parse("redstone_lamp").unwrap());
    let path = folder.join(name);
    Build::capture_all(&circuit, &catalog).save(&path).unwrap();
    path
}

fn blocks_in(path: impl AsRef<Path>) -> usize {
    Build::open(path).unwrap().cells().len()
}

impl Bench {
    fn with_file(path: &Path) -> Self {
        let mut bench = Self::new();
        bench.file_action(FileAction::Open(path.to_owned()));
        bench
    }

    /// Waits for the threads that read and write, and lets what follows happen.
    fn finish_files(&mut self) {
        let mut quiet_frames = 0;
        for _ in 0..60_000 {
            self.update();
            let open = self.world().get::<OpenBuild>(self.editor);
            let storage = self.world().get_resource::<EditorStorage>();
            if open.is_some_and(OpenBuild::is_busy)
                || storage.is_some_and(EditorStorage::is_writing)
                || self.get::<EditorFile>().is_saving()
            {
                quiet_frames = 0;
                thread::sleep(Duration::from_millis(1));
            } else if quiet_frames == 2 {
                return;
            } else {
                quiet_frames += 1;
            }
        }
        panic!("the editor should finish with its file");
    }

    pub fn file_action(&mut self, action: FileAction) {
        self.world_mut().trigger(action);
        self.finish_files();
    }

    pub fn answer_file(&mut self, answer: Answer) {
        self.file_action(FileAction::Answer(answer));
    }

    /// The title of the question that is up, or nothing.
    fn file_question(&self) -> String {
        let question = self.get::<EditorFile>().question();
        question.map(|it| it.title().to_owned()).unwrap_or_default()
    }

    fn file_notice(&self) -> String {
        match self.get::<RedstoneEditor>().notice() {
            Some(Notice::Done(words) | Notice::Problem(words)) => words.clone(),
            None => String::new(),
        }
    }

    /// How many blocks there are, and whether they are unsaved.
    fn work(&self) -> (usize, bool) {
        let file = self.get::<EditorFile>();
        (self.get::<Circuit>().len(), file.has_unsaved_edits())
    }

    fn main_window(&mut self) -> Option<(Entity, &Window)> {
        let world = self.world_mut();
        let mut windows = world.query_filtered::<(Entity, &Window), With<PrimaryWindow>>();
        windows.single(world).ok()
    }

    fn close_window(&mut self) {
        let window = self.main_window().unwrap().0;
        self.world_mut()
            .write_message(WindowCloseRequested { window });
        self.finish_files();
    }
}
