//! What the tickwork plugins share.
//!
//! - **One tick.** The plugins count the same [`GameTick`], and take it in the order of
//!   [`TickSystems`].
//! - **One save.** A [`SavedGame`] holds what every plugin is doing, and your own types.
//! - **Waking.** Each frame, whatever has work ahead says when in [`WakeRequests`]. A pacer may
//!   then sleep until the earliest of those moments.
//! - **Save files.** A [`SaveFile`] names its kind and format version, is written atomically, and does
//!   not replace a file that it cannot read.
//! - **Files.** Every plugin turns bytes into text with [`decode_text`], and replaces a file
//!   through an [`AtomicFile`].

mod ecs;
mod files;

pub use ecs::{
    GameLoadFailed, GameLoaded, GameSaveError, GameSaveFailed, GameSaved, GameTick, LoadedEntities,
    PartComponents, Readiness, Respawnable, SaveAppExt, SaveCommandsExt, SaveId, SavePart,
    SavePlugin, SaveSystems, Saveable, SavedEntities, SavedGame, TickEnded, TickPlugin,
    TickSystems, TickTime, Unsaved, Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems,
    WorldStamp, map_reflected_entities, skip_game_time,
};
pub use files::{
    AtomicFile, DecodeError, OlderSave, SaveError, SaveFile, data_dir, decode_text, read_bytes,
    read_text, write_atomically,
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        GameLoaded, GameTick, Respawnable, SaveAppExt, SaveCommandsExt, SaveFile, SaveId,
        SavedGame, TickTime, Unsaved, Wake, WakeRequests,
    };
}
