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
//! | Keep one set of variables for a game | [`GlobalVariables`] |
//! | Run on the game's tick | [`ScriptPlugin::in_schedule`] |
//! | Save, and load after the script was edited | [`ScriptSave`], [`SaveSlots`], [`ResumePlace`] |
//! | Translate | [`StringTable`] |
//! | Run without an app | [`ScriptCompiler`], [`ScriptVm`] |
//! | Show a visual novel | `ScriptStage`, with the feature `view` |

mod builtins;
mod compile;
mod diff;
mod ecs;
mod program;
mod project;
mod save;
mod source;
mod stage;
mod text;
mod translation;
mod value;
#[cfg(feature = "view")]
mod view;
mod vm;

pub use compile::ScriptParameters;
pub use ecs::{
    AwaitsSounds, CommandProgress, CommandToken, CommandUnhandled, FinishCommand, GlobalVariables,
    LineShown, LoadScriptsExt, MenuShown, NodeEnded, NodeStarted, ResumeCause, RunnerVariables,
    SaveSlots, Script, ScriptAppExt, ScriptArgument, ScriptArguments, ScriptCaller, ScriptCompiler,
    ScriptFailed, ScriptFinished, ScriptInput, ScriptPlugin, ScriptResumed, ScriptRunner,
    ScriptSystems, ScriptWait, SharedVariables, SoundRequested, SystemRequested,
    UsesGlobalVariables,
};
pub use program::Program;
pub use save::{CannotSave, ResumePlace, ScriptSave};
pub use source::{DiagnosticSeverity, ScriptDiagnostic, SourcePlace};
pub use stage::{
    Blank, MediaKind, StageScene, StageState, StageTransition, SystemRequest, TransitionKind,
};
pub use text::MarkupSpan;
pub use translation::{StringTable, StringTableError};
pub use value::{ScriptValue, ValueType};
#[cfg(feature = "view")]
pub use view::{
    MediaMissing, ScriptStage, ScriptViewPlugin, StageAction, StageInput, StageKeys, StageLabels,
    StageLanguages, StageSettings, StageSystems, StageTheme,
};
pub use vm::{
    ChoiceError, HistoryEntry, HostCall, MenuItem, Saliency, ScriptFault, ScriptLine,
    ScriptVariables, ScriptVm, UnknownSection, VmStatus,
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        CommandProgress, CommandToken, FinishCommand, GlobalVariables, LineShown, LoadScriptsExt,
        MenuShown, NodeEnded, NodeStarted, RunnerVariables, SaveSlots, Script, ScriptAppExt,
        ScriptCaller, ScriptFinished, ScriptPlugin, ScriptResumed, ScriptRunner, ScriptSystems,
        ScriptVariables, ScriptWait, UsesGlobalVariables,
    };
    #[cfg(feature = "view")]
    pub use crate::{ScriptStage, ScriptViewPlugin};
}
