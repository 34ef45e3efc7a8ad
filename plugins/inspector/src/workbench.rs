//! A workbench for redstone: panels around the editor's 3D view.
//!
//! [`WorkbenchPlugin`] lays all of them out. Each is also a system that takes the `Ui`, to run with
//! [`World::run_system_cached_with`] in a layout of your own, beside [`WorkbenchPanelsPlugin`].

mod block;
mod breakpoints;
mod console;
mod files;
mod hotbar;
mod icon_button;
mod icons;
mod keys;
mod layout;
mod modal;
mod palette;
mod picker;
mod pictures;
mod search_field;
mod selection;
mod signals;
mod status;
mod tools;
mod transport;
mod view;
mod warnings;
mod waveforms;

use bevy::prelude::*;
pub use block::block_panel;
pub use breakpoints::breakpoints_panel;
pub use console::{FocusCommandLine, RunCommand, command_line};
pub use files::{DemoBuild, DemoBuilds, file_dialogs, file_menu};
pub use hotbar::hotbar;
pub use keys::keys_panel;
pub use layout::Workbench;
pub use palette::{FocusPalette, palette_panel};
pub use picker::{FileKind, FilePicker};
pub use selection::{edit_menu, selection_panel};
pub use signals::signals_panel;
pub use status::{status_line, viewport_hints};
pub use tools::{camera_controls, tool_buttons};
pub use transport::transport_bar;
pub use view::{compass, view_panel};
pub use warnings::warnings_panel;
pub use waveforms::waveforms_panel;

use crate::plugin::EguiHostPlugin;

/// Fills the window with the workbench, for as long as an entity has [`Workbench`].
///
/// Add it after `DefaultPlugins`, `RedstonePlugin` and `RedstoneViewPlugin`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct WorkbenchPlugin {}

impl Plugin for WorkbenchPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((WorkbenchPanelsPlugin::default(), layout::plugin));
        EguiHostPlugin::add_to(app);
    }
}

/// What the workbench's panels need, for an app that lays them out itself.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct WorkbenchPanelsPlugin {}

impl Plugin for WorkbenchPanelsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(block::plugin)
            .add_plugins(console::plugin)
            .add_plugins(files::plugin)
            .add_plugins(pictures::plugin)
            .add_plugins(icons::plugin)
            .add_plugins(palette::plugin)
            .add_plugins(view::plugin);
    }
}
