//! The asset: a compiled project, what is wrong with it, and where its pictures and sounds are.

mod loader;

use std::{path::Path, sync::Arc};

use bevy::{asset::AssetPath, prelude::*};

pub use self::loader::LoadScriptsExt;
use self::loader::Origin;
pub(crate) use self::loader::{apply_host_signatures, loader_plugin, reload_edited_scripts};
use crate::{
    compile::{Compilation, Compiled, ScriptParameters, Signature, Signatures, lint},
    program::Program,
    project::{MediaIndex, read_from_disk},
    source::ScriptDiagnostic,
    stage::MediaKind,
    value::ValueType,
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
    pub(crate) compiled: Arc<Compiled>,
    /// `None` if it was not read from files.
    pub(crate) media: Option<MediaIndex>,
    pub(crate) language: Option<Arc<str>>,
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
        self.compiled.program.as_ref()
    }

    /// The language that it is written in, if a `.yarnproject` says so with `baseLanguage`.
    pub fn source_language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The compiler's errors and warnings, by file and line.
    pub fn diagnostics(&self) -> &[ScriptDiagnostic] {
        &self.compiled.diagnostics
    }

    /// The [`diagnostics`](Self::diagnostics) and, if it compiles, warnings about unreachable
    /// lines, unused labels, variables that are never set, bad markup and missing media.
    pub fn lint(&self) -> Vec<ScriptDiagnostic> {
        let mut found = self.diagnostics().to_vec();
        if let Some(program) = self.program() {
            found.extend(lint(program));
            found.extend(self.media.iter().flat_map(|media| media.check(program)));
        }
        ScriptDiagnostic::sort(&mut found);
        found
    }

    /// The file that the script means by a picture, sound or piece of music, if there is one.
    ///
    /// It is looked for beside the script and in `pictures`, `sounds` or `music`, in any letter
    /// case and with or without its extension.
    pub fn media_path(&self, kind: MediaKind, name: &str) -> Option<AssetPath<'static>> {
        self.media.as_ref()?.find(kind, name)
    }

    /// Compiles it again if it calls any of these functions, and has not been told their types.
    pub(crate) fn apply_signatures(&mut self, signatures: &Signatures) {
        if let Some(compiled) = self.compiled.with_signatures(signatures) {
            self.compiled = Arc::new(compiled);
        }
    }
}

/// Compiles a [`Script`] without Bevy's asset system: for tools, tests and servers.
#[derive(Debug, Clone, Default)]
pub struct ScriptCompiler {
    signatures: Signatures,
}

impl ScriptCompiler {
    /// Tells Yarn's type checker about a host function. Others have their types inferred.
    #[must_use]
    pub fn with_function(
        mut self,
        name: &str,
        parameters: &[ValueType],
        result: ValueType,
    ) -> Self {
        let mut signature = Signature {
            parameters: ScriptParameters::default(),
            result: Some(result),
        };
        for &parameter in parameters {
            signature.parameters.push(Some(parameter));
        }
        self.signatures.insert(name.into(), signature);
        self
    }

    /// As [`Script::compile`].
    pub fn compile(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Script {
        let mut compilation = Compilation::default();
        for (path, contents) in files {
            let path = path.as_ref();
            compilation.add_file(&path.to_string_lossy(), path, contents.as_ref());
        }
        self.link(compilation)
    }

    /// Compiles files and folders on disk as one project, with the `.adv` files that they refer to.
    /// A `.yarnproject`, named or in a folder, says which Yarn files to take.
    ///
    /// It fails if a path cannot be read or there is no script at all, but not for errors in them.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> std::io::Result<Script> {
        read_from_disk(self, paths)
    }

    pub(crate) fn link(&self, compilation: Compilation) -> Script {
        Script {
            compiled: Arc::new(compilation.link(&self.signatures)),
            media: None,
            language: None,
            origin: default(),
        }
    }
}
