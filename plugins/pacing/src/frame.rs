//! What both loops, headless and windowed, do at the two ends of a frame.

use bevy::prelude::*;
use bevy_tickwork_core::{WakeRequest, WakeRequests};

use crate::{
    PacingSettings, PacingWaker, game_time,
    pacer::{NextFrame, Pacer},
    settings::Screen,
    stats::{FrameReport, FrameStats},
};

/// Present once something calls [`begin`] and [`end`].
#[derive(Resource)]
pub(crate) struct LoopIsPaced;

/// Waits out the rest of the time until the frame is due, and brings Bevy's clocks up to date.
pub(crate) fn begin(world: &mut World) {
    let precision = world.resource::<PacingSettings>().precision;
    let start = world.resource_mut::<Pacer>().start_frame(precision);

    // Taken after the wait, since this frame serves every signal that came before it.
    let (woken, exit) = world.resource::<PacingWaker>().take_signals();
    if woken {
        world.resource_mut::<Pacer>().stir();
    }
    if let Some(exit) = exit {
        world.write_message(exit);
    }
    game_time::follow(world, start);
}

/// Plans the next frame from this one's wake requests.
pub(crate) fn end(world: &mut World, screen: Screen) -> NextFrame {
    let real_delay = |request: WakeRequest| {
        let delay = request
            .wake
            .real_delay(world.resource(), world.resource())?;
        Some((delay, request.reason))
    };
    let requests = world.resource::<WakeRequests>().to_vec();
    let mut requests = Vec::from_iter(requests.into_iter().filter_map(real_delay));
    requests.sort_unstable();

    let settings = world.resource::<PacingSettings>().clone();
    let rate = settings.rate(screen);
    let mut pacer = world.resource_mut::<Pacer>();
    let Some(start) = pacer.current_frame() else {
        return NextFrame::Now;
    };
    let work = pacer.clock().now() - start.at;
    let needed_in = requests.first().map(|&(delay, _)| delay);
    let (next, missed) = pacer.end_frame(start, &settings, rate, needed_in);

    game_time::allow_for(world, rate);
    world.resource_mut::<FrameStats>().record(FrameReport {
        start,
        work,
        missed,
        rate,
        requests,
    });
    next
}
