//! Records every tick, so that the game can be wound back and forth.

mod history;
mod marks;
pub(super) mod recorder;

use std::ops::RangeInclusive;

use bevy::prelude::*;

use self::{
    history::History,
    marks::{MarkSource, NewMarks},
};
pub use self::{history::TimelineLimits, marks::Mark};
use crate::{Checksum, Snapshot, SnapshotError};

/// The last minutes of the game, as a [`Snapshot`] of each tick. It costs nothing until it records.
///
/// What you ask of it happens at the end of the tick that is under way, or else of the frame. After
/// a seek the game goes on from that tick, and its next tick discards the ones that had followed.
/// To look around without losing them, pause [`Time<Virtual>`] first. The game is then
/// [held](crate::GameTick::is_held) at the tick that you seek.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// fn start(mut timeline: ResMut<Timeline>) {
///     timeline.start_recording();
/// }
///
/// fn undo_a_second(mut timeline: ResMut<Timeline>, tick: Res<GameTick>) {
///     timeline.seek(tick.get().saturating_sub(64));
/// }
/// # bevy::ecs::system::assert_is_system(start);
/// # bevy::ecs::system::assert_is_system(undo_a_second);
/// ```
#[derive(Resource, Debug, Default)]
pub struct Timeline {
    /// How much it keeps.
    pub limits: TimelineLimits,
    is_recording: bool,
    history: History,
    /// Where the last seek led, until the game goes on from there.
    sought: Option<Sought>,
    request: Option<u64>,
    error: Option<SnapshotError>,
    /// They exist once recording has begun.
    observers: Option<Vec<Entity>>,
    tracks: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy)]
struct Sought {
    tick: u64,
    /// That of the game on its arrival.
    checksum: Checksum,
    is_edited: bool,
}

impl Timeline {
    /// Records the present moment, and every tick from now on.
    pub fn start_recording(&mut self) {
        self.is_recording = true;
    }

    /// Stops, and forgets all that was recorded. The game stays at the tick where it is.
    pub fn stop_recording(&mut self) {
        self.is_recording = false;
        self.clear();
    }

    /// Whether it records.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// Forgets all that was recorded, as a load does. Call it when a new level begins.
    pub fn clear(&mut self) {
        self.history = default();
        (self.sought, self.request, self.error) = (None, None, None);
    }

    /// The oldest and the latest tick that it holds.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.history.ticks()
    }

    /// The game after `tick`, if that was recorded. Keep a clone as a checkpoint.
    pub fn snapshot(&self, tick: u64) -> Option<&Snapshot> {
        self.history.at(tick).filter(|it| it.tick() == tick)
    }

    /// The recorded tick that the game is at, or has been asked to go to.
    pub fn position(&self) -> Option<u64> {
        let latest = || Some(*self.ticks()?.end());
        let sought = self.sought.map(|sought| sought.tick);
        self.request.or(sought).or_else(latest)
    }

    /// Whether there are recorded ticks after the [`position`](Self::position).
    pub fn is_in_past(&self) -> bool {
        self.position() != self.ticks().map(|ticks| *ticks.end())
    }

    /// Whether the paused game has been changed since it went back to the
    /// [`position`](Self::position). The next tick keeps that change, and a seek undoes it.
    pub fn is_edited(&self) -> bool {
        self.request.is_none() && self.sought.is_some_and(|sought| sought.is_edited)
    }

    /// Goes to the latest recorded tick that is not after `tick`, or else to the oldest. Ticks that
    /// an idle app has slept through are not recorded.
    pub fn seek(&mut self, tick: u64) {
        self.request = self.history.at(tick).map(Snapshot::tick);
    }

    /// Goes to the recorded tick before the [`position`](Self::position), and says whether there is
    /// one.
    pub fn step_back(&mut self) -> bool {
        let (Some(position), Some(ticks)) = (self.position(), self.ticks()) else {
            return false;
        };
        if position > *ticks.start() {
            self.seek(position - 1);
        }
        position > *ticks.start()
    }

    /// Goes to the recorded tick after the [`position`](Self::position), and says whether there is
    /// one.
    pub fn step_forward(&mut self) -> bool {
        let next = self.position().and_then(|tick| self.history.after(tick));
        let next = next.map(Snapshot::tick);
        self.request = next.or(self.request);
        next.is_some()
    }

    /// Why the last seek was refused, if it was.
    pub fn error(&self) -> Option<&SnapshotError> {
        self.error.as_ref()
    }

    /// About how many bytes the past takes, which is what [`TimelineLimits::bytes`] limits.
    pub fn bytes(&self) -> usize {
        self.history.bytes()
    }

    /// The tracks that marks can be on, in the order in which they were added.
    pub fn tracks(&self) -> &[&'static str] {
        &self.tracks
    }

    /// The marks within `ticks`, in order.
    pub fn marks(&self, ticks: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = &Mark> {
        self.history.marks(ticks)
    }

    /// Those of `ticks` that have a mark on `track`, in order. It finds them, and counts them, without
    /// going through the others.
    pub fn marked_ticks(
        &self,
        track: &str,
        ticks: RangeInclusive<u64>,
    ) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + use<'_> {
        self.history.marked_ticks(track, ticks)
    }

    /// For when the game has been restored to a recorded tick.
    fn arrive(&mut self, present: &Snapshot) {
        self.history.count_from(present);
        self.sought = Some(Sought {
            tick: present.tick(),
            checksum: present.checksum(),
            is_edited: false,
        });
    }
}

/// Adds marks to the [`Timeline`].
pub trait TimelineAppExt {
    /// Marks each `E` on `track` with the text that `describe` gives for it, if it gives one.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_tickwork_core::prelude::*;
    /// #[derive(Event)]
    /// struct Scored(u32);
    ///
    /// App::new().mark_event("Score", |scored: &Scored, _| Some(format!("{} points", scored.0)));
    /// ```
    fn mark_event<E: Event>(
        &mut self,
        track: &'static str,
        describe: fn(&E, &World) -> Option<String>,
    ) -> &mut Self;
}

impl TimelineAppExt for App {
    fn mark_event<E: Event>(
        &mut self,
        track: &'static str,
        describe: fn(&E, &World) -> Option<String>,
    ) -> &mut Self {
        init(self);
        let world = self.world_mut();
        let source = MarkSource::new(track, describe);
        let tracks = &mut world.resource_mut::<Timeline>().into_inner().tracks;
        if !tracks.contains(&source.track) {
            tracks.push(source.track);
        }
        world.resource_mut::<MarkSources>().0.push(source);
        self
    }
}

#[derive(Resource, Default)]
struct MarkSources(Vec<MarkSource>);

pub(super) fn init(app: &mut App) {
    app.init_resource::<Timeline>()
        .init_resource::<MarkSources>()
        .init_resource::<NewMarks>();
}
