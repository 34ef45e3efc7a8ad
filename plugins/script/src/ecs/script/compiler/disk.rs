//! Reading a project from disk, which browsers have none of.

use std::{io, path::Path};

use bevy::{
    asset::io::{AssetSourceId, file::FileAssetReader},
    tasks::block_on,
};

use super::ScriptCompiler;
use crate::{
    ecs::script::{Script, asset_files::AssetFiles},
    project::{Project, Root, read_error},
};

impl ScriptCompiler {
    /// Compiles files and folders on disk as one project, with the `.adv` files that they refer to.
    /// A `.yarnproject`, named or in a folder, says which Yarn files to take.
    ///
    /// It fails if a path cannot be read or there is no script at all, but not for errors in them.
    pub fn read(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Script> {
        // Each path is read through a reader for its whole drive, so that `..` can lead anywhere.
        let mut readers = Vec::new();
        let mut places = Vec::new();
        for shown in paths {
            let shown = shown.as_ref().to_owned();
            let absolute = shown
                .canonicalize()
                .map_err(|error| read_error(&shown, error))?;
            let drive = absolute.ancestors().last().unwrap_or(&absolute);
            let path = absolute.strip_prefix(drive).unwrap_or(&absolute).to_owned();
            readers.push(FileAssetReader::new(drive));
            places.push((path, shown));
        }

        let drives: Vec<_> = readers
            .iter()
            .map(|reader| AssetFiles::new(reader, &AssetSourceId::Default))
            .collect();
        let roots = drives
            .iter()
            .zip(&places)
            .map(|(drive, (path, shown))| block_on(Root::new(drive, path, shown)))
            .collect();
        let (project, _) = block_on(Project::read(roots, &self.signatures))?;
        Ok(Script::new(project))
    }
}
