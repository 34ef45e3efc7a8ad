//! What the plugins share within an `App`.

mod wake;

pub use wake::{Wake, WakePlugin, WakeRequest, WakeRequests, WakeSystems, ticks_covered};
