//! What can go wrong with a structure file.

use std::io;

use thiserror::Error;

use super::{BuildFormat, EXTENSIONS};
use crate::files::nbt::NbtError;

/// Why a [`Build`](crate::Build) could not be read or written.
#[derive(Error, Debug)]
#[non_exhaustive]
pub enum BuildError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The contents are in none of the formats.
    #[error("the file is not a {}", extensions())]
    NotABuild,
    /// The extension names one format and the contents are in another.
    #[error("the file is named `{named}` but is really a `{found}`; rename it")]
    Mislabelled {
        /// The format that the extension names.
        named: BuildFormat,
        /// The format of the contents.
        found: BuildFormat,
    },
    /// The file ends too soon.
    #[error("the file is cut short")]
    Truncated,
    /// The contents are garbled or contradict each other.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// The build is beyond one of the limits on size and nesting.
    #[error("the build is too large: {0}")]
    TooLarge(String),
    /// The file is of a version or a kind that is not read.
    #[error("the file cannot be read: {0}")]
    Unsupported(String),
    /// The name of the file to be written has the extension of none of the formats.
    #[error("the name should end in {}", extensions())]
    NotWritable,
    /// The build holds something that the format has no way to say.
    #[error("the format cannot hold the build: {0}")]
    Unrepresentable(String),
}

impl BuildError {
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }
}

impl From<NbtError> for BuildError {
    fn from(error: NbtError) -> Self {
        match error {
            NbtError::NotNbt => Self::NotABuild,
            NbtError::Truncated => Self::Truncated,
            NbtError::Damaged(cause) => Self::Damaged(cause),
            NbtError::TooLarge(cause) => Self::TooLarge(cause),
        }
    }
}

/// The extensions of all formats, as a list in a sentence.
fn extensions() -> String {
    let [others @ .., last] = EXTENSIONS.map(|extension| format!("`.{extension}`"));
    format!("{} or {last}", others.join(", "))
}
