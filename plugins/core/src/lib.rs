//! What the tickwork plugins share.
//!
//! - **Waking.** Each frame, whatever has work ahead says when in [`WakeRequests`]. A pacer may
//!   then sleep until the earliest of those moments.
//! - **Saving.** A [`SaveFile`] names its kind and format version, is written atomically, and does
//!   not replace a file that it cannot read.
//! - **Files.** Every plugin turns bytes into text with [`decode_text`], and replaces a file
//!   through an [`AtomicFile`].

mod ecs;
mod files;

pub use ecs::{Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems, ticks_covered};
pub use files::{
    AtomicFile, DecodeError, OlderSave, SaveError, SaveFile, data_dir, decode_text, read_bytes,
    read_text, write_atomically,
};

/// The items that most users need.
pub mod prelude {
    pub use crate::{SaveFile, Wake, WakeRequests};
}
