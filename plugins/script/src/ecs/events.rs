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
/// It is triggered again for a line that is returned to, edited or switched to another language,
/// but not when the whole game is loaded or rewound: see [`ResumeCause::Restore`]. Under rollback
/// networking the language is one player's own, and a switch triggers nothing.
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

/// A menu has been answered with this item, and its script goes on.
#[derive(Event)]
pub(super) struct ItemChosen(pub ScriptLine);

/// The runner is somewhere that its script did not lead it to. Its
/// [`line`](crate::ScriptRunner::line) and [`menu`](crate::ScriptRunner::menu) say what to show.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptResumed {
    /// The runner.
    pub entity: Entity,
    /// How well its place was found.
    pub place: ResumePlace,
    /// What brought it there.
    pub cause: ResumeCause,
}

/// Why a [`ScriptResumed`] is triggered. Unless the variant says otherwise, [`LineShown`] or
/// [`MenuShown`] follows if the runner is at one.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResumeCause {
    /// [`ScriptRunner::load`](crate::ScriptRunner::load): the script alone was loaded.
    Load,
    /// A rollback.
    RollBack,
    /// The script was edited.
    Edit,
    /// The whole game was loaded, or the runner comes from a scene. What the game did about the
    /// line or menu is in that save, so neither is announced again.
    Restore,
    /// A [`Snapshot`](bevy_tickwork_core::Snapshot) of the whole game has changed the runner. As
    /// after [`Restore`](Self::Restore), nothing is announced again.
    Snapshot,
}

/// The script has come to the top of a Yarn node, an `.adv` file or a label, and will run it next.
///
/// A load or a rollback starts and ends no node.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeStarted {
    /// The runner.
    pub entity: Entity,
    /// Its name, as in [`Program::sections`](crate::Program::sections).
    pub node: Arc<str>,
}

/// The script has left a node, a file or a label, or was taken out of it. One that calls another
/// stays open meanwhile.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeEnded {
    /// The runner.
    pub entity: Entity,
    /// As [`NodeStarted::node`].
    pub node: Arc<str>,
}

/// An event has a key once it has had an observer.
pub(super) fn are_nodes_observed(world: &World) -> bool {
    world.event_key::<NodeStarted>().is_some() || world.event_key::<NodeEnded>().is_some()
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
///
/// No save holds a sound, so one that was being waited for is requested again after a load.
#[derive(EntityEvent, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoundRequested {
    /// The runner.
    pub entity: Entity,
    /// For [`Script::media_path`](crate::Script::media_path).
    pub name: Arc<str>,
}

/// The script has reached `system load` or `system exit`. It goes on in its next update.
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
