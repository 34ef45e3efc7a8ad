//! The kinds of file that a stage uses.

use std::fmt;

/// The kinds of file that a script can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MediaKind {
    /// For `load`.
    Picture,
    /// For `sound`.
    Sound,
    /// For `music`.
    Music,
}

impl fmt::Display for MediaKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Picture => "picture",
            Self::Sound => "sound",
            Self::Music => "music",
        })
    }
}
