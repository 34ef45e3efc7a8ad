//! A story script VM for Bevy, with saves that survive edits.
//!
//! Two languages, `.adv` and Yarn, compile to one bytecode. A [`ScriptRunner`] runs a [`Script`]
//! until it has to wait, and tells the app by events:
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_tickwork_script::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, AssetPlugin::default(), ScriptPlugin::default()))
//!     .add_observer(|shown: On<LineShown>, mut runners: Query<&mut ScriptRunner>| {
//!         info!("{}", shown.line.full_text());
//!         runners.get_mut(shown.entity).unwrap().advance();
//!     });
//!
//! // Usually `assets.load("intro.adv")`.
//! let script = Script::compile([("intro.adv", "Mira: You came.")]);
//! let script = app.world_mut().resource_mut::<Assets<Script>>().add(script);
//! let runner = app.world_mut().spawn(ScriptRunner::new(script)).id();
//!
//! app.update();
//! app.update();
//! assert_eq!(app.world().get::<ScriptRunner>(runner).unwrap().wait(), ScriptWait::Finished);
//! ```
//!
//! | To | See |
//! |---|---|
//! | Let scripts call your systems | [`ScriptAppExt`] |
//! | Save, and load after the script was edited | [`ScriptSave`], [`SaveSlots`], [`ResumePlace`] |
//! | Translate | [`StringTable`] |
//! | Run without an app | [`ScriptCompiler`], [`ScriptVm`] |
//! | Show a visual novel | `ScriptStage`, with the feature `view` |

mod anchor;
mod compile;
mod diagnostic;
mod format;
mod host;
mod identity;
mod lint;
mod program;
mod runner;
mod script;
mod slots;
mod source;
mod stage_state;
mod text;
mod translation;
mod value;
mod variables;
#[cfg(feature = "view")]
mod view;
mod vm;

pub use anchor::ResumePlace;
use bevy::prelude::*;
use bevy_tickwork_core::{WakePlugin, WakeSystems};
pub use compile::ScriptParameters;
pub use diagnostic::{DiagnosticSeverity, ScriptDiagnostic};
pub use host::{
    CommandProgress, ScriptAppExt, ScriptArgument, ScriptArguments, ScriptCaller, ScriptInput,
};
pub use program::Program;
pub use runner::{
    AwaitsSounds, CommandUnhandled, LineShown, MenuShown, ScriptFailed, ScriptFinished,
    ScriptResumed, ScriptRunner, ScriptWait, SharedVariables, SoundRequested, SystemRequested,
};
pub use script::{LoadScriptsExt, Script, ScriptCompiler};
pub use slots::SaveSlots;
pub use source::SourcePlace;
pub use stage_state::{
    Blank, MediaKind, StageScene, StageState, StageTransition, SystemRequest, TransitionKind,
};
pub use text::{MarkupSpan, MenuItem, ScriptLine};
pub use translation::{StringTable, StringTableError};
pub use value::{ScriptValue, ValueType};
pub use variables::ScriptVariables;
#[cfg(feature = "view")]
pub use view::{
    MediaMissing, ScriptStage, ScriptViewPlugin, StageAction, StageInput, StageKeys, StageLabels,
    StageLanguages, StageSettings, StageSystems, StageTheme,
};
pub use vm::{
    CannotSave, ChoiceError, HistoryEntry, HostCall, Saliency, ScriptFault, ScriptSave, ScriptVm,
    UnknownSection, VmStatus,
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        CommandProgress, LineShown, LoadScriptsExt, MenuShown, SaveSlots, Script, ScriptAppExt,
        ScriptCaller, ScriptFinished, ScriptPlugin, ScriptRunner, ScriptSystems, ScriptVariables,
        ScriptWait,
    };
    #[cfg(feature = "view")]
    pub use crate::{ScriptStage, ScriptViewPlugin};
}

/// Loads scripts and runs every [`ScriptRunner`]. It draws nothing.
///
/// Add it after `AssetPlugin`, which is one of `DefaultPlugins`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ScriptPlugin {}

impl Plugin for ScriptPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "`ScriptPlugin` loads assets: add it after `AssetPlugin` or `DefaultPlugins`"
        );
        app.add_plugins((WakePlugin, script::plugin))
            .init_asset::<StringTable>()
            .register_asset_loader(translation::StringTableLoader)
            .init_resource::<host::Host>()
            .init_resource::<runner::Agenda>()
            .register_type::<AwaitsSounds>()
            .register_type::<SaveSlots>()
            .register_type::<ScriptRunner>()
            .register_type::<ScriptVariables>()
            .register_type::<SharedVariables>()
            .add_systems(Update, runner::run_scripts.in_set(ScriptSystems::Run))
            .add_systems(
                Last,
                (
                    script::reread_edited,
                    script::check_host_functions,
                    runner::wake_for_assets,
                    runner::request_wake,
                )
                    .chain()
                    .in_set(WakeSystems::Request),
            );
    }
}

/// The work of [`ScriptPlugin`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScriptSystems {
    /// Runs each script that is not waiting, with its host commands and events. Runs in [`Update`].
    Run,
}
