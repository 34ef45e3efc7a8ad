//! From text to a [`Program`]: one pass over each file, then a link step across them.

mod adv;
mod builder;
mod cursor;
mod expression;
mod link;
mod template;
mod yarn;

use std::{mem, path::Path};

use builder::Builder;
pub(crate) use expression::wrong_count;

use crate::{
    Program, ScriptDiagnostic, ValueType,
    diagnostic::Problem,
    source::{SourceFile, Span},
};

/// The most text in one project. It keeps every offset and address within 32 bits.
pub(crate) const MAX_PROJECT_BYTES: usize = 64 << 20;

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

/// The types of a host function, where the host has told them.
#[derive(Debug, Clone)]
pub(crate) struct Signature {
    pub name: String,
    pub parameters: Vec<ValueType>,
    pub result: ValueType,
}

/// A project that files are still being added to.
#[derive(Default)]
pub(crate) struct Compilation {
    builder: Builder,
    yarn: yarn::Project,
    bytes: usize,
}

impl Compilation {
    /// Compiles a file that messages call `name`, and whose path within the project is `path`.
    pub fn add_file(&mut self, name: &str, path: &Path, contents: &[u8]) {
        self.bytes += contents.len();
        let read = match Language::of(path) {
            None => Err("a script's name has to end in `.adv` or `.yarn`".to_owned()),
            Some(_) if self.bytes > MAX_PROJECT_BYTES => Err(format!(
                "the project has more than {} MiB of text",
                MAX_PROJECT_BYTES >> 20
            )),
            Some(language) => decode(contents).map(|text| (language, text)),
        };
        let text = read.as_ref().map_or("", |(_, text)| text);
        self.builder.begin_file(SourceFile::new(name, text.into()));
        match read {
            Ok((Language::Adv, text)) => adv::compile(&mut self.builder, &adv_name(path), &text),
            Ok((Language::Yarn, text)) => yarn::compile(&mut self.builder, &mut self.yarn, &text),
            Err(cause) => self.builder.report(Problem::error(Span::default(), cause)),
        }
    }

    /// Makes runners start at the first file, if that is `.adv`, rather than at a `main.adv`.
    pub fn start_at_first_file(&mut self) {
        self.builder.program.starts_at_first_file = true;
    }

    /// The `.adv` files that have been referred to since the last call, without their extension.
    pub fn take_wanted_files(&mut self) -> Vec<String> {
        mem::take(&mut self.builder.wanted_files)
    }

    pub fn link(mut self, signatures: &[Signature]) -> (Option<Program>, Vec<ScriptDiagnostic>) {
        yarn::link(&mut self.builder, self.yarn, signatures);
        link::link(&mut self.builder);
        self.builder.finish()
    }
}

/// What scripts call the `.adv` file at `path`. Like the file systems that such scripts come
/// from, this ignores case.
fn adv_name(path: &Path) -> String {
    (path.with_extension("").to_string_lossy())
        .replace('\\', "/")
        .to_lowercase()
}

pub(crate) fn decode(contents: &[u8]) -> Result<String, String> {
    let text = str::from_utf8(contents)
        .map_err(|error| format!("the file is not UTF-8 text ({error}); save it as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if text.contains('\0') {
        Err("the file has zero bytes in it, as UTF-16 does; save it as UTF-8".into())
    } else if text.contains('\r') {
        Err("a line ends in a lone carriage return; save the file with LF or CRLF".into())
    } else {
        Ok(text)
    }
}
