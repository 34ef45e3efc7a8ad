//! Making a [`Script`] without the asset server.

#[cfg(not(target_arch = "wasm32"))]
mod disk;

use std::path::Path;

use super::Script;
use crate::{
    compile::{Compilation, ScriptParameters, Signature, Signatures},
    project::Project,
    value::ValueType,
};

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
        Script::new(Project::new(compilation.link(&self.signatures)))
    }
}
