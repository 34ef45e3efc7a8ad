//! Records every tick, so that the game can be wound back and forth.

mod history;
mod marks;

use std::{mem, ops::RangeInclusive};

use bevy::prelude::*;

use self::{
    history::History,
    marks::{MarkSource, NewMarks},
};
pub use self::{history::TimelineLimits, marks::Mark};
use super::snapshot::tracking;
use crate::{Checksum, GameRestored, GameTick, Snapshot, SnapshotError, Wake, WakeRequests};

/// The last minutes of the game, as a [`Snapshot`] of each tick. It costs nothing until it records.
///
/// What you ask of it happens at the end of the tick that is under way, or else of the frame. After
/// a seek the game goes on from that tick, and its next tick discards the ones that had followed.
/// To look around without losing them, pause [`Time<Virtual>`] first. The game is then
/// [held](GameTick::is_held) at the tick that you seek.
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

impl Sought {
    fn at(present: &Snapshot) -> Self {
        Self {
            tick: present.tick(),
            checksum: present.checksum(),
            is_edited: false,
        }
    }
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

pub(super) fn end_tick(world: &mut World) {
    let timeline = world.get_resource::<Timeline>();
    if timeline.is_some_and(|it| it.is_recording && it.observers.is_some()) {
        record(world, History::push);
    }
    follow_requests(world);
}

pub(super) fn follow_requests(world: &mut World) {
    let Some(timeline) = world.get_resource::<Timeline>() else {
        return;
    };
    if timeline.is_recording != timeline.observers.is_some() {
        start_or_stop(world);
    }
    let timeline = world.resource::<Timeline>();
    if let Some(tick) = timeline.request {
        seek(world, tick);
    } else if timeline.is_recording && timeline.ticks().is_none() {
        record(world, History::push);
    }
    hold_or_release(world);
}

/// Holds a paused game at the tick that it has sought, until somebody changes it there.
fn hold_or_release(world: &mut World) {
    let is_paused = world.get_resource().is_some_and(Time::<Virtual>::is_paused);
    let sought = world.resource::<Timeline>().sought;
    let mut is_held = false;
    if let Some(mut sought) = sought.filter(|sought| is_paused && !sought.is_edited) {
        is_held = Snapshot::capture(world).is_ok_and(|it| it.checksum() == sought.checksum);
        if !is_held {
            sought.is_edited = true;
            let mut timeline = world.resource_mut::<Timeline>();
            // At the latest tick there is no future to differ from, so the change is kept.
            timeline.sought = timeline.is_in_past().then_some(sought);
        }
    }
    if world.resource::<GameTick>().is_held() != is_held {
        world.resource_mut::<GameTick>().set_held(is_held);
        let wakes = world.resource::<WakeRequests>();
        wakes.request("holding or releasing the game", Wake::NextFrame);
    }
}

fn start_or_stop(world: &mut World) {
    world.resource_mut::<NewMarks>().0.clear();
    if let Some(observers) = world.resource_mut::<Timeline>().observers.take() {
        for observer in observers {
            world.despawn(observer);
        }
        tracking::stop_if_unused(world);
    } else {
        let sources = world.resource::<MarkSources>().0.clone();
        let observers = sources.iter().map(|it| world.spawn((it.observer)()).id());
        let mut observers: Vec<_> = observers.collect();
        let on_restored = |_: On<GameRestored>, mut commands: Commands| {
            commands.queue(follow_restore);
        };
        observers.push(world.add_observer(on_restored).id());
        world.resource_mut::<Timeline>().observers = Some(observers);
    }
}

fn record(world: &mut World, add: fn(&mut History, Snapshot, Vec<Mark>)) {
    let snapshot = Snapshot::capture(world);
    let marks = mem::take(&mut world.resource_mut::<NewMarks>().0);
    let timeline = world.resource_mut::<Timeline>().into_inner();
    match snapshot {
        Ok(snapshot) => add(&mut timeline.history, snapshot, marks),
        Err(error) => timeline.error = Some(error),
    }
    timeline.sought = None;
    timeline.history.trim(timeline.limits);
}

/// Keeps up with a snapshot that the game has restored by itself.
fn follow_restore(world: &mut World) {
    let timeline = world.resource::<Timeline>();
    if timeline.request.is_some() || timeline.ticks().is_none() {
        return;
    }
    let Ok(present) = Snapshot::capture(world) else {
        return;
    };
    world.resource_mut::<NewMarks>().0.clear();
    let mut timeline = world.resource_mut::<Timeline>();
    let recorded = timeline.snapshot(present.tick());
    if recorded.is_some_and(|it| it.checksum() == present.checksum()) {
        timeline.sought = Some(Sought::at(&present));
    } else {
        record(world, History::push);
    }
}

fn seek(world: &mut World, tick: u64) {
    let now = world.resource::<GameTick>().get();
    let timeline = world.resource::<Timeline>();
    // What frames have done since the latest tick is there again when the user comes back.
    if timeline.sought.is_none() && timeline.ticks().is_some_and(|it| *it.end() == now) {
        record(world, History::amend);
    }
    let mut timeline = world.resource_mut::<Timeline>();
    let Some(snapshot) = timeline.history.at(tick).cloned() else {
        timeline.request = None;
        return;
    };

    let result = snapshot.restore(world);
    // Observers of the restore may have changed the game, and that is no edit.
    let sought = Sought::at(&Snapshot::capture(world).unwrap_or(snapshot));
    let mut timeline = world.resource_mut::<Timeline>();
    timeline.request = None;
    match &result {
        Ok(()) => timeline.sought = Some(sought),
        Err(error) if timeline.error.as_ref() == Some(error) => {}
        Err(error) => warn!("the game cannot go to tick {tick}: {error}"),
    }
    timeline.error = result.err();
    world.resource_mut::<NewMarks>().0.clear();
    let wakes = world.resource::<WakeRequests>();
    wakes.request("showing another tick", Wake::NextFrame);
}
