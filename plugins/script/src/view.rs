//! The stage: pictures, message window, menus and the reader's controls, in Bevy UI.
//!
//! The stage draws what the runner holds and keeps no copy of the story's state, so loading,
//! rolling back and reloading need no handling of their own here.
//!
//! Read `stage.rs` first, then `plugin.rs`. Each module uses only those above it:
//!
//! | Module | Holds |
//! |---|---|
//! | `stage` | The components that an app sets: kind, theme, settings, keys and languages. |
//! | `reader` | What the reader has open or switched on. |
//! | `ui` | What the rest is made of: the frame, buttons, styled text. |
//! | `fonts` | Fallbacks for characters that the theme's font lacks. |
//! | `scene` | Pictures, transitions and sound. |
//! | `dialogue` | The message window, menu, toolbar and notices; auto and skip. |
//! | `screens` | Backlog, save slots, questions and the end. |
//! | `input` | Keys and clicks, and what each action does. |
//! | `spawn` | Builds a stage's nodes. |
//! | `saving`, `snapshot` | The stage in a save and in a snapshot of the whole game. |
//! | `plugin` | The plugin, and the order of its systems. |

mod dialogue;
mod fonts;
mod input;
mod plugin;
mod reader;
mod saving;
mod scene;
mod screens;
mod snapshot;
mod spawn;
mod stage;
mod ui;

pub use plugin::{ScriptViewPlugin, StageSystems};
pub use scene::MediaMissing;
pub use stage::{
    ScriptStage, StageAction, StageInput, StageKeys, StageLabels, StageLanguages, StageSettings,
    StageTheme,
};
