//! What the tickwork plugins share.
//!
//! - **One tick.** The plugins count the same [`GameTick`], and take it in the order of
//!   [`TickSystems`].
//! - **One save.** A [`SavedGame`] holds what every plugin is doing, and your own types.
//! - **Rewinding.** A [`Snapshot`] holds the same in memory, and the [`Timeline`] keeps one for each
//!   tick. With the feature `ggrs`, they roll a networked game back.
//! - **Waking.** Each frame, whatever has work ahead says when in [`WakeRequests`]. A pacer may
//!   then sleep until the earliest of those moments.
//! - **Save files.** A [`SaveFile`] names its kind and format version, is written atomically, and does
//!   not replace a file that it cannot read.
//! - **Files.** Every plugin turns bytes into text with [`decode_text`], and replaces a file
//!   through an [`AtomicFile`].

mod ecs;
mod files;
mod model;

pub use ecs::{
    ClockReading, Effects, EntityState, GameLoadFailed, GameLoaded, GameRestored, GameSaveError,
    GameSaveFailed, GameSaved, GameTick, GlobalState, LoadedEntities, Mark, PartComponents,
    Readiness, Respawnable, Restoration, RestoreKind, SaveAppExt, SaveCommandsExt, SaveId,
    SavePart, SavePlugin, SaveSystems, Saveable, SavedEntities, SavedGame, Snapshot,
    SnapshotAppExt, SnapshotError, Survey, TickEnded, TickPlugin, TickSystems, TickTime, Timeline,
    TimelineAppExt, TimelineLimits, Unsaved, Wake, WakePlugin, WakeRequest, WakeRequests,
    WakeSystems, Watch, WorldStamp, enlist_entity, game_is_held, is_saved_type, is_unsaved,
    map_reflected_entities, present_entity, skip_game_time,
};
#[cfg(feature = "ggrs")]
pub use ecs::{RollbackFailed, TickworkGgrsPlugin};
pub use files::{
    AtomicFile, DecodeError, OlderSave, SaveError, SaveFile, data_dir, decode_text, read_bytes,
    read_text, write_atomically,
};
pub use model::{Checksum, Checksummer, SharedMap, allocation_of};

/// The items that most users need.
pub mod prelude {
    pub use crate::{
        Effects, GameLoaded, GameRestored, GameTick, Respawnable, SaveAppExt, SaveCommandsExt,
        SaveFile, SaveId, SavedGame, Snapshot, TickTime, Timeline, TimelineAppExt, Unsaved, Wake,
        WakeRequests, game_is_held,
    };
}
