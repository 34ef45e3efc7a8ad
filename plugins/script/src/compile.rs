//! From text to a [`Program`]: one pass over each file, then a link step across them.
//!
//! Start at [`Compilation`]. The front ends [`adv`] and [`yarn`] emit code through a [`Builder`] as
//! they read; there is no syntax tree. Yarn's type checker and the [lints](mod@lint) work on the
//! bytecode.
//!
//! A new keyword goes in its language's folder. A new command or function goes in
//! [`builtins`](crate::builtins), and needs nothing here.

mod adv;
mod alternatives;
mod builder;
mod expression;
mod link;
mod lint;
mod signature;
mod template;
mod yarn;

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_tickwork_core::decode_text;
use serde::{Deserialize, Serialize};

use self::builder::Builder;
pub use self::signature::ScriptParameters;
pub(crate) use self::{
    lint::lint,
    signature::{Signature, Signatures, argument_count_error},
};
use crate::{
    program::Program,
    source::{MAX_PROJECT_BYTES, Problem, ScriptDiagnostic, SourceFile, Span},
};

/// The deepest nesting of blocks, and of brackets in an expression.
const MAX_NESTING: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Adv,
    Yarn,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "adv" => Some(Self::Adv),
            "yarn" => Some(Self::Yarn),
            _ => None,
        }
    }
}

/// A file of a project.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
struct InputFile {
    /// As messages show it.
    name: Arc<str>,
    /// Within the project.
    path: PathBuf,
    /// Or else why it cannot be compiled.
    contents: Result<Arc<str>, String>,
}

impl InputFile {
    fn is_yarn(&self) -> bool {
        self.contents.is_ok() && Language::of(&self.path) == Some(Language::Yarn)
    }
}

/// All the text of a project, from which it can be compiled again.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub(crate) struct Sources {
    files: Vec<InputFile>,
    starts_at_first_file: bool,
}

impl Sources {
    /// They may come from a save, so they are checked as any file is.
    pub fn compile(&self, signatures: &Signatures) -> Compiled {
        let mut compilation = Compilation::default();
        compilation.builder.program.starts_at_first_file = self.starts_at_first_file;
        for file in &self.files {
            match &file.contents {
                Ok(text) => compilation.add_file(&file.name, &file.path, text.as_bytes()),
                Err(_) => compilation.add_source(file.clone()),
            }
        }
        compilation.link(signatures)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.name)
    }
}

/// A project that files are still being added to.
#[derive(Default)]
pub(crate) struct Compilation {
    builder: Builder,
    yarn: yarn::YarnState,
    sources: Vec<InputFile>,
    bytes: usize,
}

impl Compilation {
    /// Compiles a file that messages call `name`, and whose path within the project is `path`.
    pub fn add_file(&mut self, name: &str, path: &Path, contents: &[u8]) {
        self.bytes += contents.len();
        let contents = match Language::of(path) {
            None => Err("a script's name has to end in `.adv` or `.yarn`".to_owned()),
            Some(_) if self.bytes > MAX_PROJECT_BYTES => Err(format!(
                "the project has more than {} MiB of text",
                MAX_PROJECT_BYTES >> 20
            )),
            Some(_) => decode(contents).map(Into::into),
        };
        self.add_source(InputFile {
            name: name.into(),
            path: path.to_owned(),
            contents,
        });
    }

    fn add_source(&mut self, source: InputFile) {
        let builder = &mut self.builder;
        let text = source.contents.clone();
        builder.begin_file(SourceFile::new(&source.name, text.unwrap_or_default()));
        match &source.contents {
            Ok(text) if source.is_yarn() => yarn::compile(builder, &mut self.yarn, text),
            Ok(text) => adv::compile(builder, &adv_name(&source.path), text),
            Err(cause) => builder.report(Problem::error(Span::default(), cause)),
        }
        self.sources.push(source);
    }

    /// Makes runners start at the first file, if that is `.adv`, rather than at a `main.adv`.
    pub fn start_at_first_file(&mut self) {
        self.builder.program.starts_at_first_file = true;
    }

    /// The `.adv` files that have been referred to since the last call, without their extension.
    pub fn take_wanted_files(&mut self) -> Vec<String> {
        mem::take(&mut self.builder.wanted_files)
    }

    pub fn link(mut self, signatures: &Signatures) -> Compiled {
        let mut functions = Vec::new();
        // Only Yarn has types.
        if self.sources.iter().any(InputFile::is_yarn) {
            for function in &self.builder.program.functions {
                let signature = signatures.get(&function.name).cloned();
                functions.push((function.name.clone(), signature));
            }
        }
        let starts_at_first_file = self.builder.program.starts_at_first_file;

        yarn::link(&mut self.builder, self.yarn, signatures);
        link::link(&mut self.builder);
        let (program, diagnostics) = self.builder.finish();
        Compiled {
            program: program.map(Arc::new),
            diagnostics,
            sources: Arc::new(Sources {
                files: self.sources,
                starts_at_first_file,
            }),
            functions,
        }
    }
}

/// A linked project, and what it takes to compile it again.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub program: Option<Arc<Program>>,
    pub diagnostics: Vec<ScriptDiagnostic>,
    pub sources: Arc<Sources>,
    /// The functions whose types matter to it, and what it was told of each.
    functions: Vec<(Arc<str>, Option<Signature>)>,
}

impl Compiled {
    /// Compiles it again, if `signatures` has the types of a function that it has had to infer.
    pub fn with_signatures(&self, signatures: &Signatures) -> Option<Self> {
        let is_newly_known = |(name, known): &(Arc<str>, Option<Signature>)| {
            known.is_none() && signatures.contains_key(name)
        };
        if !self.functions.iter().any(is_newly_known) {
            return None;
        }

        let mut signatures = signatures.clone();
        for (name, known) in &self.functions {
            if let Some(known) = known {
                signatures.insert(name.clone(), known.clone());
            }
        }
        Some(self.sources.compile(&signatures))
    }
}

/// What scripts call the `.adv` file at `path`. Like the file systems that such scripts come
/// from, this ignores case.
fn adv_name(path: &Path) -> String {
    path.with_extension("")
        .to_string_lossy()
        .replace('\\', "/")
        .to_lowercase()
}

fn decode(contents: &[u8]) -> Result<String, String> {
    let text = decode_text(contents).map_err(|error| error.to_string())?;
    if text.contains('\0') {
        return Err(
            "the file has zero bytes in it, as UTF-16 with no byte-order mark does; save it as UTF-8"
                .into(),
        );
    }
    Ok(text.into_owned())
}
