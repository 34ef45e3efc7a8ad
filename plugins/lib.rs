//! Bevy plugins for things that happen tick by tick.

use bevy::app::{PluginGroup, PluginGroupBuilder};
pub use bevy_tickwork_core::{
    OlderSave, SaveError, SaveFile, Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems,
    data_dir, ticks_covered,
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

        #[cfg(feature = "inspector")]
        let group = group.add(inspector::InspectorPlugin::default());

        group
    }
}

/// Every plugin whose cargo feature is on, with nothing that draws or reads input.
///
/// Add it after `MinimalPlugins`, `AssetPlugin` and `StatesPlugin`.
#[derive(Debug, Default)]
pub struct HeadlessTickworkPlugins;

impl PluginGroup for HeadlessTickworkPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(WakePlugin);
        #[cfg(feature = "timers")]
        let group = group.add(timers::TimersPlugin::default());
        #[cfg(feature = "pacing")]
        let group = group.add(pacing::PacingPlugin::default());
        #[cfg(feature = "snake")]
        let group = group.add(snake::SnakePlugin::default());
        #[cfg(feature = "script")]
        let group = group.add(script::ScriptPlugin::default());
        #[cfg(feature = "redstone")]
        let group = group.add(redstone::RedstonePlugin::default());
        group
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
        pacing => "pacing.md",
    }
}
