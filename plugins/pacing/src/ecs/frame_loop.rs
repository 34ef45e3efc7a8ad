//! What both loops, headless and windowed, do at the two ends of a frame.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    clock::Clock,
    game_time::{self, MaxDelta},
    settings::WindowState,
    stats::{FrameReport, WakeReason},
};
use crate::{
    FrameStats, PacingSettings, PacingWaker, Precision,
    model::pacer::{FixedTicks, NextFrame, Pacer},
};

/// Present once something drives the [`FrameLoop`].
#[derive(Resource)]
pub(crate) struct LoopIsPaced;

/// All that pacing keeps from one frame to the next. It is kept together because a sleep leaves
/// the caches cold, and then each resource that is looked up costs microseconds.
#[derive(Resource)]
pub(crate) struct FrameLoop {
    pacer: Pacer,
    /// As it was set when the wait was planned.
    precision: Precision,
    pub(crate) clock: Clock,
    pub(crate) waker: PacingWaker,
    max_delta: MaxDelta,
    /// The fixed clock at the end of the previous frame.
    fixed_time: Duration,
}

impl FrameLoop {
    pub(crate) fn new(clock: Clock, waker: PacingWaker) -> Self {
        Self {
            pacer: default(),
            precision: default(),
            clock,
            waker,
            max_delta: default(),
            fixed_time: default(),
        }
    }

    /// Waits out the rest of the time until the frame is due, and brings Bevy's clocks up to date.
    #[inline]
    pub(crate) fn begin(&mut self, world: &mut World) {
        let start = self.pacer.start_frame(self.clock.now(), |deadline| {
            self.clock.sleep_until(deadline, self.precision);
            self.clock.now()
        });

        // Taken after the wait, since this frame serves every signal that came before it.
        let signals = self.waker.take_signals();
        if signals.woken {
            self.pacer.note_activity();
        }
        if let Some(exit) = signals.exit {
            world.write_message(exit);
        }
        game_time::start_frame(world, start);
    }

    /// Plans the next frame from this one's wake requests.
    #[inline]
    pub(crate) fn end(&mut self, world: &mut World, windows: WindowState) -> NextFrame {
        let Some(start) = self.pacer.current_frame() else {
            return NextFrame::Now;
        };
        let requests = wake_reasons(world);
        let needed_in = requests.first().map(|request| request.delay);

        let settings = world.resource::<PacingSettings>();
        let policy = settings.policy(windows);
        self.precision = settings.precision;
        let ticks = if settings.idle {
            self.read_fixed_clock(world)
        } else {
            default()
        };
        let now = self.clock.now();
        let end = self.pacer.end_frame(start, now, policy, needed_in, ticks);

        self.max_delta.allow_for(world.resource_mut(), policy.rate);
        world.resource_mut::<FrameStats>().record(FrameReport {
            start,
            work_time: now - start.at,
            missed_deadlines: end.missed_deadlines,
            rate: policy.rate,
            requests,
        });
        end.next
    }

    fn read_fixed_clock(&mut self, world: &World) -> FixedTicks {
        let fixed = world.resource::<Time<Fixed>>();
        FixedTicks {
            ran: mem::replace(&mut self.fixed_time, fixed.elapsed()) != fixed.elapsed(),
            next_in: Wake::AfterTicks(1).real_delay(world.resource(), fixed),
        }
    }
}

/// This frame's requests, soonest first, without those that wait on a paused game.
fn wake_reasons(world: &World) -> Vec<WakeReason> {
    let requests = world.resource::<WakeRequests>().to_vec();
    let mut reasons: Vec<_> = requests
        .into_iter()
        .filter_map(|request| {
            let delay = request
                .wake
                .real_delay(world.resource(), world.resource())?;
            Some(WakeReason {
                delay,
                reason: request.reason,
            })
        })
        .collect();
    reasons.sort_unstable();
    reasons
}
