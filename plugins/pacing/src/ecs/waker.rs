use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*};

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
    signals: Mutex<Signals>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Signals {
    woken: bool,
    exit: Option<AppExit>,
    alarm: Option<Alarm>,
    closed: bool,
}

/// When the waiting loop should go on. A call of [`PacingWaker::exit`] always ends the wait.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Alarm {
    pub(crate) at: Option<Instant>,
    /// Whether [`PacingWaker::wake`] ends the wait too.
    pub(crate) wakeable: bool,
}

impl PacingWaker {
    /// Makes sure that another frame starts, as soon as the frame rate allows.
    pub fn wake(&self) {
        self.signal(|signals| signals.woken = true);
    }

    /// Runs one more frame, in which `exit` is written as a message, and so ends the app.
    pub fn exit(&self, exit: AppExit) {
        self.signal(|signals| signals.exit = Some(exit));
    }

    /// Whether the app was woken, and told to exit, since the last call.
    #[inline]
    pub(crate) fn take_signals(&self) -> (bool, Option<AppExit>) {
        let mut signals = self.lock();
        (std::mem::take(&mut signals.woken), signals.exit.take())
    }

    pub(crate) fn is_signalled(&self) -> bool {
        let signals = self.lock();
        signals.woken || signals.exit.is_some()
    }

    pub(crate) fn set_alarm(&self, alarm: Option<Alarm>) {
        self.signal(|signals| signals.alarm = alarm);
    }

    /// Blocks until an alarm has been set and goes off. Returns `false` once the app is gone.
    pub(crate) fn wait_for_alarm(&self) -> bool {
        loop {
            let mut signals = self.lock();
            if signals.closed {
                return false;
            }
            let left = signals.alarm.and_then(|alarm| {
                if signals.exit.is_some() || (alarm.wakeable && signals.woken) {
                    return Some(Duration::ZERO);
                }
                alarm
                    .at
                    .map(|at| at.saturating_duration_since(Instant::now()))
            });
            match left {
                Some(Duration::ZERO) => {
                    signals.alarm = None;
                    return true;
                }
                Some(left) if left <= TIMEOUT_ROUNDING => {
                    drop(signals);
                    thread::sleep(left);
                }
                Some(left) => drop(
                    self.0
                        .changed
                        .wait_timeout(signals, left - TIMEOUT_ROUNDING),
                ),
                None => drop(self.0.changed.wait(signals)),
            }
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.lock().closed
    }

    fn signal(&self, change: impl FnOnce(&mut Signals)) {
        change(&mut self.lock());
        self.0.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Signals> {
        self.0
            .signals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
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
        self.0.signal(|signals| signals.closed = true);
    }
}
