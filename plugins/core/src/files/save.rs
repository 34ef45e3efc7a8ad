use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use directories::ProjectDirs;
use ron::ser::PrettyConfig;
use serde::{Serialize, de::DeserializeOwned};
use thiserror::Error;

use crate::{AtomicFile, decode_text, read_bytes, write_atomically};

/// Deeper values share a line, which keeps large saves small.
const INDENTED_LEVELS: usize = 3;

/// A value that is stored in a file of its own.
///
/// The file is UTF-8 text: the line `// tickwork KIND VERSION`, then the value in
/// [RON](https://docs.rs/ron).
///
/// ```
/// # use bevy_tickwork_core::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize, PartialEq, Debug)]
/// struct Progress {
///     level: u32,
/// }
///
/// impl SaveFile for Progress {
///     const KIND: &str = "progress";
///     const VERSION: u32 = 1;
/// }
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("progress.ron");
/// Progress { level: 3 }.save(&path)?;
/// assert_eq!(Progress::load(&path)?, Progress { level: 3 });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SaveFile: Serialize + DeserializeOwned {
    /// What the file holds, as one word such as `snake-scores`.
    const KIND: &'static str;

    /// The format version that is written. Raise it whenever the format changes.
    const VERSION: u32;

    /// The oldest version that deserialises as `Self`, as when only fields with defaults were added
    /// since. Older files go to [`migrate`](Self::migrate).
    const COMPATIBLE_SINCE: u32 = Self::VERSION;

    /// The size beyond which a file is neither read nor written.
    const MAX_BYTES: u64 = 4 << 30;

    /// Reads a file from before [`COMPATIBLE_SINCE`](Self::COMPATIBLE_SINCE). By default none is
    /// accepted.
    fn migrate(older: OlderSave<'_>) -> Result<Self, SaveError> {
        Err(SaveError::UnknownVersion {
            found: older.version(),
        })
    }

    /// The contents of the file, for storage other than a disk.
    fn to_text(&self) -> Result<String, SaveError> {
        let mut text = format!("// tickwork {} {}\n", Self::KIND, Self::VERSION);
        let layout = PrettyConfig::new()
            .depth_limit(INDENTED_LEVELS)
            .compact_arrays(false)
            .new_line("\n");
        ron::ser::to_writer_pretty(&mut text, self, layout)
            .map_err(|error| SaveError::Unsavable(error.to_string()))?;
        text.push('\n');
        check_size::<Self>(text.len() as u64)?;
        Ok(text)
    }

    /// Reads what [`to_text`](Self::to_text) wrote, in this or an earlier version.
    fn from_text(text: &str) -> Result<Self, SaveError> {
        from_bytes(text.as_bytes())
    }

    /// Reads the file at `path`.
    fn load(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        check_size::<Self>(fs::metadata(&path)?.len())?;
        from_bytes(&read_bytes(path, Self::MAX_BYTES)?)
    }

    /// Writes the file at `path`, unless one is there that cannot be [loaded](Self::load).
    ///
    /// Such a file may be damaged, newer or something else altogether. It is left alone, and the
    /// error from loading it is returned.
    fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        match Self::load(&path) {
            Err(error) if !error.is_missing_file() => Err(error),
            _ => self.overwrite(path),
        }
    }

    /// Writes the file at `path` whatever is there, creating folders as needed.
    ///
    /// After a crash the file is either the old one or the new one, whole.
    fn overwrite(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        Ok(write_atomically(path, self.to_text()?)?)
    }

    /// Loads the file at `path`, applies `change`, writes it back, and returns what was written.
    ///
    /// Nothing else writes the file meanwhile, so two copies of a game lose none of each other's
    /// changes. A missing file counts as the default value. One that cannot be loaded is left alone.
    fn update(path: impl AsRef<Path>, change: impl FnOnce(&mut Self)) -> Result<Self, SaveError>
    where
        Self: Default,
    {
        let mut file = AtomicFile::create(&path)?;
        let mut value = match Self::load(&path) {
            Err(error) if error.is_missing_file() => Self::default(),
            loaded => loaded?,
        };
        change(&mut value);
        file.write_all(value.to_text()?.as_bytes())?;
        file.commit()?;
        Ok(value)
    }
}

/// A file in an earlier format, as given to [`SaveFile::migrate`].
#[derive(Debug, Clone, Copy)]
pub struct OlderSave<'a> {
    version: u32,
    text: &'a str,
}

impl OlderSave<'_> {
    /// The format version that the file names.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads the value as `T`, the type that wrote this version.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, SaveError> {
        parse(self.text)
    }
}

/// Why a [`SaveFile`] could not be read or written.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The header line is missing.
    #[error(
        "the file is damaged or is not a save: it should begin with `// tickwork KIND VERSION`"
    )]
    NotASave,
    /// The file holds something else.
    #[error("the file holds `{found}`, not `{expected}`")]
    WrongKind {
        /// The kind that was asked for.
        expected: &'static str,
        /// The kind that the file names.
        found: String,
    },
    /// A later release wrote the file.
    #[error(
        "the file is from a newer release: its format is version {found}, and this one reads up to {supported}"
    )]
    Newer {
        /// The version that the file names.
        found: u32,
        /// The newest version that can be read.
        supported: u32,
    },
    /// The file names an earlier version for which there is no migration.
    #[error("the file is in format version {found}, which cannot be read")]
    UnknownVersion {
        /// The version that the file names.
        found: u32,
    },
    /// The contents are cut short, garbled or impossible.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// The file is, or would be, larger than [`SaveFile::MAX_BYTES`].
    #[error("the file is too large: {found} bytes, where the limit is {limit}")]
    TooLarge {
        /// Its size in bytes.
        found: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// The value refused to be serialised.
    #[error("the value cannot be saved: {0}")]
    Unsavable(String),
}

impl SaveError {
    /// Whether the only trouble is that nothing has been saved yet.
    pub fn is_missing_file(&self) -> bool {
        matches!(self, Self::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }
}

/// The folder where this system keeps the current user's data for the app `app_name`, or `None` if
/// the user has no home folder.
pub fn data_dir(app_name: &str) -> Option<PathBuf> {
    ProjectDirs::from("", "", app_name).map(|dirs| dirs.data_dir().to_owned())
}

fn check_size<T: SaveFile>(found: u64) -> Result<(), SaveError> {
    let limit = T::MAX_BYTES;
    if found > limit {
        return Err(SaveError::TooLarge { found, limit });
    }
    Ok(())
}

fn from_bytes<T: SaveFile>(bytes: &[u8]) -> Result<T, SaveError> {
    let text = &decode_text(bytes).map_err(|error| SaveError::Damaged(error.to_string()))?;
    let (kind, version) = header(text).ok_or(SaveError::NotASave)?;
    if !kind.eq_ignore_ascii_case(T::KIND) {
        return Err(SaveError::WrongKind {
            expected: T::KIND,
            found: kind.to_owned(),
        });
    }
    from_versioned_text(version, text)
}

/// Reads the RON of a value in that version of its format.
pub(crate) fn from_versioned_text<T: SaveFile>(version: u32, text: &str) -> Result<T, SaveError> {
    if version > T::VERSION {
        return Err(SaveError::Newer {
            found: version,
            supported: T::VERSION,
        });
    }
    if version < T::COMPATIBLE_SINCE {
        return T::migrate(OlderSave { version, text });
    }
    parse(text)
}

fn header(text: &str) -> Option<(&str, u32)> {
    let line = text.trim_start().lines().next()?;
    let mut words = line.strip_prefix("//")?.split_whitespace();
    let (project, kind, version) = (words.next()?, words.next()?, words.next()?);
    let is_header = project.eq_ignore_ascii_case("tickwork") && words.next().is_none();
    is_header.then_some((kind, version.parse().ok()?))
}

/// The header is a RON comment, so parsing the whole text keeps line numbers in errors true.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, SaveError> {
    ron::from_str(text).map_err(|error| SaveError::Damaged(error.to_string()))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Serialize, Deserialize, Default, PartialEq, Debug)]
    struct Purse {
        coins: Vec<u32>,
    }

    impl SaveFile for Purse {
        const KIND: &str = "purse";
        const VERSION: u32 = 2;
        const MAX_BYTES: u64 = 100;

        fn migrate(older: OlderSave<'_>) -> Result<Self, SaveError> {
            match older.version() {
                1 => Ok(Self {
                    coins: vec![older.parse()?],
                }),
                found => Err(SaveError::UnknownVersion { found }),
            }
        }
    }

    fn purse() -> Purse {
        Purse { coins: vec![7] }
    }

    #[test]
    fn saves_into_a_new_folder_and_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slots/purse.ron");
        assert!(Purse::load(&path).unwrap_err().is_missing_file());
        Purse { coins: vec![] }.save(&path).unwrap();
        purse().save(&path).unwrap();
        assert_eq!(Purse::load(&path).unwrap(), purse());
    }

    #[test]
    fn reads_a_file_as_an_editor_leaves_it() {
        let text = "\u{feff}\r\n //  Tickwork PURSE 2 \r\n(\r\n\tcoins: [7],\r\n)\r\n\r\n";
        assert_eq!(Purse::from_text(text).unwrap(), purse());
    }

    #[test]
    fn a_value_too_large_to_load_does_not_replace_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("purse.ron");
        purse().save(&path).unwrap();
        let coins = vec![7; 50];
        let error = Purse { coins }.overwrite(&path).unwrap_err();
        assert!(matches!(error, SaveError::TooLarge { limit: 100, .. }));
        assert_eq!(Purse::load(&path).unwrap(), purse());
    }

    #[test]
    fn updates_at_the_same_moment_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("purse.ron");
        Purse { coins: vec![0] }.save(&path).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..25 {
                        Purse::update(&path, |purse| purse.coins[0] += 1).unwrap();
                    }
                });
            }
        });
        assert_eq!(Purse::load(&path).unwrap().coins, [100]);
    }

    #[test]
    fn migrates() {
        assert_eq!(Purse::from_text("// tickwork purse 1\n7").unwrap(), purse());
    }

    #[test]
    fn compatible_versions_need_no_migration() {
        #[derive(Serialize, Deserialize, PartialEq, Debug)]
        struct Level(u32);

        impl SaveFile for Level {
            const KIND: &str = "level";
            const VERSION: u32 = 3;
            const COMPATIBLE_SINCE: u32 = 2;
        }

        let read = |version: u32| Level::from_text(&format!("// tickwork level {version}\n(7)"));
        assert_eq!(read(2).unwrap(), Level(7));
        assert!(matches!(
            read(1),
            Err(SaveError::UnknownVersion { found: 1 })
        ));
    }

    #[test]
    fn every_truncation_is_refused() {
        let text = purse().to_text().unwrap();
        for length in 0..text.trim_end().len() {
            assert!(
                Purse::from_text(&text[..length]).is_err(),
                "cut at {length}"
            );
        }
    }

    #[test]
    fn unreadable_files_are_explained_and_kept() {
        let cases: [(&[u8], &str); 7] = [
            (&[b' '; 101], "101 bytes, where the limit is 100"),
            (b"shopping list", "not a save"),
            (b"// tickwork wallet 2\n()", "holds `wallet`, not `purse`"),
            (b"// tickwork purse 3\n()", "newer release"),
            (b"// tickwork purse 0\n()", "version 0"),
            (b"// tickwork purse 2\n(coins: [x])", "damaged: 2:"),
            (b"// tickwork purse 2\n// \xe9", "line 2 is not UTF-8"),
        ];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("purse.ron");
        for (contents, cause) in cases {
            fs::write(&path, contents).unwrap();
            let message = purse().save(&path).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
            assert!(Purse::update(&path, |_| {}).is_err());
            assert_eq!(fs::read(&path).unwrap(), contents);

            purse().overwrite(&path).unwrap();
            assert_eq!(Purse::load(&path).unwrap(), purse());
        }
    }
}
