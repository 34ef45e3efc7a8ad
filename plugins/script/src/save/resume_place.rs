//! Where a place in an old script is in the new one.

use std::fmt;

/// Where a script goes on after a load or a hot reload, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResumePlace {
    /// At the same line or menu.
    Exact,
    /// At the same line or menu, whose words have changed.
    Reworded,
    /// At the same line or menu. It, or a call that led to it, is now in another branch, label or
    /// node, or has changed places with other statements.
    Moved,
    /// Close by, as something is gone or cannot be told from its duplicate: the line, a call that
    /// led to it, or an item that was chosen. If the line's whole branch is gone, the menu or
    /// condition is met again.
    Nearby,
    /// At the same line or menu, but which `once` statements are spent, or which nodes have been
    /// visited, could only be guessed.
    Guessed,
    /// Rolled back to the last line that is left, as the whole label or node is gone.
    Earlier,
    /// At the start, with the variables kept, as no recent line is left.
    Restarted,
}

impl ResumePlace {
    /// Whether the story may go on otherwise than its writer would expect from the edits. That is
    /// so from [`Nearby`](Self::Nearby) on.
    pub fn is_approximate(self) -> bool {
        self >= Self::Nearby
    }

    pub(crate) fn with_guess(self, is_guessed: bool) -> Self {
        if is_guessed && !self.is_approximate() {
            Self::Guessed
        } else {
            self
        }
    }
}

/// A sentence for the player or the writer.
impl fmt::Display for ResumePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "Resumed at the same line.",
            Self::Reworded => "Resumed at the same line, which has been reworded.",
            Self::Moved => "Resumed at the same line, which has moved.",
            Self::Nearby => "The story has changed here; resumed nearby.",
            Self::Guessed => {
                "The story has changed; resumed approximately, so something may be repeated or left out."
            }
            Self::Earlier => "That part of the story is gone; resumed at an earlier line.",
            Self::Restarted => "That part of the story is gone; started again.",
        })
    }
}
