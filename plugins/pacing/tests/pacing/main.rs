//! Whole apps run by the pacer, on a simulated clock.

mod assets;
mod idling;
mod limiting;
mod other_code;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;
use bevy_tickwork_pacing::{SimulatedClock, prelude::*};

const MS: Duration = Duration::from_millis(1);

/// A list that outlives the app, which `App::run` consumes.
#[derive(Resource)]
struct Log<T: Send + 'static>(Arc<Mutex<Vec<T>>>);

impl<T: Send + 'static> Log<T> {
    fn attach(app: &mut App) -> Self {
        let entries = Arc::new(Mutex::new(Vec::new()));
        app.insert_resource(Self(entries.clone()));
        Self(entries)
    }

    fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

fn simulated(settings: PacingSettings) -> (App, SimulatedClock) {
    let clock = SimulatedClock::default();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        PacingPlugin::new(settings).with_clock(clock.clone()),
    ));
    (app, clock)
}

fn at(hz: f64) -> PacingSettings {
    PacingSettings::default().with_limit(FrameRate::hz(hz))
}

/// Runs `count` frames, or until the app would sleep for ever, and returns when each began.
fn frame_starts(mut app: App, count: usize) -> Vec<Duration> {
    let starts = Log::<Duration>::attach(&mut app);
    let record = move |time: Res<Time<Real>>,
                       starts: Res<Log<Duration>>,
                       mut exit: MessageWriter<AppExit>| {
        starts.push(time.elapsed());
        if starts.0.lock().unwrap().len() == count {
            exit.write(AppExit::Success);
        }
    };
    assert_eq!(app.add_systems(Last, record).run(), AppExit::Success);
    starts.take()
}

fn millis(times: &[Duration]) -> Vec<u128> {
    times.iter().map(Duration::as_millis).collect()
}
