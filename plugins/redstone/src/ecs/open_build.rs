//! Builds as assets, and opening one into a dimension without holding up a frame.

use std::{mem, path::PathBuf, sync::Arc};

use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, LoadState, io::Reader},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_tickwork_core::{Wake, WakeRequests, WakeSystems};

use crate::{Build, BuildError, BuildFormat, Circuit, files::format::MAX_FILE_BYTES};

pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<Build>()
            .register_asset_loader(BuildLoader)
            .add_systems(Last, reopen_changed_assets.before(stay_awake));
    }
    app.register_type::<OpenBuild>()
        .add_systems(PreUpdate, advance.after(bevy::asset::AssetTrackingSystems))
        .add_systems(Last, stay_awake.in_set(WakeSystems::Request));
}

#[derive(TypePath)]
struct BuildLoader;

impl AssetLoader for BuildLoader {
    type Asset = Build;
    type Settings = ();
    type Error = BuildError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Build, BuildError> {
        let mut bytes = Vec::new();
        let mut reader = reader.take(MAX_FILE_BYTES + 1);
        reader.read_to_end(&mut bytes).await?;
        Build::read(&bytes, BuildFormat::of_path(context.path().path()))
    }

    fn extensions(&self) -> &[&str] {
        &["mcstructure", "schem", "litematic", "nbt"]
    }
}

/// Replaces the [`Circuit`] on this entity with a build, which is read and wired in the background.
///
/// [`BuildOpened`] or [`BuildFailed`] follows. Until then, and after a failure, the circuit that
/// was there keeps running. An asset is opened again whenever it changes. An editor with unsaved
/// changes asks first, and neither event follows if the user says no.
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
pub struct OpenBuild {
    source: Source,
    #[reflect(ignore)]
    work: Work,
}

#[derive(Reflect, Debug)]
enum Source {
    Asset(Handle<Build>),
    File(PathBuf),
}

#[derive(Debug, Default)]
enum Work {
    #[default]
    Waiting,
    Reading(Task<Result<Build, BuildError>>),
    Wiring(Build, Task<Circuit>),
    Ready(Build, Box<Circuit>),
    Open(Build),
    #[cfg(feature = "view")]
    Cancelled,
    Failed,
}

/// The [`OpenBuild`] on this entity stops at [`OpenStage::Ready`], for its editor to decide.
#[derive(Component, Default)]
pub(crate) struct AwaitsConsent;

/// How far an [`OpenBuild`] has come.
#[derive(Reflect, Debug, Clone, Copy, PartialEq, Eq)]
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
    /// The user chose to keep their changes instead.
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

    fn new(source: Source) -> Self {
        let work = Work::Waiting;
        Self { source, work }
    }

    /// How far it has come.
    pub fn stage(&self) -> OpenStage {
        match self.work {
            Work::Waiting | Work::Reading(_) => OpenStage::Reading,
            Work::Wiring(..) => OpenStage::Wiring,
            Work::Ready(..) => OpenStage::Ready,
            Work::Open(_) => OpenStage::Open,
            #[cfg(feature = "view")]
            Work::Cancelled => OpenStage::Cancelled,
            Work::Failed => OpenStage::Failed,
        }
    }

    /// Whether it is still reading or wiring.
    pub fn is_busy(&self) -> bool {
        matches!(self.stage(), OpenStage::Reading | OpenStage::Wiring)
    }

    /// The build as it was read, once it has been.
    pub fn build(&self) -> Option<&Build> {
        match &self.work {
            Work::Wiring(build, _) | Work::Ready(build, _) | Work::Open(build) => Some(build),
            _ => None,
        }
    }

    /// The file on disk or the asset's path. An asset that was made in code has none.
    pub fn path(&self) -> Option<&std::path::Path> {
        match &self.source {
            Source::Asset(handle) => handle.path().map(bevy::asset::AssetPath::path),
            Source::File(path) => Some(path),
        }
    }

    /// The path to save to, which is known only for a file on disk.
    #[cfg(feature = "view")]
    pub(crate) fn file_path(&self) -> Option<&std::path::Path> {
        matches!(self.source, Source::File(_)).then(|| self.path())?
    }

    /// Puts a build that is ready in place of the circuit on `entity`.
    pub(crate) fn replace_circuit(&mut self, entity: Entity, commands: &mut Commands) {
        self.work = match mem::take(&mut self.work) {
            Work::Ready(build, circuit) => {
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
                Work::Open(build)
            }
            work => work,
        };
    }

    #[cfg(feature = "view")]
    pub(crate) fn cancel(&mut self) {
        self.work = Work::Cancelled;
    }

    fn name(&self) -> String {
        (self.path()).map_or("build".to_owned(), |path| path.display().to_string())
    }
}

/// An [`OpenBuild`] has replaced the circuit. Its warnings have been logged.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct BuildOpened {
    /// The dimension.
    pub entity: Entity,
    /// What it now holds.
    pub build: Build,
}

/// An [`OpenBuild`] could not read its file. The cause has been logged.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct BuildFailed {
    /// The dimension.
    pub entity: Entity,
    /// A [`BuildError`], or the asset server's `AssetLoadError`.
    pub error: Failure,
}

type Failure = Arc<dyn std::error::Error + Send + Sync>;

pub(crate) fn advance(
    mut commands: Commands,
    mut dimensions: Query<(Entity, &mut OpenBuild, Has<AwaitsConsent>)>,
    builds: Option<Res<Assets<Build>>>,
    server: Option<Res<AssetServer>>,
) {
    for (entity, mut open, awaits_consent) in &mut dimensions {
        if !open.is_busy() {
            continue;
        }
        let OpenBuild { source, work } = &mut *open;
        let read = match (&mut *work, &*source) {
            (Work::Waiting, Source::File(path)) => {
                let path = path.clone();
                let task = AsyncComputeTaskPool::get().spawn(async { Build::open(path) });
                *work = Work::Reading(task);
                None
            }
            (Work::Waiting, Source::Asset(handle)) => {
                poll_asset(handle, builds.as_deref(), server.as_deref())
            }
            (Work::Reading(task), _) => {
                check_ready(task).map(|read| read.map_err(|error| Arc::new(error) as Failure))
            }
            (Work::Wiring(build, task), _) => {
                if let Some(circuit) = check_ready(task) {
                    *work = Work::Ready(build.clone(), Box::new(circuit));
                    if !awaits_consent {
                        open.replace_circuit(entity, &mut commands);
                    }
                }
                continue;
            }
            _ => None,
        };
        match read {
            Some(Ok(build)) => *work = Work::Wiring(build.clone(), wire(build)),
            Some(Err(error)) => {
                *work = Work::Failed;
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
) -> Option<Result<Build, Failure>> {
    let (Some(builds), Some(server)) = (builds, server) else {
        let cause = "builds load as assets only if `AssetPlugin` is added before `RedstonePlugin`";
        return Some(Err(Arc::new(std::io::Error::other(cause))));
    };
    match (builds.get(handle), server.load_state(handle)) {
        (Some(build), _) => Some(Ok(build.clone())),
        (None, LoadState::Failed(error)) => Some(Err(error)),
        (None, LoadState::NotLoaded) => {
            let cause = "the handle is to no build, loaded or loading";
            Some(Err(Arc::new(std::io::Error::other(cause))))
        }
        (None, _) => None,
    }
}

fn wire(build: Build) -> Task<Circuit> {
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
            if let Source::Asset(handle) = &open.source
                && (event.is_modified(handle)
                    || event.is_added(handle) && matches!(open.work, Work::Failed))
            {
                open.work = Work::Waiting;
            }
        }
    }
}

fn stay_awake(dimensions: Query<&OpenBuild>, requests: Res<WakeRequests>) {
    if dimensions.iter().any(OpenBuild::is_busy) {
        requests.request("opening a redstone build", Wake::NextFrame);
    }
}
