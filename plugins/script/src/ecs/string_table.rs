//! String tables as assets.

use bevy::{
    asset::{AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies, io::Reader},
    prelude::*,
    tasks::futures_lite::AsyncReadExt,
};

use crate::translation::StringTable;

impl Asset for StringTable {}

impl VisitAssetDependencies for StringTable {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

/// It claims only `.strings.csv`, but any path loads if the handle's type is given.
#[derive(TypePath)]
pub(crate) struct StringTableLoader;

impl AssetLoader for StringTableLoader {
    type Asset = StringTable;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<StringTable> {
        let mut contents = Vec::new();
        let mut reader = reader.take(StringTable::MAX_BYTES as u64 + 1);
        reader.read_to_end(&mut contents).await?;
        Ok(StringTable::from_csv(&contents)?)
    }

    fn extensions(&self) -> &[&str] {
        &["strings.csv"]
    }
}
