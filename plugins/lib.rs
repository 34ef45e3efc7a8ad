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

mod groups;
#[cfg(feature = "view")]
mod screenshot;

pub use bevy_tickwork_core::{
    AtomicFile, Checksum, Checksummer, ClockReading, DecodeError, Effects, EntityState,
    GameLoadFailed, GameLoaded, GameRestored, GameSaveError, GameSaveFailed, GameSaved, GameTick,
    GlobalState, LoadedEntities, Mark, OlderSave, PartComponents, Readiness, Respawnable,
    Restoration, RestoreKind, SaveAppExt, SaveCommandsExt, SaveError, SaveFile, SaveId, SavePart,
    SavePlugin, SaveSystems, Saveable, SavedEntities, SavedGame, SharedMap, Snapshot,
    SnapshotAppExt, SnapshotError, Survey, TickEnded, TickPlugin, TickSystems, TickTime, Timeline,
    TimelineAppExt, TimelineLimits, Unsaved, Wake, WakePlugin, WakeRequest, WakeRequests,
    WakeSystems, Watch, WorldStamp, allocation_of, data_dir, decode_text, enlist_entity,
    game_is_held, is_saved_type, is_unsaved, map_reflected_entities, present_entity, read_bytes,
    read_text, skip_game_time, write_atomically,
};
#[cfg(feature = "ggrs")]
pub use bevy_tickwork_core::{RollbackFailed, TickworkGgrsPlugin};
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
pub use groups::{HeadlessTickworkPlugins, TickworkPlugins};
#[cfg(feature = "view")]
pub use screenshot::{AutoScreenshotPlugin, SceneLoading};

/// The preludes of all enabled plugins.
pub mod prelude {
    pub use bevy_tickwork_core::prelude::*;

    #[cfg(feature = "ggrs")]
    pub use crate::TickworkGgrsPlugin;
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

/// Compiles the code in the manual.
#[cfg(all(doctest, feature = "workbench"))]
mod docs {
    macro_rules! pages {
        ($($name:ident => $file:literal,)*) => {
            $(#[doc = include_str!(concat!("../docs/", $file))] mod $name {})*
        };
    }

    pages! {
        inspector => "inspector.md",
        saving => "saving.md",
        rewinding => "rewinding.md",
        multiplayer => "multiplayer.md",
        timers => "timers.md",
        snake => "snake.md",
        pacing => "pacing.md",
        redstone => "redstone.md",
        redstone_editor => "redstone-editor.md",
        redstone_files => "redstone-files.md",
        redstone_items => "redstone-items.md",
        redstone_java => "redstone-java.md",
        redstone_scenarios => "redstone-scenarios.md",
        workbench_building => "workbench-building.md",
        workbench_files => "workbench-files.md",
        workbench_selections => "workbench-selections.md",
        workbench => "workbench.md",
        workbench_seeing => "workbench-seeing.md",
        script => "script.md",
        script_game => "script-game.md",
        script_stage => "script-stage.md",
        script_tools => "script-tools.md",
        yarn => "yarn.md",
        readme => "../README.md",
    }
}
