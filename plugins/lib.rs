//! Bevy plugins for things that happen tick by tick.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_tickwork::prelude::*;
//!
//! App::new().add_plugins((DefaultPlugins, TickworkPlugins)).run();
//! ```
//!
//! This crate only gathers the others. Each is behind the cargo feature of its name, and works
//! alone too.
//!
//! | Module | Gives |
//! |---|---|
//! | `timers` | Timed events and tweens that cost nothing while they wait. |
//! | `pacing` | An exact frame rate, and sleep while nothing happens. |
//! | `snake` | The game, as a mini-game to embed and as rules for bots. |
//! | `script` | A story VM for `.adv` and Yarn, with saves that survive edits. |
//! | `redstone` | Minecraft-style circuits, editable while they run. |
//! | `inspector` | An egui panel for each. |

use bevy::{app::PluginGroupBuilder, ecs::schedule::InternedSystemSet, prelude::*};
pub use bevy_tickwork_core::{
    AtomicFile, DecodeError, OlderSave, SaveError, SaveFile, Wake, WakePlugin, WakeRequest,
    WakeRequests, WakeSystems, data_dir, decode_text, read_bytes, read_text, ticks_covered,
    write_atomically,
};
#[cfg(feature = "inspector")]
pub use bevy_tickwork_inspector as inspector;
#[cfg(feature = "pacing")]
pub use bevy_tickwork_pacing as pacing;
#[cfg(feature = "redstone")]
pub use bevy_tickwork_redstone as redstone;
#[cfg(feature = "script")]
pub use bevy_tickwork_script as script;
#[cfg(feature = "snake")]
pub use bevy_tickwork_snake as snake;
#[cfg(feature = "timers")]
pub use bevy_tickwork_timers as timers;

/// The preludes of all enabled plugins.
pub mod prelude {
    pub use bevy_tickwork_core::prelude::*;

    pub use crate::TickworkPlugins;
    #[cfg(feature = "inspector")]
    pub use crate::inspector::prelude::*;
    #[cfg(feature = "pacing")]
    pub use crate::pacing::prelude::*;
    #[cfg(feature = "redstone")]
    pub use crate::redstone::prelude::*;
    #[cfg(feature = "script")]
    pub use crate::script::prelude::*;
    #[cfg(feature = "snake")]
    pub use crate::snake::prelude::*;
    #[cfg(feature = "timers")]
    pub use crate::timers::prelude::*;
}

/// Every plugin whose cargo feature is on, with its view and the inspector.
///
/// Add it after `DefaultPlugins`. Without a display, use [`HeadlessTickworkPlugins`].
#[derive(Debug, Default)]
pub struct TickworkPlugins;

impl PluginGroup for TickworkPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add_group(HeadlessTickworkPlugins);

        #[cfg(all(feature = "pacing", feature = "view"))]
        let group = group.add(pacing::PacingViewPlugin::default());

        #[cfg(all(feature = "snake", feature = "view"))]
        let group = group.add(snake::SnakeViewPlugin::default());

        #[cfg(all(feature = "script", feature = "view"))]
        let group = group.add(script::ScriptViewPlugin::default());

        #[cfg(all(feature = "redstone", feature = "view"))]
        let group = group.add(redstone::RedstoneViewPlugin::default());

        #[cfg(feature = "inspector")]
        let group = group.add(inspector::InspectorPlugin::default());

        group
    }
}

/// Every plugin whose cargo feature is on, with nothing that draws or reads input.
///
/// Add it after `MinimalPlugins` and `AssetPlugin`. Within a fixed tick, timers fire, then snakes
/// move, then circuits tick.
#[derive(Debug, Default)]
pub struct HeadlessTickworkPlugins;

impl PluginGroup for HeadlessTickworkPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(WakePlugin);
        #[cfg(feature = "timers")]
        let group = group.add(timers::TimersPlugin::default());
        #[cfg(feature = "pacing")]
        let group = group
            .add(pacing::PacingPlugin::default())
            .add(pacing::PacingDiagnosticsPlugin::default());
        #[cfg(feature = "snake")]
        let group = group.add(snake::SnakePlugin::default());
        #[cfg(feature = "script")]
        let group = group.add(script::ScriptPlugin::default());
        #[cfg(feature = "redstone")]
        let group = group.add(redstone::RedstonePlugin::default());
        group.add(TickOrderPlugin)
    }
}

/// The plugins know nothing of each other, but an app's observers can link them.
struct TickOrderPlugin;

impl Plugin for TickOrderPlugin {
    fn build(&self, app: &mut App) {
        let sets: &[InternedSystemSet] = &[
            #[cfg(feature = "timers")]
            timers::TimerSystems::Fire.intern(),
            #[cfg(feature = "snake")]
            snake::SnakeSystems::Move.intern(),
            #[cfg(feature = "redstone")]
            redstone::RedstoneSystems::Edit.intern(),
        ];
        for &[first, second] in sets.array_windows() {
            app.configure_sets(FixedUpdate, first.before(second));
        }
    }
}

/// Compiles the code in the manual.
#[cfg(all(doctest, feature = "inspector"))]
mod docs {
    macro_rules! pages {
        ($($name:ident => $file:literal,)*) => {
            $(#[doc = include_str!(concat!("../docs/", $file))] mod $name {})*
        };
    }

    pages! {
        inspector => "inspector.md",
        timers => "timers.md",
        snake => "snake.md",
        pacing => "pacing.md",
        redstone => "redstone.md",
        redstone_editor => "redstone-editor.md",
        redstone_files => "redstone-files.md",
        redstone_scenarios => "redstone-scenarios.md",
        script => "script.md",
        script_stage => "script-stage.md",
        script_tools => "script-tools.md",
        yarn => "yarn.md",
        readme => "../README.md",
    }
}
