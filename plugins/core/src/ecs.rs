//! What the plugins share within an `App`.

mod effects;
#[cfg(feature = "ggrs")]
mod ggrs;
mod membership;
mod running_timers;
mod save;
mod snapshot;
mod tick;
mod timeline;
mod wake;

pub use effects::Effects;
#[cfg(feature = "ggrs")]
pub use ggrs::{RollbackFailed, TickworkGgrsPlugin};
pub use membership::{
    components::{GameRestored, Respawnable, SaveId, Unsaved, WorldStamp},
    map_entities::{Saveable, map_reflected_entities},
    roles::{PartComponents, is_saved_type},
    selector::is_unsaved,
};
pub use save::{
    GameLoadFailed, GameLoaded, GameSaveError, GameSaveFailed, GameSaved, LoadedEntities,
    Readiness, SaveAppExt, SaveCommandsExt, SavePart, SavePlugin, SaveSystems, SavedEntities,
    SavedGame,
};
pub use snapshot::{
    ClockReading, EntityState, GlobalState, Restoration, RestoreKind, Snapshot, SnapshotAppExt,
    SnapshotError, Survey, Watch, enlist_entity, present_entity,
};
pub use tick::{
    GameTick, TickEnded, TickPlugin, TickSystems, TickTime, game_is_held, skip_game_time,
};
pub use timeline::{Mark, Timeline, TimelineAppExt, TimelineLimits};
pub use wake::{Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems};
