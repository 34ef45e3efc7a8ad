//! Bevy's asset readers as the file systems that projects are read from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::{
        AssetPath, AsyncReadExt,
        io::{AssetReaderError, AssetSourceId, ErasedAssetReader},
    },
    tasks::{BoxedFuture, futures_lite::StreamExt},
};

use crate::project::{FilePath, FileSystem};

pub(super) struct AssetFiles<'a> {
    reader: &'a dyn ErasedAssetReader,
    source: Option<Arc<str>>,
}

impl<'a> AssetFiles<'a> {
    pub fn new(reader: &'a dyn ErasedAssetReader, source: &AssetSourceId) -> Self {
        Self {
            reader,
            source: source.as_str().map(Into::into),
        }
    }
}

impl FileSystem for AssetFiles<'_> {
    fn name(&self) -> Option<Arc<str>> {
        self.source.clone()
    }

    fn contains(&self, path: &Path) -> bool {
        !AssetPath::from_path(path).is_unapproved()
    }

    fn is_folder<'a>(&'a self, path: &'a Path) -> BoxedFuture<'a, bool> {
        Box::pin(async move { self.reader.is_directory(path).await.unwrap_or(false) })
    }

    fn list<'a>(&'a self, folder: &'a Path) -> BoxedFuture<'a, Option<Vec<PathBuf>>> {
        Box::pin(async move {
            // Browsers cannot list a folder, and Bevy logs an error if they are asked to.
            if cfg!(target_arch = "wasm32") {
                return None;
            }
            let entries = self.reader.read_directory(folder).await.ok()?;
            Some(entries.collect().await)
        })
    }

    fn read<'a>(&'a self, file: &'a Path, limit: u64) -> BoxedFuture<'a, Result<Vec<u8>, String>> {
        Box::pin(async move {
            let reader = self.reader.read(file).await.map_err(|error| match error {
                AssetReaderError::NotFound(_) => "there is no such file".to_owned(),
                error => error.to_string(),
            })?;
            let mut contents = Vec::new();
            match reader.take(limit).read_to_end(&mut contents).await {
                Ok(_) => Ok(contents),
                Err(error) => Err(error.to_string()),
            }
        })
    }
}

pub(super) fn to_asset_path(file: FilePath) -> AssetPath<'static> {
    let source = AssetSourceId::new(file.source.as_deref().map(str::to_owned));
    AssetPath::from_path_buf(file.path).with_source(source)
}
