//! Opens a build into a dimension without holding up a frame.

use std::{
    error::Error,
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::{AssetPath, AssetTrackingSystems, LoadState},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_tickwork_core::{GameTick, Wake, WakeRequests, WakeSystems};

use super::build_loader::BuildLoader;
use crate::{Build, BuildError, BuildFailed, BuildOpened, Circuit};

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<Build>()
            .register_asset_reflect::<Build>()
            .register_asset_loader(BuildLoader)
            .add_systems(Last, reopen_changed_assets.before(request_wake));
    }
    app.register_type::<OpenBuild>()
        .add_systems(PreUpdate, poll_builds.after(AssetTrackingSystems))
        .add_systems(Last, request_wake.in_set(WakeSystems::Request));
}

/// Replaces the [`Circuit`] on this entity with a build, which is read and wired in the background.
///
/// [`BuildOpened`] or [`BuildFailed`] follows. Until then, and after a failure, the circuit that
/// was there keeps running. An asset is opened again whenever it changes. An editor with unsaved
/// changes asks first, and neither event follows if the user says no.
///
/// A game cannot be saved while a build is on its way. Afterwards it is the circuit that is saved,
/// and not this component. If the game is rewound to before the build arrived and goes on from
/// there, the build arrives again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tickwork_redstone::OpenBuild;
/// fn open_adder(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(OpenBuild::asset(assets.load("adder.schem")));
/// }
/// # bevy::ecs::system::assert_is_system(open_adder);
/// ```
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
#[require(Circuit)]
#[type_path = "bevy_tickwork_redstone::open"]
pub struct OpenBuild {
    source: Source,
    /// A copy from a scene has no progress, and must not replace the circuit that came with it.
    #[reflect(default)]
    is_finished: bool,
    #[reflect(ignore)]
    progress: Progress,
    /// The tick that the game was rewound to, if the build was still under way then.
    #[reflect(ignore)]
    undone_at: Option<u64>,
}

#[derive(Reflect, Debug)]
#[type_path = "bevy_tickwork_redstone::open"]
enum Source {
    Asset(Handle<Build>),
    File(PathBuf),
    /// The build is in the progress from the start.
    Memory,
}

#[derive(Debug, Default)]
enum Progress {
    #[default]
    Waiting,
    Reading(Task<Result<Build, BuildError>>),
    Wiring(Build, Task<Circuit>),
    Ready(Build, Box<Circuit>),
    Open(Build),
    Cancelled,
    Failed,
}

/// The [`OpenBuild`] on this entity stops at [`OpenStage::Ready`], for its editor to decide.
#[derive(Component, Default)]
pub(crate) struct NeedsConfirmation;

/// How far an [`OpenBuild`] has come.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[type_path = "bevy_tickwork_redstone::open"]
#[non_exhaustive]
pub enum OpenStage {
    /// The file is being read.
    Reading,
    /// The graph is being built.
    Wiring,
    /// The build is in the circuit.
    Open,
    /// The file could not be read.
    Failed,
    /// An editor is asking the user whether the build may replace their unsaved changes.
    Ready,
    /// The user chose to keep their changes instead, or a saved game was loaded first.
    Cancelled,
}

impl OpenBuild {
    /// Opens an asset. This needs `AssetPlugin`, added before the redstone plugin.
    pub fn asset(handle: Handle<Build>) -> Self {
        Self::new(Source::Asset(handle))
    }

    /// Opens any file on disk, such as one that the user picked or dropped.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Source::File(path.into()))
    }

    /// Opens a build that has been read already.
    #[cfg(feature = "view")]
    pub(crate) fn from_memory(build: Build) -> Self {
        Self {
            progress: Progress::Wiring(build.clone(), spawn_wiring_task(build)),
            ..Self::new(Source::Memory)
        }
    }

    /// An empty circuit, which is [ready](OpenStage::Ready) at once.
    #[cfg(feature = "view")]
    pub(crate) fn empty(rules: crate::Rules) -> Self {
        let circuit = Circuit::new(rules);
        let build = Build::capture(&circuit, &default(), default());
        Self {
            progress: Progress::Ready(build, Box::new(circuit)),
            ..Self::new(Source::Memory)
        }
    }

    fn new(source: Source) -> Self {
        Self {
            source,
            is_finished: false,
            progress: Progress::Waiting,
            undone_at: None,
        }
    }

    /// How far it has come.
    pub fn stage(&self) -> OpenStage {
        match self.progress {
            Progress::Waiting if self.is_finished => OpenStage::Open,
            Progress::Waiting | Progress::Reading(_) => OpenStage::Reading,
            Progress::Wiring(..) => OpenStage::Wiring,
            Progress::Ready(..) => OpenStage::Ready,
            Progress::Open(_) => OpenStage::Open,
            Progress::Cancelled => OpenStage::Cancelled,
            Progress::Failed => OpenStage::Failed,
        }
    }

    /// Whether it is still reading or wiring.
    pub fn is_busy(&self) -> bool {
        matches!(self.stage(), OpenStage::Reading | OpenStage::Wiring)
    }

    /// The build as it was read, once it has been.
    pub fn build(&self) -> Option<&Build> {
        match &self.progress {
            Progress::Wiring(build, _) | Progress::Ready(build, _) | Progress::Open(build) => {
                Some(build)
            }
            _ => None,
        }
    }

    /// The file on disk or the asset's path. An asset that was made in code has none.
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::Asset(handle) => handle.path().map(AssetPath::path),
            Source::File(path) => Some(path),
            Source::Memory => None,
        }
    }

    /// The path to save to, which is known only for a file on disk.
    #[cfg(feature = "view")]
    pub(crate) fn file_path(&self) -> Option<&Path> {
        match &self.source {
            Source::Asset(_) | Source::Memory => None,
            Source::File(path) => Some(path),
        }
    }

    /// Starts over if it is under way, for when its file has changed.
    #[cfg(feature = "view")]
    pub(crate) fn read_again(&mut self) {
        if self.is_under_way() {
            self.progress = Progress::Waiting;
        }
    }

    /// Puts a build that is ready in place of the circuit on `entity`.
    pub(crate) fn replace_circuit(&mut self, entity: Entity, commands: &mut Commands) {
        self.progress = match mem::take(&mut self.progress) {
            Progress::Ready(build, circuit) => {
                for warning in build.warnings() {
                    warn!("`{}`: {warning}", self.name());
                }
                commands
                    .entity(entity)
                    .insert((*circuit, build.catalog().clone()));
                commands.trigger(BuildOpened {
                    entity,
                    build: build.clone(),
                });
                self.is_finished = true;
                Progress::Open(build)
            }
            progress => progress,
        };
    }

    /// Whether it may yet replace the circuit.
    pub(crate) fn is_under_way(&self) -> bool {
        self.is_busy() || self.stage() == OpenStage::Ready
    }

    /// Whether the circuit that is there now is yet to be replaced.
    pub(super) fn is_awaited(&self) -> bool {
        self.is_under_way() || self.undone_at.is_some()
    }

    /// For when the game has been restored: to `awaited_at`, or else to a tick that had the build.
    pub(super) fn rewind(&mut self, awaited_at: Option<u64>) {
        self.undone_at = awaited_at.filter(|_| matches!(self.progress, Progress::Open(_)));
    }

    fn open_again(&mut self) {
        self.undone_at = None;
        if let Progress::Open(build) = &self.progress {
            self.progress = Progress::Wiring(build.clone(), spawn_wiring_task(build.clone()));
            self.is_finished = false;
        }
    }

    pub(crate) fn cancel(&mut self) {
        self.undone_at = None;
        if self.is_under_way() {
            (self.progress, self.is_finished) = (Progress::Cancelled, true);
        }
    }

    fn name(&self) -> String {
        match self.path() {
            Some(path) => path.display().to_string(),
            None => "build".to_owned(),
        }
    }
}

type SharedError = Arc<dyn Error + Send + Sync>;

pub(crate) fn poll_builds(
    mut commands: Commands,
    mut dimensions: Query<(Entity, &mut OpenBuild, Has<NeedsConfirmation>)>,
    builds: Option<Res<Assets<Build>>>,
    server: Option<Res<AssetServer>>,
    tick: Res<GameTick>,
) {
    for (entity, mut open, needs_confirmation) in &mut dimensions {
        // Not at once, as the user may only be looking at that tick.
        if open.undone_at.is_some_and(|undone| undone != tick.get()) {
            open.open_again();
        }
        if !open.is_busy() {
            continue;
        }
        let OpenBuild {
            source, progress, ..
        } = &mut *open;
        let read = match (&mut *progress, &*source) {
            (Progress::Waiting, Source::File(path)) => {
                let path = path.clone();
                let task = AsyncComputeTaskPool::get().spawn(async { Build::open(path) });
                *progress = Progress::Reading(task);
                None
            }
            (Progress::Waiting, Source::Asset(handle)) => {
                poll_asset(handle, builds.as_deref(), server.as_deref())
            }
            // A copy from a scene.
            (Progress::Waiting, Source::Memory) => {
                open.cancel();
                continue;
            }
            (Progress::Reading(task), _) => {
                check_ready(task).map(|read| read.map_err(|error| Arc::new(error) as SharedError))
            }
            (Progress::Wiring(build, task), _) => {
                if let Some(circuit) = check_ready(task) {
                    *progress = Progress::Ready(build.clone(), Box::new(circuit));
                    if !needs_confirmation {
                        open.replace_circuit(entity, &mut commands);
                    }
                }
                continue;
            }
            _ => None,
        };
        match read {
            Some(Ok(build)) => {
                *progress = Progress::Wiring(build.clone(), spawn_wiring_task(build));
            }
            Some(Err(error)) => {
                *progress = Progress::Failed;
                error!("cannot open `{}`: {error}", open.name());
                commands.trigger(BuildFailed { entity, error });
            }
            None => {}
        }
    }
}

fn poll_asset(
    handle: &Handle<Build>,
    builds: Option<&Assets<Build>>,
    server: Option<&AssetServer>,
) -> Option<Result<Build, SharedError>> {
    let (Some(builds), Some(server)) = (builds, server) else {
        let cause = "builds load as assets only if `AssetPlugin` is added before `RedstonePlugin`";
        return Some(Err(Arc::new(io::Error::other(cause))));
    };
    match (builds.get(handle), server.load_state(handle)) {
        (Some(build), _) => Some(Ok(build.clone())),
        (None, LoadState::Failed(error)) => Some(Err(error)),
        (None, LoadState::NotLoaded) => {
            let cause = "the handle is to no build, loaded or loading";
            Some(Err(Arc::new(io::Error::other(cause))))
        }
        (None, _) => None,
    }
}

fn spawn_wiring_task(build: Build) -> Task<Circuit> {
    AsyncComputeTaskPool::get().spawn(async move {
        let mut circuit = build.to_circuit();
        circuit.apply_edits();
        circuit
    })
}

fn reopen_changed_assets(
    mut events: MessageReader<AssetEvent<Build>>,
    mut dimensions: Query<&mut OpenBuild>,
) {
    for event in events.read() {
        for mut open in &mut dimensions {
            let Source::Asset(handle) = &open.source else {
                continue;
            };
            let has_failed = matches!(open.progress, Progress::Failed);
            if event.is_modified(handle) || (has_failed && event.is_added(handle)) {
                (open.progress, open.is_finished) = (Progress::Waiting, false);
            }
        }
    }
}

fn request_wake(dimensions: Query<&OpenBuild>, requests: Res<WakeRequests>) {
    if dimensions.iter().any(OpenBuild::is_busy) {
        requests.request("opening a redstone build", Wake::NextFrame);
    }
}
