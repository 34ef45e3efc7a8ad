//! Which statement of an old script is which of the new one.
//!
//! Saves, hot reload, the read-line list and string tables all ask that in the same way. Each
//! describes the script that it knew as an [`Outline`], and a [`Matching`] pairs the entries of
//! that with those of the script as it is now, and says how certain each pair is.
//!
//! An outline need not be whole. What is stored is an [`Excerpt`], which holds only the statements
//! that matter to its file, and their surroundings.

mod excerpt;
mod ledger;
mod likeness;
mod matching;
mod outline;
mod program;
mod stored;

pub(crate) use excerpt::{Detail, Excerpt};
pub(crate) use ledger::{Inheritance, Ledger, Retired};
pub(crate) use matching::{Certainty, Matching};
pub(crate) use outline::{Entry, EntryId, EntryKind, Mark, Outline};
pub(crate) use program::{Counter, CounterKind, ProgramOutline};
