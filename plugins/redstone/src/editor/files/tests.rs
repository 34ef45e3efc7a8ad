use std::{fs, thread, time::Duration};

use bevy::{
    time::TimeUpdateStrategy,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_tickwork_core::{SaveId, SavedGame, Snapshot};

use super::*;
use crate::{
    Block, BlockHit, BlockPos, Circuit, DebugAction, EditAction, EditorCamera, Facing, GAME_TICK,
    HandAction, Notice, OpenBuild, RedstonePlugin,
    editor::{actions, debugger, hand, rewinding},
};

struct Session {
    app: App,
    editor: Entity,
}

impl Session {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            WindowPlugin::default(),
        ))
        .add_plugins((
            RedstonePlugin::default(),
            plugin,
            actions::plugin,
            debugger::plugin,
            hand::plugin,
            rewinding::plugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(GAME_TICK));
        app.world_mut().spawn(EditorCamera::default());
        let editor = app.world_mut().spawn(RedstoneEditor::default()).id();
        app.update();
        Self { app, editor }
    }

    fn editor(&self) -> &RedstoneEditor {
        self.app.world().get(self.editor).unwrap()
    }

    fn file(&self) -> &EditorFile {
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
            if !open.is_some_and(OpenBuild::is_busy) && !self.file().is_saving() {
                return;
            }
            thread::sleep(Duration::from_millis(1));
        }
        panic!("the editor should finish with its file");
    }

    fn drop_file(&mut self, path: &Path) {
        let (window, path_buf) = (Entity::PLACEHOLDER, path.to_owned());
        self.app
            .world_mut()
            .write_message(FileDragAndDrop::DroppedFile { window, path_buf });
        self.finish();
    }

    fn place_on(&mut self, y: i32) {
        let (pos, side) = (BlockPos::new(0, y, 0), Facing::Up);
        self.act(HandAction::Select(0));
        self.act(HandAction::Place(BlockHit::new(pos, side)));
    }

    /// Does that, and lets all that follows from it happen.
    fn act(&mut self, action: impl for<'a> Event<Trigger<'a>: Default>) {
        self.app.world_mut().trigger(action);
        for _ in 0..4 {
            self.finish();
        }
    }

    fn window(&mut self) -> Option<Entity> {
        let world = self.app.world_mut();
        world
            .query_filtered::<Entity, With<PrimaryWindow>>()
            .single(world)
            .ok()
    }

    fn close(&mut self, window: Entity) {
        self.app
            .world_mut()
            .write_message(WindowCloseRequested { window });
        for _ in 0..4 {
            self.finish();
        }
    }

    fn is_asking(&self) -> bool {
        self.file().question().is_some()
    }

    fn save(&mut self) {
        self.act(FileAction::SaveCopy);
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
        assert!(session.file().has_unsaved_edits());
        session.save();
        assert!(!session.file().has_unsaved_edits());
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
    let schem = include_bytes!("../../../tests/redstone/fixtures/files/save_entities.schem");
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
fn another_build_replaces_unsaved_edits_only_when_the_user_agrees() {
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

    assert!(!session.is_asking());

    let lamp = one_lamp(folder.path());
    for _ in 0..2 {
        session.drop_file(&lamp);
    }
    session.act(FileAction::Answer(Answer::Cancel));
    assert_eq!((session.blocks(), session.is_asking()), (2, false));
    session.drop_file(&lamp);
    session.act(FileAction::Answer(Answer::Discard));
    assert_eq!((session.blocks(), session.is_asking()), (1, false));

    session.place_on(0);
    session.drop_file(&lamp);
    session.act(FileAction::Answer(Answer::Save));
    assert_eq!((session.blocks(), session.is_asking()), (1, false));
    let copy = Build::open(folder.path().join("lamp.edited.schem")).unwrap();
    assert_eq!(copy.cells().len(), 2);
}

#[test]
fn an_asset_that_changes_does_not_replace_unsaved_edits() {
    let folder = tempfile::tempdir().unwrap();
    let lamp = Build::open(one_lamp(folder.path())).unwrap();
    let mut session = Session::new();
    let world = session.app.world_mut();
    let handle = world.resource_mut::<Assets<Build>>().add(lamp.clone());
    world
        .entity_mut(session.editor)
        .insert(OpenBuild::asset(handle.clone()));
    session.finish();
    session.place_on(0);

    let mut builds = session.app.world_mut().resource_mut::<Assets<Build>>();
    builds.insert(&handle, lamp).unwrap();
    session.finish();
    assert_eq!((session.blocks(), session.is_asking()), (2, true));
}

#[test]
fn a_piston_build_opens_as_saved_and_is_marked_once_it_moves() {
    let folder = tempfile::tempdir().unwrap();
    let (facing, sticky) = (Facing::East, false);
    let blocks = [
        Block::RedstoneBlock,
        Block::Piston { facing, sticky },
        Block::SOLID,
    ];
    let mut circuit = Circuit::default();
    circuit.paste(
        (0..)
            .zip(blocks)
            .map(|(x, it)| (BlockPos::new(x, 0, 0), it.into())),
    );
    let build = Build::capture(&circuit, &default(), circuit.bounds().unwrap());

    for extension in ["mcstructure", "schem"] {
        let path = folder.path().join("piston").with_extension(extension);
        build.save(&path).unwrap();
        let mut session = Session::new();
        session.drop_file(&path);
        session.finish();
        assert!(!session.file().has_unsaved_edits());
        session.save();
        let copy = Build::open(path.with_extension(format!("edited.{extension}"))).unwrap();
        assert!(copy.cells().eq(Build::open(&path).unwrap().cells()));

        session.act(DebugAction::TogglePause);
        session.finish();
        assert_eq!(session.blocks(), 4);
        assert!(session.file().has_unsaved_edits());
    }
}

#[test]
fn levers_and_the_apps_own_edits_count_until_they_are_put_back() {
    let mut session = Session::new();
    let (pos, support) = (BlockPos::default(), Facing::Down);
    let mut circuit = Circuit::default();
    circuit.set(pos, Block::Lever { support });
    session
        .app
        .world_mut()
        .entity_mut(session.editor)
        .insert(circuit);
    session.finish();

    let changes: [(fn(&mut Circuit), bool); 4] = [
        (|it| assert!(it.use_block(default())), true),
        (|it| assert!(it.use_block(default())), false),
        (|it| it.set(BlockPos::new(1, 0, 0), Block::Lamp), true),
        (|it| it.remove(BlockPos::new(1, 0, 0)), false),
    ];
    for (change, is_unsaved) in changes {
        change(&mut session.app.world_mut().get_mut(session.editor).unwrap());
        session.finish();
        assert_eq!(session.file().has_unsaved_edits(), is_unsaved);
    }
}

#[test]
fn the_window_closes_only_when_no_edit_would_be_lost_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let lamp = one_lamp(folder.path());
    let copy = folder.path().join("lamp.edited.schem");
    for answer in [None, Some(Answer::Discard), Some(Answer::Save)] {
        let mut session = Session::new();
        let window = session.window().unwrap();
        session.drop_file(&lamp);
        if let Some(answer) = answer {
            session.place_on(0);
            session.close(window);
            session.act(FileAction::Answer(Answer::Cancel));
            assert_eq!(session.window(), Some(window));

            let palette = session.app.world_mut().spawn(Window::default()).id();
            session.close(palette);
            assert!(session.app.world().get_entity(palette).is_err());

            session.close(window);
            assert_eq!(session.window(), Some(window));
            session.act(FileAction::Answer(answer));
            session.finish();
        } else {
            session.close(window);
        }
        assert_eq!(session.window(), None);
        assert_eq!(copy.exists(), answer == Some(Answer::Save));
    }
}

#[test]
fn a_save_that_fails_keeps_the_window_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::new();
    session.drop_file(&one_lamp(folder.path()));
    session.save();
    let copy = folder.path().join("lamp.edited.schem");
    fs::remove_file(&copy).unwrap();
    fs::create_dir(&copy).unwrap();

    session.place_on(0);
    let window = session.window().unwrap();
    session.close(window);
    session.act(FileAction::Answer(Answer::Save));
    assert!(session.is_asking() && session.file().has_unsaved_edits());
    assert_eq!(session.window(), Some(window));
    assert!(
        matches!(&session.editor().notice, Some(Notice::Problem(it)) if it.contains("Cannot save"))
    );
}

#[test]
fn an_edit_from_before_a_load_cannot_be_undone_in_the_loaded_circuit() {
    let mut session = Session::new();
    let id = SaveId::new("workbench");
    session
        .app
        .world_mut()
        .entity_mut(session.editor)
        .insert(id);
    session.place_on(0);
    let saved = SavedGame::capture(session.app.world_mut()).unwrap();
    session.place_on(1);
    saved.restore(session.app.world_mut()).unwrap();
    for action in [
        EditAction::Undo,
        EditAction::Undo,
        EditAction::Redo,
        EditAction::Redo,
    ] {
        session.act(action);
        assert_eq!(session.blocks(), 1);
    }
}

#[test]
fn undo_and_unsaved_edits_follow_a_rewind() {
    let mut session = Session::new();
    let snapshots = [0, 1, 2].map(|y| {
        let snapshot = Snapshot::capture(session.app.world_mut()).unwrap();
        session.place_on(y);
        snapshot
    });
    for blocks in [1, 2, 0] {
        snapshots[blocks].restore(session.app.world_mut()).unwrap();
        session.act(EditAction::Redo);
        assert_eq!(session.blocks(), blocks);
        assert_eq!(session.file().has_unsaved_edits(), blocks > 0);
        session.act(EditAction::Undo);
        assert_eq!(session.blocks(), blocks.saturating_sub(1));
    }
}

#[test]
fn a_build_that_a_rewind_has_brought_back_is_saved_under_its_own_name() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [first, second] = folders.each_ref().map(|folder| one_lamp(folder.path()));
    let mut session = Session::new();
    session.drop_file(&first);
    let snapshot = Snapshot::capture(session.app.world_mut()).unwrap();
    session.drop_file(&second);
    session.place_on(0);
    session.save();

    snapshot.restore(session.app.world_mut()).unwrap();
    session.save();
    let blocks = [first, second].map(|path| {
        let saved = Build::open(path.with_file_name("lamp.edited.schem"));
        saved.unwrap().to_circuit().len()
    });
    assert_eq!(blocks, [1, 2]);
}
