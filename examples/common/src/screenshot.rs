use std::{path::PathBuf, time::Duration};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use bevy_tickwork_core::{Wake, WakePlugin, WakeRequests};

/// Long enough for layout, uploads and an opening transition, on a fast machine or a slow one.
const SETTLING_FRAMES: u32 = 12;
const SETTLING_TIME: Duration = Duration::from_secs(3);

/// `--screenshot` waits for as long as any entity has this.
#[derive(Component, Default)]
pub struct SceneLoading;

#[derive(Resource)]
struct PendingScreenshot {
    path: PathBuf,
    frames: u32,
    ready_since: Duration,
    requested: bool,
}

pub(crate) fn take_when_ready(app: &mut App, path: PathBuf) {
    app.add_plugins(WakePlugin)
        .insert_resource(PendingScreenshot {
            path,
            frames: 0,
            ready_since: Duration::ZERO,
            requested: false,
        })
        .add_systems(Update, request_when_ready);
}

fn request_when_ready(
    mut commands: Commands,
    mut pending: ResMut<PendingScreenshot>,
    loading: Query<(), With<SceneLoading>>,
    time: Res<Time<Real>>,
    requests: Res<WakeRequests>,
) {
    requests.request("screenshot", Wake::NextFrame);
    if !loading.is_empty() {
        pending.frames = 0;
        pending.ready_since = time.elapsed();
    }
    pending.frames += 1;
    let settled =
        pending.frames > SETTLING_FRAMES && time.elapsed() > pending.ready_since + SETTLING_TIME;
    if settled && !pending.requested {
        pending.requested = true;
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_and_exit);
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    pending: Res<PendingScreenshot>,
    mut exit: MessageWriter<AppExit>,
) {
    let save = || -> Result {
        let picture = captured.image.clone().try_into_dynamic()?;
        Ok(picture.to_rgb8().save(&pending.path)?)
    };
    exit.write(match save() {
        Ok(()) => AppExit::Success,
        Err(error) => {
            error!("cannot save `{}`: {error}", pending.path.display());
            AppExit::error()
        }
    });
}
