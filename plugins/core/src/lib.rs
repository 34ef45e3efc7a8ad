//! The two things that the tickwork plugins share.
//!
//! - **Waking.** Each frame, whatever has work ahead says when in [`WakeRequests`]. A pacer may
//!   then sleep until the earliest of those moments.
//! - **Saving.** A [`SaveFile`] names its kind and format version, is written atomically, and does
//!   not replace a file that it cannot read.

mod save;
mod wake;

pub use save::{OlderSave, SaveError, SaveFile, data_dir};
pub use wake::{Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems, ticks_covered};

/// The items that most users need.
pub mod prelude {
    pub use crate::{SaveFile, Wake, WakeRequests};
}
