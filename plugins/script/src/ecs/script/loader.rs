//! Loading scripts as assets, and again when any of their files is edited.

use std::{convert::Infallible, io};

use bevy::{
    asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext, io::Reader},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_tickwork_core::{Wake, WakeRequests};

use super::{Script, ScriptCompiler};
use crate::{
    ecs::host::Host,
    project::{Root, read_error, read_project},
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
                None => read(&server, paths).await,
            }
        })
    }
}

/// What it takes to read a script again.
#[derive(Debug, Clone, Default)]
pub(super) struct Origin {
    paths: Vec<AssetPath<'static>>,
    files: Vec<Handle<WatchedFile>>,
}

async fn read(server: &AssetServer, paths: Vec<AssetPath<'static>>) -> io::Result<Script> {
    let mut roots = Vec::new();
    for path in &paths {
        let source = server.get_source(path.source()).map_err(io::Error::other)?;
        let reader = match server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other)?,
        };
        roots.push(Root::new(reader, path, path.path()).await);
    }
    let (mut script, files) = read_project(&ScriptCompiler::default(), roots).await?;
    let files = files.into_iter().map(|file| server.load(file)).collect();
    script.origin = Origin { paths, files };
    Ok(script)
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
        read(&self.0, vec![context.path().clone()]).await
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
    mut underway: Local<HashMap<AssetId<Script>, Handle<Script>>>,
    server: Res<AssetServer>,
    requests: Res<WakeRequests>,
) {
    let edited: Vec<_> = (edits.read())
        .filter_map(|event| match event {
            AssetEvent::Modified { id } => Some(*id),
            _ => None,
        })
        .collect();
    if !edited.is_empty() {
        for (id, Script { origin, .. }) in scripts.iter() {
            if origin.files.iter().any(|file| edited.contains(&file.id())) {
                stale.insert(id);
            }
        }
    }
    // A read that is under way is let finish, or a stream of edits would never show.
    stale.retain(|&id| {
        if underway.contains_key(&id) {
            return true;
        }
        if let Some(script) = scripts.get(id) {
            let (reading, paths) = (server.clone(), script.origin.paths.clone());
            underway.insert(
                id,
                server.add_async(async move { read(&reading, paths).await }),
            );
        }
        false
    });
    underway.retain(|&id, reread| {
        requests.request("reloading a script", Wake::NextFrame);
        if !scripts.contains(&*reread) {
            return !server.load_state(&*reread).is_failed();
        }
        if let Some(fresh) = scripts.remove(&*reread)
            && let Some(mut script) = scripts.get_mut(id)
        {
            *script = fresh;
        }
        false
    });
}

/// Gives each new or edited script the types of the app's functions, which no loader can know.
pub(crate) fn apply_host_signatures(
    mut events: MessageReader<AssetEvent<Script>>,
    mut scripts: ResMut<Assets<Script>>,
    host: Res<Host>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event
            && let Some(script) = scripts.get_mut_untracked(id)
        {
            script.apply_signatures(&host.signatures);
        }
    }
}
