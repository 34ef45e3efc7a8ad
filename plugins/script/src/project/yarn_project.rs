//! Yarn Spinner's `.yarnproject`: which files make up a project, and their language.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path},
};

use bevy_tickwork_core::{DecodeError, decode_text};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::de::DeserializeOwned;
use serde_json_lenient::Value;
use thiserror::Error;

const MAX_BYTES: usize = 1 << 20;

const NEWEST_VERSION: u64 = 4;

#[derive(Error, Debug)]
pub(super) enum ProjectError {
    #[error("the file is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("it is not a Yarn project in JSON: {0}")]
    Json(#[from] serde_json_lenient::Error),
    #[error("`{0}` is wrong: {1}")]
    Field(&'static str, serde_json_lenient::Error),
    #[error("it is of version {0}, and only those up to {NEWEST_VERSION} can be read")]
    TooNew(u64),
    #[error("`{0}` has to be relative to the project, with any `..` at its start")]
    NotRelative(String),
    #[error(transparent)]
    Glob(#[from] globset::Error),
}

pub(super) struct YarnProject {
    /// Where its sources may be.
    pub searches: BTreeSet<Search>,
    pub language: Option<String>,
    sources: FilePatterns,
    excluded: FilePatterns,
}

/// A place to look for files, relative to the project's folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Search {
    pub path: String,
    /// How many levels below `path` to look. With 0, `path` is the file itself.
    pub depth: usize,
}

impl YarnProject {
    pub fn is_project_file(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("yarnproject"))
    }

    /// As in Yarn Spinner, comments, trailing commas and names in any letter case are all read.
    pub fn parse(contents: &[u8]) -> Result<Self, ProjectError> {
        if contents.len() > MAX_BYTES {
            return Err(ProjectError::TooLarge);
        }
        let fields = serde_json_lenient::from_str_lenient(&decode_text(contents)?)?;
        if let Some(version) = field(&fields, "projectFileVersion")?
            && version > NEWEST_VERSION
        {
            return Err(ProjectError::TooNew(version));
        }
        let sources: Vec<String> =
            field(&fields, "sourceFiles")?.unwrap_or_else(|| vec!["**/*.yarn".into()]);
        let excluded: Vec<String> = field(&fields, "excludeFiles")?.unwrap_or_default();
        let parse_all = |patterns: &[String]| -> Result<Vec<_>, _> {
            patterns
                .iter()
                .map(|pattern| FilePattern::parse(pattern))
                .collect()
        };
        let sources = parse_all(&sources)?;
        Ok(Self {
            searches: sources.iter().map(FilePattern::search).collect(),
            language: field(&fields, "baseLanguage")?,
            sources: FilePatterns::new(&sources)?,
            excluded: FilePatterns::new(&parse_all(&excluded)?)?,
        })
    }

    /// Whether the file at this path from the project's folder is one of its sources.
    pub fn includes(&self, path: &Path) -> bool {
        self.sources.matches(path) && !self.excludes(path)
    }

    /// Whether this file or folder is excluded, itself or with a folder that it is in.
    pub fn excludes(&self, path: &Path) -> bool {
        path.ancestors()
            .filter(|path| path.file_name().is_some())
            .any(|path| self.excluded.matches(path))
    }
}

fn field<T: DeserializeOwned>(
    fields: &BTreeMap<String, Value>,
    name: &'static str,
) -> Result<Option<T>, ProjectError> {
    let found = fields
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name));
    let value = found.map_or(&Value::Null, |(_, value)| value);
    serde::Deserialize::deserialize(value).map_err(|error| ProjectError::Field(name, error))
}

/// A path in which `*` is any part of a name and `**` is any folders, as .NET's globbing has it.
struct FilePattern {
    parts: Vec<String>,
}

impl FilePattern {
    fn parse(written: &str) -> Result<Self, ProjectError> {
        let mut parts: Vec<String> = Vec::new();
        for part in written.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if parts.iter().all(|part| part == "..") => parts.push(part.into()),
                _ if part == ".." || (parts.is_empty() && part.ends_with(':')) => {
                    return Err(ProjectError::NotRelative(written.into()));
                }
                _ if part.starts_with("**.") => parts.extend(["**".into(), part[1..].into()]),
                _ => parts.push(part.into()),
            }
        }
        if written.ends_with(['/', '\\']) {
            parts.push("**".into());
        }
        // Yarn Spinner takes this for a place on the writer's disk, which a game will not have.
        if written.starts_with('/') && written.ends_with(".yarn") && !written.contains('*') {
            return Err(ProjectError::NotRelative(written.into()));
        }
        Ok(Self { parts })
    }

    fn search(&self) -> Search {
        let plain = self.parts.iter().take_while(|part| !part.contains('*'));
        let (plain, wild) = self.parts.split_at(plain.count());
        Search {
            path: plain.join("/"),
            depth: if wild.iter().any(|part| part == "**") {
                usize::MAX
            } else {
                wild.len()
            },
        }
    }

    fn parent_steps(&self) -> usize {
        self.parts.iter().take_while(|&part| part == "..").count()
    }
}

struct FilePatterns {
    globs: GlobSet,
    /// How many `..` each begins with, as no wildcard may stand for one.
    parent_steps: Vec<usize>,
}

impl FilePatterns {
    fn new(patterns: &[FilePattern]) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let path = pattern.parts.join("/").to_lowercase();
            let literals: Vec<_> = path.split('*').map(globset::escape).collect();
            let glob = literals.join("*");
            globs.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
        }
        Ok(Self {
            globs: globs.build()?,
            parent_steps: patterns.iter().map(FilePattern::parent_steps).collect(),
        })
    }

    fn matches(&self, path: &Path) -> bool {
        let parent_steps = path
            .components()
            .filter(|&part| part == Component::ParentDir)
            .count();
        let matching = self.globs.matches(path.to_string_lossy().to_lowercase());
        matching
            .iter()
            .any(|&index| self.parent_steps[index] == parent_steps)
    }
}
