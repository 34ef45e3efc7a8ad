//! What a runner tells the world. Each is triggered on the runner's entity.

use std::sync::Arc;

use bevy::prelude::*;

use crate::{
    save::ResumePlace,
    stage::SystemRequest,
    vm::{HostCall, MenuItem, ScriptFault, ScriptLine},
};

/// The runner waits at a line for [`advance`](crate::ScriptRunner::advance).
///
/// It is triggered again for a line that is returned to, edited or switched to another language.
#[derive(EntityEvent, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LineShown {
    /// The runner.
    pub entity: Entity,
    /// The line.
    pub line: ScriptLine,
}

/// The runner waits at a menu for [`choose`](crate::ScriptRunner::choose).
///
/// It is triggered again as [`LineShown`] is.
#[derive(EntityEvent, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MenuShown {
    /// The runner.
    pub entity: Entity,
    /// Every item, available or not.
    pub items: Vec<MenuItem>,
}

/// The runner has loaded a save, rolled back, or taken up an edited script. [`LineShown`] or
/// [`MenuShown`] follows if it is at one.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptResumed {
    /// The runner.
    pub entity: Entity,
    /// How well its place was found.
    pub place: ResumePlace,
}

/// The script has ended. The runner stays, and can be restarted or rolled back.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptFinished {
    /// The runner.
    pub entity: Entity,
}

/// The script could not start, or has gone wrong. It is logged too. An edit sets it going again.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptFailed {
    /// The runner.
    pub entity: Entity,
    /// What went wrong, and where.
    pub fault: ScriptFault,
}

/// The script has reached `sound`. See [`AwaitsSounds`](crate::AwaitsSounds).
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoundRequested {
    /// The runner.
    pub entity: Entity,
    /// For [`Script::media_path`](crate::Script::media_path).
    pub name: Arc<str>,
}

/// The script has reached `system load` or `system exit`. It goes on in the next frame.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemRequested {
    /// The runner.
    pub entity: Entity,
    /// What it asks for.
    pub request: SystemRequest,
}

/// The script has passed a command that nothing is registered for. Each name is logged once.
#[derive(EntityEvent, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CommandUnhandled {
    /// The runner.
    pub entity: Entity,
    /// The command and its arguments.
    pub call: HostCall,
}
