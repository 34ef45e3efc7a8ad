//! Structure files of both editions, read into builds and written from them.
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | [`nbt`] | The tree of values inside every file. |
//! | [`format`](mod@format) | The formats. A new one goes here. |
//! | [`mapping`] | Between the blocks that files name and those that are simulated. |
//! | [`catalog`] | What a circuit remembers of its files. |
//! | `names`, `labels` | Named signals, as files keep them and as signs give them. |
//! | [`build`] | The public face: opening, pasting, capturing and saving. |
//! | [`survey`] | The warnings of a circuit that is being edited. |

pub(crate) mod build;
pub(crate) mod catalog;
pub(crate) mod format;
mod labels;
pub(crate) mod mapping;
mod names;
pub(crate) mod nbt;
mod sources;
pub(crate) mod survey;
pub(crate) mod warning;
