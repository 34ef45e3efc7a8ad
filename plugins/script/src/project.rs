//! Gathering a project's files, from an asset source or from disk.

mod media;
mod search;
mod yarn_project;

use std::{
    collections::{BTreeMap, VecDeque},
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use bevy::{
    asset::{
        AssetPath, AsyncReadExt,
        io::{AssetSourceId, ErasedAssetReader},
    },
    platform::collections::{HashMap, HashSet},
    tasks::futures_lite::StreamExt,
};

pub(crate) use self::media::MediaIndex;
use self::yarn_project::YarnProject;
use crate::{
    compile::{Compilation, Language, MAX_PROJECT_BYTES},
    ecs::{Script, ScriptCompiler},
};

/// The folder that a project's names are relative to.
pub(crate) struct Root<'a> {
    reader: &'a dyn ErasedAssetReader,
    source: AssetSourceId<'static>,
    folder: PathBuf,
    /// The folder as messages show it.
    shown: PathBuf,
    /// The script or project that was asked for, unless the whole folder was.
    file: Option<PathBuf>,
    listings: HashMap<PathBuf, Option<Listing>>,
}

/// The names in a folder, by their lower case.
type Listing = BTreeMap<String, Vec<String>>;

impl<'a> Root<'a> {
    pub async fn new(
        reader: &'a dyn ErasedAssetReader,
        path: &AssetPath<'_>,
        shown: &Path,
    ) -> Self {
        // Browsers cannot tell, and are not to be asked, whether a script is a folder.
        let is_folder = Language::of(path.path()).is_none()
            && !YarnProject::is_project_file(path.path())
            && reader.is_directory(path.path()).await.unwrap_or(false);
        let folder = |path: &Path| {
            path.parent()
                .filter(|_| !is_folder)
                .unwrap_or(path)
                .to_owned()
        };
        Self {
            reader,
            source: path.source().clone_owned(),
            folder: folder(path.path()),
            shown: folder(shown),
            file: path
                .path()
                .file_name()
                .filter(|_| !is_folder)
                .map(Into::into),
            listings: HashMap::default(),
        }
    }

    pub fn asset_path(&self, relative: &Path) -> AssetPath<'static> {
        AssetPath::from_path_buf(self.path(relative)).with_source(self.source.clone())
    }

    fn path(&self, relative: &Path) -> PathBuf {
        let mut path = self.folder.clone();
        for part in relative {
            if part != ".." || path.file_name().is_none() || !path.pop() {
                path.push(part);
            }
        }
        path
    }

    /// `None` if there is no such folder, or the source cannot list any.
    pub async fn list(&mut self, relative: &Path) -> Option<&Listing> {
        if !self.listings.contains_key(relative) {
            let listing = self.read_listing(relative).await;
            self.listings.insert(relative.to_owned(), listing);
        }
        self.listings[relative].as_ref()
    }

    async fn read_listing(&self, relative: &Path) -> Option<Listing> {
        let path = self.asset_path(relative);
        if path.is_unapproved() || cfg!(target_arch = "wasm32") {
            return None;
        }
        let mut entries = self.reader.read_directory(path.path()).await.ok()?;
        let mut listing = Listing::new();
        while let Some(entry) = entries.next().await {
            if let Some(name) = entry.file_name().and_then(|name| name.to_str()) {
                let spellings = listing.entry(name.to_lowercase()).or_default();
                spellings.push(name.to_owned());
                spellings.sort();
            }
        }
        Some(listing)
    }

    /// `relative` in the letter case that it really has, as far as that can be found out.
    pub async fn fix_case(&mut self, relative: &str) -> PathBuf {
        self.fix_case_in(Path::new(""), relative).await
    }

    /// As [`fix_case`](Self::fix_case), for a path that starts at `folder`.
    async fn fix_case_in(&mut self, folder: &Path, relative: &str) -> PathBuf {
        let mut path = folder.to_owned();
        for part in relative.split('/').filter(|part| !part.is_empty()) {
            let spellings = self
                .list(&path)
                .await
                .and_then(|names| names.get(&part.to_lowercase()));
            path.push(spellings.map_or(part, |spellings| &spellings[0]));
        }
        path
    }

    async fn read(&self, relative: &Path) -> io::Result<Vec<u8>> {
        let (path, shown) = (self.path(relative), self.shown.join(relative));
        let file = self.reader.read(&path).await.map_err(|error| match error {
            bevy::asset::io::AssetReaderError::NotFound(_) => {
                read_error(&shown, "there is no such file")
            }
            error => read_error(&shown, error),
        })?;
        let mut contents = Vec::new();
        let read = file
            .take(MAX_PROJECT_BYTES as u64 + 1)
            .read_to_end(&mut contents)
            .await;
        read.map(|_| contents)
            .map_err(|error| read_error(&shown, error))
    }

    /// Whether a script may refer to this file: not if that leads out of the asset source.
    fn may_reach(&self, relative: &Path) -> bool {
        !self.asset_path(relative).is_unapproved()
            || (self.asset_path(Path::new("")).is_unapproved() && !relative.starts_with(".."))
    }
}

pub(crate) fn read_error(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("cannot read `{}`: {cause}", path.display()))
}

/// The compiled project, and the files that went into it.
pub(crate) async fn read_project(
    compiler: &ScriptCompiler,
    mut roots: Vec<Root<'_>>,
) -> io::Result<(Script, Vec<AssetPath<'static>>)> {
    let mut compilation = Compilation::default();
    let first_file = roots.first().and_then(|root| root.file.as_deref());
    if first_file.and_then(Language::of).is_some() {
        compilation.start_at_first_file();
    }
    let (mut seen, mut files) = (HashSet::<AssetPath>::default(), Vec::new());
    let mut language = None;
    for root in &mut roots {
        let selection = root.select().await?;
        files.extend(selection.projects.iter().map(|file| root.asset_path(file)));
        language = language.or(selection.language);
        let mut queue = VecDeque::from(selection.scripts);
        let mut required = queue.len();
        while let Some(relative) = queue.pop_front() {
            let is_required = required > 0;
            required = required.saturating_sub(1);
            if !seen.insert(root.asset_path(&relative)) {
                continue;
            }
            let contents = match root.read(&relative).await {
                Ok(contents) => contents,
                Err(error) if is_required => return Err(error),
                // The linker reports it, with the line that refers to it.
                Err(_) => continue,
            };
            let name = root.shown.join(&relative);
            compilation.add_file(&name.to_string_lossy(), &relative, &contents);
            files.push(root.asset_path(&relative));
            for wanted in compilation.take_wanted_files() {
                let wanted = root.fix_case(&format!("{wanted}.adv")).await;
                queue.extend(root.may_reach(&wanted).then_some(wanted));
            }
        }
    }
    if files.is_empty() {
        return Err(io::Error::other("no script was named"));
    }
    let mut script = compiler.link(compilation);
    script.language = language.map(Into::into);
    script.media = Some(MediaIndex::read(&mut roots, script.program().map(|p| &**p)).await);
    Ok((script, files))
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn read_from_disk(
    compiler: &ScriptCompiler,
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> io::Result<Script> {
    use bevy::{asset::io::file::FileAssetReader, tasks::block_on};

    let mut places = Vec::new();
    for shown in paths {
        let shown = shown.as_ref().to_owned();
        let whole = shown
            .canonicalize()
            .map_err(|error| read_error(&shown, error))?;
        let drive = whole.ancestors().last().unwrap_or(&whole);
        let within = whole.strip_prefix(drive).unwrap_or(&whole).to_owned();
        places.push((
            FileAssetReader::new(drive),
            AssetPath::from_path_buf(within),
            shown,
        ));
    }
    let roots =
        (places.iter()).map(|(reader, path, shown)| block_on(Root::new(reader, path, shown)));
    Ok(block_on(read_project(compiler, roots.collect()))?.0)
}
