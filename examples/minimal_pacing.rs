//! A server loop that ticks at 20 Hz while it has work, and sleeps while it has none.

#![expect(clippy::print_stdout, reason = "the example reports what it does")]

use std::{thread, time::Duration};

use bevy::prelude::*;
use bevy_tickwork::{pacing::PacingWaker, prelude::*};

fn main() -> AppExit {
    let settings = PacingSettings::default()
        .with_limit(FrameRate::hz(20.0))
        .with_idle();
    App::new()
        .add_plugins((MinimalPlugins, PacingPlugin::new(settings)))
        .add_systems(Startup, start_client)
        .add_systems(Update, tick)
        .run()
}

fn tick(time: Res<Time<Real>>, requests: Res<WakeRequests>) {
    println!("frame at {:.3} s", time.elapsed_secs());
    // Busy for the first quarter of a second. Without a request, the loop settles and sleeps.
    if time.elapsed_secs() < 0.25 {
        requests.request("warming up", Wake::NextFrame);
    }
}

fn start_client(waker: Res<PacingWaker>) {
    let waker = waker.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(2));
        println!("a packet arrives");
        waker.wake();
        thread::sleep(Duration::from_secs(1));
        waker.exit(AppExit::Success);
    });
}
