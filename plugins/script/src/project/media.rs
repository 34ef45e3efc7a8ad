//! Finding the file behind `load bg lake`.

use std::{collections::BTreeSet, path::Path};

use bevy::platform::collections::HashMap;

use super::{
    file_system::FilePath,
    root::{Listing, Root},
};
use crate::{
    program::Program,
    source::{Problem, ScriptDiagnostic, Suggester},
    stage::MediaKind,
};

const KINDS: [MediaKind; 3] = [MediaKind::Picture, MediaKind::Sound, MediaKind::Music];

impl MediaKind {
    /// In order of preference.
    fn folders(self) -> &'static [&'static str] {
        match self {
            Self::Picture => &["pictures", "cgdata", ""],
            Self::Sound => &["sounds", "wave", ""],
            Self::Music => &["music", ""],
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Picture => &["png", "jpg", "jpeg", "bmp", "webp"],
            Self::Sound | Self::Music => &["ogg", "wav", "mp3"],
        }
    }

    /// Formats that writers have, and the stage cannot use.
    fn other_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Picture => &[
                "apng", "ase", "aseprite", "avif", "clip", "dds", "exr", "gif", "heic", "heif",
                "ico", "jfif", "jp2", "jxl", "kra", "ktx2", "pcx", "pdf", "psd", "qoi", "svg",
                "tga", "tif", "tiff", "xcf",
            ],
            Self::Sound | Self::Music => &[
                "aac", "aif", "aifc", "aiff", "au", "caf", "flac", "it", "m4a", "mid", "midi",
                "mod", "mp2", "mp4", "oga", "opus", "s3m", "webm", "wma", "xm",
            ],
        }
    }

    /// The extensions that can be used, for messages.
    pub(crate) fn formats(self) -> String {
        format!(".{}", self.extensions().join(", ."))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct MediaIndex {
    /// By lower-case name, with the extension and without.
    files: HashMap<(MediaKind, String), FilePath>,
    /// Likewise, the names of the files that are in
    /// [`other_extensions`](MediaKind::other_extensions).
    in_other_formats: HashMap<(MediaKind, String), String>,
    /// The script's folder, if it cannot be listed. Names are then taken as paths within it.
    unlisted: Option<FilePath>,
}

impl MediaIndex {
    pub async fn read(roots: &mut [Root<'_>], program: Option<&Program>) -> Self {
        let mut subfolders = BTreeSet::from(KINDS.map(|kind| (kind, String::new())));
        for (kind, name) in program.into_iter().flat_map(Program::media) {
            let name = key(&name);
            if let Some(slash) = name.rfind('/') {
                subfolders.insert((kind, name[..=slash].to_owned()));
            }
        }
        let mut index = Self::default();
        for root in roots {
            if root.list(Path::new("")).await.is_none() {
                index.unlisted.get_or_insert(root.file_path(Path::new("")));
                continue;
            }
            for (kind, subfolder) in &subfolders {
                for folder in kind.folders() {
                    let folder = root.fix_case(&format!("{folder}/{subfolder}")).await;
                    index.add_folder(root, &folder, *kind, subfolder).await;
                }
            }
        }
        index
    }

    async fn add_folder(
        &mut self,
        root: &mut Root<'_>,
        folder: &Path,
        kind: MediaKind,
        prefix: &str,
    ) {
        let listing = root.list(folder).await.cloned().unwrap_or_default();
        for extension in kind.extensions() {
            for (name, file) in files_ending_in(&listing, extension) {
                self.files
                    .entry((kind, format!("{prefix}{name}")))
                    .or_insert_with(|| root.file_path(&folder.join(file)));
            }
        }
        for extension in kind.other_extensions() {
            for (name, file) in files_ending_in(&listing, extension) {
                self.in_other_formats
                    .entry((kind, format!("{prefix}{name}")))
                    .or_insert_with(|| format!("{prefix}{file}"));
            }
        }
    }

    /// The file that [`find`](Self::find) would give, but for its format.
    pub fn in_other_format(&self, kind: MediaKind, name: &str) -> Option<&str> {
        Some(self.in_other_formats.get(&(kind, key(name)))?)
    }

    pub fn find(&self, kind: MediaKind, name: &str) -> Option<FilePath> {
        if let Some(file) = self.files.get(&(kind, key(name))) {
            return Some(file.clone());
        }

        let folder = self.unlisted.as_ref()?;
        let path = if Path::new(name).extension().is_some() {
            folder.path.join(name)
        } else {
            let stem = folder.path.join(kind.folders()[0]).join(name);
            stem.with_extension(kind.extensions()[0])
        };
        Some(FilePath {
            source: folder.source.clone(),
            path,
        })
    }

    /// A warning for each use of a file that is not there.
    pub fn check(&self, program: &Program) -> Vec<ScriptDiagnostic> {
        let mut suggester = Suggester::default();
        let missing = program
            .media_uses()
            .filter(|(_, kind, name)| self.find(*kind, name).is_none());
        let warnings = missing.filter_map(|(address, kind, name)| {
            let statement = program.statement_at(address)?;
            let span = program.statement(statement).span;
            let formats = kind.formats();
            let problem = if let Some(file) = self.in_other_format(kind, &name) {
                let message = format!("the {kind} `{file}` is in a format that cannot be used");
                Problem::warning(span, message).help(format!("save it as {formats}"))
            } else {
                let known = self.files.keys().filter(|(of, _)| *of == kind);
                let folder = kind.folders()[0];
                Problem::warning(span, format!("there is no file for the {kind} `{name}`"))
                    .help(format!(
                        "put it beside the script or in `{folder}`, as {formats}"
                    ))
                    .suggest(suggester.closest_name(&name, known.map(|(_, name)| &**name)))
            };
            Some(ScriptDiagnostic::new(program.file_of(statement), problem))
        });
        warnings.collect()
    }
}

/// Each file with that extension, after each of the two lower-case names that a script can call it.
fn files_ending_in<'a>(
    listing: &'a Listing,
    extension: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let files = listing.iter().filter_map(move |(lower, spellings)| {
        let stem = lower.strip_suffix(extension)?.strip_suffix('.')?;
        Some([stem, lower].map(|name| (name, spellings[0].as_str())))
    });
    files.flatten()
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}
