//! Reading and writing files. Start with [`SaveFile`], which is built on the other two modules.

mod read;
mod save;
mod write;

pub use read::{DecodeError, decode_text, read_bytes, read_text};
pub(crate) use save::from_versioned_text;
pub use save::{OlderSave, SaveError, SaveFile, data_dir};
pub use write::{AtomicFile, write_atomically};
