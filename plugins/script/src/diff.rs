//! Which statement of an old script is which of the new one.
//!
//! Saves, hot reload, the read-line list and string tables all ask that in the same way. Each
//! describes the script that it knew as an [`Outline`], and a [`Matching`] pairs the entries of
//! that with those of the script as it is now, and says how certain each pair is. Read [`outline`]
//! first, then [`matching`].
//!
//! An outline need not be whole. Before one is stored, a [`Pruner`] cuts it down to the statements
//! that matter to its file, and their surroundings.

mod fingerprint;
mod matching;
mod outline;
mod prune;
mod save;
mod similarity;

pub(crate) use self::{
    fingerprint::Fingerprint,
    matching::{Confidence, Matching},
    outline::{Entry, EntryId, EntryKind, Outline},
    prune::{Detail, Pruner},
};
