//! What the plugins share within an `App`.

mod running_timers;
mod save;
mod tick;
mod wake;

pub use save::{
    GameLoadFailed, GameLoaded, GameSaveError, GameSaveFailed, GameSaved, LoadedEntities,
    PartComponents, Readiness, Respawnable, SaveAppExt, SaveCommandsExt, SaveId, SavePart,
    SavePlugin, SaveSystems, Saveable, SavedEntities, SavedGame, Unsaved, WorldStamp,
    map_reflected_entities,
};
pub use tick::{GameTick, TickEnded, TickPlugin, TickSystems, TickTime, skip_game_time};
pub use wake::{Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems};
