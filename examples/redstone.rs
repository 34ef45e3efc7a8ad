//! The redstone editor as a game would embed it, with the inspector beside it.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tickwork::{
    SceneLoading,
    prelude::*,
    redstone::{EditorCamera, EditorHud, RedstoneEditor},
};
use clap::Parser;
use example_common::{ExamplePlugins, palette, widgets::label};

const CONTROLS: &str = "\
Right-click: use or place
Click: pick, or break if holding
Middle-click: take
R: turn
Space: run or pause
Drag: orbit
Right-drag: pan
Wheel: zoom
V: fly
F12: inspector";

/// Watch and edit a redstone build while it runs
#[derive(Parser)]
struct Args {
    /// A .mcstructure, .schem, .litematic or structure .nbt. Or drop one on the window
    file: Option<PathBuf>,
    #[command(flatten)]
    example: ExamplePlugins,
}

fn main() -> AppExit {
    let Args { file, example } = Args::parse();
    let pacing = PacingPlugin::new(PacingSettings::default().with_idle());
    let mut app = App::new();
    app.add_plugins((example, TickworkPlugins.set(pacing)))
        .add_systems(Startup, spawn_controls)
        .add_systems(Update, report_loading);

    let mut editor = app
        .world_mut()
        .spawn((Name::new("Editor"), RedstoneEditor::default()));
    if let Some(file) = file {
        editor.insert(OpenBuild::file(file));
    }
    app.run()
}

fn spawn_controls(mut commands: Commands, mut inspector: ResMut<Inspector>) {
    inspector.select("Redstone");
    inspector.visible = false;
    commands.spawn(EditorCamera::default());
    commands.spawn(EditorHud::default());
    commands.spawn((
        label(CONTROLS, 13.0, palette::MUTED),
        Node {
            position_type: PositionType::Absolute,
            left: px(14),
            bottom: px(80),
            ..default()
        },
    ));
}

/// Holds back `--screenshot` until the build is drawn.
fn report_loading(mut commands: Commands, editor: Single<(Entity, &OpenBuild, &CircuitView)>) {
    let (entity, open, view) = *editor;
    if open.is_busy() || view.progress() < 1.0 {
        commands.entity(entity).insert(SceneLoading);
    } else {
        commands.entity(entity).remove::<SceneLoading>();
    }
}
