//! `tickwork-workbench`: builds and debugs redstone.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
};
use bevy_tickwork::{
    AutoScreenshotPlugin, SceneLoading,
    inspector::workbench::{Workbench, WorkbenchPlugin},
    pacing::PacingViewPlugin,
    prelude::*,
    redstone::GAME_TICK,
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
    app.add_plugins(DefaultPlugins.set(WindowPlugin {
        primary_window: Some(window),
        ..default()
    }))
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
    .add_systems(Update, report_loading);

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
