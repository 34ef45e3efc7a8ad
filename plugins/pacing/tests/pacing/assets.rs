//! Assets that load or change while the app is idle, and the settings in a scene file.

use std::{
    io,
    path::Path,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
};

use bevy::{
    asset::{
        AssetLoader, LoadContext,
        io::{
            AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher, Reader,
            memory::{Dir, MemoryAssetReader},
        },
    },
    ecs::entity::EntityHashMap,
    tasks::futures_lite::future::yield_now,
    world_serialization::{DynamicWorld, DynamicWorldBuilder, WorldSerializationPlugin},
};
use bevy_tickwork_pacing::{AwaitedAssets, FrameStats, Overrun, PacingWaker, Precision};

use super::*;

/// Far more than any test needs.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Asset, TypePath)]
struct Note(Vec<u8>);

#[derive(TypePath, Default)]
struct NoteLoader {
    is_held: Arc<AtomicBool>,
}

impl AssetLoader for NoteLoader {
    type Asset = Note;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Note> {
        while self.is_held.load(Ordering::Acquire) {
            yield_now().await;
        }
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Note(bytes))
    }
}

fn source_with(path: &str, text: &str) -> (AssetSourceBuilder, Dir) {
    let root = Dir::default();
    root.insert_asset_text(Path::new(path), text);
    let reader = MemoryAssetReader { root: root.clone() };
    let source = AssetSourceBuilder::new(move || Box::new(reader.clone()));
    (source, root)
}

fn asset_plugin(watch: bool) -> AssetPlugin {
    AssetPlugin {
        watch_for_changes_override: Some(watch),
        ..default()
    }
}

fn app_with(source: AssetSourceBuilder, pacing: PacingPlugin) -> App {
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((MinimalPlugins, asset_plugin(false), pacing));
    app
}

#[test]
fn a_slow_load_is_taken_in_soon_after_it_ends_and_the_app_then_sleeps() {
    let end = 100_000 * MS;
    let clock = SimulatedClock::default();
    let pacing = PacingPlugin::new(at(60.0).with_idle()).with_clock(clock.clone());
    let mut app = app_with(source_with("a.note", "slow").0, pacing);
    let is_held = Arc::new(AtomicBool::new(true));
    app.init_asset::<Note>().register_asset_loader(NoteLoader {
        is_held: is_held.clone(),
    });
    let handle: Handle<Note> = app.world().resource::<AssetServer>().load("a.note");

    // The loader runs in real time, so a frame waits for it.
    let finish_load = move |world: &mut World| {
        if world.resource::<Time<Real>>().elapsed() >= end {
            is_held.store(false, Ordering::Release);
            while !world.resource::<Assets<Note>>().contains(&handle) {
                bevy::asset::handle_internal_asset_events(world);
            }
        }
    };
    app.add_systems(Update, finish_load);
    let frames = frame_starts(app, 9999).len();
    assert!((end..end * 5 / 4).contains(&clock.elapsed()));
    assert!(frames < 300, "{frames} frames");
}

#[test]
fn a_changed_file_wakes_the_app() {
    struct Watcher;
    impl AssetWatcher for Watcher {}

    for (id, path) in [(None, "a.note"), (Some("mods"), "mods://a.note")] {
        let (source, folder) = source_with("a.note", "old");
        let (hand_over, watchers) = mpsc::channel();
        let source = source.with_watcher(move |changes| {
            hand_over.send(changes).unwrap();
            Some(Box::new(Watcher))
        });
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source_with("b.note", "").0)
            .register_asset_source(id, source)
            .add_plugins((MinimalPlugins, asset_plugin(true)))
            .add_plugins(PacingPlugin::new(at(200.0).with_idle()))
            .init_asset::<Note>()
            .init_asset_loader::<NoteLoader>();
        let mut awaited = app.world_mut().resource_mut::<AwaitedAssets>();
        awaited.watch_source("mods");

        let handle: Handle<Note> = app.world().resource::<AssetServer>().load(path);
        let (report, frames) = mpsc::channel();
        app.add_systems(
            Update,
            move |notes: Res<Assets<Note>>, mut commands: Commands| {
                if notes.get(&handle).is_some_and(|note| note.0 == b"new") {
                    commands.write_message(AppExit::Success);
                }
            },
        )
        .add_systems(First, move |stats: Res<FrameStats>| {
            _ = report.send(stats.frames() > 0 && stats.wake_reasons().next().is_none());
        });

        let changes = watchers.recv().unwrap();
        let waker = app.world().resource::<PacingWaker>().clone();
        thread::spawn(move || {
            while !frames.recv().unwrap() {}
            while frames.recv_timeout(200 * MS).is_ok() {}
            folder.insert_asset_text(Path::new("a.note"), "new");
            let change = AssetSourceEvent::ModifiedAsset("a.note".into());
            changes.try_send(change).unwrap();
            while frames.recv_timeout(TIMEOUT).is_ok() {}
            waker.exit(AppExit::error());
        });
        assert_eq!(app.run(), AppExit::Success, "{path}");
    }
}

/// An app with the resources of a scene file.
fn load_scene(text: &str) -> App {
    let pacing = PacingPlugin::default().with_clock(SimulatedClock::default());
    let mut app = app_with(source_with("a.scn.ron", text).0, pacing);
    app.add_plugins(WorldSerializationPlugin);
    let server = app.world().resource::<AssetServer>().clone();
    let scene: Handle<DynamicWorld> = server.load("a.scn.ron");
    while !server.is_loaded(&scene) {
        assert!(!server.load_state(&scene).is_failed(), "{text}");
        bevy::asset::handle_internal_asset_events(app.world_mut());
    }
    let mut scenes = app.world_mut().resource_mut::<Assets<DynamicWorld>>();
    let scene = scenes.remove(&scene).unwrap();
    scene
        .write_to_world(app.world_mut(), &mut EntityHashMap::new())
        .unwrap();
    app
}

#[test]
fn the_settings_survive_a_scene_file() {
    let settings = at(12.5)
        .with_hidden(FrameRate::hz(0.5))
        .with_overrun(Overrun::Skip)
        .with_precision(Precision::Exact)
        .with_idle();
    let (app, _) = simulated(settings.clone());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(app.world(), &registry)
        .deny_resource::<Time<Real>>()
        .extract_resources()
        .build();
    let text = scene.serialize(&registry).unwrap();

    let loaded = load_scene(&text);
    assert_eq!(loaded.world().resource::<PacingSettings>(), &settings);
    assert_eq!(millis(&frame_starts(loaded, 3)), [0, 80, 160]);

    let impossible = load_scene(&text.replace("12.5", "-1.0"));
    assert_eq!(millis(&frame_starts(impossible, 3)), [0, 16, 33]);
}
