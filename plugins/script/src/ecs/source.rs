//! How a save names a script or a string table, and how a load finds it again.
//!
//! One that was loaded from files is named by their paths, so a load takes up any edits. One that
//! was made in memory is stored whole.

use std::{fmt, sync::Arc};

use bevy::{
    asset::{AssetPath, LoadState},
    prelude::*,
};
use bevy_tickwork_core::Readiness;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::script::{LoadScriptsExt, Script};
use crate::{compile::Sources, translation::StringTable};

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub(crate) enum ScriptSource {
    Path(AssetPath<'static>),
    /// As given to [`load_scripts`](LoadScriptsExt::load_scripts).
    Paths(Vec<AssetPath<'static>>),
    Text {
        sources: Arc<Sources>,
        language: Option<Arc<str>>,
    },
}

impl ScriptSource {
    /// For a script whose handle has no path.
    pub fn of(script: &Script) -> Self {
        match script.paths() {
            [] => Self::Text {
                sources: script.compiled().sources.clone(),
                language: script.source_language().map(Into::into),
            },
            paths => Self::Paths(paths.to_vec()),
        }
    }

    /// Begins to load it, unless the world has it.
    pub fn find(&self, world: &World) -> FoundAsset<Script> {
        let server = world.resource::<AssetServer>();
        let mut scripts = world.resource::<Assets<Script>>().iter();
        match self {
            Self::Path(path) => FoundAsset::Loaded(server.load(path)),
            Self::Paths(paths) => {
                let present = scripts
                    .filter(|(_, script)| script.paths() == paths)
                    .filter_map(|(id, _)| server.get_id_handle(id))
                    .find(|handle| handle.path().is_none());
                FoundAsset::Loaded(present.unwrap_or_else(|| server.load_scripts(paths)))
            }
            Self::Text { sources, language } => {
                if let Some((id, script)) = scripts.find(|(_, it)| Self::of(it) == *self) {
                    return FoundAsset::InMemory(Some(id), script.clone());
                }
                FoundAsset::InMemory(None, Script::from_sources(sources, language.clone()))
            }
        }
    }
}

/// The names of its files.
impl fmt::Display for ScriptSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = match self {
            Self::Path(path) => vec![path.to_string()],
            Self::Paths(paths) => paths.iter().map(AssetPath::to_string).collect(),
            Self::Text { sources, .. } => sources.names().map(str::to_owned).collect(),
        };
        write!(f, "`{}`", names.join("`, `"))
    }
}

#[derive(Serialize, Deserialize, Debug, Clone)]
pub(crate) enum TableSource {
    Path(AssetPath<'static>),
    Text(StoredTable),
}

impl TableSource {
    /// Begins to load it, unless the world has it.
    pub fn find(&self, world: &World) -> FoundAsset<StringTable> {
        match self {
            Self::Path(path) => FoundAsset::Loaded(world.resource::<AssetServer>().load(path)),
            Self::Text(StoredTable(table)) => {
                let csv = table.to_csv();
                let mut tables = world.resource::<Assets<StringTable>>().iter();
                let same =
                    tables.find(|(_, it)| it.language() == table.language() && it.to_csv() == csv);
                FoundAsset::InMemory(same.map(|(id, _)| id), table.clone())
            }
        }
    }
}

/// It is stored as its language and its CSV.
#[derive(Debug, Clone)]
pub(crate) struct StoredTable(pub StringTable);

impl Serialize for StoredTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.0.language(), String::from_utf8_lossy(&self.0.to_csv())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StoredTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (language, csv) = <(String, String)>::deserialize(deserializer)?;
        let table = StringTable::from_csv(csv.as_bytes()).map_err(D::Error::custom)?;
        Ok(Self(table.with_language(&language)))
    }
}

/// An asset that a load is going to use.
pub(crate) enum FoundAsset<A: Asset> {
    /// It may still be on its way.
    Loaded(Handle<A>),
    /// With the id of an equal asset, if the world has one.
    InMemory(Option<AssetId<A>>, A),
}

impl<A: Asset> FoundAsset<A> {
    pub fn get<'a>(&'a self, world: &'a World) -> Option<&'a A> {
        match self {
            Self::Loaded(handle) => world.resource::<Assets<A>>().get(handle),
            Self::InMemory(_, asset) => Some(asset),
        }
    }

    /// Or else why it will never be there.
    pub fn readiness(&self, world: &World) -> Result<Readiness, String> {
        let (Self::Loaded(handle), None) = (self, self.get(world)) else {
            return Ok(Readiness::Ready);
        };
        match world.resource::<AssetServer>().load_state(handle) {
            LoadState::Loading => Ok(Readiness::Loading),
            LoadState::Failed(error) => Err(error.to_string()),
            LoadState::NotLoaded | LoadState::Loaded => Err("it cannot be read".into()),
        }
    }

    pub fn into_handle(self, world: &mut World) -> Handle<A> {
        let mut assets = world.resource_mut::<Assets<A>>();
        match self {
            Self::Loaded(handle) => handle,
            Self::InMemory(Some(AssetId::Uuid { uuid }), _) if assets.contains(uuid) => uuid.into(),
            Self::InMemory(id, asset) => {
                let present = id.and_then(|id| assets.get_strong_handle(id));
                present.unwrap_or_else(|| assets.add(asset))
            }
        }
    }
}
