//! Finding the file behind `load bg lake`.

use std::{collections::BTreeSet, path::Path};

use bevy::{asset::AssetPath, platform::collections::HashMap};

use super::project::Root;
use crate::{
    MediaKind, Program, ScriptDiagnostic,
    diagnostic::{Problem, Speller},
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
            Self::Picture => &["png", "jpg", "jpeg", "bmp"],
            Self::Sound | Self::Music => &["ogg", "wav"],
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct MediaIndex {
    /// By lower-case name, with the extension and without.
    files: HashMap<(MediaKind, String), AssetPath<'static>>,
    /// The script's folder, if it cannot be listed. Names are then taken as paths within it.
    unlisted: Option<AssetPath<'static>>,
}

impl MediaIndex {
    pub async fn read(roots: &mut [Root<'_>], program: Option<&Program>) -> Self {
        let mut subfolders = BTreeSet::from(KINDS.map(|kind| (kind, String::new())));
        for (kind, name) in program.into_iter().flat_map(Program::media) {
            let name = key(&name);
            subfolders.extend(
                name.rfind('/')
                    .map(|slash| (kind, name[..=slash].to_owned())),
            );
        }
        let mut index = Self::default();
        for root in roots {
            if root.list(Path::new("")).await.is_none() {
                index.unlisted.get_or_insert(root.asset_path(Path::new("")));
                continue;
            }
            for (kind, subfolder) in &subfolders {
                for folder in kind.folders() {
                    let folder = root.respell(&format!("{folder}/{subfolder}")).await;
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
            for (lower, spellings) in &listing {
                if let Some((stem, _)) = lower.rsplit_once('.').filter(|(_, end)| end == extension)
                {
                    for name in [stem, lower] {
                        (self.files.entry((kind, format!("{prefix}{name}"))))
                            .or_insert_with(|| root.asset_path(&folder.join(&spellings[0])));
                    }
                }
            }
        }
    }

    pub fn find(&self, kind: MediaKind, name: &str) -> Option<AssetPath<'static>> {
        self.files.get(&(kind, key(name))).cloned().or_else(|| {
            let folder = self.unlisted.as_ref()?;
            let path = match Path::new(name).extension() {
                Some(_) => folder.path().join(name),
                None => (folder.path().join(kind.folders()[0]).join(name))
                    .with_extension(kind.extensions()[0]),
            };
            Some(AssetPath::from_path_buf(path).with_source(folder.source().clone_owned()))
        })
    }

    /// A warning for each use of a file that is not there.
    pub fn check(&self, program: &Program) -> Vec<ScriptDiagnostic> {
        let mut speller = Speller::default();
        let missing = program
            .media_uses()
            .filter(|(_, kind, name)| self.find(*kind, name).is_none());
        let warnings = missing.filter_map(|(address, kind, name)| {
            let statement = program.statement_at(address)?;
            let known = (self.files.keys())
                .filter(|(of, _)| *of == kind)
                .map(|(_, name)| &**name);
            let (folder, extensions) = (kind.folders()[0], kind.extensions().join(", ."));
            let span = program.statement(statement).span;
            let problem =
                Problem::warning(span, format!("there is no file for the {kind} `{name}`"))
                    .help(format!(
                        "put it beside the script or in `{folder}`, as .{extensions}"
                    ))
                    .suggest(speller.near_miss(&name, known));
            Some(ScriptDiagnostic::new(program.file_of(statement), problem))
        });
        warnings.collect()
    }
}

fn key(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}
