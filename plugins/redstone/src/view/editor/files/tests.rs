use std::{fs, thread, time::Duration};

use super::*;
use crate::{Block, BlockHit, Facing, RedstonePlugin, view::editor::act};

struct Session {
    app: App,
    editor: Entity,
}

impl Session {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, RedstonePlugin::default(), plugin))
            .add_message::<FileDragAndDrop>()
            .add_observer(act);
        app.world_mut().spawn(EditorCamera::default());
        let editor = app.world_mut().spawn(RedstoneEditor::default()).id();
        Self { app, editor }
    }

    fn editor(&self) -> &RedstoneEditor {
        self.app.world().get(self.editor).unwrap()
    }

    fn blocks(&self) -> usize {
        self.app.world().get::<Circuit>(self.editor).unwrap().len()
    }

    /// Waits for the threads that read and write.
    fn finish(&mut self) {
        for _ in 0..30_000 {
            self.app.update();
            let open = self.app.world().get::<OpenBuild>(self.editor);
            if !open.is_some_and(OpenBuild::is_busy) && self.editor().saving.task.is_none() {
                return;
            }
            thread::sleep(Duration::from_millis(1));
        }
        panic!("the editor should finish with its file");
    }

    fn drop_file(&mut self, path: &Path) {
        let (window, path_buf) = (Entity::PLACEHOLDER, path.to_owned());
        (self.app.world_mut()).write_message(FileDragAndDrop::DroppedFile { window, path_buf });
        self.finish();
    }

    fn place_on(&mut self, y: i32) {
        let (pos, side) = (BlockPos::new(0, y, 0), Facing::Up);
        self.app.world_mut().trigger(Action::Hold(Some(0)));
        self.app
            .world_mut()
            .trigger(Action::Apply(BlockHit { pos, side }));
    }

    fn save(&mut self) {
        self.app.world_mut().trigger(Action::Save);
        self.finish();
    }
}

fn one_lamp(folder: &Path) -> PathBuf {
    let (mut circuit, path) = (Circuit::default(), folder.join("lamp.schem"));
    circuit.set(BlockPos::default(), Block::Lamp);
    Build::capture(&circuit, &default(), default())
        .save(&path)
        .unwrap();
    path
}

#[test]
fn saving_replaces_only_the_editors_own_copy() {
    let folder = tempfile::tempdir().unwrap();
    let original = one_lamp(folder.path());
    let earlier = folder.path().join("lamp.edited.schem");
    fs::write(&earlier, "precious").unwrap();

    let mut session = Session::new();
    session.drop_file(&original);
    for y in [0, 1] {
        session.place_on(y);
        assert!(session.editor().has_unsaved_edits());
        session.save();
        assert!(!session.editor().has_unsaved_edits());
    }

    let blocks_in = |path: PathBuf| Build::open(path).unwrap().cells().len();
    assert_eq!(blocks_in(folder.path().join("lamp.edited-2.schem")), 3);
    assert_eq!(blocks_in(original), 1);
    assert_eq!(fs::read_to_string(earlier).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_file_is_saved_in_its_own_format_with_all_that_it_held() {
    let folder = tempfile::tempdir().unwrap();
    let original = folder.path().join("stand.litematic");
    let schem = include_bytes!("../../../../tests/redstone/fixtures/files/save_entities.schem");
    Build::from_bytes(schem).unwrap().save(&original).unwrap();

    let mut session = Session::new();
    session.drop_file(&original);
    session.place_on(0);
    session.save();

    let saved = Build::open(folder.path().join("stand.edited.litematic")).unwrap();
    assert_eq!(saved.cells().len(), 4);
    assert_eq!(saved.warnings()[0].subject(), "armor_stand");
}

#[test]
fn unsaved_edits_outlast_one_drop_and_any_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::new();
    session.place_on(0);
    session.place_on(1);

    for _ in 0..2 {
        session.drop_file(&folder.path().join("missing.schem"));
    }
    let notice = &session.editor().notice;
    assert!(
        matches!(notice, Some(Notice::Problem(it)) if it.contains("Cannot open missing.schem"))
    );

    let lamp = one_lamp(folder.path());
    session.drop_file(&lamp);
    assert_eq!(session.blocks(), 2);
    session.drop_file(&lamp);
    assert_eq!(session.blocks(), 1);
}
