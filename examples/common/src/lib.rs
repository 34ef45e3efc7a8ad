//! The window, look and `--screenshot` flag that the examples share.
//!
//! In an app of your own, `DefaultPlugins` takes the place of [`ExamplePlugins`].

pub mod palette;
mod story;
pub mod widgets;

use std::path::PathBuf;

use bevy::{
    asset::UnapprovedPathMode,
    prelude::*,
    window::{WindowResizeConstraints, WindowResolution},
};
use bevy_tickwork::AutoScreenshotPlugin;
use clap::Parser;
pub use story::Story;

/// Bevy's default plugins, set up for an example.
///
/// `ExamplePlugins::from_args()` reads the command line. An example with arguments of its own
/// takes this as a `#[command(flatten)]` field instead.
#[derive(Parser, Debug, Clone)]
#[command(about = None, long_about = None)]
pub struct ExamplePlugins {
    /// Save a frame as FILE once the scene is ready, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

impl ExamplePlugins {
    /// Reads the command line of an example that has no other arguments.
    pub fn from_args() -> Self {
        Self::parse()
    }
}

impl Plugin for ExamplePlugins {
    fn build(&self, app: &mut App) {
        let window = Window {
            title: "bevy_tickwork".into(),
            resolution: WindowResolution::new(1280, 720),
            resize_constraints: WindowResizeConstraints {
                min_width: 1024.0,
                min_height: 600.0,
                ..default()
            },
            ..default()
        };
        app.add_plugins(
            DefaultPlugins
                .set(WindowPlugin {
                    primary_window: Some(window),
                    ..default()
                })
                .set(AssetPlugin {
                    // The examples open whatever file the user names.
                    unapproved_path_mode: UnapprovedPathMode::Allow,
                    ..default()
                }),
        )
        .add_plugins(widgets::plugin)
        .insert_resource(ClearColor(palette::BACKGROUND));

        // Bevy's own font is monospaced and has only ASCII, so borrow egui's.
        let font = Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
        app.world_mut()
            .resource_mut::<Assets<Font>>()
            .insert(AssetId::default(), font)
            .expect("the default id should always be valid");

        app.add_plugins(AutoScreenshotPlugin {
            path: self.screenshot.clone(),
        });
    }
}
