//! Which statement of an old script is which of the new one.
//!
//! Saves, hot reload, the read-line list and string tables all ask that in the same way. Each
//! describes the script that it knew as an [`Outline`], and a [`Matching`] pairs the entries of
//! that with those of the script as it is now, and says how certain each pair is.
//!
//! An outline need not be whole. What is stored is an [`Pruner`], which holds only the statements
//! that matter to its file, and their surroundings.

mod matching;
mod outline;
mod prune;
mod save;
mod similarity;

pub(crate) use self::{
    matching::{Confidence, Matching},
    outline::{Entry, EntryId, EntryKind, Fingerprint, Outline},
    prune::{Detail, Pruner},
};
