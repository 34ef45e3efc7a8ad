pub(crate) mod assets;
pub(crate) mod clock;
#[cfg(any(all(unix, not(target_os = "horizon")), windows))]
pub(crate) mod ctrl_c;
pub(crate) mod diagnostics;
pub(crate) mod frame;
pub(crate) mod game_time;
pub(crate) mod runner;
pub(crate) mod settings;
pub(crate) mod stats;
pub(crate) mod waker;
