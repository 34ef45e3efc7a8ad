//! Builds that are part of the program.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_tickwork_redstone::{Build, FileAction, Notice, RedstoneEditor};

/// Builds to try, which the welcome card and the File menu offer. There are none by default.
#[derive(Resource, Debug, Default, Clone)]
pub struct DemoBuilds(pub Vec<DemoBuild>);

/// One of the [`DemoBuilds`].
#[derive(Debug, Clone, Copy)]
pub struct DemoBuild {
    name: &'static str,
    about: &'static str,
    bytes: &'static [u8],
}

impl DemoBuild {
    /// `about` is its tooltip, and `bytes` are those of a file in any of the formats.
    pub const fn new(name: &'static str, about: &'static str, bytes: &'static [u8]) -> Self {
        Self { name, about, bytes }
    }

    pub(super) fn button(self, ui: &mut Ui, commands: &mut Commands) {
        if ui.button(self.name).on_hover_text(self.about).clicked() {
            commands.run_system_cached_with(open, self);
        }
    }
}

fn open(In(demo): In<DemoBuild>, mut commands: Commands, mut editor: Single<&mut RedstoneEditor>) {
    let name = demo.name.to_owned();
    match Build::from_bytes(demo.bytes) {
        Ok(build) => commands.trigger(FileAction::OpenBuild { name, build }),
        Err(cause) => editor.report(Notice::Problem(format!("Cannot open {name}: {cause}"))),
    }
}
