//! Loads builds as assets.

use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    prelude::*,
};

use crate::{
    Build, BuildError, BuildFormat,
    files::format::{EXTENSIONS, MAX_FILE_BYTES},
};

#[derive(TypePath)]
pub(super) struct BuildLoader;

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
        &EXTENSIONS
    }
}
