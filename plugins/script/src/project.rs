//! Finding a project's scripts and media, and compiling them together.
//!
//! Start at [`Project::read`]. It reads through a [`FileSystem`], so it knows nothing of assets.

mod file_system;
mod media;
mod root;
mod yarn_project;

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::platform::collections::HashSet;

use self::media::MediaIndex;
pub(crate) use self::{
    file_system::{FilePath, FileSystem},
    root::{Root, read_error},
};
use crate::{
    compile::{Compilation, Compiled, Signatures, lint},
    source::ScriptDiagnostic,
};

/// Compiled scripts, and what was found beside them.
#[derive(Debug, Clone)]
pub(crate) struct Project {
    pub compiled: Arc<Compiled>,
    /// `None` if it was not read from files.
    pub media: Option<MediaIndex>,
    /// The `baseLanguage` of its `.yarnproject`.
    pub language: Option<Arc<str>>,
}

impl Project {
    /// A project of files that are in memory.
    pub fn new(compiled: Compiled) -> Self {
        Self {
            compiled: Arc::new(compiled),
            media: None,
            language: None,
        }
    }

    /// Compiles what `roots` stand for. Returns the project, and the files that went into it.
    pub async fn read(
        mut roots: Vec<Root<'_>>,
        signatures: &Signatures,
    ) -> io::Result<(Self, Vec<FilePath>)> {
        let mut reader = ProjectReader::default();
        if roots.first().is_some_and(Root::is_script) {
            reader.compilation.start_at_first_file();
        }
        for root in &mut roots {
            reader.add_root(root).await?;
        }
        if reader.files.is_empty() {
            return Err(io::Error::other("no script was named"));
        }

        let compiled = reader.compilation.link(signatures);
        let media = MediaIndex::read(&mut roots, compiled.program.as_deref()).await;
        let project = Self {
            compiled: Arc::new(compiled),
            media: Some(media),
            language: reader.language.map(Into::into),
        };
        Ok((project, reader.files))
    }

    /// The compiler's diagnostics and, if it compiles, those of the lints.
    pub fn lint(&self) -> Vec<ScriptDiagnostic> {
        let mut found = self.compiled.diagnostics.clone();
        if let Some(program) = &self.compiled.program {
            found.extend(lint(program));
            if let Some(media) = &self.media {
                found.extend(media.check(program));
            }
        }
        ScriptDiagnostic::sort(&mut found);
        found
    }
}

#[derive(Default)]
struct ProjectReader {
    compilation: Compilation,
    /// The scripts that have been tried, whether or not they could be read.
    seen: HashSet<FilePath>,
    files: Vec<FilePath>,
    language: Option<String>,
}

impl ProjectReader {
    /// Compiles the scripts that `root` stands for, then the `.adv` files that those refer to.
    async fn add_root(&mut self, root: &mut Root<'_>) -> io::Result<()> {
        let selection = root.select().await?;
        self.files
            .extend(selection.projects.iter().map(|file| root.file_path(file)));
        if self.language.is_none() {
            self.language = selection.language;
        }

        let mut referenced = VecDeque::new();
        for script in &selection.scripts {
            referenced.extend(self.add_script(root, script).await?);
        }
        while let Some(script) = referenced.pop_front() {
            // The linker reports one that cannot be read, with the line that refers to it.
            if let Ok(more) = self.add_script(root, &script).await {
                referenced.extend(more);
            }
        }
        Ok(())
    }

    /// Compiles a script unless it has been seen, and returns the files that it refers to.
    async fn add_script(&mut self, root: &mut Root<'_>, script: &Path) -> io::Result<Vec<PathBuf>> {
        if !self.seen.insert(root.file_path(script)) {
            return Ok(Vec::new());
        }
        let contents = root.read(script).await?;
        let name = root.shown_path(script);
        self.compilation
            .add_file(&name.to_string_lossy(), script, &contents);
        self.files.push(root.file_path(script));

        let mut referenced = Vec::new();
        for name in self.compilation.take_wanted_files() {
            let path = root.fix_case(&format!("{name}.adv")).await;
            if root.may_reach(&path) {
                referenced.push(path);
            }
        }
        Ok(referenced)
    }
}
