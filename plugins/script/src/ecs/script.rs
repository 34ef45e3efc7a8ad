//! The asset: a compiled project, what is wrong with it, and where its pictures and sounds are.
//!
//! Start at [`Script`]. The [`loader`] makes one through the asset server and the [`compiler`] without
//! it; both read files through [`asset_files`].

mod asset_files;
mod compiler;
mod loader;

use std::{path::Path, sync::Arc};

use bevy::{asset::AssetPath, prelude::*};

pub(crate) use self::loader::{loader_plugin, reload_edited_scripts};
use self::{asset_files::to_asset_path, loader::Origin};
pub use self::{compiler::ScriptCompiler, loader::LoadScriptsExt};
use crate::{
    compile::{Compiled, Signatures, Sources},
    program::Program,
    project::Project,
    source::ScriptDiagnostic,
    stage::MediaKind,
};

/// One or more `.adv` and `.yarn` files, compiled together.
///
/// Loading an `.adv` file takes in the files that it refers to, and a `.yarnproject` those that it
/// lists. For several files or a folder, see [`load_scripts`](LoadScriptsExt::load_scripts).
///
/// A script with errors still loads, so that they can be shown:
/// it has [`diagnostics`](Self::diagnostics) and no [`program`](Self::program).
#[derive(Asset, TypePath, Debug, Clone)]
pub struct Script {
    project: Project,
    origin: Origin,
}

impl Script {
    /// Compiles files that are in memory, each given as its name and its text. The name's
    /// extension tells the language.
    pub fn compile(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        ScriptCompiler::default().compile(files)
    }

    /// The bytecode, unless there are errors.
    pub fn program(&self) -> Option<&Arc<Program>> {
        self.project.compiled.program.as_ref()
    }

    /// The language that it is written in, if a `.yarnproject` says so with `baseLanguage`.
    pub fn source_language(&self) -> Option<&str> {
        self.project.language.as_deref()
    }

    /// The compiler's errors and warnings, by file and line.
    pub fn diagnostics(&self) -> &[ScriptDiagnostic] {
        &self.project.compiled.diagnostics
    }

    /// The [`diagnostics`](Self::diagnostics) and, if it compiles, warnings about unreachable
    /// lines, unused labels, variables that are never set, bad markup and missing media.
    pub fn lint(&self) -> Vec<ScriptDiagnostic> {
        self.project.lint()
    }

    /// The file that the script means by a picture, sound or piece of music, if there is one.
    ///
    /// It is looked for beside the script and in `pictures`, `sounds` or `music`, in any letter
    /// case and with or without its extension.
    pub fn media_path(&self, kind: MediaKind, name: &str) -> Option<AssetPath<'static>> {
        let file = self.project.media.as_ref()?.find(kind, name)?;
        Some(to_asset_path(file))
    }

    /// The file that [`media_path`](Self::media_path) would give, but for its format.
    #[cfg(feature = "view")]
    pub(crate) fn media_in_other_format(&self, kind: MediaKind, name: &str) -> Option<&str> {
        self.project.media.as_ref()?.in_other_format(kind, name)
    }

    /// Is replaced whenever the script is compiled again.
    pub(super) fn compiled(&self) -> &Arc<Compiled> {
        &self.project.compiled
    }

    /// What it was loaded from. None if it was made in memory.
    pub(super) fn paths(&self) -> &[AssetPath<'static>] {
        &self.origin.paths
    }

    pub(super) fn from_sources(sources: &Sources, language: Option<Arc<str>>) -> Self {
        let project = Project::new(sources.compile(&Signatures::default()));
        Self::new(Project {
            language,
            ..project
        })
    }

    fn new(project: Project) -> Self {
        Self {
            project,
            origin: Origin::default(),
        }
    }

    /// Compiles it again if it calls any of these functions, and has not been told their types.
    pub(crate) fn apply_signatures(&mut self, signatures: &Signatures) {
        if let Some(compiled) = self.project.compiled.with_signatures(signatures) {
            self.project.compiled = Arc::new(compiled);
        }
    }
}
