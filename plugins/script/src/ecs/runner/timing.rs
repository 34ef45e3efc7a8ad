//! A runner's side of the [`scheduler`](super::scheduler): asking for updates, and timed waits.

use std::{hash::Hash, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::Checksummer;

use super::scheduler::{Agenda, SharedAgenda, Turn};

#[derive(Debug, Default)]
pub(super) struct Timing {
    /// `None` until the runner is on an entity.
    link: Option<(SharedAgenda, Turn)>,
    wait: Option<TimedWait>,
}

#[derive(Debug, Clone, Copy)]
struct TimedWait {
    duration: Duration,
    end: End,
}

#[derive(Debug, Clone, Copy)]
enum End {
    /// By the agenda's clock, which has an alarm for it.
    At(Duration),
    /// This long after it is released.
    Held(Duration),
}

/// A [`Timing`] in a snapshot, which also holds the agenda's clock.
#[derive(Clone, Copy)]
pub(super) struct CapturedTiming {
    turn: Option<Turn>,
    wait: Option<TimedWait>,
}

impl CapturedTiming {
    /// Without the turn, whose number also counts runners that are no part of the game, and without
    /// the time at which it is [`due`](Self::due).
    pub fn checksum(&self, sum: &mut Checksummer) {
        if let Some(TimedWait { duration, end }) = self.wait {
            duration.hash(sum);
            if let End::Held(remaining) = end {
                remaining.hash(sum);
            }
        }
    }

    /// When its wait ends by the agenda's clock, unless it is held.
    pub fn due(&self) -> Option<Duration> {
        match self.wait?.end {
            End::At(due) => Some(due),
            End::Held(_) => None,
        }
    }
}

impl Timing {
    pub fn capture(&self) -> CapturedTiming {
        CapturedTiming {
            turn: self.turn(),
            wait: self.wait,
        }
    }

    /// Takes its former turn on `agenda`, now as the runner on `entity`, and asks for an update.
    pub fn restore(&mut self, captured: CapturedTiming, agenda: &SharedAgenda, entity: Entity) {
        self.detach();
        self.wait = captured.wait;
        let Some(mut turn) = captured.turn else {
            return;
        };
        turn.entity = entity;
        self.link = Some((agenda.clone(), turn));
        let mut agenda = agenda.lock();
        agenda.ready.insert(turn);
        if let Some(due) = captured.due() {
            agenda.alarms.insert((due, turn));
        }
    }

    /// Gives up its turn, and any update that it has asked for.
    pub fn detach(&mut self) {
        self.hold();
        self.with_agenda(|agenda, turn| agenda.ready.remove(&turn));
        self.link = None;
    }

    pub fn turn(&self) -> Option<Turn> {
        self.link.as_ref().map(|&(_, turn)| turn)
    }

    /// Takes a turn on `agenda`. A wait is held until it is released.
    pub fn attach(&mut self, agenda: &SharedAgenda, turn: Turn) {
        self.hold();
        self.link = Some((agenda.clone(), turn));
    }

    /// Asks for an update.
    pub fn wake(&self) {
        self.with_agenda(|agenda, turn| agenda.ready.insert(turn));
    }

    /// Sets a wait of which `elapsed` has passed. It is held until it is released.
    pub fn set_wait(&mut self, duration: Duration, elapsed: Duration) {
        self.clear_wait();
        let end = End::Held(duration.saturating_sub(elapsed));
        self.wait = Some(TimedWait { duration, end });
    }

    pub fn clear_wait(&mut self) {
        self.hold();
        self.wait = None;
    }

    /// Stops the wait where it is.
    pub fn hold(&mut self) {
        if let Some((agenda, turn)) = &self.link
            && let Some(wait) = &mut self.wait
            && let End::At(due) = wait.end
        {
            let mut agenda = agenda.lock();
            agenda.alarms.remove(&(due, *turn));
            wait.end = End::Held(due.saturating_sub(agenda.now));
        }
    }

    /// Lets a wait that is held go on from now.
    pub fn release(&mut self) {
        self.release_from(|agenda| agenda.now);
    }

    /// Lets a wait that is held go on from before the present run, so that the run counts.
    pub fn release_before_run(&mut self) {
        self.release_from(|agenda| agenda.now.saturating_sub(agenda.step));
    }

    pub fn remaining(&self) -> Option<Duration> {
        match self.wait?.end {
            End::At(due) => self.with_agenda(|agenda, _| due.saturating_sub(agenda.now)),
            End::Held(remaining) => Some(remaining),
        }
    }

    pub fn elapsed(&self) -> Option<Duration> {
        Some(self.wait?.duration.saturating_sub(self.remaining()?))
    }

    /// From 0 to 1, at a game time that may lie between two runs.
    pub fn progress(&self, game_time: Duration) -> Option<f32> {
        let TimedWait { duration, end } = self.wait?;
        let since_run = self.with_agenda(|agenda, _| match end {
            End::At(_) if !agenda.is_held => {
                game_time.saturating_sub(agenda.ran_at).min(agenda.step)
            }
            _ => Duration::ZERO,
        });
        let elapsed = self
            .elapsed()?
            .saturating_add(since_run.unwrap_or_default());
        Some(elapsed.div_duration_f32(duration).min(1.0))
    }

    fn release_from(&mut self, start: impl FnOnce(&Agenda) -> Duration) {
        if let Some((agenda, turn)) = &self.link
            && let Some(wait) = &mut self.wait
            && let End::Held(remaining) = wait.end
        {
            let mut agenda = agenda.lock();
            let due = start(&agenda).saturating_add(remaining);
            agenda.alarms.insert((due, *turn));
            wait.end = End::At(due);
        }
    }

    fn with_agenda<T>(&self, act: impl FnOnce(&mut Agenda, Turn) -> T) -> Option<T> {
        let (agenda, turn) = self.link.as_ref()?;
        Some(act(&mut agenda.lock(), *turn))
    }
}

/// A copy is on no entity, and its wait is held.
impl Clone for Timing {
    fn clone(&self) -> Self {
        let wait = self.wait.zip(self.remaining());
        Self {
            link: None,
            wait: wait.map(|(wait, remaining)| TimedWait {
                end: End::Held(remaining),
                ..wait
            }),
        }
    }
}

/// A runner that is assigned over another runs no hook, so this is how it gets that one's turn.
impl Drop for Timing {
    fn drop(&mut self) {
        self.hold();
        self.wake();
    }
}
