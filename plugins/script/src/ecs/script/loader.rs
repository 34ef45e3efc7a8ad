//! Loading scripts as assets, and again when any of their files is edited.

use std::{convert::Infallible, io};

use bevy::{
    asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext, io::Reader},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{
    Script,
    asset_files::{AssetFiles, to_asset_path},
};
use crate::{
    compile::Signatures,
    project::{Project, Root, read_error},
};

pub(crate) fn loader_plugin(app: &mut App) {
    let server = app.world().resource::<AssetServer>().clone();
    app.init_asset::<Script>()
        .init_asset::<WatchedFile>()
        .register_asset_loader(ScriptLoader(server))
        .register_asset_loader(WatchedFileLoader);
}

/// Loads a [`Script`] that is made of several files.
pub trait LoadScriptsExt {
    /// Loads files and folders as one project. Each call makes a project of its own, whose nodes
    /// and labels cannot clash with another's. A `.yarnproject`, named or in a folder, says which
    /// Yarn files to take.
    ///
    /// The paths must lie within their asset source. Browsers cannot list a folder, so name the
    /// files there.
    #[must_use = "the script is dropped with its handle"]
    fn load_scripts<'a>(
        &self,
        paths: impl IntoIterator<Item = impl Into<AssetPath<'a>>>,
    ) -> Handle<Script>;
}

impl LoadScriptsExt for AssetServer {
    fn load_scripts<'a>(
        &self,
        paths: impl IntoIterator<Item = impl Into<AssetPath<'a>>>,
    ) -> Handle<Script> {
        let paths: Vec<_> = paths
            .into_iter()
            .map(|path| path.into().into_owned())
            .collect();
        let server = self.clone();
        self.add_async(async move {
            match paths.iter().find(|path| path.is_unapproved()) {
                Some(path) => Err(read_error(path.path(), "it lies outside its asset source")),
                None => read_script(&server, paths).await,
            }
        })
    }
}

/// What it takes to read a script again.
#[derive(Debug, Clone, Default)]
pub(super) struct Origin {
    pub paths: Vec<AssetPath<'static>>,
    files: Vec<Handle<WatchedFile>>,
}

async fn read_script(server: &AssetServer, paths: Vec<AssetPath<'static>>) -> io::Result<Script> {
    let mut sources = Vec::new();
    for path in &paths {
        let source = server.get_source(path.source()).map_err(io::Error::other)?;
        let reader = match server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other)?,
        };
        sources.push(AssetFiles::new(reader, path.source()));
    }
    let mut roots = Vec::new();
    for (files, path) in sources.iter().zip(&paths) {
        roots.push(Root::new(files, path.path(), path.path()).await);
    }

    let (project, files) = Project::read(roots, &Signatures::default()).await?;
    let files = files
        .into_iter()
        .map(|file| server.load(to_asset_path(file)))
        .collect();
    Ok(Script {
        project,
        origin: Origin { paths, files },
    })
}

/// It reads through the server, as a `LoadContext` cannot list a folder.
#[derive(TypePath)]
struct ScriptLoader(AssetServer);

impl AssetLoader for ScriptLoader {
    type Asset = Script;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<Script> {
        read_script(&self.0, vec![context.path().clone()]).await
    }

    fn extensions(&self) -> &[&str] {
        &["adv", "yarn", "yarnproject"]
    }
}

/// Stands for one file of a script, as Bevy reports edits only to files that are loaded.
#[derive(Asset, TypePath, Debug)]
pub(crate) struct WatchedFile;

#[derive(TypePath)]
struct WatchedFileLoader;

impl AssetLoader for WatchedFileLoader {
    type Asset = WatchedFile;
    type Settings = ();
    type Error = Infallible;

    async fn load(
        &self,
        _: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<WatchedFile, Infallible> {
        Ok(WatchedFile)
    }
}

/// Reads a script whose file has changed into an asset of its own, then moves that into its place.
pub(crate) fn reload_edited_scripts(
    mut edits: MessageReader<AssetEvent<WatchedFile>>,
    mut scripts: ResMut<Assets<Script>>,
    mut stale: Local<HashSet<AssetId<Script>>>,
    mut reloading: Local<HashMap<AssetId<Script>, Handle<Script>>>,
    server: Res<AssetServer>,
    requests: Res<WakeRequests>,
) {
    for edit in edits.read() {
        let AssetEvent::Modified { id: edited } = *edit else {
            continue;
        };
        for (id, script) in scripts.iter() {
            if script.origin.files.iter().any(|file| file.id() == edited) {
                stale.insert(id);
            }
        }
    }

    // A read that is under way may finish first, or a stream of edits would never show.
    stale.retain(|&id| {
        if reloading.contains_key(&id) {
            return true;
        }
        if let Some(script) = scripts.get(id) {
            let paths = script.origin.paths.clone();
            let task_server = server.clone();
            let read = async move { read_script(&task_server, paths).await };
            reloading.insert(id, server.add_async(read));
        }
        false
    });

    reloading.retain(|&id, handle| {
        requests.request("reloading a script", Wake::NextFrame);
        if !scripts.contains(&*handle) {
            return !server.load_state(&*handle).is_failed();
        }
        if let Some(fresh) = scripts.remove(&*handle)
            && let Some(mut script) = scripts.get_mut(id)
        {
            *script = fresh;
        }
        false
    });
}
