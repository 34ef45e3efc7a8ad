//! Running, pausing and stepping the editor's circuit, backwards too.
//!
//! [`action`] takes what the user asks for, and [`driving`] has the systems that carry it out. Both
//! work on a [`session`], which keeps the circuit, its [`Past`] and its [`traces`] in step.

pub(crate) mod action;
mod driving;
mod fixed_ticks;
mod session;
mod traces;

use std::{collections::BTreeSet, ops::RangeInclusive};

use bevy::prelude::*;

use self::{fixed_ticks::FixedTicks, traces::Traces};
use super::{RedstoneEditor, past::Past};
use crate::{Breakpoint, SignalId, Trace};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((action::plugin, driving::plugin));
}

/// Records the [`RedstoneEditor`]'s circuit, so that it can be stepped backwards, traces its
/// [`Signals`](crate::Signals) and stops it at breakpoints. [`DebugAction`](crate::DebugAction)
/// works it.
///
/// It has the [`Timeline`](bevy_tickwork_core::Timeline) record, and the rest of the game goes back
/// with the circuit. While the circuit is paused or in its past, [`Time<Virtual>`] is paused. Every
/// tick here is a game tick of the circuit, whatever the app's timestep.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::{DebugAction, Debugger, RedstoneEditor};
/// fn spawn_editor(mut commands: Commands) {
///     commands.spawn((RedstoneEditor::default(), Debugger::default()));
/// }
///
/// fn look_before_the_hit(mut commands: Commands, debugger: Single<&Debugger>) {
///     if debugger.hit().is_some() {
///         commands.trigger(DebugAction::StepBack(1));
///     }
/// }
/// # bevy::ecs::system::assert_is_system(spawn_editor);
/// # bevy::ecs::system::assert_is_system(look_before_the_hit);
/// ```
#[derive(Component, Debug, Default)]
#[require(RedstoneEditor, Past)]
pub struct Debugger {
    is_paused: bool,
    first: u64,
    now: u64,
    latest: u64,
    /// The tick that the user has asked for. One after the latest has yet to be run.
    goal: Option<u64>,
    /// The tick to go to when the timeline has brought the game back.
    arriving: Option<u64>,
    /// The share of a tick that has passed, while recorded ticks are played.
    overstep: f64,
    hit: Option<Breakpoint>,
    traces: Traces,
    edited_ticks: BTreeSet<u64>,
    size_of_edits: usize,
    fixed_ticks: FixedTicks,
    /// What [`Time<Virtual>`] was last left as. If it differs, the game has set it.
    pauses_game: bool,
    started_recording: bool,
}

/// The circuit has been [reset](crate::DebugAction::Reset), and its past has begun anew.
#[derive(Event)]
pub(super) struct WasReset;

impl Debugger {
    /// Whether the circuit stands still, but for steps.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The tick that the circuit is at.
    pub fn tick(&self) -> u64 {
        self.now
    }

    /// The ticks that it can go to.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.first..=self.latest
    }

    /// How far it is behind the latest tick.
    pub fn ticks_back(&self) -> u64 {
        self.latest - self.now
    }

    /// The values that a signal has had, up to the latest tick. There is one for each signal by the
    /// end of the frame in which it was named, and its past [follows](Self::is_tracing_past).
    pub fn trace(&self, signal: SignalId) -> Option<&Trace> {
        self.traces.get(signal)
    }

    /// Whether the past of a new signal is still being worked out, in the background.
    pub fn is_tracing_past(&self) -> bool {
        self.traces.is_filling()
    }

    /// About how many bytes it holds to keep the user's edits through a reset or a change in the past.
    pub fn size_of_edits(&self) -> usize {
        self.size_of_edits
    }

    /// Each breakpoint, and whether it is enabled, in the order of their signals.
    pub fn breakpoints(&self) -> impl ExactSizeIterator<Item = (Breakpoint, bool)> + Clone {
        self.traces.breakpoints.iter().map(|(&it, &on)| (it, on))
    }

    /// The breakpoint that stopped the circuit at this tick.
    pub fn hit(&self) -> Option<Breakpoint> {
        self.hit
    }

    /// The first of `ticks` at which the user changed or used a block.
    pub fn first_edit(&self, ticks: RangeInclusive<u64>) -> Option<u64> {
        let first = self.edited_ticks.range(ticks.start()..).next();
        first.copied().filter(|tick| ticks.contains(tick))
    }
}
