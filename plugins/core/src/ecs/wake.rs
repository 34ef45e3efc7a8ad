//! Requests for the app to run again, which an idle pacer honors.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{ecs::message::MessageUpdateSystems, prelude::*, time::TimeSystems};

/// Keeps the [`WakeRequests`] of the current frame.
///
/// Every tickwork plugin adds it; adding it again is harmless.
#[derive(Debug, Default)]
pub struct WakePlugin;

impl Plugin for WakePlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<WakeRequests>() {
            return;
        }
        app.init_resource::<WakeRequests>()
            .configure_sets(
                First,
                WakeSystems::Clear
                    .before(TimeSystems)
                    .ambiguous_with(MessageUpdateSystems),
            )
            .configure_sets(Last, (WakeSystems::Request, WakeSystems::Read).chain())
            .add_systems(First, clear_requests.in_set(WakeSystems::Clear));
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// The life of a frame's [`WakeRequests`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WakeSystems {
    /// Forgets the previous frame's requests. Runs in [`First`].
    Clear,
    /// Plugins say when they next need to run, having seen all of the frame's changes. Runs in
    /// [`Last`].
    Request,
    /// The requests are complete, and a pacer acts on them. Runs in [`Last`].
    Read,
}

/// When the app next needs to run, counted from the current frame's time.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wake {
    /// As soon as the frame rate allows: something is moving on screen.
    NextFrame,
    /// In time for that many more fixed ticks; 1 is the next tick. Never, while the game is paused.
    ///
    /// While every frame runs [a tick of the app's own](crate::TickPlugin::new), it is the next
    /// frame.
    AfterTicks(u64),
    /// After that much [`Virtual`] time. Never, while the game is paused.
    AfterGameTime(Duration),
    /// After that much [`Real`] time.
    AfterRealTime(Duration),
}

impl Wake {
    /// The real time until this is due, rounded up, or `None` if it waits on a clock that stands
    /// still.
    pub fn real_delay(self, game: &Time<Virtual>, fixed: &Time<Fixed>) -> Option<Duration> {
        let game_nanos = match self {
            Self::NextFrame => return Some(Duration::ZERO),
            Self::AfterRealTime(delay) => return Some(delay),
            Self::AfterGameTime(delay) => delay.as_nanos(),
            Self::AfterTicks(ticks) => fixed
                .timestep()
                .as_nanos()
                .saturating_mul(ticks.into())
                .saturating_sub(fixed.overstep().as_nanos()),
        };
        let speed = game.relative_speed_f64();
        if game.is_paused() || speed <= 0.0 {
            return None;
        }
        // The cast saturates, at some 584 years.
        let real_nanos = (game_nanos as f64 / speed).ceil() as u64;
        Some(Duration::from_nanos(real_nanos))
    }
}

/// One entry of [`WakeRequests`].
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct WakeRequest {
    /// What is waiting, in a few words for the inspector.
    pub reason: &'static str,
    /// When it needs to run.
    pub wake: Wake,
}

/// What needs the app to run again, and when.
///
/// A request lasts one frame, so there is nothing to cancel: ask on every frame for as long as the
/// need lasts. One that a fixed system makes lasts until the next fixed tick, and wakes the app for
/// a tick. Shared access is enough, so asking orders no systems.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_core::prelude::*;
/// # #[derive(Component)]
/// # struct Falling;
/// fn stay_awake_while_falling(falling: Query<(), With<Falling>>, requests: Res<WakeRequests>) {
///     if !falling.is_empty() {
///         requests.request("falling crates", Wake::NextFrame);
///     }
/// }
/// # bevy::ecs::system::assert_is_system(stay_awake_while_falling);
/// ```
///
/// # After a sleep
///
/// The fixed ticks that pass during a sleep are not run one by one. [`FixedUpdate`] runs once for
/// all of them, with its usual [`delta`](Time::delta), before the frame's input is handled. That
/// run never reaches the tick that a request asked for. The `elapsed` of every clock includes the
/// sleep but no `delta` does, so hold deadlines as elapsed times, or read
/// [`TickTime`](crate::TickTime).
#[derive(Resource, Debug, Default)]
pub struct WakeRequests {
    of_frame: Mutex<Vec<WakeRequest>>,
    /// Those of the latest fixed tick, counted from its time.
    of_fixed_tick: Mutex<Vec<WakeRequest>>,
    /// The [`Real`] time of the latest fixed tick.
    fixed_tick_at: Duration,
    is_in_fixed_tick: bool,
    /// This frame has run a tick of the app's own, and the fixed clock does not say when the next
    /// one is.
    ticks_follow_frames: bool,
}

impl WakeRequests {
    /// Asks for the app to run no later than `wake`.
    pub fn request(&self, reason: &'static str, wake: Wake) {
        let (list, wake) = match wake {
            _ if self.is_in_fixed_tick => (&self.of_fixed_tick, wake),
            Wake::AfterTicks(_) if self.ticks_follow_frames => {
                (&self.of_frame, Wake::AfterGameTime(Duration::ZERO))
            }
            _ => (&self.of_frame, wake),
        };
        lock(list).push(WakeRequest { reason, wake });
    }

    /// The requests made so far in this frame, in no particular order. Those of fixed systems join
    /// them in [`WakeSystems::Request`].
    #[inline]
    pub fn to_vec(&self) -> Vec<WakeRequest> {
        lock(&self.of_frame).clone()
    }

    pub(super) fn begin_fixed_tick(&mut self, real_time: Duration) {
        lock(&self.of_fixed_tick).clear();
        self.fixed_tick_at = real_time;
        self.is_in_fixed_tick = true;
    }

    pub(super) fn end_fixed_tick(&mut self) {
        self.is_in_fixed_tick = false;
    }

    pub(super) fn begin_custom_tick(&mut self) {
        self.ticks_follow_frames |= !self.is_in_fixed_tick;
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // A panic cannot leave a list of plain values half written.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clear_requests(mut requests: ResMut<WakeRequests>) {
    lock(&requests.of_frame).clear();
    requests.ticks_follow_frames = false;
}

/// Makes the latest fixed tick's requests again, counted from this frame.
pub(super) fn repeat_fixed_requests(
    requests: Res<WakeRequests>,
    real: If<Res<Time<Real>>>,
    game: If<Res<Time<Virtual>>>,
    fixed: If<Res<Time<Fixed>>>,
) {
    let waited = real.elapsed().saturating_sub(requests.fixed_tick_at);
    let is_stopped = game.is_paused() || game.relative_speed_f64() == 0.0;
    for &WakeRequest { reason, wake } in &*lock(&requests.of_fixed_tick) {
        // Only a tick withdraws a request, so one that is due must wait for a tick, or it would
        // keep a paused game spinning.
        let wake = match wake {
            Wake::NextFrame if !is_stopped => wake,
            Wake::AfterRealTime(delay) if delay > waited => Wake::AfterRealTime(delay - waited),
            Wake::NextFrame | Wake::AfterRealTime(_) => Wake::AfterTicks(1),
            Wake::AfterTicks(_) => wake,
            Wake::AfterGameTime(delay) => {
                let ticks = delay.as_nanos().div_ceil(fixed.timestep().as_nanos());
                Wake::AfterTicks(ticks.max(1).try_into().unwrap_or(u64::MAX))
            }
        };
        lock(&requests.of_frame).push(WakeRequest { reason, wake });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn tick_deadline_counts_overstep_and_speed() {
        let mut fixed = Time::<Fixed>::from_duration(10 * MS);
        fixed.accumulate_overstep(4 * MS);
        let mut game = Time::<Virtual>::default();
        assert_eq!(Wake::AfterTicks(3).real_delay(&game, &fixed), Some(26 * MS));

        game.set_relative_speed(3.0);
        let rounded_up = Duration::from_nanos(8_666_667);
        assert_eq!(
            Wake::AfterTicks(3).real_delay(&game, &fixed),
            Some(rounded_up)
        );
    }

    #[test]
    fn pause_stops_only_game_deadlines() {
        let fixed = Time::<Fixed>::default();
        let mut game = Time::<Virtual>::default();
        game.pause();
        assert_eq!(Wake::AfterTicks(1).real_delay(&game, &fixed), None);
        assert_eq!(Wake::AfterGameTime(MS).real_delay(&game, &fixed), None);
        assert_eq!(Wake::AfterRealTime(MS).real_delay(&game, &fixed), Some(MS));
        assert_eq!(
            Wake::NextFrame.real_delay(&game, &fixed),
            Some(Duration::ZERO)
        );
    }

    #[test]
    fn huge_deadline_saturates() {
        let delay = Wake::AfterTicks(u64::MAX).real_delay(&default(), &default());
        assert_eq!(delay, Some(Duration::from_nanos(u64::MAX)));
    }

    #[test]
    fn requests_last_one_frame() {
        let mut app = App::new();
        app.add_plugins((WakePlugin, WakePlugin)).add_systems(
            Update,
            (|requests: Res<WakeRequests>| requests.request("test", Wake::NextFrame))
                .run_if(run_once),
        );
        app.update();
        assert_eq!(app.world().resource::<WakeRequests>().to_vec().len(), 1);
        app.update();
        assert_eq!(app.world().resource::<WakeRequests>().to_vec(), []);
    }
}
