//! The wait of an idle app, which any thread can interrupt.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};

use crate::model::pacer::Alarm;

/// Windows rounds a condition variable's timeout up to its 15.6 ms tick, but not a plain sleep.
const TIMEOUT_ROUNDING: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 0 });

/// Wakes or ends the app from any thread. Clone it out of the world.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_tickwork_pacing::PacingWaker;
/// fn read_commands(waker: Res<PacingWaker>) {
///     let waker = waker.clone();
///     std::thread::spawn(move || {
///         for _line in std::io::stdin().lines() {
///             // Hand the line to a system through a channel, then:
///             waker.wake();
///         }
///         waker.exit(AppExit::Success);
///     });
/// }
/// ```
#[derive(Resource, Debug, Clone, Default)]
pub struct PacingWaker(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    state: Mutex<WakerState>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct WakerState {
    signals: Signals,
    alarm: Option<Alarm>,
    closed: bool,
}

impl WakerState {
    /// The time until the alarm goes off, or `None` if only a change of state can set it off.
    fn time_to_alarm(&self) -> Option<Duration> {
        let alarm = self.alarm?;
        if self.signals.exit.is_some() || (alarm.wakeable && self.signals.woken) {
            return Some(Duration::ZERO);
        }
        Some(alarm.at?.saturating_duration_since(Instant::now()))
    }
}

/// What other threads have asked of the app.
#[derive(Debug, Default)]
pub(crate) struct Signals {
    pub(crate) woken: bool,
    pub(crate) exit: Option<AppExit>,
}

impl PacingWaker {
    /// Makes sure that another frame starts, as soon as the frame rate allows.
    pub fn wake(&self) {
        self.update(|state| state.signals.woken = true);
    }

    /// Runs one more frame, in which `exit` is written as a message, and so ends the app.
    pub fn exit(&self, exit: AppExit) {
        self.update(|state| state.signals.exit = Some(exit));
    }

    /// The signals since the last call.
    #[inline]
    pub(crate) fn take_signals(&self) -> Signals {
        std::mem::take(&mut self.lock().signals)
    }

    pub(crate) fn is_signalled(&self) -> bool {
        let state = self.lock();
        state.signals.woken || state.signals.exit.is_some()
    }

    pub(crate) fn set_alarm(&self, alarm: Option<Alarm>) {
        self.update(|state| state.alarm = alarm);
    }

    /// Blocks until an alarm has been set and goes off. Returns `false` once the app is gone.
    pub(crate) fn wait_for_alarm(&self) -> bool {
        loop {
            let mut state = self.lock();
            if state.closed {
                return false;
            }
            match state.time_to_alarm() {
                Some(Duration::ZERO) => {
                    state.alarm = None;
                    return true;
                }
                Some(left) if left <= TIMEOUT_ROUNDING => {
                    drop(state);
                    thread::sleep(left);
                }
                Some(left) => {
                    let timeout = left - TIMEOUT_ROUNDING;
                    drop(self.0.changed.wait_timeout(state, timeout));
                }
                None => drop(self.0.changed.wait(state)),
            }
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.lock().closed
    }

    fn update(&self, change: impl FnOnce(&mut WakerState)) {
        change(&mut self.lock());
        self.0.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, WakerState> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the helper threads when the world is dropped.
#[derive(Resource)]
pub(crate) struct CloseWakerOnDrop(PacingWaker);

impl FromWorld for CloseWakerOnDrop {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<PacingWaker>().clone())
    }
}

impl Drop for CloseWakerOnDrop {
    fn drop(&mut self) {
        self.0.update(|state| state.closed = true);
    }
}
