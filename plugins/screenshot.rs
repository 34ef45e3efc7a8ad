//! Saves a picture of the window and exits, for a manual or a check in CI.

use std::{env, path::PathBuf, time::Duration};

use bevy::{
    prelude::*,
    render::{
        MainWorld, RenderApp,
        render_resource::PipelineCache,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use bevy_tickwork_core::{Wake, WakePlugin, WakeRequests};

/// Long enough for layout, uploads and an opening transition, on a fast machine or a slow one.
const SETTLING_FRAMES: u32 = 12;
const SETTLING_TIME: Duration = Duration::from_secs(3);

/// Saves a frame of the primary window once the scene is ready, and exits.
///
/// The scene is ready when no entity has had [`SceneLoading`] for three seconds and no shader is
/// being compiled. Add the plugin after `DefaultPlugins`.
#[derive(Debug, Clone, Default)]
pub struct AutoScreenshotPlugin {
    /// The file to write, in the format of its extension. Without one the plugin does nothing.
    pub path: Option<PathBuf>,
}

impl AutoScreenshotPlugin {
    /// Takes the path from `--screenshot FILE` on the command line, if that is there.
    pub fn from_args() -> Self {
        let mut args = env::args_os().skip_while(|arg| arg != "--screenshot");
        Self {
            path: args.nth(1).map(PathBuf::from),
        }
    }
}

impl Plugin for AutoScreenshotPlugin {
    fn build(&self, app: &mut App) {
        let Some(path) = self.path.clone() else {
            return;
        };
        app.add_plugins(WakePlugin)
            .insert_resource(PendingScreenshot { path, ..default() })
            .add_systems(Update, request_when_ready);
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app.add_systems(ExtractSchedule, wait_for_shaders);
        }
    }
}

/// [`AutoScreenshotPlugin`] waits for as long as any entity has this.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
pub struct SceneLoading;

#[derive(Resource, Default)]
struct PendingScreenshot {
    path: PathBuf,
    ready_frames: u32,
    ready_since: Duration,
    is_requested: bool,
}

/// Bevy leaves out of a frame whatever it has no pipeline for yet.
fn wait_for_shaders(mut main_world: ResMut<MainWorld>, pipelines: Res<PipelineCache>) {
    if pipelines.waiting_pipelines().next().is_some() {
        main_world.resource_mut::<PendingScreenshot>().ready_frames = 0;
    }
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
        pending.ready_frames = 0;
        pending.ready_since = time.elapsed();
    }
    pending.ready_frames += 1;
    let is_settled = pending.ready_frames > SETTLING_FRAMES
        && time.elapsed() > pending.ready_since + SETTLING_TIME;
    if is_settled && !pending.is_requested {
        pending.is_requested = true;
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
