//! What the user is asked before something is lost.

use std::path::PathBuf;

use crate::editor::name_of;

use super::writing::Order;
use crate::Omission;

/// What to do about a [`FileQuestion`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Saves, and goes on.
    Save,
    /// Saves under another name, and goes on.
    SaveAs,
    /// Goes on without the unsaved changes.
    Discard,
    /// Leaves everything as it is.
    Cancel,
}

/// Something that the user has to decide or to know, in words for a dialog.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileQuestion {
    title: String,
    details: Vec<String>,
    answers: &'static [(Answer, &'static str)],
}

impl FileQuestion {
    /// The question in one line.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Paragraphs that say what is at stake.
    pub fn details(&self) -> &[String] {
        &self.details
    }

    /// The answers with their labels. The last is the usual one, for the Enter key, and one is always
    /// [`Answer::Cancel`].
    pub fn answers(&self) -> &'static [(Answer, &'static str)] {
        self.answers
    }
}

const CANCEL: (Answer, &str) = (Answer::Cancel, "Cancel");
const SAVE_AS: (Answer, &str) = (Answer::SaveAs, "Save as...");

/// Something that would lose unsaved changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Threat {
    Close,
    New,
    Revert,
    Open(Option<String>),
    /// The window is closing on a recording. The build is asked about afterwards.
    Recording,
}

impl Threat {
    pub fn question(&self, name: &str) -> FileQuestion {
        let deed = match self {
            Self::Close => "Closing the window".to_owned(),
            Self::New => "Starting a new circuit".to_owned(),
            Self::Open(Some(next)) => format!("Opening {next}"),
            Self::Open(None) => "Opening another build".to_owned(),
            Self::Recording => {
                return FileQuestion {
                    title: "Close without saving the recording?".to_owned(),
                    details: vec!["It is not saved with the build, and would be lost.".to_owned()],
                    answers: &[(Answer::Discard, "Discard"), CANCEL],
                };
            }
            Self::Revert => {
                return FileQuestion {
                    title: format!("Go back to {name} as it was saved?"),
                    details: vec!["The changes since then would be lost.".to_owned()],
                    answers: &[(Answer::Discard, "Revert"), CANCEL],
                };
            }
        };
        FileQuestion {
            title: format!("Save the changes to {name}?"),
            details: vec![format!("{deed} would lose them.")],
            answers: &[(Answer::Discard, "Discard"), CANCEL, (Answer::Save, "Save")],
        }
    }
}

/// Why a save or an opening has stopped. Each [`Order`] is the one that would go on regardless.
#[derive(Debug)]
pub(super) enum Doubt {
    Name,
    Exists(Order),
    ChangedOnDisk(Order),
    Omissions(Order),
    CannotSave(PathBuf, String),
    CannotOpen(PathBuf, String),
}

impl Doubt {
    pub fn question(&self) -> Option<FileQuestion> {
        let (title, details, answers): (_, _, &'static [_]) = match self {
            Self::Name => return None,
            Self::Exists(Order { path, .. }) => (
                format!("Replace {}?", name_of(path)),
                vec![format!("There is already a file at {}.", path.display())],
                &[SAVE_AS, CANCEL, (Answer::Save, "Replace")],
            ),
            Self::ChangedOnDisk(Order { path, .. }) => (
                format!("{} has changed on disk", name_of(path)),
                vec!["Something else has written it, and replacing it would lose that.".to_owned()],
                &[(Answer::Save, "Replace"), CANCEL, SAVE_AS],
            ),
            Self::Omissions(order) => (
                format!("{} cannot hold all of this build", name_of(&order.path)),
                left_out(order.omissions.iter().flatten()),
                &[SAVE_AS, CANCEL, (Answer::Save, "Write it anyway")],
            ),
            Self::CannotSave(path, cause) => (
                format!("Cannot save {}", name_of(path)),
                vec![format!("{}: {cause}", path.display())],
                &[CANCEL, SAVE_AS],
            ),
            Self::CannotOpen(path, cause) => (
                format!("Cannot open {}", name_of(path)),
                vec![format!("{}: {cause}", path.display())],
                &[(Answer::Cancel, "OK")],
            ),
        };
        Some(FileQuestion {
            title,
            details,
            answers,
        })
    }

    pub fn into_order(self) -> Option<Order> {
        match self {
            Self::Exists(order) | Self::ChangedOnDisk(order) | Self::Omissions(order) => {
                Some(order)
            }
            Self::Name | Self::CannotSave(..) | Self::CannotOpen(..) => None,
        }
    }
}

fn left_out<'a>(omissions: impl Iterator<Item = &'a Omission>) -> Vec<String> {
    omissions.map(|it| format!("{it}.")).collect()
}
