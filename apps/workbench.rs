//! `tickwork-workbench`: builds and debugs redstone.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
};
use bevy_tickwork::{
    AutoScreenshotPlugin, SceneLoading, data_dir,
    inspector::workbench::{DemoBuild, DemoBuilds, Workbench, WorkbenchPlugin},
    pacing::PacingViewPlugin,
    prelude::*,
    redstone::{EditorStorage, GAME_TICK},
};
use clap::Parser;

/// Build, run and debug Minecraft-style redstone
#[derive(Parser)]
#[command(name = "tickwork-workbench", version)]
struct Args {
    /// A .litematic, .schem, .mcstructure or structure .nbt to open
    file: Option<PathBuf>,
    /// Save a frame as FILE once the build is drawn, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

macro_rules! demo {
    ($name:literal, $file:literal, $about:literal) => {
        DemoBuild::new(
            $name,
            $about,
            include_bytes!(concat!("../assets/circuits/", $file)),
        )
    };
}

const DEMOS: [DemoBuild; 8] = [
    demo!("Gates", "gates.mcstructure", "NOT, OR, AND and XOR"),
    demo!("Latch", "latch.mcstructure", "Two torches that remember"),
    demo!("Clock", "clock.mcstructure", "A comparator clock"),
    demo!("Adder", "adder.mcstructure", "Four bits, with carry"),
    demo!("Counter", "counter.mcstructure", "With a display"),
    demo!("Door", "door.mcstructure", "A 2×2 piston door"),
    demo!("Vault", "vault.schem", "A 4×4 door of slime and honey"),
    demo!("Sorter", "sorter.schem", "Hoppers that sort five items"),
];

fn main() -> AppExit {
    let Args { file, screenshot } = Args::parse();
    let window = Window {
        title: "Tickwork workbench".into(),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints {
            min_width: 1024.0,
            min_height: 600.0,
            ..default()
        },
        ..default()
    };
    let mut app = App::new();
    // A screenshot is of the build, and must not show an offer to recover another.
    let data = data_dir("tickwork-workbench").filter(|_| screenshot.is_none());
    let windows = WindowPlugin {
        primary_window: Some(window),
        ..default()
    };
    // The program has no folder of assets to watch.
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        ..default()
    };
    app.add_plugins(DefaultPlugins.set(windows).set(assets))
        .add_plugins((
            PacingPlugin::new(PacingSettings::default().with_idle()),
            PacingViewPlugin::default(),
            RedstonePlugin::default(),
            RedstoneViewPlugin::default(),
            WorkbenchPlugin::default(),
            AutoScreenshotPlugin { path: screenshot },
        ))
        .insert_resource(Time::<Fixed>::from_duration(GAME_TICK))
        .insert_resource(ClearColor(Color::srgb_u8(0x12, 0x15, 0x1c)))
        .insert_resource(DemoBuilds(DEMOS.into()))
        .add_systems(Update, report_loading);
    if let Some(folder) = data {
        app.insert_resource(EditorStorage::open(folder));
    }

    let mut workbench = app.world_mut().spawn(Workbench::default());
    if let Some(file) = file {
        workbench.insert(OpenBuild::file(file));
    }
    app.run()
}

/// Holds back `--screenshot` until the build is drawn.
fn report_loading(
    mut commands: Commands,
    editor: Single<(Entity, &OpenBuild, &CircuitView, Has<SceneLoading>)>,
) {
    let (entity, open, view, was_loading) = *editor;
    match (was_loading, open.is_busy() || view.progress() < 1.0) {
        (false, true) => _ = commands.entity(entity).insert(SceneLoading),
        (true, false) => _ = commands.entity(entity).remove::<SceneLoading>(),
        _ => {}
    }
}
