//! Unsaved work and recent files, from one run to the next. Dropping an app is its crash.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{Wake, WakeRequests};
use bevy_tickwork_redstone::{
    Answer, Circuit, DebugAction, EditAction, EditorFile, EditorStorage, FileAction, GAME_TICK,
    Rules, Signal, SignalAction, Signals,
};
use tempfile::tempdir;

use super::{EXTENSIONS, blocks_in, lamp_file, spot};
use crate::app::Bench;

impl Bench {
    pub(super) fn with_storage(folder: &Path) -> Self {
        let mut bench = Self::new();
        bench.insert_resource(EditorStorage::open(folder));
        bench
    }

    /// Lets that much real time pass.
    pub(super) fn idle(&mut self, seconds: u64) {
        let step = Duration::from_secs(seconds);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(step));
        self.update();
        self.insert_resource(TimeUpdateStrategy::ManualDuration(GAME_TICK));
        self.finish_files();
    }

    fn storage(&self) -> &EditorStorage {
        self.world().resource()
    }

    fn recover_latest(&mut self) {
        let folder = self.storage().recoverable()[0].folder().to_owned();
        self.file_action(FileAction::Recover(folder));
    }
}

/// The builds that are kept for recovery.
fn kept(data: &Path) -> Vec<PathBuf> {
    let slots = fs::read_dir(data.join("recovery")).into_iter().flatten();
    let slots = slots.map(|it| it.unwrap().path());
    let builds = slots.flat_map(|slot| EXTENSIONS.map(|it| slot.join("build").with_extension(it)));
    builds.filter(|it| it.exists()).collect()
}

/// Leaves a lamp's file with a second block unsaved.
pub(super) fn crash(data: &Path, name: &str) -> PathBuf {
    let (path, mut bench) = (lamp_file(data, name), Bench::with_storage(data));
    bench.file_action(FileAction::Open(path.clone()));
    bench.place(spot(1), "red_wool");
    bench.idle(1);
    path
}

#[test]
fn recovered_work_is_unsaved_and_belongs_to_its_file() {
    for extension in ["litematic", "mcstructure"] {
        let folder = tempdir().unwrap();
        let (data, name) = (folder.path(), format!("a \"lamp\" №1.{extension}"));
        let path = crash(data, &name);
        // Looking at it, and recovering it, both leave it to recover.
        drop(Bench::with_storage(data));
        Bench::with_storage(data).recover_latest();

        let mut bench = Bench::with_storage(data);
        assert_eq!(bench.storage().recoverable()[0].name(), Some(&*name));
        bench.recover_latest();
        assert_eq!((bench.work(), blocks_in(&path)), ((2, true), 1));
        assert_eq!(bench.describe(spot(1)), "red_wool");
        bench.file_action(FileAction::Save);
        assert_eq!((bench.work(), blocks_in(&path)), ((2, false), 2));
        assert_eq!(fs::read_dir(data.join("recovery")).unwrap().count(), 0);
    }
}

#[test]
fn a_recovered_new_circuit_keeps_its_edition_and_its_names() {
    for (rules, name) in [
        (Rules::Java, "new.litematic"),
        (Rules::Bedrock, "new.mcstructure"),
    ] {
        let data = tempdir().unwrap();
        let mut bench = Bench::with_storage(data.path());
        bench.file_action(FileAction::New(rules));
        bench.place(spot(-4), "redstone_lamp");
        bench.idle(1);
        bench.act(SignalAction::Add(Signal::new("out", [spot(-4)]).unwrap()));
        bench.idle(1);
        drop(bench);

        let mut bench = Bench::with_storage(data.path());
        bench.recover_latest();
        assert_eq!(bench.get::<Circuit>().rules(), rules);
        assert_eq!(bench.get::<EditorFile>().path(), None);
        let out = bench.get::<Signals>().get("out").unwrap().cells()[0];
        assert!(bench.describe(out).starts_with("redstone_lamp"));
        bench.file_action(FileAction::SaveAs(data.path().join(name)));
        assert_eq!(
            (bench.work(), bench.file_question()),
            ((1, false), default())
        );
    }
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since() {
    let data = tempdir().unwrap();
    let path = crash(data.path(), "lamp.schem");
    let mut bench = Bench::with_storage(data.path());
    bench.file_action(FileAction::Open(path));
    bench.place(spot(5), "stone");
    bench.recover_latest();
    assert_eq!(bench.file_question(), "Save the changes to lamp.schem?");
    bench.answer_file(Answer::Save);
    assert_eq!(bench.describe(spot(1)), "red_wool");
    bench.file_action(FileAction::Save);
    assert_eq!(bench.file_question(), "lamp.schem has changed on disk");
}

#[test]
fn work_is_kept_while_edits_go_on_and_an_idle_app_wakes_for_it() {
    let data = tempdir().unwrap();
    let mut bench = Bench::with_storage(data.path());
    bench.place(spot(0), "stone");
    let wakes = bench.world().resource::<WakeRequests>().to_vec();
    let wake = wakes.iter().find(|it| it.reason.starts_with("keeping"));
    assert_eq!(
        wake.unwrap().wake,
        Wake::AfterRealTime(Duration::from_secs(1))
    );
    for x in 1..=20 {
        bench.place(spot(x), "stone");
    }
    assert!(bench.storage().is_writing());
    bench.finish_files();
    assert_eq!(blocks_in(&kept(data.path())[0]), 21);
}

#[test]
fn a_running_circuit_is_kept_only_now_and_then() {
    let data = tempdir().unwrap();
    let mut bench = Bench::with_storage(data.path());
    bench.file_action(FileAction::New(Rules::Java));
    bench.place(spot(0), "observer[facing=east]");
    bench.place(spot(1), "observer[facing=west]");
    bench.act(DebugAction::Run);
    bench.idle(1);
    let copy = kept(data.path()).remove(0);
    fs::remove_file(&copy).unwrap();
    for _ in 0..10 {
        bench.idle(1);
    }
    assert!(!copy.exists() && !bench.get::<Circuit>().is_settled());
    bench.idle(30);
    assert!(copy.exists());
}

#[test]
fn work_that_is_undone_saved_or_discarded_is_not_kept() {
    let ends: [fn(&mut Bench); 4] = [
        |bench| bench.act(EditAction::Undo),
        |bench| bench.act(FileAction::Save),
        |bench| bench.file_action(FileAction::New(Rules::Java)),
        Bench::close_window,
    ];
    for end in ends {
        let data = tempdir().unwrap();
        let mut bench = Bench::with_storage(data.path());
        bench.file_action(FileAction::Open(lamp_file(data.path(), "lamp.schem")));
        bench.place(spot(1), "stone");
        bench.idle(1);
        assert_eq!(kept(data.path()).len(), 1);
        end(&mut bench);
        bench.answer_file(Answer::Discard);
        bench.idle(60);
        assert_eq!(kept(data.path()), [] as [PathBuf; 0]);
    }
}

#[test]
fn an_app_that_is_told_to_exit_keeps_its_last_edit() {
    let data = tempdir().unwrap();
    let mut bench = Bench::with_storage(data.path());
    bench.place(spot(0), "stone");
    bench.world_mut().write_message(AppExit::from_code(130));
    bench.update();
    assert_eq!(blocks_in(&kept(data.path())[0]), 1);
}

#[test]
fn two_apps_leave_each_others_work_alone_and_share_their_recent_files() {
    let data = tempdir().unwrap();
    let paths = ["a.schem", "b.schem"].map(|name| lamp_file(data.path(), name));
    let mut benches = [(); 2].map(|()| Bench::with_storage(data.path()));
    for (bench, path) in benches.iter_mut().zip(&paths) {
        bench.file_action(FileAction::Open(path.clone()));
        bench.place(spot(1), "stone");
        bench.idle(1);
    }
    assert!(EditorStorage::open(&data).recoverable().is_empty());
    benches[0].file_action(FileAction::Save);
    drop(benches);

    let storage = EditorStorage::open(&data);
    let names: Vec<_> = storage.recoverable().iter().map(|it| it.name()).collect();
    assert_eq!(names, [Some("b.schem")]);
    assert_eq!(storage.recent(), paths);
}

#[test]
fn what_is_damaged_is_reported_and_kept() {
    for file in ["recovery/1/about.ron", "recovery/1/build.schem"] {
        let data = tempdir().unwrap();
        crash(data.path(), "lamp.schem");
        let damaged = [file, "recent.ron"].map(|it| data.path().join(it));
        for path in &damaged {
            fs::write(path, "garbled").unwrap();
        }
        let mut bench = Bench::with_storage(data.path());
        bench.recover_latest();
        assert!(bench.file_notice().starts_with("Cannot"), "{file}");
        bench.file_action(FileAction::Open(data.path().join("lamp.schem")));
        bench.place(spot(1), "stone");
        bench.idle(1);
        assert_eq!(bench.storage().recent().len(), 1);
        assert_eq!(damaged.map(|it| fs::read(it).unwrap()), [b"garbled"; 2]);
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_reported() {
    let folder = tempdir().unwrap();
    let mut bench = Bench::with_storage(&lamp_file(folder.path(), "no folder.schem"));
    bench.place(spot(0), "stone");
    bench.idle(1);
    assert!(
        bench
            .file_notice()
            .starts_with("Unsaved work cannot be kept")
    );
}

#[test]
fn what_version_1_has_stored_is_read() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/workbench/fixtures/storage-1");
    let data = tempdir().unwrap();
    fs::create_dir_all(data.path().join("recovery/1")).unwrap();
    for file in [
        "recent.ron",
        "recovery/1/about.ron",
        "recovery/1/build.schem",
    ] {
        fs::copy(fixture.join(file), data.path().join(file)).unwrap();
    }
    let mut bench = Bench::with_storage(data.path());
    let adder = Path::new("/builds/4 bit \"adder\" №2.litematic");
    assert_eq!(bench.storage().recent()[1], adder);
    bench.recover_latest();
    assert_eq!(bench.get::<EditorFile>().name(), "vault.schem");
    assert_eq!(bench.work(), (blocks_in(&kept(&fixture)[0]), true));
}
