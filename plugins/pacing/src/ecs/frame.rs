//! What both loops, headless and windowed, do at the two ends of a frame.

use bevy::prelude::*;
use bevy_tickwork_core::{WakeRequest, WakeRequests};

use crate::{
    PacingSettings, PacingWaker,
    clock::Clock,
    game_time::{self, MaxDelta},
    pacer::{NextFrame, Pacer},
    settings::Screen,
    stats::{FrameReport, FrameStats},
};

/// Present once something drives the [`FrameLoop`].
#[derive(Resource)]
pub(crate) struct LoopIsPaced;

/// All that pacing keeps from one frame to the next. It is kept together because a sleep leaves
/// the caches cold, and then each resource that is looked up costs microseconds.
#[derive(Resource)]
pub(crate) struct FrameLoop {
    pub(crate) pacer: Pacer,
    pub(crate) waker: PacingWaker,
    max_delta: MaxDelta,
}

impl FrameLoop {
    pub(crate) fn new(clock: Clock, waker: PacingWaker) -> Self {
        Self {
            pacer: Pacer::new(clock),
            waker,
            max_delta: default(),
        }
    }

    /// Waits out the rest of the time until the frame is due, and brings Bevy's clocks up to date.
    #[inline]
    pub(crate) fn begin(&mut self, world: &mut World) {
        let start = self.pacer.start_frame();

        // Taken after the wait, since this frame serves every signal that came before it.
        let (woken, exit) = self.waker.take_signals();
        if woken {
            self.pacer.stir();
        }
        if let Some(exit) = exit {
            world.write_message(exit);
        }
        game_time::follow(world, start);
    }

    /// Plans the next frame from this one's wake requests.
    #[inline]
    pub(crate) fn end(&mut self, world: &mut World, screen: Screen) -> NextFrame {
        let Some(start) = self.pacer.current_frame() else {
            return NextFrame::Now;
        };
        let real_delay = |request: WakeRequest| {
            let delay = request
                .wake
                .real_delay(world.resource(), world.resource())?;
            Some((delay, request.reason))
        };
        let requests = world.resource::<WakeRequests>().to_vec();
        let mut requests = Vec::from_iter(requests.into_iter().filter_map(real_delay));
        requests.sort_unstable();

        let settings = world.resource::<PacingSettings>();
        let rate = settings.rate(screen);
        let work = self.pacer.clock().now() - start.at;
        let needed_in = requests.first().map(|&(delay, _)| delay);
        let (next, missed) = self.pacer.end_frame(start, settings, rate, needed_in);

        self.max_delta.allow_for(world.resource_mut(), rate);
        world.resource_mut::<FrameStats>().record(FrameReport {
            start,
            work,
            missed,
            rate,
            requests,
        });
        next
    }
}
